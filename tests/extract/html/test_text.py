"""What a reader sees in HTML, and what changes its meaning, survives as text."""

import pytest

from tests.support.extraction import convert

CODE = "def f():\n    return 1"
PROSE = "<p>" + "Words of the article itself. " * 20 + "</p>"


def cases(**named):
    return pytest.mark.parametrize(("html", "text"), named.values(), ids=named)


@cases(
    names=(
        "<p>Use <em>return_exceptions</em> with Vec&lt;T&gt;",
        "Use return_exceptions with Vec<T>",
    ),
    spaces=("<p> a\n <b> b </b>c<br>d<br><br>e", "a b c\nd\n\ne"),
    links=(
        "<a href=../x title=t> see </a><a href='javascript:x()'>this</a> <a href=#t>here</a>",
        "[see](https://example.org/x) this here",
    ),
    base=("<base href=/v2/><a href='a (1'>x</a>", "[x](https://example.org/v2/a%20%281)"),
    code=(
        "<code>handlers[name](total/count)</code> <code>a`b</code>",
        "`handlers[name](total/count)` `` a`b ``",
    ),
    adjacent_code=("<code>--a</code><code>=b</code>", "`--a=b`"),
    not_a_heading=("<p># of retries<p>```", "\\# of retries\n\n\\```"),
    controls=("<p>a\x1b[2Jb\u202ec<code>d\x07e</code>", "abc`de`"),
    quotation=("<q>no</q>", "“no”"),
    permalink=("<h2>Title<a class=headerlink href=#t>¶</a></h2>", "## Title"),
    power=("2<sup>31</sup> on the 1<sup>st</sup>, e<sup>x+1</sup>", "2^31 on the 1st, e^(x+1)"),
    index=("Binary 1011<sub>2</sub> is eleven.", "Binary 1011_2 is eleven."),
    styled_power=("10<span style='vertical-align: super'>3</span>", "10^3"),
    footnote=("to 40<sup><a href=#fn1>1</a></sup> euros", "to 40[^1] euros"),
    footnote_inside_out=("to 40<a href=#fn1><sup>1</sup></a> euros", "to 40[^1] euros"),
    footnotes=("40<sup><a href=#a>1</a><a href=#b>2</a></sup>", "40[^1][^2]"),
    bracketed_footnote=("40<sup><a href=#a>[1]</a></sup>", "40[1]"),
    struck=(
        "Now <span style='TEXT-DECORATION: red line-through'>$59</span> $45",
        "Now ~~$59~~ $45",
    ),
    struck_by_a_rule=(
        "<style>p{margin:0} .was{text-decoration:line-through} a:hover{color:red}</style>"
        "Now <span class=was>$59</span> $45",
        "Now ~~$59~~ $45",
    ),
    touching_boxes=(
        "<span class=day>7/9/05</span><span class=hour>7:57</span> <b>1</b><b>0</b>",
        "7/9/05 7:57 10",
    ),
    empty_time=("On <time datetime=2026-01-02></time>", "On 2026-01-02"),
    edits=("<del>5</del><ins>7</ins> days", "~~5~~++7++ days"),
    struck_blocks=("<del><p>One</p><p>Two</p></del>Three", "~~One~~\n\n~~Two~~\n\nThree"),
    struck_code=("<code>a <del>b</del></code>", "a ~~b~~"),
    struck_in_a_block=("<pre>a <del>b\n  c\n</del>d</pre>", "```\na ~~b~~\n  ~~c~~\nd\n```"),
    struck_block=("<del><pre>gone()</pre></del>", "```\n~~gone()~~\n```"),
    footnote_raised_by_style=(
        "40<a href=#n1>1</a>, so.<a class=footnote-ref href=#n2>2</a> See step <a href=#s>3</a>",
        "40[^1], so.[^2] See step 3",
    ),
    ruby=(
        "<ruby>東<rt>とう</rt>京<rp>(</rp><rt>きょう</rt></ruby>に行く",
        "東京(とうきょう)に行く",
    ),
    keys=("<kbd><kbd>Ctrl</kbd><kbd>C</kbd></kbd>", "`Ctrl+C`"),
    coloured_diff=(
        "<pre><span class=line>a</span>\n<span class='line diff remove'>b</span>\n"
        "<span class='line diff add'>c</span></pre>",
        "```\n  a\n- b\n+ c\n```",
    ),
    written_diff=("<pre><span class='code-line deleted'>-b</span></pre>", "```\n-b\n```"),
    kept_line_breaks=("<div style='white-space:pre-wrap'>10\n20</div>", "10\n20"),
    kept_indent=(f"<p class=whitespace-pre-wrap>{CODE}</p>", f"```\n{CODE}\n```"),
    collapsed_indent=(f"<p style='white-space:pre-line'>{CODE}</p>", "def f():\nreturn 1"),
    even_indent=("<p class=whitespace-pre-wrap>\n    10\n    20\n  </p>", "10\n20"),
    link_beside_an_indent=(
        "<p class=whitespace-pre-wrap>See\n  <a href=/x>this</a></p>",
        "See\n[this](https://example.org/x)",
    ),
    blank_code=(
        "It defaults to <code> </code>, a space (<code>&nbsp;</code>).",
        "It defaults to ` `, a space (` `).",
    ),
    gap_in_code=("Run <code>ls</code><code> </code><code>-l</code> now", "Run `ls` `-l` now"),
    gap_set_as_code=("Run<code> </code>it", "Run it"),
)
def test_inline_meaning_survives(html, text):
    assert convert(html).text == text


