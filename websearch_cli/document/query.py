"""Answering a query from one or several documents, and saying how well that went."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from ..models.selection import Passages
from .definitions import DEFINES
from .layout import Layout
from .passages import Piece, add_piece, body, pieces
from .ranking import Match, Ranker, term_weights
from .searched import Searched
from .structure import Check, Scope, Structure
from .terms import Term, parse_query

# A match is weak if the best passage holds less than this share of the query's weight.
_WEAK_COVERAGE = 0.5
# A piece worth less than this share of the best is noise, unless the match is weak.
_RELEVANT_SHARE = 0.3
_ALWAYS_KEPT = 8
_MOST_PIECES = 50
_MOST_PIECES_IF_WEAK = 80
# Each page's best piece comes no later than this, so that one page cannot crowd out the others.
_LATEST_FIRST_RANK = 10
# So little is read at a glance. Putting its definition first would only repeat headings.
_SHORT_CHARS = 600


class Answer(NamedTuple):
    # For each document, its passages, or None if nothing in it matches.
    passages: list[Passages | None]
    # The query's significant words that no document holds.
    absent: list[Term]
    is_weak: bool


def answer(
    scoped: Sequence[tuple[Structure, Scope]], query: str, check: Check, *, links: bool
) -> Answer:
    terms = parse_query(query)
    searched = [Searched(structure, scope, terms, check) for structure, scope in scoped]
    weights = term_weights(terms, searched)
    matches = [Ranker(each, weights, query).best() for each in searched]
    absent = _absent(terms, searched)
    is_weak = _is_weak([match for own in matches for match in own], absent, terms)
    # Ranks by meaning cannot be compared across pages.
    if is_weak and len(searched) == 1 and matches[0]:
        from .semantic import with_nearest

        matches = [with_nearest(searched[0], query, matches[0])]
    ranked = sorted(
        ((piece, n) for n, each in enumerate(searched) for piece in pieces(each, matches[n])),
        key=lambda pair: -pair[0].worth,
    )
    layouts = [
        Layout(structure, links=links, in_page_order=_keeps_order(structure, scope))
        for structure, scope in scoped
    ]
    for rank, (piece, number) in enumerate(ranked):
        check()
        layout = layouts[number]
        if not layout.steps:
            add_piece(layout, searched[number], piece, weights, min(rank, _LATEST_FIRST_RANK))
        elif _is_relevant(piece, rank, ranked[0][0], is_weak=is_weak):
            add_piece(layout, searched[number], piece, weights, rank)
    passages = [Passages(tuple(layout.steps)) if layout.steps else None for layout in layouts]
    return Answer(passages, absent, is_weak)


def opening(structure: Structure) -> Passages:
    """The start of a page in which nothing matches. It is shown after the best real matches."""
    layout = Layout(structure, links=False)
    blocks = range(min(len(structure.blocks), 20))
    spans = (span for index in blocks for span in body(structure, index, len(structure.text)))
    for span in islice(spans, 8):
        if sum(step.size for step in layout.steps) < 300:
            layout.add([span], 2 * _LATEST_FIRST_RANK)
    return Passages(tuple(layout.steps))


def _keeps_order(structure: Structure, scope: Scope) -> bool:
    is_short = scope.end - scope.start <= _SHORT_CHARS
    return is_short and any(block.kind == "heading" for block in structure.blocks)


def _is_relevant(piece: Piece, rank: int, best: Piece, *, is_weak: bool) -> bool:
    if is_weak:
        return rank < _MOST_PIECES_IF_WEAK
    share = piece.worth / best.worth
    return rank < _MOST_PIECES and share >= _RELEVANT_SHARE / (2 if rank < _ALWAYS_KEPT else 1)


def _absent(terms: Sequence[Term], searched: Sequence[Searched]) -> list[Term]:
    found = {
        term.text
        for number, term in enumerate(terms)
        if any(each.spread[number] for each in searched)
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
