"""Reading the rows of an Excel workbook, one at a time."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime, time
from typing import Any

from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

from ..errors import WsearchError
from ..messages import Message, Option
from .headings import TableRow, normalize, quotable, short_list

MAX_UNPACKED_BYTES = 100 * 2**20
# Blank cells count too: one cell in the last column makes a row 16,384 wide.
_MAX_CELLS = 20_000_000


@contextmanager
def open_sheets(
    data: bytes, name: str, max_unpacked_bytes: int = MAX_UNPACKED_BYTES
) -> Iterator[list["Sheet"]]:
    """Yield the visible sheets. Raise WsearchError for a damaged or oversized workbook."""
    with _reading(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
    # zipfile never inflates a part beyond its stated size, so the statement can be trusted.
    if sum(part.file_size for part in parts) > max_unpacked_bytes:
        raise _too_large(name, f"{max_unpacked_bytes // 2**20} MB unpacked")
    if not any(part.filename.startswith("xl/") for part in parts):
        raise WsearchError(
            "usage",
            f"{name} is a ZIP archive, but not an .xlsx workbook.",
            "Unpack it and give the list inside, or save it as .xlsx or CSV.",
        )
    with warnings.catch_warnings():
        # It warns of styles and extensions that it skips, and only the values are wanted.
        warnings.filterwarnings("ignore", module="openpyxl")
        with _reading(name):
            reader = _WorkbookReader(
                io.BytesIO(data), read_only=True, data_only=True, keep_links=False
            )
            reader.read()
        with closing(reader.wb) as book:
            yield [
                Sheet(sheet, name) for sheet in book.worksheets if sheet.sheet_state == "visible"
            ]


def named_sheet(sheets: Sequence["Sheet"], wanted: str, file: str) -> "Sheet":
    """Return the sheet with this title, or else in this place, counting from 1."""
    by_name = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    by_name |= {normalize(sheet.title): sheet for sheet in sheets}
    by_name |= {sheet.title: sheet for sheet in sheets}
    if sheet := by_name.get(wanted) or by_name.get(normalize(wanted)):
        return sheet
    titles = short_list([f"{number} {quotable(s.title)}" for number, s in enumerate(sheets, 1)])
    message = f"{file} has no sheet '{quotable(wanted)}'. Its visible sheets: {titles}."
    hint = Message("Choose one by name or number, with ", Option("sheet"), ".")
    raise WsearchError("usage", message, hint)


class _WorkbookReader(ExcelReader):
    """Undoes Excel's escapes. openpyxl leaves `_x000D_` in the text, and deletes any `x005F_`."""

    def read_strings(self) -> None:
        if part := self.package.find(SHARED_STRINGS):  # type: ignore[no-untyped-call]
            with self.archive.open(part.PartName[1:]) as source:
                for _, node in iterparse(source):
                    if node.tag == f"{{{SHEET_MAIN_NS}}}si" and (text := Text.from_tree(node)):
                        self.shared_strings.append(_unescaped(text.content))
                        node.clear()


def _unescaped(text: str) -> str:
    escape = r"_x005F(_x[0-9A-Fa-f]{4}_)|_x(00[01][0-9A-F])_"
    return re.sub(escape, lambda match: match[1] or chr(int(match[2], 16)), text)


class Sheet:
    def __init__(self, sheet: Any, file: str) -> None:
        self.title: str = sheet.title
        self._sheet, self._file = sheet, file
        sheet.reset_dimensions()  # Some exporters state a size of one cell.

    def rows(self) -> Iterator[TableRow]:
        """Yield the rows that are not blank, with each value as text."""
        seen = 0
        with _reading(self._file):
            for number, values in enumerate(self._sheet.iter_rows(values_only=True), 1):
                # A blank row takes about as long to pass as ten cells.
                if (seen := seen + max(len(values), 10)) > _MAX_CELLS:
                    raise _too_large(self._file, f"{_MAX_CELLS:,} cells")
                cells = ["" if value is None else _as_text(value) for value in values]
                if any(cells):
                    yield TableRow(number, cells)


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # Excel's own precision
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value).strip()


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except WsearchError:
        raise
    except Exception as error:  # A damaged part raises whatever its parser does.
        raise WsearchError(
            "usage",
            f"{name} is a damaged workbook ({type(error).__name__}).",
            "Export it again, or save it as CSV.",
        ) from None


def _too_large(name: str, limit: str) -> WsearchError:
    return WsearchError(
        "usage", f"{name} is over the limit of {limit}.", "Save the column of queries as CSV."
    )
