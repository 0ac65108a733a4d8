"""Moving about a document's blocks and links."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from ..models.document import Block, Document, Link
from ..models.selection import Scope

# Raises if the time is up.
Check = Callable[[], object]

# Blocks that only say what their children are. They are never shown alone if they have any.
LABELS = frozenset({"heading", "term", "post", "callout", "table"})
# Stands in for each character of a link's target. Printable text never holds it.
HIDDEN = "\0"
# Marks what an excerpt leaves out.
GAP = "[…]"
DID_NOT_FIT = "[Its passages did not fit.]"

MOST_ALIASES = 12
# In blocks.
_LONGEST_EXPLANATION = 8

by_start = attrgetter("start")


class Span(NamedTuple):
    """A part of one block."""

    block: int
    start: int
    end: int


class DocumentIndex:
    """A document, with the look-ups that are worth computing once for each call."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.text = document.text
        self.blocks = document.blocks or (Block("paragraph", 0, len(document.text)),)
        self.whole = Scope(0, len(document.text))
        self.is_data = document.syntax == "data"
        # Its text has no markup, so every character is the author's.
        self.is_plain = document.syntax in ("code", "text", "data")

    @cached_property
    def starts(self) -> list[int]:
        return list(map(by_start, self.blocks))

    @cached_property
    def masked(self) -> str:
        """The text with link targets hidden, and every position unchanged."""
        text, parts, position = self.text, list[str](), 0
        for start, end, label_start, label_end, _ in self.document.links:
            if start >= position:
                parts += (
                    text[position:start],
                    HIDDEN * (label_start - start),
                    text[label_start:label_end],
                    HIDDEN * (end - label_end),
                )
                position = end
        return "".join([*parts, text[position:]])

    @cached_property
    def line_starts(self) -> list[int]:
        starts, position = [0], 0
        while 0 < (position := self.text.find("\n", position) + 1) < len(self.text):
            starts.append(position)
        return starts

    @cached_property
    def lists(self) -> dict[int, list[int]]:
        """For each block in a list, the items of the outermost list that it is in."""
        lists: dict[int, list[int]] = {}
        for index, block in enumerate(() if self.is_data else self.blocks):
            if block.parent in lists:
                lists[index] = lists[block.parent]
            elif block.kind == "item":
                items = lists.get(index - 1, [])
                goes_on = items and self.blocks[items[-1]].parent == block.parent
                lists[index] = items if goes_on else []
                lists[index].append(index)
        return lists

    def line_at(self, position: int) -> int:
        return bisect_right(self.line_starts, position)

    def visible(self, start: int, end: int) -> str:
        return self.masked[start:end].replace(HIDDEN, "")

    def block_at(self, position: int) -> int:
        """The last block that starts at or before the position."""
        return max(bisect_right(self.starts, position) - 1, 0)

    def ancestors(self, index: int) -> Iterator[int]:
        """The blocks that this one stands under, innermost first."""
        while (parent := self.blocks[index].parent) is not None:
            yield parent
            index = parent

    def path(self, index: int) -> str:
        """The labels down to this block, as a section's name: `a > b > c`."""
        lineage = reversed([index, *self.ancestors(index)])
        return " > ".join(filter(None, map(self.title, lineage)))

    def title(self, index: int) -> str:
        """The block's label. An empty key, as in npm's lock files, is written `""`."""
        block = self.blocks[index]
        return block.label or ('""' if self.is_data and block.kind in ("term", "item") else "")

    def rows_above(self, index: int) -> list[int]:
        """The row that heads this row's group and the row that it continues, if it has them."""
        group = self.blocks[index].group
        return [] if group is None else [*self.rows_above(group), group]

    def descendants(self, index: int) -> Iterator[int]:
        for following in range(index + 1, len(self.blocks)):
            parent = self.blocks[following].parent
            if parent is None or parent < index:
                return
            yield following

    def has_children(self, index: int) -> bool:
        return index + 1 < len(self.blocks) and self.blocks[index + 1].parent == index

    def shares_definition(self, index: int) -> bool:
        """True for a term whose definition stands under the next term, as -q's under --quiet."""
        if self.is_data or not 0 <= index < len(self.blocks) - 1:
            return False
        block, following = self.blocks[index], self.blocks[index + 1]
        return block.kind == following.kind == "term" and block.parent == following.parent

    def last_alias(self, index: int) -> int:
        """The block that holds this term's definition. Any other block gives itself."""
        last = index
        while self.shares_definition(last):
            last += 1
            if last - index > MOST_ALIASES:  # A list of terms that have no definitions.
                return index
        return last

    def explanation(self, index: int) -> Iterator[int]:
        """The descendants or, for a term that the page gave none, the text that follows it."""
        term = self.blocks[index]
        if term.kind != "term" or self.is_data or self.has_children(index):
            yield from self.descendants(index)
            return
        for following in range(index + 1, len(self.blocks)):
            block = self.blocks[following]
            is_sibling = block.parent == term.parent
            if block.kind in ("heading", "term", "post") and is_sibling:
                return
            if not is_sibling and (block.parent is None or block.parent < index):
                return
            yield following

    def term_before(self, index: int) -> int | None:
        """The term that this block explains, if the page put it after that and not under it."""
        parent = self.blocks[index].parent
        for before in range(index, max(index - _LONGEST_EXPLANATION, -1), -1):
            block = self.blocks[before]
            if block.parent != parent or block.kind in LABELS:
                is_term = block.kind == "term" and block.parent == parent
                return before if is_term and before < index else None
        return None

    def owner(self, index: int) -> int | None:
        """The heading, term, post or table row that the block is, or else stands under."""
        at: int | None = index
        while at is not None and self.blocks[at].kind not in ("heading", "term", "post", "row"):
            at = self.blocks[at].parent
        return None if at is None else self.last_alias(at)

    def extent(self, index: int) -> Scope:
        """A block with all that is under it."""
        last = self.last_alias(index)
        last = max(self.explanation(last), default=last)
        return Scope(self.line_start(self.blocks[index].start), self.blocks[last].end)

    def line_start(self, position: int) -> int:
        """The start of the line if only indentation comes before the position, else itself."""
        before = self.text[max(0, position - 200) : position]
        start = position - (len(before) - len(before.rstrip(" \t>")))
        return start if start == 0 or self.text[start - 1] == "\n" else position


def page_mark(document: Document, position: int) -> str:
    """The anchor of the PDF's page at this position, to follow a gap mark."""
    return f" {{#page={bisect_right(document.pages, position)}}}" if document.pages else ""


def link_around(links: Sequence[Link], position: int) -> Link | None:
    """The link that a cut at this position would break."""
    index = bisect_left(links, position, key=by_start) - 1
    return links[index] if index >= 0 and position < links[index].end else None


def scope_around(scopes: Sequence[Scope], block: Block) -> Scope:
    """Of some stretches in page order, the one that the block lies in, if it lies in any."""
    return scopes[max(bisect_left(scopes, block.end, key=by_start) - 1, 0)]
