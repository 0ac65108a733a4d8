"""Putting a page's lines together as paragraphs and code."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from ..build.inline import Inline, Span
from .lines import COLUMN_GAP, Line, Word

# In multiples of the type's size.
_CHARACTER_WIDTH = 0.55
_WIDEST_LINE = 200
# The dots that lead to a page number cost a token each.
_LEADER = re.compile(r" ?(?:\. ){5,}\.? ?|\.{10,}")


def join_hyphenated(pages: list[list[Line]]) -> None:
    """Mend the words that line ends have split. The rest of the file tells which keep a hyphen."""
    lines = [line for page in pages for line in page]
    splits = [
        (line, following)
        for line, following in pairwise(lines)
        if line.words[-1].text.endswith(("-", "\u2010"))
        and line.words[-1].text[-3:-1].isalpha()
        and following.words[0].text[0].islower()
        and not (line.is_monospaced or _has_columns(following))
    ]
    # A half of a split word does not count as a word that the file uses.
    spelled = Counter(" ".join([line.text for line in lines] if splits else ()).lower().split())
    spelled -= Counter(following.words[0].text.split()[0].lower() for _, following in splits)
    known = set(map(_bare, spelled))
    for line, following in reversed(splits):
        last, first = line.words[-1], following.words[0]
        head = last.text[:-1].rpartition(" ")[2]
        tail, _, first.text = first.text.partition(" ")
        are_words = min(len(head), len(tail)) > 2 and {_bare(head), _bare(tail)} <= known
        is_compound = are_words or "-" in head or _bare(f"{head}-{tail}") in known
        keeps_hyphen = is_compound and _bare(head + tail) not in known
        last.text = last.text[:-1] + (f"-{tail}" if keeps_hyphen else tail)
        if not first.text:
            del following.words[0]
    for page in pages:
        page[:] = [line for line in page if line.words]


def _bare(word: str) -> str:
    return word.strip(".,;:!?()\"'“”‘’").lower()


def split_paragraphs(lines: list[Line]) -> Iterator[list[Line]]:
    steps = sorted(
        step for a, b in pairwise(lines) if (step := (a.baseline - b.baseline) / b.size) > 0.9
    )
    usual = min(steps[len(steps) // 4], 2.4) if steps else 1.2
    first = 0
    for number, (above, line) in enumerate(pairwise(lines), 1):
        step = (above.baseline - line.baseline) / line.size
        is_apart = not -1 < step < 1.15 * usual or abs(above.size - line.size) > 1.5
        # A table's rows are further apart than lines, but mean nothing without the first one.
        is_next_row = 0 < step < 3 and _has_columns(above) and _has_columns(line)
        if (is_apart and not is_next_row) or line.words[0].text[0] == "•":
            yield lines[first:number]
            first = number
    if lines:
        yield lines[first:]


def _has_columns(line: Line) -> bool:
    return any(b.left - a.right > COLUMN_GAP * line.size for a, b in pairwise(line.words))


def code_of(lines: list[Line]) -> str:
    """Lines of a fixed-width font, with the indents and gaps that they show."""
    margin = min(line.words[0].left for line in lines)
    rows = []
    for line in lines:
        first = line.words[0]
        width = max((first.right - first.left) / len(first.text), 1.0)
        row = ""
        for word in line.words:
            column = min(round((word.left - margin) / width), _WIDEST_LINE)
            row += " " * max(column - len(row), 1 if row else 0) + word.text
        rows.append(row)
    return "\n".join(rows)


def paragraph_of(lines: list[Line]) -> Inline:
    """A wide gap is kept as spaces, so that a table's values stay under their column's name."""
    margin = min(line.words[0].left for line in lines)
    is_table = any(map(_has_columns, lines))
    inline = Inline()
    spans: list[Span] = []
    marks = (False, "")
    for line in lines:
        start, previous = inline.length + bool(inline.length), None
        for word in line.words:
            if marks != (word.struck, word.url):
                marks = (word.struck, word.url)
                spans = _change_marks(inline, spans, word)
            gap = " " if previous else "\n"
            is_apart = word.left - (previous.right if previous else margin) > COLUMN_GAP * line.size
            if is_table and is_apart:
                column = min((word.left - margin) / (_CHARACTER_WIDTH * line.size), _WIDEST_LINE)
                width = round(column) - (inline.length - start) if previous else round(column)
                gap = " " * max(width, 2) if previous else "\n" + " " * width
            inline.separate(gap)
            inline.write(_LEADER.sub(" … ", word.text) if word.text.count(".") > 5 else word.text)
            previous = word
    inline.split()
    return inline


def _change_marks(inline: Inline, spans: list[Span], word: Word) -> list[Span]:
    for span in reversed(spans):
        inline.close(span)
    spans = [Span("~~", "~~")] if word.struck else []
    if word.url and word.url not in word.text:
        spans.append(Span("[", f"]({word.url})", word.url))
    for span in spans:
        inline.open(span)
    return spans
