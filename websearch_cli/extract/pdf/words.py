"""Put a page's characters together as words and lines, in the order in which they are drawn."""

import re
from bisect import bisect_left
from functools import partial
from itertools import groupby
from operator import sub

from .characters import LINE_END_HYPHEN, Characters, Style
from .lines import Line, Word
from .right_to_left import RIGHT_TO_LEFT, words_in_reading_order

_SPACES = " \t\r\n\xa0\u2000-\u200a\u202f\u3000"
_WORD = re.compile(f"[^{_SPACES}{LINE_END_HYPHEN}]+{LINE_END_HYPHEN}?|{LINE_END_HYPHEN}")
_LINE_END = re.compile(f"[\n{LINE_END_HYPHEN}]")
# An exponent may stand before punctuation, where a word's two ends do not show it.
_NUMBER_BEFORE_STOP = re.compile(r"[\w)]\d[.,;:)](?!\S)")
# In multiples of the type's size.
_NARROWEST_SPACE, _WIDEST_SPACE = 0.15, 0.9
_LEAST_SHIFT, _MOST_SHIFT = 0.1, 0.7
# How far the boxes of different fonts lie apart on one baseline.
_UNEVENNESS = 0.17


def read_lines(characters: Characters) -> list[Line]:
    words = _Words(characters)
    builder, first = _LineBuilder(), 0
    # PDFium ends lines too often, but never too seldom.
    for end in [*(it.end() for it in _LINE_END.finditer(characters.text)), len(characters.text)]:
        stop = bisect_left(words.starts, end, first)
        if stop > first:
            words.add_to(builder, first, stop)
        first = stop
    for line in builder.lines:
        line.words = [word for word in line.words if word.text]
    return [line for line in builder.lines if line.words]


class _Words:
    """The first and last character of every word. Only where they differ are the others read."""

    def __init__(self, characters: Characters) -> None:
        spans = [word.span() for word in _WORD.finditer(characters.text)]
        self.starts, self._ends = [start for start, _ in spans], [end for _, end in spans]
        lasts = [end - 1 for end in self._ends]
        characters.mark_unreadable(self.starts, lasts)
        characters.join_accents()
        self._characters = characters
        self._firsts, self._lasts = characters.boxes(self.starts), characters.boxes(lasts)
        self._gaps = list(map(sub, self._firsts.lefts[1:], self._lasts.rights))
        self._has_right_to_left = bool(re.search(RIGHT_TO_LEFT, characters.text))

    def add_to(self, builder: "_LineBuilder", first: int, stop: int) -> None:
        """Add the words that PDFium takes for a line."""
        characters, start, end = self._characters, self.starts[first], self._ends[stop - 1]
        style, text = characters.style(start), characters.text[start:end]
        if self._has_right_to_left and re.search(RIGHT_TO_LEFT, text):
            builder.start(Line(*style, words_in_reading_order(characters, start, end, style.size)))
            return
        whole = self._word(first, stop)
        is_new = not builder.continues_line(whole, style)
        is_even = self._is_even(first, stop, style.size) and not _NUMBER_BEFORE_STOP.search(text)
        if is_new and is_even:
            is_monospaced = all(map(characters.is_monospaced, self.starts[first:stop]))
            line = Line(style.baseline, style.size, is_monospaced, [whole])
            line.split = partial(self._split, first, stop)
            if max(self._gaps[first : stop - 1], default=0) > _WIDEST_SPACE * style.size:
                line.split_words()
            builder.start(line)
            return
        for index in range(first, stop):
            for place, (word, its_style) in enumerate(self._pieces(index, style.size)):
                if is_new and index == first and not place:
                    builder.start(Line(*its_style, [word]))
                else:
                    builder.extend(word, its_style, is_attached=place > 0)

    def _is_even(self, first: int, stop: int, size: float) -> bool:
        """Return True if none of these words begins or ends raised or lowered."""
        tops = self._firsts.tops[first:stop] + self._lasts.tops[first:stop]
        bottoms = self._firsts.bottoms[first:stop] + self._lasts.bottoms[first:stop]
        return max(tops) - min(tops) < _UNEVENNESS * size > max(bottoms) - min(bottoms)

    def _word(self, first: int, stop: int) -> Word:
        text = self._characters.plain(self.starts[first], self._ends[stop - 1])
        return Word(text, self._firsts.lefts[first], self._lasts.rights[stop - 1])

    def _split(self, first: int, stop: int) -> list[Word]:
        return [word for index in range(first, stop) if (word := self._word(index, index + 1)).text]

    def _pieces(self, index: int, size: float) -> list[tuple[Word, Style]]:
        """Return the parts of a word that are each in one type."""
        characters, start, end = self._characters, self.starts[index], self._ends[index]
        may_hide_exponent = _NUMBER_BEFORE_STOP.search(characters.text, start, end)
        if self._is_even(index, index + 1, size) and not may_hide_exponent:
            return [(self._word(index, index + 1), characters.style(start))]
        boxes, pieces = characters.boxes(range(start, end)), []
        for style, group in groupby(range(start, end), key=characters.style):
            indexes = list(group)
            left, right = boxes.lefts[indexes[0] - start], boxes.rights[indexes[-1] - start]
            pieces.append((Word(characters.plain(indexes[0], indexes[-1] + 1), left, right), style))
        return pieces


class _LineBuilder:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        # `^` or `_` while the text is raised or lowered.
        self._script = ""

    def start(self, line: Line) -> None:
        if line.words:
            self.lines.append(line)
            self._script = ""

    def continues_line(self, word: Word, style: Style) -> bool:
        """PDFium also ends a line around an exponent or an index, and between short cells."""
        if not self.lines:
            return False
        line = self.lines[-1]
        size = max(line.size, style.size)
        shift, gap = abs(style.baseline - line.baseline), word.left - line.words[-1].right
        return gap > -size and shift < (_MOST_SHIFT if gap < size else _LEAST_SHIFT) * size

    def extend(self, word: Word, style: Style, *, is_attached: bool) -> None:
        line, previous = self.lines[-1], self._script
        line.split_words()
        last = line.words[-1]
        line.is_monospaced &= style.is_monospaced
        if style.size > 1.1 * line.size and len(line.words) == 1:  # It began with a small mark.
            line.baseline, line.size = style.baseline, style.size
        shift = (style.baseline - line.baseline) / line.size
        touches = is_attached or -line.size < word.left - last.right < _NARROWEST_SPACE * line.size
        is_smaller = style.size < 0.9 * line.size
        is_shifted = _LEAST_SHIFT < abs(shift) < _MOST_SHIFT and (is_smaller or shift > 0.25)
        self._script = ("^" if shift > 0 else "_") if is_shifted and (touches or previous) else ""
        is_ordinal = word.text in ("st", "nd", "rd", "th")
        if self._script not in ("", previous) and not is_ordinal and re.search(r"\w", word.text):
            word.text = self._script + word.text
        would_extend_script = previous and not self._script and word.text[:1].isdigit()
        if (is_attached or (touches and (self._script or previous))) and not would_extend_script:
            last.text += word.text
            last.right = word.right
        else:
            line.words.append(word)
