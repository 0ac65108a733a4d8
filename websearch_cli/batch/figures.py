"""Reading a column of figures as exports write them, so that a workbook can sort it."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

# Each way to write a number: its decimal mark, and what may stand between its thousands.
_NOTATIONS = ((".", ",' \xa0\u202f"), (",", ". \xa0\u202f"))
_UNIT = r"([$€£¥]?)\s?(.*?)\s?([%$€£¥]?)"
_MOST_DIGITS = 15  # Excel would round more.


class Figures(NamedTuple):
    """A column's value for each text, and the Excel format that shows its unit."""

    values: dict[str, float]
    number_format: str


def read_figures(cells: Collection[str]) -> Figures | None:
    """Return the cells as numbers, or None unless all are numbers of one unit and one meaning."""
    parts = {cell: match for cell in cells if (match := re.fullmatch(_UNIT, cell, re.DOTALL))}
    units = {(match[1], match[3]) for match in parts.values()}
    if len(units) != 1:
        return None
    readings = list(_readings([match[2] for match in parts.values()]))
    if len(readings) > 1 and readings[0] != readings[1]:
        readings = [reading for reading in readings if _is_even(reading)]
        if len(readings) != 1:
            return None  # 1.234 may be thousands.
    if not readings:
        return None
    (before, after), numbers = units.pop(), readings[0]
    exponent = "e-2" if after == "%" else ""
    values = {cell: float(number + exponent) for cell, number in zip(parts, numbers, strict=True)}
    if after == "%":
        return Figures(values, "0.00%")
    return Figures(values, f'"{before}"#,##0.00"{after}"' if before or after else "General")


def _readings(figures: list[str]) -> Iterator[list[str]]:
    """Yield the figures as Python writes them, for each notation that all of them fit."""
    for point, groups in _NOTATIONS:
        # No zero leads: 007 is a code.
        whole = rf"0|[1-9][0-9]*|[1-9][0-9]{{0,2}}(?:[{groups}][0-9]{{3}})+"
        if all(re.fullmatch(rf"-?(?:{whole})(?:[{point}][0-9]+)?", text) for text in figures):
            plain = [re.sub(f"[{groups}]", "", text).replace(point, ".") for text in figures]
            if all(len(text.replace(".", "").lstrip("-0")) <= _MOST_DIGITS for text in plain):
                yield plain


def _is_even(numbers: list[str]) -> bool:
    """Return False for 110.000 beside 880: a program pads all of a column's decimals, or none."""
    decimals = [number.partition(".")[2] for number in numbers]
    return len(set(map(len, decimals))) == 1 or not any(d.endswith("0") for d in decimals)
