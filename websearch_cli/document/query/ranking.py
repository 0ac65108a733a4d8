"""Scoring a document's chunks against a query: BM25, with what the page's structure adds."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from heapq import nlargest
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from ..definitions import DEFINES, strength
from ..excerpt.labels import announces_list, is_label
from ..index import HIDDEN, LABELS, DocumentIndex, Span, by_start
from .bm25 import rarity, saturation
from .hits import USUAL_CHARS, DocumentHits
from .terms import Term
from .words import STOP_WORDS, words_of

# What a term is worth to a chunk, where one hit in the chunk itself is about 1.
_IN_LABEL = 0.7
_IN_OUTER_LABEL = 0.45
_NAME_DEFINED = 2.5
_WORD_DEFINED = 0.6
_PAIR = 0.75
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
    # It is the label of a section or list that the whole query names.
    is_named: bool = False


def term_weights(terms: Sequence[Term], hits: Sequence[DocumentHits]) -> list[float]:
    """Each term's weight: its own, times its rarity in the documents."""
    total = sum(
        max(1.0, sum(end - start for start, end in each.scopes) / USUAL_CHARS) for each in hits
    )
    counts = [sum(each.spread[number] for each in hits) for number in range(len(terms))]
    found = {term.text for term, count in zip(terms, counts, strict=True) if count}
    weights = []
    for term, count in zip(terms, counts, strict=True):
        weight = term.weight * rarity(count, total)
        if term.kind == "phrase" and not count:
            weight = 0.0
        elif term.kind == "characters" and not count:
            weight *= _ABSENT_CHARACTERS
        elif term.part_of in found:
            weight *= _PART_OF_FOUND
        weights.append(max(weight, 0.001))
    return weights


def link_penalty(doc: DocumentIndex, chunk: Span) -> float:
    """What to multiply a chunk's worth by: less than 1 if it is little but links."""
    links = doc.document.links
    first, last = (bisect_left(links, at, key=by_start) for at in (chunk.start, chunk.end))
    if first == last:
        return 1.0
    if (kind := doc.blocks[chunk.block].kind) in LABELS:
        # An index is made of terms that have links in place of definitions.
        last = doc.last_alias(chunk.block)
        following = doc.blocks[last + 1 : last + 2]
        is_entry = kind == "term" and all(each.kind in ("term", "heading") for each in following)
        return _MOSTLY_LINKS if is_entry else 1.0
    linked = sum(link.label_end - link.label_start for link in links[first:last])
    other = chunk.end - chunk.start - sum(link.end - link.start for link in links[first:last])
    return _MOSTLY_LINKS if linked > other - 10 else 1.0


