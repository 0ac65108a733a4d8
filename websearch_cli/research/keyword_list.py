"""Reading a list of queries as people save it."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from ..errors import WsearchError

_COLUMN_NAMES = ("query", "keyword", "queries", "keywords")
_SEPARATORS = ",;\t|"
# Titles and notes may stand above the header.
_HEADER_WITHIN_LINES = 20


class Line(NamedTuple):
    number: int
    text: str


class _Header(NamedTuple):
    line: int
    separator: str
    column: int
    width: int


def read_queries(text: str, name: str) -> list[Line]:
    is_table = name.lower().endswith((".csv", ".tsv"))
    is_list = name.lower().endswith(".txt")
    header = _find_header(text) if is_table else None if is_list else _piped_header(text)
    if is_table and text.strip() and not header:
        raise WsearchError(
            "usage",
            f"{name} has no column headed query or keyword.",
            "Add that header, or save one query a line in a .txt file.",
        )
    lines = list(_table_rows(text, header, name) if header else _plain_lines(text))
    # A list copied from a chat comes in a code fence, which is nobody's query.
    lines = [line for line in lines if not re.fullmatch(r"```\w*", line.text)]
    if not any(line.text for line in lines):
        raise WsearchError("usage", f"{name} holds no queries.", "Put one query on each line.")
    return lines


def _physical_lines(text: str) -> Iterator[str]:
    return io.StringIO(text, newline=None)


def _plain_lines(text: str) -> Iterator[Line]:
    numbered = enumerate(_physical_lines(text), 1)
    return (Line(number, line.strip()) for number, line in numbered if line.strip())


def _as_header(number: int, line: str) -> _Header | None:
    readings = []
    for separator in _SEPARATORS:
        row = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
        cells = [cell.strip().lower() for cell in row]
        if name := next((name for name in _COLUMN_NAMES if name in cells), None):
            readings.append(_Header(number, separator, cells.index(name), len(cells)))
    return max(readings, key=lambda header: header.width, default=None)


def _find_header(text: str) -> _Header | None:
    """The first line that names the column, unless it is a title just above the real header."""
    top = islice(_plain_lines(text), _HEADER_WITHIN_LINES)
    lines = [line for line in top if line.text.strip(_SEPARATORS + " ")]
    physical = list(islice(_physical_lines(text), lines[-1].number if lines else 0))
    headers = [_as_header(line.number, physical[line.number - 1]) for line in lines]
    for line, header, below in zip(lines, headers, [*headers[1:], None], strict=False):
        if header:
            alone = line.text.strip(_SEPARATORS + '" ').lower()
            above_table = below and _is_export(below, physical[below.line - 1])
            is_title = alone in _COLUMN_NAMES and below and (alone.endswith("s") or above_table)
            return below if is_title else header
    return None


def _is_export(header: _Header, line: str) -> bool:
    """A program wrote `query,volume`; a person wrote the search `query, key and value`."""
    return header.width > 1 and f"{header.separator} " not in line


def _piped_header(text: str) -> _Header | None:
    first = next(_plain_lines(text), Line(0, ""))
    header = _as_header(*first)
    return header if header and _is_export(header, first.text) else None


def _table_rows(text: str, header: _Header, name: str) -> Iterator[Line]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    lines = list(_physical_lines(text))
    # With a single column nothing separates, and a comma is part of the query.
    separator = header.separator if header.width > 1 else "\x1f"
    read = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    rows, start = read(lines[header.line :]), header.line
    for row in rows:
        end = header.line + rows.line_num
        if any(map(str.strip, row[header.width :])):
            raise _ambiguous(
                name, start + 1, f"has more cells than the header: is a '{separator}' unquoted?"
            )
        query = row[header.column].strip() if header.column < len(row) else ""
        try:
            list(read(lines[start:end], strict=True))
        except csv.Error:
            if header.width == 1 and end - start == 1:
                query = lines[start].strip()  # Typed by hand, as in: "exact phrase" tutorial
            elif end - start > 1 or lines[start].count('"') % 2:
                raise _ambiguous(name, start + 1, "opens a quote that is never closed.") from None
        if any(cell.strip(_SEPARATORS + " ") for cell in row):
            yield Line(start + 1, query)
        start = end


def _ambiguous(name: str, line: int, problem: str) -> WsearchError:
    return WsearchError(
        "usage",
        f"{name}, line {line}, {problem}",
        'Put such a cell in double quotes, and write a quote inside it as "".',
    )
