"""Growing the best matches into passages, in the order that they deserve the space."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from .definitions import DEFINES
from .layout import LAST_GROUP, Layout, head
from .ranking import Match, link_penalty
from .searched import CHUNK_CHARS, Searched
from .splitting import last_sentence, split
from .structure import LABELS, Span, Structure

# Passages grow by about this many characters, so that little of an allowance is left unused.
_STEP_CHARS = 160
# What the text beside a match is worth, as a share of the match's score.
_NEXT = 0.45
_ANNOUNCED = 0.9
_PREVIOUS = 0.3
_OPENING = 0.75
# The text under a matching label is worth half as much after this many characters.
_HALF_WORTH_CHARS = 700
_HALF_WORTH_IN_DEFINITION = 3000
_LONGEST_BODY = 8000
# A place that scores less than this share of the best is not shown as a definition.
_RIVAL_DEFINITION = 0.8
_SECOND_REASON = 0.2


class Piece(NamedTuple):
    """A chunk to show."""

    worth: float
    span: Span
    # Definitions of a name in the query are shown first, each as a group, the best one first.
    group: int = LAST_GROUP


def pieces(searched: Searched, matches: Sequence[Match]) -> list[Piece]:
    """The matching chunks and those around them, the most valuable first."""
    best = max((match.score for match in matches), default=0.0)
    # For each chunk, the most and the second most that a match makes it worth.
    worth: dict[Span, float] = {}
    added: dict[Span, float] = {}
    groups: dict[Span, int] = {}
    for place, match in enumerate(matches):
        searched.check()
        is_definition = match.defines >= DEFINES and match.score >= _RIVAL_DEFINITION * best
        for share, span in _around(searched, match, is_definition=is_definition):
            if span != match.span and not is_definition:
                share *= link_penalty(searched.structure, span)
            lower, worth[span] = sorted((worth.get(span, 0.0), share * match.score))
            added[span] = max(added.get(span, 0.0), lower)
            if is_definition:
                groups.setdefault(span, min(place, LAST_GROUP - 1))
    found = [
        Piece(worth[s] + _SECOND_REASON * added[s], s, groups.get(s, LAST_GROUP)) for s in worth
    ]
    return sorted(found, key=lambda piece: (-piece.worth, piece.span))


def add_piece(
    layout: Layout, searched: Searched, piece: Piece, weights: Sequence[float], rank: float
) -> None:
    """Add the chunk's best sentences, then those after them, then those before."""
    structure = searched.structure
    parts = list(split(structure, piece.span, _STEP_CHARS))

    def worth(part: Span) -> float:
        return sum(weights[number] for number in {hit[2] for hit in searched.hits_in(part)})

    best = 0 if piece.group < LAST_GROUP else parts.index(max(parts, key=worth))
    first = [*introduction(structure, piece.span.block), parts[best]]
    layout.add(first, rank, group=piece.group)
    for part in [*parts[best + 1 :], *reversed(parts[:best])]:
        layout.add([part], rank, group=piece.group)


def introduction(structure: Structure, index: int) -> list[Span]:
    """The sentence that introduces this code block, or the list or table that it is in."""
    blocks = structure.blocks
    block = blocks[index]
    if block.kind == "row" and block.parent is not None:
        index, block = block.parent, blocks[block.parent]
    before = index - 1
    if block.kind == "item":
        while before >= max(0, index - 200) and _in_list(structure, before, block.parent):
            before -= 1
    elif block.kind not in ("code", "table"):
        return []
    if before < 0 or blocks[before].kind != "paragraph" or blocks[before].parent != block.parent:
        return []
    if block.kind != "code" and not _announces(structure, blocks[before].end):
        return []
    return [last_sentence(structure, before)]


def body(structure: Structure, index: int, scope_end: int) -> Iterator[Span]:
    """The chunks of a block and of what stands under it. Labels come as their text's context."""
    last = structure.last_alias(index)
    for each in chain([last], structure.explanation(last)):
        block = structure.blocks[each]
        start, end = block.start, min(block.end, scope_end)
        if start >= scope_end:
            return
        if _is_context(structure, each):
            start = head(structure, each).end
        if start < end:
            yield from split(structure, Span(each, start, end), CHUNK_CHARS)


def _is_context(structure: Structure, index: int) -> bool:
    has_text = structure.has_children(structure.last_alias(index))
    return has_text and structure.blocks[index].kind in LABELS


def is_label(structure: Structure, span: Span) -> bool:
    """True if the span is shown only above other text."""
    return _is_context(structure, span.block) and span.start < head(structure, span.block).end


def _in_list(structure: Structure, index: int, parent: int | None) -> bool:
    blocks = structure.blocks
    lineage = (index, *structure.ancestors(index))
    return any(blocks[each].kind == "item" and blocks[each].parent == parent for each in lineage)


def _announces(structure: Structure, end: int) -> bool:
    return structure.masked[max(0, end - 8) : end].rstrip("*` \n").endswith((":", "："))


def _ends_sentence_around(structure: Structure, span: Span, following: Span) -> bool:
    """True if the span is code in the middle of a sentence, which `following` goes on with."""
    kinds = [structure.blocks[each.block].kind for each in (span, following)]
    opening = structure.text[following.start : following.start + 20].lstrip(" >")
    return kinds == ["code", "paragraph"] and opening[:1].islower()


def _around(
    searched: Searched, match: Match, *, is_definition: bool
) -> Iterator[tuple[float, Span]]:
    """The chunks that a match makes worth showing, each with its share of the score."""
    structure, span = searched.structure, match.span
    block = structure.blocks[span.block]
    opens = block.kind == "term" or (is_definition and block.kind in ("item", "row"))
    if is_label(structure, span) or (opens and span.start == block.start):
        half = _HALF_WORTH_IN_DEFINITION if is_definition else _HALF_WORTH_CHARS
        length = 0
        for chunk in body(structure, span.block, searched.scope.end):
            yield half / (half + length), chunk
            length += chunk.end - chunk.start
            if length > (_LONGEST_BODY if is_definition else 2 * half):
                break
        return
    yield 1.0, span
    share = 1.0
    for chunk in islice(_beside(searched, span, 1), 4 if is_definition else 2):
        is_joined = _announces(structure, span.end) or _ends_sentence_around(structure, span, chunk)
        share *= _ANNOUNCED if is_definition or is_joined else _NEXT
        yield share, chunk
        span = chunk
    if is_definition:
        return
    for chunk in islice(_beside(searched, match.span, -1), 1):
        yield _PREVIOUS, chunk
    # A definition's first sentences say what the term is.
    owner = structure.owner(span.block)
    if owner is not None and structure.blocks[owner].kind == "term":
        opening = next(body(structure, owner, searched.scope.end), None)
        if opening and opening != match.span and opening.start >= searched.scope.start:
            yield _OPENING, opening


def _beside(searched: Searched, span: Span, step: int) -> Iterator[Span]:
    """The chunks after (step 1) or before (step -1) this one, in the same section or definition."""
    structure, index = searched.structure, span.block
    owner, chunks = structure.owner(index), searched.chunks(index)
    place = bisect_left(chunks, span)
    while True:
        place += step
        while not 0 <= place < len(chunks):
            index += step
            if not 0 <= index < len(structure.blocks) or structure.owner(index) != owner:
                return
            chunks = searched.chunks(index)
            if not chunks and structure.blocks[index].kind != "table":
                return
            place = 0 if step > 0 else len(chunks) - 1
        if not is_label(structure, chunks[place]):
            yield chunks[place]