class Ranker:
    def __init__(self, hits: DocumentHits, weights: Sequence[float]) -> None:
        self.hits, self.doc, self.weights = hits, hits.doc, weights
        self._has_posts = any(block.kind == "post" for block in self.doc.blocks)
        self._asked = [number for number, term in enumerate(hits.terms) if term.is_significant]
        self._labels: dict[int, dict[int, float]] = {}

    def best(self, count: int) -> list[Match]:
        """The best chunks, the best first. Only so many get the slower second look."""
        rough, posted = [], set[str]()
        for chunk in sorted(self.hits.candidates()):
            self.hits.check()
            defined = self._defined(chunk)
            values = self._values(chunk, defined)
            discount = self._thread_discount(chunk, posted)
            score = self._weighted(values) * link_penalty(self.doc, chunk) * discount
            rough.append((score, chunk, defined, values, discount))
        matches = (self._match(*each[1:]) for each in nlargest(count, rough, key=itemgetter(0)))
        return sorted(matches, key=lambda match: (-match.score, match.span))

    def _thread_discount(self, chunk: Span, posted: set[str]) -> float:
        """Rank a post lower if it repeats one in `posted`, or only asks about the query's words."""
        blocks, folded = self.doc.blocks, self.hits.folded
        if not self._has_posts or not any(
            blocks[index].kind == "post" for index in self.doc.ancestors(chunk.block)
        ):
            return 1.0
        text = " ".join(words_of(folded[chunk.start : chunk.end]))
        if text in posted:
            return _REPEATED
        posted.add(text)
        sentence_end = re.compile(r"[.!?](?=\s|$)|？")
        ends = [
            sentence_end.search(folded, end, chunk.end) for _, end, _ in self.hits.within(chunk)
        ]
        return _ONLY_ASKED if ends and all(end and end[0] in "?？" for end in ends) else 1.0

    def _match(
        self, chunk: Span, defined: dict[int, float], values: dict[int, float], discount: float
    ) -> Match:
        terms, penalty = self.hits.terms, link_penalty(self.doc, chunk)
        score = self._weighted(values) + self._pairs(chunk)
        names = [sureness for number, sureness in defined.items() if terms[number].is_name]
        if is_named := self._is_named(chunk, values):
            # It must outrank the version or class above it, which holds only a part of the query.
            score += _NAME_DEFINED * self._weighted(dict.fromkeys(values, 1.0))
        defines = 1.0 if is_named else max(names, default=0.0) * penalty
        return Match(score * penalty * discount, chunk, defines, is_named)

    def _is_named(self, chunk: Span, values: dict[int, float]) -> bool:
        """True for the label of a section or list, if it and those above it spell out the query."""
        doc, own, asked = self.doc, self.hits.frequencies(chunk), self._asked
        if len(asked) < 2 or not all(number in values for number in asked):
            return False
        if not (is_label(doc, chunk) or announces_list(doc, chunk)):
            return False
        words = set(words_of(self.hits.folded[chunk.start : chunk.end])) - STOP_WORDS
        return sum(number in own for number in asked) * 2 >= len(words)

    def defines_in_parts(self, chunk: Span, name: Term) -> bool:
        """True if the chunk defines the b of a name such as a::b, under a label that holds a."""
        parts = [n for n, term in enumerate(self.hits.terms) if term.part_of == name.text]
        is_defined = len(parts) > 1 and self._defined(chunk).get(parts[-1], 0) >= DEFINES
        return is_defined and all(n in self._from_labels(chunk.block) for n in parts[:-1])

    def coverage(self, chunk: Span, numbers: Sequence[int]) -> float:
        """The share of these terms' weight that the chunk, or what it stands under, holds."""
        values = self._values(chunk, self._defined(chunk))
        held = self._weighted({number: min(values.get(number, 0.0), 1.0) for number in numbers})
        return held / sum(self.weights[number] for number in numbers)

    def _weighted(self, values: dict[int, float]) -> float:
        return sum(self.weights[number] * value for number, value in values.items())

    def _values(self, chunk: Span, defined: dict[int, float]) -> dict[int, float]:
        """What each term is worth in this chunk, about 1 for a single hit."""
        hidden = self.doc.masked.count(HIDDEN, chunk.start, chunk.end)
        relative = (chunk.end - chunk.start - hidden) / USUAL_CHARS
        values = dict(self._from_labels(chunk.block))
        for number, frequency in self.hits.frequencies(chunk).items():
            value = saturation(frequency, relative)
            values[number] = value + 0.4 * values.get(number, 0.0)
        for number, sureness in defined.items():
            bonus = _NAME_DEFINED if self.hits.terms[number].is_name else _WORD_DEFINED
            values[number] += bonus * sureness
        return values

    def _defined(self, chunk: Span) -> dict[int, float]:
        """How surely the chunk defines each of the terms that it may define."""
        is_label = self.doc.blocks[chunk.block].kind in ("heading", "term")
        found = {}
        for number in self.hits.frequencies(chunk):
            if is_label or self.hits.terms[number].is_name:
                starts, ends, qualities = self.hits.by_term[number]
                first = bisect_left(starts, chunk.start)
                found[number] = max(
                    strength(self.doc, chunk.block, starts[at], ends[at]) * qualities[at] ** 3
                    for at in range(first, min(first + 4, bisect_left(starts, chunk.end, first)))
                )
        return found

    def _from_labels(self, index: int) -> dict[int, float]:
        """What each term is worth to a block for being in what that block stands under."""
        unknown, values = [], dict[int, float]()
        for ancestor in self.doc.ancestors(index):
            if ancestor in self._labels:
                values = self._labels[ancestor]
                break
            unknown.append(ancestor)
        for ancestor in reversed(unknown):
            values = {number: min(value, _IN_OUTER_LABEL) for number, value in values.items()}
            for chunk in self.hits.chunks(ancestor)[:1]:
                for number, frequency in self.hits.frequencies(chunk).items():
                    values[number] = max(values.get(number, 0), _IN_LABEL * min(frequency, 1))
            self._labels[ancestor] = values
        return values

    def _pairs(self, chunk: Span) -> float:
        """The bonus for terms that stand together, most when in the query's order."""
        best: dict[tuple[int, int], float] = {}
        for (_, end, one), (start, _, other) in pairwise(sorted(self.hits.within(chunk))):
            if one != other and start >= end:
                between = len(self.doc.visible(end, start))
                closeness = 1.0 if between <= 3 else 0.6 if between <= 12 else 0.3 * (between < 40)
                key = (min(one, other), max(one, other))
                best[key] = max(best.get(key, 0.0), closeness * (1.0 if other == one + 1 else 0.5))
        weights = self.weights
        return _PAIR * sum(min(weights[a], weights[b]) * value for (a, b), value in best.items())
