"""How far a long call has come."""

from dataclasses import dataclass
from typing import NamedTuple

from ..text import dollars
from .responses import Response


@dataclass
class Totals:
    """`done` counts what succeeded, and `cached` is part of it. A tree's `expected` grows."""

    expected: int = 0
    done: int = 0
    failed: int = 0
    cached: int = 0
    cost_usd: float = 0.0

    @property
    def finished(self) -> int:
        return self.done + self.failed

    def __str__(self) -> str:
        unfinished = self.expected - self.finished
        counts = f"{self.done} done, {self.failed} failed, {self.cached} cached"
        counts += f", {unfinished} unfinished" if unfinished else ""
        return f"{counts}, total cost {dollars(self.cost_usd)}"


class Update(NamedTuple):
    """A call's report of its progress."""

    totals: Totals
    # What the totals count, such as "pages".
    unit: str
    # The response as it stands, where that is worth keeping if the call is stopped.
    so_far: Response | None = None
