"""Pacing requests across processes, with no daemon.

Each account or host has a queue. A place in it is a lease that its process keeps renewing, so a
killed or suspended process soon drops out. A stored time that lies in the future means that the
clock was set back, and is ignored. In the tables, `lane` is the queue's key.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple
from weakref import WeakValueDictionary

from .database import Connection
from .fallback import FallbackDatabase

_MIGRATIONS = [
    [
        # `rate` is NULL until a first reply, and 0 if replies do not tell it.
        """CREATE TABLE lanes (
            lane TEXT PRIMARY KEY, rate REAL, last_start REAL NOT NULL DEFAULT 0)""",
        """CREATE TABLE places (
            token TEXT PRIMARY KEY, lane TEXT NOT NULL, running INTEGER NOT NULL,
            expires REAL NOT NULL)""",
        """CREATE TABLE pauses (
            lane TEXT NOT NULL, kind TEXT NOT NULL, reason TEXT NOT NULL, since REAL NOT NULL,
            until REAL NOT NULL, PRIMARY KEY (lane, kind))""",
    ]
]

_RUNNING_LEASE = 4.0
_WAITING_LEASE = 1.5
_RENEW_SECONDS = 1.0
_POLL_SECONDS = 0.05
_CAUTIOUS_RATE = 1.0
# Requests reach the server a little unevenly, so a second's worth is spread over more.
_SPREAD_SECONDS = 1.05
# A late wake-up of up to this much is made up for, or it would lower the rate.
_CATCH_UP = 0.01


class Limits(NamedTuple):
    """Requests in flight and a second. With no `default_rate`, the rate is not limited."""

    concurrency: int
    default_rate: float | None = None
    fixed_rate: float | None = None


class Slot:
    """Permission to send one request. What its holder sets here is stored when it is released."""

    sent_at: float | None = None
    rate: float | None = None
    succeeded: bool = False


class _LocalQueue:
    """Lets one thread at a time join the shared queue, so a batch cannot crowd out others."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: dict[tuple[float, str], threading.Event] = {}
        self._taken = False

    @contextmanager
    def entered(self, ticket: tuple[float, str], on_wait: Callable[[], None]) -> Iterator[None]:
        """Wait until no thread with a lower ticket is waiting."""
        admitted = threading.Event()
        try:
            with self._lock:
                self._waiting[ticket] = admitted
                self._admit_next()
            while not admitted.wait(_POLL_SECONDS):
                on_wait()
            yield
        finally:
            with self._lock:
                del self._waiting[ticket]
                if admitted.is_set():
                    self._taken = False
                self._admit_next()

    def _admit_next(self) -> None:
        if self._waiting and not self._taken:
            self._taken = True
            self._waiting[min(self._waiting)].set()


class Pacer:
    def __init__(self, path: str) -> None:
        self._database = FallbackDatabase(path, _MIGRATIONS)
        self._local_queues: WeakValueDictionary[str, _LocalQueue] = WeakValueDictionary()
        self._lock = threading.Lock()
        # The places that this process holds, and the thread that renews them while there are any.
        self._tokens: set[str] = set()
        self._lease_renewer: tuple[threading.Thread, threading.Event] | None = None

    @contextmanager
    def slot(
        self, queue_key: str, limits: Limits, on_wait: Callable[[float], None], since: float
    ) -> Iterator[Slot]:
        """Wait for a slot, behind this process's calls that began before `since`.

        `on_wait` is called often, with the seconds that the queue is on hold. It raises to give up.
        """
        token, slot = os.urandom(8).hex(), Slot()
        with self._lock:
            local_queue = self._local_queues.setdefault(queue_key, _LocalQueue())
        try:
            with local_queue.entered((since, token), partial(on_wait, 0)):
                while delay := self._database.run(partial(_advance, queue_key, limits, token)):
                    on_wait(delay.held)
                    time.sleep(min(delay.seconds, _POLL_SECONDS))
            with self._renewing(token):
                yield slot
        finally:
            self._database.run(partial(_leave, queue_key, token, slot))

    def hold(self, queue_key: str, seconds: float) -> None:
        """Let nobody send for a while, as a 429 asks."""
        self._pause(queue_key, "hold", "", seconds)

    def mark_outage(self, queue_key: str, error_code: str, seconds: float) -> None:
        self._pause(queue_key, "outage", error_code, seconds)

    def outage(self, queue_key: str) -> str | None:
        """Return the error code of a recent outage, if there is one."""
        found = self._database.run(lambda db: _paused(db, queue_key, "outage"), write=False)
        return found[0] if found else None

    def close(self) -> None:
        self._database.close()

    def _pause(self, queue_key: str, kind: str, reason: str, seconds: float) -> None:
        now = time.time()
        row = (queue_key, kind, reason, now, now + seconds)
        self._database.run(lambda db: db.execute("REPLACE INTO pauses VALUES (?,?,?,?,?)", row))

    @contextmanager
    def _renewing(self, token: str) -> Iterator[None]:
        with self._lock:
            self._tokens.add(token)
            if not (self._lease_renewer and self._lease_renewer[0].is_alive()):
                stop = threading.Event()
                thread = threading.Thread(target=self._renew_until, args=(stop,), daemon=True)
                self._lease_renewer = thread, stop
                thread.start()
        try:
            yield
        finally:
            with self._lock:
                self._tokens.discard(token)
                if not self._tokens and self._lease_renewer:
                    (thread, stop), self._lease_renewer = self._lease_renewer, None
                    stop.set()
                    thread.join()

    def _renew_until(self, stop: threading.Event) -> None:
        while not stop.wait(_RENEW_SECONDS):
            self._database.run(partial(_renew, self._tokens.copy()))


