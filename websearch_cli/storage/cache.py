"""Providers' replies and downloaded pages, kept for a while inside a size limit."""

import time
from typing import NamedTuple

from .database import Connection, FallbackDatabase

_MIGRATIONS = [
    [
        """CREATE TABLE entries (
            key TEXT PRIMARY KEY, kind TEXT NOT NULL, stored REAL NOT NULL,
            expires REAL NOT NULL, label TEXT NOT NULL, body BLOB NOT NULL)""",
        "CREATE INDEX entries_by_expiry ON entries (expires)",
        "CREATE INDEX entries_by_age ON entries (stored)",
    ]
]


class Entry(NamedTuple):
    body: bytes
    label: str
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

    def get(self, key: str, max_age: float) -> Entry | None:
        def read(db: Connection) -> Entry | None:
            now = time.time()
            row = db.execute(
                "SELECT body, label, stored, expires FROM entries "
                "WHERE key = ? AND stored BETWEEN ? AND ?",
                (key, now - max_age, now + 1),
            ).fetchone()
            return row and Entry(*row)

        return self._database.run(read, write=False)

    def put(
        self, key: str, kind: str, body: bytes, *, ttl: float, max_bytes: int, label: str = ""
    ) -> None:
        def write(db: Connection) -> None:
            now = time.time()
            db.execute(
                "DELETE FROM entries WHERE rowid IN "
                "(SELECT rowid FROM entries WHERE expires < ? LIMIT 200)",
                (now,),
            )
            # `search` and `paa` share entries, and the one that keeps them longer wins.
            db.execute(
                "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO UPDATE SET "
                "stored = excluded.stored, expires = max(expires, excluded.expires), "
                "label = excluded.label, body = excluded.body",
                (key, kind, now, now + ttl, label, body),
            )
            oldest = "DELETE FROM entries WHERE rowid = (SELECT rowid FROM entries ORDER BY stored)"
            while _size(db) > max_bytes and db.execute(oldest).rowcount:
                pass

        if len(body) < max_bytes:
            self._database.run(write)

    def keep(self, key: str, until: float) -> None:
        update = "UPDATE entries SET expires = ? WHERE key = ?"
        self._database.run(lambda db: db.execute(update, (until, key)))

    def info(self) -> CacheInfo:
        def read(db: Connection) -> tuple[int, int, int]:
            counts = dict(db.execute("SELECT kind, count(*) FROM entries GROUP BY kind"))
            return counts.get("search", 0), counts.get("page", 0), _size(db)

        searches, pages, size = self._database.run(read, write=False)
        return CacheInfo(self._database.path, searches + pages, searches, pages, size)

    def clear(self) -> int:
        """Remove every entry, and say how many there were."""
        removed = self._database.run(lambda db: db.execute("DELETE FROM entries").rowcount)
        # Deleted text would linger in free space and in the log.
        wipe = "VACUUM; PRAGMA wal_checkpoint(TRUNCATE)"
        self._database.run(lambda db: db.executescript(wipe), write=False)
        self._database.delete_fallback()
        return removed


def _size(db: Connection) -> int:
    pages, free, page_size = (
        db.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * page_size)
