"""What is fuzzed, and what must hold for any input. Only a WsearchError may refuse one."""

import io
import pkgutil
import random
import zipfile
import zlib
from collections.abc import Callable, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from typing import NamedTuple
from urllib.parse import urlsplit

from tests.fuzz import seeds
from tests.support.extraction import SITE, assert_well_formed, download, pdf_bytes, pdf_writer
from tests.support.indexes import INVENTORY_HEADER
from tests.support.reading import view_of
from websearch_cli.document import excerpts, rank_pages, scan, select
from websearch_cli.errors import WsearchError
from websearch_cli.extract import serialize
from websearch_cli.extract.convert import page_links, refresh_target, to_document
from websearch_cli.fetching.sitemap import parsers as indexes
from websearch_cli.fetching.sitemap.ranking import rank_links
from websearch_cli.keywords.keyword_list import read_keyword_list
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
    for name in ("extract", "document", "keywords"):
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
        if not document:
            continue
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
    offset = chance.randrange(len(document.text))
    onward = shown(document, allowance, offset=offset, links=chance.random() < 0.5)[0].next_offset
    assert onward is None or onward > offset, "reading on would never end"
    if outline := shown(document, outline=True)[0].outline:
        assert shown(document, section=chance.choice(outline).id)[0].content
    if anchors := [anchor for block in document.blocks for anchor in block.anchors]:
        shown(document, allowance, fragment=chance.choice(anchors))


def check_source(data):
    check_page("text/plain", f"file.{seeds.LANGUAGES[len(data) % len(seeds.LANGUAGES)]}", data)


def check_drawing(data):
    """The input is what the pages draw. Changes to a whole file seldom get as far as that."""
    pages = data.decode("latin-1").split("\f")[:3]
    check_page("application/pdf", "file.pdf", pdf_bytes(pdf_writer(*pages)))


def check_indexes(data):
    files = [
        (indexes.parse_llms_txt, data),
        (indexes.parse_mkdocs_index, data),
        (indexes.parse_robots, data),
        (indexes.parse_sitemap, data),
        (indexes.parse_inventory, data),
        (indexes.parse_inventory, INVENTORY_HEADER + zlib.compress(data)),
    ]
    for parse, body in files:
        if index := parse(body, f"{SITE}/docs/index"):
            assert all(is_web_url(entry.url) and is_line(entry.title) for entry in index.entries)
            assert all(map(is_web_url, index.children))
            assert is_line(index.problem or "")
            if index.entries:
                ranked, _ = rank_links(index.entries, f"{index.entries[0].title} jobs.run")
                assert {entry.url for entry in ranked} <= {entry.url for entry in index.entries}


def check_keyword_list(data):
    for column, keep in ((None, False), (None, True), ("2", True), ("keyword", False), ("0", True)):
        with may_refuse("usage"):
            found = read_keyword_list(data, "list", column, keep_columns=keep)
            numbers = [line.number for line in found.lines]
            assert numbers == sorted(set(numbers))
            assert all(len(line.cells) == len(found.columns) for line in found.lines)
            assert len({name.casefold() for name in found.columns}) == len(found.columns)
            assert all(map(is_line, found.columns))


def check_sheet(data):
    """The input is a workbook's sheet. In a whole file, a checksum would refuse any change."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in (seeds.workbook_parts() | {seeds.SHEET: data}).items():
            archive.writestr(name, content)
    check_keyword_list(packed.getvalue())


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
    "pdf": Target(partial(check_page, "application/pdf", "a"), seeds.pdf_files, seeds.PDF),
    "pdf-drawing": Target(check_drawing, seeds.drawings, seeds.PDF),
    "indexes": Target(check_indexes, seeds.site_indexes, seeds.INDEXES),
    "lists": Target(check_keyword_list, seeds.keyword_lists, seeds.LISTS),
    "sheets": Target(check_sheet, seeds.sheets, seeds.SHEETS),
    "markers": Target(check_markers, seeds.markers, seeds.CALLS),
    "arguments": Target(check_arguments, seeds.arguments, seeds.CALLS),
}
