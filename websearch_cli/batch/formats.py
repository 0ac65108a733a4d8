"""How each format holds the lines of a batch, so that it can be added to and read back."""

import csv
import io
import json
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ..errors import WsearchError
from ..keywords.keyword_list import Line
from ..models.http import Json
from ..models.responses import FetchResponse, Page
from ..output import markdown
from ..output import text as plain
from ..output.csv import csv_header, csv_rows, inert, to_csv, with_kept_columns

BOM = "\ufeff"


class ForeignFile(ValueError):
    """A file is not what this command would have written. The message says why."""


class Entry(NamedTuple):
    """One finished line of a batch, and its text in the file."""

    line: int
    query: str
    failed: bool
    text: str


class Layout(NamedTuple):
    """`columns` are ours, starting with the line's number and its query or URL."""

    columns: Sequence[str]
    # The input's other columns, or None if they are not kept.
    kept: Sequence[str] | None = None

    @property
    def names(self) -> list[str]:
        return with_kept_columns(self.columns, self.kept or ())

    @property
    def subject(self) -> str:
        """The JSON key that tells a file of this command from another's."""
        return {"rank": "results", "question": "questions"}.get(self.columns[2], "content")


class ListFormat(ABC):
    """A file is `head`, then the entries with `separator` between them, then `tail`."""

    head = separator = tail = ""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    @abstractmethod
    def encode(self, line: Line, outcome: Any) -> str:
        """Return the text for one line, whose `text` is the query as it may be shown."""

    @abstractmethod
    def decode(self, text: str) -> Iterator[Entry]:
        """Yield the whole entries, leaving out a last one that was cut short.

        Raise ValueError, LookupError or TypeError if this command did not write the text.
        """

    def entry(self, line: Line, outcome: Any) -> Entry:
        return Entry(line.number, line.text, has_failed(outcome), self.encode(line, outcome))

    def join(self, entries: Iterable[Entry]) -> str:
        return self.head + self.separator.join(entry.text for entry in entries) + self.tail


class JsonLines(ListFormat):
    def encode(self, line: Line, outcome: Any) -> str:
        record: Json = {"line": line.number, self.layout.columns[1]: line.text} | outcome.to_dict()
        if self.layout.kept is not None:
            record["input"] = dict(zip(self.layout.kept, line.cells, strict=True))
        return self._dump(record)

    def decode(self, text: str) -> Iterator[Entry]:
        *lines, last = text.split("\n")
        yield from (self._entry(json.loads(line)) for line in lines if line.strip())
        try:
            yield self._entry(json.loads(last))
        except json.JSONDecodeError:
            _require_start(last, '{"line": ')

    def _dump(self, record: Json) -> str:
        return json.dumps(record, ensure_ascii=False) + "\n"

    def _entry(self, record: Json) -> Entry:
        line, query = int(record["line"]), str(record[self.layout.columns[1]])
        failed = bool(record.get("error"))
        if not failed and self.layout.subject not in record:
            raise ForeignFile("another command wrote it")
        if list(record.get("input", ())) != list(self.layout.kept or ()):
            raise ForeignFile("it keeps other columns of the input")
        return Entry(line, query, failed, self._dump(record))


class JsonArray(JsonLines):
    head, separator, tail = "[", ",", "\n]\n"
    _indent = "\n  "

    def decode(self, text: str) -> Iterator[Entry]:
        try:
            records = self._records(json.loads(text))
        except json.JSONDecodeError:
            # Strings hold no line breaks, so the indentation shows where each record ends.
            whole, end, rest = text.rpartition(self._indent + "}")
            _require_start(text, f'{self.head}{self._indent}{{{self._indent}  "line": ')
            if rest.count(self._indent + "{") > 1:
                raise
            records = self._records(json.loads(whole + end + self.tail)) if end else []
        return map(self._entry, records)

    def _records(self, document: Any) -> list[Json]:
        if not isinstance(document, list):
            raise ForeignFile("it is not a list")
        return document

    def _dump(self, record: Json) -> str:
        return ("\n" + json.dumps(record, ensure_ascii=False, indent=2)).replace("\n", self._indent)


