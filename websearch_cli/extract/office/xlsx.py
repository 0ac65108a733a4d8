"""Excel workbooks: a section for each sheet, with its cells as a table."""

import re
import warnings
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from urllib.parse import urljoin
from xml.etree import ElementTree

from openpyxl import load_workbook
from openpyxl.utils import coordinate_to_tuple

from ...models.document import Document
from ..build.check import Check, checked
from ..build.inline import inline_of
from ..build.writer import MarkdownWriter
from .archive import Parts, pack, title_and_date

# The cells that hold something, by column.
Row = dict[int, str]

# A formula that no program has worked out, as libraries write them.
_NO_RESULT = rb"</f>(?:<v\s*/>|<v></v>)?</c>"
# What Excel puts before the plain copy of a thread of comments.
_THREAD_PREAMBLE = r"(?s)^\[Threaded comment\].*?\nComment:"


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
        _write_rows(writer, _rows(sheet, _notes(parts, sheet), check))
    return writer.document("xlsx", *title_and_date(parts))


def _formulas_as_text(sheet: bytes) -> bytes:
    cell = rb'<c (r="\w+")[^<>]*><f[^<>]*>([^<>]*)' + _NO_RESULT
    return re.sub(cell, rb'<c \1 t="str"><v>=\2</v></c>', sheet)


def _notes(parts: Parts, sheet: Any) -> Iterator[tuple[str, str]]:
    """Yield each link and comment with its cell's name. openpyxl skips them when it streams."""
    path = sheet._worksheet_path
    relations = ElementTree.fromstring(
        parts.get("/_rels/".join(path.rsplit("/", 1)) + ".rels") or b"<none/>"
    )
    targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
    for tag in re.findall(rb"<(?:\w+:)?hyperlink\s[^<>]*+>", parts[path]) if targets else ():
        link = dict(re.findall(r'(\w+)="([^"]*)"', tag.decode()))
        if re.match("https?:|mailto:", url := targets.get(link.get("id"), "")):
            yield link["ref"].partition(":")[0], url
    for relation in relations:
        if relation.get("Type", "").endswith("/comments"):
            name = urljoin(f"/{path}", relation.get("Target")).lstrip("/")
            for note in ElementTree.fromstring(parts.get(name, b"<none/>")).iterfind(
                ".//{*}comment"
            ):
                text = "".join(run.text or "" for run in note.iterfind(".//{*}t"))
                yield note.attrib["ref"], "Comment: " + re.sub(_THREAD_PREAMBLE, "", text)


def _rows(sheet: Any, notes: Iterator[tuple[str, str]], check: Check) -> list[Row]:
    # The size that a sheet states may be wrong, and rows past it would be lost.
    sheet.reset_dimensions()
    rows: dict[int, Row] = {}
    for number, cells in enumerate(checked(sheet.iter_rows(), check), 1):
        row = {n: text for n, c in enumerate(cells) if c.value is not None and (text := _shown(c))}
        if row:
            check.grow(sum(map(len, row.values())))
            rows[number] = row
    for name, note in checked(notes, check):
        number, column = coordinate_to_tuple(name)
        row = rows.setdefault(number, {})
        if note != (text := row.get(column - 1, "")):
            check.grow(len(note))
            row[column - 1] = " ".join(f"{text} ({note})".split())
    return [rows[number] for number in sorted(rows)]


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
