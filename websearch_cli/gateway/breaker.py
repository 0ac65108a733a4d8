"""A batch's circuit breaker: a provider that keeps failing is paused instead of asked again."""

import threading
import time
from collections.abc import Callable
from math import inf

from ..errors import WsearchError

# The first pauses are short and are waited out, so that a brief outage does not end a batch.
SHORT_PAUSES = (3.0, 12.0)
_LONG_PAUSE = 300.0
_MOST_FAILURES = 5
# Slow failures, such as timeouts and long pauses, take fewer to show the same.
_MOST_SLOW_FAILURES = 2
_SLOW_SECONDS = 20.0
_RESUME_HINT = "Run the failed lines again later; with -o FILE, --resume does that."


class _Record:
    """One provider's failures since its last success."""

    def __init__(self, succeeded_at: float = -inf) -> None:
        # An attempt that began before this says nothing new, and is not counted.
        self.counted_from = succeeded_at
        self.failures = 0
        self.failing_since = inf
        self.short_pauses = list(SHORT_PAUSES)
        self.pause_ends = -inf
        self.is_long_pause = False
        self.error: WsearchError | None = None


class CircuitBreaker:
    """`announce` receives a line for the user when a provider asks for a pause or is given one."""

    def __init__(self, announce: Callable[[str], None]) -> None:
        self._announce = announce
        self._announced: dict[str, float] = {}
        self._records: dict[str, _Record] = {}
        self._lock = threading.Lock()

    def announce(self, message: str) -> None:
        """Tell the user, once if several lines have the same news at the same time."""
        now = time.monotonic()
        with self._lock:
            last, self._announced[message] = self._announced.get(message, -inf), now
        if now - last > 2:
            self._announce(message)

    def pause_left(self, name: str) -> float:
        record = self._records.get(name)
        return max(0.0, record.pause_ends - time.monotonic()) if record else 0.0

    def refusal(self, name: str, *, can_wait: bool = True) -> WsearchError | None:
        """Return the error to report in place of a request, if the provider is paused."""
        record = self._records.get(name)
        if (
            record
            and record.error
            and self.pause_left(name)
            and (record.is_long_pause or not can_wait)
        ):
            return WsearchError(record.error.code, record.error.message, record.error.hint)
        return None

    def succeeded(self, name: str) -> None:
        with self._lock:
            # A reply that was already in flight does not bring back a spent key.
            if name not in self._records or self._records[name].pause_ends < inf:
                self._records[name] = _Record(time.monotonic())

    def failed(self, name: str, error: WsearchError, started: float) -> None:
        """Count the failure of an attempt that began at `started`."""
        now = time.monotonic()
        with self._lock:
            record = self._records.setdefault(name, _Record())
            if error.code in ("auth", "quota"):
                record.error, record.pause_ends, record.is_long_pause = error, inf, True
            if started < max(record.counted_from, record.pause_ends):
                return
            if error.code == "rate_limit":  # Requests in flight together meet the same 429.
                record.counted_from = now
            record.failures += 1
            record.failing_since = min(record.failing_since, started)
            slow = now - record.failing_since >= _SLOW_SECONDS
            if record.failures < (_MOST_SLOW_FAILURES if slow else _MOST_FAILURES):
                return
            record.is_long_pause = slow or not record.short_pauses
            seconds = _LONG_PAUSE if record.is_long_pause else record.short_pauses.pop(0)
            message = f"{name} is paused after {record.failures} failures in a row: {error}"
            record.error = WsearchError(error.code, message, _RESUME_HINT)
            record.pause_ends = now + seconds
            otherwise = "fail unsent" if record.is_long_pause else "wait"
        self.announce(
            f"{message} For {seconds:.0f} s, lines go to the next provider or {otherwise}."
        )
