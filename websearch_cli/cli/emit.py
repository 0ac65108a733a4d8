"""Choosing a format and a budget, and printing a response with its warnings."""

from collections.abc import Sequence
from typing import Any

from ..errors import WsearchError
from ..gateway.session import Session
from ..output import terminal
from ..output import text as plain
from ..output.csv import csv_header, csv_rows
from ..output.fit import Budget, budget_for, fit
from ..output.json import to_json
from ..privacy import MAX_QUERY_BYTES
from .options import one_of, read_input

FORMATS = ("table", "text", "json", "csv")


class AlreadyShown(WsearchError):
    """A failure whose output is already on stdout; only stderr and the exit code remain."""


def fail_if(error: WsearchError | None) -> None:
    if error:
        raise AlreadyShown(error.code, error.message, error.hint)


def query_text(words: Sequence[str] | None) -> str:
    return read_input("-", MAX_QUERY_BYTES) if words == ["-"] else " ".join(words or ())


def chosen_format(typed: str | None, as_json: bool, choices: Sequence[str] = FORMATS) -> str | None:
    name = one_of(choices, typed, "format") if typed else None
    if as_json and name not in (None, "json"):
        raise WsearchError("usage", f"--json contradicts --format {name}.", "Give one of them.")
    return "json" if as_json else name


def verbose_log(verbose: bool) -> Any:
    return terminal.tell if verbose else None


class Printer:
    """`columns` are those of the command's CSV, and `piped` is its format off a terminal."""

    def __init__(
        self, chosen: str | None, columns: Sequence[str] = (), piped: str = "text"
    ) -> None:
        self.format = chosen or ("table" if terminal.is_terminal() else piped)
        self.columns = columns

    def budget(self, session: Session, *, bounded_by_default: bool = True) -> Budget:
        bounded = bounded_by_default and not terminal.is_terminal() and self.format != "csv"
        return budget_for(session.settings["max_tokens"], bounded_by_default=bounded)

    def render(self, response: Any) -> str:
        if self.format == "json":
            return to_json(response)
        if self.format == "csv":
            return csv_header(self.columns) + csv_rows(response, self.columns, 1, response.query)
        if self.format == "table":
            from ..output import rich as drawn

            return drawn.render(response)
        return plain.render(response)

    def show(self, response: Any, budget: Budget) -> None:
        response = fit(response, self.render, budget)
        self.warn(response)
        terminal.write(self.render(response), utf8=self.format in ("json", "csv"))
        fail_if(getattr(response, "error", None))

    def warn(self, response: Any, place: str = "") -> None:
        """On stderr, whatever the format cannot carry itself."""
        if self.format == "json" or isinstance(response, WsearchError):
            return
        bare = self.format in ("csv", "raw")
        for notice in response.warnings if bare else plain.notices_beside(response):
            terminal.tell(f"warning: {place}{notice.message}")
        if kinds := getattr(response, "redacted", None):
            terminal.tell(f"warning: {place}Removed from the query: {', '.join(kinds)}.")
