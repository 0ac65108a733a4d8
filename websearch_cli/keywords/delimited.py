"""Telling a table from a plain list in a text file, and splitting it into rows.

The rule: a file is a table if it has a known heading, or if most of its lines hold one separator;
otherwise it is a list. A table whose column of queries is not known is refused later.
"""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import dropwhile, islice

from ..errors import WsearchError
from .headings import HEADER_WITHIN_ROWS, SAMPLE_ROWS, TableRow, first_full_row, named_header

# With a single column nothing separates, and a comma is part of the query.
ONE_COLUMN = "\x1f"
_SEPARATORS = "\t,;|"
# Brackets and thousands, whose commas are punctuation: f(a,b), "2,500 dollars", "under 1,000".
_PUNCTUATED = r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|\d(?:,\d{3}){1,4} (?=\w)|\d(?:,0\d\d)+\b"
_LONGEST_SAMPLED_LINE = 10_000
# The rules and the closing count of a table as psql, MySQL and SQLite's shell draw it.
_RULE = r"[-+|=\u2500-\u257f]{3,}+\s*"
_ROW_COUNT = r"(?:\(\d+ rows?\)|\d+ rows? in set\b.*)\s*"


class TextFile:
    def __init__(self, text: str, name: str) -> None:
        self.name = name
        # A list copied from a chat comes in a code fence, which is nobody's query.
        self.lines = [re.sub(r"^\s*```\w*\s*?$", "", line) for line in io.StringIO(text, None)]
        # Excel's own way to name the separator.
        stated = re.match(r'(?i)"?sep=([^\r\n"])"?[\r\n]', text)
        self._declared = stated[1] if stated else None
        if stated:
            self.lines[0] = "\n"
        elif _is_drawn(self.lines):
            self._declared = "|"
            self.lines = [
                "\n" if re.fullmatch(f"{_RULE}|{_ROW_COUNT}", line) else line.replace("│", "|")
                for line in self.lines
            ]
        self._named_as_table = name.lower().endswith((".csv", ".tsv"))
        csv.field_size_limit(max(csv.field_size_limit(), len(text)))

    def separator(self, heading: str | None, *, has_columns: bool) -> str | None:
        """Return what separates the cells, or None for a plain list.

        `heading` is the column that the user named, and `has_columns` says that they chose one.
        """
        is_table = self._named_as_table or has_columns or bool(self._declared)
        samples = {separator: self.sample(separator) for separator in self._declared or _SEPARATORS}
        tables = {s: rows for s, rows in samples.items() if self._is_split(rows, s)}
        headed = {
            separator: header
            for separator, rows in samples.items()
            if (header := named_header(rows, heading)) and len(header.cells) > 1
            # `query, key and value` may be a query; `query,volume` is a header.
            if f"{separator} " not in self._line(header)
            or self._is_split(rows[rows.index(header) + 1 :], separator)
        }
        if headed:
            return max(headed, key=lambda s: (headed[s].filled, len(headed[s].cells)))
        whole = self.sample(ONE_COLUMN)
        header = named_header(whole, heading)
        if header and (is_table or (header == whole[0] and len(whole) > 1)):
            # Under a heading of their own, lines such as `paris, france` are queries.
            tables = {s: rows for s, rows in tables.items() if not _is_prose(rows, s)}
            is_table = True
        if tables:
            return min(tables, key=lambda separator: _raggedness(tables[separator]))
        return ONE_COLUMN if is_table else None

    def sample(self, separator: str) -> list[TableRow]:
        """Return the first rows that are not blank, read leniently."""
        lines = (line[:_LONGEST_SAMPLED_LINE] for line in self.lines)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)

        def filled_rows() -> Iterator[TableRow]:
            start = 1
            for cells in reader:
                if _holds_text(cells):
                    yield TableRow(start, [cell.strip() for cell in cells])
                start = reader.line_num + 1

        return list(islice(filled_rows(), SAMPLE_ROWS))

    def rows(self, separator: str, first: TableRow) -> Iterator[TableRow]:
        """Yield the rows from `first` on. Raise WsearchError at one that has two readings."""
        read = partial(csv.reader, delimiter=separator, skipinitialspace=True)
        above = start = first.number - 1
        reader = read(islice(self.lines, above, None))
        for cells in reader:
            end = above + reader.line_num
            if any(map(str.strip, cells[len(first.cells) :])):
                problem = f"has more cells than the header: is a '{separator}' unquoted?"
                raise self._ambiguous(start + 1, problem)
            try:
                list(read(self.lines[start:end], strict=True))
            except csv.Error:
                if separator == ONE_COLUMN and end - start == 1:
                    cells = [self.lines[start]]  # Typed by hand, as in: "exact phrase" tutorial
                elif end - start > 1 or self.lines[start].count('"') % 2:
                    problem = "opens a quote that is never closed."
                    raise self._ambiguous(start + 1, problem) from None
                elif len(unquoted := self.lines[start].split(separator)) == len(cells):
                    cells = unquoted  # The quotes are part of a cell.
            if separator == ONE_COLUMN and start > above and self._is_phrase(start, first):
                cells = [self.lines[start]]
            if _holds_text(cells):
                yield TableRow(start + 1, [cell.strip() for cell in cells])
            start = end

    def _is_split(self, rows: Sequence[TableRow], separator: str) -> bool:
        """Return True if most lines below the titles hold the separator."""

        def holds_separator(row: TableRow) -> bool:
            return len(row.cells) > 1 and separator in re.sub(_PUNCTUATED, "", self._line(row))

        below_titles = list(dropwhile(lambda is_split: not is_split, map(holds_separator, rows)))
        split = sum(below_titles)
        if separator == "\t":  # Nobody types a tab in a query, so a few are enough.
            return 4 * split > len(rows)
        # One line with a comma at the end of a list is not a table below titles.
        return 2 * split > len(below_titles if split > 1 else rows)

    def _line(self, row: TableRow) -> str:
        return self.lines[row.number - 1][:_LONGEST_SAMPLED_LINE].lstrip()

    def _is_phrase(self, index: int, first: TableRow) -> bool:
        """Return True for a line whose quotes ask for an exact phrase, since CSV needs none."""
        if self._named_as_table or self.lines[first.number - 1].startswith('"'):
            return False
        return bool(re.fullmatch(r'"[^",;]*"', self.lines[index].strip()))

    def _ambiguous(self, line: int, problem: str) -> WsearchError:
        return WsearchError(
            "usage",
            f"{self.name}, line {line}, {problem}",
            'Put such a cell in double quotes, and write a quote inside it as "".',
        )


def _is_drawn(lines: Sequence[str]) -> bool:
    """Return True for a table with rules. A line of dashes alone may only divide a list."""
    rules = [line for line in lines[:HEADER_WITHIN_ROWS] if re.fullmatch(_RULE, line)]
    if any(re.search(r"-\+|─[┬┼┐]", rule) for rule in rules):
        return True
    return bool(rules) and any(re.fullmatch(_ROW_COUNT, line) for line in lines[-3:])


def _holds_text(cells: Sequence[str]) -> bool:
    return any(cell.strip().strip(_SEPARATORS + " ") for cell in cells)


def _is_prose(rows: Sequence[TableRow], separator: str) -> bool:
    """Return True if most rows are words with one comma at most."""
    plain = sum(len(row.cells) <= 2 and all(row.cells) and not row.has_number for row in rows[1:])
    return separator == "," and 2 * plain >= len(rows)


def _raggedness(rows: Sequence[TableRow]) -> tuple[int, int]:
    """Order readings of one table: with the right separator, rows are as wide as the first."""
    width = len(first_full_row(rows).cells)
    return sum(len(row.cells) != width for row in rows) if width > 1 else len(rows), -width
