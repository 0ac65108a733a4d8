"""Reading a stretch of a document in parts, without leaving a code block open."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from math import inf

from ..models.document import Block, Document
from ..models.selection import Excerpt, Reading, Scope
from .excerpt.split import sentence_ends
from .index import GAP, LABELS, by_start, link_around, page_mark

# Longer fences are cut like any text, since repeating them in each part would break the limit.
_LONGEST_FENCES = 200


def read(document: Document, reading: Reading, allowance: int | None) -> Excerpt:
    """The first `allowance` characters or fewer. The next part starts where the first cut is."""
    left = inf if allowance is None else allowance - len(reading.header)
    gaps = [f"\n\n{GAP}{page_mark(document, start)}\n\n" for start, _ in reading.scopes[1:]]
    share = (
        _fair_share(reading.scopes, left - sum(map(len, gaps))) if reading.shares_budget else inf
    )
    texts, cuts = list[str](), list[int]()
    for scope, gap in zip(reading.scopes, [*gaps, ""], strict=True):
        if texts and left <= 0 and not reading.shares_budget:
            cuts.append(scope.start)
            break
        text, end = _read_scope(document, scope, max(min(left, share), 1), links=reading.links)
        texts.append(text)
        left -= 0 if reading.shares_budget else len(text) + len(gap)
        if end < scope.end:
            cuts.append(end)
            if not reading.shares_budget:
                break
    *first, last = texts
    closed = (text.rstrip() + gap for text, gap in zip(first, gaps, strict=False))
    content = "".join([reading.header, *closed, last])
    return Excerpt(content, bool(cuts), cuts[0] if cuts else reading.next_offset)


def _fair_share(scopes: Sequence[Scope], allowance: float) -> float:
    """The most that each may take, if the short ones leave the rest of their shares to others."""
    sizes = sorted(scope.end - scope.start for scope in scopes)
    for count, size in enumerate(sizes):
        if size > (share := allowance / (len(sizes) - count)):
            return share
        allowance -= size
    return inf


def _read_scope(document: Document, scope: Scope, most: float, *, links: bool) -> tuple[str, int]:
    """The start of the stretch, as at most this many characters, and where that ends."""
    start, end = scope
    if most < end - start:
        limit = start + int(most) if links else _limit_without_links(document, start, int(most))
        if limit < end:
            end = min(end, _cut_point(document, start, limit))
    text = document.text[start:end] if links else _without_links(document, start, end)
    if (block := _block_around(document, start)) and block.inner and start >= block.inner[0]:
        line_start = document.text.rfind("\n", 0, block.start) + 1
        text = document.text[line_start : block.inner[0]] + text
    if (block := _block_around(document, end)) and block.inner and end <= block.inner[1]:
        closing = document.text[block.inner[1] : block.end].strip("\n")
        text = text.removesuffix("\n") + "\n" + closing
    return text, end


def _block_around(document: Document, position: int) -> Block | None:
    """The block that a cut at this position would divide."""
    index = bisect_left(document.blocks, position, key=by_start) - 1
    if index < 0 or position >= (block := document.blocks[index]).end:
        return None
    first, last = block.inner or (block.start, block.end)
    has_long_fences = (first - block.start) + (block.end - last) > _LONGEST_FENCES
    return block._replace(inner=None) if has_long_fences else block


def _cut_point(document: Document, start: int, limit: int) -> int:
    """Where to stop, at or before `limit`: between blocks, else sentences, lines or words."""
    text, halfway = document.text, (start + limit) // 2
    index = bisect_right(document.blocks, limit, key=by_start) - 1
    edge = _edge_before(document, index)
    if edge > halfway:
        return edge
    block = _block_around(document, limit)
    first, last = block.inner if block and block.inner else (start, limit + 1)
    if limit <= first and block:  # Inside an opening fence, which cannot be divided.
        line_start = text.rfind("\n", 0, block.start) + 1
        return line_start if line_start > start else min(first + 1, block.end)
    # The last line of code goes with the closing fence.
    floor, ceiling = max(first, start + (limit - start) // 8), min(limit, last - 1)
    if ceiling <= start and block:
        return block.end
    cut = _inner_cut(text, floor, ceiling, by_lines=bool(block and block.kind in ("code", "row")))
    if cut is None:
        cut = edge if edge > start else ceiling
    if link := link_around(document.links, cut):
        # With its target dropped, half a link would be lost or shown twice.
        return link.start if link.start > start else cut
    return cut


def _edge_before(document: Document, index: int) -> int:
    """The start of this block's line, or of the labels above it: they go with their text."""
    blocks = document.blocks
    if index < 0:
        return 0
    for _ in range(12):
        if index == 0 or blocks[index - 1].kind not in LABELS:
            break
        index -= 1
    line_start = document.text.rfind("\n", 0, blocks[index].start) + 1
    return line_start if index == 0 or line_start >= blocks[index - 1].end else blocks[index].start


def _inner_cut(text: str, floor: int, ceiling: int, *, by_lines: bool) -> int | None:
    halfway = (floor + ceiling) // 2
    if (found := text.rfind("\n\n", halfway, ceiling)) >= 0:
        return found + 2
    if not by_lines and (ends := sentence_ends(text, max(halfway, ceiling - 1000), ceiling)):
        return ends[-1]
    for separator in ("\n", " "):
        if (found := text.rfind(separator, floor, ceiling)) >= 0:
            return found + 1
    return None


def _targets(document: Document, start: int) -> Iterator[tuple[int, int]]:
    """The stretches after `start` that are link syntax, in order."""
    links = document.links
    for index in range(max(bisect_right(links, start, key=by_start) - 1, 0), len(links)):
        link = links[index]
        for first, last in ((link.start, link.label_start), (link.label_end, link.end)):
            if last > start:
                yield max(first, start), last
                start = last


def _limit_without_links(document: Document, start: int, length: int) -> int:
    """The position that lies `length` shown characters after `start`."""
    limit = start + length
    for first, last in _targets(document, start):
        if first > limit:
            break
        limit += last - first
    return limit


def _without_links(document: Document, start: int, end: int) -> str:
    parts = []
    for first, last in _targets(document, start):
        if first >= end:
            break
        parts.append(document.text[start:first])
        start = last
    return "".join([*parts, document.text[start:end]])
