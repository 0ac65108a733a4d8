"""Parsers for the files in which any site may list its pages: llms.txt and sitemaps.

Each takes a file's bytes and URL. Many sites answer any path with their home page, so each returns
None for content that is not its format.
"""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urlsplit
from xml.parsers import expat

from ...net.body import inflate
from ...urls import absolute_url
from .entries import (
    DAMAGED,
    MAX_ENTRIES,
    MAX_INDEX_MB,
    MEGABYTE,
    TOO_MANY,
    IndexEntry,
    SiteIndex,
    index_of,
)

_ERROR_PAGE = (
    r"(?is)\s*+(?>(?:<!--.*?-->\s*+)*)"
    r"(?:<(?:!doctype|\?xml|html|head|meta|body|script)|#* *+(?:404\b|(?:page )?not found))"
)
_FENCED_CODE = r"(?m)^ {0,3}```[^`\n]*+\n(?:(?! {0,3}```).*+\n)*+.*+"
# A title may hold one level of brackets, and a URL one level of parentheses.
_MARKDOWN_LINK = (
    r"\[(?<![!\\]\[)(?P<title>(?:[^\[\]\n]|\[[^\[\]\n]*+\])*+)\]"
    r"\(<?(?P<url>(?:[^()<>\s]|\([^()\s]*+\))++)>?(?: \"[^\"\n]*+\")?\)(?P<notes>[^\[\n]*+)"
)
# A code span, an escaped character or bold type.
_INLINE_MARKUP = r"`([^`]++)`|\\([!-/:-@\[-`{-~])|\*\*"


def parse_llms_txt(body: bytes, url: str) -> SiteIndex | None:
    text = body.decode("utf-8-sig", "replace")
    # A site that serves Markdown to programs serves its error page that way too.
    # A redirect to a page of another name is its way of saying "not found".
    if re.match(_ERROR_PAGE, text) or not urlsplit(url).path.endswith(".txt"):
        return None
    base = url
    if declared := re.search(r"(?m)^Base URL: *+(\S+)", text.partition("\n## ")[0]):
        base = absolute_url(url, declared[1].strip("<>").rstrip("/") + "/") or url
    index = index_of(_markdown_links(text), base)
    site = urlsplit(base).netloc
    nested = [
        entry.url
        for entry in index.entries
        if entry.url.endswith("/llms.txt") and urlsplit(entry.url).netloc == site
    ]
    return index._replace(children=tuple(nested)) if index.entries else None


def _markdown_links(text: str) -> Iterator[IndexEntry]:
    """Yield each link outside code blocks, with the notes that follow it on its line."""
    # A Markdown parser takes seconds for each megabyte, and these files can have many.
    for link in re.finditer(_MARKDOWN_LINK, re.sub(_FENCED_CODE, "", text)):
        if not link["url"].startswith("#"):
            title = re.sub(_INLINE_MARKUP, lambda m: m[1] or m[2] or "", link["title"])
            yield IndexEntry(link["url"], html.unescape(title), text=link["notes"].rstrip())


def parse_sitemap(body: bytes, url: str) -> SiteIndex | None:
    """Read a sitemap or sitemap index: XML or one URL a line, gzipped or not."""
    problem = None
    for _ in range(2):  # Some servers compress the .gz file again.
        if body.startswith(b"\x1f\x8b"):
            body, failure = unpack(body)
            problem = problem or failure
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    if body.startswith((b"http://", b"https://")):
        whole_lines = body.rpartition(b"\n")[0] if problem else body
        lines = re.finditer(rb"(?m)^https?://\S+", whole_lines)
        entries = (IndexEntry(line[0].decode(errors="replace")) for line in lines)
        return index_of(entries, url, problem)
    sitemap = _SitemapParser()
    failure = sitemap.read(body)
    if sitemap.root is None:
        return SiteIndex(problem=problem) if problem else None
    index = index_of(map(IndexEntry, sitemap.locations), url, problem or failure)
    if sitemap.root == "sitemapindex":
        return SiteIndex((), tuple(entry.url for entry in index.entries), index.problem)
    return index


class _StopReading(Exception):
    pass


class _SitemapParser:
    """Collects `<loc>` values as the XML streams by, so a damaged file keeps its good part."""

    _MAX_DEPTH = 20

    def __init__(self) -> None:
        self.root: str | None = None
        self.locations: list[str] = []
        self._depth = self._elements = 0
        self._text: list[str] | None = None

    def read(self, xml: bytes) -> str | None:
        """Return the reason if the end of the file was not reached."""
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = self._refuse_doctype
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters
        # The last two are raised for an encoding that expat does not know.
        with suppress(_StopReading, expat.ExpatError, LookupError, ValueError):
            parser.Parse(xml, True)
            return None
        return TOO_MANY if self._is_full() else DAMAGED

    def _refuse_doctype(self, *_: object) -> None:
        raise _StopReading  # Its entities could expand without limit.

    def _start(self, tag: str, _attributes: object) -> None:
        name = tag.rpartition(":")[2]
        self._depth += 1
        self._elements += 1
        if self._depth == 1 and name in ("urlset", "sitemapindex"):
            self.root = name
        if self.root is None or self._depth > self._MAX_DEPTH or self._is_full():
            raise _StopReading
        # Images and videos have a <loc> too, one level deeper.
        self._text = [] if name == "loc" and self._depth == 3 else None

    def _characters(self, text: str) -> None:
        if self._text is not None:
            self._text.append(text)

    def _end(self, _tag: str) -> None:
        if location := "".join(self._text or ()).strip():
            self.locations.append(location)
        self._depth, self._text = self._depth - 1, None

    def _is_full(self) -> bool:
        return len(self.locations) > MAX_ENTRIES or self._elements > 20 * MAX_ENTRIES


def unpack(packed: bytes) -> tuple[bytes, str | None]:
    """Unpack data up to the size limit. Also return why it is incomplete, if it is."""
    data, is_whole = inflate(packed, limit := MAX_INDEX_MB * MEGABYTE)
    reason = f"it unpacks to over {MAX_INDEX_MB} MB" if len(data) == limit else DAMAGED
    return data, None if is_whole else reason
