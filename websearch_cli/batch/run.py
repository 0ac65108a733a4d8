"""Running one request for many lines at once: searches, question trees or pages."""

from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from queue import Empty, SimpleQueue
from threading import Thread

from ..dispatch import execute
from ..errors import WsearchError, as_failure, summarize
from ..gateway.breaker import CircuitBreaker
from ..gateway.context import CallContext
from ..keywords.keyword_list import Line
from ..models.progress import Totals
from ..models.requests import FetchRequest, Request, SearchRequest
from ..models.responses import FetchResponse, Plan
from ..net.deadline import POLL_SECONDS, Cancelled
from ..privacy import MAX_QUERY_BYTES
from ..searching.query import build_query
from ..searching.routing import for_questions, for_search
from ..text import clip, one_line
from .rows import Row, search_details

_MOST_AT_ONCE = 64
# How far the batch may run ahead of a slow line. It bounds the rows that wait to be printed.
_LOOK_AHEAD = 256


class Batch:
    """`announce` receives news of the providers, such as a pause, from any thread.

    Making a batch raises if the request could not be run for any line.
    """

    def __init__(
        self, context: CallContext, request: Request, announce: Callable[[str], None]
    ) -> None:
        self.context, self.request = context, request
        self.noun = "page" if isinstance(request, FetchRequest) else "line"
        self.is_dry_run = not isinstance(request, FetchRequest) and request.dry_run
        self.totals = Totals()
        # What the lines of a dry run would send.
        self.plans: list[Plan] = []
        self._errors: dict[int, WsearchError] = {}
        self._at_once = self._prepare(announce)

    def _prepare(self, announce: Callable[[str], None]) -> int:
        """Set the context up for a long run, and return how many lines may run at once."""
        context, request, settings = self.context, self.request, self.context.settings
        if isinstance(request, FetchRequest):
            return _MOST_AT_ONCE
        if isinstance(request, SearchRequest):
            if request.within:
                return 1  # So that each line finds the site's index and pages in the cache.
            providers = for_search(settings, build_query(context, request))
        else:
            providers = for_questions(settings)
        context.breaker, context.waits_outside_deadline = CircuitBreaker(announce), True
        return min(max(settings.limits(p.name).concurrency for p in providers), _MOST_AT_ONCE)

    def run(self, lines: Sequence[Line]) -> Generator[Row, None, None]:
        """Yield each line's row as it finishes. After `cancel`, only the finished ones follow.

        A line starts only when an earlier row has been taken, so a caller that saves each row
        loses no more than the requests in flight.
        """
        self.totals.expected = len(lines)
        waiting = deque(enumerate(self._jobs(lines)))
        running: set[int] = set()
        finished: SimpleQueue[tuple[int, list[Row] | BaseException]] = SimpleQueue()

        def work(index: int, job: list[Line]) -> None:
            try:
                finished.put((index, self._run_job(job)))
            except (Cancelled, Exception) as error:
                finished.put((index, error))

        try:
            while waiting or running:
                while waiting and self._may_start(waiting[0][0], running):
                    running.add(waiting[0][0])
                    Thread(target=work, args=waiting.popleft(), daemon=True).start()
                try:
                    index, rows = finished.get(timeout=POLL_SECONDS)
                except Empty:
                    if self.context.deadline.cancelled:
                        return
                    continue
                running.remove(index)
                if isinstance(rows, list):
                    yield from map(self._counted, rows)
                elif not isinstance(rows, Cancelled):
                    raise rows
        finally:
            self.cancel()
            self.totals.cost_usd = self.context.total_cost

    def without_keys(self, lines: Iterable[Line]) -> list[Line]:
        """Remove wsearch's own keys from the cells that the lines carry into the output."""
        redact = self.context.redact
        return [
            line._replace(cells=tuple(redact(cell, "off").text for cell in line.cells))
            for line in lines
        ]

    def cancel(self) -> None:
        self.context.cancel()

    def failure(self) -> WsearchError | None:
        """Return one error for the lines that failed, if any did."""
        errors = [error for _, error in sorted(self._errors.items())]
        failed, total = len(errors), self.totals.expected
        causes = (error.causes[0] if error.code == "partial" else error for error in errors)
        # A missing key, credit or budget is what the user must hear of, whichever line met it.
        if cause := next((cause for cause in causes if cause.needs_user), None):
            message = f"{failed} of {total} {self.noun}s failed: " + cause.message
            return WsearchError(cause.code, message, cause.hint)
        return summarize(errors[0], failed, total, f"{self.noun}s") if errors else None

    def _may_start(self, index: int, running: set[int]) -> bool:
        is_near = index - min(running, default=index) < _LOOK_AHEAD
        return len(running) < self._at_once and is_near and not self.context.deadline.cancelled

    def _jobs(self, lines: Sequence[Line]) -> Iterable[list[Line]]:
        """Give each line a job of its own, except that fragments of one page share a download."""
        if not isinstance(self.request, FetchRequest):
            return ([line] for line in lines)
        by_page: dict[str, list[Line]] = defaultdict(list)
        for line in lines:
            by_page[line.text.partition("#")[0]].append(line)
        return by_page.values()

    def _run_job(self, lines: list[Line]) -> list[Row]:
        context, request = self.context.subcall(), self.request
        if isinstance(request, FetchRequest):
            return _read_pages(context, request, lines)
        (line,) = lines
        try:
            response = execute(context, request._replace(query=line.text))
            assert not isinstance(response, FetchResponse)
            row = Row(line._replace(text=response.query), response)
        except Exception as error:  # One line must not take the others down.
            row = Row(line._replace(text=shown_query(context, line.text)), as_failure(error))
        details = search_details(context.settings, request, row.outcome)
        return [row._replace(cost_usd=context.cost, details=details)]

    def _counted(self, row: Row) -> Row:
        if row.error:
            self._errors[row.line.number] = row.error
            self.totals.failed += 1
        else:
            self.totals.done += 1
            if isinstance(row.outcome, Plan):
                self.plans.append(row.outcome)
            elif not isinstance(row.outcome, WsearchError):
                self.totals.cached += row.outcome.cached
        self.totals.cost_usd += row.cost_usd
        return row


def _read_pages(context: CallContext, request: FetchRequest, lines: list[Line]) -> list[Row]:
    response = execute(context, request._replace(urls=tuple(line.text for line in lines)))
    assert isinstance(response, FetchResponse)
    warnings = response.warnings
    if len(lines) == 1 and len(request.urls) > 1:
        warnings = [notice.about(response.pages[0].url) for notice in warnings]
    first, *others = (
        Row(line._replace(text=page.url), page)
        for line, page in zip(lines, response.pages, strict=True)
    )
    return [first._replace(warnings=warnings, cost_usd=context.cost), *others]


def in_order(rows: Iterable[Row], lines: Sequence[Line]) -> Iterator[Row]:
    """Yield the rows in the order of their lines, each as soon as those above it have come."""
    expected = deque(line.number for line in lines)
    early: dict[int, Row] = {}
    for row in rows:
        early[row.line.number] = row
        while expected and expected[0] in early:
            yield early.pop(expected.popleft())
    yield from (early[number] for number in sorted(early))  # A cancelled batch leaves gaps.


def shown_query(context: CallContext, text: str) -> str:
    """Return a line's text as it may be printed when it has no response to take it from."""
    return clip(one_line(context.redact(text[:MAX_QUERY_BYTES]).text), 2000)
