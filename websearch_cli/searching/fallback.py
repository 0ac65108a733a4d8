"""Asking providers in order until one answers."""

from collections import deque
from collections.abc import Sequence

from ..errors import WsearchError, combine
from ..gateway.checks import config_error, spending_error
from ..gateway.context import CallContext
from ..models.responses import Notice
from ..models.service import ProviderQuery
from ..providers.base import Provider
from .filters import require_survivor
from .provider_search import Answer, ProviderSearch

_OUTAGES = {"auth": "refused its key", "quota": "was out of credit"}


def passed_over(name: str, outage: str) -> Notice:
    return Notice(
        "fallback", f"{name} was passed over: it {_OUTAGES.get(outage, 'was down')} a moment ago."
    )


def first_answer(
    context: CallContext,
    providers: Sequence[Provider],
    query: ProviderQuery,
    ttl: float,
    *,
    needs_survivor: bool = False,
) -> Answer:
    """Return the first answer, and add a warning for each provider that failed before it.

    With `needs_survivor`, an answer whose results would all be filtered out is a failure.
    """
    queue, deadline = deque(providers), context.deadline
    failures: dict[str, WsearchError] = {}
    # Providers moved to the back of the queue, to be asked only if all the others fail.
    postponed: dict[str, Notice | None] = {}

    def can_answer(other: Provider) -> bool:
        return not (
            other.name in failures
            or config_error(other)
            or spending_error(context, other.name, other.max_cost(query))
        )

    while queue:
        provider = queue.popleft()
        name, has_fallback = provider.name, False
        try:
            search = ProviderSearch(context, provider, query, ttl)
            if not (answer := search.cached()):
                has_fallback = any(map(can_answer, queue))
                if has_fallback and name not in postponed and (outage := search.outage()):
                    postponed[name] = passed_over(name, outage)
                    queue.append(provider)
                    continue
                share = deadline.share(0.5) if has_fallback else deadline
                answer = search.ask(context.with_deadline(share), has_fallback=has_fallback)
            if needs_survivor:
                require_survivor(name, answer.reply.results, query)
        except WsearchError as error:
            asked_to_wait = error.code == "rate_limit" and error.retry_after
            if has_fallback and asked_to_wait and name not in failures:
                postponed[name] = None
                queue.append(provider)
            failures[name] = error
            continue
        failures.pop(name, None)
        context.notices.extend(
            Notice("fallback", f.message + f" {name} answered instead.") for f in failures.values()
        )
        context.notices.extend(notice for other in queue if (notice := postponed.get(other.name)))
        return answer
    raise combine([failures[provider.name] for provider in providers], "Every provider failed")
