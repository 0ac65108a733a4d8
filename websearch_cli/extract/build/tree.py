"""Collect a document's blocks, and give each its parent and its anchors."""

import re
from collections.abc import Callable, Iterable

from ...models.document import Block, BlockKind
from .check import STEPS_PER_CHECK, Check, checked, require_few


def slug(title: str) -> str:
    """The anchor that GitHub gives a heading."""
    if not title.isascii():
        from unicodedata import category

        title = "".join(c for c in title if c in " -_" or category(c)[0] in "LMN")
        return title.lower().replace(" ", "-")
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


class BlockTree:
    """Takes blocks in page order and gives each its parent.

    A heading stays open until a heading of its level or above. A container, opened with `enter`,
    stays open until `leave`, and no heading inside it can close it.
    """

    def __init__(self, check: Check) -> None:
        self.blocks: list[Block] = []
        self._check = check
        self._open: list[int] = []
        # For each open container, the length of `_open` up to and including it.
        self._floors = [0]
        self._used_anchors: set[str] = set()
        self._aliases: dict[int, list[str]] = {}

    def add(
        self,
        kind: BlockKind,
        start: int,
        end: int,
        anchors: Iterable[str] = (),
        *,
        level: int = 0,
        label: str = "",
        inner: tuple[int, int] | None = None,
    ) -> None:
        index = len(self.blocks)
        if index % STEPS_PER_CHECK == 0:
            self._check()
            require_few(index)
        if kind == "heading":
            self._close_while(lambda block: block.kind != "heading" or block.level >= level)
        parent = self._open[-1] if self._open else None
        names = self._claim(anchors) if anchors else ()
        self.blocks.append(Block(kind, start, end, parent, names, level, label, inner))
        if kind == "heading":
            self._open.append(index)

    def graft(self, block: Block, first: int, *, opens_section: bool = False) -> None:
        """Add a block of another document, whose first block has the index `first` in this one.

        With `opens_section`, a heading stays open beyond that document, like one given to `add`.
        """
        is_outermost = block.parent is None or first + block.parent in self._open
        if opens_section and block.kind == "heading" and is_outermost:
            self.add(
                "heading",
                block.start,
                block.end,
                block.anchors,
                level=block.level,
                label=block.label,
            )
            return
        outer = self._open[-1] if self._open else None
        parent = outer if block.parent is None else first + block.parent
        group = None if block.group is None else first + block.group
        anchors = self._claim(block.anchors)
        self.blocks.append(block._replace(parent=parent, anchors=anchors, group=group))

    def add_aliases(self, anchors: Iterable[str], index: int) -> None:
        """Give a block anchors that lead to it but come after its own, which are the ones shown."""
        self._aliases.setdefault(index, []).extend(anchors)

    def enter(self) -> None:
        """Make the last block the parent of what follows, until `leave`."""
        self._open.append(len(self.blocks) - 1)
        self._floors.append(len(self._open))

    def leave(self) -> None:
        del self._open[self._floors.pop() - 1 :]

    def open_term(self) -> None:
        """Make the last block the parent of what follows, until a heading or `close_term`."""
        self._open.append(len(self.blocks) - 1)

    def close_term(self, since: int = 0) -> None:
        """Close a term that `open_term` opened, if its index is at least `since`."""
        if len(self._open) > self._floors[-1] and self._open[-1] >= since:
            self._close_while(lambda block: block.kind == "term")

    def close_sections(self, since: int) -> None:
        """Close the headings and terms whose index is at least `since`."""
        while len(self._open) > self._floors[-1] and self._open[-1] >= since:
            self._open.pop()

    def mark_as_term(self, index: int, label: str) -> None:
        self.blocks[index] = self.blocks[index]._replace(kind="term", label=label)

    def put_in_group(self, head: int) -> None:
        """Put the last block, a row, under the row with this index."""
        self.blocks[-1] = self.blocks[-1]._replace(group=head)

    def finish(self) -> tuple[Block, ...]:
        """The blocks, each heading with a slug after the anchors that the page gave it."""
        blocks = self.blocks
        aliases = {index: self._claim(names) for index, names in self._aliases.items()}
        repeats: dict[str, int] = {}
        for index, block in checked(enumerate(blocks), self._check):
            if block.kind == "heading":
                name = base = slug(block.label) or "section"
                while name in self._used_anchors and name not in block.anchors:
                    repeats[base] = repeats.get(base, 0) + 1
                    name = f"{base}-{repeats[base]}"
                blocks[index] = block._replace(anchors=block.anchors + self._claim([name]))
        for index, names in aliases.items():
            blocks[index] = blocks[index]._replace(anchors=blocks[index].anchors + names)
        return tuple(blocks)

    def _close_while(self, closes: Callable[[Block], bool]) -> None:
        while len(self._open) > self._floors[-1] and closes(self.blocks[self._open[-1]]):
            self._open.pop()

    def _claim(self, anchors: Iterable[str]) -> tuple[str, ...]:
        """The anchors that no earlier block has. In a browser too, the first of a name wins."""
        used = self._used_anchors
        names = tuple(a for a in dict.fromkeys(anchors) if a and a not in used and a.isprintable())
        used.update(names)
        return names
