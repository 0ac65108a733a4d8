"""A batch's file. Each row is added as it finishes, and they are put in order at the end."""

import codecs
import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from ..errors import WsearchError
from ..keywords.keyword_list import Line
from ..messages import Message
from ..models.requests import FetchRequest, QuestionsRequest, Request
from .destination import Destination, WatchedFile
from .formats import (
    Csv,
    FileFormat,
    ForeignFile,
    JsonArray,
    JsonLines,
    JsonPages,
    Markdown,
    MarkdownPage,
    OtherColumns,
    SavedLine,
)
from .resume import OptionRecord, require_same_list
from .rows import Columns, Row, file_columns
from .run import Batch
from .workbook import CUT_MARK, Journal, from_workbook, is_as_written

FORMATS: dict[str, type[FileFormat]] = {
    ".csv": Csv,
    ".xlsx": Journal,
    ".jsonl": JsonLines,
    ".json": JsonArray,
    ".md": Markdown,
}
_START_AGAIN = (
    "Repeat the command that started it, choose another file, or use --force to start again."
)


class ResultFile:
    """`kept` names the cells that the lines carry along, and `warn` receives lines for the user."""

    def __init__(
        self,
        destination: Destination,
        batch: Batch,
        lines: Sequence[Line],
        kept: Sequence[str] | None,
        warn: Callable[[str], None],
    ) -> None:
        self.destination, self._batch, self._lines, self._warn = destination, batch, lines, warn
        self.is_written = False
        columns = Columns(file_columns(batch.request), kept)
        self._format = _format_for(destination.extension, batch.request)(columns)
        self._record = OptionRecord(batch.context, batch.request, destination.path)
        # `_log` is where rows are added. Only for a workbook is that another file.
        self._file = WatchedFile(destination.path, warn)
        is_workbook = isinstance(self._format, Journal)
        self._log = WatchedFile(destination.journal, warn) if is_workbook else self._file
        self._saved: dict[int, SavedLine] = {}
        # A tree that failed may hold questions that were paid for. It stays until another grows.
        self._failed_trees: dict[int, SavedLine] = {}

    @property
    def missing(self) -> list[Line]:
        return [line for line in self._lines if line.number not in self._saved]

    def resume(self) -> None:
        """Take over the lines that an earlier run finished. Raise if that was another job."""
        try:
            saved = self._read_any_release()
            require_same_list(self._batch.context, self._batch.request, saved, self._lines)
        except ForeignFile as error:
            raise self._refusal(str(error)) from None
        except UnicodeDecodeError:
            hint = 'Save it again as UTF-8 ("CSV UTF-8" in Excel).'
            raise self._refusal("it is no longer UTF-8", hint) from None
        except (WsearchError, ValueError, LookupError, TypeError, RecursionError, csv.Error):
            raise self._refusal("it is damaged, or wsearch did not write it") from None
        self._saved = {line.number: line for line in saved if not line.failed}
        if isinstance(self._batch.request, QuestionsRequest):
            self._failed_trees = {line.number: line for line in saved if line.failed}
        changed = self._record.changed() if self._saved or self._failed_trees else []
        if changed:
            names = [part for option in changed for part in (" and ", option)]
            raise self._refusal(Message("it was begun with another ", *names[1:]))
        if changed is None and self.missing:
            name = self.destination.name
            self._warn(f"It is not known which options began {name}. Be sure to repeat them.")

    def saving(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Pass the rows on, each once it is saved. A file with no row to add is not touched."""
        # Errors alone do not replace a file, nor make one of pages.
        is_pages = isinstance(self._batch.request, FetchRequest)
        needs_success = not self._saved and (is_pages or self.destination.exists())
        for row in rows:
            line = self._encode(row)
            if row.has_nothing:
                line = self._failed_trees.get(line.number, line)
            self._saved[line.number] = line
            if self.is_written:
                form = self._format
                self._log.insert(encoded(form.separator + line.text), len(encoded(form.tail)))
            elif not (row.has_nothing and needs_success):
                self._start()
            yield row
        self._finish()

    def _encode(self, row: Row) -> SavedLine:
        return self._format.saved(row)

    def _start(self) -> None:
        self._log.replace(encoded(self._format.join(sorted(self._saved.values()))))
        self._record.save()
        self.is_written = True

    def _finish(self) -> None:
        if self.is_written:
            self._file.replace(encoded(self._format.join(self._all_lines())))

    def _all_lines(self) -> list[SavedLine]:
        return sorted((self._failed_trees | self._saved).values())

    def _read_any_release(self) -> list[SavedLine]:
        """Read the file, and go on with the columns that it was begun with."""
        errors = []
        for columns in self._format.columns.with_shorter_forms():
            self._format = type(self._format)(columns)
            try:
                return self._read()
            except OtherColumns as error:
                errors.append(error)
        raise errors[0]

    def _read(self) -> list[SavedLine]:
        data = self._log.read()
        # This decoder waits for the rest of a last character that a kill has cut in two.
        text = codecs.getincrementaldecoder(json.detect_encoding(data))().decode(data)
        if data and not text:
            raise ForeignFile("it holds other text")
        return list(self._format.decode(re.sub(r"\r\n?", "\n", text))) if data else []

    def _refusal(self, reason: str, hint: str = _START_AGAIN) -> WsearchError:
        message = Message(f"Cannot resume {self.destination.name}: ", reason, ".")
        return WsearchError("usage", message, hint)


class WorkbookFile(ResultFile):
    """A workbook cannot be added to, so rows go to a journal and it is saved once, at the end."""

    _format: Journal
    _is_resumed = False

    def resume(self) -> None:
        super().resume()
        self._is_resumed, path = True, self.destination.path
        has_rows_to_add = self.missing or self.destination.journal.exists()
        if has_rows_to_add and path.exists() and not is_as_written(path.read_bytes()):
            raise self._refusal(
                "another program has saved it, and writing it again would lose any edits",
                'Save a copy as "CSV UTF-8", and resume that file instead.',
            )

    def _encode(self, row: Row) -> SavedLine:
        line = super()._encode(row)
        if CUT_MARK in line.text:
            self._warn(f"{row.line.text}: Cut to fit a cell. A .md file holds all of it.")
        return line

    def _start(self) -> None:
        if not self._is_resumed:
            # If this run is killed, --resume must not mix its journal with the old results.
            self._file.remove()
        super()._start()

    def _finish(self) -> None:
        if self.is_written or (self._is_resumed and self.destination.journal.exists()):
            kept = {line.number: line.cells for line in self._lines}
            self._file.replace(self._format.workbook(self._all_lines(), kept))
            self._log.remove()
            self.is_written = True

    def _read(self) -> list[SavedLine]:
        saved: list[SavedLine] = []
        if self.destination.path.exists():
            saved += self._format.group(from_workbook(self._file.read(), self._format.columns))
        if self.destination.journal.exists():
            saved += super()._read()
        return saved


def _format_for(extension: str, request: Request) -> type[FileFormat]:
    if isinstance(request, FetchRequest):
        if extension == ".json":
            return JsonPages
        if extension == ".md" and len(request.urls) == 1:
            return MarkdownPage
    return FORMATS[extension]


def encoded(text: str) -> bytes:
    return text.encode(errors="replace")
