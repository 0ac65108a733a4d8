"""Choosing a format and a token limit, and printing a response with its warnings."""

from collections.abc import Sequence
from typing import Annotated

import typer

from ..errors import WsearchError
from ..models.responses import FetchResponse, Response
from ..output import terminal
from ..output import text as plain
from ..output.fit import TokenLimit, fit, limit_for
from ..output.json import to_json
from ..settings.loading import Settings
from ..text import printable
from .options import one_of

NoPager = Annotated[
    bool, typer.Option("--no-pager", help="Print a long page whole, not through $PAGER.")
]
FORMATS = ("table", "text", "json", "csv", "markdown")


class AlreadyShown(WsearchError):
    """A failure whose output is already on stdout; only stderr and the exit code remain."""


def fail_if(error: WsearchError | None) -> None:
    if error:
        shown = AlreadyShown(error.code, error.message, error.hint)
        shown.paid_for = error.paid_for
        raise shown


def chosen_format(typed: str | None, as_json: bool, choices: Sequence[str] = FORMATS) -> str | None:
    name = one_of(choices, typed, "format") if typed else None
    if as_json and name not in (None, "json"):
        raise WsearchError("usage", f"--json contradicts --format {name}.", "Give one of them.")
    return "json" if as_json else name


class Printer:
    """Prints in the chosen format; else a table on a terminal, and `piped` elsewhere.

    With `pager`, pages that are longer than the screen are shown in the user's pager.
    """

    def __init__(self, chosen: str | None, piped: str = "text", *, pager: bool = False) -> None:
        self.format = chosen or ("table" if terminal.is_terminal() else piped)
        self._pager = pager and self.format != "json" and terminal.is_interactive()

    def limit(self, settings: Settings, *, bounded_by_default: bool = True) -> TokenLimit:
        bounded = bounded_by_default and not terminal.is_terminal() and self.format != "csv"
        return limit_for(settings.max_tokens, bounded_by_default=bounded)

    def render(self, response: Response | WsearchError) -> str:
        if self.format == "json":
            return to_json(response)
        if self.format == "csv":
            from ..output.csv import QUESTION_COLUMNS, SEARCH_COLUMNS, csv_header, csv_rows

            columns = QUESTION_COLUMNS if hasattr(response, "questions") else SEARCH_COLUMNS
            return csv_header(columns) + csv_rows(
                response, columns, 1, getattr(response, "query", "")
            )
        if self.format == "markdown":
            from ..output import markdown

            return markdown.render(response)
        if self.format == "table":
            from ..output.terminal import tables as rich

            return rich.render(response)
        return plain.render(response)

    def show(self, response: Response, limit: TokenLimit) -> Response:
        """Print the response, cut to the limit, and return it as it was printed."""
        response = fit(response, self.render, limit)
        text = self.render(response)
        if self.format != "table" and terminal.is_terminal():
            text = _without_controls(text)
        if self._pager and isinstance(response, FetchResponse):
            from ..output.terminal import pager

            pager.show(text)
            self.warn(response)  # Printed first, they would have scrolled away.
        else:
            self.warn(response)
            terminal.write(text, utf8=self.format in ("json", "csv", "markdown"))
        fail_if(getattr(response, "error", None))
        return response

    def warn(self, response: Response | WsearchError, place: str = "") -> None:
        """Print on stderr the warnings that the format cannot carry itself."""
        if self.format == "json" or isinstance(response, WsearchError):
            return
        bare = self.format in ("csv", "raw")
        for notice in response.warnings if bare else plain.notices_beside(response):
            terminal.tell(f"warning: {place}{notice.message}")
        if kinds := getattr(response, "redacted", None):
            terminal.tell(f"warning: {place}Removed from the query: {', '.join(kinds)}.")


def _without_controls(text: str) -> str:
    """Clean once more, whatever decoded the text. No line is added, so JSON stays valid."""
    return "\n".join(printable(line).replace("\n", "") for line in text.split("\n"))
