"""Printing a batch's lines on stdout, which share one limit on tokens."""

from collections.abc import Sequence
from functools import partial

from ..batch.formats import Csv, JsonLines, Layout
from ..errors import WsearchError
from ..keywords.keyword_list import Line
from ..models.responses import Plan, Response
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
        self, printer: Printer, layout: Layout, lines: Sequence[Line], max_tokens: int | None
    ) -> None:
        self.failure: WsearchError | None = None
        self._printer, self._unprinted = printer, len(lines)
        self._form = {"json": JsonLines(layout), "csv": Csv(layout)}.get(printer.format)
        self._header = csv_header(layout.names) if printer.format == "csv" else ""
        self._bytes_left = None
        if max_tokens:
            self._bytes_left = max_tokens * BYTES_PER_TOKEN - size_of(self._header)
            inputs = ("".join([line.text, *line.cells, *(layout.kept or ())]) for line in lines)
            least = len(lines) * (_LEAST_LINE_BYTES + 2 * max(map(size_of, inputs), default=0))
            if self._bytes_left < least:
                raise too_small(least + size_of(self._header), f"{len(lines)} lines")

    def start(self) -> None:
        terminal.write(self._header, utf8=True)

    def show(self, line: Line, outcome: Response | WsearchError) -> None:
        render = partial(self._render, line)
        share = (self._bytes_left or 0) // self._unprinted // BYTES_PER_TOKEN
        try:
            outcome = fit(outcome, render, TokenLimit(share, chosen=True))
        except WsearchError as error:
            outcome = self.failure = error
        self._printer.warn(outcome, f"line {line.number}: ")
        text = render(outcome)
        terminal.write(text, utf8=self._printer.format in ("json", "csv", "markdown"))
        self._unprinted -= 1
        if self._bytes_left is not None:
            self._bytes_left -= size_of(text)

    def _render(self, line: Line, outcome: Response | WsearchError) -> str:
        if self._form:
            return self._form.encode(line, outcome)
        if self._printer.format == "markdown" and not isinstance(outcome, Plan):
            return markdown.render(outcome, line.text) + "\n"
        return f"Line {line.number}: {line.text}\n{self._printer.render(outcome)}\n"
