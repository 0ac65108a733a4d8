"""Placing a table's cells in rows and columns."""

from collections.abc import Iterator
from typing import NamedTuple

from turbohtml import Element

from ...build.check import Check, checked

_WIDEST_SPAN = 50
# A slot costs at least as much to make as this many characters.
_LEAST_SLOT_SIZE = 20


class Slot(NamedTuple):
    """A place in the grid, and the cell that covers it."""

    cell: Element | None
    is_below: bool = False
    is_beside: bool = False


def _span(cell: Element, name: str, most: int) -> int:
    stated = (cell.attr(name) or "").strip()[:5]
    if not stated.isdecimal():
        return 1
    return min(int(stated), most) or (most if name == "rowspan" else 1)


def grid_of(rows: list[Element], cells: list[list[Element]], check: Check) -> Iterator[list[Slot]]:
    """Each row's slots, so that columns stay aligned under spanning cells."""
    above: dict[int, tuple[Slot, int]] = {}
    slots = 0
    for number, own in checked(enumerate(cells), check):
        if number and rows[number].parent != rows[number - 1].parent:
            above = {}  # A span ends with its group of rows.
        taken = {column: slot for column, (slot, _) in above.items()}
        above = {column: entry for column, entry in above.items() if entry[1] > number + 1}
        column = 0
        for cell in own:
            while column in taken:
                column += 1
            height = _span(cell, "rowspan", len(rows))
            for offset in range(_span(cell, "colspan", _WIDEST_SPAN)):
                taken[column] = Slot(cell, False, offset > 0)
                if height > 1 and column < _WIDEST_SPAN:
                    above[column] = Slot(cell, True, offset > 0), number + height
                column += 1
            check.require_fit(_LEAST_SLOT_SIZE * (slots + column))
        slots += len(taken)
        check.require_fit(_LEAST_SLOT_SIZE * slots)
        yield [taken.get(column, Slot(None)) for column in range(max(taken, default=-1) + 1)]
