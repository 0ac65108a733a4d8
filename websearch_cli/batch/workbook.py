"""Rows as an Excel workbook, within Excel's limits. Text is never written as a formula."""

import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from ..text import printable
from ..urls import http_url
from .figures import read_figures
from .formats import OtherColumns, SavedLine, Table, require_header
from .rows import Columns, Row

MAX_CELL_CHARACTERS = 32_767
CUT_MARK = "… [cut at Excel's limit for a cell]"
_MAX_ROWS = 1_048_576
_MAX_LINKS = 65_530
# Excel allows 2,079, after escaping.
_LONGEST_LINK = 2000
_MAX_UNPACKED_BYTES = 2**31
_SHEET = "Results"
_NUMBER_COLUMNS = ("line", "rank", "position", "depth")
_LINK_COLUMNS = ("url", "final_url")
_WIDE_COLUMNS = ("title", "snippet", "question", "answer", "parent", "content", *_LINK_COLUMNS)
_WIDTHS = {"query": 30, "domain": 24, "published": 12, "provider": 11, "source": 9, "error": 24}
_WIDTHS |= {"searched_at": 21, "related_searches": 50, "related_questions": 50}
_WIDTHS |= dict.fromkeys(_WIDE_COLUMNS, 50)


class Journal(Table):
    """A workbook's rows until it is saved: one JSON array for each line."""

    def encode(self, row: Row) -> str:
        kept = row.line.cells
        return self.dump([[*map(fit_cell, cells), *kept] for cells in self.own_cells(row)])

    def dump(self, rows: list[list[str]]) -> str:
        return json.dumps(rows, ensure_ascii=False) + "\n"

    def decode(self, text: str) -> Iterator[SavedLine]:
        rows = [cells for line in text.split("\n")[:-1] for cells in json.loads(line)]
        if rows and len(rows[0]) != len(self.columns.names):
            raise OtherColumns("it was begun with other columns")
        return self.group(rows)

    def workbook(self, lines: Iterable[SavedLine], kept: Mapping[int, Sequence[str]]) -> bytes:
        """`kept` has each line's cells from the list, as a saved number has lost its spelling."""
        rows = []
        for line in lines:
            others = [fit_cell(printable(cell)) for cell in kept.get(line.number, ())]
            rows += [cells[: len(self.columns.own)] + others for cells in json.loads(line.text)]
        return to_workbook(self.columns, rows)


def fit_cell(text: str) -> str:
    """Return the text that a cell can hold. Excel counts UTF-16 units, so an emoji is two."""
    text = text.replace("\ufffe", "").replace("\uffff", "")  # XML forbids them.
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * MAX_CELL_CHARACTERS:
        return text
    room = 2 * (MAX_CELL_CHARACTERS - len(CUT_MARK))
    return units[:room].decode("utf-16-le", "ignore") + CUT_MARK


def to_workbook(columns: Columns, rows: Sequence[Sequence[str]]) -> bytes:
    """Return an .xlsx file. Each column is all numbers or all text, so that it sorts."""
    from xlsxwriter import Workbook

    buffer, names, per_sheet = io.BytesIO(), columns.names, _MAX_ROWS - 1
    with Workbook(buffer, {"in_memory": True}) as book:
        heading = book.add_format({"bold": True, "bg_color": "#E6EFFB"})
        for index, start in enumerate(range(0, max(len(rows), 1), per_sheet)):
            sheet, part = book.add_worksheet(_sheet_name(index)), rows[start : start + per_sheet]
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(part), len(names) - 1)
            for column, name in enumerate(names):
                sheet.write_string(0, column, name, heading)
                sheet.set_column(column, column, _WIDTHS.get(name, min(len(name) + 4, 40)))
                cells = {number: row[column] for number, row in enumerate(part, 1) if row[column]}
                may_be_figures = name in _NUMBER_COLUMNS or column >= len(columns.own)
                if may_be_figures and (figures := read_figures(set(cells.values()))):
                    style = book.add_format({"num_format": figures.number_format})
                    for number, text in cells.items():
                        sheet.write_number(number, column, figures.values[text], style)
                else:
                    link = book.get_default_url_format() if name in _LINK_COLUMNS else None
                    _write_texts(sheet, column, cells, link)
    return buffer.getvalue()


def from_workbook(data: bytes, columns: Columns) -> list[list[str]]:
    """Return the rows that `to_workbook` wrote, without any columns or sheets added since."""
    from ..keywords.sheets import open_sheets

    names, rows = columns.names, list[list[str]]()
    with open_sheets(data, "The file", _MAX_UNPACKED_BYTES) as sheets:
        ours = [sheet for sheet in sheets if re.fullmatch(rf"{_SHEET}( \d+)?", sheet.title)]
        for sheet in ours or sheets:
            header, *body = ((row.cells + [""] * len(names))[: len(names)] for row in sheet.rows())
            require_header(header, names)
            rows += filter(any, body)
    return rows


def is_as_written(data: bytes) -> bool:
    """Return False once another program has saved the workbook, and so may have added to it."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {"docProps/app.xml", "docProps/core.xml"} & set(archive.namelist())
        properties = b"".join(map(archive.read, parts))
    # XlsxWriter signs as Excel 2007, and gives one time for both creation and change.
    times = re.findall(rb"<dcterms:(?:created|modified)[^>]*>([^<]*)", properties)
    return b"<AppVersion>12.0000<" in properties and len(set(times)) == 1


def _sheet_name(index: int) -> str:
    return f"{_SHEET} {index + 1}" if index else _SHEET


def _write_texts(sheet: Any, column: int, cells: Mapping[int, str], link_style: Any) -> None:
    for number, text in cells.items():
        is_link = link_style and sheet.hlink_count < _MAX_LINKS and _can_link(text)
        if is_link:
            with suppress(ValueError):
                sheet.write_url(number, column, text)
        sheet.write_string(number, column, text, link_style if is_link else None)


def _can_link(text: str) -> bool:
    is_web = text.startswith(("http://", "https://")) and http_url(text) == text
    return is_web and len(text) + 2 * len(re.findall(r'["<>\[\]`^{}%]', text)) <= _LONGEST_LINK
