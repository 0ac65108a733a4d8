"""Taking turns across processes, with no daemon.

A lane is one provider and key. Callers queue in it, and a place is a lease that its process
keeps renewing, so a killed or suspended one soon drops out. Any stored time that lies in the
future means that the clock was set back, and is ignored.
"""

import atexit
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple
from weakref import WeakValueDictionary

from .database import Connection, FallbackDatabase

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
_HEARTBEAT = 1.0
_LONGEST_PAUSE = 3600.0
_CAUTIOUS_RATE = 1.0
# Requests reach the server a little unevenly, so a second's worth is spread over more.
_SPREAD_SECONDS = 1.05
# A late wake-up of up to this much is made up for, or it would lower the rate.
_CATCH_UP = 0.01


class Limits(NamedTuple):
    concurrency: int
    default_rate: float | None = None
    fixed_rate: float | None = None


class Turn:
    """What the holder learned, stored when it leaves so that the next in line sees it."""

    sent_at: float | None = None
    rate: float | None = None
    succeeded: bool = False


class _Gate:
    """Lets one thread of a process queue, oldest work first, so a batch crowds nobody out."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: dict[tuple[float, str], threading.Event] = {}
        self._taken = False

    @contextmanager
    def entered(self, ticket: tuple[float, str], waiting: Callable[[], None]) -> Iterator[None]:
        admitted = threading.Event()
        try:
            with self._lock:
                self._waiting[ticket] = admitted
                self._admit_next()
            while not admitted.wait(0.2):
                waiting()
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
        self._tokens: set[str] = set()
        self._gates: WeakValueDictionary[str, _Gate] = WeakValueDictionary()
        self._lock = threading.Lock()
        self._heart: threading.Thread | None = None

    @contextmanager
    def turn(
        self, lane: str, limits: Limits, waiting: Callable[[float], None], since: float
    ) -> Iterator[Turn]:
        """Wait for a turn, behind this process's work that began before `since`.

        `waiting` hears how long the lane is on hold, and raises to give up.
        """
        token, turn = os.urandom(8).hex(), Turn()
        with self._lock:
            gate = self._gates.setdefault(lane, _Gate())
        try:
            with gate.entered((since, token), partial(waiting, 0)):
                self._tokens.add(token)
                while delay := self._database.run(partial(_advance, lane, limits, token)):
                    waiting(delay.held)
                    time.sleep(min(delay.seconds, 0.1))
            self._start_heart()
            yield turn
        finally:
            self._database.run(partial(_leave, lane, token, turn))
            self._tokens.discard(token)

    def hold(self, lane: str, seconds: float) -> None:
        """Let nobody send for a while, as a 429 asks."""
        self._pause(lane, "hold", "", seconds)

    def mark_outage(self, lane: str, reason: str, seconds: float) -> None:
        self._pause(lane, "outage", reason, seconds)

    def outage(self, lane: str) -> str | None:
        """Why the lane is being passed over, if it is."""
        found = self._database.run(lambda db: _paused(db, lane, "outage"), write=False)
        return found[0] if found else None

    def _pause(self, lane: str, kind: str, reason: str, seconds: float) -> None:
        now = time.time()
        row = (lane, kind, reason, now, now + min(seconds, _LONGEST_PAUSE))
        self._database.run(lambda db: db.execute("REPLACE INTO pauses VALUES (?,?,?,?,?)", row))

    def _start_heart(self) -> None:
        with self._lock:
            if not (self._heart and self._heart.is_alive()):
                self._heart = threading.Thread(target=self._beat, daemon=True)
                self._heart.start()
                atexit.register(self._renew, 0)  # Frees the places of abandoned threads.

    def _beat(self) -> None:
        while True:
            time.sleep(_HEARTBEAT)
            self._renew(_RUNNING_LEASE)

    def _renew(self, seconds: float) -> None:
        if rows := [(time.time() + seconds, token) for token in self._tokens.copy()]:
            update = "UPDATE places SET expires = ? WHERE token = ?"
            self._database.run(lambda db: db.executemany(update, rows))


class _Delay(NamedTuple):
    seconds: float
    held: float


def _paused(db: Connection, lane: str, kind: str) -> tuple[str, float] | None:
    query = (
        "SELECT reason, until - ?3 FROM pauses "
        "WHERE lane = ?1 AND kind = ?2 AND ?3 BETWEEN since - 1 AND until"
    )
    row = db.execute(query, (lane, kind, time.time())).fetchone()
    return (row[0], row[1]) if row else None


def _interval(limits: Limits, learned: float | None) -> float:
    if limits.default_rate is None:
        return 0.0
    told = _CAUTIOUS_RATE if learned is None else learned
    return _SPREAD_SECONDS / (limits.fixed_rate or told or limits.default_rate)


def _advance(lane: str, limits: Limits, token: str, db: Connection) -> _Delay | None:
    """Join the queue or stay in it; start, and return None, if the turn has come."""
    now = time.time()
    db.execute(
        "DELETE FROM places WHERE expires NOT BETWEEN ? AND ?", (now, now + _RUNNING_LEASE + 1)
    )
    db.execute(
        "INSERT INTO places VALUES (?, ?, 0, ?) ON CONFLICT (token) DO UPDATE SET expires = ?",
        (token, lane, now + _WAITING_LEASE, now + _WAITING_LEASE),
    )
    running, ahead = db.execute(
        "SELECT total(running), total(NOT running AND rowid < "
        "(SELECT rowid FROM places WHERE token = ?)) FROM places WHERE lane = ?",
        (token, lane),
    ).fetchone()
    state = db.execute("SELECT rate, last_start FROM lanes WHERE lane = ?", (lane,)).fetchone()
    learned, last_start = state or (None, 0.0)
    interval = _interval(limits, learned)
    due = (last_start if last_start < now + 1 else 0.0) + interval
    _, held = _paused(db, lane, "hold") or ("", 0.0)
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
            (lane, max(due, now - _CATCH_UP)),
        )
    return None


def _leave(lane: str, token: str, turn: Turn, db: Connection) -> None:
    db.execute("DELETE FROM places WHERE token = ?", (token,))
    if turn.succeeded:
        db.execute("DELETE FROM pauses WHERE lane = ? AND kind = 'outage'", (lane,))
    if turn.sent_at is not None:
        # On a busy machine a request leaves well after its turn began.
        db.execute(
            "UPDATE lanes SET last_start = max(last_start, ?), rate = coalesce(?, rate, 0) "
            "WHERE lane = ?",
            (turn.sent_at - _CATCH_UP, turn.rate, lane),
        )
