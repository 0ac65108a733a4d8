"""What was spent, by day and provider. It is the user's data, and holds no query text.

A call is charged before it is sent and corrected afterwards, so a killed process can only
leave the ledger too high. Cache hits are tallied in files beside the database, a byte for each.
The database's own `cache_hits` holds those from before 0.3.0.
"""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import NamedTuple, TypeVar

from ..errors import WsearchError
from ..text import dollars
from .database import FAILURES, Connection, Database, is_damage, is_disk_full, is_locked

T = TypeVar("T")

_MIGRATIONS = [
    [
        """CREATE TABLE usage (
            day TEXT NOT NULL, provider TEXT NOT NULL, calls INTEGER NOT NULL,
            cache_hits INTEGER NOT NULL, micro_usd INTEGER NOT NULL,
            PRIMARY KEY (day, provider)) WITHOUT ROWID"""
    ]
]


class Budget(NamedTuple):
    daily: float | None = None
    monthly: float | None = None

    @property
    def is_set(self) -> bool:
        return self != Budget()


class Reservation(NamedTuple):
    day: str
    provider: str
    usd: float


class DayUsage(NamedTuple):
    day: str
    provider: str
    calls: int
    cache_hits: int
    cost_usd: float


def days_ago(count: int) -> str:
    return str((datetime.fromtimestamp(time.time(), UTC) - timedelta(count)).date())


def today() -> str:
    return days_ago(0)


class Ledger:
    """An unusable file is a `budget` error where a cap depends on it, else a `config` error."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._tallies = os.path.join(os.path.dirname(path), "ledger-hits")
        self._database = Database(path, _MIGRATIONS, durable=True)

    def check(self, provider: str, usd: float, budget: Budget) -> None:
        wanted = Reservation(today(), provider, usd)
        self._run(lambda db: _require_room(db, wanted, budget), write=False, enforcing=True)

    def reserve(self, provider: str, usd: float, budget: Budget) -> Reservation:
        def charge(db: Connection) -> Reservation:
            reservation = Reservation(today(), provider, usd)
            _require_room(db, reservation, budget)
            _add(db, reservation.day, provider, calls=1, micro_usd=_micro(usd))
            return reservation

        return self._run(charge, enforcing=bool(usd) and budget.is_set)

    def settle(self, reservation: Reservation, usd: float, *, counted: bool = True) -> None:
        """Correct a reservation to the real cost. If that fails, the estimate stands."""
        change = _micro(usd) - _micro(reservation.usd)
        calls = 0 if counted else -1
        day, provider, _ = reservation
        if change or not counted:
            with suppress(WsearchError):
                self._run(lambda db: _add(db, day, provider, calls=calls, micro_usd=change))

    def count_hit(self, provider: str) -> None:
        """Add a byte to the day's tally file. Writing to the database would wait for the disk."""
        with suppress(OSError):
            os.makedirs(os.path.dirname(self.path), mode=0o700, exist_ok=True)
            os.makedirs(self._tallies, mode=0o700, exist_ok=True)
            path = os.path.join(self._tallies, f"{today()}.{provider}")
            with open(path, "ab", opener=partial(os.open, mode=0o600)) as tally:
                tally.write(b".")

    def since(self, day: str) -> list[DayUsage]:
        query = (
            "SELECT day, provider, calls, cache_hits, micro_usd / 1e6 FROM usage "
            "WHERE day >= ? AND calls + cache_hits > 0"
        )
        rows = {}
        if os.path.lexists(self.path):
            found = self._run(lambda db: db.execute(query, (day,)).fetchall(), write=False)
            rows = {row[:2]: DayUsage(*row) for row in found}
        with suppress(OSError), os.scandir(self._tallies) as tallies:
            for tally in tallies:
                when, _, provider = tally.name.partition(".")
                if when[:1].isdigit() and when >= day:
                    row = rows.get((when, provider), DayUsage(when, provider, 0, 0, 0.0))
                    hits = row.cache_hits + tally.stat().st_size
                    rows[when, provider] = row._replace(cache_hits=hits)
        return sorted(rows.values())

    def close(self) -> None:
        self._database.close()

    def _run(
        self, work: Callable[[Connection], T], *, write: bool = True, enforcing: bool = False
    ) -> T:
        try:
            return self._database.run(work, write=write)
        except FAILURES as error:
            if is_damage(error):
                state = "is damaged"
                remedy = "It was left as it is. Move it aside to start a new one, or set"
            elif is_locked(error):
                state, remedy = "is in use", "Resume or end any suspended wsearch, or set"
            else:
                state, remedy = "cannot be used", "Set"
            refusal = (
                "Paid calls are refused, as the budget cannot be enforced. " if enforcing else ""
            )
            cause = getattr(error, "strerror", None) or error
            if is_disk_full(self.path):
                cause, remedy = "the disk is full", "Free some space, or set"
            raise WsearchError(
                "budget" if enforcing else "config",
                f"{refusal}The ledger {self.path} {state}: {cause}.",
                f"{remedy} state_dir (WSEARCH_STATE_DIR) to a folder that can be written.",
            ) from None


def _micro(usd: float) -> int:
    return round(usd * 1_000_000)


def _add(db: Connection, day: str, provider: str, calls: int, micro_usd: int) -> None:
    db.execute(
        "INSERT INTO usage VALUES (?, ?, ?, 0, ?) ON CONFLICT (day, provider) DO UPDATE SET "
        "calls = calls + excluded.calls, micro_usd = micro_usd + excluded.micro_usd",
        (day, provider, calls, micro_usd),
    )


def _require_room(db: Connection, wanted: Reservation, budget: Budget) -> None:
    periods = (("daily", budget.daily, wanted.day), ("monthly", budget.monthly, wanted.day[:7]))
    for name, cap, prefix in periods:
        if cap is None or not wanted.usd:
            continue
        total = "SELECT total(micro_usd) FROM usage WHERE day BETWEEN ?1 AND ?1 || '~'"
        spent = db.execute(total, (prefix,)).fetchone()[0]
        if spent + _micro(wanted.usd) > _micro(cap):
            raise WsearchError(
                "budget",
                f"A {wanted.provider} request ({dollars(wanted.usd)}) would pass the "
                f"{name} budget: {dollars(spent / 1e6)} of {dollars(cap)} is spent.",
                f"The user can raise budget.{name}; otherwise wait for the next "
                f"{'day' if name == 'daily' else 'month'} (UTC). See `wsearch usage`.",
            )
