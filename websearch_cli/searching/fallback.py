"""Asking providers in order until one answers."""

from collections import deque
from collections.abc import Sequence

from ..errors import WsearchError, combine
from ..gateway.session import Session
from ..models.responses import Notice
from ..models.service import ProviderQuery
from ..net.deadline import Deadline
from ..providers.base import Provider
from .call import Answer, Call, Tab
from .routing import obstacle, setup_problem

_OUTAGES = {"auth": "refused its key", "quota": "was out of credit"}


def passed_over(name: str, outage: str) -> Notice:
    return Notice(
        "fallback", f"{name} was passed over: it {_OUTAGES.get(outage, 'was down')} a moment ago."
    )


def first_answer(
    session: Session,
    providers: Sequence[Provider],
    query: ProviderQuery,
    tab: Tab,
    *,
    ttl: float,
    deadline: Deadline,
) -> Answer:
    queue = deque(providers)
    failures: dict[str, WsearchError] = {}
    # Those sent to the back of the queue: asked, or asked again, only if the others fail.
    postponed: dict[str, Notice | None] = {}
    while queue:
        provider = queue.popleft()
        name, has_fallback = provider.name, False
        try:
            call = Call(session, provider, query, tab, ttl)
            if not (answer := call.cached()):
                has_fallback = any(
                    not (other.name in failures or setup_problem(other) or obstacle(session, other))
                    for other in queue
                )
                if has_fallback and name not in postponed and (outage := call.outage()):
                    postponed[name] = passed_over(name, outage)
                    queue.append(provider)
                    continue
                share = deadline.within(deadline.left() / 2) if has_fallback else deadline
                answer = call.ask(share, has_fallback=has_fallback)
        except WsearchError as error:
            if (
                has_fallback
                and error.code == "rate_limit"
                and error.retry_after
                and name not in failures
            ):
                postponed[name] = None
                queue.append(provider)
            failures[name] = error
            continue
        failures.pop(name, None)
        tab.notices += [
            Notice("fallback", f"{f.message} {name} answered instead.") for f in failures.values()
        ]
        tab.notices += [notice for other in queue if (notice := postponed.get(other.name))]
        return answer
    raise combine([failures[provider.name] for provider in providers], "Every provider failed")
