"""Scoring the parts of documents against a query: BM25, with what the page's structure adds."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import pairwise
from math import exp, log
from typing import NamedTuple

from . import definitions
from .matching import Hits, Scanner, fold
from .splitting import split
from .structure import HIDDEN, LABELS, Check, Scope, Span, Structure, by_start
from .terms import Term, words_of

CHUNK_CHARS = 500
# BM25's k1 and b, the length that counts as ordinary, and the least that a chunk counts as.
_SATURATION = 0.9
_LENGTH_EFFECT = 0.75
_USUAL_CHARS = 350
_SHORTEST_CHARS = 150
# Only this many chunks get the slower second look.
_CANDIDATES = 120

# What a term is worth beside 1 for one hit in the chunk itself.
_IN_LABEL = 0.7
_IN_OUTER_LABEL = 0.45
_NEARBY = 0.45
_NEARBY_CHARS = 700
_NAME_DEFINED = 2.5
_WORD_DEFINED = 0.6
_PAIR = 0.75
_RUN = 0.5
_PART_OF_FOUND = 0.35
# Above 1, so that several common words do not drown one rare term.
_RARITY_POWER = 1.3
# Contents lists and indexes hold every name and explain none.
_MOSTLY_LINKS = 0.35


class Match(NamedTuple):
    score: float
    span: Span
    # How surely it is the definition of a name in the query.
    defines: float = 0.0
    # The share of the query's weight that it or its context holds.
    coverage: float = 0.0


class Searched:
    """One document's hits, gathered by chunk."""

    def __init__(
        self, structure: Structure, scope: Scope, terms: Sequence[Term], query: str, check: Check
    ) -> None:
        self.structure, self.scope, self.terms, self.check = structure, scope, terms, check
        scanner = Scanner(structure, scope, check)
        self.hits = scanner.scan([term for term in terms if term.text != query or " " not in query])
        if len(self.hits) < len(terms):
            self.hits.append(scanner.phrase(words_of(query)))
        self.folded, words = scanner.folded, words_of(fold(query))
        self._trigrams = set(zip(words, words[1:], words[2:], strict=False))
        self._chunks: dict[int, list[Span]] = {}
        self._labels: dict[int | None, dict[int, float]] = {None: {}}
        # For each chunk with a hit: each term's frequency, weighted by the hits' quality.
        self.frequencies: dict[Span, dict[int, float]] = {}
        self.chunk_counts = [self._gather(number, hits) for number, hits in enumerate(self.hits)]

    def chunks(self, index: int) -> list[Span]:
        """The parts of a block that are ranked, as far as they lie in the scope."""
        if index not in self._chunks:
            block, chunks = self.structure.blocks[index], []
            whole = Span(index, max(block.start, self.scope.start), min(block.end, self.scope.end))
            for chunk in split(self.structure, whole, CHUNK_CHARS):
                self.check()
                chunks.append(chunk)
            self._chunks[index] = chunks if whole.start < whole.end else []
        return self._chunks[index]

    def hits_in(self, span: Span) -> Iterator[tuple[int, int, int, float]]:
        """The start, end, term number and quality of each hit."""
        for number, (starts, ends, qualities) in enumerate(self.hits):
            for place in range(bisect_left(starts, span.start), bisect_left(starts, span.end)):
                yield starts[place], ends[place], number, qualities[place]

    def rank(self, weights: Sequence[float]) -> list[Match]:
        """The best chunks, in no order."""
        defined = self._definitions()
        rough = {}
        for chunk in self.frequencies:
            self.check()
            values = self._values(chunk, defined.get(chunk, {}))
            rough[chunk] = sum(weights[n] * v for n, v in values.items()) * self._prior(chunk)
        best = nlargest(_CANDIDATES, rough, key=rough.__getitem__)
        return [self._match(chunk, weights, defined.get(chunk, {})) for chunk in best]

    def _gather(self, number: int, hits: Hits) -> int:
        starts, _, qualities = hits
        count = place = 0
        while place < len(starts):
            self.check()
            chunks = self.chunks(self.structure.block_at(starts[place]))
            chunk = (
                chunks[bisect_right(chunks, starts[place], key=by_start) - 1] if chunks else None
            )
            if chunk is None or not chunk.start <= starts[place] < chunk.end:
                place += 1
                continue
            following = bisect_left(starts, chunk.end, place)
            own = qualities[place:following]
            # Many poor matches do not add up to a good one.
            frequency = min(sum(own), max(own) * (1 + log(len(own)) * max(own)))
            self.frequencies.setdefault(chunk, {})[number] = frequency
            count, place = count + 1, following
        return count

    def _definitions(self) -> dict[Span, dict[int, float]]:
        """For each chunk that may define terms, how surely it does."""
        found: dict[Span, dict[int, float]] = {}
        for chunk, frequencies in self.frequencies.items():
            self.check()
            is_label = self.structure.blocks[chunk.block].kind in ("heading", "term")
            for number in frequencies:
                if not (is_label or self.terms[number].is_name):
                    continue
                starts, ends, qualities = self.hits[number]
                first = bisect_left(starts, chunk.start)
                found.setdefault(chunk, {})[number] = max(
                    definitions.strength(self.structure, chunk.block, starts[at], ends[at])
                    * qualities[at] ** 3
                    for at in range(first, min(first + 4, bisect_left(starts, chunk.end, first)))
                )
        return found

    def _from_labels(self, index: int | None) -> dict[int, float]:
        """What each term is worth to the text under this block, for being in it or above it."""
        if index not in self._labels:
            assert index is not None
            unknown = [index]
            for ancestor in self.structure.ancestors(index):
                if ancestor in self._labels:
                    break
                unknown.append(ancestor)
            for each in reversed(unknown):
                outer = self._labels[self.structure.blocks[each].parent]
                values = {n: min(value, _IN_OUTER_LABEL) for n, value in outer.items()}
                for chunk in self.chunks(each)[:1]:
                    for number, frequency in self.frequencies.get(chunk, {}).items():
                        values[number] = max(values.get(number, 0), _IN_LABEL * min(frequency, 1))
                self._labels[each] = values
        return self._labels[index]

    def _values(self, chunk: Span, defined: dict[int, float]) -> dict[int, float]:
        """What each term is worth in this chunk, about 1 for a single hit."""
        length = chunk.end - chunk.start - self.structure.masked.count(HIDDEN, *chunk[1:])
        relative = max(length, _SHORTEST_CHARS) / _USUAL_CHARS
        damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * relative)
        values = dict(self._from_labels(self.structure.blocks[chunk.block].parent))
        for number, frequency in self.frequencies[chunk].items():
            value = frequency * (_SATURATION + 1) / (frequency + damping)
            values[number] = value + 0.4 * values.get(number, 0.0)
        for number, strength in defined.items():
            bonus = _NAME_DEFINED if self.terms[number].is_name else _WORD_DEFINED
            values[number] += bonus * strength
        return values

    def _prior(self, chunk: Span) -> float:
        structure = self.structure
        if structure.blocks[chunk.block].kind in LABELS:
            return 1.0
        links = structure.document.links
        first, last = (bisect_left(links, at, key=by_start) for at in chunk[1:])
        if first == last:
            return 1.0
        linked = sum(link.label_end - link.label_start for link in links[first:last])
        other = chunk.end - chunk.start - sum(link.end - link.start for link in links[first:last])
        return _MOSTLY_LINKS if linked > other - 10 else 1.0

    def _match(self, chunk: Span, weights: Sequence[float], defined: dict[int, float]) -> Match:
        values = self._values(chunk, defined)
        for number in range(len(self.terms)):
            if number not in self.frequencies[chunk]:
                values[number] = max(values.get(number, 0.0), self._nearby(chunk, number))
        score = sum(weights[number] * value for number, value in values.items())
        prior = self._prior(chunk)
        names = [strength for number, strength in defined.items() if self.terms[number].is_name]
        covered = sum(weights[number] * min(value, 1.0) for number, value in values.items())
        return Match(
            (score + self._pairs(chunk, weights) + self._run(chunk, weights)) * prior,
            chunk,
            max(names, default=0.0) * prior,
            covered / sum(weights),
        )

    def _nearby(self, chunk: Span, number: int) -> float:
        """What a term is worth for standing close by, in the same section or definition."""
        starts, _, qualities = self.hits[number]
        place, owner, value = bisect_left(starts, chunk.start), self.owner(chunk.block), 0.0
        for near in range(max(place - 1, 0), min(place + 1, len(starts))):
            distance = max(chunk.start - starts[near], starts[near] - chunk.end)
            if distance < 3 * _NEARBY_CHARS:
                index = self.structure.block_at(starts[near])
                if self.owner(index) == owner:
                    value = max(value, _NEARBY * qualities[near] * exp(-distance / _NEARBY_CHARS))
        return value

    def owner(self, index: int) -> int | None:
        """The heading, term, post or table row that the block is, or else stands under."""
        for each in (index, *self.structure.ancestors(index)):
            if self.structure.blocks[each].kind in ("heading", "term", "post", "row"):
                return self.structure.last_alias(each)
        return None

    def _pairs(self, chunk: Span, weights: Sequence[float]) -> float:
        """The bonus for terms that stand together, most when in the query's order."""
        best: dict[tuple[int, int], float] = {}
        for (_, end, one, _), (start, _, other, _) in pairwise(sorted(self.hits_in(chunk))):
            if one != other and start >= end:
                between = len(self.structure.visible(end, start))
                closeness = 1.0 if between <= 3 else 0.6 if between <= 12 else 0.3 * (between < 40)
                key = (min(one, other), max(one, other))
                best[key] = max(best.get(key, 0.0), closeness * (1.0 if other == one + 1 else 0.5))
        return _PAIR * sum(min(weights[a], weights[b]) * value for (a, b), value in best.items())

    def _run(self, chunk: Span, weights: Sequence[float]) -> float:
        """The bonus for quoting three or more of the query's words in a row, as of a message."""
        if len(self.frequencies[chunk]) < 2 or len(self._trigrams) == 0:
            return 0.0
        words = words_of(self.folded[chunk.start : chunk.end])
        shared = self._trigrams.intersection(zip(words, words[1:], words[2:], strict=False))
        quoted = {word for trigram in shared for word in trigram}
        numbers = (n for n in self.frequencies[chunk] if self.terms[n].text.lower() in quoted)
        own = [weights[number] for number in numbers]
        return _RUN * sum(own) if len(own) > 1 else 0.0


def with_phrase(terms: list[Term], query: str) -> list[Term]:
    """The terms and, last, the whole query: a title, a message, or a name typed as words."""
    is_words = " " in query and all(term.kind == "word" or not term.is_name for term in terms)
    if is_words and 1 < len(words_of(query)) <= 6:
        return [*terms, Term(query, "literal", 0.5, is_name=True, part_of=query)]
    return terms


def term_weights(terms: Sequence[Term], searched: Sequence[Searched]) -> list[float]:
    """Each term's weight: its own, times its rarity in the documents."""
    total = sum(max(1.0, (each.scope.end - each.scope.start) / _USUAL_CHARS) for each in searched)
    counts = [sum(each.chunk_counts[n] for each in searched) for n in range(len(terms))]
    found = {term.text for term, count in zip(terms, counts, strict=True) if count}
    weights = []
    for term, count in zip(terms, counts, strict=True):
        rarity = log(1 + (max(total - count, 0) + 0.5) / (max(count, 1) + 0.5))
        weight = term.weight * rarity**_RARITY_POWER
        if term.part_of == term.text:
            weight *= bool(count)
        elif term.part_of in found:
            weight *= _PART_OF_FOUND
        weights.append(max(weight, 0.01))
    return weights
