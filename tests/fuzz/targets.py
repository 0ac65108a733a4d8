"""What is fuzzed, and what must hold for any input. Only a WsearchError may refuse one."""

import json
import pkgutil
import random
import zlib
from collections.abc import Callable, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib import import_module
from typing import NamedTuple
from urllib.parse import urlsplit

from tests.fuzz import documents, seeds
from tests.support.exports import EXPORTS
from tests.support.extraction import SITE, assert_well_formed, download, pdf_bytes, pdf_writer
from tests.support.indexes import INVENTORY_HEADER
from tests.support.reading import view_of
from websearch_cli.document import excerpts, select
from websearch_cli.document.across import rank_pages, rank_sections, scan
from websearch_cli.errors import WsearchError
from websearch_cli.extract import serialize
from websearch_cli.extract.build.check import Check
from websearch_cli.extract.build.compose import compose
from websearch_cli.extract.convert import page_links, to_document
from websearch_cli.extract.pdf.document import read_pdf
from websearch_cli.fetching.download import refresh_target
from websearch_cli.fetching.freshness import LEAST_LIFETIME, Stamp
from websearch_cli.fetching.sitemap import entries, generators
from websearch_cli.fetching.sitemap import parsers as indexes
from websearch_cli.fetching.sitemap.paths import closest_paths
from websearch_cli.fetching.sitemap.ranking import rank_entries
from websearch_cli.keywords.keyword_list import read_keyword_list
from websearch_cli.providers.parsing import ShapeError
from websearch_cli.sites import reader_of
from websearch_cli.text import printable
from websearch_cli.tools.calls import parse_call
from websearch_cli.tools.definitions import TOOLS
from websearch_cli.tools.markers import find_markers


class Target(NamedTuple):
    check: Callable[[bytes], None]
    seeds: Callable[[], Sequence[bytes]]
    # Syntax for the fuzzer to insert. It cannot learn what a regex or a library looks for.
    words: Sequence[str]


