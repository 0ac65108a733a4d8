"""`--batch`, for `search` and `paa`."""

import gc
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ..errors import WsearchError
from ..gateway.session import Session
from ..output import terminal
from ..output.csv import csv_header, csv_rows
from ..output.fit import BYTES_PER_TOKEN, Budget, fit, size_of, too_small
from ..output.json import to_json_line
from ..providers.base import Provider
from ..research.keyword_list import read_queries
from ..searching.batch import Answered, Batch, Row
from ..settings.loading import ARGUMENT
from ..text import dollars
from .emit import Printer, fail_if
from .options import read_input

# Beside its query, what a line needs for the smallest result or an error.
_LEAST_LINE_BYTES = 400


def run_batch(
    session: Session,
    providers: Sequence[Provider],
    work: Callable[[str], Answered],
    path: str,
    words: Sequence[str] | None,
    printer: Printer,
) -> None:
    if words:
        raise WsearchError("usage", "Give a query or --batch, not both.", "Add it to the list.")
    gc.enable()
    lines = read_queries(read_input(path), "Standard input" if path == "-" else path)
    header = csv_header(printer.columns) if printer.format == "csv" else ""
    # Only the flag: a standing limit for one search would strangle a long list.
    tokens, source = session.settings.lookup("max_tokens")
    left = tokens * BYTES_PER_TOKEN - size_of(header) if tokens and source == ARGUMENT else None
    if left is not None:
        least = len(lines) * (_LEAST_LINE_BYTES + 2 * max(size_of(line.text) for line in lines))
        if left < least:
            raise too_small(least + size_of(header), f"{len(lines)} lines")
    terminal.write(header, utf8=True)
    batch = Batch(session, providers, lines, work)
    done, cost, any_unfit = 0, 0.0, None

    def show(row: Row) -> None:
        nonlocal done, cost, left, any_unfit
        render = partial(_render, printer, row)
        share = 0 if left is None else left // (len(lines) - done) // BYTES_PER_TOKEN
        try:
            outcome = fit(row.outcome, render, Budget(share, chosen=True))
        except WsearchError as error:
            outcome = any_unfit = error
        printer.warn(outcome, f"line {row.line}: ")
        text = render(outcome)
        terminal.write(text, utf8=printer.format in ("json", "csv"))
        done, cost = done + 1, cost + getattr(row.outcome, "cost_usd", 0)
        left = None if left is None else left - size_of(text)

    try:
        terminal.status(f"0/{len(lines)} lines")
        for row in batch:
            show(row)
            terminal.status(f"{done}/{len(lines)} lines, {dollars(cost)}")
    except KeyboardInterrupt:
        for row in batch.stop():
            show(row)
        raise
    finally:
        batch.stop()
    fail_if(batch.failure() or any_unfit)


def _render(printer: Printer, row: Row, outcome: Any) -> str:
    if printer.format == "json":
        return to_json_line(outcome, row.line, row.query)
    if printer.format == "csv":
        return csv_rows(outcome, printer.columns, row.line, row.query)
    return f"Line {row.line}: {row.query}\n{printer.render(outcome)}\n"
