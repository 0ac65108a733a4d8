"""The state of one call: its settings, deadline, cancellation flags, costs and warnings."""

import time
from collections.abc import Callable, Sequence
from copy import copy
from threading import Event
from typing import TYPE_CHECKING

from ..messages import Caller
from ..models.responses import Notice
from ..net.deadline import Deadline
from ..privacy import Redaction, redact
from ..settings.loading import Settings
from ..storage.ledger import Budget
from .resources import Resources

if TYPE_CHECKING:
    from ..models.progress import Update
    from ..providers.base import Provider
    from ..storage.pacing import Pacer
    from .breaker import CircuitBreaker


class CallContext:
    """Threads that work for one call share its context.

    `keep` lists strings that redaction leaves in. `log` receives a line for each request.
    """

    def __init__(
        self,
        settings: Settings,
        resources: Resources,
        *,
        caller: Caller = "python",
        cancel_flags: tuple[Event, ...] = (),
        keep: Sequence[str] = (),
        no_cache: bool = False,
        log: Callable[[str], None] | None = None,
        on_progress: "Callable[[Update], None] | None" = None,
    ) -> None:
        self.caller, self.on_progress = caller, on_progress
        self.settings, self.resources = settings, resources
        self.keep, self.no_cache, self._log = keep, no_cache, log
        self.budget = Budget(settings.daily_budget, settings.monthly_budget)
        self._stores = resources.stores(settings.state_dir)
        self.cache, self.ledger = self._stores.cache, self._stores.ledger
        # Pauses a provider that keeps failing. A batch sets one.
        self.breaker: CircuitBreaker | None = None
        # True if time spent queued for a provider does not use up the deadline, as in a batch.
        self.waits_outside_deadline = False
        # Set when all of the call's requests share one deadline, as in a tool call.
        self.overall: Deadline | None = None
        # The cost of each request of the call and its subcalls: its most, until it has ended.
        self.request_costs: dict[object, float] = {}
        self._cancelled = Event()
        self._cancel_flags = (self._cancelled, resources.closed, *cancel_flags)
        self._start()

    def _start(self) -> None:
        self.started = time.monotonic()
        self.deadline = self.new_deadline()
        self.charges: list[float] = []
        self.notices: list[Notice] = []

    @property
    def pacer(self) -> "Pacer":
        return self._stores.pacer

    @property
    def cost(self) -> float:
        """What has been spent so far, failed attempts included."""
        return round(sum(self.charges, 0.0), 6)

    @property
    def total_cost(self) -> float:
        """What the ledger holds for the call and its subcalls, requests in flight included."""
        return round(sum(self.request_costs.copy().values(), 0.0), 6)

    def new_deadline(self) -> Deadline:
        return Deadline(self.settings.timeout, self.overall, self._cancel_flags)

    def with_deadline(self, deadline: Deadline) -> "CallContext":
        """Return a view of this call with another deadline. Costs and warnings stay shared."""
        context = copy(self)
        context.deadline = deadline
        return context

    def with_own_notices(self) -> "CallContext":
        """Return a view of this call that collects its warnings apart."""
        context = copy(self)
        context.notices = []
        return context

    def subcall(self) -> "CallContext":
        """Return a context with its own deadline, costs and warnings, as for a batch's line."""
        context = copy(self)
        context._start()
        return context

    def cancel(self) -> None:
        """Stop this call and its subcalls. No request starts afterwards."""
        self._cancelled.set()

    def redact(self, text: str, level: str | None = None) -> Redaction:
        return redact(
            text,
            level or self.settings.sanitize,
            language=self.settings.language,
            keep=self.keep,
            own_keys=self.settings.secrets(),
        )

    @property
    def for_model(self) -> bool:
        """True if a model chose the arguments, in a tool call, a marker or over MCP."""
        return self.caller in ("tool", "mcp")

    def may_read_private(self, provider: "Provider") -> bool:
        """Return False if a model would be using a token that was set for other programs."""
        is_ambient = self.for_model and self.settings.has_key_from_environment(provider.name)
        return not is_ambient or bool(provider.account.options.get("private", True))

    def report(self, update: "Update") -> None:
        if self.on_progress:
            self.on_progress(update)

    def log(self, message: str) -> None:
        if self._log:
            self._log(self.redact(message, "credentials").text)

    def store(self, key: str, kind: str, body: bytes, ttl: float) -> None:
        """Cache the body. Of the kinds, `cache info` counts `search` and `page`."""
        if ttl:
            limit = int(self.settings.cache_max_mb * 1024 * 1024)
            self.cache.put(key, kind, body, ttl=ttl, max_bytes=limit)
