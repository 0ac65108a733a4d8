"""A page's Markdown, rendered for a terminal with none of its text left out."""

from collections.abc import Sequence
from typing import ClassVar

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown, MarkdownElement, TableElement
from rich.table import Table
from rich.text import Text

from ...urls import http_url
from .code import placeholder

# Each paragraph, list item or table cell is three tokens or more.
_MOST_TOKENS = 15_000
# Deeper lists and quotes leave no room for their text, and the parser drops it at 20.
_DEEPEST = 14
_NARROWEST_COLUMN = 8


class _Heading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield self.text  # Rich would centre it.


class _Code(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield placeholder(self.text.plain, self.lexer_name)


class _Table(TableElement):
    """Long cells are folded, not cut. A table with too many columns becomes a list of its rows."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        headings = self.header.row.cells if self.header and self.header.row else []
        if len(headings) * _NARROWEST_COLUMN > options.max_width:
            yield Text(" | ", "bold").join(cell.content for cell in headings)
            for row in self.body.rows if self.body else ():
                yield Text(" | ").join(cell.content for cell in row.cells)
            return
        for table in super().__rich_console__(console, options):
            if isinstance(table, Table):
                table.show_edge = False
                table.show_header = any(cell.content.plain for cell in headings)
                for column in table.columns:
                    column.overflow = "fold"
            yield table


class _Markdown(Markdown):
    elements: ClassVar[dict[str, type[MarkdownElement]]] = Markdown.elements | {
        "heading_open": _Heading,
        "fence": _Code,
        "code_block": _Code,
        "table_open": _Table,
    }


def rendered(text: str, *, hyperlinks: bool) -> Markdown | None:
    """Return the text rendered, or None if it has too many parts or nests too deeply."""
    # Rich's own parser would drop `Vec<T>` as HTML, and decode entities to hidden characters.
    parser = (
        MarkdownIt("commonmark", {"html": False})
        .enable(["table", "strikethrough"])
        .disable("entity")
    )
    parser.validateLink = lambda url: bool(http_url(url))  # type: ignore[method-assign]
    parser.normalizeLinkText = lambda link: link  # type: ignore[method-assign]
    tokens = parser.parse(text)
    if not _is_drawable(tokens):
        return None
    view = _Markdown("", hyperlinks=hyperlinks)
    view.parsed = tokens
    return view


def _is_drawable(tokens: Sequence[Token]) -> bool:
    return len(tokens) <= _MOST_TOKENS and all(token.level <= _DEEPEST for token in tokens)
