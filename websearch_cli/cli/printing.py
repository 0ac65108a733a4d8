"""Choosing a format and a token limit, and printing a response with its warnings."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from ..client import Client
from ..display import Display
from ..errors import WsearchError
from ..models.requests import Request
from ..models.responses import FetchResponse, Notice, QuestionsResponse, Response, SearchResponse
from ..output import terminal
from ..output import text as plain
from ..output.json import to_json
from ..text import printable
from .options import one_of

if TYPE_CHECKING:
    from ..models.progress import Update

NoPager = Annotated[
    bool, typer.Option("--no-pager", help="Print long output whole, not through $PAGER.")
]
FORMATS = ("table", "text", "json", "csv", "markdown")


class AlreadyShown(WsearchError):
    """A failure whose output is already on stdout; only stderr and the exit code remain."""

    # True if that output spells out the error too.
    is_in_output = False


def fail_if(error: WsearchError | None, *, is_in_output: bool = False) -> None:
    if error:
        shown = AlreadyShown(error.code, error.message, error.hint)
        raise shown.replace(paid_for=error.paid_for, is_in_output=is_in_output)


def chosen_format(typed: str | None, as_json: bool, choices: Sequence[str] = FORMATS) -> str | None:
    name = one_of(choices, typed, "format") if typed else None
    if as_json and name not in (None, "json"):
        raise WsearchError("usage", f"--json contradicts --format {name}.", "Give one of them.")
    return "json" if as_json else name


class Printer:
    """Prints in the chosen format; else a table on a terminal, and `piped` elsewhere.

    With `pager`, output that is longer than the screen is shown in the user's pager.
    """

    def __init__(
        self, chosen: str | None, piped: str = "text", *, pager: bool = False, verbose: bool = False
    ) -> None:
        self.format = chosen or ("table" if terminal.is_terminal() else piped)
        self._pager = pager and self.format != "json" and terminal.is_interactive()
        self._log = terminal.tell if verbose else None

    def display(self, on_progress: "Callable[[Update], None] | None" = None) -> Display:
        """Return how the client should prepare a response for this printer."""
        render = None if self.format == "raw" else self.render
        bounded = not terminal.is_terminal() and self.format != "csv"
        return Display("shell", render, bounded, self._log, on_progress or _show_progress)

    def run(self, request: Request, status: str, session: str | None = None) -> Response:
        """Run a request and return its response, ready for `print`."""
        terminal.status(status)
        with Client() as client:
            return client.run(request, display=self.display()._replace(session=session))

    def render(self, response: Response | WsearchError) -> str:
        if self.format == "json":
            return to_json(response)
        if self.format == "csv":
            from ..output.csv import QUESTION_COLUMNS, SEARCH_COLUMNS, csv_header, csv_rows

            is_tree = isinstance(response, QuestionsResponse)
            columns = QUESTION_COLUMNS if is_tree else SEARCH_COLUMNS
            has_query = isinstance(response, SearchResponse | QuestionsResponse)
            query = response.query if has_query else ""  # type: ignore[union-attr]
            return csv_header(columns) + csv_rows(response, columns, 1, query)
        if self.format == "markdown":
            from ..output import markdown

            return markdown.render(response)
        if self.format == "table":
            from ..output.terminal import tables as rich

            return rich.render(response)
        return plain.render(response)

    def print(self, response: Response) -> None:
        """Print the response and its warnings, and raise its error if it has one."""
        if self.format != "json" and isinstance(response, FetchResponse) and response.error:
            return self._print_failed_pages(response, response.error)
        self._write(self.render(response), response)
        return fail_if(response.error, is_in_output=self.format == "json")

    def warn(self, response: Response | WsearchError, place: str = "") -> None:
        """Print on stderr the warnings that the format cannot carry itself."""
        if self.format == "json" or isinstance(response, WsearchError):
            return
        if self.format in ("csv", "raw"):
            print_warnings(response, place)
        else:
            print_warnings(response, place, plain.notices_beside(response))

    def _write(self, text: str, response: Response) -> None:
        if self.format != "table" and terminal.is_terminal():
            text = _without_controls(text)
        if self._pager:
            from ..output.terminal import pager

            pager.show(text)
            self.warn(response)  # Printed first, they would have scrolled away.
        else:
            self.warn(response)
            terminal.write(text, utf8=self.format in ("json", "csv", "markdown"))

    def _print_failed_pages(self, response: FetchResponse, error: WsearchError) -> None:
        """Say each page's error once: on stderr for one page, and on stdout for several."""
        if len(response.pages) > 1:
            self._write(self.render(response), response)
            message = f"None of the {len(response.pages)} pages could be read."
            fail_if(error.replace(message=message, hint="Each has its error in the output."))
        self.warn(response)
        terminal.write("".join(f"{line}\n" for line in plain.suggestion_lines(error)))
        fail_if(error)


def print_warnings(
    response: Response, place: str = "", notices: Sequence[Notice] | None = None
) -> None:
    """Print a response's warnings, or only these `notices`, and what was redacted, on stderr."""
    for notice in response.warnings if notices is None else notices:
        terminal.tell(f"warning: {place}{notice.message}")
    if not isinstance(response, FetchResponse) and response.redacted:
        terminal.tell(f"warning: {place}Removed from the query: {', '.join(response.redacted)}.")


def _show_progress(update: "Update") -> None:
    terminal.status(f"Reading {update.totals.finished} of {update.totals.expected} {update.unit}")


def _without_controls(text: str) -> str:
    """Clean once more, whatever decoded the text. No line is added, so JSON stays valid."""
    return "\n".join(printable(line).replace("\n", "") for line in text.split("\n"))