def import_parsers():
    """Import what the product imports only on use, so that all of it can be instrumented."""
    for name in ("extract", "document", "keywords", "sites"):
        package = import_module(f"websearch_cli.{name}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            with suppress(ModuleNotFoundError):  # It needs an extra.
                import_module(module.name)


def is_clean(text):
    return printable(text) == text


def is_line(text):
    return is_clean(text) and "\n" not in text


def is_web_url(url):
    return url.isprintable() and " " not in url and urlsplit(url).scheme in ("http", "https")


@contextmanager
def may_refuse(*codes):
    """Allow a WsearchError with one of these codes, if it can be printed."""
    try:
        yield
    except WsearchError as error:
        if error.code not in codes or not is_line(error.message + error.hint):
            raise


def check_page(content_type, name, data):
    page = download(data, content_type, name)
    with suppress(WsearchError):
        refresh_target(page)
        assert all(is_line(title) for _, title in page_links(page))
    for full in (False, True) if "html" in content_type else (False,):
        document = None
        with may_refuse("unreadable", "blocked"):
            document = to_document(page, full=full)
        if document:
            check_document(document)


def check_document(document):
    assert_well_formed(document)
    assert is_line(document.title or "")
    assert all(is_line(block.label + "".join(block.anchors)) for block in document.blocks)
    assert not any(link.url.lower().startswith("javascript:") for link in document.links)
    assert serialize.loads(serialize.dumps(document)) == document
    check_views(document, random.Random(document.text))


def shown(document, allowance=None, **view):
    selection, notices = select(document, view_of(**view))
    (excerpt,) = excerpts([selection], allowance)
    assert is_clean(excerpt.content)
    assert all(is_line(notice.message) for notice in notices)
    assert excerpt.next_offset is None or 0 <= excerpt.next_offset <= len(document.text)
    return excerpt, dict(notices)


def check_views(document, chance):
    """Look up what the page is known to hold, in each way that `fetch` offers."""
    words, allowance = document.text.split(), chance.choice([60, 200, 1000])
    assert shown(document)[0].content.split() == words
    word = chance.choice(words)
    _, warnings = shown(document, find=word)
    # Markup is not searched, and anything but a plain word may be markup.
    assert "not_found" not in warnings or not word.isalpha()
    query = " ".join(chance.choices(words, k=3))
    shown(document, allowance, query=query, links=chance.choice([None, True]))
    assert is_clean(
        excerpts(rank_pages({"a": scan(document, [query])}, query)[0], allowance)[0].content
    )
    assert all(is_line(s.snippet) for s in rank_sections([document], query, limit=3).sections)
    offset = chance.randrange(len(document.text))
    onward = shown(document, allowance, offset=offset, links=chance.random() < 0.5)[0].next_offset
    assert onward is None or onward > offset, "reading on would never end"
    if outline := shown(document, outline=True)[0].outline:
        assert shown(document, section=chance.choice(outline).id)[0].content
    if anchors := [anchor for block in document.blocks for anchor in block.anchors]:
        shown(document, allowance, fragment=chance.choice(anchors))


def check_source(data):
    check_page("text/plain", f"file.{seeds.LANGUAGES[len(data) % len(seeds.LANGUAGES)]}", data)


def check_pdf(data):
    """Read it here, since the fuzzer cannot see into the product's worker process."""
    document = None
    with may_refuse("unreadable"):
        document = read_pdf(data, Check(len(data)))
    if document:
        check_document(document._replace(title=None))  # `to_document` cleans a title.


def check_drawing(data):
    """The input is what the pages draw. Changes to a whole file seldom get as far as that."""
    pages = data.decode("latin-1").split("\f")[:3]
    check_pdf(pdf_bytes(pdf_writer(*pages)))


def check_changelog(data):
    check_page("text/plain", "CHANGELOG.md", data)
    for versions in ("1.2.1", "1.0..2.0", "v1.10.."):
        with may_refuse("usage", "unreadable"):
            shown(to_document(download(data, "text/plain", "CHANGELOG.md")), 200, section=versions)


def check_topic(data):
    """The input is each of a Discourse forum's replies."""
    try:
        reply = json.loads(data)
    except (ValueError, RecursionError):
        return
    steps = reader_of("discourse", f"{SITE}/t/a/1").read()
    next(steps)
    with suppress(ShapeError), may_refuse("unreadable"):
        try:
            while True:
                steps.send(reply)
        except StopIteration as finished:
            page = finished.value
        check_document(compose(page.title, page.parts, published=page.published))


def check_indexes(data):
    url = f"{SITE}/docs/index.txt"
    parsers = (indexes.parse_llms_txt, indexes.parse_sitemap, *generators.PARSERS.values())
    found = [parse(data, url) for parse in parsers]
    found.append(generators.parse_inventory(INVENTORY_HEADER + zlib.compress(data), url))
    assert all(map(is_web_url, generators.announced_files(data, url)[:1]))
    for index in filter(None, found):
        assert all(is_web_url(entry.url) and is_line(entry.title) for entry in index.entries)
        assert all(map(is_web_url, index.children))
        assert is_line(index.problem or "")
        assert entries.loads(entries.dumps(index)) == index
        if index.entries:
            query = f"{index.entries[0].title} jobs.run stop"
            ranking = rank_entries(index.entries, query, ["job"], index.words)
            assert set(ranking.entries) <= set(index.entries)


def check_suggestions(data):
    """The first line is a wrong path, and the others are the site's."""
    wanted, *paths = data.decode(errors="replace").split("\n")
    best = closest_paths(wanted, paths, titles=paths[::-1])
    assert len(best) <= 5
    assert set(best) <= set(paths)


def check_cache_headers(data):
    lines = (line.partition(": ") for line in data.decode("latin-1").split("\n"))
    stamp = Stamp.of({name: value for name, _, value in lines})
    assert stamp.lifetime >= LEAST_LIFETIME
    assert stamp.renewed({}).conditions == stamp.conditions


def check_keyword_list(data):
    for column, keep in ((None, False), (None, True), ("2", True), ("keyword", False), ("0", True)):
        with may_refuse("usage"):
            found = read_keyword_list(data, "list", column, keep_columns=keep)
            numbers = [line.number for line in found.lines]
            assert numbers == sorted(set(numbers))
            assert all(len(line.cells) == len(found.columns) for line in found.lines)
            assert len({name.casefold() for name in found.columns}) == len(found.columns)
            assert all(map(is_line, found.columns))


def in_archive(check, make, part, words):
    """The input is one part of a file. In the whole, a checksum would refuse any change."""
    parts = cache(lambda: documents.unzipped(make("First", "Last")))
    return Target(
        lambda data: check(documents.zipped(parts() | {part: data})), lambda: [parts()[part]], words
    )


def in_office_file(make, part, words=seeds.XML):
    return in_archive(partial(check_page, "application/octet-stream", "a"), make, part, words)


def text_file(name, words, *makers):
    return Target(partial(check_page, "text/plain", name), seeds.made_by(*makers), words)


def check_markers(data):
    text = data.decode(errors="replace")
    markers = find_markers(text)
    assert len(set(markers)) == len(markers) <= text.count("CALL")
    for marker in markers:
        assert marker.argument.strip()
        main = "query" if marker.kind == "search" else "url"
        check_call(f"web_{marker.kind}", dict(marker.options) | {main: marker.argument})


def check_arguments(data):
    for name in TOOLS:
        check_call(name, data.decode(errors="surrogateescape"))


def check_call(name, arguments):
    with may_refuse("usage"):
        request = parse_call(name, arguments, {})
        # These are the user's to give, never a model's.
        assert not any(getattr(request, key, None) for key in ("allow_private", "keep", "render"))
        assert request.sanitize is None


TARGETS = {
    "html": Target(partial(check_page, "text/html; charset=utf-8", "page"), seeds.html, seeds.HTML),
    "markdown": Target(partial(check_page, "text/plain", "a.md"), seeds.markdown, seeds.MARKDOWN),
    "rst": Target(partial(check_page, "text/plain", "a.rst"), seeds.rst, seeds.RST),
    "source": Target(check_source, seeds.source, seeds.SOURCE),
    "json": Target(partial(check_page, "application/json", "a"), seeds.json_files, seeds.JSON),
    "pdf": Target(check_pdf, seeds.pdf_files, seeds.PDF),
    "pdf-drawing": Target(check_drawing, seeds.drawings, seeds.PDF),
    "yaml": text_file("a.yaml", seeds.YAML, documents.yaml),
    "openapi": text_file("a.json", seeds.SCHEMAS, documents.openapi),
    "notebook": text_file("a.ipynb", seeds.JSON, documents.notebook),
    "feed": text_file("a.xml", seeds.XML, documents.rss, documents.atom),
    "changelog": Target(check_changelog, seeds.made_by(documents.changelog), seeds.VERSIONS),
    "docx": in_office_file(documents.docx, "word/document.xml"),
    "docx-numbers": in_office_file(documents.docx, "word/numbering.xml"),
    "pptx": in_office_file(documents.pptx, "ppt/slides/slide1.xml"),
    "xlsx": in_office_file(documents.xlsx, seeds.SHEET, seeds.SHEETS),
    "epub": in_office_file(documents.epub, "book.opf"),
    "discourse": Target(check_topic, seeds.topics, [*seeds.JSON, "<a href=", "<h1>", "<pre>"]),
    "suggestions": Target(check_suggestions, seeds.wrong_paths, ["%", "/", "..", *seeds.AWKWARD]),
    "cache-headers": Target(check_cache_headers, seeds.cache_headers, seeds.AWKWARD),
    "indexes": Target(check_indexes, seeds.site_indexes, seeds.INDEXES),
    "lists": Target(check_keyword_list, seeds.keyword_lists, seeds.LISTS),
    "sheets": in_archive(
        check_keyword_list, lambda *_: EXPORTS["excel.xlsx"], seeds.SHEET, seeds.SHEETS
    ),
    "markers": Target(check_markers, seeds.markers, seeds.CALLS),
    "arguments": Target(check_arguments, seeds.arguments, seeds.CALLS),
}
