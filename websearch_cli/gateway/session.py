"""One call's settings, and the shared state that they point to."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import platformdirs

from ..errors import WsearchError
from ..models.responses import Notice
from ..models.service import Account
from ..net.deadline import Deadline
from ..privacy import Redaction, redact
from ..providers import PROVIDERS
from ..providers.base import Provider
from ..settings.loading import DEFAULT, Settings
from ..storage.cache import Cache
from ..storage.ledger import Budget, Ledger
from ..storage.pacing import Pacer


class _State(NamedTuple):
    cache: Cache
    pacer: Pacer
    ledger: Ledger


@cache
def _state_in(disposable: str, kept: str) -> _State:
    """Shared by every session of the process, so that connections stay open between calls."""
    return _State(
        Cache(os.path.join(disposable, "cache.sqlite3")),
        Pacer(os.path.join(disposable, "pacing.sqlite3")),
        Ledger(os.path.join(kept, "ledger.sqlite3")),
    )


class Session:
    """`arguments` override settings, `keep` exempts strings, and `fresh` skips cached replies.

    In a `batch`, waiting for a turn is free, and a provider that needs the user is not asked again.
    """

    def __init__(
        self,
        arguments: Mapping[str, Any] | None = None,
        *,
        keep: Sequence[str] = (),
        fresh: bool = False,
        batch: bool = False,
        log: Callable[[str], None] | None = None,
    ) -> None:
        self.settings = settings = Settings(arguments)
        self.budget = Budget(settings["budget.daily"], settings["budget.monthly"])
        self.keep = keep
        self.fresh = fresh
        self.batch = batch
        self.exhausted: dict[str, WsearchError] = {}
        # Set when several requests share one deadline, as those of a tool call do.
        self.overall: Deadline | None = None
        self._log = log
        chosen = settings["state_dir"]
        self.cache, self.pacer, self.ledger = _state_in(
            os.path.join(chosen, "cache") if chosen else platformdirs.user_cache_dir("wsearch"),
            chosen or platformdirs.user_state_dir("wsearch"),
        )

    def provider(self, name: str) -> Provider:
        key, source = self.settings.lookup(f"{name}.api_key")
        base_url, price = self.settings[f"{name}.base_url"], self.settings[f"{name}.price"]
        form = self.settings["scavio.api"] if name == "scavio" else None
        return PROVIDERS[name](Account(base_url or "", key, source, price, form))

    def deadline(self) -> Deadline:
        return Deadline(self.settings["timeout"], self.overall)

    def redact(self, text: str, level: str | None = None) -> Redaction:
        return redact(
            text,
            level or self.settings["sanitize"],
            language=self.settings["language"],
            keep=self.keep,
            own_keys=self.settings.secrets(),
        )

    def log(self, message: str) -> None:
        if self._log:
            self._log(self.redact(message, "secrets").text)

    def store(self, key: str, kind: str, body: bytes, ttl: float, label: str = "") -> None:
        if ttl:
            limit = int(self.settings["cache.max_mb"] * 1024 * 1024)
            self.cache.put(key, kind, body, ttl=ttl, max_bytes=limit, label=label)

    def price_notices(self, providers: Sequence[str]) -> list[Notice]:
        guessed = "scavio" in providers and self.settings.lookup("scavio.price").source == DEFAULT
        message = (
            "The budget counts Scavio at $0.005 a search, but its smallest pack works out at "
            "$0.01. Set scavio.price to what you pay."
        )
        return [Notice("price", message)] if guessed and self.budget.is_set else []


def scrubbed(error: WsearchError) -> WsearchError:
    """Errors quote what was typed, and that may be a secret."""
    own_keys: list[str] = []
    with suppress(WsearchError):
        own_keys = Settings().secrets()
    return WsearchError(error.code, redact(error.message, own_keys=own_keys).text, error.hint)
