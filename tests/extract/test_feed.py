"""RSS and Atom feeds."""

import codecs
import random
from html import escape

import pytest

from tests.support.extraction import convert, path_to
from websearch_cli.extract.build.check import GROWTH

RSS = """<?xml version="1.0" encoding="{}"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>
<title>Harbour news</title><description>Tides and café hours</description>
<item><title>Lock &amp; gate</title><link>https://example.org/lock?a=1&amp;b=2</link>
<pubDate>Tue, 10 Jun 2025 04:00:00 GMT</pubDate><description>The lock is…</description>
<content:encoded><![CDATA[<h1>Why</h1><p>The lock is shut.</p><p hidden>No.</p>]]></content:encoded>
</item><item><title>Episode 2</title><enclosure url="https://example.org/2.mp3"/></item>
</channel></rss>"""
TEXT = """# Harbour news

Tides and café hours

## Lock & gate

2025-06-10 · https://example.org/lock?a=1&b=2

### Why

The lock is shut.

## Episode 2

https://example.org/2.mp3"""


def atom(*entries):
    body = "".join(f"<entry>{entry}</entry>" for entry in entries)
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>Releases</title>{body}</feed>'


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        (RSS.format("utf-8").encode(), "application/rss+xml"),
        (RSS.format("utf-8").encode(), "text/html"),
        (b"\n" + RSS.format("utf-8").encode(), "text/xml"),
        (RSS.format("windows-1252").encode("cp1252"), "text/xml"),
        (RSS.format("utf-16").encode("utf-16"), "application/xml"),
        (codecs.BOM_UTF8 + RSS.format("utf-8").replace("\n", "\r\n").encode(), ""),
    ],
    ids=range(6),
)
def test_each_entry_is_a_section_with_its_date_and_link(body, content_type):
    document = convert(body, content_type)
    assert (document.text, document.title, document.notices) == (TEXT, "Harbour news", ())


def test_every_author_is_named():
    authors = "".join(f"<author><name>{name}</name></author>" for name in ("Ann", "Bob"))
    assert convert(atom(f"<title>A</title>{authors}"), "text/xml").text.endswith("\n\nAnn, Bob")


def test_atom_text_stays_text_and_its_links_are_whole():
    entry = (
        '<title>Vec&lt;T&gt;</title><link href="v2"/><updated>2025-03-04T10:00:00Z</updated>'
        "<author><name>ann</name></author><summary>Use Box&lt;T&gt;.</summary>"
        '<content type="html">&lt;a href="/more"&gt;More&lt;/a&gt;</content>'
    )
    assert convert(atom(entry), "application/atom+xml").text == (
        "# Releases\n\n## Vec<T>\n\n2025-03-04 · ann · https://example.org/docs/v2\n\n"
        "Use Box<T>.\n\n[More](https://example.org/more)"
    )


def test_a_feed_that_is_cut_short_says_so():
    document = convert(RSS.format("utf-8").partition("Episode")[0], "application/rss+xml")
    assert "The lock is shut." in document.text
    assert [code for code, _ in document.notices] == ["feed_incomplete"]


def test_entities_are_not_expanded():
    body = '<!DOCTYPE feed [\n<!ENTITY a "boom">\n]>\n' + atom(f"<title>{'&a;' * 99}</title>")
    assert convert(body, "text/xml").text.count("boom") == 1


def test_xml_that_is_no_feed_is_shown_as_it_is():
    assert convert("<feed><cow>Hay</cow></feed>", "text/xml").text == "<feed><cow>Hay</cow></feed>"


def test_any_content_stays_within_its_entry_and_the_size_bound():
    chance = random.Random(0)
    pieces = [
        "<h1>",
        "<pre>",
        "</div>",
        "<table><td>",
        "```",
        "\n# ",
        "<a href=/x>",
        "<!--",
        "\x9b",
    ]
    for _ in range(40):
        soup = escape("".join(chance.choices(pieces, k=6)))
        first = f'<title>{soup}</title><content type="html">{soup} x</content>'
        body = atom(first, "<title>Next</title><summary>zebra</summary>")
        document = convert(body, "application/atom+xml")
        assert path_to(document, "zebra") == ["Releases", "Next"]
        assert len(document.text) < GROWTH * len(body)