class _Delay(NamedTuple):
    seconds: float
    held: float


def _paused(db: Connection, queue_key: str, kind: str) -> tuple[str, float] | None:
    query = (
        "SELECT reason, until - ?3 FROM pauses "
        "WHERE lane = ?1 AND kind = ?2 AND ?3 BETWEEN since - 1 AND until"
    )
    row = db.execute(query, (queue_key, kind, time.time())).fetchone()
    return (row[0], row[1]) if row else None


def _interval(limits: Limits, learned: float | None) -> float:
    if limits.default_rate is None:
        return 0.0
    advertised = _CAUTIOUS_RATE if learned is None else learned
    return _SPREAD_SECONDS / (limits.fixed_rate or advertised or limits.default_rate)


def _advance(queue_key: str, limits: Limits, token: str, db: Connection) -> _Delay | None:
    """Join the queue or stay in it. Return None once the slot is taken, else how long to wait."""
    now = time.time()
    db.execute(
        "DELETE FROM places WHERE expires NOT BETWEEN ? AND ?", (now, now + _RUNNING_LEASE + 1)
    )
    db.execute(
        "INSERT INTO places VALUES (?, ?, 0, ?) ON CONFLICT (token) DO UPDATE SET expires = ?",
        (token, queue_key, now + _WAITING_LEASE, now + _WAITING_LEASE),
    )
    running, ahead = db.execute(
        "SELECT total(running), total(NOT running AND rowid < "
        "(SELECT rowid FROM places WHERE token = ?)) FROM places WHERE lane = ?",
        (token, queue_key),
    ).fetchone()
    state = db.execute("SELECT rate, last_start FROM lanes WHERE lane = ?", (queue_key,)).fetchone()
    learned, last_start = state or (None, 0.0)
    interval = _interval(limits, learned)
    due = (last_start if last_start < now + 1 else 0.0) + interval
    _, held = _paused(db, queue_key, "hold") or ("", 0.0)
    if running >= limits.concurrency:
        return _Delay(0.02, held)
    if ahead or held or due > now:
        return _Delay(max(due - now + ahead * interval, held, 0.005 if ahead else 0), held)
    db.execute(
        "UPDATE places SET running = 1, expires = ? WHERE token = ?", (now + _RUNNING_LEASE, token)
    )
    if interval:
        db.execute(
            "INSERT INTO lanes (lane, last_start) VALUES (?, ?) "
            "ON CONFLICT (lane) DO UPDATE SET last_start = excluded.last_start",
            (queue_key, max(due, now - _CATCH_UP)),
        )
    return None


def _leave(queue_key: str, token: str, slot: Slot, db: Connection) -> None:
    db.execute("DELETE FROM places WHERE token = ?", (token,))
    if slot.succeeded:
        db.execute("DELETE FROM pauses WHERE lane = ? AND kind = 'outage'", (queue_key,))
    if slot.sent_at is not None:
        # On a busy machine a request leaves well after its slot was taken.
        db.execute(
            "UPDATE lanes SET last_start = max(last_start, ?), rate = coalesce(?, rate, 0) "
            "WHERE lane = ?",
            (slot.sent_at - _CATCH_UP, slot.rate, queue_key),
        )


def _renew(tokens: set[str], db: Connection) -> None:
    rows = [(time.time() + _RUNNING_LEASE, token) for token in tokens]
    db.executemany("UPDATE places SET expires = ? WHERE token = ?", rows)
