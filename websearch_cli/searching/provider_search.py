"""One search on one provider, as an operation for the gateway."""

from typing import NamedTuple

from ..errors import WsearchError
from ..gateway import gateway
from ..gateway.checks import config_error
from ..gateway.context import CallContext
from ..gateway.operation import Operation, Outcome, Parsed
from ..models.http import HttpResponse
from ..models.responses import Notice
from ..models.service import ProviderQuery
from ..providers.base import Provider
from ..providers.parsing import Reply
from ..text import clip
from .shorten import fit_query

_MOST_SIMPLIFICATIONS = 2


class Answer(NamedTuple):
    provider: str
    # The query as it was sent, without site operators.
    text: str
    reply: Reply
    notices: list[Notice]
    raw: bytes
    cached: bool
    # When the provider was asked, as Unix time.
    sent_at: float


class ProviderSearch:
    """`ttl` is how long replies are reused, unless the provider has a setting of its own."""

    def __init__(
        self, context: CallContext, provider: Provider, query: ProviderQuery, ttl: float
    ) -> None:
        if error := config_error(provider):
            raise error
        if not context.may_read_private(provider):
            provider = provider.without_token()
        self.provider, self._context = provider, context
        own_ttl = context.settings.limits(provider.name).cache_ttl
        self._ttl = ttl if own_ttl is None else own_ttl
        self._prepare(query)

    def _prepare(self, query: ProviderQuery) -> None:
        provider = self.provider
        self._query, self.fitted = query, fit_query(provider, query)
        self.notices = provider.filter_notices(query) + self.fitted.notices
        sent = query._replace(text=self.fitted.sent)

        def parse(response: HttpResponse) -> Parsed[tuple[Reply, float]]:
            reply = provider.interpret(response, sent, response.sent_at)
            return Parsed((reply, response.sent_at), reply.cost)

        self.operation = Operation(
            provider.request(sent), parse, provider, provider.max_cost(sent), self._ttl
        )

    def cached(self) -> Answer | None:
        outcome = gateway.cached(self.operation, self._context)
        return self._answer(outcome) if outcome else None

    def outage(self) -> str | None:
        """Return the error code of the provider's recent outage, if it had one."""
        return self._context.pacer.outage(self.operation.queue_key)

    def ask(self, context: CallContext, *, has_fallback: bool = False) -> Answer:
        """Send the search. If a filter is refused, try again in the provider's simpler form."""
        for _ in range(_MOST_SIMPLIFICATIONS):
            try:
                return self._answer(
                    gateway.call(self.operation, context, has_fallback=has_fallback)
                )
            except WsearchError as error:
                if not (simpler := self.provider.simpler_query(self._query, error)):
                    raise
                self._prepare(simpler)
        return self._answer(gateway.call(self.operation, context, has_fallback=has_fallback))

    def _answer(self, outcome: Outcome[tuple[Reply, float]]) -> Answer:
        (reply, sent_at), body, cached = outcome
        for remark in reply.remarks:
            self._context.log(f"{self.provider.name} says: {clip(remark, 300)}")
        notices = [*self.notices, *reply.notices]
        return Answer(self.provider.name, self.fitted.text, reply, notices, body, cached, sent_at)