@cases(
    mathml=(
        "<math><mfrac><mn>1</mn><mn>2</mn></mfrac><msup><mi>x</mi><mn>3</mn></msup></math>",
        r"$\frac{1}{2}x^3$",
    ),
    roots=(
        "<math><mroot><mi>x</mi><mn>3</mn></mroot><msqrt><msub><mi>a</mi><mn>10</mn></msub></msqrt>",
        r"$\sqrt[3]{x}\sqrt{a_{10}}$",
    ),
    digits_after_a_power=("<math><msup><mi>x</mi><mn>2</mn></msup><mn>3</mn></math>", "$x^2 3$"),
    katex=("<span class=katex><math alttext='x^2'>x2</math><span>x2</span></span>", "$x^2$"),
    attribute=(
        r'Area is <span data-math="\pi r^2"><span aria-hidden="true">πr2</span></span>.',
        r"Area is $\pi r^2$.",
    ),
    mathjax=("<p><span class=MathJax>x2</span><script type=math/tex>x^2</script>", "$x^2$"),
    picture=("Let <img class=math alt='x^2'>.", "Let $x^2$."),
)
def test_formulas_are_written_once_as_tex(html, text):
    assert convert(html).text == text


@cases(
    checkboxes=(
        "<input type=checkbox checked disabled>Done <input type=checkbox>Open",
        "[x] Done [ ] Open",
    ),
    radio=(
        "<label><input type=radio>S</label><label><input type=radio checked>M</label>",
        "( ) S (x) M",
    ),
    switch=("<button role=switch aria-checked=false aria-label=Sync></button>", "[ ] Sync"),
    select=(
        "Size <select><option>S<option selected>M<option disabled>L</select>",
        "Size [selected: M; other options: S, L (disabled)]",
    ),
    first_option=("<select><option>S<option>M</select>", "[selected: S; other options: M]"),
    value=("Port <input value=8080><input type=hidden value=t>", "Port [8080]"),
    placeholder=("Port <input placeholder=80>", "Port [placeholder: 80]"),
    password=("Key <input type=password value=hunter2>", "Key [••••]"),
    textarea=("<textarea>a\n b</textarea>", "```\na\n b\n```"),
    gauges=("<progress value=3 max=8></progress><meter value=0.6></meter>", "[3 of 8] [60%]"),
    disabled=("<button disabled>Buy</button>", "Buy (disabled)"),
    start=("<ol start=9><li>a<li>b<p>c<li value=20>d</ol>", "9. a\n10. b\n\n    c\n\n20. d"),
    list_after_its_item=("<ol><li>a</li><ul><li>b</ul><li>c</ol>", "1. a\n   - b\n2. c"),
    reversed=("<ol reversed><li>a<li>b</ol>", "2. a\n1. b"),
    letters=("<ol type=a start=3><li>x</ol><ol type=I start=4><li>y</ol>", "c. x\nIV. y"),
    details=("<details><summary>Why?</summary>Because.</details>", "- Why?\n\n  Because."),
)
def test_controls_and_numbers_keep_their_state(html, text):
    assert convert(html).text == text


