"""Finding a PDF's headings: by its bookmarks or, if it has none, by the size of the type."""

import re
from collections import Counter
from collections.abc import Iterator
from ctypes import c_float, c_int
from functools import cache
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from ...text import one_line
from ..build.check import Check
from .lines import Line

_MOST_LINES = 3
_LONGEST_HEADING = 120
_DEEPEST_BOOKMARK = 6
_LONGEST_NUMBERING = 20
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


def read_bookmarks(pdf: Any) -> Iterator[Bookmark]:
    for bookmark in pdf.get_toc():
        title, target = one_line(bookmark.get_title()), bookmark.get_dest()
        if title and target and (page := target.get_index()) is not None:
            has_top, top, unused = c_int(), c_float(), (c_int(), c_float())
            pdfium.FPDFDest_GetLocationInPage(
                target, unused[0], has_top, unused[0], unused[1], top, unused[1]
            )
            level = min(bookmark.level + 1, _DEEPEST_BOOKMARK)
            yield Bookmark(title, level, page, top.value if has_top else None)


def find_headings(
    pages: list[list[Line]], bookmarks: list[Bookmark], check: Check
) -> list[list[Heading]]:
    """Each page's headings, in order."""
    if not bookmarks:
        return _by_size(pages)
    headings: list[list[Heading]] = [[] for _ in pages]
    letters = cache(lambda page: [_letters(line.text) for line in pages[page]])
    for bookmark in bookmarks:
        check()
        if 0 <= bookmark.page < len(pages):
            found = headings[bookmark.page]
            start = found[-1].stop if found else 0
            found.append(_locate(bookmark, pages[bookmark.page], letters(bookmark.page), start))
    return headings


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def _locate(bookmark: Bookmark, lines: list[Line], spelled: list[str], start: int) -> Heading:
    wanted = _letters(bookmark.title)
    matches = []
    for first in range(start, len(lines)):
        letters = ""
        for stop in range(first + 1, min(first + _MOST_LINES, len(lines)) + 1):
            letters += spelled[stop - 1]
            if len(letters) > len(wanted) + _LONGEST_NUMBERING:
                break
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
        words[round(line.size)] += len(line.text)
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
