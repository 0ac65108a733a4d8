"""Every place that holds an exact text, its definition first."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import accumulate, chain, filterfalse, islice, zip_longest
from typing import NamedTuple

from ..models.selection import Passages, Scope
from ..text import clip, one_line, plural
from . import definitions
from .excerpt.builder import LAST_GROUP, ExcerptBuilder
from .excerpt.labels import body, is_label, labels_above, text_under
from .excerpt.split import split
from .index import LABELS, Check, DocumentIndex, Span, by_start, scope_around
from .query.matching import literal_pattern

# More places than this are listed in parts, with an offset.
_MOST_PLACES = 300
_MOST_DEFINITIONS = 5
_DEFINITION_CHARS = 1200
_PLACE_CHARS = 160
# Publishing tools curl quotes, and a Markdown file may write a sign as an entity.
_SPELLINGS = {
    **dict.fromkeys("'‘’", "['‘’]"),
    **dict.fromkeys('"“”', '["“”]'),
    "&": "&(?:amp;)?",
    "<": "(?:<|&lt;)",
    ">": "(?:>|&gt;)",
}


class _Addition(NamedTuple):
    spans: list[Span]
    group: int
    # Where the list must start again if this is left out.
    offset: int


def find(
    doc: DocumentIndex,
    scopes: Sequence[Scope],
    texts: Sequence[str],
    check: Check,
    *,
    links: bool,
    continued: bool,
) -> tuple[Passages, list[str]]:
    """The places that hold each text, with their counts, and the texts that are absent."""
    counts, turns, rests = [], [], []
    for number, text in enumerate(texts):
        count, places, defining = 0, list[Scope](), list[tuple[float, Scope]]()
        for match in _matches(doc, scopes, text):
            check()
            count, place = count + 1, Scope(*match.span())
            if len(places) <= _MOST_PLACES:
                places.append(place)
            # An earlier part has shown the definition.
            if not continued and (strength := _defines(doc, *place)):
                defining.append((-strength, place))
        counts.append(count)
        rests += [place.start for place in places[_MOST_PLACES:]]
        group, own = min(number, LAST_GROUP - 1), []
        for strength, place in sorted(defining)[:_MOST_DEFINITIONS]:
            if strength <= 0.8 * min(defining)[0]:
                steps = _definition(doc, scopes, place)
                own += [_Addition(spans, group, places[0].start) for spans in steps]
        for place in places[:_MOST_PLACES]:
            check()
            own.append(_Addition(_around(doc, scopes, place), LAST_GROUP, place.start))
        turns.append(own)
    # The texts take turns, so that a common one cannot crowd out a rare one.
    additions = [each for turn in zip_longest(*turns) for each in turn if each]
    rest = min(rests, default=None)
    if continued:
        additions.sort(key=lambda addition: addition.offset)
    offsets = list(accumulate([*rests, *(each.offset for each in reversed(additions))], min))
    builder = ExcerptBuilder(doc, links=links)
    for (spans, group, _), offset in zip(additions, reversed(offsets), strict=False):
        check()
        builder.add(spans, len(builder.steps), group, offset or None if builder.steps else None)
    where = " from this offset on" if continued else ""
    header = "".join(
        f'["{clip(one_line(text), 60)}" occurs {plural(count, "time")}{where}]\n'
        for text, count in zip(texts, counts, strict=True)
    )
    absent = [text for text, count in zip(texts, counts, strict=True) if not count]
    return Passages(tuple(builder.steps), f"{header}\n", rest), absent


def absent_texts(doc: DocumentIndex, texts: Sequence[str]) -> list[str]:
    return [text for text in texts if not any(_matches(doc, [doc.whole], text))]


def _matches(doc: DocumentIndex, scopes: Sequence[Scope], text: str) -> Iterator[re.Match[str]]:
    haystack = doc.masked
    if text == text.lower() and not text.startswith("-"):
        haystack = haystack.replace("İ", "i").lower()
    pattern = ""
    for piece in re.findall(r"\s+|[^\W_]+|.", text.strip() or text):
        if piece.isspace():
            # A line may wrap at any space, and go on after a quotation's margin.
            pattern += r"\s++" if doc.is_plain else rf"{_markup()}(?: *+\n(?: *+>){{1,9}})?\s++"
        elif doc.is_plain:
            pattern += re.escape(piece)
        else:
            pattern += _markup(before=piece) if pattern else ""
            pattern += _SPELLINGS.get(piece) or re.escape(piece)
    matches = chain.from_iterable(re.compile(pattern).finditer(haystack, *s) for s in scopes)
    if text.strip("|#*`- ") or doc.document.syntax != "markdown":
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


def _around(doc: DocumentIndex, scopes: Sequence[Scope], place: Scope) -> list[Span]:
    """The sentences or lines that hold a match, with the label above them or the text under it."""
    spans = []
    for index in range(doc.block_at(place.start), doc.block_at(place.end - 1) + 1):
        own, end = _holding(doc, index, place), scope_around(scopes, doc.blocks[index]).end
        if own and is_label(doc, own[0]):
            opening = next(body(doc, index, end), own[0])
            own = [next(split(doc, opening, _PLACE_CHARS)), *own[1:]]
        elif own and (labelled := text_under(doc, own[-1], place.end)) and labelled.start < end:
            own.append(next(split(doc, labelled, _PLACE_CHARS)))
        spans += [*labels_above(doc, index), *own]
    return spans


def _definition(doc: DocumentIndex, scopes: Sequence[Scope], place: Scope) -> Iterator[list[Span]]:
    """The steps by which the definition at this place is shown."""
    index = doc.block_at(place.start)
    block, end = doc.blocks[index], scope_around(scopes, doc.blocks[index]).end
    yield _around(doc, scopes, place)
    if block.kind in ("code", "paragraph"):
        first = _holding(doc, index, place)[0].start
        chunks = split(doc, Span(index, first, min(block.end, end)), _PLACE_CHARS)
    else:
        chunks = body(doc, index, end)
    length = 0
    for chunk in chunks:
        yield from ([part] for part in split(doc, chunk, _PLACE_CHARS))
        length += chunk.end - chunk.start
        if length > _DEFINITION_CHARS:
            return


def _holding(doc: DocumentIndex, index: int, place: Scope) -> list[Span]:
    block = doc.blocks[index]
    first, last = max(block.start, place.start - 2000), min(block.end, place.end + 2000)
    parts = list(split(doc, Span(index, first, last), _PLACE_CHARS))
    low = max(bisect_right(parts, place.start, key=by_start) - 1, 0)
    return list(islice(parts, low, bisect_left(parts, place.end, key=by_start)))
