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
    header = _find_header(text, is_table)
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


def _find_header(text: str, is_table: bool) -> _Header | None:
    """The likeliest header: a title such as "Keywords" may name a column too."""
    candidates = []
    for number, line in enumerate(islice(_physical_lines(text), _HEADER_WITHIN_LINES), 1):
        for separator in _SEPARATORS:
            row = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
            cells = [cell.strip().lower() for cell in row]
            # Without a .csv name, "query, key and value" is somebody's search.
            if not is_table and (len(cells) < 2 or f"{separator} " in line):
                continue
            if name := next((name for name in _COLUMN_NAMES if name in cells), None):
                likelihood = (
                    sum(map(bool, cells)) > 1,
                    name in _COLUMN_NAMES[:2],
                    len(cells),
                    -number,
                )
                candidates.append(
                    (likelihood, _Header(number, separator, cells.index(name), len(cells)))
                )
    return max(candidates, key=lambda candidate: candidate[0])[1] if candidates else None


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
