"""Telling a table from a plain list in a text file, and splitting it into rows."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import dropwhile, islice

from ..errors import WsearchError
from .headings import HEADER_WITHIN_ROWS, SAMPLE_ROWS, Row, first_full_row, is_number, named_header

# With a single column nothing separates, and a comma is part of the query.
ONE_COLUMN = "\x1f"
_SEPARATORS = "\t,;|"
_LONGEST_SAMPLED_LINE = 10_000
# Brackets and thousands, whose commas are punctuation: f(a,b), "2,500 dollars", "under 1,000".
_PUNCTUATED = r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|\d(?:,\d{3}){1,4} (?=\w)|\d(?:,0\d\d)+\b"
# The rules and the closing count of a table as psql, MySQL and SQLite's shell draw it.
_RULE = r"[-+|=\u2500-\u257f]{3,}+\s*"
_ROW_COUNT = r"(?:\(\d+ rows?\)|\d+ rows? in set\b.*)\s*"
_DRAWING = f"{_RULE}|{_ROW_COUNT}"


class TextFile:
    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self.lines = list(io.StringIO(text, newline=None))
        # Excel's own way to name the separator.
        stated = re.match(r'(?i)"?sep=([^\r\n"])"?[\r\n]', text)
        self._declared = stated[1] if stated else None
        if stated:
            self.lines[0] = "\n"
        elif _is_drawn(self.lines):
            self._declared = "|"
            self.lines = [
                "\n" if re.fullmatch(_DRAWING, line) else line.replace("│", "|")
                for line in self.lines
            ]
        self._named_as_table = name.lower().endswith((".csv", ".tsv"))
        csv.field_size_limit(max(csv.field_size_limit(), len(text)))

    def separator(self, heading: str | None, *, has_columns: bool) -> str | None:
        """Return what separates the cells, or None for a plain list.

        `heading` is the column that the user named, and `has_columns` says that they chose one.
        """
        trusted = self._named_as_table or has_columns or bool(self._declared)
        samples = {separator: self.sample(separator) for separator in self._declared or _SEPARATORS}
        headed = {
            separator: header
            for separator, rows in samples.items()
            if (header := named_header(rows, heading))
            and len(header.cells) > 1
            and self._heads_a_table(header, rows, separator, trusted)
        }
        if headed:
            return max(headed, key=lambda s: (headed[s].filled, len(headed[s].cells)))
        whole = self.sample(ONE_COLUMN)
        header = named_header(whole, heading)
        is_headed = header is not None and (trusted or (header == whole[0] and len(whole) > 1))
        shaped = [
            separator
            for separator, rows in samples.items()
            if self._is_table(rows, separator, trusted and not is_headed, needs_figures=is_headed)
        ]
        if shaped:
            return min(shaped, key=lambda s: _raggedness(samples[s]))
        return ONE_COLUMN if is_headed or trusted else None

    def sample(self, separator: str) -> list[Row]:
        """Return the first rows that are not blank, read leniently."""
        reader = csv.reader(
            (line[:_LONGEST_SAMPLED_LINE] for line in self.lines),
            delimiter=separator,
            skipinitialspace=True,
        )

        def filled_rows() -> Iterator[Row]:
            start = 1
            for cells in reader:
                if _holds_text(cells):
                    yield Row(start, [cell.strip() for cell in cells])
                start = reader.line_num + 1

        return list(islice(filled_rows(), SAMPLE_ROWS))

    def rows(self, separator: str, first: Row) -> Iterator[Row]:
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
                yield Row(start + 1, [cell.strip() for cell in cells])
            start = end

    def _is_phrase(self, index: int, first: Row) -> bool:
        """Return True for a line whose quotes ask for an exact phrase, since CSV needs none."""
        if self._named_as_table or self.lines[first.number - 1].startswith('"'):
            return False
        return bool(re.fullmatch(r'"[^",;]*"', self.lines[index].strip()))

    def _heads_a_table(self, header: Row, rows: list[Row], separator: str, trusted: bool) -> bool:
        """Tell the header `query,volume` from the search `query, key and value`."""
        below = [row for row in rows if row.number > header.number]
        is_first, is_exported = header == rows[0], self._is_exported(header, separator)
        if trusted and is_first and header.filled > 1:
            return True
        if is_first and is_exported and not (below and self.name.lower().endswith(".txt")):
            return True
        if is_exported and _any_figures(below):
            return True
        if is_exported and 2 * sum(self._is_exported(r, separator) for r in below) > len(below):
            return True
        same_width = [row for row in below if len(row.cells) == len(header.cells)]
        is_regular = len(same_width) == len(below) and (len(below) > 1 or _any_figures(below))
        # Below a heading of its own, such a line is one more query.
        has_heading_above = named_header(rows[: rows.index(header)], None) is not None
        return is_regular or (trusted and not has_heading_above)

    def _is_table(
        self, rows: list[Row], separator: str, trusted: bool, *, needs_figures: bool
    ) -> bool:
        """Return True if nearly all rows below the titles have several cells."""
        table = list(dropwhile(lambda row: len(row.cells) < 2, rows))
        titles = sum(not row.cells[0].startswith("#") for row in rows[: len(rows) - len(table)])
        # Nobody types a tab before a figure in a query, so a few such rows are enough.
        tabbed = [r for r in table if separator == "\t" and self._is_exported(r, separator)]
        if 4 * sum(any(map(is_number, row.cells[1:])) for row in tabbed) > len(rows):
            return True
        if len(table) < (1 if trusted else 2) or len(table) < titles + (not _any_figures(table)):
            return False
        if needs_figures and not _any_figures(table):
            return False
        # In `loan of 250,000`, or under a heading of its own, a figure may be the query's.
        is_spaced = all(f"{separator} " in self.lines[row.number - 1] for row in table)
        if _has_column_of_figures(table, needs_header=needs_figures or not is_spaced):
            return True
        split = [
            r for r in table if (trusted and len(r.cells) > 1) or self._is_exported(r, separator)
        ]
        if split and all(len(row.cells) == len(table[0].cells) for row in table):
            # Among such rows, `boiler,` is a row whose last cell is blank.
            split = [row for row in table if row in split or not row.cells[-1]]
        return len(split) > (0.5 if trusted or separator == "\t" else 0.7) * len(table)

    def _is_exported(self, row: Row, separator: str) -> bool:
        """Return True if the row's separators are a program's, and not a writer's punctuation."""
        line = self.lines[row.number - 1][:_LONGEST_SAMPLED_LINE].strip(" \n")
        if len(row.cells) < 2:
            return False
        if separator == "\t":
            return "\t" in line.lstrip()  # An indented list is still a list.
        if separator == "|" and line[0] == line[-1] == "|":
            return True  # A Markdown table
        if re.fullmatch(rf'"[^"]*"(?: ?{re.escape(separator)} "[^"]*")+', line):
            return True
        outside = re.sub(_PUNCTUATED, "x", line)
        return bool(re.search(rf"{re.escape(separator)}(?! )(?!$)", outside))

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


