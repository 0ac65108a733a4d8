"""Answering queries from one or several documents, and saying how well that went."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush, nlargest
from typing import NamedTuple

from ..definitions import DEFINES
from ..index import Span
from .hits import DocumentHits
from .matching import Scanner
from .passages import Piece, pieces, steps_of
from .prompts import questions_in
from .ranking import Match, Ranker, term_weights
from .terms import Term, is_plain_words, parse_query

# So many chunks are scored closely: in all, and at least in each document.
_FINALISTS, _FEWEST_FINALISTS = 120, 40
# A match is weak if no passage holds this share of the weight of any wording.
_WEAK_COVERAGE = 0.5
# If no passage holds more of a query than this, it is a paraphrase: other wordings count in full.
_PARAPHRASE_COVERAGE = 2 / 3
_LEAST_ALSO = 0.25
# The part of the budget that any other query keeps to itself, in case the wordings are off.
_OWN_SHARE = 2 / 3
# A piece worth less than this share of the best is noise, unless the match is weak.
_RELEVANT_SHARE = 0.3
_ALWAYS_KEPT = 8
_MOST_PIECES = 50
# Asking again in other words is cheaper than reading on.
_MOST_CHARS_IF_WEAK = 5000
# A page that lacks most of the query's words is probably about something else.
_MOST_CHARS_IF_MOSTLY_ABSENT = 1500


class Passage(NamedTuple):
    """A chunk to show, with the steps by which it grows."""

    # The number of the scanner that found it.
    source: int
    piece: Piece
    steps: list[list[Span]]


class QueryOutcome(NamedTuple):
    # In the order that they deserve the space.
    passages: list[Passage]
    questions: list[str]
    # The questions that nothing matches, and those that only match weakly.
    unanswered: list[str]
    weak: list[str]
    # The questions' significant words that no document holds.
    absent: list[Term]


class _Ranking:
    """The chunks of each document that match some terms, the best first."""

    def __init__(self, scanners: Sequence[Scanner], terms: Sequence[Term]) -> None:
        self.terms = terms
        self.hits = [DocumentHits(scanner, terms) for scanner in scanners]
        self.weights = term_weights(terms, self.hits)
        self.rankers = [Ranker(each, self.weights) for each in self.hits]
        count = max(_FINALISTS // max(len(scanners), 1), _FEWEST_FINALISTS)
        self.matches = [ranker.best(count) for ranker in self.rankers]

    def best(self) -> list[tuple[Match, int]]:
        """The few matches that are shown first, each with the number of its document."""
        return nlargest(3, ((match, n) for n, own in enumerate(self.matches) for match in own[:3]))

    def coverage(self, wording: Sequence[Term]) -> float:
        """The largest share of a wording that one of the best matches holds."""
        keys = {term.key for term in wording}
        numbers = [
            number
            for number, term in enumerate(self.terms)
            if term.key in keys
            and (not term.is_linking or any(hits.spread[number] for hits in self.hits))
        ]
        shares = (self.rankers[n].coverage(match.span, numbers) for match, n in self.best())
        return max(shares, default=0.0) if numbers else 0.0

    def defines_in_parts(self, name: Term) -> bool:
        return any(self.rankers[n].defines_in_parts(match.span, name) for match, n in self.best())

    def defines(self) -> bool:
        return any(match.defines >= DEFINES for match, _ in self.best()[:1])


def answer(
    scanners: Sequence[Scanner], queries: Sequence[str], also: Sequence[str] = ()
) -> QueryOutcome:
    """The passages for each question in the queries, which get equal shares of any budget."""
    asked = dict.fromkeys(text for query in queries for text in questions_in(query))
    questions = list(asked or queries)
    wordings = list(map(parse_query, also))
    found = QueryOutcome([], questions, [], [], [])
    turns: list[tuple[float, Iterator[Passage]]] = []
    for question in questions:
        terms = parse_query(question)
        ranking = _Ranking(scanners, terms)
        absent = [t for t in absent_terms(scanners, terms) if not ranking.defines_in_parts(t)]
        found.absent.extend(term for term in absent if term not in found.absent)
        is_named = len(absent) < sum(t.part_of is None and t.kind != "phrase" for t in terms)
        coverage = (1.0 if ranking.defines() else ranking.coverage(terms)) if is_named else 0.0
        share = 1.0
        if wordings:
            if is_named and (coverage > _PARAPHRASE_COVERAGE or not is_plain_words(question)):
                turns.append((_OWN_SHARE, _passages(ranking)))
                share -= _OWN_SHARE
            ranking = _Ranking(scanners, _with_wordings(terms, wordings, coverage))
            coverage = max(coverage, *map(ranking.coverage, wordings))
        most_chars = None
        if not any(ranking.matches):
            found.unanswered.append(question)
        elif coverage < _WEAK_COVERAGE:
            found.weak.append(question)
            is_absent = not wordings and 2 * len(absent) > sum(t.is_significant for t in terms)
            most_chars = _MOST_CHARS_IF_MOSTLY_ABSENT if is_absent else _MOST_CHARS_IF_WEAK
            if len(scanners) == 1:  # Ranks by meaning cannot be compared across pages.
                from .semantic import with_nearest

                ranking.matches = [with_nearest(ranking.hits[0], question, ranking.matches[0])]
        turns.append((share, _passages(ranking, most_chars)))
    found.passages.extend(_in_turns(turns))
    return found


def _in_turns(turns: Sequence[tuple[float, Iterator[Passage]]]) -> Iterator[Passage]:
    """Merge lists of passages, so that each has its share of the text wherever that is cut."""
    waiting, seen = [(0.0, number) for number in range(len(turns))], set()
    while waiting:
        used, number = heappop(waiting)
        share, passages = turns[number]
        if passage := next(passages, None):
            span = passage.piece.span
            if (passage.source, span) not in seen:
                seen.add((passage.source, span))
                used += (span.end - span.start) / share
                yield passage
            heappush(waiting, (used, number))


def absent_terms(scanners: Sequence[Scanner], terms: Sequence[Term]) -> list[Term]:
    """The significant terms that none of the documents holds."""
    found = [term for term in terms if any(scanner.scan(term).starts for scanner in scanners)]
    # A run of Chinese or Japanese is a sentence, not a word, so only its parts can tell.
    in_part = {term.part_of for term in found}

    def matters(term: Term) -> bool:
        if term.kind == "characters":
            return term.part_of is None and term.text not in in_part
        return term.is_significant

    return [term for term in terms if term not in found and matters(term)]


def _with_wordings(
    terms: Sequence[Term], wordings: Sequence[Sequence[Term]], coverage: float
) -> list[Term]:
    """Add the other wordings' terms. The better the query itself matches, the less they count."""
    share = min(max((1 - coverage) / (1 - _PARAPHRASE_COVERAGE), _LEAST_ALSO), 1.0)
    joined = {term.key: term for term in terms}
    for wording in wordings:
        for term in wording:
            joined.setdefault(term.key, term._replace(weight=term.weight * share))
    return list(joined.values())


def _passages(ranking: _Ranking, most_chars: int | None = None) -> Iterator[Passage]:
    """The passages worth showing, the best first, which is worth 1.

    Scores say little in a weak match, so that is cut at `most_chars` instead.
    """
    scores = (match.score for own in ranking.matches for match in own)
    lowest = min(nlargest(_MOST_PIECES, scores), default=0.0)
    found = [
        pieces(hits, [match for match in own if match.score >= lowest] or own[:1])
        for hits, own in zip(ranking.hits, ranking.matches, strict=True)
    ]
    ranked = sorted(
        ((piece, source) for source, own in enumerate(found) for piece in own),
        key=lambda pair: -pair[0].worth,
    )
    length, sources = 0, set[int]()
    for rank, (piece, source) in enumerate(ranked):
        worth = piece.worth / ranked[0][0].worth
        least = _RELEVANT_SHARE / (2 if rank < _ALWAYS_KEPT else 1)
        is_relevant = rank < _MOST_PIECES and worth >= least
        if source not in sources or (length < most_chars if most_chars else is_relevant):
            steps = steps_of(ranking.hits[source], piece, ranking.weights)
            yield Passage(source, piece._replace(worth=worth), steps)
            length += piece.span.end - piece.span.start
            sources.add(source)
