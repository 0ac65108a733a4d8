"""Finding a PDF's headings: by its bookmarks or, if it has none, by the size of the type."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from pypdf import PdfReader

from ...text import one_line
from ..build.tree import Check
from .words import Line

_MOST_LINES = 3
_LONGEST_HEADING = 120
_DEEPEST_BOOKMARK = 6
_NUMBERING = r"(?:chapter|appendix|part|section)?(?:[a-z]?\d*|[ivx]+)"


class Bookmark(NamedTuple):
    title: str
    level: int
    page: int
    top: float | None


class Heading(NamedTuple):
    title: str
    level: int
    # The page's lines that it takes the place of. None of them, if its words were not found.
    first: int
    stop: int


def read_bookmarks(reader: PdfReader) -> list[Bookmark]:
    def walk(items: list[Any], level: int) -> Iterator[Bookmark]:
        for item in items:
            if isinstance(item, list):
                yield from walk(item, min(level + 1, _DEEPEST_BOOKMARK))
            elif (page := reader.get_destination_page_number(item)) is not None:
                top = float(item.top) if isinstance(item.top, int | float) else None
                yield Bookmark(one_line(str(item.title or "")), level, page, top)

    return [bookmark for bookmark in walk(reader.outline, 1) if bookmark.title]


def find_headings(
    pages: list[list[Line]], bookmarks: list[Bookmark], check: Check
) -> list[list[Heading]]:
    """Each page's headings, in order."""
    if not bookmarks:
        return _by_size(pages)
    headings: list[list[Heading]] = [[] for _ in pages]
    for bookmark in bookmarks:
        check()
        if 0 <= bookmark.page < len(pages):
            found = headings[bookmark.page]
            found.append(_locate(bookmark, pages[bookmark.page], found[-1].stop if found else 0))
    return headings


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _locate(bookmark: Bookmark, lines: list[Line], start: int) -> Heading:
    wanted = _letters(bookmark.title)
    matches = []
    for first in range(start, len(lines)):
        letters = ""
        for stop in range(first + 1, min(first + _MOST_LINES, len(lines)) + 1):
            letters += _letters(lines[stop - 1].text)
            is_same_type = (
                abs(lines[first].size - lines[stop - 1].size) < 0.5 or letters[0:1].isalpha()
            )
            if wanted and letters.endswith(wanted) and is_same_type:
                if re.fullmatch(_NUMBERING, letters.removesuffix(wanted)):
                    matches.append((first, stop))
                break
    if matches:
        # A running header has the same words, in smaller type.
        first, stop = max(matches, key=lambda span: round(lines[span[0]].size))
        title = " ".join(line.text for line in lines[first:stop])
        return Heading(title, bookmark.level, first, stop)
    top = bookmark.top
    below = (n for n in range(start, len(lines)) if top is None or lines[n].baseline <= top)
    first = next(below, len(lines))
    return Heading(bookmark.title, bookmark.level, first, first)


def _by_size(pages: list[list[Line]]) -> list[list[Heading]]:
    words: Counter[int] = Counter()
    for line in (line for lines in pages for line in lines):
        words[round(line.size)] += len(line.words)
    body = words.most_common(1)[0][0] if words else 0
    sizes = sorted((size for size in words if size >= 1.15 * body), reverse=True)
    levels = {size: min(level, _DEEPEST_BOOKMARK) for level, size in enumerate(sizes, 1)}
    return [list(_large_lines(lines, levels)) for lines in pages]


def _large_lines(lines: list[Line], levels: dict[int, int]) -> Iterator[Heading]:
    first = 0
    while first < len(lines):
        size, stop = round(lines[first].size), first + 1
        while (
            stop < len(lines)
            and round(lines[stop].size) == size
            and 0 < lines[stop - 1].baseline - lines[stop].baseline < 1.5 * size
        ):
            stop += 1
        if size in levels and stop - first <= _MOST_LINES:
            title = " ".join(line.text for line in lines[first:stop])
            if len(title) <= _LONGEST_HEADING and re.search(r"[^\W\d]{2}", title):
                yield Heading(title, levels[size], first, stop)
        first = stop
