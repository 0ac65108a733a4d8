"""Scoring a document's chunks against a query: BM25, with what the page's structure adds."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from heapq import nlargest
from itertools import pairwise
from math import exp, log
from typing import NamedTuple

from . import definitions
from .matching import fold
from .searched import USUAL_CHARS, Searched
from .structure import HIDDEN, LABELS, Span, Structure, by_start
from .terms import Term, words_of

# BM25's k1 and b, and the least length that a chunk counts as.
_SATURATION = 0.9
_LENGTH_EFFECT = 0.75
_SHORTEST_CHARS = 150
# Above 1, so that several common words do not drown one rare term.
_RARITY_POWER = 1.3
# Only this many chunks get the slower second look.
_FINALISTS = 120

# What a term is worth to a chunk, where one hit in the chunk itself is about 1.
_IN_LABEL = 0.7
_IN_OUTER_LABEL = 0.45
_NEARBY = 0.45
_NEARBY_CHARS = 700
_NAME_DEFINED = 2.5
_WORD_DEFINED = 0.6
_PAIR = 0.75
_RUN = 0.5
# The parts of a name matter little when the page holds the whole name.
_PART_OF_FOUND = 0.35
# Many pairs of characters straddle two words, so their absence says little.
_ABSENT_CHARACTERS = 0.2
# Contents lists and indexes hold every name and explain none.
_MOSTLY_LINKS = 0.35
# In a thread, many ask for the fix and one gives it.
_ONLY_ASKED = 0.5
_REPEATED = 0.25


class Match(NamedTuple):
    score: float
    span: Span
    # How surely it is the definition of a name in the query.
    defines: float = 0.0
    # The share of the query's weight that it or its context holds.
    coverage: float = 0.0


def term_weights(terms: Sequence[Term], searched: Sequence[Searched]) -> list[float]:
    """Each term's weight: its own, times its rarity in the documents."""
    total = sum(max(1.0, (each.scope.end - each.scope.start) / USUAL_CHARS) for each in searched)
    counts = [sum(each.spread[number] for each in searched) for number in range(len(terms))]
    found = {term.text for term, count in zip(terms, counts, strict=True) if count}
    weights = []
    for term, count in zip(terms, counts, strict=True):
        rarity = log(1 + (max(total - count, 0) + 0.5) / (max(count, 1) + 0.5))
        weight = term.weight * rarity**_RARITY_POWER
        if term.kind == "phrase" and not count:
            weight = 0.0
        elif term.kind == "characters" and not count:
            weight *= _ABSENT_CHARACTERS
        elif term.part_of in found:
            weight *= _PART_OF_FOUND
        weights.append(max(weight, 0.001))
    return weights


def link_penalty(structure: Structure, chunk: Span) -> float:
    """What to multiply a chunk's worth by: less than 1 if it is little but links."""
    links = structure.document.links
    first, last = (bisect_left(links, at, key=by_start) for at in (chunk.start, chunk.end))
    if first == last or structure.blocks[chunk.block].kind in LABELS:
        return 1.0
    linked = sum(link.label_end - link.label_start for link in links[first:last])
    other = chunk.end - chunk.start - sum(link.end - link.start for link in links[first:last])
    return _MOSTLY_LINKS if linked > other - 10 else 1.0


