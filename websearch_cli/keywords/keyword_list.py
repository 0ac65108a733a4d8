"""Reading a list of queries as people save it and as keyword tools export it."""

import re
import unicodedata
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import dropwhile, islice
from typing import NamedTuple

from ..errors import WsearchError
from ..messages import Message, Option
from ..models.responses import Notice
from ..text import decode_saved, one_line
from .delimited import ONE_COLUMN, TextFile
from .headings import (
    KEYWORD_HEADINGS,
    MATCH_TYPE_HEADINGS,
    SAMPLE_ROWS,
    TableRow,
    first_full_row,
    is_among,
    named_header,
    normalize,
    query_columns,
    quotable,
    unknown_column,
    unknown_sheet,
)
from .other_formats import refuse_other_formats
from .query_rows import QueryRows

_ZIP = b"PK\x03\x04"
_OLD_OR_ENCRYPTED_EXCEL = b"\xd0\xcf\x11\xe0"


class Line(NamedTuple):
    """A query and its place in the file. `cells` are its row's other cells, if they are kept."""

    number: int
    text: str
    cells: tuple[str, ...] = ()


class KeywordList(NamedTuple):
    """`columns` names each line's `cells`; no two names are the same."""

    lines: list[Line]
    columns: list[str]
    notices: list[Notice]


class _Choice(NamedTuple):
    """What `--column` and `--keep-columns` ask for."""

    heading: str | None
    number: int | None
    keep: bool


def read_keyword_list(
    data: bytes,
    name: str,
    column: str | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    keep_columns: bool = False,
) -> KeywordList:
    """Read the queries in a file. `column` is a heading, a number from 1, or 0 for whole lines."""
    column = (column or "").strip()
    number = int(column) if re.fullmatch(r"[0-9]{1,9}", column) else None
    choice = _Choice(column if column and number is None else None, number, keep_columns)
    if data.startswith(_ZIP):
        found = _read_workbook(data, name, choice, sheet)
    elif data.startswith(_OLD_OR_ENCRYPTED_EXCEL):
        message = f"{name} is an old .xls workbook, or has a password."
        raise WsearchError("usage", message, "Save it as .xlsx without a password, or as CSV.")
    elif sheet:
        hint = Message("Drop ", Option("sheet"), ".")
        raise WsearchError("usage", f"{name} is not a workbook, so it has no sheets.", hint)
    else:
        found = _read_text(TextFile(_decode(data, name, encoding), name), choice)
    lines = [line._replace(text=unicodedata.normalize("NFC", line.text)) for line in found.lines]
    if not lines:
        raise WsearchError("usage", f"{name} holds no queries.", "Put one query on each line.")
    return found._replace(lines=lines)


def _decode(data: bytes, name: str, encoding: str | None) -> str:
    """Decode the file as Unicode, or in the named encoding unless it starts with a BOM."""
    try:
        if not encoding or data.startswith((BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE)):
            return decode_saved(data)
        import webencodings

        # The web's meaning of a name is also Excel's: shift_jis has Microsoft's additions.
        known = webencodings.lookup(encoding)
        return data.decode(known.codec_info.name if known else encoding)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        message = f"{name} is not {encoding or 'UTF-8'} at line {line}."
    except (LookupError, ValueError):
        message = f"'{quotable(encoding or '')}' is not the name of an encoding."
    hint = Message(
        *("Name the file's own, such as ", Option("encoding", "cp1252")),
        ' (Western Europe and the Americas) or shift_jis; or save it as "CSV UTF-8".',
    )
    raise WsearchError("usage", message, hint)


def _read_text(file: TextFile, choice: _Choice) -> KeywordList:
    has_columns = bool(choice.heading or choice.number)
    if choice.number != 0:
        separator = file.separator(choice.heading, has_columns=has_columns)
        has_separator = separator not in (None, ONE_COLUMN)
        refuse_other_formats(file.lines, file.name, has_separator=has_separator)
        if separator:
            rows_from = partial(file.rows, separator)
            return _read_table(file.sample(separator), rows_from, file.name, choice)
    numbered = enumerate(map(str.strip, file.lines), 1)
    return KeywordList([Line(number, text) for number, text in numbered if text], [], [])


def _read_workbook(data: bytes, name: str, choice: _Choice, wanted: str | None) -> KeywordList:
    from .sheets import named_sheet, open_sheets

    with open_sheets(data, name) as visible:
        sheets = [named_sheet(visible, wanted, name)] if wanted else visible
        samples = {s: rows for s in sheets if (rows := list(islice(s.rows(), SAMPLE_ROWS)))}
        if not samples:
            return KeywordList([], [], [])
        # A cover sheet may have "Keywords" as its title, so a header of several cells is better.
        headers = {sheet: named_header(rows, choice.heading) for sheet, rows in samples.items()}
        sheet = max(headers, key=lambda s: min(header.filled, 2) if (header := headers[s]) else 0)
        if len(samples) > 1 and not headers[sheet] and not choice.number:
            first, *others = samples.values()
            is_list = len(_used_columns(first)) == 1 and all(len(o) <= len(first) for o in others)
            if choice.heading or not is_list:
                starts = {s.title: first_full_row(rows) for s, rows in samples.items()}
                raise unknown_sheet(name, starts, choice.heading)
        found = _read_table(
            samples[sheet],
            lambda first: dropwhile(lambda row: row.number < first.number, sheet.rows()),
            name,
            choice,
        )
    if len(samples) > 1:
        read = f"Read only the sheet '{sheet.title}', of {len(samples)}. Choose another with "
        found.notices.insert(0, Notice("sheet", Message(read, Option("sheet"), ".")))
    return found


