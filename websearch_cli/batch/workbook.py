"""Rows as an Excel workbook, within Excel's limits. Text is never written as a formula."""

import io
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ..urls import http_url
from .formats import ForeignFile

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
_WIDTHS = {"query": 30, "domain": 24, "published": 12, "provider": 11, "source": 9, "error": 24}
_WIDE_COLUMNS = ("title", "snippet", "question", "answer", "parent", "content", *_LINK_COLUMNS)


def fit_cell(text: str) -> str:
    """Return the text that a cell can hold. Excel counts UTF-16 units, so an emoji is two."""
    text = text.replace("\ufffe", "").replace("\uffff", "")  # XML forbids them.
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * MAX_CELL_CHARACTERS:
        return text
    return (
        units[: 2 * (MAX_CELL_CHARACTERS - len(CUT_MARK))].decode("utf-16-le", "ignore") + CUT_MARK
    )


def to_workbook(names: Sequence[str], rows: Sequence[Sequence[str]], own_columns: int) -> bytes:
    """Return an .xlsx file. The columns after the first `own_columns` come from the input."""
    from xlsxwriter import Workbook

    buffer = io.BytesIO()
    with Workbook(buffer, {"in_memory": True}) as book:
        per_sheet = _MAX_ROWS - 1
        for index, start in enumerate(range(0, max(len(rows), 1), per_sheet)):
            sheet = book.add_worksheet(_sheet_name(index))
            part = rows[start : start + per_sheet]
            _write_header(sheet, names, book.add_format({"bold": True, "bg_color": "#E6EFFB"}))
            sheet.autofilter(0, 0, len(part), len(names) - 1)
            _write_rows(sheet, names, part, own_columns, book.get_default_url_format())
    return buffer.getvalue()


def from_workbook(data: bytes, names: Sequence[str]) -> list[list[str]]:
    """Return the rows that `to_workbook` wrote. Raise ForeignFile for any other."""
    from ..keywords.sheets import open_sheets

    rows = []
    with open_sheets(data, "The file", _MAX_UNPACKED_BYTES) as sheets:
        for index, sheet in enumerate(sheets):
            cells = (row.cells for row in sheet.rows())
            if sheet.title != _sheet_name(index) or next(cells, None) != list(names):
                raise ForeignFile("its sheets or columns are different")
            rows += [row + [""] * (len(names) - len(row)) for row in cells]
    return rows


def _sheet_name(index: int) -> str:
    return f"{_SHEET} {index + 1}" if index else _SHEET


def _write_header(sheet: Any, names: Sequence[str], style: Any) -> None:
    sheet.freeze_panes(1, 0)
    for column, name in enumerate(names):
        sheet.write_string(0, column, name, style)
        is_wide = name in _WIDE_COLUMNS or name.startswith("related_")
        sheet.set_column(
            column, column, 50 if is_wide else _WIDTHS.get(name, min(len(name) + 4, 40))
        )


def _write_rows(
    sheet: Any, names: Sequence[str], rows: Sequence[Sequence[str]], own_columns: int, link: Any
) -> None:
    links = 0
    for number, row in enumerate(rows, 1):
        for column, (name, text) in enumerate(zip(names, row, strict=True)):
            if not text:
                continue
            if (name in _NUMBER_COLUMNS or column >= own_columns) and _is_plain_number(text):
                sheet.write_number(number, column, float(text))
            elif name in _LINK_COLUMNS and links < _MAX_LINKS and _can_link(text):
                links += 1
                with suppress(ValueError):
                    sheet.write_url(number, column, text)
                sheet.write_string(number, column, text, link)
            else:
                sheet.write_string(number, column, text)


def _is_plain_number(text: str) -> bool:
    """Return False for 007, which would lose its zeros, and 1.234, which may be thousands."""
    return bool(re.fullmatch(r"-?(?:0|[1-9][0-9]{0,11})(?:\.[0-9]{1,2})?|0\.[0-9]{1,14}", text))


def _can_link(text: str) -> bool:
    is_web = text.startswith(("http://", "https://")) and http_url(text) == text
    return is_web and len(text) + 2 * len(re.findall(r'["<>\[\]`^{}%]', text)) <= _LONGEST_LINK
