"""What was asked of a page, what was chosen from it, and the part of that which fits."""

from typing import NamedTuple

from .document import Document


class View(NamedTuple):
    """The options that say which part of a page to show."""

    query: str | None = None
    find: str | None = None
    section: str | None = None
    # The URL's fragment, decoded and without its "#".
    fragment: str | None = None
    offset: int | None = None
    outline: bool = False
    # None: link targets are shown, except in passages.
    links: bool | None = None


class OutlineEntry(NamedTuple):
    id: str
    title: str
    level: int
    # The size of the section, with those under it.
    tokens: int


class Reading(NamedTuple):
    """A stretch of the page, read in order."""

    start: int
    end: int
    links: bool
    # Shown first: the header of the table that the stretch starts in.
    header: str = ""


class Step(NamedTuple):
    """One addition to the passages shown. Any number of first steps makes a whole excerpt."""

    # Steps with a lower rank are taken first, across all the pages read.
    rank: float
    # The excerpt is its parts in the order of their keys. A later step may replace a part.
    parts: tuple[tuple[int, str], ...]
    # How many characters it adds.
    size: int
    # Where to continue if this is the first step left out.
    offset: int | None = None


class Passages(NamedTuple):
    steps: tuple[Step, ...]
    # Shown first, whatever the allowance.
    header: str = ""
    # Where to continue if there is more than the steps hold.
    next_offset: int | None = None


class Outline(NamedTuple):
    entries: tuple[OutlineEntry, ...]
    # Where each entry's heading starts.
    offsets: tuple[int, ...]


class Selection(NamedTuple):
    """A document and what was chosen from it, before any limit on size."""

    document: Document
    chosen: Reading | Passages | Outline


class Excerpt(NamedTuple):
    content: str
    truncated: bool = False
    next_offset: int | None = None
    outline: list[OutlineEntry] | None = None
