"""How each format holds the rows of a batch, so that a file can be added to and read back."""

import csv
import io
import json
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ..keywords.headings import quotable
from ..models.http import Json
from ..models.responses import FetchResponse, Page
from ..output import markdown
from ..output.csv import csv_header, inert, table_rows, to_csv
from ..text import clip, printable
from .rows import Columns, Row


class ForeignFile(ValueError):
    """A file is not what this command would have written. The message says why."""


class OtherColumns(ForeignFile):
    """A file has other columns. It may still be that of an earlier release."""


class SavedLine(NamedTuple):
    """One finished line of a batch, and its text in the file."""

    number: int
    query: str
    failed: bool
    text: str


class FileFormat(ABC):
    """A file is `head`, then the lines' texts with `separator` between them, then `tail`."""

    head = separator = tail = ""

    def __init__(self, columns: Columns) -> None:
        self.columns = columns

    @abstractmethod
    def encode(self, row: Row) -> str: ...

    @abstractmethod
    def decode(self, text: str) -> Iterator[SavedLine]:
        """Yield the whole lines, leaving out a last one that was cut short.

        Raise ValueError, LookupError or TypeError if this command did not write the text.
        """

    def saved(self, row: Row) -> SavedLine:
        return SavedLine(row.line.number, row.line.text, bool(row.error), self.encode(row))

    def join(self, lines: Iterable[SavedLine]) -> str:
        return self.head + self.separator.join(line.text for line in lines) + self.tail


class JsonLines(FileFormat):
    def encode(self, row: Row) -> str:
        own, kept = self.columns
        record: Json = {"line": row.line.number, own[1]: row.line.text} | row.outcome.to_dict()
        record |= {name: value for name, value in row.details.items() if name in own}
        if kept is not None:
            record["input"] = dict(zip(kept, row.line.cells, strict=True))
        return self._dump(record)

    def decode(self, text: str) -> Iterator[SavedLine]:
        *lines, last = text.split("\n")
        yield from (self._read(json.loads(line)) for line in lines if line.strip())
        try:
            yield self._read(json.loads(last))
        except json.JSONDecodeError:
            _require_start(last.strip(), '{"line": ')

    def _dump(self, record: Json) -> str:
        return json.dumps(record, ensure_ascii=False) + "\n"

    def _read(self, record: Json) -> SavedLine:
        number, query = int(record["line"]), str(record[self.columns.own[1]])
        failed = bool(record.get("error"))
        if not failed and self.columns.subject not in record:
            raise ForeignFile("another command wrote it")
        if list(record.get("input", ())) != list(self.columns.kept or ()):
            raise ForeignFile("it keeps other columns of the input")
        return SavedLine(number, query, failed, self._dump(record))


class JsonArray(JsonLines):
    head, separator, tail = "[", ",", "\n]\n"
    _indent = "\n  "

    def decode(self, text: str) -> Iterator[SavedLine]:
        try:
            records = self._records(json.loads(text))
        except json.JSONDecodeError:
            # Strings hold no line breaks, so the indentation shows where each record ends.
            whole, end, rest = text.rpartition(self._indent + "}")
            _require_start(text, f'{self.head}{self._indent}{{{self._indent}  "line": ')
            if rest.count(self._indent + "{") > 1:
                raise
            records = self._records(json.loads(whole + end + self.tail)) if end else []
        return map(self._read, records)

    def _records(self, document: Any) -> list[Json]:
        if not isinstance(document, list):
            raise ForeignFile("it is not a list")
        return document

    def _dump(self, record: Json) -> str:
        return ("\n" + json.dumps(record, ensure_ascii=False, indent=2)).replace("\n", self._indent)


class JsonPages(JsonArray):
    """The object that `fetch --json` prints. The keys after `pages` are written at the end."""

    head, tail = '{\n  "pages": [', "\n  ]\n}\n"
    _indent = "\n    "

    def __init__(self, columns: Columns) -> None:
        super().__init__(columns)
        self._summary: Json = {"warnings": [], "cost_usd": 0.0}

    def encode(self, row: Row) -> str:
        self._summary["warnings"] += [notice._asdict() for notice in row.warnings]
        self._summary["cost_usd"] = round(self._summary["cost_usd"] + row.cost_usd, 6)
        return super().encode(row)

    def join(self, lines: Iterable[SavedLine]) -> str:
        self.tail = "\n  ]," + json.dumps(self._summary, ensure_ascii=False, indent=2)[1:] + "\n"
        return super().join(lines)

    def _records(self, document: Any) -> list[Json]:
        pages = super()._records(document["pages"])
        self._summary |= {key: value for key, value in document.items() if key != "pages"}
        return pages