def _any_figures(rows: Sequence[Row]) -> bool:
    return 2 * sum(len(row.cells) > 1 and row.has_number for row in rows) > len(rows)


def _has_column_of_figures(table: Sequence[Row], *, needs_header: bool) -> bool:
    """Return True for a column of figures beside others: a table, however it is spaced."""
    first, *below = table
    if len(below) < 2 or (needs_header and first.has_number):
        return False
    # The last cell is tried apart, since commas in a query move it to the right.
    for index in (-1, *range(1, len(first.cells) - 1)):
        cells = [row.cells[index] for row in below if len(row.cells) > max(index, 1)]
        figures = [cell for cell in cells if is_number(cell)]
        unknown = sum(cell.lower() in ("", "-", "--", "n/a") for cell in cells)
        if len(figures) < 2 or len(figures) + unknown < 0.9 * len(below):
            continue
        # Under a word, as in `topic, volume`, any figures will do. `best films, 2024` is a query.
        is_headed = not first.has_number
        if is_headed or not all(re.fullmatch(r"(?:19|20)\d\d", cell) for cell in figures):
            return True
    return False


def _raggedness(rows: Sequence[Row]) -> tuple[int, int]:
    """Order readings of one table: with the right separator, rows are as wide as the first."""
    width = len(first_full_row(rows).cells)
    return sum(len(row.cells) != width for row in rows) if width > 1 else len(rows), -width
