"""A page's characters as PDFium gives them: their text, boxes and type."""

import math
import re
import unicodedata
from array import array
from collections import Counter, deque
from collections.abc import Sequence
from ctypes import PYFUNCTYPE, byref, c_double, c_int, c_ulong, cast, create_string_buffer, sizeof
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
# TeX's older fonts draw an accent, and then the letter under it.
_ACCENTS = dict(
    zip("¨´`ˆ˜ˇ˘˚¸", "\u0308\u0301\u0300\u0302\u0303\u030c\u0306\u030a\u0327", strict=True)
)
# Control codes, and private-use characters, whose meaning only their font knows.
_UNREADABLE = f"[\0-\x08\x0b\x0c\x0e-\x1f\ue000-\uf8ff{UNREADABLE}]"
_UNREADABLE_RUN = f"{_UNREADABLE}(?: ?{_UNREADABLE})*"


def _unchecked(function: Any) -> Any:
    """Return the function without ctypes' conversion of arguments, which is most of its cost.

    It then takes only integers, ctypes' own values and `byref`.
    """
    bare: Any = cast(function, PYFUNCTYPE(function.restype))
    bare.argtypes = None
    return bare


_get_box = _unchecked(pdfium.FPDFText_GetLooseCharBox)
_get_origin = _unchecked(pdfium.FPDFText_GetCharOrigin)
_get_matrix = _unchecked(pdfium.FPDFText_GetMatrix)
_get_font_size = _unchecked(pdfium.FPDFText_GetFontSize)
_get_font = _unchecked(pdfium.FPDFText_GetFontInfo)
_is_unmapped = _unchecked(pdfium.FPDFText_HasUnicodeMapError)
_FONT_NAME_SIZE = c_ulong(128)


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
    """Calls to PDFium are most of the cost, so callers ask about few of the characters."""

    def __init__(self, text_page: Any) -> None:
        self._handle = byref(text_page.raw.contents)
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
        self._matrix = pdfium.FS_MATRIX()
        self._font_name = create_string_buffer(_FONT_NAME_SIZE.value)

    def _hyphen_or_code(self, index: int) -> str:
        return LINE_END_HYPHEN if pdfium.FPDFText_IsHyphen(self._handle, index) else "\x02"

    def _quarter_turns(self, index: int) -> int:
        angle: float = pdfium.FPDFText_GetCharAngle(self._handle, index)
        return round(angle / (math.pi / 2)) % 4 if angle > 0 else 0

    def boxes(self, indexes: Sequence[int]) -> Boxes:
        """Return the box of each character, as high as its font."""
        rects = (pdfium.FS_RECTF * len(indexes))()
        places = map(byref, repeat(rects), range(0, sizeof(rects), sizeof(pdfium.FS_RECTF)))
        deque(map(_get_box, repeat(self._handle), indexes, places), 0)
        sides = array("f", bytes(rects)).tolist()
        boxes = Boxes(sides[::4], sides[3::4], sides[2::4], sides[1::4])
        for _ in range(self.quarter_turns):
            lefts, rights = list(map(neg, boxes.tops)), list(map(neg, boxes.bottoms))
            boxes = Boxes(lefts, boxes.lefts, rights, boxes.rights)
        return boxes

    def style(self, index: int) -> Style:
        handle, matrix = self._handle, self._matrix
        _get_origin(handle, index, byref(self._x), byref(self._y))
        _get_matrix(handle, index, byref(matrix))
        size = abs(_get_font_size(handle, index)) * math.hypot(matrix.c, matrix.d)
        x, y = self._x.value, self._y.value
        baseline = round((y, x, -y, -x)[self.quarter_turns], 2)
        return Style(baseline, size if 0.1 < size < 1e6 else 1.0, self.is_monospaced(index))

    def is_monospaced(self, index: int) -> bool:
        name = self._font_name
        if not _get_font(self._handle, index, name, _FONT_NAME_SIZE, byref(self._flags)):
            return False
        return bool(self._flags.value & _FIXED_PITCH) or _is_monospaced(name.value)

    def mark_unreadable(self, firsts: list[int], lasts: list[int]) -> None:
        """Replace the glyphs whose font does not say what they are. PDFium gives their codes."""
        is_unmapped = partial(_is_unmapped, self._handle)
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

    def join_accents(self) -> None:
        """Make a combining mark of each accent that is drawn over the next letter."""
        self.text = re.sub(f"[{''.join(_ACCENTS)}][A-Za-zı]", self._accented, self.text)

    def _accented(self, pair: re.Match[str]) -> str:
        lefts, _, rights, _ = self.boxes(range(*pair.span()))
        accent, letter = pair[0][0], pair[0][1]
        is_over = lefts[1] < (lefts[0] + rights[0]) / 2 < rights[1]
        return letter.replace("ı", "i") + _ACCENTS[accent] if is_over else pair[0]

    def plain(self, start: int, end: int) -> str:
        return self.plain_letters(self.text[start:end])

    def plain_letters(self, text: str) -> str:
        """Return the text with ligatures as letters. Others, such as `²`, keep their meaning."""
        if text.isascii() and text.isprintable():
            return text
        if self.is_read_by_codes:
            text = text.translate(_TEX_LIGATURES)
        text = unicodedata.normalize("NFC", text.translate(_PLAIN))
        if text.isprintable() and UNREADABLE not in text:
            return text
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return one_line(re.sub(_UNREADABLE_RUN, UNREADABLE, text))


@cache
def _is_monospaced(font_name: bytes) -> bool:
    return bool(re.search(_MONOSPACED_NAME, font_name))
