"""Put a line of Arabic or Hebrew in reading order, from where its glyphs stand.

PDFium's own order has ligatures backwards, and the spaces around Latin words on the wrong side.
"""

import re
from bisect import bisect_left
from itertools import groupby, pairwise
from unicodedata import combining

from .characters import Characters
from .lines import Word

_LETTERS = "\u05d0-\u05f2\u0620-\u065f\u066e-\u06d3\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = f"[{_LETTERS}]"
_LAM = "\u0644"
_NARROWEST_SPACE = 0.15


def words_in_reading_order(characters: Characters, start: int, end: int, size: float) -> list[Word]:
    glyphs = _with_spaces(_glyphs(characters, start, end), size)
    kinds = "".join(map(_kind, glyphs))
    # Within the line's main direction, a stretch of the other direction reads the other way.
    if kinds.count("R") >= kinds.count("L") / 2:
        glyphs, kinds = glyphs[::-1], kinds[::-1]
        inner = r"(?:D+(?:\.D+)* ?)?L(?:[^R]*L)?|D+(?:\.D+)*"
    else:
        inner = r"R[^L]*R"
    for stretch in re.finditer(inner, kinds):
        glyphs[stretch.start() : stretch.end()] = glyphs[stretch.start() : stretch.end()][::-1]
    words = []
    for is_space, group in groupby(glyphs, key=lambda it: it.text.isspace()):
        if not is_space:
            parts = list(group)
            text = characters.plain_letters("".join(part.text for part in parts))
            words.append(Word(text, min(it.left for it in parts), max(it.right for it in parts)))
    return words


def _glyphs(characters: Characters, start: int, end: int) -> list[Word]:
    """Return the glyphs from left to right, each with its vowel marks."""
    boxes = characters.boxes(range(start, end))
    drawn = zip(characters.text[start:end], zip(*boxes, strict=True), strict=True)
    visible = ((char, box) for char, box in drawn if not char.isspace())
    glyphs: list[Word] = []
    marks: list[Word] = []
    # The letters of a ligature share one box.
    for (left, _, right, _), group in groupby(visible, key=lambda it: it[1]):
        text = "".join(char for char, _ in group)
        is_backwards = re.match(RIGHT_TO_LEFT, text) and text[0] != _LAM
        glyph = Word(text[::-1] if is_backwards else text, left, right)
        (marks if all(map(combining, text)) else glyphs).append(glyph)
    glyphs.sort(key=lambda it: it.middle)
    for mark in marks if glyphs else ():
        after = bisect_left(glyphs, mark.middle, key=lambda it: it.right)
        glyphs[min(after, len(glyphs) - 1)].text += mark.text
    return glyphs


def _with_spaces(glyphs: list[Word], size: float) -> list[Word]:
    spaced = glyphs[:1]
    for before, glyph in pairwise(glyphs):
        if glyph.left - before.right > _NARROWEST_SPACE * size:
            spaced.append(Word(" ", before.right, glyph.left))
        spaced.append(glyph)
    return spaced


def _kind(glyph: Word) -> str:
    """Return R or L for a letter of that direction, D for a digit, `.` for what joins digits."""
    first = glyph.text[0]
    if re.match(RIGHT_TO_LEFT, first):
        return "R"
    if first.isalnum():
        return "D" if first.isdigit() else "L"
    return "." if first in ".,:/-" else " "
