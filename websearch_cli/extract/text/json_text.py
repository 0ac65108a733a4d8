"""JSON, kept as it is. Its blocks follow the structure, so one long line can be searched too."""

import re
from collections.abc import Iterator

from ...models.document import BlockKind, Document
from ..build.check import Check, checked
from ..build.tree import BlockTree
from ..file import File

_STRING = r'"(?:[^"\\]++|\\.)*+"?'
# A larger object or array is a term, with its members under it.
_LARGEST_WHOLE = 600
# Smaller members are put together in one block.
_SMALLEST_BLOCK = 160
_DEEPEST_TERM = 30


def convert(file: File) -> Document:
    """Invalid JSON is read as far as its brackets and quotes allow; nothing is left out."""
    text, check = file.text, file.check
    large = _large_containers(text, check)
    blocks = _Blocks(text, check)
    # For each open container, whether it is a term.
    is_term: list[bool] = []
    member = 0
    for position, sign in _punctuation(text, r"\[\]{},", check):
        if sign in "[{":
            is_term.append(position in large)
            if is_term[-1]:
                blocks.add("code", member)
                member = blocks.add_term(position)
        elif sign != "," and is_term and is_term.pop():
            member = blocks.close_term(position)
        elif position >= member and (not is_term or (sign == "," and is_term[-1])):
            member = position + 1
            if member - blocks.end >= _SMALLEST_BLOCK:
                blocks.add("code", member)
    blocks.add("code", len(text))
    return Document(text, blocks.tree.finish(), (), "json", syntax="data", is_verbatim=True)


def _punctuation(text: str, signs: str, check: Check) -> Iterator[tuple[int, str]]:
    """Each of these signs that is outside a string, with its position."""
    pattern = rf'(?s)(?:[^"{signs}]++|{_STRING})*+(.|\Z)'
    for match in checked(re.finditer(pattern, text), check):
        if match[1]:
            yield match.end() - 1, match[1]


def _large_containers(text: str, check: Check) -> set[int]:
    large, opened = set(), []
    for position, sign in _punctuation(text, r"\[\]{}", check):
        if sign in "[{":
            opened.append(position)
        elif opened:
            start = opened.pop()
            if position - start > _LARGEST_WHOLE and len(opened) < _DEEPEST_TERM:
                large.add(start)
    return large.union(opened[:_DEEPEST_TERM])


class _Blocks:
    def __init__(self, text: str, check: Check) -> None:
        self.tree = BlockTree(check)
        self.end = 0
        self._text = text

    def add(self, kind: BlockKind, end: int, label: str = "") -> None:
        """Make a block of the text from the previous block up to `end`, if there is any."""
        source = self._text[self.end : end]
        if source.strip():
            blank = source[: len(source) - len(source.lstrip())]
            start, self.end = self.end + blank.rfind("\n") + 1, self.end + len(source.rstrip())
            self.tree.add(kind, start, self.end, label=label)

    def add_term(self, bracket: int) -> int:
        """Start a term at this bracket, and return where the term ends."""
        key = re.search(
            r'"([^"]{1,200})"\s*:\s*$', self._text[max(self.end, bracket - 220) : bracket]
        )
        end = bracket + 1
        if key is None and self._text[bracket] == "{":
            # An object in a list has no name, but its first members usually say which one it is.
            members = re.compile(rf'(?:(?:[^"\[\]{{}},]++|{_STRING})++,)*+')
            found = members.match(self._text, end, end + _SMALLEST_BLOCK)
            end = found.end() if found else end
        name = key[1] if key else self._text[bracket + 1 : end].rstrip(",")
        self.add("term", end, " ".join(name.split()))
        self.tree.enter()
        return end

    def close_term(self, bracket: int) -> int:
        """End the term at this bracket, and return where its last block ends."""
        end = bracket + 1 + self._text.startswith(",", bracket + 1)
        self.add("code", end)
        self.tree.leave()
        return end
