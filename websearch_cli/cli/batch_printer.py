"""Printing a batch's rows on stdout, where they share one limit on tokens."""

from collections.abc import Sequence

from ..batch.formats import Csv, JsonLines
from ..batch.rows import Columns, Outcome, Row
from ..errors import WsearchError
from ..keywords.keyword_list import Line
from ..models.responses import Page, Plan
from ..output import markdown, terminal
from ..output.csv import csv_header
from ..output.fit import TokenLimit, fit, too_small
from ..text import BYTES_PER_TOKEN, size_of
from .printing import Printer

# Beside its query, what a line needs for the smallest result or an error.
_LEAST_LINE_BYTES = 400


class BatchPrinter:
    """`failure` is set when a line could not be cut to its share of `max_tokens`."""

    def __init__(
        self, printer: Printer, columns: Columns, lines: Sequence[Line], max_tokens: int | None
    ) -> None:
        self.failure: WsearchError | None = None
        self._printer, self._unprinted = printer, len(lines)
        self._form = {"json": JsonLines(columns), "csv": Csv(columns)}.get(printer.format)
        header = csv_header(columns.names) if printer.format == "csv" else ""
        self._bytes_left = None
        if max_tokens:
            self._bytes_left = max_tokens * BYTES_PER_TOKEN - size_of(header)
            inputs = ("".join([line.text, *line.cells, *(columns.kept or ())]) for line in lines)
            least = len(lines) * (_LEAST_LINE_BYTES + 2 * max(map(size_of, inputs), default=0))
            if self._bytes_left < least:
                raise too_small(least + size_of(header), f"{len(lines)} lines")
        terminal.write(header, utf8=True)

    def show(self, row: Row) -> None:
        def render(outcome: Outcome) -> str:
            assert not isinstance(outcome, Page)
            if self._form:
                return self._form.encode(row._replace(outcome=outcome))
            if self._printer.format == "markdown" and not isinstance(outcome, Plan):
                return markdown.render(outcome, row.line.text) + "\n"
            return f"Line {row.line.number}: {row.line.text}\n{self._printer.render(outcome)}\n"

        share = (self._bytes_left or 0) // self._unprinted // BYTES_PER_TOKEN
        try:
            outcome = fit(row.outcome, render, TokenLimit(share, chosen=True))
        except WsearchError as error:
            outcome = self.failure = error
        assert not isinstance(outcome, Page)
        self._printer.warn(outcome, f"line {row.line.number}: ")
        text = render(outcome)
        terminal.write(text, utf8=self._printer.format in ("json", "csv", "markdown"))
        self._unprinted -= 1
        if self._bytes_left is not None:
            self._bytes_left -= size_of(text)
