"""The blocks, anchors and metadata of HTML pages, and the pages that are refused."""

import subprocess
import sys

import pytest

from tests.support.extraction import SITE, at_anchor, convert, download, path_to
from websearch_cli.extract.convert import page_links

PROSE = "<p>" + "Words of the article itself. " * 20 + "</p>"
PATHS = {
    "headings": ("<h1>A</h1><h2>B</h2><h3>C</h3><h2>D</h2><p>zebra", ["A", "D"]),
    "after a subsection": (
        "<section><h2>A</h2><section><h3>B</h3><p>x</p></section><p>zebra</p></section>",
        ["A"],
    ),
    "after a card": ("<h2>A</h2><div class=card><h3>B</h3><p>x</p></div><p>zebra", ["A"]),
    "a box that only holds the heading": ("<div class=title-box><h2>A</h2></div><p>zebra", ["A"]),
    "caption": (
        "<table><caption>Old limits</caption><tr><th>a<th>b<tr><td>zebra<td>1",
        ["Old limits", "table"],
    ),
    "after a caption": ("<table><caption>A</caption><tr><th>a<th>b<tr><td>x<td>1</table>zebra", []),
    "quoted author": ("<blockquote><div><cite>ann wrote:</cite>zebra</div>", ["ann wrote"]),
    "quoted author outside": (
        "<aside class=quote><div class=title>ann:</div><blockquote>zebra",
        ["ann"],
    ),
    "quoted title of a work": ("<blockquote><p><cite>Dune</cite> has a zebra.", []),
    "radio tabs": (
        "<input type=radio><label>Linux</label><div class=sd-tab-content>x</div>"
        "<input type=radio><label>Windows</label><div class=sd-tab-content>zebra</div>",
        ["Windows"],
    ),
    "code group": (
        "<div class=vp-code-group><div class=tabs><input type=radio><label>v1</label>"
        "<input type=radio><label>v2</label></div>"
        "<div class=blocks><div><pre>x</pre></div><div><pre>zebra</pre></div>",
        ["v2"],
    ),
    "sections as mere boxes": ("<section><h2>A</h2><p>x</p></section><section>zebra", ["A"]),
    "looks like a heading": ("<h1>A</h1><p># of retries</p><p>```</p><p>zebra", ["A"]),
    "nested terms": ("<dl><dt>set<dd><dl><dt>-a<dd>x<dt>-u<dd>zebra</dl></dl>", ["set", "-u"]),
    "after nested terms": ("<dl><dt>set<dd><dl><dt>-a<dd>x</dl>zebra</dl>", ["set"]),
    "two names": ("<dl><div><dt>-n</dt> <dt>--count<dd>zebra</div></dl>", ["-n, --count"]),
    "empty definition": ("<dl><dt>a<dd></dd><dt>b<dd>zebra</dl>", ["b"]),
    "bold line": ("<p><b>a</b></p><pre>x</pre><p><b>b</b></p><pre>y</pre><p>zebra", ["b"]),
    "bold signature": ("<p><b>SET </b><i>name</i><b> = 1;</b></p><p>zebra", ["SET name = 1"]),
    "after a rule": ("<p><b>a</b></p><pre>x</pre><hr><p>zebra", []),
    "bold sentence": ("<p><b>Do not do this.</b></p><p>zebra", []),
    "item as a term": ("<ul><li><p><code>timeout</code></p><p>zebra</ul>", ["timeout"]),
    "in a call-out": ("<h2>Use</h2><div class=tip><h3>Tip</h3><p>zebra</div>", ["Use", "Tip"]),
    "after a call-out": ("<h2>Use</h2><div class=tip><h3>Tip</h3><p>x</div><p>zebra", ["Use"]),
    "untitled call-out": ("<aside class='callout callout-warning'>zebra</aside>", ["Warning"]),
    "heading in an item": ("<h2>M</h2><ul><li><h3>a</h3>x<li><h3>b</h3>zebra</ul>", ["M", "b"]),
    "after such a list": ("<h2>M</h2><ul><li><h3>a</h3>x</ul><p>zebra", ["M"]),
    "numbered heading": ("<ol start=3><li><h3>Run</h3>zebra</ol>", ["3. Run"]),
    "after an aside": ("<h2>A</h2><aside><h3>B</h3>x</aside><p>zebra", ["A"]),
    "unclosed heading": ("<h2>A<p>zebra</p><pre>x</pre>", ["A"]),
    "heading in pre": ("<pre>x\n<span class=h2>1. Scope</span>\nzebra</pre>", ["1. Scope"]),
    "roles": (
        "<div role=heading aria-level=2>A</div><div role=table><div role=row>"
        "<div role=cell>zebra</div><div role=cell>1</div></div></div>",
        ["A", "table"],
    ),
}


@pytest.mark.parametrize(("html", "path"), PATHS.values(), ids=PATHS)
def test_text_stands_only_under_its_own_heading_or_term(html, path):
    assert path_to(convert(html), "zebra") == path


