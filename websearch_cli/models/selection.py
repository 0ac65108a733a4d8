"""What was asked of a page, what was chosen from it, and the part of that which fits."""

from typing import NamedTuple

from .document import Document


class View(NamedTuple):
    """The options that say which part of a page to show."""

    query: tuple[str, ...] = ()
    # Other wordings of the query.
    also: tuple[str, ...] = ()
    find: tuple[str, ...] = ()
    section: tuple[str, ...] = ()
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


class Scope(NamedTuple):
    """A stretch of a document's text."""

    start: int
    end: int


class Reading(NamedTuple):
    """Stretches of the page, read in order."""

    scopes: tuple[Scope, ...]
    links: bool
    # Shown first: the header of the table that the reading starts in, or its key path.
    header: str = ""
    # If they do not all fit, each shows its start. Otherwise the first is read to its end first.
    shares_budget: bool = False
    # Where the page goes on, if the caller may want more than was chosen.
    next_offset: int | None = None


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
    # Shown in place of the steps if none of them fits.
    placeholder: str = ""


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
