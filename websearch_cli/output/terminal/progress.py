"""A progress bar on a terminal, with the cost so far and the time left."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from ...models.progress import Totals
from ...text import dollars
from .. import terminal

_BAR_CELLS = 24


class Progress:
    def __init__(self, unit: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._unit, self._clock, self._started = unit, clock, clock()

    def show(self, totals: Totals, detail: str = "") -> None:
        if sys.stderr.isatty():
            terminal.status(self.line(totals, _columns() - 1, detail))

    def line(self, totals: Totals, width: int, detail: str = "") -> str:
        """Return at most `width` characters: a line that wraps cannot be erased."""
        finished, expected = totals.finished, totals.expected
        # Cached answers take no time, so they say nothing about the pace of the rest.
        timed = finished - totals.cached
        left = (self._clock() - self._started) / max(timed, 1) * (expected - finished)
        facts = (
            f"{finished}/{expected} {self._unit}",
            detail,
            dollars(totals.cost_usd),
            f"{totals.failed} failed" if totals.failed else "",
            f"{_duration(left)} left" if timed and finished < expected else "",
        )
        text = ", ".join(filter(None, facts))
        # The bar's size depends on the terminal alone, so that it does not jump about.
        cells = max(0, min(_BAR_CELLS, width - 55))
        filled = cells * finished // max(expected, 1)
        full, empty = "█░" if (sys.stderr.encoding or "").lower().startswith("utf") else "#-"
        return f"{full * filled}{empty * (cells - filled)} {text}".lstrip()[:width]


def _columns() -> int:
    with suppress(OSError, ValueError):
        return os.get_terminal_size(sys.stderr.fileno()).columns or 80
    return 80


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    minutes = round(seconds / 60)
    return f"{minutes} min" if minutes < 90 else f"{minutes // 60} h {minutes % 60} min"
