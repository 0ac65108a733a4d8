"""The file that `-o` names: checked and locked before anything is paid for, and safely written."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from ..errors import WsearchError
from ..storage.files import replace_file


class Destination(NamedTuple):
    """`name` is as it was typed; `path` has its links resolved."""

    name: str
    path: Path

    @property
    def extension(self) -> str:
        return Path(self.name).suffix.lower()

    @property
    def journal(self) -> Path:
        """Where a workbook's rows wait until it is saved."""
        return self.path.with_name(f"{self.path.name}.journal")

    def exists(self) -> bool:
        return self.path.exists() or (self.extension == ".xlsx" and self.journal.exists())


@contextmanager
def claim(name: str) -> Iterator[Destination]:
    """Keep other runs from the file: two would pay twice and garble it. Raise if unwritable."""
    path = Path(os.path.realpath(os.path.expanduser(name)))
    # As long a name as any other that is made beside the file.
    lock_path = path.with_name(f".{path.name}.wsearch.lock")
    lock, problem = FileLock(lock_path, blocking=False), None
    try:
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            problem = "it is read-only" if path.is_file() else "it is not a regular file"
        else:
            lock_path.touch()  # FileLock would make a folder that is missing.
            lock.acquire()
    except Timeout:
        message = f"Another wsearch is writing {name}."
        raise WsearchError("usage", message, "Let it finish, or stop it.") from None
    except OSError as error:
        problem = error.strerror
    if problem:
        raise WsearchError("usage", f"Cannot write {name}: {problem}.", "Choose another path.")
    try:
        yield Destination(name, path)
    finally:
        with suppress(OSError):  # Windows refuses; there, releasing the lock removes it.
            lock_path.unlink()
        lock.release()


class WatchedFile:
    """A file that we write again and again, while its user may remove or edit it.

    A kill at any moment leaves it whole. An edited file is moved aside, never overwritten.
    """

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self.path, self._warn = path, warn
        # What we last read or wrote there.
        self._content: bytearray | None = None

    def read(self) -> bytes:
        self._content = bytearray(data := self.path.read_bytes())
        return data

    def replace(self, data: bytes) -> None:
        with self._writing():
            self._set_edits_aside()
            replace_file(self.path, data)
        self._content = bytearray(data)

    def insert(self, data: bytes, from_end: int) -> None:
        """Add `data` in front of the last `from_end` bytes, in one write, so JSON stays valid."""
        assert self._content is not None
        size = len(self._content)
        place = size - from_end
        data += self._content[place:]
        with self._writing():
            if not self.path.exists() or self.path.stat().st_size != size:
                return self.replace(bytes(self._content[:place]) + data)
            try:
                with self.path.open("r+b") as file:
                    file.seek(place)
                    file.write(data)
            except OSError:
                os.truncate(self.path, place)  # Half of a line's rows would pass for all of them.
                raise
        self._content[place:] = data
        return None

    def remove(self) -> None:
        with self._writing():
            self.path.unlink(missing_ok=True)

    def _set_edits_aside(self) -> None:
        path = self.path
        if self._content is None:
            return
        if not path.exists():
            self._warn(f"{path.name} was removed during the run, and has been written again.")
        elif path.read_bytes() != self._content:
            names = (path.with_stem(f"{path.stem}.edited-{number}") for number in count(1))
            aside = next(name for name in names if not name.exists())
            path.rename(aside)
            self._warn(f"{path.name} was changed during the run. That version is now {aside.name}.")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise WsearchError(
                "unreadable",
                f"Cannot write {self.path}: {error.strerror}.",
                "Check the disk, and close the file in other programs. "
                "A batch goes on with --resume.",
            ) from None
