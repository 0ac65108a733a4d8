"""The blocks of a JSON or YAML file, each labelled with its key."""

import re
from dataclasses import dataclass

from ...models.document import BlockKind, Document
from ...text import clip, one_line
from ..build.check import Check
from ..build.tree import BlockTree

# Deeper members are read as text, not by key.
DEEPEST_KEY = 30
# The keys whose value says which element of a list this is.
_NAMING_KEYS = ("name", "id", "title")
_LONGEST_LABEL = 200
_LONGEST_NAME = 60
# Values without a key are put together in blocks of about this size.
_RUN_SIZE = 400
_BLANK_LINES = re.compile(r"(?:[^\S\n]*+\n)*+")


@dataclass
class _Container:
    # Its term's index. The root has none, and nor has a container that lies too deep.
    block: int | None = None
    members: int = 0
    is_unnamed: bool = False


class KeyTree:
    """Takes members in order, each by where it ends. A block starts where the last one ended.

    An object or list is a term, and any other member is an item. A list's elements have their
    index for a key, as in `3`, or `3 (build)` for one that has a name.
    """

    def __init__(self, text: str, check: Check, deepest: int = DEEPEST_KEY) -> None:
        self._text, self._deepest = text, deepest
        self._tree = BlockTree(check)
        self._open: list[_Container] = []
        self._end = 0
        self._run_end = 0

    def open(self, key: str | None, end: int) -> None:
        container, index = _Container(), self._next_index()
        if 0 < len(self._open) <= self._deepest:
            container.is_unnamed = key is None
            container.block = self._add("term", end, index if key is None else key)
            self._tree.enter()
        else:
            self._extend_run(end)
        self._open.append(container)

    def value(self, key: str | None, end: int, value: str) -> None:
        self._next_index()
        if key is None or not 0 < len(self._open) <= self._deepest:
            self._extend_run(end)
            return
        self._add("item", end, key)
        parent = self._open[-1]
        if parent.is_unnamed and key in _NAMING_KEYS and parent.block is not None:
            index, name = self._tree.blocks[parent.block].label, one_line(value[:_LONGEST_LABEL])
            self._tree.mark_as_term(parent.block, f"{index} ({clip(name, _LONGEST_NAME)})")
            parent.is_unnamed = False

    def close(self, end: int) -> None:
        self._extend_run(end)
        if self._open and self._open.pop().block is not None:
            self._end_run()
            self._tree.leave()

    def document(self, source: str) -> Document:
        self._run_end = len(self._text)
        self._end_run()
        blocks = self._tree.finish()
        return Document(self._text, blocks, (), source, syntax="data", is_verbatim=True)

    def _next_index(self) -> str:
        if not self._open:
            return ""
        self._open[-1].members += 1
        return str(self._open[-1].members - 1)

    def _extend_run(self, end: int) -> None:
        self._run_end = max(end, self._run_end)
        if end - self._end >= _RUN_SIZE:
            self._end_run()

    def _end_run(self) -> None:
        if self._run_end > self._end:
            source = self._text[self._end : self._run_end].rstrip()
            end, self._run_end = self._end + len(source), 0
            if source:
                self._add("code", end, "")

    def _add(self, kind: BlockKind, end: int, label: str) -> int:
        self._end_run()
        end = max(end, self._end)
        blank = _BLANK_LINES.match(self._text, self._end, end)
        start = blank.end() if blank else self._end
        self._tree.add(kind, start, end, label=one_line(label[:_LONGEST_LABEL]))
        self._end = end
        return len(self._tree.blocks) - 1
