"""A question tree as an SVG picture that needs no font, script or style from outside."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from ..models.responses import Question, QuestionsResponse
from ..text import cell_width, clip, one_line, plural
from .text import NO_QUESTIONS

_FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif"
# A strong and a pale shade for each branch.
_COLOURS = (
    ("#1d5fb8", "#e6effb"),
    ("#0b7a63", "#e2f4ef"),
    ("#b3500e", "#fcefe4"),
    ("#7a3fb0", "#f1e9f9"),
    ("#b02a5b", "#fbe8ef"),
    ("#4d6b14", "#eef4e0"),
)
_INK, _FAINT_INK = "#1c2430", "#5b6675"
_FONT_SIZES = (18, 15, 14, 13)
_BOX_WIDTHS = (180, 240, 290, 380)
_MARGIN, _COLUMN_GAP, _PAD_X, _PAD_Y = 28, 44, 12, 6
_LINE_HEIGHT = 1.4
_MOST_CHARACTERS = 300
# Widths in ems, on the wide side of Helvetica's. They are estimates: the viewer picks the font.
_ASCII_WIDTHS = {" iljI.,:;'!|ft/()[]": 0.3, 'r-"': 0.37, "mwMW@%": 0.95, "ABCDGHKNOQRU&": 0.76}


@dataclass
class _Node:
    text: str
    answer: str | None
    depth: int
    lines: list[str]
    children: list["_Node"]

    @property
    def height(self) -> int:
        return round(len(self.lines) * _FONT_SIZES[self.depth] * _LINE_HEIGHT) + 2 * _PAD_Y

    @property
    def gap(self) -> int:
        """The space between two children. Subtrees stand further apart than leaves."""
        return 14 if any(child.children for child in self.children) else 6

    @property
    def children_height(self) -> int:
        return sum(child.span + self.gap for child in self.children) - self.gap

    @property
    def span(self) -> int:
        """The height of the band that this node and its descendants have to themselves."""
        return max(self.height, self.children_height)


def render(response: QuestionsResponse) -> str:
    by_parent: dict[str | None, list[Question]] = defaultdict(list)
    for question in response.questions:
        by_parent[question.parent].append(question)

    def node(text: str, answer: str | None, depth: int, key: str | None) -> _Node:
        room = (_BOX_WIDTHS[depth] - 2 * _PAD_X) / _FONT_SIZES[depth] / (1.08 if depth < 2 else 1)
        children = [node(q.question, q.answer, depth + 1, q.question) for q in by_parent[key]]
        return _Node(
            text, answer, depth, _wrap(clip(_clean(text), _MOST_CHARACTERS), room), children
        )

    root = node(response.query, None, 0, None)
    deepest = max([1, *(question.depth for question in response.questions)])
    caption = _wrap(_caption(response), (_left(deepest) + _BOX_WIDTHS[deepest] - _MARGIN) / 12)
    width = _left(deepest) + _BOX_WIDTHS[deepest] + _MARGIN
    height = root.span + 2 * _MARGIN + 12 + 16 * len(caption)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{_FONTS}" role="img">',
        f"<title>Questions about {_xml(response.query)}</title>",
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        *_draw(root, _MARGIN, (_INK, _INK)),
        *(
            f'<text x="{_MARGIN}" y="{_MARGIN + root.span + 28 + 16 * index}" font-size="12" '
            f'fill="{_FAINT_INK}">{_xml(line)}</text>'
            for index, line in enumerate(caption)
        ),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _caption(response: QuestionsResponse) -> str:
    if not response.questions:
        return NO_QUESTIONS
    names = {"paa": "People Also Ask", "faq": "pages' FAQs"}
    sources = dict.fromkeys(names.get(q.source, q.source) for q in response.questions)
    caption = f"{plural(response.count, 'question')} from {' and '.join(sources)}"
    caption += f", via {response.provider}." if response.provider else "."
    if response.truncated:
        caption += " Incomplete: not every question was followed."
    return caption


def _left(depth: int) -> int:
    return _MARGIN + sum(_BOX_WIDTHS[:depth]) + depth * _COLUMN_GAP


def _draw(node: _Node, top: float, colours: tuple[str, str]) -> Iterator[str]:
    """Yield the node in the middle of its band, which starts at `top`, and then its children."""
    middle, right = top + node.span / 2, _left(node.depth) + _BOX_WIDTHS[node.depth]
    yield _box(node, middle - node.height / 2, colours)
    top, bend = middle - node.children_height / 2, right + _COLUMN_GAP // 2
    for index, child in enumerate(node.children):
        shades = colours if node.depth else _COLOURS[index % len(_COLOURS)]
        end = top + child.span / 2
        yield (
            f'<path d="M{right} {middle:g}C{bend} {middle:g} {bend} {end:g} '
            f'{right + _COLUMN_GAP} {end:g}" fill="none" stroke="{shades[0]}" stroke-opacity=".55" '
            f'stroke-width="{2 - node.depth / 2:g}"/>'
        )
        yield from _draw(child, top, shades)
        top += child.span + node.gap


def _box(node: _Node, top: float, colours: tuple[str, str]) -> str:
    strong, pale = colours
    left, width, size = _left(node.depth), _BOX_WIDTHS[node.depth], _FONT_SIZES[node.depth]
    fill = (strong, strong, pale, "#fff")[node.depth]
    style = 'fill="#fff" font-weight="bold"' if node.depth < 2 else f'fill="{_INK}"'
    x = left + _PAD_X
    # Viewers disagree on where right-to-left text starts, but not on its middle.
    if (is_rtl := _is_right_to_left(node.text)) or not node.depth:
        x = left + width // 2
        style += ' text-anchor="middle" direction="rtl"' if is_rtl else ' text-anchor="middle"'
    baselines = (top + _PAD_Y + size * (1.05 + n * _LINE_HEIGHT) for n in range(len(node.lines)))
    tooltip = "\n".join(_xml(text) for text in (node.text, node.answer) if text)
    return (
        f'<g font-size="{size}" {style}><title>{tooltip}</title>'
        f'<rect x="{left}" y="{top:g}" width="{width}" height="{node.height}" rx="7" '
        f'fill="{fill}" stroke="{strong}" stroke-opacity=".4"/>'
        + "".join(
            f'<text x="{x}" y="{y:.1f}">{_xml(line)}</text>'
            for line, y in zip(node.lines, baselines, strict=True)
        )
        + "</g>"
    )


def _wrap(text: str, room: float) -> list[str]:
    """Break `text` into lines of at most `room` ems, at a space or between wide characters."""
    lines: list[str] = []
    start = last_break = 0
    for index, char in enumerate(text):
        if unicodedata.category(char)[0] in "MC" or text[index - 1 : index] == "\u200d":
            continue  # It belongs to the character before it.
        before = text[index - 1] if index else ""
        if before == " " or (cell_width(char) == 2 and char.isalpha()):
            last_break = index
        while char != " " and start < index and sum(map(_width, text[start : index + 1])) > room:
            end = last_break if last_break > start else index
            lines.append(text[start:end].rstrip())
            start = end
    return [*lines, text[start:]]


def _width(char: str) -> float:
    """Estimate the width of a character in ems."""
    if unicodedata.category(char) in ("Mn", "Me", "Cf"):
        return 0
    base = unicodedata.normalize("NFD", char)[0]
    if base.isascii():
        usual = 0.68 if base.isupper() else 0.56
        return next((width for chars, width in _ASCII_WIDTHS.items() if base in chars), usual)
    if unicodedata.category(char)[0] == "S":
        return 1.3  # It may be drawn as an emoji.
    # Latin, Greek, Cyrillic, Armenian, Hebrew and Arabic come first in Unicode; then Thai and Lao.
    if char < "\u0700" or "\u0e00" <= char < "\u0f00":
        return 0.9 if char.isupper() else 0.66
    return 1.02 if cell_width(char) == 2 else 1.1


def _is_right_to_left(text: str) -> bool:
    """Go by most letters, since such a question often opens with a Latin product name."""
    directions = [unicodedata.bidirectional(char) for char in text]
    return directions.count("R") + directions.count("AL") > directions.count("L")


def _clean(text: str) -> str:
    return re.sub("[\ufffe\uffff]", "", one_line(text))  # XML forbids these two as well.


def _xml(text: str) -> str:
    return escape(_clean(text), quote=False)
