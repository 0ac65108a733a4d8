"""A page as Markdown text, and the spans of it that match a query."""

from typing import NamedTuple


class Passage(NamedTuple):
    """A span of a document. Rank 0 is the most relevant, across all the pages read."""

    start: int
    end: int
    headings: tuple[str, ...]
    rank: int = 0


class Fence(NamedTuple):
    """A fenced code block: where its code lies, and the lines that open and close it."""

    start: int
    end: int
    opening: str
    closing: str


class Document(NamedTuple):
    """A page's whole text, and the part of it that was asked for."""

    text: str
    fences: tuple[Fence, ...]
    start: int = 0
    passages: tuple[Passage, ...] | None = None
    is_markdown: bool = True
