"""The bound on a document's size, and on the work to make it, relative to its input."""

from collections.abc import Callable, Iterable, Iterator
from time import thread_time
from typing import TypeVar

from ..errors import TooLargeError

T = TypeVar("T")
STEPS_PER_CHECK = 256
# A document may have this many characters for each byte of its input, and some to spare.
GROWTH = 20
SPARE_CHARACTERS = 200_000
# Processor time, so that a busy machine refuses nothing. Real files take about a second a megabyte.
_SECONDS_PER_MEGABYTE = 10
_SPARE_SECONDS = 4
# A block or a parser's token takes up to 400 bytes of memory, and may come from two of input.
_MOST_PIECES = 1_000_000


def no_deadline() -> None:
    """The check of a caller that has no deadline."""


class Check:
    """Call it often while making a document. It raises once the work must stop."""

    def __init__(self, input_size: int, check_deadline: Callable[[], None] = no_deadline) -> None:
        self._check_deadline = check_deadline
        self._input_size = input_size
        self._size = 0
        self._started = thread_time()

    def __call__(self) -> None:
        self._check_deadline()
        allowed = _SPARE_SECONDS + _SECONDS_PER_MEGABYTE * self._input_size / 1e6
        if thread_time() - self._started > allowed:
            raise _refusal("takes far more work to read than its size explains")

    def add_input(self, size: int) -> None:
        """Count more bytes as input, such as those unpacked from an archive."""
        self._input_size += size

    def grow(self, characters: int) -> None:
        """Count characters that were, or are about to be, written."""
        self._size += characters
        self.require_fit(self._size)

    def require_fit(self, characters: int) -> None:
        """Raise if a document of this size would be too large."""
        if characters > SPARE_CHARACTERS + GROWTH * self._input_size:
            raise _refusal(f"would grow to over {GROWTH} times its size when read")


def require_few(pieces: int) -> None:
    """Raise if this many blocks or tokens would take too much memory."""
    if pieces > _MOST_PIECES:
        raise _refusal("has too many paragraphs, items and rows to read")


def checked(items: Iterable[T], check: Check) -> Iterator[T]:
    """The items, with a call to `check` every so often."""
    for count, item in enumerate(items, 1):
        if count % STEPS_PER_CHECK == 0:
            check()
        yield item


def _refusal(reason: str) -> TooLargeError:
    return TooLargeError("unreadable", f"The page {reason}.", "Download it with curl.")
