"""Excel workbooks: a section for each sheet, with its cells as a table."""

import re
import warnings
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from openpyxl import load_workbook

from ...models.document import Document
from ..build.check import Check, checked
from ..build.inline import inline_of
from ..build.writer import MarkdownWriter
from .archive import Parts, pack, title_and_date

# The cells that hold something, by column.
Row = dict[int, str]

# A formula that no program has worked out, as libraries write them.
_NO_RESULT = rb"</f>(?:<v\s*/>|<v></v>)?</c>"


def read(parts: Parts, check: Check) -> Document:
    for name, data in parts.items():
        if name.startswith("xl/worksheets/") and re.search(_NO_RESULT, data):
            parts[name] = _formulas_as_text(data)
    writer = MarkdownWriter(check)
    # Its warnings are about features that it would lose on saving.
    warnings.filterwarnings("ignore", module="openpyxl")
    workbook = load_workbook(pack(parts), read_only=True, data_only=True, keep_links=False)
    for sheet in workbook.worksheets:
        state = "" if sheet.sheet_state == "visible" else " (hidden)"
        writer.heading(2, inline_of(f"{sheet.title}{state}"))
        _write_rows(writer, list(_rows(sheet, check)))
    return writer.document("xlsx", *title_and_date(parts))


def _formulas_as_text(sheet: bytes) -> bytes:
    cell = rb'<c (r="\w+")[^<>]*><f[^<>]*>([^<>]*)' + _NO_RESULT
    return re.sub(cell, rb'<c \1 t="str"><v>=\2</v></c>', sheet)


def _rows(sheet: Any, check: Check) -> Iterator[Row]:
    # The size that a sheet states may be wrong, and rows past it would be lost.
    sheet.reset_dimensions()
    for cells in checked(sheet.iter_rows(), check):
        row = {n: text for n, c in enumerate(cells) if c.value is not None and (text := _shown(c))}
        if row:
            check.grow(sum(map(len, row.values())))
            yield row


def _shown(cell: Any) -> str:
    value, pattern = cell.value, cell.number_format or ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if not isinstance(value, int | float):
        return " ".join(str(value).split())
    if "%" in re.sub(r'"[^"]*"|\\.', "", pattern):
        return f"{value * 100:.13g}%"
    currency = re.search(r"(?<!\[)[$€£¥₹]", pattern)
    # A pattern of zeros pads a postal code or an id.
    digits = f"{value:.15g}".zfill(len(pattern) if not pattern.strip("0") else 0)
    return f"{currency[0]}{digits}" if currency else digits


def _write_rows(writer: MarkdownWriter, rows: list[Row]) -> None:
    # Lone cells above the table are its title and notes.
    first = next((n for n, row in enumerate(rows) if len(row) > 1), 0)
    for row in rows[:first]:
        writer.block("paragraph", inline_of(*row.values()))
    columns = sorted({column for row in rows[first:] for column in row})
    for number, row in enumerate(rows[first:]):
        cells = (row.get(column, "").replace("|", "\\|") for column in columns)
        line = inline_of(f"| {' | '.join(cells)} |")
        if number:
            writer.block("row", line, tight=True)
        else:
            writer.block("table", line, after="\n|" + " --- |" * len(columns))
            writer.tree.enter()
    if rows:
        writer.tree.leave()