@cases(
    chart=(
        "<img src=c.png alt='Sales fell 4%'>",
        "![Sales fell 4%](https://example.org/docs/c.png)",
    ),
    in_a_sentence=("Press <img src=k.png alt=Enter> now <img alt=👍>", "Press ![Enter] now 👍"),
    decoration=("<p>Text</p><img alt=''><img alt=IMG_1.jpg><a href=#top><img alt=top></a>", "Text"),
    rating=("Rated <span role=img aria-label='4 of 5'>★★★★★</span>", "Rated 4 of 5"),
    list_icons=(
        "<ul><li><i class='fa fa-check'></i>SSO<li><i class=fa-xmark></i>SLA",
        "- ✓ SSO\n- ✗ SLA",
    ),
    price_twice=(
        "<span class=sr-only>$4.99</span><span aria-hidden=true>$4<span>99</span></span>",
        "$4.99",
    ),
    diagram=("<svg><text>Client</text><path/><text>Server</text></svg>", "![Client, Server]"),
    icon_font=("<i class=material-icons>chevron_right</i>Next", "Next"),
)
def test_pictures_give_their_meaning(html, text):
    assert convert(html).text == text


@cases(
    hidden=(
        "<p>a</p><p hidden>b</p><p style='DISPLAY : none'>c</p>"
        "<template>d</template><dialog>e</dialog>",
        "a",
    ),
    shown_when_wide=("<p class='hidden md:block'>a</p><p class=hidden>b</p>", "a"),
    streamed=(
        "<main><!--$?--><template id=B:0></template><p>Loading…</p><!--/$--><p>End.</p></main>"
        "<div hidden id=S:0><p>Ships in 3 days.</p></div><div hidden id=S:9>No.</div>"
        '<script>$RC("B:0","S:0")</script>',
        "Ships in 3 days.\n\nEnd.",
    ),
    streamed_and_minified=(
        "<main><template id=B:0></template><p>End.</p></main><div hidden id=S:0><p>Start.</div>",
        "Start.\n\nEnd.",
    ),
    streamed_in_parts=(
        "<main><!--$?--><template id=B:0></template>Wait<!--/$--></main>"
        "<div hidden id=S:0>One <template id=P:1></template></div><div hidden id=S:1>two.</div>"
        '<script>$RS("S:1","P:1");$RC("B:0","S:0")</script>',
        "One two.",
    ),
    accordion=(
        "<h3><button aria-expanded=false aria-controls=a1>Refund?</button></h3>"
        "<div id=a1 hidden>Yes.</div>",
        "### Refund?\n\nYes.",
    ),
    menu=("<button aria-haspopup=menu aria-controls=m>Go</button><ul id=m hidden><li>x</ul>", "Go"),
    tabs=(
        "<ul role=tablist><li role=tab>Linux<li role=tab>Mac</ul>"
        "<div><div role=tabpanel>apt</div><div role=tabpanel hidden>brew</div></div>",
        "- Linux\n\n  apt\n\n- Mac\n\n  brew",
    ),
    shadow_root=(
        "<x-note><template shadowrootmode=open><p>Limit: <slot name=n>none</slot>.</p><slot></slot>"
        "</template><b slot=n>25 MB</b>Per file.<i slot=unused>x</i></x-note>",
        "Limit: 25 MB.\n\nPer file.",
    ),
    unclosed_frame=("<noscript><iframe src=/t /></noscript><p>Text", "Text"),
    whole_page=(f"<div style='visibility:hidden'>{PROSE}</div>", PROSE[3:-5]),
)
def test_only_what_a_reader_can_see_or_open_is_read(html, text):
    assert convert(html).text == text


