"""A page's characters as PDFium gives them: their text, boxes and type."""

import math
import re
import unicodedata
from array import array
from collections import Counter, deque
from collections.abc import Sequence
from ctypes import c_double, c_int, create_string_buffer
from functools import cache, partial
from itertools import compress, repeat
from operator import neg, or_
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from ...text import one_line
from .lines import UNREADABLE

# PDFium puts this for a hyphen that ends a line, and leaves out the line break.
LINE_END_HYPHEN = "\ufffe"
_FIXED_PITCH = 1
_MONOSPACED_NAME = rb"(?i)cour|mono|monl|consol|menlo|[cs][mf]tt"
# Word writes bullets and tick boxes as private-use characters of its symbol fonts.
_SYMBOLS = dict(zip("\uf0b7\uf0a7\uf0fc\uf0fb\uf0fe\uf0fd\uf0a8", "••✓✗☑☒☐", strict=True))
_LIGATURES = {char: unicodedata.normalize("NFKC", char) for char in "ﬀﬁﬂﬃﬄﬅﬆ"}
# A soft hyphen that is among a page's glyphs is drawn.
_PLAIN = str.maketrans({**_SYMBOLS, **_LIGATURES, "\xad": "-", LINE_END_HYPHEN: "-"})
# TeX's bitmap fonts have their ligatures at control codes.
_TEX_LIGATURES = {11: "ff", 12: "fi", 14: "ffi", 15: "ffl", 27: "ff", 28: "fi", 29: "fl", 30: "ffi"}
_FEWEST_WORDS_BY_CODES = 8
# Control codes, and private-use characters, whose meaning only their font knows.
_UNREADABLE = f"[\0-\x08\x0b\x0c\x0e-\x1f\ue000-\uf8ff{UNREADABLE}]"
_UNREADABLE_RUN = f"{_UNREADABLE}(?: ?{_UNREADABLE})*"


class Style(NamedTuple):
    baseline: float
    size: float
    is_monospaced: bool


class Boxes(NamedTuple):
    lefts: list[float]
    bottoms: list[float]
    rights: list[float]
    tops: list[float]


class Characters:
    """Each call to PDFium costs a microsecond, so callers ask about few of the characters."""

    def __init__(self, text_page: Any) -> None:
        self._handle = text_page.raw
        count = text_page.count_chars()
        self.text: str = text_page.get_text_range(errors="replace") if count > 0 else ""
        if len(self.text) != count:  # That text leaves out control codes and joins surrogates.
            codes = map(pdfium.FPDFText_GetUnicode, repeat(self._handle), range(count))
            self.text = "".join([chr(min(code, 0x10FFFF)) for code in codes])
            self.text = re.sub("\x02", lambda it: self._hyphen_or_code(it.start()), self.text)
        # How the page must be turned for most of its text to be upright.
        angles = (self._quarter_turns(index) for index in range(0, count, count // 15 + 1))
        self.quarter_turns = Counter(angles).most_common(1)[0][0] if count > 0 else 0
        self.is_read_by_codes = False
        self._x, self._y, self._flags = c_double(), c_double(), c_int()
        self._matrix, self._font_name = pdfium.FS_MATRIX(), create_string_buffer(128)

    def _hyphen_or_code(self, index: int) -> str:
        return LINE_END_HYPHEN if pdfium.FPDFText_IsHyphen(self._handle, index) else "\x02"

    def _quarter_turns(self, index: int) -> int:
        angle: float = pdfium.FPDFText_GetCharAngle(self._handle, index)
        return round(angle / (math.pi / 2)) % 4 if angle > 0 else 0

    def boxes(self, indexes: Sequence[int]) -> Boxes:
        """Return the box of each character, as high as its font."""
        rects = (pdfium.FS_RECTF * len(indexes))()
        deque(map(pdfium.FPDFText_GetLooseCharBox, repeat(self._handle), indexes, rects), 0)
        sides = array("f", bytes(rects)).tolist()
        boxes = Boxes(sides[::4], sides[3::4], sides[2::4], sides[1::4])
        for _ in range(self.quarter_turns):
            lefts, rights = list(map(neg, boxes.tops)), list(map(neg, boxes.bottoms))
            boxes = Boxes(lefts, boxes.lefts, rights, boxes.rights)
        return boxes

    def style(self, index: int) -> Style:
        handle, matrix = self._handle, self._matrix
        pdfium.FPDFText_GetCharOrigin(handle, index, self._x, self._y)
        pdfium.FPDFText_GetMatrix(handle, index, matrix)
        size = abs(pdfium.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
        x, y = self._x.value, self._y.value
        baseline = round((y, x, -y, -x)[self.quarter_turns], 2)
        return Style(baseline, size if 0.1 < size < 1e6 else 1.0, self.is_monospaced(index))

    def is_monospaced(self, index: int) -> bool:
        name = self._font_name
        if not pdfium.FPDFText_GetFontInfo(self._handle, index, name, len(name), self._flags):
            return False
        return bool(self._flags.value & _FIXED_PITCH) or _is_monospaced(name.value)

    def mark_unreadable(self, firsts: list[int], lasts: list[int]) -> None:
        """Replace the glyphs whose font does not say what they are. PDFium gives their codes."""
        is_unmapped = partial(pdfium.FPDFText_HasUnicodeMapError, self._handle)
        ends = map(or_, map(is_unmapped, firsts), map(is_unmapped, lasts))
        suspects = list(compress(zip(firsts, lasts, strict=True), ends))
        words = (self.text[first : last + 1] for first, last in suspects)
        readable = sum(bool(re.fullmatch(r"[A-Z]?[a-z]*[aeiou][a-z]*[,.]?", it)) for it in words)
        self.is_read_by_codes = readable >= max(_FEWEST_WORDS_BY_CODES, 0.4 * len(suspects))
        if suspects and not self.is_read_by_codes:
            letters = list(self.text)
            for first, last in suspects:
                for index in filter(is_unmapped, range(first, last + 1)):
                    letters[index] = UNREADABLE
            self.text = "".join(letters)

    def plain(self, start: int, end: int) -> str:
        return self.plain_letters(self.text[start:end])

    def plain_letters(self, text: str) -> str:
        """Return the text with ligatures as letters. Others, such as `²`, keep their meaning."""
        if text.isascii() and text.isprintable():
            return text
        if self.is_read_by_codes:
            text = text.translate(_TEX_LIGATURES)
        text = text.translate(_PLAIN)
        if text.isprintable() and UNREADABLE not in text:
            return text
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return one_line(re.sub(_UNREADABLE_RUN, UNREADABLE, text))


@cache
def _is_monospaced(font_name: bytes) -> bool:
    return bool(re.search(_MONOSPACED_NAME, font_name))
