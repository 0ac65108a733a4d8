"""What a site's index files say about its pages."""

from typing import NamedTuple


class IndexEntry(NamedTuple):
    """A page, or a place in one if the URL has a fragment."""

    url: str
    title: str = ""
    # What is defined there, such as `asyncio.gather`.
    name: str = ""
    # The index's description or copy of the text. It is searched, but not shown.
    text: str = ""


class SiteIndex(NamedTuple):
    entries: tuple[IndexEntry, ...] = ()
    # The URLs of further index files that this one lists.
    children: tuple[str, ...] = ()
    # Why only part of the file was read, as the end of a sentence about it.
    problem: str | None = None
