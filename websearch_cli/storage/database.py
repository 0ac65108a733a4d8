"""SQLite files that many processes share: WAL, short transactions, a versioned schema."""

import atexit
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from shutil import disk_usage
from typing import TypeVar

T = TypeVar("T")
Connection = sqlite3.Connection
# One list of statements for each version. Append to it; never change a released entry.
Migrations = Sequence[Sequence[str]]

MEMORY = ":memory:"
FAILURES = (sqlite3.Error, OSError)
_BUSY_SECONDS = 4.0
_RETRY_FILE_SECONDS = 30.0
_LEAST_FREE_BYTES = 1024 * 1024
_creating = threading.Lock()


def _error_name(error: Exception) -> str:
    return getattr(error, "sqlite_errorname", "")


def is_damage(error: Exception) -> bool:
    return _error_name(error).startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def is_locked(error: Exception) -> bool:
    return _error_name(error).startswith("SQLITE_BUSY")


def _create_private(path: str) -> None:
    """Create the file with mode 0600 if it is missing. SQLite gives its WAL files that mode."""
    # Never open a file that exists: closing it would drop all of this process's locks on it.
    with _creating, suppress(FileExistsError):
        os.close(os.open(os.path.realpath(path), os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600))


class Database:
    """One connection, shared by this process's threads. Failures are the caller's to handle."""

    def __init__(self, path: str, migrations: Migrations, *, durable: bool) -> None:
        self.path = path
        self._migrations = migrations
        self._durable = durable
        self._connection: Connection | None = None
        self._identity: object = None
        self._lock = threading.Lock()
        atexit.register(self.close)

    def run(
        self, work: Callable[[Connection], T], *, write: bool = True, urgent: bool = False
    ) -> T:
        """Run `work`; if it writes, as one transaction. Urgent work barely waits for a lock."""
        with self._lock:
            try:
                # A long-lived server must notice that the user has moved or deleted the file.
                if self._connection is None or self._identity != self._identify():
                    self._disconnect()
                    self._connection = self._connect()
                    self._identity = self._identify()
                with self._connection as connection:
                    if write:
                        wait = _BUSY_SECONDS / 10 if urgent else _BUSY_SECONDS
                        connection.execute(f"PRAGMA busy_timeout = {wait * 1000:.0f}")
                        connection.execute("BEGIN IMMEDIATE")
                    return work(connection)
            except FAILURES:
                self._disconnect()
                raise

    def close(self) -> None:
        if self._lock.acquire(timeout=0.5):
            self._disconnect()
            self._lock.release()

    def delete(self) -> None:
        self.close()
        for suffix in ("-wal", "-shm", ""):
            with suppress(FileNotFoundError):
                os.unlink(self.path + suffix)

    def _identify(self) -> object:
        try:
            return os.getpid(), os.stat(self.path).st_ino
        except OSError:
            return None

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _connect(self) -> Connection:
        if self.path != MEMORY:
            os.makedirs(os.path.dirname(self.path), mode=0o700, exist_ok=True)
            # A full disk can still be read, so lookups would miss what was stored elsewhere.
            if (
                not self._durable
                and disk_usage(os.path.dirname(self.path)).free < _LEAST_FREE_BYTES
            ):
                raise OSError("the disk is full")
            _create_private(self.path)
        give_up = time.monotonic() + _BUSY_SECONDS
        while True:
            connection = sqlite3.connect(
                self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            try:
                self._set_up(connection)
                return connection
            except sqlite3.Error as error:
                connection.close()
                # Processes that switch a new file to WAL together bypass the busy timeout.
                if not is_locked(error) or time.monotonic() > give_up:
                    raise
                time.sleep(0.02)

    def _set_up(self, connection: Connection) -> None:
        def version() -> int:
            return int(connection.execute("PRAGMA user_version").fetchone()[0])

        connection.execute(f"PRAGMA synchronous = {'NORMAL' if self._durable else 'OFF'}")
        if version() > len(self._migrations):
            raise sqlite3.DatabaseError("it was written by a newer wsearch")
        if version() == len(self._migrations):
            return
        connection.execute("PRAGMA auto_vacuum = FULL")
        connection.execute("PRAGMA journal_mode = WAL")
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            for number in range(version(), len(self._migrations)):
                for statement in self._migrations[number]:
                    connection.execute(statement)
                connection.execute(f"PRAGMA user_version = {number + 1}")


class FallbackDatabase:
    """A database that never fails: it moves to a private temporary folder, then to memory."""

    def __init__(self, path: str, migrations: Migrations) -> None:
        self._migrations = migrations
        self._paths = (lambda: path, lambda: _fallback_path(path), lambda: MEMORY)
        self._places: dict[str, Database] = {}
        self._first_usable = 0
        self._moved_at = 0.0
        self.path = path

    def run(self, work: Callable[[Connection], T], *, write: bool = True) -> T:
        if time.monotonic() - self._moved_at > _RETRY_FILE_SECONDS:
            self._first_usable = 0
        for place in range(self._first_usable, len(self._paths) - 1):
            try:
                return self._run_at(self._paths[place](), work, write)
            except FAILURES:
                self._first_usable, self._moved_at = place + 1, time.monotonic()
        return self._run_at(MEMORY, work, write)

    def delete_fallback(self) -> None:
        """Remove what was stored in the temporary folder while the real one was unusable."""
        with suppress(OSError):
            self._at(self._paths[1]()).delete()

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
