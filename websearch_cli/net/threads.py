"""Background work in daemon threads, which unlike a thread pool never delay the exit."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from .deadline import POLL_SECONDS, Deadline

T = TypeVar("T")


class BackgroundTask(Generic[T]):
    """Starts `work` at once. The work must watch its own deadline; nothing can stop it."""

    def __init__(self, work: Callable[[], T]) -> None:
        self._error: BaseException | None = None
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self._done = threading.Event()
        self._thread.start()

    def _run(self, work: Callable[[], T]) -> None:
        try:
            self._value = work()
        except BaseException as error:
            self._error = error
        self._done.set()

    def wait(self, seconds: float) -> bool:
        """Return whether the work has ended, waiting this long for it at most."""
        return self._done.wait(seconds)

    def result(self, deadline: Deadline | None = None) -> T:
        """Return the work's value or raise its exception, unless `deadline` stops the wait."""
        while not self._done.wait(min(POLL_SECONDS, deadline.left()) if deadline else POLL_SECONDS):
            if deadline:
                deadline.check()
        self._thread.join()
        if self._error:
            raise self._error
        return self._value
