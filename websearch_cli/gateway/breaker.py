"""A batch's circuit breaker: a provider that keeps failing is rested instead of asked again."""

import threading
import time
from collections.abc import Callable
from math import inf

from ..errors import WsearchError

_REST_SECONDS = 300.0
_MOST_FAILURES = 5
# Slow failures, such as timeouts and long pauses, take fewer to show the same.
_MOST_SLOW_FAILURES = 2
_SLOW_SECONDS = 20.0


class _Record:
    """One provider's failures since its last success."""

    def __init__(self, succeeded_at: float = -inf) -> None:
        self.succeeded_at = succeeded_at
        self.failures = 0
        self.failing_since = inf
        self.limited_at = -inf
        self.rest_ends = -inf
        self.error: WsearchError | None = None


class CircuitBreaker:
    """`announce` receives a line for the user when a provider pauses the batch or is rested."""

    def __init__(self, announce: Callable[[str], None]) -> None:
        self._announce = announce
        self._announced: tuple[str, float] = ("", -inf)
        self._records: dict[str, _Record] = {}
        self._lock = threading.Lock()

    def announce(self, message: str) -> None:
        """Tell the user, once if several lines have the same news at the same time."""
        with self._lock:
            last, at = self._announced
            self._announced = message, time.monotonic()
        if message != last or time.monotonic() - at > 2:
            self._announce(message)

    def refusal(self, name: str) -> WsearchError | None:
        """Return the error to report in place of a request, if the provider is being rested."""
        record = self._records.get(name)
        if record and record.error and time.monotonic() < record.rest_ends:
            return WsearchError(record.error.code, record.error.message, record.error.hint)
        return None

    def succeeded(self, name: str) -> None:
        with self._lock:
            # A reply that was already in flight does not bring back a spent key.
            if name not in self._records or self._records[name].rest_ends < inf:
                self._records[name] = _Record(time.monotonic())

    def failed(self, name: str, error: WsearchError, started: float) -> None:
        """Count the failure of an attempt that began at `started`."""
        now = time.monotonic()
        with self._lock:
            record = self._records.setdefault(name, _Record())
            if error.code in ("auth", "quota"):
                record.error, record.rest_ends = error, inf
            # Requests that were in flight together and met the same 429 count as one.
            if now < record.rest_ends or started < max(record.succeeded_at, record.limited_at):
                return
            if error.code == "rate_limit":
                record.limited_at = now
            record.failures += 1
            record.failing_since = min(record.failing_since, started)
            slow = now - record.failing_since >= _SLOW_SECONDS
            if record.failures < (_MOST_SLOW_FAILURES if slow else _MOST_FAILURES):
                return
            message = f"{name} is being rested after {record.failures} failures in a row: {error}"
            record.error = WsearchError(error.code, message, error.hint)
            record.rest_ends = now + _REST_SECONDS
        self.announce(f"{message} For 5 minutes, lines go to the next provider or fail unsent.")
