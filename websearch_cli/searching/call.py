"""Asking one provider once: its cache entry, its turn, the ledger, and retries."""

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from hashlib import sha256
from math import inf
from typing import NamedTuple

from ..errors import TransferError, WsearchError
from ..gateway.session import Session
from ..models.http import HttpResponse
from ..models.responses import Notice
from ..models.service import ProviderQuery
from ..net import warm_up
from ..net.deadline import Deadline
from ..net.retry import pause_before_retry
from ..providers.base import Provider
from ..providers.parsing import Reply
from ..storage.ledger import Reservation
from ..storage.pacing import Limits, Turn
from ..text import dollars
from .routing import obstacle, setup_problem
from .shorten import fit_query

MAX_REPLY_BYTES = 10 * 1024 * 1024
# With another provider to turn to, a longer wait is not worth it.
_PATIENCE_WITH_FALLBACK = 5.0
_PATIENCE_IN_BATCH = 65.0
_STALL_SECONDS = 9.0
# How long a failure makes other calls pass the provider over.
_OUTAGE_SECONDS = {"auth": 300, "quota": 900, "network": 60, "provider": 60}


class Answer(NamedTuple):
    provider: str
    text: str
    reply: Reply
    notices: list[Notice]
    raw: bytes
    cached: bool


class Tab:
    """What a search has cost and has to report, its failed attempts included."""

    def __init__(self) -> None:
        self.opened = time.monotonic()
        self.charges: list[float] = []
        self.notices: list[Notice] = []

    @property
    def cost(self) -> float:
        return round(sum(self.charges, 0.0), 6)


def digest(*parts: object) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()[:32]


