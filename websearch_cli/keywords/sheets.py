"""Reading the rows of an Excel workbook, one at a time."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from typing import Any

from ..errors import WsearchError
from .headings import TableRow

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
    from openpyxl import load_workbook

    with warnings.catch_warnings():
        # It warns of styles and extensions that it skips, and only the values are wanted.
        warnings.filterwarnings("ignore", module="openpyxl")
        with _reading(name):
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        with closing(book):
            yield [
                Sheet(sheet, name) for sheet in book.worksheets if sheet.sheet_state == "visible"
            ]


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
