"""Growing the best matches into passages, in the order that they deserve the space."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ..definitions import DEFINES
from ..excerpt.builder import LAST_GROUP
from ..excerpt.labels import announces, announces_list, body, is_label, labels_above, list_after
from ..excerpt.split import split
from ..index import DocumentIndex, Span, scope_around
from .hits import DocumentHits
from .ranking import Match, link_penalty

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


class Piece(NamedTuple):
    """A chunk to show."""

    worth: float
    span: Span
    # Definitions of a name in the query are shown first, each as a group, the best one first.
    group: int = LAST_GROUP


def pieces(hits: DocumentHits, matches: Sequence[Match]) -> list[Piece]:
    """The matching chunks and those around them, the most valuable first."""
    best = max((match.score for match in matches), default=0.0)
    worth: dict[Span, float] = {}
    groups: dict[Span, int] = {}
    # The rest of a version or class is not what was asked for, if a part of it was.
    above = {n for match in matches if match.is_named for n in hits.doc.ancestors(match.span.block)}
    for place, match in enumerate(matches):
        hits.check()
        if match.span.block in above and not match.is_named:
            continue
        is_definition = match.defines >= DEFINES and match.score >= _RIVAL_DEFINITION * best
        for share, span in _around(hits, match, is_definition=is_definition):
            if span != match.span and not is_definition:
                share *= link_penalty(hits.doc, span)
            worth[span] = max(worth.get(span, 0.0), share * match.score)
            if is_definition:
                groups.setdefault(span, min(place, LAST_GROUP - 1))
    found = (Piece(worth[span], span, groups.get(span, LAST_GROUP)) for span in worth)
    return sorted(found, key=lambda piece: (-piece.worth, piece.span))


def steps_of(hits: DocumentHits, piece: Piece, weights: Sequence[float]) -> list[list[Span]]:
    """The chunk's best sentences, then those after them, then those before."""
    parts = list(split(hits.doc, piece.span, _STEP_CHARS))

    def worth(part: Span) -> float:
        return sum(weights[number] for number in {hit[2] for hit in hits.within(part)})

    best = 0 if piece.group < LAST_GROUP else parts.index(max(parts, key=worth))
    first = [*labels_above(hits.doc, piece.span.block), parts[best]]
    return [first, *([part] for part in [*parts[best + 1 :], *reversed(parts[:best])])]


def _ends_sentence_around(doc: DocumentIndex, span: Span, following: Span) -> bool:
    """True if the span is code in the middle of a sentence, which `following` goes on with."""
    kinds = [doc.blocks[each.block].kind for each in (span, following)]
    opening = doc.text[following.start : following.start + 20].lstrip(" >")
    return kinds == ["code", "paragraph"] and opening[:1].islower()


def _around(
    hits: DocumentHits, match: Match, *, is_definition: bool
) -> Iterator[tuple[float, Span]]:
    """The chunks that a match makes worth showing, each with its share of the score."""
    doc, span = hits.doc, match.span
    block = doc.blocks[span.block]
    scope = scope_around(hits.scopes, block)
    opens = block.kind == "term" or (is_definition and block.kind in ("item", "row"))
    is_list = announces_list(doc, span)
    if is_list or is_label(doc, span) or (opens and span.start == block.start):
        chunks = body(doc, span.block, scope.end)
        if is_list:
            chunks = chain([span], list_after(doc, span.block, scope.end))
        half = _HALF_WORTH_IN_DEFINITION if is_definition else _HALF_WORTH_CHARS
        length = 0
        for chunk in chunks:
            yield half / (half + length), chunk
            length += chunk.end - chunk.start
            if length > (_LONGEST_BODY if is_definition else 2 * half):
                break
        return
    yield 1.0, span
    share = 1.0
    for chunk in islice(_following(hits, span), 4 if is_definition else 2):
        is_joined = announces(doc, span.end) or _ends_sentence_around(doc, span, chunk)
        share *= _ANNOUNCED if is_definition or is_joined else _NEXT
        yield share, chunk
        span = chunk
    if is_definition:
        return
    owner = doc.owner(span.block)
    nearby = [*hits.chunks(max(match.span.block - 1, 0)), *hits.chunks(match.span.block)]
    for chunk in nearby[: bisect_left(nearby, match.span)][-1:]:
        if doc.owner(chunk.block) == owner and not is_label(doc, chunk):
            yield _PREVIOUS, chunk
    # A definition's first sentences say what the term is.
    if owner is not None and doc.blocks[owner].kind == "term":
        opening = next(body(doc, owner, scope.end), None)
        if opening and opening != match.span and opening.start >= scope.start:
            yield _OPENING, opening


def _following(hits: DocumentHits, span: Span) -> Iterator[Span]:
    """The chunks after this one, in the same section or definition."""
    doc, owner = hits.doc, hits.doc.owner(span.block)
    for index in range(span.block, len(doc.blocks)):
        chunks = hits.chunks(index)
        if doc.owner(index) != owner or (not chunks and doc.blocks[index].kind != "table"):
            return
        yield from (c for c in chunks[bisect_right(chunks, span) :] if not is_label(doc, c))
