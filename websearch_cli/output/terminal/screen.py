"""The last step of drawing: cleaning each row, and keeping it within the screen's width."""

import io
import os
import re
import sys
from collections.abc import Iterable, Iterator

from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.segment import Segment, Segments
from rich.style import Style
from rich.theme import Theme

from ...text import cell_width, printable
from ...urls import http_url
from .. import terminal

GUTTER_WIDTH = 2
# Marks a row that is written as it is, tabs and all, so that it can be copied.
VERBATIM = Style(meta={"verbatim": True})
_NARROWEST, _WIDEST = 20, 120
# Rich's own styles for these assume a dark background.
_THEME = {"markdown.code": "cyan", "markdown.link_url": "cyan underline", "markdown.link": "cyan"}


def is_styled() -> bool:
    """Return True if colours and links are written."""
    return terminal.is_terminal() and terminal.obeys_escapes() and not os.environ.get("NO_COLOR")


def new_console() -> Console:
    """Return a console that is shaped like standard output, but writes nothing to it."""
    console = Console(
        file=io.TextIOWrapper(io.BytesIO(), encoding=sys.stdout.encoding),
        force_terminal=is_styled(),
        legacy_windows=False,
        theme=Theme(_THEME),
        markup=False,
        emoji=False,
        highlight=False,
    )
    console.width = max(_NARROWEST, min(console.width, _WIDEST))
    return console


def gutter(options: ConsoleOptions) -> str:
    """Return the mark that stands before every row of a page's own text."""
    return "| " if options.ascii_only else "│ "


def to_string(*parts: RenderableType) -> str:
    console = new_console()
    mark = Segment(gutter(console.options), Style(dim=True))
    # Cleaned last, because rendering can decode what was harmless in the source.
    rows = Segment.split_lines(console.render(Group(*parts)))
    fitted = (segment for row in rows for segment in _finished(row, console.width, mark))
    with console.capture() as captured:
        console.print(Segments(fitted), crop=False)
    return "".join(line.rstrip(" ") + "\n" for line in captured.get().splitlines())


def wrap(text: str, width: int) -> list[str]:
    """Break text into rows, at a space where there is one. Far quicker than Rich's layout."""
    text = printable(text).expandtabs(4)
    wide = [] if text.isascii() else [char for char in set(text) if cell_width(char) == 2]
    if wide:
        # A NUL stands in for each second cell. A row may end before one, so a cell is kept free.
        text, width = text.translate({ord(char): f"{char}\0" for char in wide}), width - 1
    width = max(width, 2)
    row = rf"(.{{0,{width}}}+\n|.{{{width // 2},{width}}} |.{{{width}}})"
    return [found.replace("\0", "").rstrip() for found in re.findall(row, text + "\n")]


def _finished(row: list[Segment], width: int, mark: Segment) -> Iterable[Segment]:
    if row and row[0].style and row[0].style.meta.get("verbatim"):
        return [*(Segment(printable(text), style) for text, style, _ in row), Segment.line()]
    return _fitted(list(map(_cleaned, row)), width, mark)


def _cleaned(segment: Segment) -> Segment:
    style = segment.style
    if style and style.link and (url := http_url(style.link)) != style.link:
        style = style.update_link(url)
    return Segment(printable(segment.text).replace("\t", " "), style)


def _fitted(row: list[Segment], width: int, mark: Segment) -> Iterator[Segment]:
    """Yield the row and its newline, broken behind `mark` where the terminal would break it.

    Rich takes joined characters for one cell, and many terminals do not. The terminal's own
    break would let a page put its text at the start of a row.
    """
    excess = (
        sum(len(s.text) if s.text.isascii() else sum(map(cell_width, s.text)) for s in row) - width
    )
    index = len(row) - 1  # The padding at the end of the row gives way first.
    while excess > 0 and index >= 0:
        text, style, _ = row[index]
        spare = min(excess, len(text) - len(text.rstrip(" ")))
        row[index], excess = Segment(text[: len(text) - spare], style), excess - spare
        index = index - 1 if spare == len(text) else -1
    yield from _broken(row, width, mark) if excess > 0 else row
    yield Segment.line()


def _broken(row: Iterable[Segment], width: int, mark: Segment) -> Iterator[Segment]:
    used = 0
    for text, style, _ in row:
        start = 0
        for index, cells in enumerate(map(cell_width, text)):
            used += cells
            if used > width:
                yield from (Segment(text[start:index], style), Segment.line(), mark)
                start, used = index, GUTTER_WIDTH + cells
        yield Segment(text[start:], style)
