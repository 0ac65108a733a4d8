"""Picking the queries out of a table's rows, and leaving out totals and notes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from ..errors import WsearchError
from ..models.responses import Notice
from .headings import TableRow

_TOTAL = r"totals?|totale|totaal|gesamt|summe|gesamtergebnis|łącznie|合計"
# `Total: Account`, `Total - all keywords`, `Grand total`; never `Total war`.
_QUALIFIED_TOTAL = rf"(?i)(?:{_TOTAL})\s*(?::.*|\s[-–]\s.+)|(?:grand |sub ?)totals?:?|total général"
# What exports and formulas put in a cell that has no value, and a Markdown table's rule.
_PLACEHOLDER = r":?-+:?|#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!)"
_MOST_LINES_LISTED = 5
_FIGURES_SUMMED = 8


class QueryRows:
    """Iterates over the rows that hold a query. Afterwards, `notices` says what was left out."""

    def __init__(self, rows: Iterable[TableRow], column: int, header: TableRow | None) -> None:
        self._rows, self._column, self._header = rows, column, header
        self._left_out: dict[str, list[int]] = defaultdict(list)
        self._sums: Counter[int] = Counter()
        self._count = 0

    def __iter__(self) -> Iterator[TableRow]:
        # A gap between queries is reported as a failed line. Above or below them it is a summary.
        gaps: list[TableRow] = []
        below_totals, previous = False, 0
        for row, following in pairwise(chain(self._rows, [None])):
            assert row
            query = row.cell(self._column)
            if self._is_total(row, is_last=following is None):
                below_totals = self._count > 0
                self._left_out["totals"].append(row.number)
            elif self._is_note(row, below_totals):
                self._left_out["a note or a repeated header"].append(row.number)
            elif row.number > previous + 1 and self._heads_another_table(row, following):
                raise WsearchError(
                    "usage",
                    f"A second table starts on line {row.number}.",
                    "Remove it, or save it as a file of its own.",
                )
            elif re.fullmatch(_PLACEHOLDER, query) or not (query or self._count):
                self._left_out["no query"].append(row.number)
            elif not query:
                gaps.append(row)
            else:
                yield from (*gaps, row)
                gaps, below_totals = [], False
                self._count += 1
                self._sums.update(_whole_numbers(row))
            previous = row.number
        self._left_out["no query"] += [row.number for row in gaps]

    @property
    def notices(self) -> list[Notice]:
        return [
            Notice("rows_left_out", f"Left out {_line_numbers(sorted(numbers))}: {reason}.")
            for reason, numbers in self._left_out.items()
            if numbers
        ]

    def _is_total(self, row: TableRow, *, is_last: bool) -> bool:
        query = row.cell(self._column)
        label = next((cell for cell in row.cells if cell[:1].isalpha()), "")
        is_bare = bool(re.fullmatch(_TOTAL, label, re.IGNORECASE))
        if not (is_bare or re.fullmatch(_QUALIFIED_TOTAL, label)) or not row.has_number:
            return False
        if label != query:
            # It may be the name of an ad group, beside a real query.
            return not any(map(str.isalpha, query)) or bool(re.fullmatch(_TOTAL, query.lower()))
        # Total is also an oil company, and exports write queries in lower case.
        if not label.islower() and (not is_bare or is_last or not self._count):
            return True
        if self._count < 2 or (label.islower() and not is_last):
            return False
        return any(0 < value == self._sums[index] for index, value in _whole_numbers(row).items())

    def _heads_another_table(self, row: TableRow, following: TableRow | None) -> bool:
        """Return True for headings in the columns of figures, with more figures below."""
        headings = [row.cell(index) for index in self._sums if index != self._column]
        is_heading = [bool(re.fullmatch(r"[A-Z][A-Za-z. ]{2,}", cell)) for cell in headings if cell]
        is_header = any(is_heading) and all(is_heading) and row.cell(self._column)[:1].isupper()
        return is_header and following is not None and following.has_number

    def _is_note(self, row: TableRow, below_totals: bool) -> bool:
        if not self._header or self._header.filled < 2:
            return False
        is_remark = row.filled == 1 and (below_totals or row.cells[0].startswith("# "))
        return is_remark or row.cells == self._header.cells


def _whole_numbers(row: TableRow) -> dict[int, int]:
    digits = (cell.replace(",", "").replace(".", "") for cell in row.cells[:_FIGURES_SUMMED])
    return {i: int(cell) for i, cell in enumerate(digits) if cell.isdecimal() and len(cell) < 16}


def _line_numbers(numbers: list[int]) -> str:
    shown = ", ".join(map(str, numbers[:_MOST_LINES_LISTED]))
    more = len(numbers) - _MOST_LINES_LISTED
    noun = "lines" if len(numbers) > 1 else "line"
    return f"{noun} {shown} and {more} more" if more > 0 else f"{noun} {shown}"
