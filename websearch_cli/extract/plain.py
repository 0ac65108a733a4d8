"""Text and source files. Their text is kept as it is, so that line numbers hold."""

import re
from collections.abc import Iterator

from ..models.document import Document
from ..text import printable
from .tree import BlockTree, Check


def clean_lines(text: str) -> str:
    """The text without control characters. Only a real line ending starts a new line."""
    return printable(re.sub("[\x0b\x85\u2028\u2029]", " ", text.replace("\x0c", "")))


def paragraphs(text: str, start: int = 0, end: int | None = None) -> Iterator[tuple[int, int]]:
    """The span of each run of lines that are not blank."""
    pattern = re.compile(r"(?m)^[^\S\n]*+\S.*+(?:\n[^\S\n]*+\S.*+)*+")
    return (m.span() for m in pattern.finditer(text, start, len(text) if end is None else end))


def from_text(text: str, check: Check) -> Document:
    tree = BlockTree(check)
    for start, end in paragraphs(text):
        tree.add("paragraph", start, end)
    return Document(text, tree.finish(), (), "text")
