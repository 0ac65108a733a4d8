"""A database for data that can be rebuilt, which moves elsewhere when its file is unusable."""

import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from .database import FAILURES, MEMORY, Connection, Database, Migrations, is_damage

T = TypeVar("T")

_RETRY_FILE_SECONDS = 30.0


class FallbackDatabase:
    """Never fails: it moves to a private temporary folder, then to memory."""

    def __init__(self, path: str, migrations: Migrations) -> None:
        self._migrations = migrations
        # Called late, as finding the temporary folder creates it, and may fail.
        self._files = (lambda: path, lambda: _fallback_path(path))
        self._places: dict[str, Database] = {}
        self._first_usable = 0
        self._moved_at = 0.0
        self.path = path

    def run(self, work: Callable[[Connection], T], *, write: bool = True) -> T:
        if time.monotonic() - self._moved_at > _RETRY_FILE_SECONDS:
            self._first_usable = 0
        for place in range(self._first_usable, len(self._files)):
            try:
                return self._run_at(self._files[place](), work, write)
            except FAILURES:
                self._first_usable, self._moved_at = place + 1, time.monotonic()
        return self._run_at(MEMORY, work, write)

    def existing(self) -> list[Database]:
        """Return every file that may hold data, whether or not it is the one in use."""
        paths = [self._files[0]()]
        with suppress(OSError):
            paths.append(self._files[1]())
        return [self._at(path) for path in filter(os.path.exists, paths)]

    def close(self) -> None:
        for database in list(self._places.values()):
            database.close()

    def _at(self, path: str) -> Database:
        if path not in self._places:
            self._places.setdefault(path, Database(path, self._migrations, durable=False))
        return self._places[path]

    def _run_at(self, path: str, work: Callable[[Connection], T], write: bool) -> T:
        database, self.path = self._at(path), path
        try:
            return database.run(work, write=write)
        except sqlite3.Error as error:
            if not is_damage(error):
                raise
        database.delete()
        return database.run(work, write=write)


def _fallback_path(path: str) -> str:
    """Return a path in a temporary folder that only this user can read."""
    import stat
    import tempfile
    import zlib

    user = os.getuid() if hasattr(os, "getuid") else None  # Windows has a folder for each user.
    folder = os.path.join(tempfile.gettempdir(), f"wsearch-{user}")
    os.makedirs(folder, mode=0o700, exist_ok=True)
    found = os.lstat(folder)
    private = stat.S_ISDIR(found.st_mode) and found.st_uid == user and not found.st_mode & 0o077
    if user is not None and not private:
        raise PermissionError(f"{folder} is not private")
    return os.path.join(folder, f"{zlib.crc32(os.fsencode(path)):08x}-{os.path.basename(path)}")
