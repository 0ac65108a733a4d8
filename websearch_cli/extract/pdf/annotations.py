"""What lies on top of a page's text: form fields, comments, strike-outs and links."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any

from pypdf import PageObject

from ...text import one_line
from ...urls import http_url
from ..build.tree import Check
from .words import Line, PageText, Word

_HIDDEN = 2 | 32
_PASSWORD, _RADIO, _PUSH_BUTTON = 1 << 13, 1 << 15, 1 << 16
_DEEPEST_FIELD = 20
Box = tuple[float, float, float, float]


def annotated_lines(page: PageObject, check: Check) -> list[Line]:
    text = PageText(page, check)
    lines = _LinesByHeight(text.lines)
    for left, right, height in text.rules:
        check()
        _strike_under_rule(lines, left, right, height)
    for annotation in _annotations(page):
        check()
        kind, boxes = annotation.get("/Subtype"), _boxes(annotation)
        if kind == "/StrikeOut":
            for word in (word for box in boxes for word in lines.words_in(box)):
                word.struck = True
        if kind == "/Link":
            action = _entry(annotation, "/A")
            url = http_url(_entry(action, "/URI")) if isinstance(action, dict) else None
            for word in (word for box in boxes for word in lines.words_in(box)):
                word.url = url or ""
        elif kind == "/Widget":
            lines.insert(_field_value(annotation), boxes[0], _field_name(annotation))
        elif kind != "/Popup" and (comment := _text(_entry(annotation, "/Contents"))):
            lines.insert(comment if kind == "/FreeText" else f"[comment: {comment}]", boxes[0])
        elif kind == "/Stamp" and (name := _text(_entry(annotation, "/Name"))):
            lines.insert(f"[stamp: {name.removeprefix('/')}]", boxes[0])
    return lines.in_order()


class _LinesByHeight:
    def __init__(self, lines: list[Line]) -> None:
        self._drawn = lines
        self._sorted = sorted(lines, key=lambda line: line.baseline)
        self._heights = [line.baseline for line in self._sorted]
        # The new lines that follow each drawn line, by its `id`; 0 stands for the page's top.
        self._added: dict[int, list[Line]] = {}

    def between(self, bottom: float, top: float) -> list[Line]:
        return self._sorted[bisect_left(self._heights, bottom) : bisect_right(self._heights, top)]

    def words_in(self, box: Box) -> Iterator[Word]:
        left, bottom, right, top = box
        for line in self.between(bottom - 2, top - 2):
            yield from (
                word for word in line.words if left <= (word.left + word.right) / 2 <= right
            )

    def insert(self, text: str, box: Box, name: str = "") -> None:
        """Put text in the line at its height, or else on a line of its own, after its name."""
        if not text:
            return
        left, bottom, right, top = box
        if beside := self.between(bottom - 3, top - 2):
            line = min(
                beside,
                key=lambda it: min(abs(it.words[0].left - right), abs(it.words[-1].right - left)),
            )
            place = sum(word.left < left for word in line.words)
            line.words.insert(place, Word(text, left, right))
            return
        above = bisect_left(self._heights, bottom)
        key = id(self._sorted[above]) if above < len(self._sorted) else 0
        word = Word(f"{name}: {text}" if name else text, left, right)
        self._added.setdefault(key, []).append(Line(bottom, 10.0, words=[word]))

    def in_order(self) -> list[Line]:
        for added in self._added.values():
            added.sort(key=lambda line: -line.baseline)
        groups = ([line, *self._added.get(id(line), [])] for line in self._drawn)
        return self._added.get(0, []) + [line for group in groups for line in group]


def _strike_under_rule(lines: _LinesByHeight, left: float, right: float, height: float) -> None:
    """A rule through the middle of some words strikes them. A longer one is part of a figure."""
    for line in lines.between(height - 15, height):
        words = [word for word in line.words if left <= (word.left + word.right) / 2 <= right]
        if words and 0.15 < (height - line.baseline) / line.size < 0.45:
            slack = line.size + (right - left) / 10
            if abs(words[0].left - left) < slack and abs(words[-1].right - right) < slack:
                for word in words:
                    word.struck = True


def _annotations(page: PageObject) -> Iterator[Any]:
    listed = _entry(page, "/Annots")
    for reference in listed if isinstance(listed, list) else ():
        annotation = reference.get_object()
        if isinstance(annotation, dict) and not _flags(_entry(annotation, "/F")) & _HIDDEN:
            yield annotation


def _entry(dictionary: Any, key: str) -> Any:
    # Unlike `get`, indexing follows a reference to another object.
    return dictionary[key] if key in dictionary else None  # noqa: SIM401


def _flags(value: Any) -> int:
    return value if isinstance(value, int) else 0


def _text(value: Any) -> str:
    return one_line(value) if isinstance(value, str) else ""


def _boxes(annotation: Any) -> list[Box]:
    """One box for each line that the annotation covers."""
    for key, count in (("/QuadPoints", 8), ("/Rect", 4)):
        stated = _entry(annotation, key)
        numbers = (
            [float(n) for n in stated if isinstance(n, int | float)]
            if isinstance(stated, list)
            else []
        )
        groups = [numbers[at : at + count] for at in range(0, len(numbers) - count + 1, count)]
        if groups:
            return [(min(g[::2]), min(g[1::2]), max(g[::2]), max(g[1::2])) for g in groups]
    return [(0, 0, 0, 0)]


def _inherited(field: Any, key: str) -> Any:
    for _ in range(_DEEPEST_FIELD):
        if not isinstance(field, dict):
            break
        if key in field:
            return field[key]
        field = _entry(field, "/Parent")
    return None


def _field_name(widget: Any) -> str:
    return _text(_inherited(widget, "/TU")) or _text(_inherited(widget, "/T"))


def _field_value(widget: Any) -> str:
    kind, value = _inherited(widget, "/FT"), _inherited(widget, "/V")
    flags = _flags(_inherited(widget, "/Ff"))
    if kind == "/Btn":
        return "" if flags & _PUSH_BUTTON else _button(widget, value, bool(flags & _RADIO))
    if kind == "/Sig":
        return "[signed]" if value else "[not signed]"
    options = _inherited(widget, "/Opt")
    pairs = (option.get_object() for option in (options if isinstance(options, list) else ()))
    shown = {_text(pair[0]): _text(pair[-1]) for pair in pairs if isinstance(pair, list) and pair}
    values = [_text(part) for part in (value if isinstance(value, list) else [value])]
    text = ", ".join(shown.get(part, part) for part in values if part)
    if not text:
        return "[blank]"
    return "[••••]" if flags & _PASSWORD else f"[{text}]"


def _button(widget: Any, value: Any, is_radio: bool) -> str:
    state = _entry(widget, "/AS")
    if state is None:
        # The buttons of a group share one value, which names the appearance of the chosen one.
        looks = _entry(_entry(widget, "/AP") or {}, "/N")
        state = value if not isinstance(looks, dict) or value in looks else None
    mark = " " if state in (None, "/Off", "") else "x"
    return f"({mark})" if is_radio else f"[{mark}]"