def test_a_reply_stands_under_the_post_that_it_answers():
    def comment(author, words, replies=""):
        return (
            f"<div class=comment><span class=author>{author}</span>"
            f"<div class=comment-body><h1>Hi</h1><p>{words}</p></div>{replies}</div>"
        )

    document = convert(comment("ann", "One", comment("bob", "Two")) + comment("cy", "Three"))
    authors = [[n for n in path_to(document, words) if n != "Hi"] for words in ("Two", "Three")]
    assert authors == [["ann", "bob"], ["cy"]]


def test_anchors_lead_to_their_blocks():
    document = convert(
        "<section id=outer><h2 id=own>Use <code>it</code></h2><p>a<a name=next></a></p>"
        "<h2>Use it</h2><p hidden id=gone>x</p><dl><dt id=flag>-u<dd><p id=own>b</dl>"
        "<table><tr><th>A<th>B<tr id=row><td>1<td>2</table><pre><span id=line>x</span></pre>"
    )
    assert [block.anchors for block in document.blocks if block.kind == "heading"] == [
        ("own", "outer", "use-it"),
        ("next", "use-it-1"),
    ]
    found = [at_anchor(document, anchor) for anchor in ("gone", "flag", "row", "line")]
    assert found == ["- `-u`", "- `-u`", "| 1 | 2 |", "```\nx\n```"]


def test_the_id_of_dropped_navigation_leads_to_the_next_block_but_is_not_shown():
    menu = "<nav id=menu>" + "<a href=/x>Home</a>" * 9 + "</nav>"
    html = f"<main><h1>Title</h1>{PROSE}{menu}<h2>Next</h2>{PROSE}</main>"
    document = convert(html, full=False)
    assert "Home" not in document.text
    assert [b.anchors for b in document.blocks if b.level == 2] == [("next", "menu")]
    assert "Home" in convert(html, full=True).text


def test_links_are_spans_also_in_indented_lines_and_escaped_cells():
    document = convert(
        "<ul><li>a<br>b <a href=/1>one</a></ul>"
        "<table><tr><th>A<th>B<tr><td>|| <a href=/2>t|wo</a><td>x</table>"
    )
    text = document.text
    assert [(text[a.start : a.end], text[a.label_start : a.label_end]) for a in document.links] == [
        (f"[one]({SITE}/1)", "one"),
        (f"[t\\|wo]({SITE}/2)", "t\\|wo"),
    ]


@pytest.mark.parametrize(
    ("head", "published"),
    [
        ("<meta property=article:published_time content=2026-03-04T23:00:00-05:00>", "2026-03-04"),
        ('<script type=application/ld+json>{"datePublished": "2025-01-02"}</script>', "2025-01-02"),
        ("<meta name=citation_date content=2024/5/6>", "2024-05-06"),
        ("<article><time datetime=2023-07-08>x</time></article>", "2023-07-08"),
        ("<article><time datetime=2023-07-08>x</time></article>" * 2, None),
        ("<meta name=date content=2023-13-45>", None),
    ],
)
def test_the_date_is_the_pages_own(head, published):
    document = convert(f"<title> A\n title </title>{head}<p>Written on 2001-01-01.")
    assert (document.title, document.published) == ("A title", published)


@pytest.mark.parametrize("tag", ["font", "div", "span", "blockquote"])
@pytest.mark.parametrize("count", [300, 1000])
@pytest.mark.parametrize("full", [False, True])
def test_unclosed_tags_do_not_stop_a_page_being_read(tag, count, full):
    html = f"<{tag}>" * count + f"<h2>Title</h2>{PROSE}<script>no()</script><pre>a\n b</pre>"
    document = convert(html, full=full)
    assert [block.kind for block in document.blocks][::2] == ["heading", "code"]
    assert "no()" not in document.text


def test_all_links_are_listed_with_navigation():
    html = "<nav><a href=/a> A\n b </a></nav><a href=b><img alt=B></a><a href=mailto:x>x</a>"
    assert page_links(download(html)) == [(f"{SITE}/a", "A b"), (f"{SITE}/docs/b", "B")]
    assert page_links(download("[C](c) ![D](d.png)", "text/markdown")) == [(f"{SITE}/docs/c", "C")]


def test_without_the_html_parser_other_formats_work_and_html_says_what_to_do():
    program = """
import sys
sys.modules["turbohtml"] = None
from websearch_cli.errors import WsearchError
from websearch_cli.extract.build.compose import Part, compose
from websearch_cli.extract.convert import to_document
from websearch_cli.models.http import Download
print(to_document(Download("https://example.org", "text/markdown", b"# A")).title)
print(compose("B", [Part("post", "ann", "*x*")]).title)
try:
    to_document(Download("https://example.org", "text/html", b"<p>x"))
except WsearchError as error:
    print(error.code, "pip install turbohtml" in error.hint)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["A", "B", "config", "True"], "")


def test_a_heading_that_links_back_to_the_contents_keeps_its_words():
    html = '<h2><a href="#id1" role="doc-backlink">Coroutines</a></h2>'
    html += '<p>Text. <a href="#r" role="doc-backlink">↩</a>'
    document = convert(html)
    assert document.text == "## Coroutines\n\nText."
