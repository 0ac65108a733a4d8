"""Reading the files in which sites list their pages, and ranking what they list."""

import gzip
import json
import zlib
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.data import needs_data, shared
from tests.support.indexes import inventory, search_index, sitemap
from websearch_cli.fetching.sitemap import entries as limits
from websearch_cli.fetching.sitemap import generators, parsers
from websearch_cli.fetching.sitemap.entries import IndexEntry
from websearch_cli.fetching.sitemap.ranking import rank_entries

SITE = "https://docs.example.org/v1/"
PARSERS = [
    parsers.parse_llms_txt,
    generators.parse_inventory,
    generators.parse_mkdocs_index,
    generators.parse_sphinx_index,
    generators.parse_rustdoc_items,
    generators.parse_javadoc_index,
    parsers.parse_sitemap,
]


def pairs(index):
    return [(entry.url.removeprefix(SITE), entry.title) for entry in index.entries]


def repacked(plain):
    *header, lines = plain.split(b"\n", 4)
    return b"\n".join([*header, zlib.compress(lines)])


# For each recorded file: its parser, how many URLs it lists, and one of them with its title.
RECORDED = {
    "llms_fasthtml.txt": (
        parsers.parse_llms_txt,
        21,
        "/concise_guide.html.md",
        "FastHTML concise guide",
    ),
    "llms_llmstxt_org.txt": (parsers.parse_llms_txt, 3, "/ed-commonmark.md", "ed demo"),
    "llms_mkdocs_plugin.txt": (parsers.parse_llms_txt, 2, "/api/index.md", "API reference"),
    "mkdocs_search_index.trimmed.json": (
        generators.parse_mkdocs_index,
        22,
        ".org/quickstart/",
        "QuickStart",
    ),
    "objects_attrs.decompressed.txt": (
        generators.parse_inventory,
        125,
        "/api.html#attr.asdict",
        "attr.asdict",
    ),
    "sitemap_httpx.xml": (parsers.parse_sitemap, 23, "/advanced/authentication/", ""),
    "sitemap_index.xml": (parsers.parse_sitemap, 1, "https://promptext.sh/sitemap-0.xml", ""),
}


@needs_data
def test_every_recorded_index_is_read():
    files = list(shared("recorded/sources/site-indexes").glob("[!r]*"))  # All but robots.txt.
    assert {file.name for file in files} == set(RECORDED)
    for file in files:
        parse, count, url_end, title = RECORDED[file.name]
        body = repacked(file.read_bytes()) if "objects" in file.name else file.read_bytes()
        index = parse(body, SITE + file.name)
        listed = [*index.entries, *map(IndexEntry, index.children)]
        assert (file.name, len(listed), index.problem) == (file.name, count, None)
        assert [entry.title for entry in listed if entry.url.endswith(url_end)] == [title]


@pytest.mark.parametrize("parse", PARSERS)
@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"Not found",
        b'{"error": "no such file"}',
        b"<!DOCTYPE html><html><body>\n\n- [Home](/)\n</body></html>",
        b"<html><loc>https://example.org/</loc></html>",
        b"<!-- app -->\n<head><script>help = '[Home](/)'</script>",
        b"# Page not found\n\n- [Home](/)",
    ],
)
def test_an_error_page_is_not_an_index(parse, body):
    assert parse(body, SITE + "file") is None


# For each format, a file that lists a good link and then any other.
WITH_LINK = {
    parsers.parse_llms_txt: lambda link: f"- [A](good)\n- [B]({link})".encode(),
    parsers.parse_sitemap: lambda link: sitemap("good", escape(link)),
    generators.parse_inventory: lambda link: inventory(
        "a std:doc -1 good -", f"b std:doc -1 {link} -"
    ),
    generators.parse_mkdocs_index: lambda link: json.dumps(
        {"items": [{"location": "good"}, {"location": link}]}
    ).encode(),
}


@given(
    start=st.sampled_from(["", "javascript:", "file:///", "//", "http://", "HTTP://[", "#"]),
    rest=st.text("[]()<>/:#a \t\x1b", max_size=12),
)
def test_an_index_gives_its_http_links_and_no_others(start, rest):
    for parse, file_with in WITH_LINK.items():
        urls = [entry.url for entry in parse(file_with(start + rest), SITE + "file.txt").entries]
        assert urls[0] == SITE + "good"
        assert all(url.lower().startswith(("http://", "https://")) for url in urls)
        assert all(url.isprintable() and " " not in url for url in urls)


SPHINX_PAGES = {"index": ("Home", "welcome"), "a b": ("<code>Keys</code> &amp; locks", "kei größe")}


