"""Running many queries at once, and handing them back in input order."""

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..errors import WsearchError, as_failure, summarize
from ..gateway.session import Session
from ..models.responses import Plan, QuestionsResponse, SearchResponse
from ..privacy import MAX_QUERY_BYTES
from ..providers.base import Provider
from ..research.keyword_list import Line
from ..text import clip, one_line

Answered = SearchResponse | QuestionsResponse | Plan

_MOST_WORKERS = 64
# Lines finished but not yet printed; it bounds memory behind a slow line or a slow reader.
_LOOK_AHEAD = 256


class Row(NamedTuple):
    line: int
    query: str
    outcome: Answered | WsearchError

    @property
    def error(self) -> WsearchError | None:
        outcome = self.outcome
        return outcome if isinstance(outcome, WsearchError) else getattr(outcome, "error", None)


class Batch:
    def __init__(
        self,
        session: Session,
        providers: Sequence[Provider],
        lines: Sequence[Line],
        work: Callable[[str], Answered],
    ) -> None:
        self._session, self._lines, self._work = session, lines, work
        concurrency = max(session.settings[f"{p.name}.concurrency"] for p in providers)
        self._workers = min(concurrency, _MOST_WORKERS, len(lines))
        self._changed = threading.Condition()
        self._room = threading.Semaphore(_LOOK_AHEAD)
        self._unstarted: Iterator[tuple[int, Line]] = enumerate(lines)
        self._finished: dict[int, Row] = {}
        self._failed = 0
        self._first_error: WsearchError | None = None
        self._stopper: WsearchError | None = None

    def __iter__(self) -> Iterator[Row]:
        for _ in range(self._workers):
            threading.Thread(target=self._serve, daemon=True).start()
        for index in range(len(self._lines)):
            with self._changed:
                while index not in self._finished:
                    self._changed.wait(0.2)
                row = self._finished.pop(index)
            self._room.release()
            self._count(row.error)
            yield row

    def stop(self) -> list[Row]:
        """Start no more lines, and give up those that are finished but were not yet handed back."""
        with self._changed:
            self._unstarted = iter(())
            return [row for _, row in sorted(self._finished.items())]

    def failure(self) -> WsearchError | None:
        total = len(self._lines)
        if stopper := self._stopper:
            message = f"{self._failed} of {total} lines failed: {stopper.message}"
            return WsearchError(stopper.code, message, stopper.hint)
        return self._first_error and summarize(self._first_error, self._failed, total, "lines")

    def _count(self, error: WsearchError | None) -> None:
        if error:
            self._failed += 1
            self._first_error = self._first_error or error
            cause = error.causes[0] if error.code == "partial" else error
            if cause.needs_user:
                self._stopper = self._stopper or cause

    def _serve(self) -> None:
        while self._room.acquire():
            with self._changed:
                index, line = next(self._unstarted, (0, None))
            if line is None:
                return
            row = self._run(line)
            with self._changed:
                self._finished[index] = row
                self._changed.notify()

    def _run(self, line: Line) -> Row:
        try:
            answered = self._work(line.text)
            return Row(line.number, answered.query, answered)
        except Exception as error:  # One line must not take the others down.
            shown = self._session.redact(line.text[:MAX_QUERY_BYTES]).text
            return Row(line.number, clip(one_line(shown), 2000), as_failure(error))