class Call:
    def __init__(
        self, session: Session, provider: Provider, query: ProviderQuery, tab: Tab, ttl: float
    ) -> None:
        if problem := setup_problem(provider):
            raise problem
        self._session, self._provider, self._tab = session, provider, tab
        self.name = name = provider.name
        self.fitted = fit_query(provider, query)
        self.notices = provider.filter_notices(query) + self.fitted.notices
        self._query = query._replace(text=self.fitted.sent)
        self._request = provider.request(self._query)
        own_ttl = session.settings[f"{name}.cache_ttl"]
        self._ttl = ttl if own_ttl is None else own_ttl
        self._cache_key = digest(name, self._request.url, self._request.body)
        self._lane = digest(name, provider.account.base_url, provider.account.key)

    def cached(self) -> Answer | None:
        session = self._session
        if session.fresh or not self._ttl:
            return None
        if not (entry := session.cache.get(self._cache_key, self._ttl)):
            return None
        response = HttpResponse(200, {}, entry.body)
        try:
            reply = self._provider.interpret(response, self._query, entry.stored)
        except WsearchError:
            return None  # A damaged entry is only a miss.
        if entry.expires < entry.stored + self._ttl:
            session.cache.keep(self._cache_key, entry.stored + self._ttl)
        session.log(f"{self.name}: from the cache")
        session.ledger.count_hit(self.name)
        return self._answer(reply, entry.body, cached=True)

    def outage(self) -> str | None:
        """Why this provider is being passed over, if it is."""
        return self._session.pacer.outage(self._lane)

    def ask(self, deadline: Deadline, *, has_fallback: bool = False) -> Answer:
        if not self._ttl or self._session.fresh:
            return self._ask_with_retries(deadline, has_fallback)
        # Identical searches queue behind the first, and then find its reply in the cache.
        with self._turn(self._cache_key, Limits(1), deadline, deadline.left(), twin=True):
            return self.cached() or self._ask_with_retries(deadline, has_fallback)

    def _ask_with_retries(self, deadline: Deadline, has_fallback: bool) -> Answer:
        session, settings = self._session, self._session.settings
        limits = Limits(
            settings[f"{self.name}.concurrency"],
            self._provider.default_rate,
            settings[f"{self.name}.rate"],
        )

        def patience() -> float:
            """The longest pause that is worth waiting out."""
            left = max(deadline.left(), _PATIENCE_IN_BATCH * session.batch)
            return min(left, _PATIENCE_WITH_FALLBACK) if has_fallback else left

        self._require_allowed()
        warm_up(self._request.url)
        attempt = 0
        while True:
            attempt += 1
            with self._turn(self._lane, limits, deadline, patience()) as turn:
                self._require_allowed(check_budget=False)
                started = time.monotonic()
                try:
                    return self._exchange(turn, deadline)
                except WsearchError as error:
                    error.message = session.redact(error.message, "off").text
                    pause = pause_before_retry(error, attempt)
                    limited = error.code == "rate_limit"
                    if limited:
                        session.pacer.hold(self._lane, pause or error.retry_after or 1)
                    if pause is None or pause >= min(
                        patience(), inf if limited else deadline.left()
                    ):
                        self._remember(error, time.monotonic() - started)
                        raise
                    session.log(f"{error.message} Trying again in {pause:.1f} s.")
            time.sleep(0 if limited else pause)

    @contextmanager
    def _turn(
        self, lane: str, limits: Limits, deadline: Deadline, patience: float, twin: bool = False
    ) -> Iterator[Turn]:
        def waiting(held: float) -> None:
            self._require_allowed(check_budget=not twin)
            if held > patience:
                raise WsearchError(
                    "rate_limit",
                    f"{self.name} has asked for a pause, which lasts {held:.0f} s more.",
                    "Try again then, or use another provider.",
                    retry_after=held,
                )
            if not (self._session.batch or deadline.left()):
                ahead = "the same search, sent earlier" if twin else "other searches on its key"
                raise WsearchError(
                    "network" if twin else "rate_limit",
                    f"The deadline passed while {self.name} was busy with {ahead}.",
                    f"Try again or raise --timeout. See {self.name}.rate and .concurrency.",
                )

        with ExitStack() as stack:
            with deadline.paused() if self._session.batch else nullcontext():
                queued = self._session.pacer.turn(lane, limits, waiting, self._tab.opened)
                turn = stack.enter_context(queued)
            yield turn

    def _require_allowed(self, check_budget: bool = True) -> None:
        if error := obstacle(self._session, self._provider, check_budget=check_budget):
            raise error

    def _exchange(self, turn: Turn, deadline: Deadline) -> Answer:
        from ..net.http import send

        session, provider = self._session, self._provider
        if not deadline.left():
            raise WsearchError(
                "network", f"No time was left to ask {self.name}.", "Allow more with --timeout."
            )
        reservation = self._reserve()
        cost, sent, started = provider.price, True, time.monotonic()
        target = provider.host + self._request.url.removeprefix(provider.account.base_url)
        try:
            session.log(f"{self.name}: {'POST' if self._request.body else 'GET'} {target}")
            response = send(self._request, deadline, max_bytes=MAX_REPLY_BYTES)
            session.log(
                f"{self.name}: HTTP {response.status} in {time.monotonic() - started:.3f} s"
            )
            turn.sent_at, turn.rate = response.sent_at, provider.rate(response.headers)
            if not 200 <= response.status < 300:
                cost = 0.0
            body = response.body
            if (key := provider.account.key) in session.settings.secrets():  # It may be echoed.
                body = body.replace(str(key).encode(), b"***")
            reply = provider.interpret(response._replace(body=body), self._query, time.time())
            turn.succeeded = True
            if reply.cost is not None:
                cost = reply.cost
        except TransferError as error:
            cost, sent = cost * error.sent, error.sent
            error.message = f"{self.name}: {error.message}"
            raise
        finally:
            self._tab.charges.append(cost)
            if reservation:
                session.ledger.settle(reservation, cost, counted=sent)
        session.store(self._cache_key, "search", body, self._ttl)
        return self._answer(reply, body, cached=False)

    def _reserve(self) -> Reservation | None:
        session, price = self._session, self._provider.price
        try:
            return session.ledger.reserve(self.name, price, session.budget)
        except WsearchError as error:
            if error.code == "budget":
                raise
            if price:
                unrecorded = f"{dollars(price)} was not recorded. {error.message} {error.hint}"
                self._tab.notices.append(Notice("ledger", unrecorded))
            return None

    def _remember(self, error: WsearchError, waited: float) -> None:
        session = self._session
        if session.batch and error.code in ("auth", "quota"):
            session.exhausted[self.name] = error
        # Nonsense may be this query's fault, and a short timeout is this caller's.
        is_down = error.code in ("network", "provider") and (
            error.temporary or waited >= _STALL_SECONDS
        )
        if is_down or error.code in ("auth", "quota"):
            session.pacer.mark_outage(self._lane, error.code, _OUTAGE_SECONDS[error.code])

    def _answer(self, reply: Reply, raw: bytes, *, cached: bool) -> Answer:
        notices = [*self.notices, *reply.notices]
        return Answer(self.name, self.fitted.text, reply, notices, raw, cached)
