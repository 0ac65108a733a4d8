"""What lies on top of a page's text: form fields, comments, strike-outs and links."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from statistics import median
from typing import Any

import pypdfium2.raw as pdfium

from ...urls import http_url
from ..build.check import Check, checked
from .fields import entry, field_name, field_value, string_from
from .lines import Box, Line, Word, turned

_HIDDEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW


def annotated_lines(
    page: Any, drawn: list[Line], rules: list[Box], quarter_turns: int, check: Check
) -> list[Line]:
    """Return the lines with what the page's annotations and thin horizontal rules add to them."""
    lines = _LinesByHeight(drawn)
    for left, bottom, right, top in checked(rules, check):
        _read_underscore(lines, left, right, (bottom + top) / 2)
        _strike_under_rule(lines, left, right, (bottom + top) / 2)
    for index in checked(range(pdfium.FPDFPage_GetAnnotCount(page)), check):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        if annotation and not pdfium.FPDFAnnot_GetFlags(annotation) & _HIDDEN:
            _apply(page, annotation, lines, quarter_turns)
        pdfium.FPDFPage_CloseAnnot(annotation)
    return lines.in_order()


def _apply(page: Any, annotation: Any, lines: "_LinesByHeight", quarter_turns: int) -> None:
    kind = pdfium.FPDFAnnot_GetSubtype(annotation)
    url = _link_target(page, annotation) if kind == pdfium.FPDF_ANNOT_LINK else None
    if kind == pdfium.FPDF_ANNOT_POPUP or (kind == pdfium.FPDF_ANNOT_LINK and not url):
        return
    boxes = [turned(box, quarter_turns) for box in _boxes(annotation)]
    if url or kind == pdfium.FPDF_ANNOT_STRIKEOUT:
        for word in (word for box in boxes for word in lines.words_in(box)):
            word.url, word.struck = url or word.url, word.struck or not url
    if kind == pdfium.FPDF_ANNOT_WIDGET:
        form = page.formenv
        lines.insert(field_value(form, annotation), boxes[0], field_name(form, annotation))
    elif not url and (comment := entry(annotation, "Contents")):
        is_drawn = kind == pdfium.FPDF_ANNOT_FREETEXT
        lines.insert(comment if is_drawn else f"[comment: {comment}]", boxes[0])
    elif kind == pdfium.FPDF_ANNOT_STAMP and (name := entry(annotation, "Name")):
        lines.insert(f"[stamp: {name}]", boxes[0])


def _link_target(page: Any, annotation: Any) -> str | None:
    action = pdfium.FPDFLink_GetAction(pdfium.FPDFAnnot_GetLink(annotation))
    if pdfium.FPDFAction_GetType(action) != pdfium.PDFACTION_URI:
        return None
    return http_url(string_from(pdfium.FPDFAction_GetURIPath, page.pdf, action, encoding="utf-8"))


def _boxes(annotation: Any) -> list[Box]:
    """Return one box for each line that the annotation covers."""
    boxes, corners, rect = [], pdfium.FS_QUADPOINTSF(), pdfium.FS_RECTF()
    for index in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
        pdfium.FPDFAnnot_GetAttachmentPoints(annotation, index, corners)
        boxes.append(_around(array("f", bytes(corners)).tolist()))
    pdfium.FPDFAnnot_GetRect(annotation, rect)
    return boxes or [_around([rect.left, rect.bottom, rect.right, rect.top])]


def _around(points: list[float]) -> Box:
    return min(points[::2]), min(points[1::2]), max(points[::2]), max(points[1::2])


class _LinesByHeight:
    def __init__(self, lines: list[Line]) -> None:
        self._drawn = lines
        self._sorted = sorted(lines, key=lambda line: line.baseline)
        self._heights = [line.baseline for line in self._sorted]
        self._usual_size = median(line.size for line in lines) if lines else 10.0
        # The new lines that follow each drawn line, by its `id`; 0 stands for the page's top.
        self._added: dict[int, list[Line]] = {}

    def between(self, bottom: float, top: float) -> list[Line]:
        return self._sorted[bisect_left(self._heights, bottom) : bisect_right(self._heights, top)]

    def words_in(self, box: Box) -> Iterator[Word]:
        left, bottom, right, top = box
        for line in self.between(bottom - 2, top - 2):
            yield from line.words_between(left, right)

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
            line.split_words()
            place = sum(word.left < left for word in line.words)
            line.words.insert(place, Word(text, left, right))
            return
        above = bisect_left(self._heights, bottom)
        key = id(self._sorted[above]) if above < len(self._sorted) else 0
        word = Word(f"{name}: {text}" if name else text, left, right)
        self._added.setdefault(key, []).append(Line(bottom, self._usual_size, words=[word]))

    def in_order(self) -> list[Line]:
        for added in self._added.values():
            added.sort(key=lambda line: -line.baseline)
        groups = ([line, *self._added.get(id(line), [])] for line in self._drawn)
        return self._added.get(0, []) + [line for group in groups for line in group]


def _strike_under_rule(lines: _LinesByHeight, left: float, right: float, height: float) -> None:
    """A rule through the middle of some words strikes them. A longer one is part of a figure."""
    for line in lines.between(height - 15, height):
        if not 0.15 < (height - line.baseline) / line.size < 0.45:
            continue
        if words := line.words_between(left, right):
            slack = line.size + (right - left) / 10
            if abs(words[0].left - left) < slack and abs(words[-1].right - right) < slack:
                for word in words:
                    word.struck = True


def _read_underscore(lines: _LinesByHeight, left: float, right: float, height: float) -> None:
    """TeX's roman fonts have no underscore, so it draws a short rule on the baseline."""
    for line in lines.between(height - 2, height + 0.3):
        if not 0.2 < (right - left) / line.size < 0.7:
            continue
        line.split_words()
        place = sum(word.left < left for word in line.words)
        underscore, slack = Word("_", left, right), 0.2 * line.size
        before = [
            it for it in line.words[max(place - 1, 0) : place] if abs(left - it.right) < slack
        ]
        after = [it for it in line.words[place : place + 1] if abs(it.left - right) < slack]
        if before or after:
            parts = [*before, underscore, *after]
            joined = Word("".join(part.text for part in parts), parts[0].left, parts[-1].right)
            line.words[place - len(before) : place + len(after)] = [joined]