@pytest.mark.parametrize("quoted", [True, False], ids=["json", "keys without quotes"])
def test_sphinx_search_index_gives_pages_and_their_words(quoted):
    body = search_index(SPHINX_PAGES, quoted=quoted)
    index = generators.parse_sphinx_index(body, SITE + "searchindex.js")
    assert pairs(index) == [("index.html", "Home"), ("a%20b.html", "Keys & locks")]
    for query in ("keys", "Größe", "größeren"):
        assert rank_entries(index.entries, query, words=index.words).entries == [index.entries[1]]


@given(st.data())
def test_a_changed_search_index_is_used_or_called_damaged(data):
    body = search_index(SPHINX_PAGES, sections={"Locks": (1, "locks")})
    place = data.draw(st.integers(len("Search.setIndex("), len(body)))
    added = data.draw(st.sampled_from([b"", b"9", b"-", b'"', b"]", b"}", b",", b"\\", b"null"]))
    changed = body[:place] + added + body[place + data.draw(st.integers(0, 30)) :]
    index = generators.parse_sphinx_index(changed, SITE + "searchindex.js")
    assert index.has_text != bool(index.problem)
    if index.has_text:
        assert (
            rank_entries(index.entries, "welcome keys zebra", words=index.words).absent[-1]
            == "zebra"
        )


def test_llms_txt_gives_titles_as_clean_text():
    text = (
        "\ufeff# Tool\r\n\r\n- not a link\r\n\r\n## Docs\r\n"
        "- [**Using** `Vec<T>`\x07\u202e \\[1\\]](guide/a_(b).md): the notes\r\n"
        "- [Mail](mailto:a@example.org)\r\n- [Run](javascript:alert(1))\r\n- [Top](#docs)\r\n"
        "- [More](more/llms.txt)\r\n- [Theirs](https://example.com/llms.txt)\r\n"
        "```\r\n- [Example](code.md)\r\n```\r\n"
    )
    index = parsers.parse_llms_txt(text.encode(), SITE + "llms.txt")
    assert pairs(index) == [
        ("guide/a_(b).md", "Using Vec<T> [1]"),
        ("more/llms.txt", "More"),
        ("https://example.com/llms.txt", "Theirs"),
    ]
    assert index.entries[0].text == ": the notes"
    assert index.children == (SITE + "more/llms.txt",)


def test_llms_txt_may_declare_its_base():
    text = b"# Tool\n\nBase URL: https://example.com/v2\n\n## Docs\n- [A](a.md)"
    index = parsers.parse_llms_txt(text, SITE + "llms.txt")
    assert pairs(index) == [("https://example.com/v2/a.md", "A")]


def test_an_inventory_gives_pages_sections_and_names():
    body = inventory(
        "index std:doc -1  Home page",
        "duck typing std:term -1 glossary.html#term-duck-typing -",
        "pkg.run py:function 1 api.html#$ -",
        "set-up std:label -1 intro.html#$ Step 1: a:b 2 c",
        "genindex std:label -1 genindex.html Index",
        "not a line of an inventory",
        "bad py:function 1 javascript:$ -",
    )
    assert pairs(generators.parse_inventory(body, SITE + "objects.inv")) == [
        ("", "Home page"),
        ("glossary.html#term-duck-typing", "duck typing"),
        ("api.html#pkg.run", "pkg.run"),
        ("intro.html#set-up", "Step 1: a:b 2 c"),
    ]


def test_mkdocs_titles_lose_their_markup_but_not_their_brackets():
    docs = [
        {"location": "", "title": "Home"},
        {"location": "a/#b", "title": "<code>Vec&lt;T&gt;</code> or List<T>", "text": "<p>Hi</p>"},
        {"location": None},
        7,
    ]
    body = json.dumps({"docs": docs}).encode()
    index = generators.parse_mkdocs_index(body, SITE + "search/search_index.json")
    assert pairs(index) == [("", "Home"), ("a/#b", "Vec<T> or List<T>")]


PLAIN_SITEMAP = sitemap(SITE + "a?x=1&amp;y=2", SITE + "b")


@pytest.mark.parametrize(
    "body",
    [
        PLAIN_SITEMAP,
        b"\xef\xbb\xbf\n" + PLAIN_SITEMAP,
        gzip.compress(PLAIN_SITEMAP),
        gzip.compress(gzip.compress(PLAIN_SITEMAP)),
        PLAIN_SITEMAP.replace(b"</loc>", b"</loc><i:image><i:loc>/p.png</i:loc></i:image>"),
        f"{SITE}a?x=1&y=2\r\n\r\n{SITE}b".encode(),
    ],
    ids=["plain", "bom", "gzip", "gzip twice", "images", "text"],
)
def test_every_form_of_a_sitemap_reads_alike(body):
    index = parsers.parse_sitemap(body, SITE + "sitemap.xml")
    assert (pairs(index), index.problem) == ([("a?x=1&y=2", ""), ("b", "")], None)


