"""Every place that holds an exact text, its definition first."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache, partial
from itertools import filterfalse, islice

from ..models.selection import Passages
from ..text import clip, one_line, plural
from . import definitions
from .excerpt.builder import ExcerptBuilder
from .excerpt.split import split
from .index import LABELS, Check, DocumentIndex, Scope, Span, by_start
from .query.matching import literal_pattern
from .query.passages import body, introduction, is_label

# More places than this are listed in parts, with an offset.
_MOST_PLACES = 300
_MOST_DEFINITIONS = 5
_DEFINITION_CHARS = 1200
_PLACE_CHARS = 160
_MARKDOWN_SOURCES = ("html", "markdown", "pdf", "site")
# Publishing tools curl quotes, and a Markdown file may write a sign as an entity.
_SPELLINGS = {
    **dict.fromkeys("'‘’", "['‘’]"),
    **dict.fromkeys('"“”', '["“”]'),
    "&": "&(?:amp;)?",
    "<": "(?:<|&lt;)",
    ">": "(?:>|&gt;)",
}


def find(
    doc: DocumentIndex, scope: Scope, text: str, check: Check, *, links: bool, continued: bool
) -> Passages | None:
    """The places with their count, or None if there are none."""
    count, places, defining = 0, list[tuple[int, int]](), list[tuple[float, int, int]]()
    for match in _matches(doc, scope, text):
        check()
        start, end = match.span()
        count += 1
        if len(places) <= _MOST_PLACES:
            places.append((start, end))
        # An earlier part has shown the definition.
        if not continued and (strength := _defines(doc, start, end)) >= definitions.DEFINES:
            defining.append((-strength, start, end))
    if not count:
        return None
    builder, parts = ExcerptBuilder(doc, links=links), _Parts(doc, scope)
    for strength, start, end in sorted(defining)[:_MOST_DEFINITIONS]:
        if strength <= 0.8 * min(defining)[0]:
            for span in parts.definition(start, end):
                # Were these left out, the list would have to start again from the top.
                builder.add([span], len(builder.steps), group=0, offset=places[0][0] or None)
    for start, end in places[:_MOST_PLACES]:
        check()
        offset = start if builder.steps else None
        builder.add(parts.place(start, end), len(builder.steps), offset=offset)
    where = " from this offset on" if continued else ""
    header = f'["{clip(one_line(text), 60)}" occurs {plural(count, "time")}{where}]\n\n'
    rest = places[_MOST_PLACES][0] if count > _MOST_PLACES else None
    return Passages(tuple(builder.steps), header, rest)


def _matches(doc: DocumentIndex, scope: Scope, text: str) -> Iterator[re.Match[str]]:
    haystack = doc.masked
    if text == text.lower() and not text.startswith("-"):
        haystack = haystack.replace("İ", "i").lower()
    is_plain = doc.document.source in ("code", "text", "json")
    pattern = ""
    for piece in re.findall(r"\s+|[^\W_]+|.", text.strip() or text):
        if piece.isspace():
            # A line may wrap at any space, and go on after a quotation's margin.
            pattern += r"\s++" if is_plain else rf"{_markup()}(?: *+\n(?: *+>){{1,9}})?\s++"
        elif is_plain:
            pattern += re.escape(piece)
        else:
            pattern += _markup(before=piece) if pattern else ""
            pattern += _SPELLINGS.get(piece) or re.escape(piece)
    matches = re.compile(pattern).finditer(haystack, *scope)
    if text.strip("|#*`- ") or doc.document.source not in _MARKDOWN_SOURCES:
        return matches
    marks_of = cache(partial(_marks, doc))

    def is_markup(match: re.Match[str]) -> bool:
        index, start = doc.block_at(match.start()), match.start()
        if match[0] == "|" and doc.blocks[index].kind in ("table", "row"):
            return doc.text[start - 1 : start] != "\\"  # One that a cell holds is escaped.
        return any(first <= start < end for first, end in marks_of(index))

    return filterfalse(is_markup, matches)


def _marks(doc: DocumentIndex, index: int) -> list[tuple[int, int]]:
    """Where the signs stand that mark out a heading, term, list item, table or code block."""
    text, block = doc.text, doc.blocks[index]
    if block.inner:
        return [(block.start, block.inner[0]), (block.inner[1], block.end)]
    if block.kind == "table":
        rule = re.compile(r"\n[ >]*+[-|: ]++(?=\n|\Z)").search(text, block.start, block.end)
        return [rule.span()] if rule else []
    if block.kind not in (*LABELS, "item"):
        return []
    if bold := re.compile(r"[ >↳]*\*\*(.+)\*\*").fullmatch(text, block.start, block.end):
        return [(block.start, bold.start(1)), (bold.end(1), block.end)]
    marker = re.compile(r"[ >]*(?:#+|[-*]) ").match(text, block.start, block.end)
    return [marker.span()] if marker else []


def _markup(before: str = "") -> str:
    """What the conversion may have put inside the text: link targets, code and emphasis marks."""
    marks = re.escape("`*\\".replace(before, ""))
    return rf"(?:\0++|[{marks}]){{0,8}}+"


def _defines(doc: DocumentIndex, start: int, end: int) -> float:
    index = doc.block_at(start)
    if not doc.blocks[index].start <= start < doc.blocks[index].end:
        return 0.0
    strength = definitions.strength(doc, index, start, end)
    if strength < definitions.DEFINES:
        return 0.0
    # --force-with-lease holds the text --force but does not define it.
    whole = re.compile(literal_pattern(doc.masked[start:end]))
    return strength if whole.match(doc.masked, start) else 0.0


class _Parts:
    """Finds the sentences or lines around a match."""

    def __init__(self, doc: DocumentIndex, scope: Scope) -> None:
        self.doc, self.scope = doc, scope

    def place(self, start: int, end: int) -> list[Span]:
        doc, spans = self.doc, []
        for index in range(doc.block_at(start), doc.block_at(end - 1) + 1):
            own = self._holding(index, start, end)
            if own and is_label(doc, own[0]):
                opening = next(body(doc, index, self.scope.end), own[0])
                own = [next(split(doc, opening, _PLACE_CHARS)), *own[1:]]
            is_code = doc.blocks[index].kind == "code"
            spans += [*(introduction(doc, index) if is_code else []), *own]
        return spans

    def definition(self, start: int, end: int) -> Iterator[Span]:
        doc = self.doc
        index = doc.block_at(start)
        block = doc.blocks[index]
        if block.kind in ("code", "paragraph"):
            first = self._holding(index, start, end)[0].start
            chunks = split(doc, Span(index, first, min(block.end, self.scope.end)), _PLACE_CHARS)
        else:
            chunks = body(doc, index, self.scope.end)
        length = 0
        for chunk in chunks:
            yield from split(doc, chunk, _PLACE_CHARS)
            length += chunk.end - chunk.start
            if length > _DEFINITION_CHARS:
                return

    def _holding(self, index: int, start: int, end: int) -> list[Span]:
        block = self.doc.blocks[index]
        first, last = max(block.start, start - 2000), min(block.end, end + 2000)
        parts = list(split(self.doc, Span(index, first, last), _PLACE_CHARS))
        low = max(bisect_right(parts, start, key=by_start) - 1, 0)
        return list(islice(parts, low, bisect_left(parts, end, key=by_start)))
