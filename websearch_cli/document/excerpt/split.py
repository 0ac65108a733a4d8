"""Dividing a block at the ends of sentences, or of groups of lines in code."""

import re
from collections.abc import Iterator

from ..index import DocumentIndex, Span, link_around

# The most that is ranked as one piece.
CHUNK_CHARS = 500
_SENTENCE_END = (
    r"(?:[.?!](?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\bcf\.)(?<!\bal\.)(?<!\b[A-Z]\.)"
    r"[\"'”’)\]*\0]*+\s++(?![a-z])|[。！？]\s*+|\n[ \t>]*+\n)"
)
# A sentence, line or table row up to this long is never divided.
_LONGEST_WHOLE = 700


def split(doc: DocumentIndex, span: Span, size: int) -> Iterator[Span]:
    """Consecutive parts of about `size` characters that together make up the span."""
    index, start, end = span
    block = doc.blocks[index]
    if block.kind == "row":
        size = max(size, _LONGEST_WHOLE)
    # A fence stays with the code beside it.
    first, last = block.inner or (start, end)
    last = min(last, end)
    while last - (origin := max(start, first)) > size * 1.3:
        cut = _boundary(doc.masked, origin, last, size, by_lines=block.kind == "code")
        if link := link_around(doc.document.links, cut):
            cut = link.start if link.start > origin else link.end
        if cut >= last:
            break
        yield Span(index, start, cut)
        start = cut
    yield Span(index, start, end)


def last_sentence(doc: DocumentIndex, index: int) -> Span:
    block = doc.blocks[index]
    start = max(block.start, block.end - _LONGEST_WHOLE)
    if ends := [end for end in sentence_ends(doc.masked, start, block.end) if end < block.end]:
        start = ends[-1]
    elif start > block.start:
        start = max(start, doc.masked.find(" ", start, block.end) + 1)
    link = link_around(doc.document.links, start)
    return Span(index, link.start if link else start, block.end)


def sentence_ends(text: str, start: int, end: int) -> list[int]:
    # One more character is read, to see whether a sentence really starts there.
    found = re.compile(_SENTENCE_END).finditer(text, start, end + 1)
    return [match.end() for match in found if match.end() <= end]


def _boundary(text: str, start: int, end: int, size: int, *, by_lines: bool) -> int:
    """The best place to cut near `start + size`, or `end` if the rest should stay whole."""
    earliest, ideal = start + size // 4, start + size
    latest = min(end, start + max(size * 2, _LONGEST_WHOLE))
    if by_lines:
        for separator in ("\n\n", "\n"):
            if (found := text.rfind(separator, earliest, ideal)) >= 0:
                return found + len(separator)
        if (found := text.find("\n", ideal, latest)) >= 0:
            return found + 1
    elif ends := sentence_ends(text, earliest, ideal):
        return ends[-1]
    elif ends := sentence_ends(text, max(earliest, ideal - 20), latest):
        return ends[0]
    if latest == end:
        return end
    for separator in ("\n", ". ", "; ", ", ", ",", " "):
        if (found := text.rfind(separator, earliest, ideal)) >= 0:
            return found + len(separator)
    return ideal
