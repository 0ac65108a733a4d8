"""What a site's index files say about its pages."""

import json
from collections.abc import Iterable
from functools import cache, partial
from typing import NamedTuple

from ...text import clip, one_line
from ...urls import absolute_url

MAX_ENTRIES = 200_000
MAX_INDEX_MB = 50
MEGABYTE = 1024 * 1024
TOO_MANY = f"it lists more than {MAX_ENTRIES:,} entries"
DAMAGED = "it is damaged"
_MAX_TITLE = 200
_MAX_FRAGMENT = 1000


class IndexEntry(NamedTuple):
    """A page, or a place in one if the URL has a fragment."""

    url: str
    title: str = ""
    # What is defined there, such as `asyncio.gather`.
    name: str = ""
    # The index's description or copy of the text. It is searched, but not shown.
    text: str = ""


class WordIndex(NamedTuple):
    """Which pages hold each word. It has neither counts nor positions."""

    pages: list[str]
    # How many different words each page holds, in proportion.
    sizes: list[int]
    # For each word or stem, its pages' numbers with commas between them. Few are ever split.
    words: dict[str, str]


class SiteIndex(NamedTuple):
    entries: tuple[IndexEntry, ...] = ()
    # The URLs of further index files that this one lists.
    children: tuple[str, ...] = ()
    # Why only part of the file was read, as the end of a sentence about it.
    problem: str | None = None
    # True if it covers the whole text of its pages, in `words` or in its entries.
    has_text: bool = False
    words: WordIndex | None = None
    # For an HTML page that shows its generator: the folder, then the names, of its index files.
    announced: tuple[str, ...] = ()


def index_of(entries: Iterable[IndexEntry], base: str, problem: str | None = None) -> SiteIndex:
    """Resolve the entries' URLs, clean their titles and limit their number."""
    resolve = cache(partial(absolute_url, base))  # Most entries are places in a few pages.
    kept: list[IndexEntry] = []
    size = 0
    for count, (link, title, name, text) in enumerate(entries):
        if count == MAX_ENTRIES:
            return SiteIndex(tuple(kept), problem=TOO_MANY)
        page, mark, fragment = link.partition("#")
        if (url := resolve(page)) and fragment.isprintable() and len(fragment) < _MAX_FRAGMENT:
            url += mark + fragment.replace(" ", "%20")
            # Most titles are names, and cleaning them all would double the time.
            is_clean = len(title) < _MAX_TITLE and title.isascii() and title.isprintable()
            title = " ".join(title.split()) if is_clean else clip(one_line(title), _MAX_TITLE)
            kept.append(IndexEntry(url, title, name, text))
            size += len(url)
        # A long base makes every short link long.
        if size > MAX_INDEX_MB * MEGABYTE:
            return SiteIndex(tuple(kept), problem=f"its URLs fill over {MAX_INDEX_MB} MB")
    return SiteIndex(tuple(kept), problem=problem)


def merged(indexes: Iterable[SiteIndex | None]) -> SiteIndex:
    """Return one index with the entries of all."""
    found = [index for index in indexes if index]
    return SiteIndex(
        tuple(entry for index in found for entry in index.entries),
        has_text=any(index.has_text for index in found),
        words=next((index.words for index in found if index.words), None),
    )


def dumps(index: SiteIndex) -> bytes:
    return json.dumps(index, separators=(",", ":")).encode()


def loads(data: bytes) -> SiteIndex:
    """The reverse of `dumps`. Raises ValueError if the data is damaged."""
    try:
        entries, children, problem, has_text, words, announced = json.loads(data)
        places, words = tuple(map(IndexEntry._make, entries)), words and WordIndex(*words)
        return SiteIndex(places, tuple(children), problem, has_text, words, tuple(announced))
    except TypeError as error:
        raise ValueError from error
