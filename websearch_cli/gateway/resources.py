"""What stays open between calls: the databases and the connection pools."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from typing import TYPE_CHECKING
from weakref import WeakSet

import platformdirs

from ..net.deadline import Cancelled
from ..storage.cache import Cache
from ..storage.ledger import Ledger

if TYPE_CHECKING:
    from ..net.http import Connections
    from ..storage.pacing import Pacer

# How long closing waits for cancelled requests to settle the ledger and free their slots.
_SETTLE_SECONDS = 2.0
_instances: "WeakSet[Resources]" = WeakSet()


class Stores:
    """The databases in one pair of folders."""

    def __init__(self, cache_dir: str, ledger_dir: str) -> None:
        self.cache = Cache(os.path.join(cache_dir, "cache.sqlite3"))
        self.ledger = Ledger(os.path.join(ledger_dir, "ledger.sqlite3"))
        self._pacing_path = os.path.join(cache_dir, "pacing.sqlite3")
        self._pacer: Pacer | None = None
        self._lock = threading.Lock()

    @property
    def pacer(self) -> "Pacer":
        from ..storage.pacing import Pacer  # A cache hit does not need it.

        with self._lock:
            self._pacer = self._pacer or Pacer(self._pacing_path)
            return self._pacer

    def close(self) -> None:
        self.cache.close()
        self.ledger.close()
        if self._pacer:
            self._pacer.close()


class Resources:
    """Each is opened on first use. Safe across threads."""

    def __init__(self) -> None:
        self.closed = threading.Event()
        self.reset()
        _instances.add(self)

    def reset(self) -> None:
        """Start with nothing open and nobody queued."""
        self._stores: dict[tuple[str, str], Stores] = {}
        self._connections: Connections | None = None
        self._changed = threading.Condition()
        self._requests = 0
        self._cancelled_at = -inf

    def stores(self, state_dir: str | None) -> Stores:
        cache_dir = (
            os.path.join(state_dir, "cache")
            if state_dir
            else platformdirs.user_cache_dir("wsearch")
        )
        ledger_dir = state_dir or platformdirs.user_state_dir("wsearch")
        with self._changed:
            if (cache_dir, ledger_dir) not in self._stores:
                self._stores[cache_dir, ledger_dir] = Stores(cache_dir, ledger_dir)
            return self._stores[cache_dir, ledger_dir]

    def connections(self, url: str) -> "Connections":
        """Return the pools. `url` is the request at hand, and tells whether TLS will be needed."""
        from ..net import tls
        from ..net.threads import BackgroundTask

        if url.startswith("https:") and not self._connections:
            BackgroundTask(tls.context)  # OpenSSL reads the certificates during the next import.
        from ..net.http import Connections

        with self._changed:
            self._connections = self._connections or Connections()
            return self._connections

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Mark a request as under way, so that `close` waits for it."""
        with self._changed:
            self._requests += 1
        try:
            with self.noting_cancellation():
                yield
        finally:
            with self._changed:
                self._requests -= 1
                self._changed.notify_all()

    @contextmanager
    def noting_cancellation(self) -> Iterator[None]:
        try:
            yield
        except Cancelled:
            self._cancelled_at = time.monotonic()
            raise

    def since_cancellation(self) -> float:
        """Return the seconds since any request was cancelled."""
        return time.monotonic() - self._cancelled_at

    def close(self) -> None:
        """Cancel every call, and close everything once their requests have ended."""
        self.closed.set()
        with self._changed:
            self._changed.wait_for(lambda: not self._requests, _SETTLE_SECONDS)
            if self._connections:
                self._connections.close()
            for stores in self._stores.values():
                stores.close()


def _reset_all() -> None:
    """A forked child has none of the threads that held the locks and the places in the queues."""
    for resources in _instances:
        resources.reset()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_reset_all)
