"""Providers' replies and downloaded pages, kept for a while inside a size limit."""

import time
from typing import NamedTuple

from ..errors import WsearchError
from ..messages import Message, Option
from .database import FAILURES, Connection, Database, count_rows
from .fallback import FallbackDatabase

_MIGRATIONS = [
    [
        """CREATE TABLE entries (
            key TEXT PRIMARY KEY, kind TEXT NOT NULL, stored REAL NOT NULL,
            expires REAL NOT NULL, label TEXT NOT NULL, body BLOB NOT NULL)""",
        "CREATE INDEX entries_by_expiry ON entries (expires)",
        "CREATE INDEX entries_by_age ON entries (stored)",
    ]
]


class CacheEntry(NamedTuple):
    body: bytes
    stored: float
    expires: float


class CacheInfo(NamedTuple):
    path: str
    entries: int
    searches: int
    pages: int
    size_bytes: int


class Cache:
    def __init__(self, path: str) -> None:
        self._database = FallbackDatabase(path, _MIGRATIONS)

    def get(self, key: str, max_age: float) -> CacheEntry | None:
        def read(db: Connection) -> CacheEntry | None:
            now = time.time()
            row = db.execute(
                "SELECT body, stored, expires FROM entries "
                "WHERE key = ? AND stored BETWEEN ? AND ?",
                (key, now - max_age, now + 1),
            ).fetchone()
            return row and CacheEntry(*row)

        return self._database.run(read, write=False)

    def put(
        self, key: str, kind: str, body: bytes, *, ttl: float, max_bytes: int, age: float = 0.0
    ) -> None:
        """Keep the body for `ttl` seconds. If it was made from older entries, give their `age`."""

        def write(db: Connection) -> None:
            now = time.time()
            db.execute(
                "DELETE FROM entries WHERE rowid IN "
                "(SELECT rowid FROM entries WHERE expires < ? LIMIT 200)",
                (now,),
            )
            # `search` and `paa` share entries, and the one that keeps them longer wins.
            db.execute(
                "INSERT INTO entries VALUES (?, ?, ?, ?, '', ?) ON CONFLICT (key) DO UPDATE SET "
                "stored = excluded.stored, expires = max(expires, excluded.expires), "
                "body = excluded.body",
                (key, kind, now - age, now + ttl, body),
            )
            oldest = "DELETE FROM entries WHERE rowid = (SELECT rowid FROM entries ORDER BY stored)"
            while _size(db) > max_bytes and db.execute(oldest).rowcount:
                pass

        if len(body) < max_bytes:
            self._database.run(write)

    def extend(self, key: str, until: float) -> None:
        update = "UPDATE entries SET expires = ? WHERE key = ?"
        self._database.run(lambda db: db.execute(update, (until, key)))

    def delete(self, key: str) -> None:
        self._database.run(lambda db: db.execute("DELETE FROM entries WHERE key = ?", (key,)))

    def info(self) -> CacheInfo:
        def read(db: Connection) -> tuple[int, int, int]:
            counts = dict(db.execute("SELECT kind, count(*) FROM entries GROUP BY kind"))
            return counts.get("search", 0), counts.get("page", 0), _size(db)

        searches, pages, size = self._database.run(read, write=False)
        return CacheInfo(self._database.path, searches + pages, searches, pages, size)

    def clear(self) -> int:
        """Remove every entry and return how many there were. Raises if any may remain."""
        removed = sum(map(_empty, self._database.existing()))
        self._database.close()  # This drops what was kept in memory.
        return removed

    def close(self) -> None:
        self._database.close()


def _delete_all(db: Connection) -> int:
    """Return the number of searches and pages removed, as `info` counts them."""
    removed = db.execute("DELETE FROM entries WHERE kind IN ('search', 'page')").rowcount
    db.execute("DELETE FROM entries")
    return removed


def _empty(database: Database) -> int:
    try:
        removed = database.run(_delete_all)
        # Deleted text would linger in free space and in the log.
        wipe = "VACUUM; PRAGMA wal_checkpoint(TRUNCATE)"
        database.run(lambda db: db.executescript(wipe), write=False)
    except FAILURES:  # A full disk or a damaged file: deleting it needs no space.
        removed = count_rows(database.path, "entries")
        try:
            database.delete()
        except OSError as error:
            raise WsearchError(
                "config",
                f"The cache {database.path} cannot be emptied: {error.strerror}.",
                Message("Make its folder writable, or pass ", Option("no_cache", True), "."),
            ) from None
    return removed


def _size(db: Connection) -> int:
    pages, free, page_size = (
        db.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * page_size)
