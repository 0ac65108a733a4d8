"""The text that goes with a label, and the labels that go with a text.

Headings and terms are labels by their markup. A line such as "New in version 3.2:" or "Linux" is
one by its form alone.
"""

import re
from collections.abc import Iterator
from itertools import chain

from ..index import LABELS, DocumentIndex, Span
from .split import CHUNK_CHARS, last_sentence, split

# About how much of a long label, and of a list item or row, is shown above what stands under it.
_LABEL_CHARS = 500
_ITEM_CHARS = 120
_LONGEST_LABEL_LINE = 60
_LONGEST_LIST = 200


def head(doc: DocumentIndex, index: int) -> Span:
    """The start of a block: as much as is shown above what stands under it."""
    block = doc.blocks[index]
    size = _LABEL_CHARS if block.kind in LABELS else _ITEM_CHARS
    return next(split(doc, Span(index, block.start, block.end), size))


def body(doc: DocumentIndex, index: int, scope_end: int) -> Iterator[Span]:
    """The chunks of a block and of what stands under it. Labels come as their text's context."""
    last = doc.last_alias(index)
    for each in chain([last], doc.explanation(last)):
        block = doc.blocks[each]
        start, end = block.start, min(block.end, scope_end)
        if start >= scope_end:
            return
        if _is_context(doc, each):
            start = head(doc, each).end
        if start < end:
            yield from split(doc, Span(each, start, end), CHUNK_CHARS)


def _is_context(doc: DocumentIndex, index: int) -> bool:
    has_text = not doc.is_data and doc.has_children(doc.last_alias(index))
    return has_text and doc.blocks[index].kind in LABELS


def is_label(doc: DocumentIndex, span: Span) -> bool:
    """True if the span is shown only above other text."""
    return _is_context(doc, span.block) and span.start < head(doc, span.block).end


def announces(doc: DocumentIndex, end: int) -> bool:
    """True if the text that ends here ends in a colon."""
    return doc.masked[max(0, end - 8) : end].rstrip("*` \n").endswith((":", "："))


def announces_list(doc: DocumentIndex, span: Span) -> bool:
    """True if the span ends in a colon, and a list follows."""
    following = doc.blocks[span.block + 1 : span.block + 2]
    is_last = span.end == doc.blocks[span.block].end
    is_above = is_last and any(block.kind in ("item", "term") for block in following)
    return is_above and doc.blocks[span.block].kind == "paragraph" and announces(doc, span.end)


def list_after(doc: DocumentIndex, index: int, scope_end: int) -> Iterator[Span]:
    """The chunks of the list that follows this block."""
    first = doc.blocks[index + 1]
    for each in range(index + 1, len(doc.blocks)):
        block = doc.blocks[each]
        is_member = block.parent == first.parent and block.kind == first.kind
        if not is_member and (block.parent is None or block.parent <= index):
            return
        if is_member:
            yield from body(doc, each, scope_end)


def labels_above(doc: DocumentIndex, index: int) -> list[Span]:
    """The sentences that introduce this block, and the lists or table that it is in."""
    labels = []
    for each in () if doc.is_data else (index, *doc.ancestors(index)):
        block = doc.blocks[each]
        if block.kind in ("heading", "post"):
            break
        before = _before_list(doc, each) if block.kind in ("item", "term") else each - 1
        above = doc.blocks[max(before, 0)]
        if before < 0 or above.kind != "paragraph" or above.parent != block.parent:
            continue
        is_line = _is_label_line(doc.visible(above.start, min(above.end, above.start + 300)))
        is_announced = block.kind != "paragraph" and announces(doc, above.end)
        if block.kind == "code" or is_announced or (is_line and block.kind != "term"):
            labels.append(last_sentence(doc, before))
    return labels[::-1]


def text_under(doc: DocumentIndex, span: Span, position: int) -> Span | None:
    """What follows the span, if its last line is a label and holds this position."""
    block, text = doc.blocks[span.block], doc.visible(span.start, span.end).rstrip()
    line = text.rpartition("\n")[2]
    is_last_line = "\n" not in doc.text[position : span.end].rstrip()
    if block.kind not in ("paragraph", "code") or not is_last_line or not _is_label_line(line):
        return None
    if span.end < block.end:
        indents = [len(s) - len(s.lstrip(" ")) for s in (line, doc.text[span.end :][:80])]
        return Span(span.block, span.end, block.end) if indents[1] > indents[0] else None
    if block.kind == "code" or span.block + 1 == len(doc.blocks):
        return None
    following = doc.blocks[span.block + 1]
    if following.kind in LABELS or following.parent != block.parent:
        return None
    return Span(span.block + 1, following.start, following.end)


def _is_label_line(text: str) -> bool:
    """True for a short line that is no sentence."""
    line = text.strip()
    is_short = len(line) <= _LONGEST_LABEL_LINE and "\n" not in line
    return is_short and bool(re.search(r"[\w:：)\]][*`]*$", line))


def _before_list(doc: DocumentIndex, index: int) -> int:
    """The block before the list that this item or term is in, or -1 if that is far away."""
    member = doc.blocks[index]
    for before in range(index - 1, max(index - _LONGEST_LIST, -1), -1):
        block = doc.blocks[before]
        if before == member.parent or (block.parent == member.parent and block.kind != member.kind):
            return before
    return -1
