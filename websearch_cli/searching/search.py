"""A search, from the text that was typed to the response."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ..errors import WsearchError
from ..gateway.session import Session
from ..models.responses import Notice, Plan, Result, SearchResponse
from ..models.service import ProviderQuery
from ..providers.base import Provider
from ..text import plural
from .call import Call, Tab
from .fallback import first_answer
from .query import Options, build_query, clean_text, on_site
from .routing import for_search

_MOST_RELATED_QUESTIONS = 3
_MOST_RELATED_SEARCHES = 8


def search(session: Session, text: str, options: Options) -> SearchResponse:
    redacted = clean_text(session, text)
    query, notices = build_query(session, options, redacted.text)
    providers = for_search(session, query, raw=options.raw)
    tab, ttl, deadline = Tab(), session.settings["cache.ttl"], session.deadline()
    if options.merge:
        from .merge import all_answers, fuse

        answers = all_answers(session, providers, query, tab, ttl=ttl, deadline=deadline)
        found = fuse(answers)
    else:
        answers = [first_answer(session, providers, query, tab, ttl=ttl, deadline=deadline)]
        found = answers[0].reply.results
    names, replies = [a.provider for a in answers], [a.reply for a in answers]
    notices += tab.notices + [notice for answer in answers for notice in answer.notices]
    results, cut_notices = _choose(found, query)
    questions = dict.fromkeys(q.question for reply in replies for q in reply.questions)
    searches = dict.fromkeys(text for reply in replies for text in reply.related_searches)
    response = SearchResponse(
        query=answers[0].text,
        provider=",".join(names),
        results=results,
        related_questions=list(questions)[:_MOST_RELATED_QUESTIONS],
        related_searches=list(searches)[:_MOST_RELATED_SEARCHES],
        answer=next((reply.answer for reply in replies if reply.answer), None),
        corrected_query=next((r.corrected_query for r in replies if r.corrected_query), None),
        cached=all(answer.cached for answer in answers),
        cost_usd=tab.cost,
        redacted=redacted.kinds,
        warnings=list(dict.fromkeys(notices + cut_notices + session.price_notices(names))),
        raw=answers[0].raw,
    )
    if not options.content:
        return response
    from ..fetching.fetch import add_content

    return add_content(session, response, deadline)


def _choose(found: Sequence[Result], query: ProviderQuery) -> tuple[list[Result], list[Notice]]:
    wanted = [
        result
        for result in found
        if (not query.sites or on_site(result.domain, query.sites))
        and not on_site(result.domain, query.excluded_sites)
    ]
    notices = []
    if dropped := len(found) - len(wanted):
        notices.append(Notice("dropped", f"The site filters dropped {plural(dropped, 'result')}."))
    if query.page and len(wanted) > query.limit:
        hidden = f"-n {query.limit} hides {len(wanted) - query.limit} of this page's {len(wanted)}"
        notices.append(Notice("page", f"{hidden} results, and the next page starts after them."))
    ranked = [replace(result, rank=rank) for rank, result in enumerate(wanted[: query.limit], 1)]
    return ranked, notices


def plan_search(session: Session, text: str, options: Options) -> Plan:
    query, _ = build_query(session, options)
    providers = for_search(session, query, raw=options.raw)
    return plan(session, providers, text, options)


def plan(
    session: Session, providers: Sequence[Provider], text: str, options: Options, requests: int = 1
) -> Plan:
    """What would be sent, and the cost if every provider billed it, as one that times out may."""
    redacted = clean_text(session, text)
    query, notices = build_query(session, options, redacted.text)
    calls: dict[Provider, Call] = {}
    for provider in providers:
        with suppress(WsearchError):
            calls[provider] = Call(session, provider, query, Tab(), 0)
    if not calls:
        Call(session, providers[0], query, Tab(), 0)  # Raises what a real search would.
    asked = list(calls.values())[: None if options.merge else 1]
    return Plan(
        query=asked[0].fitted.sent,
        provider=",".join(call.name for call in asked),
        cost_usd=round(sum(provider.price for provider in calls) * requests, 6),
        redacted=redacted.kinds,
        warnings=notices + [notice for call in asked for notice in call.notices],
    )
