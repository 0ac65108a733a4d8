"""Running many queries at once, and handing them back in input order."""

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..errors import WsearchError, as_failure, summarize
from ..gateway.breaker import CircuitBreaker
from ..gateway.context import CallContext
from ..keywords.keyword_list import Line
from ..models.responses import Plan, QuestionsResponse, SearchResponse
from ..net.deadline import POLL_SECONDS, Cancelled
from ..privacy import MAX_QUERY_BYTES
from ..providers.base import Provider
from ..text import clip, one_line

Answered = SearchResponse | QuestionsResponse | Plan
# Answers one line's text, in that line's own context.
Work = Callable[[CallContext, str], Answered]

_MOST_WORKERS = 64
# Lines finished but not yet printed; it bounds memory behind a slow line or a slow reader.
_LOOK_AHEAD = 256


class Row(NamedTuple):
    line: int
    query: str
    outcome: Answered | WsearchError
    # What was spent on the line, even if it failed.
    cost_usd: float = 0.0

    @property
    def error(self) -> WsearchError | None:
        outcome = self.outcome
        return outcome if isinstance(outcome, WsearchError) else getattr(outcome, "error", None)


class Batch:
    """Iterating runs the lines and yields their rows.

    `announce` receives lines for stderr. `on_finished` is called in a worker's thread as soon as a
    line ends, in any order; if it raises, the batch stops with that exception.
    """

    def __init__(
        self,
        context: CallContext,
        providers: Sequence[Provider],
        lines: Sequence[Line],
        work: Work,
        *,
        announce: Callable[[str], None],
        on_finished: Callable[[Row], None] | None = None,
    ) -> None:
        self._context, self._lines, self._work = context, lines, work
        self._on_finished = on_finished
        context.breaker = CircuitBreaker(announce)
        context.waits_outside_deadline = True
        concurrency = max(context.settings.limits(p.name).concurrency for p in providers)
        self._workers = min(concurrency, _MOST_WORKERS, len(lines))
        self._changed = threading.Condition()
        self._room = threading.Semaphore(_LOOK_AHEAD)
        self._unstarted: Iterator[tuple[int, Line]] = enumerate(lines)
        self._finished: dict[int, Row] = {}
        self._crash: BaseException | None = None
        self._failed = 0
        self._first_error: WsearchError | None = None
        # The first failure that only the user can mend: a key, credit or the budget.
        self._blocking_error: WsearchError | None = None

    def __iter__(self) -> Iterator[Row]:
        try:
            for _ in range(self._workers):
                threading.Thread(target=self._serve, daemon=True).start()
            for index in range(len(self._lines)):
                with self._changed:
                    while index not in self._finished:
                        if self._crash:
                            raise self._crash
                        self._changed.wait(POLL_SECONDS)
                    row = self._finished[index]
                self._count(row.error)
                yield row
                with self._changed:
                    del self._finished[index]
                self._room.release()
        finally:
            self.stop()

    def stop(self) -> list[Row]:
        """Cancel what is left, and return the rows that are finished, from the current one on."""
        self._context.cancel()
        with self._changed:
            self._unstarted = iter(())
            self._room.release(max(self._workers, 1))
            return [row for _, row in sorted(self._finished.items())]

    def failure(self) -> WsearchError | None:
        total = len(self._lines)
        if error := self._blocking_error:
            message = f"{self._failed} of {total} lines failed: {error.message}"
            return WsearchError(error.code, message, error.hint)
        return self._first_error and summarize(self._first_error, self._failed, total, "lines")

    def _count(self, error: WsearchError | None) -> None:
        if error:
            self._failed += 1
            self._first_error = self._first_error or error
            cause = error.causes[0] if error.code == "partial" else error
            if cause.needs_user:
                self._blocking_error = self._blocking_error or cause

    def _serve(self) -> None:
        try:
            while self._room.acquire():
                with self._changed:
                    index, line = next(self._unstarted, (0, None))
                if line is None:
                    return
                row = self._run(line)
                if self._on_finished:
                    self._on_finished(row)
                with self._changed:
                    self._finished[index] = row
                    self._changed.notify()
        except (Cancelled, Exception) as error:
            self._crash = self._crash or error
            self._context.cancel()

    def _run(self, line: Line) -> Row:
        context = self._context.subcall()
        try:
            answered = self._work(context, line.text)
            return Row(line.number, answered.query, answered, context.cost)
        except Exception as error:  # One line must not take the others down.
            shown = shown_query(context, line.text)
            return Row(line.number, shown, as_failure(error), context.cost)


def shown_query(context: CallContext, text: str) -> str:
    """Return a line's text as it may be printed when it has no response to take it from."""
    return clip(one_line(context.redact(text[:MAX_QUERY_BYTES]).text), 2000)