class JsonPages(JsonArray):
    """The object that `fetch --json` prints."""

    head, tail = '{\n  "pages": [', "\n  ]\n}\n"
    _indent = "\n    "

    def end_with(self, summary: Json) -> None:
        self.tail = "\n  ]," + json.dumps(summary, ensure_ascii=False, indent=2)[1:] + "\n"

    def _records(self, document: Any) -> list[Json]:
        return super()._records(document["pages"])


class Csv(ListFormat):
    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.head = BOM + csv_header(layout.names)  # Without a BOM, Excel garbles UTF-8.

    def encode(self, line: Line, outcome: Any) -> str:
        return csv_rows(outcome, self.layout.columns, line.number, line.text, line.cells)

    def decode(self, text: str) -> Iterator[Entry]:
        csv.field_size_limit(max(csv.field_size_limit(), len(text)))
        header, *rows = filter(None, csv.reader(io.StringIO(text, newline="")))
        if header != [inert(name) for name in self.layout.names]:
            raise ForeignFile("its columns are different")
        if rows and (not text.endswith("\n") or text.count('"') % 2):
            cut = rows.pop()
            # The rows before it may be the first results of the same line.
            unfinished = cut[0] if len(cut) > 1 or not rows else rows[-1][0]
            rows = [row for row in rows if row[0] != unfinished]
        for line, query, failed, group in group_rows(rows, self.layout):
            yield Entry(line, query, failed, to_csv(group))


class Markdown(ListFormat):
    """Comments, which readers do not see, mark where each line starts and ends."""

    _START, _END = "<!-- wsearch ", "<!-- wsearch end -->\n\n"

    def encode(self, line: Line, outcome: Any) -> str:
        facts = [self.layout.subject, line.number, line.text, has_failed(outcome)]
        label = json.dumps(facts).replace("--", r"-\u002d").replace(">", r"\u003e")
        if isinstance(outcome, Page):
            # The page may itself be such a file.
            body = re.sub(f"(?m)^(?={self._START})", " ", plain.render(FetchResponse([outcome])))
        else:
            body = markdown.render(outcome, line.text)
        return f"{self._START}{label} -->\n\n{body}\n{self._END}"

    def decode(self, text: str) -> Iterator[Entry]:
        *sections, last = re.split(f"(?m)^{self._END.strip()}$", text.replace("\r\n", "\n"))
        _require_start(last.strip(), self._START)
        for section in map(str.lstrip, sections):
            if not (label := re.match(f"{self._START}(.*) -->\n", section)):
                raise ForeignFile("it holds other text")
            subject, line, query, failed = json.loads(label[1])
            if subject != self.layout.subject:
                raise ForeignFile("another command wrote it")
            yield Entry(int(line), str(query), failed, section + self._END)


def has_failed(outcome: object) -> bool:
    return isinstance(outcome, WsearchError) or bool(getattr(outcome, "error", None))


def group_rows(
    rows: Iterable[list[str]], layout: Layout
) -> Iterator[tuple[int, str, bool, list[list[str]]]]:
    """Yield each line's number, its query, whether it failed, and its rows."""
    width, error = len(layout.names), layout.columns.index("error")
    groups: dict[int, list[list[str]]] = defaultdict(list)
    for row in rows:
        if len(row) != width or not row[0].isdecimal():
            raise ForeignFile("it holds other rows")
        groups[int(row[0])].append(row)
    for line, group in groups.items():
        yield line, group[0][1], any(row[error] for row in group), group


def _require_start(text: str, start: str) -> None:
    """Raise ForeignFile unless `text` could be what we wrote, cut short."""
    if not start.startswith(text[: len(start)]):
        raise ForeignFile("it holds other text")
