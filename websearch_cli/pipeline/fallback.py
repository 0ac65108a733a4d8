"""Asking providers in order until one answers."""

from collections import deque
from collections.abc import Sequence

from ..errors import WsearchError, combine
from ..models import Notice, Query
from ..net.deadline import Deadline
from ..providers.base import Provider
from .call import Answer, Call, Tab
from .routing import setup_problem
from .session import Session

_OUTAGES = {"auth": "refused its key", "quota": "was out of credit"}


def passed_over(name: str, outage: str) -> Notice:
    return Notice(
        "fallback", f"{name} was passed over: it {_OUTAGES.get(outage, 'was down')} a moment ago."
    )


def first_answer(
    session: Session,
    providers: Sequence[Provider],
    query: Query,
    tab: Tab,
    *,
    ttl: float,
    deadline: Deadline,
) -> Answer:
    queue = deque(providers)
    failures: dict[str, WsearchError] = {}
    postponed: dict[str, str] = {}
    while queue:
        provider = queue.popleft()
        name = provider.name
        has_fallback = any(not setup_problem(other) for other in queue)
        try:
            call = Call(session, provider, query, tab, ttl)
            answer = call.cached()
            if not answer and has_fallback and name not in postponed and (outage := call.outage()):
                postponed[name] = outage
                queue.append(provider)
                continue
            share = deadline.within(deadline.left() / 2) if has_fallback else deadline
            answer = answer or call.ask(share, has_fallback=has_fallback)
        except WsearchError as error:
            failures[name] = error
            continue
        for failure in failures.values():
            tab.notices.append(Notice("fallback", f"{failure.message} Fell back to {name}."))
        tab.notices += [
            passed_over(p.name, postponed[p.name]) for p in queue if p.name in postponed
        ]
        return answer
    raise combine([failures[provider.name] for provider in providers], "Every provider failed")
