"""The running count of a batch's lines, or of a question tree's requests."""

from dataclasses import dataclass

from ..text import dollars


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
