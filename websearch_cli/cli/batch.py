"""`--batch`, for `search` and `paa`."""

import gc
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import cast

from ..batch.files import ListFile
from ..batch.formats import Entry, Layout
from ..batch.run import Answered, Batch, Row, shown_query
from ..dispatch import execute
from ..errors import WsearchError
from ..gateway.context import CallContext
from ..keywords.keyword_list import KeywordList, Line, read_keyword_list
from ..models.progress import Totals
from ..models.requests import QuestionsRequest, SearchRequest
from ..models.responses import Plan
from ..output import terminal
from ..output.csv import QUESTION_COLUMNS, SEARCH_COLUMNS
from ..output.terminal.progress import Progress
from ..providers import PROVIDERS
from ..searching.query import build_query
from ..searching.routing import for_questions, for_search
from ..searching.shorten import fit_query
from ..text import dollars, one_line, plural, printable
from .batch_printer import BatchPrinter
from .calls import open_call
from .closing import closing_with
from .options import ListSource, OutputTarget, read_bytes
from .output_file import LIST_FORMATS, Destination, check_target, file_columns, warn_beside
from .printing import Printer, fail_if

BatchRequest = SearchRequest | QuestionsRequest


def run_batch(
    request: BatchRequest,
    source: ListSource,
    target: OutputTarget | None,
    chosen: str | None,
    verbose: bool,
) -> None:
    gc.enable()
    destination = check_target(target, request, chosen, is_list=True) if target else None
    _refuse_clashes(source, destination, chosen)
    with open_call(request, verbose=verbose) as context, ExitStack() as stack:
        run = _Run(context, request)
        found = _read_list(context, source)
        lines, kept = found.lines, found.columns if source.keep_columns else None
        if destination:
            from .resume import claim_file, finished_entries, remember_options, require_same_options

            form = LIST_FORMATS[destination.extension](Layout(file_columns(request), kept))
            file = stack.enter_context(claim_file(destination, form))
            spellings = partial(_spellings, context, request)
            options = _options(context, request)
            require_same_options(context, destination, options)
            earlier = finished_entries(file, destination, lines, spellings)
            finished = {entry.line for entry in earlier}
            lines = [line for line in lines if line.number not in finished]
            if not request.dry_run:
                remember_options(context, destination, options)
                run.save(lines, file, earlier, destination)
                return
        columns = SEARCH_COLUMNS if isinstance(request, SearchRequest) else QUESTION_COLUMNS
        # Only the flag: a standing limit for one search would strangle a long list.
        printer = BatchPrinter(
            Printer(chosen or "json"), Layout(columns, kept), lines, request.max_tokens
        )
        run.print(lines, printer)


def _refuse_clashes(
    source: ListSource, destination: Destination | None, chosen: str | None
) -> None:
    is_prose = chosen in ("table", "text", "markdown")
    if source.keep_columns and (is_prose or (destination and destination.extension == ".md")):
        message = "--keep-columns needs a format with columns or keys."
        raise WsearchError("usage", message, "Use JSON, CSV or -o FILE.xlsx.")
    if destination and os.path.realpath(source.path) == str(destination.path):
        message = f"{destination.name} is the list itself."
        raise WsearchError("usage", message, "Give -o another file.")


def _read_list(context: CallContext, source: ListSource) -> KeywordList:
    name = "Standard input" if source.path == "-" else source.path
    data = read_bytes(source.path)
    found = read_keyword_list(data, name, source.column, keep_columns=source.keep_columns)
    for notice in found.notices:
        terminal.tell(f"warning: {context.redact(notice.message, 'secrets').text}")
    return found


def _options(context: CallContext, request: BatchRequest) -> dict[str, object]:
    """Return the options that decide what a line's results are. The provider is in each row."""
    settings = context.settings
    shared = {"--country": settings.country, "--language": settings.language}
    if isinstance(request, QuestionsRequest):
        return {**shared, "--location": request.location, "--depth": request.depth}
    query = build_query(context.with_own_notices(), request)
    return {
        **shared,
        "--location": query.location,
        "--num-results": query.limit,
        "--freshness": request.freshness,
        "--site": sorted(query.sites),
        "--exclude-site": sorted(query.excluded_sites),
        "--news": query.news,
        "--safe": query.safe,
        "--page": query.page or 1,
    }


def _spellings(context: CallContext, request: BatchRequest, text: str) -> Iterator[str]:
    """Yield what a file may hold for this query: as typed, redacted, or shortened."""
    yield one_line(text)
    yield shown_query(context, text)
    search = request if isinstance(request, SearchRequest) else SearchRequest(text)
    query = build_query(context, search, context.redact(printable(text)).text)
    # The earlier run may have had other providers.
    for name in PROVIDERS:
        yield fit_query(context.settings.provider(name), query).text


