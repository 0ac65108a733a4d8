"""Code on a terminal: between two rules and with no gutter, so that it can be copied."""

import re
from collections.abc import Iterator, Sequence

from rich.console import Console, ConsoleOptions
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from ...text import printable
from .screen import GUTTER_WIDTH, VERBATIM, gutter, wrap

# The page chooses the lexer, and some are slow on long input.
_LONGEST_COLOURED = 5000
# How wsearch's own lines start. Code that could pass for one stays behind the gutter.
_OWN_LINE = (
    r"URL |Not read:|Published |Fetched |Then: |(?:error|hint|warning): |[╭╰]|[+]---"
    r"|\[(?:Cut|Shown|Only|[\w,-]{1,200}, (?:cached|\$|read ))|\d{1,3} [│|] "
)


def placeholder(code: str, language: str) -> Text:
    """Return a row that holds a block's place while the text around it is laid out."""
    return Text.assemble(("\N{MIDDLE DOT}", Style(meta={"code": code, "language": language})))


def held_by(row: Sequence[Segment]) -> tuple[Segment, str, str] | None:
    """Return the placeholder in a row, with its code and language."""
    for segment in row:
        if segment.style and "code" in (meta := segment.style.meta):
            return segment, meta["code"], meta["language"]
    return None


def code_rows(
    console: Console, options: ConsoleOptions, code: str, language: str
) -> Iterator[list[Segment]]:
    code, dim = printable(code).rstrip(), Style(dim=True)
    if _could_deceive(code, options.max_width):
        mark = Segment(gutter(options), dim)
        yield from ([mark, Segment(row)] for row in wrap(code, options.max_width - GUTTER_WIDTH))
        return
    top, bottom = ("+---", "+---") if options.ascii_only else ("╰───", "╭───")
    yield [Segment(top, dim)]
    for line in _coloured(code, language).split("\n", allow_blank=True):
        yield [Segment(text, VERBATIM + style) for text, style, _ in line.render(console)]
    yield [Segment(bottom, dim)]


def _could_deceive(code: str, width: int) -> bool:
    """A line that the terminal wraps can start a row with any part of itself."""
    for line in code.split("\n"):
        may_wrap = len(line.expandtabs().encode()) > width
        if (re.search if may_wrap else re.match)(_OWN_LINE, line.lstrip()):
            return True
    return False


def _coloured(code: str, language: str) -> Text:
    if language == "text" or len(code) > _LONGEST_COLOURED:
        return Text(code)
    from rich.syntax import Syntax

    # The light theme uses the terminal's plain colours, which suit a dark background too.
    text = Syntax(code, language, theme="ansi_light", tab_size=0).highlight(code)
    text.rstrip()
    return text
