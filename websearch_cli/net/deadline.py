"""Total deadlines. httpx has none, so work runs in daemon threads that can be abandoned."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

T = TypeVar("T")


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


class Task(Generic[T]):
    """Runs `work` at once in a thread that never delays the program's exit."""

    def __init__(self, work: Callable[[], T]) -> None:
        self._done = threading.Event()
        self._error: BaseException | None = None
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def _run(self, work: Callable[[], T]) -> None:
        try:
            self._value = work()
        except BaseException as error:
            self._error = error
        self._done.set()

    def result(self, deadline: Deadline | None = None) -> T:
        """The work's value or exception, or TimeoutError once the deadline has passed."""
        # Waiting in slices notices a deadline that another thread has shortened.
        while not self._done.wait(min(0.2, deadline.left()) if deadline else 0.2):
            if deadline and not deadline.left():
                raise TimeoutError
        if self._error:
            raise self._error
        return self._value
