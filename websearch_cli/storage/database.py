"""SQLite files that many processes share: WAL, short transactions, a versioned schema."""

import atexit
import os
import sqlite3
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from shutil import disk_usage
from typing import TypeVar
from weakref import WeakSet

T = TypeVar("T")
Connection = sqlite3.Connection
# One list of statements for each version. Append to it; never change a released entry.
Migrations = Sequence[Sequence[str]]

MEMORY = ":memory:"
FAILURES = (sqlite3.Error, OSError)
_BUSY_SECONDS = 4.0
_LEAST_FREE_BYTES = 1024 * 1024
_SMALLEST_DATABASE_BYTES = 512
_creating = threading.Lock()
_pause = threading.Lock()  # Held by `no_transactions`.
_forking = ExitStack()  # Holds `no_transactions` across a fork.
_databases: "WeakSet[Database]" = WeakSet()


class TruncatedError(sqlite3.DatabaseError):
    """SQLite would take the file for a new database, though it once held data."""


@atexit.register
def _close_all() -> None:
    for database in list(_databases):
        database.close()


@contextmanager
def no_transactions() -> Iterator[None]:
    """Wait for this process's open transactions to end, and let no new one begin."""
    with _pause, ExitStack() as locks:
        for database in list(_databases):
            locks.enter_context(database.lock)
        yield


def _before_fork() -> None:
    """Close every file. A child would take an inherited connection's file locks for its own."""
    _forking.enter_context(no_transactions())
    for database in list(_databases):
        if database.path != MEMORY:
            database.disconnect()


def _after_fork() -> None:
    _forking.pop_all().close()


if sys.platform != "win32":
    os.register_at_fork(
        before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork
    )


def _error_name(error: Exception) -> str:
    return getattr(error, "sqlite_errorname", "")


def is_damage(error: Exception) -> bool:
    corrupt = _error_name(error).startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))
    return corrupt or isinstance(error, TruncatedError)


def is_locked(error: Exception) -> bool:
    return _error_name(error).startswith("SQLITE_BUSY")


def _create_private(path: str) -> None:
    """Create the file with mode 0600 if it is missing. SQLite gives its WAL files that mode."""
    # Never open a file that exists: closing it would drop all of this process's locks on it.
    with _creating, suppress(FileExistsError):
        os.close(os.open(os.path.realpath(path), os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600))


def _publish(draft: str, path: str) -> None:
    """Give the draft its final name, unless another process has created that file meanwhile."""
    try:
        os.link(draft, path)
    except OSError:  # Either it exists now, or the file system has no hard links.
        if not os.path.exists(path):
            os.rename(draft, path)


def _delete_files(path: str) -> None:
    for suffix in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError, NotADirectoryError):
            os.unlink(path + suffix)


def is_disk_full(path: str) -> bool:
    try:
        return disk_usage(os.path.dirname(path)).free < _LEAST_FREE_BYTES
    except OSError:
        return False


def count_rows(path: str, table: str) -> int:
    """Count a table's rows without writing anything; 0 if the file cannot be read."""
    from pathlib import Path

    try:
        with closing(sqlite3.connect(f"{Path(path).as_uri()}?immutable=1", uri=True)) as db:
            return int(db.execute(f"SELECT count(*) FROM {table}").fetchone()[0])
    except FAILURES:
        return 0


class Database:
    """One connection, shared by threads. A `durable` one holds data that must not be lost."""

    def __init__(self, path: str, migrations: Migrations, *, durable: bool) -> None:
        self.path = path
        self._migrations = migrations
        self._durable = durable
        self._connection: Connection | None = None
        self._identity: object = None
        self.lock = threading.Lock()
        with _pause:
            _databases.add(self)

    def run(self, work: Callable[[Connection], T], *, write: bool = True) -> T:
        """Run `work`, as one transaction if it writes."""
        with _pause:  # Locks are not fair: a busy thread could keep `no_transactions` waiting.
            pass
        with self.lock:
            try:
                # A long-lived server must notice that the user has moved or deleted the file.
                if self._connection is None or self._identity != self._identify():
                    self.disconnect()
                    self._connection = self._connect()
                    self._identity = self._identify()
                with self._connection as connection:
                    if write:
                        connection.execute("BEGIN IMMEDIATE")
                    return work(connection)
            except FAILURES:
                self.disconnect()
                raise

    def close(self) -> None:
        if self.lock.acquire(timeout=0.5):
            self.disconnect()
            self.lock.release()

    def delete(self) -> None:
        self.close()
        _delete_files(self.path)

    def _identify(self) -> object:
        try:
            found = os.stat(self.path)
        except OSError:
            return None
        return found.st_ino, found.st_size < _SMALLEST_DATABASE_BYTES

    def disconnect(self) -> None:
        """Close the connection. The caller holds `lock`."""
        if self._connection:
            self._connection.close()
            self._connection = None

    def _connect(self) -> Connection:
        if self.path != MEMORY:
            os.makedirs(os.path.dirname(self.path), mode=0o700, exist_ok=True)
            if self._durable:
                self._require_whole_file()
            elif is_disk_full(self.path):
                # Lookups would still work there, and so miss what was stored elsewhere.
                raise OSError("the disk is full")
            else:
                _create_private(self.path)
        return self._open(self.path)

    def _require_whole_file(self) -> None:
        """Create the file complete or not at all, so that an empty one is known to be damaged."""
        path = os.path.realpath(self.path)
        if not os.path.exists(path):
            draft = f"{path}.{os.urandom(4).hex()}.new"
            try:
                _create_private(draft)
                self._open(draft).close()
                _publish(draft, path)
            finally:
                _delete_files(draft)
        if os.path.getsize(path) < _SMALLEST_DATABASE_BYTES:
            raise TruncatedError("the file has been emptied")

    def _open(self, path: str) -> Connection:
        give_up = time.monotonic() + _BUSY_SECONDS
        while True:
            connection = sqlite3.connect(
                path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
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