class Table(FileFormat):
    """A format of rows and columns, in which a line takes a row for each of its results."""

    def own_cells(self, row: Row) -> list[list[str]]:
        shared = {"line": row.line.number, "query": row.line.text, **row.details}
        return table_rows(row.outcome, self.columns.own, shared)

    @abstractmethod
    def dump(self, rows: list[list[str]]) -> str: ...

    def group(self, rows: Iterable[list[str]]) -> Iterator[SavedLine]:
        width, error = len(self.columns.names), self.columns.own.index("error")
        by_line: dict[int, list[list[str]]] = defaultdict(list)
        for cells in rows:
            if len(cells) != width or not cells[0].isdecimal():
                raise ForeignFile(f"its row '{clip(','.join(cells), 40)}' is not one of results")
            by_line[int(cells[0])].append(cells)
        for number, group in by_line.items():
            failed = any(cells[error] for cells in group)
            yield SavedLine(number, group[0][1], failed, self.dump(group))


class Csv(Table):
    def __init__(self, columns: Columns) -> None:
        super().__init__(columns)
        self.head = "\ufeff" + csv_header(columns.names)  # Without a BOM, Excel garbles UTF-8.

    def encode(self, row: Row) -> str:
        kept = [
            cell if re.fullmatch(r"-\d[\d.,]*%?", cell) else inert(printable(cell))
            for cell in row.line.cells
        ]
        return to_csv([*map(inert, cells), *kept] for cells in self.own_cells(row))

    def dump(self, rows: list[list[str]]) -> str:
        return to_csv(rows)

    def decode(self, text: str) -> Iterator[SavedLine]:
        csv.field_size_limit(max(csv.field_size_limit(), len(text)))
        # Excel saves it again with its country's separator.
        start = re.match(r'\s*"?line"?([;\t])', text)
        reader = csv.reader(io.StringIO(text), delimiter=start[1] if start else ",")
        header, *rows = (cells for cells in reader if "".join(cells).strip())
        require_header(header, [inert(name) for name in self.columns.names])
        is_short = bool(rows) and len(rows[-1]) < len(header) and not text.endswith("\n")
        if is_short or (rows and text.count('"') % 2):
            cut = rows.pop()
            # The rows before it may be the first results of the same line.
            unfinished = cut[0] if len(cut) > 1 or not rows else rows[-1][0]
            rows = [cells for cells in rows if cells[0] != unfinished]
        return self.group(rows)


class Markdown(FileFormat):
    """Comments, which readers do not see, mark where each line starts and ends."""

    _START, _END = "<!-- wsearch ", "<!-- wsearch end -->\n\n"

    def encode(self, row: Row) -> str:
        label = _in_comment([self.columns.subject, row.line.number, row.line.text, bool(row.error)])
        if isinstance(row.outcome, Page):
            # The page may show such a file in its code.
            page = markdown.render(FetchResponse([row.outcome]))
            body = re.sub(f"(?m)^(?={self._START})", " ", page)
        else:
            body = markdown.render(row.outcome, row.line.text)
        return f"{self._START}{label} -->\n\n{body}\n{self._END}"

    def decode(self, text: str) -> Iterator[SavedLine]:
        *sections, last = re.split(f"(?m)^{self._END.strip()} *$", text)
        _require_start(last.strip(), self._START)
        if last.count(self._START) > 2:
            raise ForeignFile("its comments have been changed")
        for section in map(str.lstrip, sections):
            if not (label := re.match(f"{self._START}(.*) --> *\n", section)):
                raise ForeignFile("it holds other text")
            subject, number, query, failed = json.loads(label[1])
            if subject != self.columns.subject:
                raise ForeignFile("another command wrote it")
            yield SavedLine(int(number), str(query), failed, section + self._END)


class MarkdownPage(FileFormat):
    """One page as `fetch` prints it. If it has moved, a comment holds the URL that led to it."""

    def encode(self, row: Row) -> str:
        assert isinstance(row.outcome, Page)
        text = markdown.render(FetchResponse([row.outcome]))
        if row.error or self._url_in(text) == row.line.text:
            return text
        return f"{text}\n<!-- wsearch fetch {_in_comment(row.line.text)} -->\n"

    def decode(self, text: str) -> Iterator[SavedLine]:
        asked = re.search(r"\n<!-- wsearch fetch (.*) -->\s*\Z", text)
        if not (url := json.loads(asked[1]) if asked else self._url_in(text)):
            raise ForeignFile("it holds other text")
        yield SavedLine(1, str(url), False, text)

    def _url_in(self, text: str) -> str | None:
        header = re.match(r"(?:Title: .*\n)?URL: (\S+)", text)
        return header[1] if header else None


def require_header(header: list[str], names: list[str]) -> None:
    """Raise OtherColumns, which names the first difference, unless the header is `names`."""
    if extra := [cell for cell in header if cell not in names]:
        name = quotable(extra[0])
        raise OtherColumns(f"its first row has '{name}', which this command does not write there")
    if missing := [name for name in names if name not in header]:
        raise OtherColumns(f"it lacks the column '{missing[0]}'")
    if header != names:
        raise OtherColumns("its columns are in another order")


def _in_comment(value: object) -> str:
    """Return JSON that cannot end an HTML comment."""
    return json.dumps(value).replace("--", r"-\u002d").replace(">", r"\u003e")


def _require_start(text: str, start: str) -> None:
    """Raise ForeignFile unless `text` could be what we wrote, cut short."""
    if not start.startswith(text[: len(start)]):
        raise ForeignFile("it holds other text")