class Ranker:
    def __init__(self, searched: Searched, weights: Sequence[float], query: str) -> None:
        self.searched, self.structure, self.weights = searched, searched.structure, weights
        self._trigrams = _trigrams(fold(query))
        self._has_posts = any(block.kind == "post" for block in self.structure.blocks)
        self._labels: dict[int, dict[int, float]] = {}

    def best(self) -> list[Match]:
        """The best chunks, the best first."""
        rough, discounts, posted = {}, {}, set[str]()
        for chunk in sorted(self.searched.candidates()):
            self.searched.check()
            score = self._weighted(self._values(chunk, self._defined(chunk)))
            discounts[chunk] = self._thread_discount(chunk, posted)
            rough[chunk] = score * link_penalty(self.structure, chunk) * discounts[chunk]
        finalists = map(self._match, nlargest(_FINALISTS, rough, key=rough.__getitem__))
        matches = (match._replace(score=match.score * discounts[match.span]) for match in finalists)
        return sorted(matches, key=lambda match: (-match.score, match.span))

    def _thread_discount(self, chunk: Span, posted: set[str]) -> float:
        """Rank a post lower if it repeats one in `posted`, or only asks about the query's words."""
        blocks, folded = self.structure.blocks, self.searched.folded
        if not self._has_posts or not any(
            blocks[index].kind == "post" for index in self.structure.ancestors(chunk.block)
        ):
            return 1.0
        text = " ".join(words_of(folded[chunk.start : chunk.end]))
        if text in posted:
            return _REPEATED
        posted.add(text)
        sentence_end = re.compile(r"[.!?](?=\s|$)|？")
        ends = [
            sentence_end.search(folded, end, chunk.end)
            for _, end, _ in self.searched.hits_in(chunk)
        ]
        return _ONLY_ASKED if ends and all(end and end[0] in "?？" for end in ends) else 1.0

    def _match(self, chunk: Span) -> Match:
        terms, defined = self.searched.terms, self._defined(chunk)
        values = self._values(chunk, defined)
        for number in range(len(terms)):
            if number not in self.searched.frequencies(chunk):
                values[number] = max(values.get(number, 0.0), self._nearby(chunk, number))
        penalty = link_penalty(self.structure, chunk)
        names = [strength for number, strength in defined.items() if terms[number].is_name]
        covered = self._weighted({number: min(value, 1.0) for number, value in values.items()})
        return Match(
            (self._weighted(values) + self._pairs(chunk) + self._run(chunk)) * penalty,
            chunk,
            max(names, default=0.0) * penalty,
            covered / sum(self.weights),
        )

    def _weighted(self, values: dict[int, float]) -> float:
        return sum(self.weights[number] * value for number, value in values.items())

    def _values(self, chunk: Span, defined: dict[int, float]) -> dict[int, float]:
        """What each term is worth in this chunk, about 1 for a single hit."""
        hidden = self.structure.masked.count(HIDDEN, chunk.start, chunk.end)
        relative = max(chunk.end - chunk.start - hidden, _SHORTEST_CHARS) / USUAL_CHARS
        damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * relative)
        values = dict(self._from_labels(chunk.block))
        for number, frequency in self.searched.frequencies(chunk).items():
            value = frequency * (_SATURATION + 1) / (frequency + damping)
            values[number] = value + 0.4 * values.get(number, 0.0)
        for number, strength in defined.items():
            bonus = _NAME_DEFINED if self.searched.terms[number].is_name else _WORD_DEFINED
            values[number] += bonus * strength
        return values

    def _defined(self, chunk: Span) -> dict[int, float]:
        """How surely the chunk defines each of the terms that it may define."""
        is_label = self.structure.blocks[chunk.block].kind in ("heading", "term")
        found = {}
        for number in self.searched.frequencies(chunk):
            if is_label or self.searched.terms[number].is_name:
                starts, ends, qualities = self.searched.hits[number]
                first = bisect_left(starts, chunk.start)
                found[number] = max(
                    definitions.strength(self.structure, chunk.block, starts[at], ends[at])
                    * qualities[at] ** 3
                    for at in range(first, min(first + 4, bisect_left(starts, chunk.end, first)))
                )
        return found

    def _from_labels(self, index: int) -> dict[int, float]:
        """What each term is worth to a block for being in what that block stands under."""
        unknown, values = [], dict[int, float]()
        for ancestor in self.structure.ancestors(index):
            if ancestor in self._labels:
                values = self._labels[ancestor]
                break
            unknown.append(ancestor)
        for ancestor in reversed(unknown):
            values = {number: min(value, _IN_OUTER_LABEL) for number, value in values.items()}
            for chunk in self.searched.chunks(ancestor)[:1]:
                for number, frequency in self.searched.frequencies(chunk).items():
                    values[number] = max(values.get(number, 0), _IN_LABEL * min(frequency, 1))
            self._labels[ancestor] = values
        return values

    def _nearby(self, chunk: Span, number: int) -> float:
        """What a term is worth for standing close by, in the same section or definition."""
        structure, (starts, _, qualities) = self.structure, self.searched.hits[number]
        place, value = bisect_left(starts, chunk.start), 0.0
        for near in range(max(place - 1, 0), min(place + 1, len(starts))):
            distance = max(chunk.start - starts[near], starts[near] - chunk.end)
            if distance > 3 * _NEARBY_CHARS:
                continue
            if structure.owner(structure.block_at(starts[near])) == structure.owner(chunk.block):
                value = max(value, _NEARBY * qualities[near] * exp(-distance / _NEARBY_CHARS))
        return value

    def _pairs(self, chunk: Span) -> float:
        """The bonus for terms that stand together, most when in the query's order."""
        best: dict[tuple[int, int], float] = {}
        for (_, end, one), (start, _, other) in pairwise(sorted(self.searched.hits_in(chunk))):
            if one != other and start >= end:
                between = len(self.structure.visible(end, start))
                closeness = 1.0 if between <= 3 else 0.6 if between <= 12 else 0.3 * (between < 40)
                key = (min(one, other), max(one, other))
                best[key] = max(best.get(key, 0.0), closeness * (1.0 if other == one + 1 else 0.5))
        weights = self.weights
        return _PAIR * sum(min(weights[a], weights[b]) * value for (a, b), value in best.items())

    def _run(self, chunk: Span) -> float:
        """The bonus for quoting three or more of the query's words in a row, as of a message."""
        terms, frequencies = self.searched.terms, self.searched.frequencies(chunk)
        if len(frequencies) < 2 or not self._trigrams:
            return 0.0
        shared = self._trigrams & _trigrams(self.searched.folded[chunk.start : chunk.end])
        quoted = {word for trigram in shared for word in trigram}
        own = [self.weights[n] for n in frequencies if terms[n].text.lower() in quoted]
        return _RUN * sum(own) if len(own) > 1 else 0.0


def _trigrams(text: str) -> set[tuple[str, str, str]]:
    words = words_of(text)
    return set(zip(words, words[1:], words[2:], strict=False))
