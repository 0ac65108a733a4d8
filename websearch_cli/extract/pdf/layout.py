"""Undo a page's layout: its columns, and the heads and feet that repeat from page to page."""

import re
from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise
from statistics import median

from .lines import COLUMN_GAP, Line, PdfPage
from .right_to_left import RIGHT_TO_LEFT

_FEWEST_COLUMN_LINES = 3
_FEWEST_WORDS_IN_PROSE = 4
_FEWEST_REPEATS = 3
# As shares of the page's height. LaTeX has wide margins, but sets its page numbers apart.
_MARGIN, _WIDE_MARGIN = 0.09, 0.2
_LONGEST_CELL = 40
_NUMBERS = r"\W{0,3}\d[\d\W]*"
_PAGE_NUMBER = r"(?i)\W*(?:page )?(\d{1,5})(?: ?(?:/|of) ?\d+)?\W*"


def with_numbers_in_rows(lines: list[Line]) -> list[Line]:
    """Some tables are drawn column by column. Move each number to the row that it is level with."""
    rows: list[Line] = []
    kept = []
    for line in lines:
        if rows and re.fullmatch(_NUMBERS, line.text):
            place = bisect_left(rows, line.baseline, key=_baseline)
            near = rows[max(place - 1, 0) : place + 1]
            level = [it for it in near if abs(it.baseline - line.baseline) < 0.7 * it.size]
            # Beside a label of two lines, a row's numbers stay together.
            row = max(level, key=lambda it: len(it.words), default=None)
            if row and line.words[0].left - row.words[-1].right > COLUMN_GAP * row.size:
                row.words += line.words
                continue
        kept.append(line)
        if len(line.words[0].text) < _LONGEST_CELL:
            insort(rows, line, key=_baseline)
    return kept


def _baseline(line: Line) -> float:
    return line.baseline


def in_column_order(lines: list[Line]) -> list[Line]:
    """Most files draw one column after the other. Reorder those that do not."""
    starts = Counter(
        round(word.left) for line in lines for word in line.words if word.text.count(" ") >= 3
    )
    gutters = sorted(left for left, count in starts.most_common(4) if count >= _FEWEST_COLUMN_LINES)
    for gutter in reversed(gutters[1:]):
        groups = groupby(lines, key=partial(_crosses, gutter - 1))
        lines = [
            line
            for crosses, group in groups
            for line in (group if crosses else _two_columns(list(group), gutter - 1))
        ]
    return lines


def _crosses(x: float, line: Line) -> bool:
    return any(word.left < x < word.right for word in line.words)


def _two_columns(lines: list[Line], x: float) -> list[Line]:
    left, right = [], []
    for line in lines:
        if words := [word for word in line.words if word.left < x]:
            left.append(replace(line, words=words))
        if words := [word for word in line.words if word.left >= x]:
            right.append(replace(line, words=words))
    if not (_is_prose(left) and _is_prose(right)):
        return lines
    # A table whose cells wrap is drawn cell by cell, so it changes sides only now and then.
    is_interleaved = len(left) + len(right) - len(lines) >= _FEWEST_COLUMN_LINES
    changes = sum((a.words[0].left < x) != (b.words[0].left < x) for a, b in pairwise(lines))
    if not (is_interleaved or changes == 1 or changes > len(lines) / 2):
        return lines
    if changes == 1 and not is_interleaved and abs(left[0].baseline - right[0].baseline) > 50:
        return lines
    return right + left if re.search(RIGHT_TO_LEFT, right[0].text) else left + right


def _is_prose(lines: list[Line]) -> bool:
    """Tell a column of text from one of a table: its lines are full, and its sentences run on."""
    if len(lines) < _FEWEST_COLUMN_LINES or any(line.is_monospaced for line in lines):
        return False
    widths = [line.words[0].right - line.words[0].left for line in lines]
    runs_on = sum(not re.match(r"[A-Z\d\W]", line.words[0].text) for line in lines)
    return (
        median(len(line.words[0].text.split()) for line in lines) >= _FEWEST_WORDS_IN_PROSE
        and median(widths) > 0.75 * max(widths)
        and runs_on >= len(lines) / 3
    )


def drop_running_heads(pages: list[PdfPage]) -> None:
    """Drop the lines in the margins that count the pages, or that an earlier page has too."""
    margins = [
        (page, line, list(_signs(line, number, is_far_out)))
        for number, page in enumerate(pages)
        for line, is_far_out in _margin_lines(page)
    ]
    counts = Counter(sign for _, _, signs in margins for sign in signs)
    fewest = max(min(_FEWEST_REPEATS, len(pages)), 2)
    seen = set()
    for page, line, signs in margins:
        repeated = [mark for height, mark in signs if counts[height, mark] >= fewest]
        is_numbered = any(isinstance(mark, int) for mark in repeated)
        if is_numbered or (repeated and line.text in seen):
            page.lines = [other for other in page.lines if other is not line]
        seen.add(line.text)


def _margin_lines(page: PdfPage) -> Iterator[tuple[Line, bool]]:
    """Yield the outermost lines that stand apart from the text, and whether they are far out."""
    if len(page.lines) < 2:
        return
    body_size, height = median(line.size for line in page.lines), page.top - page.bottom
    upwards = sorted(page.lines, key=_baseline)
    for edge, lines in ((page.bottom, upwards), (page.top, upwards[::-1])):
        gaps = (abs(a.baseline - b.baseline) > 1.7 * body_size for a, b in pairwise(lines[:4]))
        count = next((count for count, is_wide in enumerate(gaps, 1) if is_wide), 0)
        for line in lines[:count]:
            distance = abs(edge - line.baseline)
            if distance < _WIDE_MARGIN * height and line.size < 1.25 * body_size:
                yield line, distance < _MARGIN * height


def _signs(line: Line, page: int, is_far_out: bool) -> Iterator[tuple[int, str | int]]:
    """Yield what the line would have in common with others of its kind, with its height."""
    height = round(line.baseline / 3)
    if is_far_out:
        yield height, line.text
    ends = [line.words[0].text, line.words[-1].text]
    numbers = {found[1] for text in ends if (found := re.fullmatch(_PAGE_NUMBER, text))}
    if is_far_out:
        numbers.update(re.findall(r"^\d{1,5}\b|\b\d{1,5}(?=(?: ?(?:/|of) ?\d+)?$)", line.text))
    yield from ((height, int(number) - page) for number in numbers)
