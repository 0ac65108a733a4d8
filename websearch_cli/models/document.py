"""A page, parsed once. Extractors make it; outline, find, section, ranking and cutting read it."""

from typing import Literal, NamedTuple

BlockKind = Literal[
    "heading",
    "paragraph",
    "code",
    "item",  # A list item's own text. Nested items, paragraphs and code are its children.
    "table",  # The header rows, which are blank if the page has none. Its children are the rows.
    "row",
    "quote",
    "callout",  # The title line of a note, warning or quotation. Its children are the body.
    "term",  # What a definition defines. Its children are the definition.
    "post",  # The line with a post's author and date. Its children are the body and any replies.
]
# How a document's text is marked up. "data" is JSON or YAML, whose blocks are labelled by key.
Syntax = Literal["markdown", "rst", "text", "code", "data"]


class Block(NamedTuple):
    """A span of `Document.text`. Blocks are in page order, and none overlaps another.

    A block's descendants follow it directly, so a section or a definition is one run of blocks.
    """

    kind: BlockKind
    start: int
    end: int
    # The index of the heading, term, table, item, call-out or post that it stands under.
    parent: int | None = None
    # What a #fragment may name. The first is the one to show; headings always have one.
    anchors: tuple[str, ...] = ()
    # A heading's level, from 1.
    level: int = 0
    # The plain text of a heading, term, call-out title or post line, without markup.
    label: str = ""
    # In a fenced code block, the span between the fences, with the last line's newline.
    inner: tuple[int, int] | None = None
    # For a row, the index of the row that heads its group, or that it continues.
    group: int | None = None


class Link(NamedTuple):
    """`text[start:end]` is the whole link, and `text[label_start:label_end]` its words."""

    start: int
    end: int
    label_start: int
    label_end: int
    url: str


class Document(NamedTuple):
    # Markdown, or a text file as it is. Never rewritten, so an offset always means the same place.
    text: str
    blocks: tuple[Block, ...]
    links: tuple[Link, ...]
    # The name of the format that it was made from. To decide anything, use the fields below.
    source: str
    title: str | None = None
    # The page's own date, as YYYY-MM-DD.
    published: str | None = None
    # Characters of text that the choice of main content left out, not counting menus.
    omitted: int = 0
    omitted_comments: int = 0
    # Characters of text that the page hides, not counting menus, dialogs and repeats.
    hidden: int = 0
    syntax: Syntax = "markdown"
    # The text is the file itself, line for line, so its line numbers mean something to a reader.
    is_verbatim: bool = False
    # The file holds more than this, which reading it with `full` gives.
    is_abridged: bool = False
    # Where in the text each page starts, in a format that has pages.
    pages: tuple[int, ...] = ()
    # Warnings about what could not be read, each a code and a message.
    notices: tuple[tuple[str, str], ...] = ()
