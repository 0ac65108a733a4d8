"""HTML to Markdown, and choosing passages."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from websearch_cli.models.passages import Document
from websearch_cli.models.responses import FetchResponse, Page
from websearch_cli.pages.document import cut_point, excerpt, find_fences
from websearch_cli.pages.html import from_html
from websearch_cli.pages.ranking import rank_passages
from websearch_cli.pages.selection import fill_pages

from .benchmarks import pages as benchmark
from .support.data import needs_data

CODE = "def f():\n    return 1"
PROSE = "<p>" + "Words of the article itself. " * 20 + "</p>"


def markdown(html):
    return from_html(html.encode(), "https://example.org/docs/page.html")[1]


def passages(text, query, allowance=None):
    (document,) = rank_passages([Document(text, find_fences(text))], query)
    return fill_pages(FetchResponse([Page("", document=document)]), allowance).pages[0].content


def test_the_main_content_keeps_its_structure():
    html = """<nav><a href=/>Home</a></nav><main>
        <h1><a class=toc-backref href=#t>Title</a><a class=headerlink href=#t>¶</a></h1>
        <p>Use <em>return_exceptions</em> with Vec&lt;T&gt;, <a href=../x title=t>see</a>
        <a href="javascript:x()">this</a>.</p><div class=share-buttons>Share</div>
        <aside class=note>Careful.</aside><section id=cookies><p>Cookies are kept.</p></section>
        <table><tr><th>A<th>B<tr><td>1<td>x|y</table></main><footer>Legal</footer>"""
    assert markdown(html) == (
        "# Title\n\nUse return_exceptions with Vec<T>, [see](https://example.org/x) this.\n\n"
        "Careful.\n\nCookies are kept.\n\n| A | B |\n| --- | --- |\n| 1 | x\\|y |"
    )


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
        '<pre class="brush: python">def f():<br>    return 1<button>Copy</button></pre>',
        f"<div role=tabpanel hidden><pre class=lang-python>{CODE}</pre></div>",
        f"<table><tr><td>Post<td><pre class=lang-python>{CODE}</pre></table>",
    ],
    ids=range(8),
)
def test_code_keeps_its_lines_and_language_and_loses_its_gutter(html):
    text = markdown(PROSE + html)
    assert text.endswith(f"```python\n{CODE}\n```")
    assert "2" not in text


@pytest.mark.parametrize(
    ("html", "kept"),
    [
        ("2<sup>31</sup> on the 1<sup>st</sup>", "2^31 on the 1st"),
        ("<span class=katex><math alttext='x^2'>x2</math><span>x2</span></span>", "$x^2$"),
        ("<div id=pagination><h2>Pagination</h2><p>Use a cursor.</div>", "Use a cursor."),
        ("<aside class=onebox>The fix</aside><div class=github-actions>CI</div>", "The fix\n\nCI"),
        ("<h2><a class=headerlink href=#b>Heading</a></h2>", "## Heading"),
        ("<pre lang=yaml><span style='user-select:none'>1</span>a: b</pre>", "```yaml\na: b\n```"),
        (
            "<table><tr><td>200<td><pre>ok</pre><tr><td>404<td><pre>gone</pre>",
            "404\n\n```\ngone\n```",
        ),
        (
            "<table><tr><th colspan=2>a<th>b<tr><td rowspan=2 onclick=x>c<td>d<td>e<tr><td>f<td>g",
            "| a |  | b |\n| --- | --- | --- |\n| c | d | e |\n|  | f | g |",
        ),
    ],
    ids=range(8),
)
def test_meaning_survives(html, kept):
    assert markdown(PROSE + html).endswith(kept)


def test_a_short_reply_and_a_contents_page_are_content():
    assert markdown(f"<article>{PROSE * 5}</article><article>Upgrade.</article>").endswith(
        "Upgrade."
    )
    assert "Chapter" in markdown("<h1>Manual</h1><div class=toc>" + "<a href=a>Chapter</a>" * 30)


def test_rows_from_a_long_table_come_with_its_header():
    rows = "".join(f"| option{n} | {n} |\n" for n in range(200))
    shown = passages(f"Intro\n\n| Name | Default |\n| --- | --- |\n{rows}", "option150", 600)
    assert ("| Name | Default |\n| --- | --- |\n| option1" in shown, "option150" in shown) == (
        True,
        True,
    )


def test_every_post_of_a_thread_is_kept():
    posts = "".join(
        f"<article><div class=user-info>Joined</div>{PROSE}Post {n}</article>" for n in range(3)
    )
    text = markdown(f"<div id=app></div><script></script><noscript>{posts}</noscript>")
    assert ([f"Post {n}" in text for n in range(3)], "Joined" in text) == ([True] * 3, False)


def test_passages_come_in_page_order_under_their_headings_with_gaps_marked():
    filler = "Nothing of note here. " * 20
    text = f"# Guide\n\n{filler}\n\n## Retry\n\nA [backoff](https://a.example/b) doubles."
    text += f"\n\n## Other\n\n{filler}"
    assert passages(text, "backoff") == "[…]\n\n# Guide\n\n## Retry\n\nA backoff doubles.\n\n[…]"


def test_long_code_is_cut_on_a_line_with_its_fence_closed():
    lines = [f"    handlers[{n}](a/b)  # retry" for n in range(40)]
    shown = passages("```py\n" + "\n".join(lines) + "\n```", "retry", 300).split("\n")
    assert (shown[0], shown[-3:]) == ("```py", ["```", "", "[…]"])
    assert shown[1:-3] == lines[: len(shown) - 4] != []


@pytest.mark.parametrize("query", ['AND NOT "x* (', "異常処理", "utf8"])
def test_any_query_can_be_ranked(query):
    text = "# A\n\nFiller text.\n\n# B\n\nDo not x: 例外と異常処理について UTF-8"
    assert "Filler" not in passages(text, query)
    assert "UTF-8" in passages(text, query)


BLOCKS = st.sampled_from(
    [
        "A paragraph of words. " * 5,
        "# Heading",
        "```py\n" + "x = 1\n\n" * 12 + "```",
        "y" * 90,
        "```\n```",
    ]
)


@given(st.lists(BLOCKS, min_size=1, max_size=8).map("\n\n".join), st.integers(40, 300))
def test_parts_move_forward_lose_nothing_and_close_their_fences(text, length):
    document, start, parts = Document(text, find_fences(text)), 0, []
    while start < len(text):
        end = cut_point(document, start, length)
        assert start < end <= start + length
        parts.append(excerpt(document, start, end))
        start = end
    assert all(part.count("```") % 2 == 0 for part in parts)
    assert "".join(parts).count("x = 1") == text.count("x = 1")


@needs_data
def test_the_measured_quality_holds():
    scorer, rows = benchmark.extraction_rows()
    found = scorer.summarize(rows)
    assert found["f1"] >= 0.92
    assert found["r"] >= 0.97
    assert min(found["code_kept"], found["rows_kept"]) >= 0.98
    assert benchmark.answers_kept()["all"] >= 0.90
