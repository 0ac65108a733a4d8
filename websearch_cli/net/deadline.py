"""Total deadlines. httpx has none, so work runs in daemon threads that can be abandoned."""

import time
from collections.abc import Iterator
from contextlib import contextmanager


class Deadline:
    def __init__(self, seconds: float, parent: "Deadline | None" = None) -> None:
        self._end = time.monotonic() + seconds
        self._parent = parent

    def left(self) -> float:
        own = max(0.0, self._end - time.monotonic())
        return min(own, self._parent.left()) if self._parent else own

    def within(self, seconds: float) -> "Deadline":
        return Deadline(seconds, self)

    def shorten(self, seconds: float) -> None:
        self._end = min(self._end, time.monotonic() + seconds)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Time spent inside is given back."""
        started = time.monotonic()
        try:
            yield
        finally:
            waited = time.monotonic() - started
            deadline: Deadline | None = self
            while deadline:
                deadline._end += waited
                deadline = deadline._parent