def _read_table(
    sample: list[TableRow],
    rows_from: Callable[[TableRow], Iterable[TableRow]],
    name: str,
    choice: _Choice,
) -> KeywordList:
    if not sample:
        return KeywordList([], [], [])
    first, column, has_header, notices = _find_column(sample, name, choice)
    header = first if has_header else None
    rows = QueryRows(islice(rows_from(first), has_header, None), column, header)
    # Google Ads writes a keyword's match type around it: [exact], "phrase", +broad.
    heading = first.cell(column)
    is_keywords = is_among(heading, KEYWORD_HEADINGS) or normalize(heading).endswith("keyword")
    is_marked = is_keywords and any(is_among(cell, MATCH_TYPE_HEADINGS) for cell in first.cells)
    lines, kept = [], []
    for row in rows:
        # An export puts ' before a cell that a spreadsheet would run as a formula.
        query = re.sub(r"^'(?=[-+=@].*[^']$)", "", row.cell(column))
        if is_marked or (is_keywords and re.fullmatch(r"(?:\+\w\S*+\s*+){2,}", query)):
            query = _without_match_type(query)
        lines.append(Line(row.number, query))
        if choice.keep:
            kept.append(row)
    if not choice.keep:
        return KeywordList(lines, [], notices + rows.notices)
    header = header or TableRow(0, [])
    others = [index for index in _used_columns([header, *kept]) if index != column]
    names = [one_line(header.cell(index)) or f"column {index + 1}" for index in others]
    lines = [
        line._replace(cells=tuple(map(row.cell, others)))
        for line, row in zip(lines, kept, strict=True)
    ]
    return KeywordList(lines, _distinct_names(names), notices + rows.notices)


def _used_columns(rows: Iterable[TableRow]) -> list[int]:
    return sorted({index for row in rows for index, cell in enumerate(row.cells) if cell})


def _find_column(
    sample: list[TableRow], name: str, choice: _Choice
) -> tuple[TableRow, int, bool, list[Notice]]:
    """Return the table's first row, its column of queries, and whether that row is a header."""
    header, first = named_header(sample, choice.heading), first_full_row(sample)
    if header and first.filled > 1 and _is_title(header, sample):
        header = None
    if choice.heading and not header:
        raise unknown_column(name, named_header(sample, None) or first, choice.heading)
    first = header or first
    used = _used_columns(row for row in sample if row.number >= first.number)
    if choice.number and choice.number - 1 not in used:
        raise unknown_column(name, first, str(choice.number))
    if header:
        columns = [choice.number - 1] if choice.number else query_columns(header, choice.heading)
        return header, columns[0], True, _header_notices(header, columns, sample, choice)
    if not choice.number and len(used) > 1:
        raise unknown_column(name, first, None)
    column = choice.number - 1 if choice.number else used[0]
    has_header = len(used) > 1 and not first.has_number
    taken = "the header, and not searched" if has_header else "a query"
    message = f"Line {first.number}, '{quotable(first.cell(column))}', is taken for {taken}."
    if not has_header:
        message += Message(" If it is a heading, name it with ", Option("column"), ".")
    return first, column, has_header, [Notice("header", message)]


def _is_title(row: TableRow, sample: list[TableRow]) -> bool:
    """Return True for a lone word such as "Keywords" above a table with other headings."""
    below = [other for other in sample if other.number > row.number]
    if row.filled > 1 or not below or below[0].filled < 2 or below[0].has_number:
        return False
    return normalize("".join(row.cells)).endswith("s") or any(r.has_number for r in below)


def _header_notices(
    header: TableRow, columns: list[int], sample: list[TableRow], choice: _Choice
) -> list[Notice]:
    heading = header.cell(columns[0])
    if len(columns) > 1:
        message = f"Read column {columns[0] + 1}, '{heading}'. Choose another with "
        return [Notice("column", Message(message, Option("column"), "."))]
    if header.filled == 1 and not choice.heading:
        # In a plain list, the word could have been meant as a query.
        above = ", and the lines above it for titles" if header != sample[0] else ""
        message = f"Line {header.number}, '{heading}', is taken for the header{above}."
        return [Notice("header", message)]
    return []


def _without_match_type(cell: str) -> str:
    keyword = one_line(cell)
    if len(keyword) > 2 and keyword[0] + keyword[-1] in ("[]", '""'):
        return keyword[1:-1].strip()
    return re.sub(r"(?<!\S)\+(?=\w)", "", keyword)


def _distinct_names(names: Sequence[str]) -> list[str]:
    """Number the names that repeat, ignoring case as spreadsheets do."""
    taken: dict[str, str] = {}
    last_number: dict[str, int] = {}
    for name in names:
        unique = name
        while unique.casefold() in taken:
            last_number[name] = last_number.get(name, 1) + 1
            unique = f"{name} {last_number[name]}"
        taken[unique.casefold()] = unique
    return list(taken.values())