@pytest.mark.parametrize(
    "html",
    [
        f'<pre><code class="hljs language-python">{CODE}</code></pre>',
        f'<div class="highlight-python notranslate"><div class=highlight><pre>{CODE}</pre>',
        f"<div class=language-python><table><tr><td><pre>1\n2</pre><td><pre>{CODE}</pre>",
        "<pre data-lang=python><span class=linenos>1</span>def f():\n"
        "<span class=linenos>2</span>    return 1</pre>",
        "<pre class=lang-python><span class=line>def f():</span>"
        "<span class=line>    return 1</span></pre>",
        "<pre lang=python><div><span style='user-select:none'>1</span>def f():</div>\n"
        "<div>&nbsp;   return 1</div></pre>",
        '<pre class="brush: python">def f():<br>    return 1<button>Copy</button></pre>',
        f"<pre class=lang-python><select><option>3.11</select>{CODE}</pre>",
        f"<div role=tabpanel hidden><pre class=lang-python>{CODE}</pre></div>",
        f"<table><tr><td>Post<td><pre class=lang-python>{CODE}</pre></table>",
        f"<div><code class=language-python>{CODE}</code></div>",
        "<pre lang=python><div><span>1</span><div>def f():</div></div>"
        "<div><span>2</span><div>    return 1</div></div></pre>",
        "<div class='fragment lang-python'><div class=line>def f():</div>\n"
        "<div class=line>    return 1</div><div class=ttc>Defined at line 2</div></div>",
    ],
    ids=range(13),
)
def test_code_keeps_its_lines_and_language_and_loses_its_gutter(html):
    document = convert(PROSE + html, full=False)
    assert document.text.endswith(f"\n\n```python\n{CODE}\n```")
    assert document.text[slice(*document.blocks[-1].inner)] == CODE + "\n"
    assert "2" not in document.text


def test_versions_of_an_example_in_one_box_are_blocks_of_their_own():
    versions = "<code class='language-js mjs'>a();</code><code class='language-js cjs'>b();</code>"
    text = convert(f"<pre><input type=checkbox>{versions}<button>copy</button></pre>").text
    assert text == "```js\na();\n```\n\n```js\nb();\n```"
    assert convert("<pre><code class=k>a</code><code class=p>()</code>").text == "```\na()\n```"


def test_a_fence_is_longer_than_any_in_the_code():
    assert convert("<pre>```\nx\n```</pre>").text == "````\n```\nx\n```\n````"


@cases(
    plain=("<tr><th>A<th>B<tr><td>1<td>x|y", "| A | B |\n| --- | --- |\n| 1 | x\\|y |"),
    no_header=("<tr><td>a<td>1<tr><td>b<td>2", "| | |\n| --- | --- |\n| a | 1 |\n| b | 2 |"),
    spans=(
        "<tr><th colspan=2>a<th>b<tr><td rowspan=2>c<td>d<td>e<tr><td>f<td>g",
        "| a | a | b |\n| --- | --- | --- |\n| c | d | e |\n| c | f | g |",
    ),
    empty_corner=("<tr><td><th>A<tr><th>x<td>1", "| | A |\n| --- | --- |\n| x | 1 |"),
    group=("<tr><th>A<th>B<tr><td colspan=99>Group", "| A | B |\n| --- | --- |\n| Group | |"),
    blocks=("<tr><th>A<th>B<tr><td>1<td><ul><li>x<li>y", "| A | B |\n| --- | --- |\n| 1 | x; y |"),
    icons=(
        "<tr><th>F<th>A<th>B<th>C<th>D<tr><td>SSO"
        "<td><svg aria-hidden=true></svg><span class=sr-only>No</span><td><img alt=Yes>"
        "<td><svg><title>Soon</title></svg><td><svg class='lucide lucide-x'></svg>",
        "| F | A | B | C | D |\n| --- | --- | --- | --- | --- |\n| SSO | No | Yes | Soon | ✗ |",
    ),
    struck_row=(
        "<tr><th>A<th>B<tr style='text-decoration:line-through'><td>1<td>2",
        "| A | B |\n| --- | --- |\n| ~~1~~ | ~~2~~ |",
    ),
    nested=(
        "<tr><th>Name<th>Values<tr><td>mode<td><table><tr><th>V<th>Use<tr><td>1<td>on</table>",
        "- Name: mode\n\n  Values:\n\n  | V | Use |\n  | --- | --- |\n  | 1 | on |",
    ),
    status_codes=(
        "<tr><td>200<td><pre>ok</pre><tr><td>404<td><pre>gone</pre>",
        "200\n\n```\nok\n```\n\n404\n\n```\ngone\n```",
    ),
    invisible_cell=(
        "<tr><th>a<th>b<th>c<tr><td>1<td style='visibility:hidden'>x<td>3",
        "| a | b | c |\n| --- | --- | --- |\n| 1 | | 3 |",
    ),
)
def test_a_cell_stays_under_its_column(html, text):
    assert convert(f"<table>{html}").text == text
