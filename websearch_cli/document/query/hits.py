"""One document's hits for a query, and the chunks that they fall in."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from math import log

from ..excerpt.split import CHUNK_CHARS, split
from ..index import Span, by_start, scope_around
from .matching import Scanner
from .terms import Term

# The length of an ordinary chunk, since many paragraphs are shorter than the limit.
USUAL_CHARS = 350
# Once rarer terms have led to this many chunks, a common word leads to no more.
_ENOUGH_CHUNKS = 600


class DocumentHits:
    def __init__(self, scanner: Scanner, terms: Sequence[Term]) -> None:
        self.doc, self.scopes, self.check = scanner.doc, scanner.scopes, scanner.check
        self.folded, self.terms = scanner.folded, terms
        self.by_term = list(map(scanner.scan, terms))
        # For each term, about how many chunks hold it.
        self.spread = [len({at // USUAL_CHARS for at in hits.starts}) for hits in self.by_term]
        self._chunks: dict[int, list[Span]] = {}
        self._frequencies: dict[Span, dict[int, float]] = {}

    def candidates(self) -> list[Span]:
        """The chunks worth scoring: those that hold a name, or one of the rarer words."""
        found: dict[Span, None] = {}
        for number in sorted(range(len(self.terms)), key=self.spread.__getitem__):
            is_needed = len(found) < _ENOUGH_CHUNKS // 6 or self.terms[number].is_name
            if is_needed or len(found) + self.spread[number] <= _ENOUGH_CHUNKS:
                found.update(dict.fromkeys(self._chunks_with(number)))
        return list(found)

    def chunks(self, index: int) -> list[Span]:
        """The parts of a block that are ranked, as far as they lie in the scope."""
        if index not in self._chunks:
            block, chunks = self.doc.blocks[index], []
            scope = scope_around(self.scopes, block)
            whole = Span(index, max(block.start, scope.start), min(block.end, scope.end))
            for chunk in split(self.doc, whole, CHUNK_CHARS):
                self.check()
                chunks.append(chunk)
            self._chunks[index] = chunks if whole.start < whole.end else []
        return self._chunks[index]

    def frequencies(self, chunk: Span) -> dict[int, float]:
        """How often the chunk holds each term, by its number, weighted by the hits' quality."""
        if chunk not in self._frequencies:
            found = self._frequencies[chunk] = {}
            for number, (starts, _, qualities) in enumerate(self.by_term):
                first = bisect_left(starts, chunk.start)
                if own := qualities[first : bisect_left(starts, chunk.end, first)]:
                    # Many poor matches do not add up to a good one.
                    found[number] = min(sum(own), max(own) * (1 + log(len(own)) * max(own)))
        return self._frequencies[chunk]

    def within(self, span: Span) -> Iterator[tuple[int, int, int]]:
        """The start, end and term number of each hit."""
        for number, (starts, ends, _) in enumerate(self.by_term):
            for place in range(bisect_left(starts, span.start), bisect_left(starts, span.end)):
                yield starts[place], ends[place], number

    def _chunks_with(self, number: int) -> Iterator[Span]:
        starts, place = self.by_term[number].starts, 0
        while place < len(starts):
            self.check()
            chunks = self.chunks(self.doc.block_at(starts[place]))
            before = bisect_right(chunks, starts[place], key=by_start)
            if before and starts[place] < chunks[before - 1].end:
                yield chunks[before - 1]
                place = bisect_left(starts, chunks[before - 1].end, place)
            else:  # Between blocks.
                place += 1
