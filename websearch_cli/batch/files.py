"""Writing files so that a kill at any moment loses nothing that was finished."""

import json
import os
import shutil
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ..errors import WsearchError
from ..keywords.keyword_list import Line
from ..output.csv import table_rows
from .formats import Entry, ListFormat, group_rows
from .workbook import fit_cell, from_workbook, to_workbook

# A workbook is saved whole each time. Up to this size a line waits for that; then it is too slow.
_MOST_ROWS_SAVED_AT_ONCE = 2000
# Larger ones are saved in the background, with a rest this many times as long after each save.
_REST_PER_SAVE = 3


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WsearchError(
            "unreadable",
            f"Cannot write {path}: {error.strerror}.",
            "Check the disk, and close the file in other programs. A batch goes on with --resume.",
        ) from None


def replace_file(path: Path, data: bytes) -> None:
    """Give `path` this content in one step, so that it is never seen half written."""
    # A fixed name, so that what a killed run left behind is used again.
    draft = path.with_name(f".{path.name}.tmp")
    with writing(path):
        draft.unlink(missing_ok=True)
        try:
            with draft.open("xb") as file:
                with suppress(FileNotFoundError):
                    shutil.copymode(path, draft)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


class ListFile:
    """A batch's file. Each line is added as it finishes, and `close` puts them in input order."""

    def __init__(self, path: Path, form: ListFormat) -> None:
        self.path, self.form = path, form
        self._log_path = path
        self._entries: dict[int, Entry] = {}
        self._lock = threading.Lock()
        self._is_open = False

    def read(self) -> list[Entry]:
        """Return what an earlier run left. It raises as `ListFormat.decode` does."""
        data = self._log_path.read_bytes()
        # A kill may have cut the last character in two.
        return list(self.form.decode(data.decode("utf-8-sig", "replace"))) if data else []

    def open(self, entries: Iterable[Entry]) -> None:
        """Start the file with these entries, dropping whatever else it held."""
        self._entries = {entry.line: entry for entry in entries}
        replace_file(self._log_path, encoded(self.form.join(self._in_order())))
        self._is_open = True

    def add(self, entry: Entry) -> None:
        """Write one line at once. It may be called from any thread."""
        with self._lock, writing(self._log_path):
            if not self._is_open:
                return
            separator, tail = self.form.separator if self._entries else "", encoded(self.form.tail)
            self._entries[entry.line] = entry
            # One write takes the place of the tail and ends with it, so JSON stays valid.
            with self._log_path.open("r+b") as file:
                file.seek(-len(tail), os.SEEK_END)
                self._is_open = False  # After a failed write, nothing may follow the cut entry.
                file.write(encoded(separator + entry.text) + tail)
            self._is_open = True

    def close(self) -> None:
        with self._lock:
            self._is_open = False
        self._save()

    def _save(self) -> None:
        replace_file(self.path, encoded(self.form.join(self._in_order())))

    def _in_order(self) -> list[Entry]:
        with self._lock:
            return sorted(self._entries.values())


class WorkbookRows(ListFormat):
    """A workbook's rows as they wait in its journal: one JSON array for each line."""

    def encode(self, line: Line, outcome: Any) -> str:
        rows = table_rows(outcome, self.layout.columns, line.number, line.text, line.cells)
        return _json_line([[fit_cell(cell) for cell in row] for row in rows])

    def decode(self, text: str) -> Iterator[Entry]:
        return self.entries(row for line in text.split("\n")[:-1] for row in json.loads(line))

    def entries(self, rows: Iterable[list[str]]) -> Iterator[Entry]:
        for line, query, failed, group in group_rows(rows, self.layout):
            yield Entry(line, query, failed, _json_line(group))

    def workbook(self, entries: Iterable[Entry]) -> bytes:
        rows = [row for entry in entries for row in json.loads(entry.text)]
        return to_workbook(self.layout.names, rows, len(self.layout.columns))


class WorkbookFile(ListFile):
    """A workbook cannot be added to, so it is saved again and again. A journal covers the gaps."""

    form: WorkbookRows

    def __init__(self, path: Path, form: WorkbookRows) -> None:
        super().__init__(path, form)
        self._log_path = journal_of(path)
        self._changed, self._closing = threading.Event(), threading.Event()
        self._saving = threading.Lock()
        self._saved_lines: set[int] = set()
        self._saved_rows = 0
        self._saver = threading.Thread(target=self._keep_saving, daemon=True)

    def read(self) -> list[Entry]:
        saved = self.form.entries(from_workbook(self.path.read_bytes(), self.form.layout.names))
        newer = super().read() if self._log_path.exists() else []
        return list({entry.line: entry for entry in (*saved, *newer)}.values())

    def open(self, entries: Iterable[Entry]) -> None:
        super().open(entries)
        self._save()
        self._saver.start()

    def add(self, entry: Entry) -> None:
        super().add(entry)
        if self._saved_rows >= _MOST_ROWS_SAVED_AT_ONCE:
            self._changed.set()
            return
        with self._saving, suppress(WsearchError):  # The journal has it, and `close` tries again.
            # One save serves all the lines that were waiting for it.
            if entry.line not in self._saved_lines and not self._closing.is_set():
                self._save()

    def close(self) -> None:
        self._closing.set()
        self._changed.set()
        self._saver.join()
        with self._saving:
            super().close()
        self._log_path.unlink(missing_ok=True)

    def _save(self) -> None:
        entries = self._in_order()
        replace_file(self.path, self.form.workbook(entries))
        self._saved_lines = {entry.line for entry in entries}
        self._saved_rows = sum(len(json.loads(entry.text)) for entry in entries)

    def _keep_saving(self) -> None:
        while self._changed.wait() and not self._closing.is_set():
            self._changed.clear()
            started = time.monotonic()
            with self._saving, suppress(WsearchError):
                self._save()
            if self._closing.wait(_REST_PER_SAVE * (time.monotonic() - started)):
                return


def journal_of(workbook: Path) -> Path:
    return workbook.with_name(f"{workbook.name}.journal")


def _json_line(rows: Sequence[Sequence[str]]) -> str:
    return json.dumps(rows, ensure_ascii=False) + "\n"


def encoded(text: str) -> bytes:
    return text.encode(errors="replace")
