"""Showing as much of some selections as an allowance of characters holds."""

from collections.abc import Sequence

from ...models.selection import Excerpt, Outline, Passages, Selection
from ..outline import fit_outline
from ..read import read


def excerpts(selections: Sequence[Selection], allowance: int | None) -> list[Excerpt]:
    """One excerpt for each selection. A larger allowance never shows less; None shows all.

    Passages share the allowance, the best first. A stretch of text or an outline gets all of it.
    """
    ranked = [chosen for _, chosen in selections if isinstance(chosen, Passages)]
    counts = iter(_steps_that_fit(ranked, allowance))
    shown = []
    for document, chosen in selections:
        if isinstance(chosen, Passages):
            shown.append(_assemble(chosen, next(counts)))
        elif isinstance(chosen, Outline):
            shown.append(fit_outline(chosen, allowance))
        else:
            shown.append(read(document, chosen, allowance))
    return shown


def _steps_that_fit(ranked: Sequence[Passages], allowance: int | None) -> list[int]:
    if allowance is None:
        return [len(passages.steps) for passages in ranked]
    steps = sorted(
        (step.rank, number, count, step.size)
        for number, passages in enumerate(ranked)
        for count, step in enumerate(passages.steps, 1)
    )
    size, taken = sum(len(passages.header) for passages in ranked), 0
    # A step that closes a gap can make the excerpt shorter, so all of them are tried.
    for place, (*_, added) in enumerate(steps, 1):
        size += added
        if size <= allowance:
            taken = place
    counts = [0] * len(ranked)
    for _, number, count, _ in steps[:taken]:
        counts[number] = count
    return counts


def _assemble(passages: Passages, count: int) -> Excerpt:
    parts: dict[int, str] = {}
    for step in passages.steps[:count]:
        parts.update(step.parts)
    shown = "".join(parts[key] for key in sorted(parts))
    content = passages.header + (shown or passages.placeholder)
    if count < len(passages.steps):
        return Excerpt(content.rstrip(), True, passages.steps[count].offset)
    return Excerpt(content.rstrip(), passages.next_offset is not None, passages.next_offset)