@contextmanager
def _holding_ctrl_c(cancel: Callable[[], None]) -> Iterator[None]:
    """Let a row be printed whole. Ctrl-C cancels at once, but raises only afterwards."""
    pressed = False

    def hold(*_: object) -> None:
        nonlocal pressed
        pressed = True
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A second one is not held.
        cancel()

    is_main_thread = threading.current_thread() is threading.main_thread()
    if not is_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, hold)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if pressed:
            raise KeyboardInterrupt


class _Run:
    """Runs the lines, with progress on a terminal and totals at the end."""

    def __init__(self, context: CallContext, request: BatchRequest) -> None:
        self._context, self._request = context, request
        if isinstance(request, SearchRequest):
            self._providers = for_search(context.settings, build_query(context, request))
        else:
            self._providers = for_questions(context.settings)
        self._totals, self._progress = Totals(), Progress("lines")
        # A dry run's sum: its requests, and their cost with and without fallbacks.
        self._planned = Plan("", "", 0.0, [], [], requests=0)
        self._counting, self._screen = threading.Lock(), threading.RLock()

    def print(self, lines: Sequence[Line], printer: BatchPrinter) -> None:
        shown = self._as_shown(lines)
        with closing_with(self._summary, self._context):
            printer.start()
            failure = self._run(lines, lambda row: printer.show(shown(row), row.outcome))
            fail_if(failure or printer.failure)

    def save(
        self, lines: Sequence[Line], file: ListFile, earlier: list[Entry], destination: Destination
    ) -> None:
        def warn(row: Row) -> None:
            if not isinstance(row.outcome, WsearchError):
                warn_beside(destination, row.outcome, f"line {row.line}: ")

        shown = self._as_shown(lines)
        file.open(earlier)
        with closing_with(self._summary, self._context):
            try:
                failure = self._run(
                    lines, warn, lambda row: file.add(file.form.entry(shown(row), row.outcome))
                )
            finally:
                file.close()
            if failure:
                failure.hint += " Then --resume runs only the lines that failed."
            fail_if(failure)

    def _as_shown(self, lines: Sequence[Line]) -> Callable[[Row], Line]:
        """Return a function that gives a row's line as it may be written, without our own keys."""
        cells = {line.number: line.cells for line in lines if line.cells}

        def shown(row: Row) -> Line:
            kept = (self._context.redact(cell, "off").text for cell in cells.get(row.line, ()))
            return Line(row.line, row.query, tuple(kept))

        return shown

    def _run(
        self,
        lines: Sequence[Line],
        in_order: Callable[[Row], None],
        at_once: Callable[[Row], None] | None = None,
    ) -> WsearchError | None:
        def work(context: CallContext, text: str) -> Answered:
            return cast(Answered, execute(context, self._request._replace(query=text)))

        def finished(row: Row) -> None:
            self._count(row)
            if at_once:
                at_once(row)
            self._draw()

        self._totals.expected = len(lines)
        batch = Batch(
            self._context,
            self._providers,
            lines,
            work,
            announce=lambda news: terminal.tell(f"warning: {news}"),
            on_finished=finished,
        )
        last_shown = 0
        try:
            self._draw()
            for row in batch:
                with self._screen, _holding_ctrl_c(self._context.cancel):
                    in_order(row)
                    last_shown = row.line
                    self._draw()
        except KeyboardInterrupt:
            with self._screen:
                for row in batch.stop():
                    if row.line > last_shown:
                        in_order(row)
            raise
        finally:
            batch.stop()
            self._screen.acquire()  # For good: a worker that ends late must not draw again.
        return batch.failure()

    def _draw(self) -> None:
        # A worker does not wait while a slow reader holds up the printing.
        if not self._request.dry_run and self._screen.acquire(blocking=False):
            try:
                self._progress.show(self._totals)
            finally:
                self._screen.release()

    def _count(self, row: Row) -> None:
        with self._counting:
            self._totals.cost_usd += row.cost_usd
            if row.error:
                self._totals.failed += 1
                return
            self._totals.done += 1
            self._totals.cached += getattr(row.outcome, "cached", False)
            if isinstance(plan := row.outcome, Plan):
                self._planned = self._planned._replace(
                    cost_usd=self._planned.cost_usd + plan.cost_usd,
                    first_cost_usd=self._planned.first_cost_usd + plan.first_cost_usd,
                    requests=self._planned.requests + plan.requests,
                )

    def _summary(self) -> str:
        lines, planned = plural(self._totals.expected, "line"), self._planned
        if not self._request.dry_run:
            self._totals.cost_usd = self._context.total_cost
            return f"{lines}: {self._totals}"
        most, first = dollars(planned.cost_usd), dollars(planned.first_cost_usd)
        is_tree = isinstance(self._request, QuestionsRequest) and self._request.depth > 1
        requests = "up to " * is_tree + plural(planned.requests, "request")
        fallback = f" with every fallback; {first} without" if first != most else ""
        return f"{lines}, nothing sent: {requests}, at most {most}{fallback}"