def test_a_sitemap_cannot_define_entities():
    body = b'<!DOCTYPE urlset [<!ENTITY a "b">]><urlset><url><loc>/&a;</loc></url></urlset>'
    assert parsers.parse_sitemap(body, SITE) is None


def test_a_damaged_sitemap_keeps_its_good_part_and_says_so():
    index = parsers.parse_sitemap(PLAIN_SITEMAP[:-25], SITE)
    assert (pairs(index), index.problem) == ([("a?x=1&y=2", "")], "it is damaged")


def test_inflating_stops_at_the_limit(monkeypatch):
    monkeypatch.setattr(parsers, "MAX_INDEX_MB", 1)
    lines = [f"{name} py:class 1 a.html#$ -" for name in ("first", "last")]
    locations = sitemap(SITE + "first", SITE + "last").replace(b"</url>", b"</url>" + b" " * 2**21)
    for index in (
        generators.parse_inventory(inventory(lines[0], " " * 2**21, lines[1]), SITE),
        parsers.parse_sitemap(gzip.compress(locations), SITE),
    ):
        assert [entry.url[-5:] for entry in index.entries] == ["first"]
        assert index.problem == "it unpacks to over 1 MB"


def test_entries_past_the_limit_are_reported(monkeypatch):
    for module in (limits, parsers, generators):
        monkeypatch.setattr(module, "MAX_ENTRIES", 2)
    assert parsers.parse_sitemap(sitemap("/a", "/b"), SITE).problem is None
    index = parsers.parse_sitemap(sitemap("/a", "/b", "/c", "/d"), SITE)
    assert len(index.entries) == 2
    assert "more than" in index.problem
    names = inventory(*(f"{name} py:class 1 a.html#$ -" for name in "abc"))
    assert "more than" in generators.parse_inventory(names, SITE).problem


def test_a_long_base_cannot_multiply_a_small_file(monkeypatch):
    monkeypatch.setattr(limits, "MAX_INDEX_MB", 1)
    index = parsers.parse_sitemap(sitemap(*range(1000)), f"{SITE}{'a' * 4000}/")
    assert len(index.entries) < 300
    assert index.problem == "its URLs fill over 1 MB"


def test_broken_unicode_in_an_index_or_query_is_harmless():
    body = rb'{"docs": [{"location": "a", "title": "\ud800", "text": "retry \ud800"}]}'
    entries = generators.parse_mkdocs_index(body, SITE).entries
    assert rank_entries(entries, "retry \udcff").entries == list(entries)


ENTRIES = [
    *(
        IndexEntry(f"{SITE}api.html#{name}", name, name)
        for name in (
            "jobs.task",
            "jobs.Task",
            "jobs.Task.cancel",
            "jobs.TaskGroup",
            "old.jobs.Task",
        )
    ),
    IndexEntry(SITE + "syntax.html#with", "The with statement"),
    IndexEntry(SITE + "syntax.html#statement", "Statement"),
    IndexEntry(SITE + "guides/rate-limiting/"),
    IndexEntry(SITE + "a/", "Advanced", text="How proxies are chosen"),
    IndexEntry(SITE + "ja/", "非同期処理の基本"),
]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("jobs.Task", "api.html#jobs.Task"),
        ("jobs.task", "api.html#jobs.task"),
        ("`Task.cancel()`", "api.html#jobs.Task.cancel"),
        ("taskgroup", "api.html#jobs.TaskGroup"),
        ("task groups", "api.html#jobs.TaskGroup"),
        ("does jobs.Task raise on cancel", "api.html#jobs.Task"),
        ("with statement", "syntax.html#with"),
        ("what are the rate limits", "guides/rate-limiting/"),
        ("proxy", "a/"),
        ("非同期", "ja/"),
    ],
)
def test_the_best_entry_comes_first(query, first):
    assert rank_entries(ENTRIES, query).entries[0].url == SITE + first


def test_words_that_no_entry_holds_are_named():
    assert rank_entries(ENTRIES, "jobs.Timer").absent == ["jobs.Timer"]
    ranking = rank_entries(ENTRIES, "zebra")
    assert (ranking.entries, ranking.absent) == ([], ["zebra"])


@given(st.text(st.characters(codec="utf-8") | st.sampled_from('"*():^ \0')))
def test_a_query_is_never_search_syntax(query):
    assert ENTRIES[-2] in rank_entries(ENTRIES, f"proxies {query}").entries


def test_one_wordings_best_page_beats_a_page_that_is_middling_for_all():
    wordings = ["room left", "disk usage", "free space"]
    middling = " ".join(wordings)
    titles = [middling, *wordings, *(f"other {number}" for number in range(20))]
    entries = [IndexEntry(f"{SITE}{number}", title) for number, title in enumerate(titles)]
    assert rank_entries(entries, wordings[0], wordings[1:]).entries[-1].title == middling
