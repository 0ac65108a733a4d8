"""The words on a PDF page and where they stand.

pypdf gives only the start of each run of text, so where a word ends is an estimate.
"""

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pypdf import PageObject
from pypdf.generic import ArrayObject, ContentStream, NameObject

from ...text import printable
from ..build.tree import Check

_MOVES = (b"Td", b"TD", b"Tm", b"T*", b"Ts")
# An operator of our own, which pypdf only passes to the visitors: move right by so many ems.
_JUMP = b"wsearch-jump"
# In thousandths of an em.
_SMALLEST_JUMP = 1000
_OPERATIONS_PER_CHECK = 500
_THICKEST_RULE = 2.0
_LONGEST_WORD = 1000


@dataclass(slots=True)
class Word:
    text: str
    left: float
    right: float
    struck: bool = False
    url: str = ""


@dataclass(slots=True)
class Line:
    baseline: float
    size: float
    is_monospaced: bool = False
    words: list[Word] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


class PageText:
    """A page's lines in the order in which they are drawn, and its thin horizontal rules."""

    def __init__(self, page: PageObject, check: Check) -> None:
        self.lines: list[Line] = []
        # The left end, right end and height of each.
        self.rules: list[tuple[float, float, float]] = []
        self._check = check
        self._operations = 0
        self._rise = 0.0
        self._pen = (0.0, 0.0)
        self._run_start = (math.inf, math.inf)
        self._x = 0.0
        self._jump = 0.0
        self._ends_line = True
        self._ends_word = True
        self._script = ""
        self._underscore_end = math.inf
        self._runs: list[str] = []
        self._form_start: int | None = None
        _split_runs(page)
        page.extract_text(
            visitor_text=self._add_run,
            visitor_operand_after=self._after,
            visitor_operand_before=self._before,
        )

    def _before(self, operator: bytes, *_: Any) -> None:
        self._operations += 1
        if self._operations % _OPERATIONS_PER_CHECK == 0:
            self._check()
        if operator == b"Do":
            self._form_start = len(self._runs)

    def _after(self, operator: bytes, operands: list[Any], matrix: list[float], _: Any) -> None:
        if operator == b"Do":
            self._form_start = None
        elif operator == _JUMP:
            self._jump += operands[0]
            self._ends_word = True
        if operator not in (b"Ts", b"m", b"l", b"re"):
            return
        numbers = [float(value) for value in operands if isinstance(value, int | float)]
        if operator == b"Ts":
            self._rise = numbers[0] if numbers else 0.0
        elif len(numbers) == 2:
            start, self._pen = self._pen, _transform(matrix, *numbers)
            if operator == b"l":
                self._add_rule(start, self._pen)
        elif len(numbers) == 4:
            x, y, width, height = numbers
            self._add_rule(_transform(matrix, x, y), _transform(matrix, x + width, y + height))

    def _add_rule(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        left, right = sorted((start[0], end[0]))
        if abs(start[1] - end[1]) <= _THICKEST_RULE < right - left:
            height = (start[1] + end[1]) / 2
            self.rules.append((left, right, height))
            self._read_underscore(left, right, height)

    def _read_underscore(self, left: float, right: float, height: float) -> None:
        """TeX's roman fonts have no underscore, so it draws a short rule on the baseline."""
        line = self.lines[-1] if self.lines else None
        if not line or len(line.words[-1].text) >= _LONGEST_WORD:
            return
        is_short = 0.2 < (right - left) / line.size < 0.7
        is_on_baseline = -0.02 < (height - line.baseline) / line.size < 0.1
        if is_short and is_on_baseline and left > line.words[-1].left:
            line.words[-1].text += "_"
            line.words[-1].right = self._underscore_end = right

    def _add_run(self, text: str, cm: list[float], tm: list[float], font: Any, size: float) -> None:
        if not text or self._repeats_form(text):
            return
        self._runs.append(text)
        x, y = _transform(cm, tm[4], tm[5])
        scale = math.hypot(tm[2], tm[3]) * math.hypot(cm[2], cm[3])
        size = abs(size) * scale or 1.0
        # Text that is shown without a move continues where the last text ended.
        if (x, y) != self._run_start and text.strip():
            self._run_start, self._x = (x, y), x
        if text.strip():
            self._x, self._jump = self._x + self._jump * size, 0.0
        widths = _Widths(font)
        for piece in re.findall(r"\S+|\s", _plain_letters(text)):
            if piece.isspace():
                self._ends_word = True
                self._ends_line |= piece == "\n"
                # A space at the start of a run is pypdf's, for the move that led here.
                self._x += widths.of(" ") * size if self._x != x or text[1:2] == " " else 0
                continue
            left, self._x = self._x, self._x + widths.of(piece) * size
            self._add_word(
                Word(piece, left, self._x), y + self._rise * scale, size, widths.is_monospaced
            )

    def _repeats_form(self, text: str) -> bool:
        """Some versions of pypdf report an embedded form's text twice: in runs, then whole."""
        start = self._form_start
        if start is None or start == len(self._runs) or len(text) < len(self._runs) - start:
            return False
        return (
            len(text) > 20
            and text.strip() == "".join(self._runs[start : start + len(text)]).strip()
        )

    def _add_word(self, word: Word, baseline: float, size: float, is_monospaced: bool) -> None:
        if self._ends_line:
            self.lines.append(Line(baseline, size, is_monospaced))
        line, previous = self.lines[-1], self._script
        line.is_monospaced &= is_monospaced
        offset = (baseline - line.baseline) / line.size
        follows = bool(line.words) and abs(word.left - line.words[-1].right) < 3 * line.size
        is_shifted = follows and (size < 0.9 * line.size or self._rise) and 0.1 < abs(offset) < 0.7
        self._script = ("^" if offset > 0 else "_") if is_shifted else ""
        if size > 1.1 * line.size and len(line.words) == 1:  # The line began with a small mark.
            line.baseline, line.size = baseline, size
        starts_script = self._script not in ("", previous) and word.text not in (
            "st",
            "nd",
            "rd",
            "th",
        )
        if starts_script and re.search(r"\w", word.text):
            word.text = self._script + word.text
        if abs(word.left - self._underscore_end) < 0.2 * size:
            self._ends_word = False
        self._underscore_end = math.inf
        runs_on = previous and not self._script and word.text[0].isdigit()
        if (
            line.words
            and not self._ends_word
            and not runs_on
            and len(line.words[-1].text) < _LONGEST_WORD
        ):
            line.words[-1].text += word.text
            line.words[-1].right = word.right
        else:
            line.words.append(word)
        self._ends_line = self._ends_word = False


class _Widths:
    """The widths of a font's characters, as fractions of its size."""

    def __init__(self, font: Any) -> None:
        font = font or {}
        self.is_monospaced = bool(
            re.search(r"(?i)cour|mono|monl|consol|menlo|[cs][mf]tt", str(font.get("/BaseFont")))
        )
        widths = font["/Widths"] if "/Widths" in font and font.get("/Subtype") != "/Type3" else []
        first = font.get("/FirstChar")
        self._widths = widths if isinstance(widths, list) else []
        self._first = first if isinstance(first, int) else 0

    def of(self, text: str) -> float:
        return sum(map(self._of_character, text))

    def _of_character(self, character: str) -> float:
        index = ord(character) - self._first
        stated = self._widths[index] if 0 <= index < len(self._widths) else 0
        if isinstance(stated, int | float) and stated > 0 and character.isascii():
            return stated / 1000
        if unicodedata.east_asian_width(character) in "WF":
            return 1.0
        if self.is_monospaced:
            return 0.6
        if character in " .,:;'!|ijlftrI()/-":
            return 0.28
        return 0.72 if character.isupper() or character in "mw" else 0.55


def _split_runs(page: PageObject) -> None:
    """Set the font again around each move. pypdf then reports each piece with its own position."""
    if page.get("/Contents") is None:
        return
    content = ContentStream(page["/Contents"].get_object(), page.pdf, "bytes")
    operations: list[Any] = []
    fonts: list[Any] = [None]
    for operation in content.operations:
        operator = operation[1]
        if operator == b"Tf":
            fonts[-1] = operation
        elif operator == b"q":
            fonts.append(fonts[-1])
        elif operator == b"Q" and len(fonts) > 1:
            fonts.pop()
        is_move = operator in _MOVES and fonts[-1] is not None
        if operator == b"TJ" and fonts[-1] is not None:
            operations += _split_at_jumps(operation, fonts[-1])
        else:
            operations += [fonts[-1], operation, fonts[-1]] if is_move else [operation]
    content.operations = operations
    page[NameObject("/Contents")] = content


def _split_at_jumps(operation: Any, font: Any) -> Iterator[Any]:
    """TeX reaches the next column by a large offset within the text. pypdf makes it one space."""
    pieces = operation[0][0] if operation[0] and isinstance(operation[0][0], list) else []
    start = 0
    for index, piece in enumerate(pieces):
        if isinstance(piece, int | float) and piece < -_SMALLEST_JUMP:
            yield from (([ArrayObject(pieces[start:index])], b"TJ"), font, ([-piece / 1000], _JUMP))
            start = index + 1
    yield ([ArrayObject(pieces[start:])], b"TJ") if start else operation


def _transform(matrix: list[float], x: float, y: float) -> tuple[float, float]:
    return matrix[0] * x + matrix[2] * y + matrix[4], matrix[1] * x + matrix[3] * y + matrix[5]


def _tex_ligature(found: re.Match[str]) -> str:
    around = found.string[max(found.start() - 1, 0) : found.end() + 1]
    is_in_word = re.search("[a-z]", around) and around[-1] != "\n"
    return ("ff", "fi", "fl", "ffi", "ffl")[ord(found[0]) % 16 - 11] if is_in_word else " "


def _plain_letters(text: str) -> str:
    """Ligatures as separate letters. Other characters, such as `²`, keep their meaning."""
    # TeX's fonts have their ligatures at control codes, and old files do not say so.
    text = re.sub("[\x0b\x0c\x0e\x0f\x1b-\x1f]", _tex_ligature, text)
    if text.isascii():
        return printable(text)
    text = re.sub("[\ufb00-\ufb06]", lambda found: unicodedata.normalize("NFKC", found[0]), text)
    # Word writes bullets and tick boxes as private-use characters of its symbol fonts.
    symbols = str.maketrans("\uf0b7\uf0a7\uf0fc\uf0fb\uf0fe\uf0fd\uf0a8", "••✓✗☑☒☐")
    return printable(re.sub("\xad(?=\n|$)", "-", text.translate(symbols)))
