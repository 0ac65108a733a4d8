"""Background work."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from .deadline import Deadline

T = TypeVar("T")


class BackgroundTask(Generic[T]):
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
