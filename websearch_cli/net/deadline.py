"""A total time limit and the cancellation flags that every wait must watch."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event

from ..messages import Advice, Message, Option

# No wait blocks for longer than this without looking at the deadline and the flags.
POLL_SECONDS = 0.05
RETRY_WITH_MORE_TIME = Message("Try again", Advice(", or raise ", Option("timeout")), ".")


class Cancelled(BaseException):
    """The caller gave up. Not an Exception, so that no fallback or retry handles it."""


class Deadline:
    """Ends after `seconds`, or with its parent. Setting any of `cancel_flags` cancels the work."""

    def __init__(
        self, seconds: float, parent: "Deadline | None" = None, cancel_flags: tuple[Event, ...] = ()
    ) -> None:
        self._end = time.monotonic() + seconds
        self._parent = parent
        self.cancel_flags: tuple[Event, ...] = (
            *cancel_flags,
            *(parent.cancel_flags if parent else ()),
        )

    def left(self) -> float:
        own = max(0.0, self._end - time.monotonic())
        return min(own, self._parent.left()) if self._parent else own

    @property
    def cancelled(self) -> bool:
        return any(flag.is_set() for flag in self.cancel_flags)

    def raise_if_cancelled(self) -> None:
        if self.cancelled:
            raise Cancelled

    def check(self) -> None:
        """Raise Cancelled or TimeoutError if the work must stop."""
        self.raise_if_cancelled()
        if not self.left():
            raise TimeoutError

    def sleep(self, seconds: float) -> None:
        """Sleep, even past the deadline, but raise Cancelled as soon as a flag is set."""
        end = time.monotonic() + seconds
        while (rest := end - time.monotonic()) > 0 and not self.cancelled:
            time.sleep(min(rest, POLL_SECONDS))
        self.raise_if_cancelled()

    def within(self, seconds: float) -> "Deadline":
        return Deadline(seconds, self)

    def share(self, fraction: float) -> "Deadline":
        """Return a deadline that ends after this part of the time that is left."""
        return self.within(self.left() * fraction)

    def shorten(self, seconds: float) -> None:
        self._end = min(self._end, time.monotonic() + seconds)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Do not count the time spent inside, here or in any parent."""
        started = time.monotonic()
        try:
            yield
        finally:
            waited = time.monotonic() - started
            deadline: Deadline | None = self
            while deadline:
                deadline._end += waited
                deadline = deadline._parent


class Transfer:
    """The state of one request, shared with whichever pooled connection carries it."""

    def __init__(self, deadline: Deadline, allow_ranges: tuple[str, ...] = ()) -> None:
        self.deadline = deadline
        # Private ranges that the address guard lets a host name resolve to.
        self.allow_ranges = allow_ranges
        # True while it is certain that no byte of the request has left.
        self.unsent = False
        self.sent_at = time.time()
        self.has_ended = False
