"""A fixture for each site generator that has rules of its own."""

import pytest
import turbohtml

from tests.support.extraction import convert, path_to
from websearch_cli.extract.html.generators.table import RULES


def body(opening):
    """Outside `<main>`, a short line is kept only in what is known to be the author's text."""
    return f"<main><p>Start of the text.</p></main><div>Clutter</div>{opening}Short"


def thread(post):
    return "".join(post.format(name=name) for name in ("ann", "bob"))


def posts_in(wrapper):
    return thread(f"<div class=x><a class=username>{{name}}</a>{wrapper}Hi</div></div>")


BODY = "Start of the text.\n\nShort"
THREAD = "**ann**\n\nHi\n\n**bob**\n\nHi"
TABS = "- v1\n\n  a\n\n- v2\n\n  b"
RUSTDOC = """<body class=rustdoc><section id=main-content><div class=main-heading>
<h1>Struct Jar<button id=copy-path>Copy item path</button></h1>
<span class=out-of-band><span class=since>1.0.0</span> · <a class=src href=/s>source</a></span>
</div>
<div class=item-table><div class=item-row><div class=item-left>Lid</div>
<div class=item-right>Closes a jar.</div></div></div>
<span id=structfield.size class=structfield><code>size: u8</code></span>
<div class=docblock>In litres.</div>
<details open><summary><section id=impl-Jar><h3 class=code-header>impl Jar</h3></section></summary>
<details open><summary><section id=method.open><span class=rightside><span class=since>1.52.0</span>
· <a class=srclink href=/s>source</a></span><a class=anchor href=#method.open>§</a>
<h4 class=code-header>pub fn <a href=#method.open>open</a>&lt;T>(a: T)<div class=where>where T: Copy
</div></h4></section></summary><div class=docblock><p>Opens it.<h5 id=panics>Panics</h5><p>If stuck.
</div></details><section id=method.shut><h4 class=code-header>pub fn shut()</h4></section>
</details>"""
JAVADOC = """<main><section class=summary><div class=table-tabs role=tablist>
<button role=tab aria-controls=p>All</button><button role=tab aria-controls=p>Static</button>
</div><div id=p role=tabpanel><div class=summary-table><div class=table-header>Method</div>
<div class=table-header>Description</div><div><code>trim()</code></div>
<div><div class=block>Trims it.</div></div><div><code>pad()</code></div><div>Pads it.</div>"""
FIXTURES = [
    (
        "rustdoc",
        RUSTDOC,
        "# Struct Jar\n\n(since 1.0.0)\n\n"
        "- Lid\n\n  Closes a jar.\n\n- `size: u8`\n\n  In litres."
        "\n\n### impl Jar\n\n"
        "- `pub fn open<T>(a: T) where T: Copy` (since 1.52.0)\n\n  Opens it.\n\n"
        "  Panics:\n\n  If stuck.\n\n- `pub fn shut()`",
    ),
    (
        "Javadoc",
        JAVADOC,
        "| Method | Description |\n| --- | --- |\n| `trim()` | Trims it. |\n| `pad()` | Pads it. |",
    ),
    ("Amazon", "<span class=a-offscreen>$4.99</span><span aria-hidden=true>$499</span>", "$4.99"),
    ("Discourse", posts_in("<div class=cooked>"), THREAD),
    (
        "Discourse",
        "<aside class=quote><div class=title>ann:</div><blockquote>Hi",
        "> **ann:**\n>\n> Hi",
    ),
    ("DocBook", "<table summary='Navigation header'><tr><td>Prev<td>Next</table>Text", "Text"),
    ("Docusaurus", body("<div class=theme-doc-markdown>"), BODY),
    (
        "Doxygen",
        "<div class=fragment><div class=line> a</div><div class=ttc>Line 2</div></div>",
        "```\n a\n```",
    ),
    ("GitHub", body("<div class=markdown-body>"), BODY),
    (
        "Hacker News",
        thread("<div><p><a class=hnuser>{name}</a><div class=commtext>Hi</div></div>"),
        THREAD,
    ),
    ("Invision", posts_in("<div data-role=commentContent>"), THREAD),
    (
        "Marko",
        "<span id=afxph7>Wait</span><p>End.</p><div id=afx7 style=display:none><p>Start.</div>",
        "Start.\n\nEnd.",
    ),
    ("MDN", "<span class=language-name>js</span><pre>a</pre>", "```\na\n```"),
    ("MediaWiki", body("<div id=mw-content-text>") + "<span class=mw-editsection>edit", BODY),
    ("MkDocs", body("<div class=md-content>"), BODY),
    (
        "MkDocs",
        "<div class=tabbed-set><input type=radio><input type=radio><div class=tabbed-labels>"
        "<label>v1</label><label>v2</label></div>"
        "<div><div class=tabbed-block>a</div><div class=tabbed-block>b</div>",
        TABS,
    ),
    (
        "phpBB",
        thread("<div class=postbody><p class=author>{name}<div class=content>Hi</div></div>"),
        THREAD,
    ),
    (
        "PunBB",
        thread("<div><dl class=postleft><dt>{name}</dl><div class=postmsg>Hi</div></div>"),
        THREAD,
    ),
    (
        "Reddit",
        thread(
            "<shreddit-comment><p class=author>{name}<div slot=comment>Hi</div></shreddit-comment>"
        ),
        THREAD,
    ),
    (
        "rustdoc",
        "<div class=example-wrap><a href=# class=tooltip title='This panics'>ⓘ</a><pre>f()</pre>",
        "This panics:\n\n```\nf()\n```",
    ),
    (
        "rustdoc",
        "<dl class=item-table><dt><code>use a::spawn;</code><span class='stab portability' "
        "title='Available on crate feature `rt` only'><code>rt</code></span>",
        "- `use a::spawn;` (rt)",
    ),
    (
        "SMF",
        thread(
            "<div><div class=poster><h4>{name}</h4></div>"
            "<div class=post><div class=inner id={name}>Hi</div></div></div>"
        ),
        THREAD,
    ),
    (
        "Sphinx",
        body("<div class=rst-content><div role=main>") + "<a class=viewcode-link>[source]",
        BODY,
    ),
    ("Stack Exchange", posts_in("<div class=comment-copy>") + "<p class=dno>Draft saved", THREAD),
    ("Starlight", body("<div class=sl-markdown-content>"), BODY),
    ("Texinfo", "<div class=header><p>Next: <a accesskey=n rel=next>B</a></div>Text", "Text"),
    ("Texinfo", "<table><tr><td>[&lt;]<td>[&gt;]<td>[Up]<td>[Top]<td>[?]</table>Text", "Text"),
    ("Vanilla", posts_in("<div class=userContent>"), THREAD),
    ("VitePress", body("<div class=vp-doc>"), BODY),
    (
        "VitePress",
        "<div class=vp-code-group><div class=tabs><input type=radio><label>v1</label>"
        "<input type=radio><label>v2</label></div><div class=blocks><div>a</div><div>b</div>",
        TABS,
    ),
]


@pytest.mark.parametrize(("generator", "html", "text"), FIXTURES, ids=[f[0] for f in FIXTURES])
def test_a_generator_s_markup_is_read_as_it_is_shown(generator, html, text):
    assert convert(html, full=False).text == text


def test_a_rust_method_is_a_definition_under_its_own_anchor():
    document = convert(RUSTDOC, full=False)
    shown = [
        block.anchors[0] for block in document.blocks if block.kind == "term" and block.anchors
    ]
    assert shown == ["structfield.size", "method.open", "method.shut"]
    assert path_to(document, "If stuck")[1:] == [
        "impl Jar",
        "pub fn open<T>(a: T) where T: Copy (since 1.52.0)",
    ]


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.generator)
def test_each_rule_has_a_fixture(rule):
    pages = [
        turbohtml.parse(html) for generator, html, _ in FIXTURES if generator == rule.generator
    ]
    assert any(page.select_one(rule.selector) for page in pages)
