"""`--batch`, for `search` and `paa`."""

import gc
from functools import partial
from typing import cast

from ..dispatch import execute
from ..errors import WsearchError
from ..gateway.context import CallContext
from ..models.requests import QuestionsRequest, SearchRequest
from ..models.responses import Response
from ..output import terminal
from ..output.csv import QUESTION_COLUMNS, SEARCH_COLUMNS, csv_header, csv_rows
from ..output.fit import BYTES_PER_TOKEN, TokenLimit, fit, size_of, too_small
from ..output.json import to_json_line
from ..research.batch import Answered, Batch, Row
from ..research.keyword_list import read_queries
from ..searching.query import build_query
from ..searching.routing import for_questions, for_search
from ..text import dollars
from .calls import open_call
from .emit import Printer, fail_if
from .options import ListSource, OutputTarget, read_input

# Beside its query, what a line needs for the smallest result or an error.
_LEAST_LINE_BYTES = 400


def run_batch(
    request: SearchRequest | QuestionsRequest,
    source: ListSource,
    target: OutputTarget | None,
    chosen: str | None,
    verbose: bool,
) -> None:
    gc.enable()
    with open_call(request, verbose=verbose) as context:
        _run(context, request, source.path, Printer(chosen or "json"))


def _run(
    context: CallContext, request: SearchRequest | QuestionsRequest, path: str, printer: Printer
) -> None:
    columns: tuple[str, ...]
    if isinstance(request, SearchRequest):
        providers = for_search(context.settings, build_query(context, request))
        columns = SEARCH_COLUMNS
    else:
        providers, columns = for_questions(context.settings), QUESTION_COLUMNS

    def work(line: CallContext, text: str) -> Answered:
        return cast(Answered, execute(line, request._replace(query=text)))

    lines = read_queries(read_input(path), "Standard input" if path == "-" else path)
    header = csv_header(columns) if printer.format == "csv" else ""
    # Only the flag: a standing limit for one search would strangle a long list.
    tokens = request.max_tokens
    left = tokens * BYTES_PER_TOKEN - size_of(header) if tokens else None
    if left is not None:
        least = len(lines) * (_LEAST_LINE_BYTES + 2 * max(size_of(line.text) for line in lines))
        if left < least:
            raise too_small(least + size_of(header), f"{len(lines)} lines")
    terminal.write(header, utf8=True)
    batch = Batch(
        context, providers, lines, work, announce=lambda news: terminal.tell(f"warning: {news}")
    )
    done, cost, any_unfit = 0, 0.0, None

    def show(row: Row) -> None:
        nonlocal done, cost, left, any_unfit
        render = partial(_render, printer, columns, row)
        share = 0 if left is None else left // (len(lines) - done) // BYTES_PER_TOKEN
        try:
            outcome = fit(row.outcome, render, TokenLimit(share, chosen=True))
        except WsearchError as error:
            outcome = any_unfit = error
        printer.warn(outcome, f"line {row.line}: ")
        text = render(outcome)
        terminal.write(text, utf8=printer.format in ("json", "csv"))
        done, cost = done + 1, cost + row.cost_usd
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


def _render(
    printer: Printer, columns: tuple[str, ...], row: Row, outcome: Response | WsearchError
) -> str:
    if printer.format == "json":
        return to_json_line(outcome, row.line, row.query)
    if printer.format == "csv":
        return csv_rows(outcome, columns, row.line, row.query)
    return f"Line {row.line}: {row.query}\n{printer.render(outcome)}\n"
