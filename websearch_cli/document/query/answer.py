"""Answering a query from one or several documents, and saying how well that went."""

from collections.abc import Sequence
from typing import NamedTuple

from ..definitions import DEFINES
from ..index import Span
from .hits import DocumentHits
from .matching import Scanner
from .passages import Piece, pieces, steps_of
from .ranking import Match, Ranker, term_weights
from .terms import Term, parse_query

# A match is weak if the best passage holds less than this share of the query's weight.
_WEAK_COVERAGE = 0.5
# A piece worth less than this share of the best is noise, unless the match is weak.
_RELEVANT_SHARE = 0.3
_ALWAYS_KEPT = 8
_MOST_PIECES = 50
_MOST_PIECES_IF_WEAK = 80


class Passage(NamedTuple):
    """A chunk to show, as the steps by which it grows."""

    # The number of the scanner that found it.
    source: int
    piece: Piece
    steps: list[list[Span]]


class Answer(NamedTuple):
    # In the order that they deserve the space.
    passages: list[Passage]
    # The query's significant words that no document holds.
    absent: list[Term]
    is_weak: bool


def answer(scanners: Sequence[Scanner], query: str, also: Sequence[str] = ()) -> Answer:
    terms = parse_query(" ".join([query, *also]))
    hits = [DocumentHits(scanner, terms) for scanner in scanners]
    weights = term_weights(terms, hits)
    matches = [Ranker(each, weights).best() for each in hits]
    absent = _absent(terms, hits)
    is_weak = _is_weak([match for own in matches for match in own], absent, terms)
    # Ranks by meaning cannot be compared across pages.
    if is_weak and len(hits) == 1 and matches[0]:
        from .semantic import with_nearest

        matches = [with_nearest(hits[0], query, matches[0])]
    ranked = sorted(
        ((piece, n) for n, each in enumerate(hits) for piece in pieces(each, matches[n])),
        key=lambda pair: -pair[0].worth,
    )
    passages, seen = [], set[int]()
    for rank, (piece, source) in enumerate(ranked):
        if source not in seen or _is_relevant(piece, rank, ranked[0][0], is_weak=is_weak):
            passages.append(Passage(source, piece, steps_of(hits[source], piece, weights)))
            seen.add(source)
    own = {term.text for term in parse_query(query)}
    return Answer(passages, [term for term in absent if term.text in own], is_weak)


def _is_relevant(piece: Piece, rank: int, best: Piece, *, is_weak: bool) -> bool:
    if is_weak:
        return rank < _MOST_PIECES_IF_WEAK
    share = piece.worth / best.worth
    return rank < _MOST_PIECES and share >= _RELEVANT_SHARE / (2 if rank < _ALWAYS_KEPT else 1)


def _absent(terms: Sequence[Term], hits: Sequence[DocumentHits]) -> list[Term]:
    found = {
        term.text for number, term in enumerate(terms) if any(each.spread[number] for each in hits)
    }

    def parts_found(whole: Term) -> bool:
        """A run of Chinese or Japanese is a sentence, not a word, so only its parts can tell."""
        parts = [term for term in terms if term.part_of == whole.text]
        return any(part.text in found for part in parts)

    return [
        term
        for term in terms
        if term.text not in found
        and term.part_of is None
        and (not parts_found(term) if term.kind == "characters" else term.weight == 1.0)
    ]


def _is_weak(matches: Sequence[Match], absent: Sequence[Term], terms: Sequence[Term]) -> bool:
    if not matches or (
        len(absent) == sum(term.part_of is None and term.kind != "phrase" for term in terms)
    ):
        return True
    best = sorted(matches, reverse=True)[:3]
    return best[0].defines < DEFINES and max(match.coverage for match in best) < _WEAK_COVERAGE
