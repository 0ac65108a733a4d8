"""A search, from the request to the response."""

from collections.abc import Sequence
from dataclasses import replace

from ..errors import WsearchError
from ..gateway.context import CallContext
from ..models.requests import SearchRequest
from ..models.responses import Notice, Plan, Result, SearchResponse
from ..models.service import ProviderQuery
from ..providers.base import Provider
from ..text import plural
from ..urls import on_site
from .fallback import first_answer
from .provider_search import ProviderSearch
from .query import build_query, clean_text
from .routing import for_search

_MOST_RELATED_QUESTIONS = 3
_MOST_RELATED_SEARCHES = 8


def search(context: CallContext, request: SearchRequest) -> SearchResponse:
    redacted = clean_text(context, request.query)
    query = build_query(context, request, redacted.text)
    providers, ttl = (
        for_search(context.settings, query, raw=request.raw),
        context.settings.cache_ttl,
    )
    if request.merge:
        from .merge import all_answers, fuse

        answers = all_answers(context, providers, query, ttl)
        found = fuse(answers)
    else:
        answers = [first_answer(context, providers, query, ttl)]
        found = answers[0].reply.results
    names, replies = [a.provider for a in answers], [a.reply for a in answers]
    notices = context.notices + [notice for answer in answers for notice in answer.notices]
    results, filter_notices = filter_and_cut(found, query)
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
        cost_usd=context.cost,
        redacted=redacted.kinds,
        warnings=list(dict.fromkeys(notices + filter_notices + context.price_notices(names))),
        raw=answers[0].raw,
        searched_at=min(answer.sent_at for answer in answers),
    )
    if not request.content:
        return response
    from ..fetching.content import add_content

    return add_content(context, response, request.also)


def filter_and_cut(
    found: Sequence[Result], query: ProviderQuery
) -> tuple[list[Result], list[Notice]]:
    """Enforce the site filters and the limit, and number what remains."""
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


def plan_search(context: CallContext, request: SearchRequest) -> Plan:
    redacted = clean_text(context, request.query)
    query = build_query(context, request, redacted.text)
    providers = for_search(context.settings, query, raw=request.raw)
    return plan(context, providers, query, redacted.kinds, together=request.merge)


def plan(
    context: CallContext,
    providers: Sequence[Provider],
    query: ProviderQuery,
    redacted: list[str],
    *,
    together: bool = False,
    repeats: int = 1,
) -> Plan:
    """Describe `repeats` searches without sending any. Raises if no provider could be asked."""
    searches, errors = [], []
    for provider in providers:
        try:
            searches.append(ProviderSearch(context, provider, query, 0))
        except WsearchError as error:
            errors.append(error)
    if not searches:
        raise errors[0]

    def cost(chosen: Sequence[ProviderSearch]) -> float:
        return round(sum(search.operation.max_cost for search in chosen) * repeats, 6)

    first = searches if together else searches[:1]
    return Plan(
        query=first[0].fitted.sent,
        provider=",".join(search.provider.name for search in first),
        cost_usd=cost(searches),
        redacted=redacted,
        warnings=context.notices + [notice for search in first for notice in search.notices],
        first_cost_usd=cost(first),
        requests=len(first) * repeats,
    )
