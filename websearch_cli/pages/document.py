"""The structure of Markdown text, and cutting it without breaking a code block."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..models.passages import Document, Fence

_FENCE_LINE = r"(?m)^([ \t>]*+(?:(?:[-*+]|\d{1,9}\.) +)?)(`{3,}+|~{3,}+)([^`\n]*+)$"
_LINK = (
    r"!?\[((?:[^\[\]\n]|\[[^\[\]\n]{0,80}+\]){0,300}+)\]"
    r"\((?=[^()\s]{0,200}(?:[/#]|\.md|\.html))(?:[^()\s]|\([^()\s]{0,200}+\)){1,2000}+\)"
)


class Heading(NamedTuple):
    start: int
    end: int
    level: int
    title: str


def find_fences(text: str) -> tuple[Fence, ...]:
    fences = []
    opened: re.Match[str] | None = None

    def close(opening: re.Match[str], end: int) -> None:
        indent = re.sub(r"[^ \t>]", " ", opening[1])
        fences.append(Fence(opening.end() + 1, end, opening[0], indent + opening[2]))

    for line in re.finditer(_FENCE_LINE, text):
        if opened is None:
            opened = line
        elif line[2].startswith(opened[2]) and not line[3].strip():
            close(opened, line.start())
            opened = None
    # A fence that never closes is more likely the underline of a title in a plain file.
    return tuple(fences)


def fence_at(fences: Sequence[Fence], position: int) -> Fence | None:
    """The block whose code holds the position, the very end of the code included."""
    index = bisect_right(fences, position, key=lambda fence: fence.start) - 1
    return fences[index] if index >= 0 and position <= fences[index].end else None


def headings(text: str, fences: Sequence[Fence]) -> Iterator[Heading]:
    for line in re.finditer(r"(?m)^(#{1,6}) +(\S.{0,300})$", text):
        if not fence_at(fences, line.start()):
            yield Heading(line.start(), line.end(), len(line[1]), line[2].strip())


def unlinked(text: str, fences: Sequence[Fence] = ()) -> str:
    """Links as their words alone. Code such as `handlers[0](event)` is left as it is."""
    return re.sub(_LINK, lambda link: link[0] if fence_at(fences, link.start()) else link[1], text)


def find_section(text: str, fragment: str) -> int | None:
    """Where `#L40` or a heading's anchor points in a text file."""
    if line := re.fullmatch(r"L([1-9]\d{0,8})(?:C\d+)?(?:-L.*)?", fragment):
        *skipped, rest = text.split("\n", int(line[1]) - 1)
        return len(text) - len(rest) if len(skipped) == int(line[1]) - 1 else None

    def letters(name: str) -> str:
        return re.sub(r"[\W_]", "", name.lower())

    wanted = letters(fragment.removeprefix("user-content-"))
    for heading in headings(text, find_fences(text)):
        title, _, explicit = unlinked(heading.title).partition("{#")
        if wanted in (letters(title), letters(explicit) or None):
            return heading.start
    return None


def excerpt(document: Document, start: int, end: int) -> str:
    """The text between two positions, with a code block reopened or closed where one is cut."""
    text = document.text[start:end]
    if fence := fence_at(document.fences, start):
        text = f"{fence.opening}\n{text}"
    if fence := fence_at(document.fences, end):
        text = text.removesuffix("\n") + f"\n{fence.closing}"
    return text


def cut_point(document: Document, start: int, length: int) -> int:
    """Where to stop within `length` characters: between blocks, else lines, else words."""
    text, limit = document.text, start + length
    if limit >= len(text):
        return len(text)
    if fence := fence_at(document.fences, limit) or _fence_line_at(document, limit):
        opening_line = fence.start - len(fence.opening) - 1
        if opening_line > start + length // 2 or (opening_line > start and limit <= fence.start):
            return opening_line  # The block stays whole, for the next part.
        last_line = text.rfind("\n", max(start, fence.start), min(limit, fence.end - 1))
        if last_line >= 0:
            return last_line + 1
        return opening_line if opening_line > start else limit
    for separator in ("\n\n", "\n", " "):
        floor = start + (length // 2 if separator == "\n\n" else length // 8)
        found = text.rfind(separator, floor, limit)
        if found >= 0 and not fence_at(document.fences, found + len(separator)):
            return found + len(separator)
    return limit


def _fence_line_at(document: Document, position: int) -> Fence | None:
    """The block whose opening or closing line holds the position."""
    line_start = document.text.rfind("\n", 0, position) + 1
    next_line = document.text.find("\n", position) + 1
    return fence_at(document.fences, line_start) or fence_at(document.fences, next_line)
