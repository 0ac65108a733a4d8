"""A search, from the request to the response."""

from collections.abc import Sequence

from ..errors import WsearchError
from ..gateway.context import CallContext
from ..messages import Advice, Message, Option
from ..models.requests import SearchRequest
from ..models.responses import Notice, Plan, SearchResponse
from ..models.service import ProviderQuery
from ..providers.base import Provider
from .fallback import first_answer
from .filters import filter_and_cut, require_survivor
from .provider_search import ProviderSearch
from .query import build_query, clean_text
from .routing import for_search, missing_filters, require_usual_provider

_MOST_RELATED_QUESTIONS = 3
_MOST_RELATED_SEARCHES = 8


def search(context: CallContext, request: SearchRequest) -> SearchResponse:
    redacted = clean_text(context, request.query)
    query = build_query(context, request, redacted.text)
    providers, ttl = _providers(context, request, query), context.settings.cache_ttl
    if request.merge:
        from .merge import all_answers, fuse

        answers = all_answers(context, providers, query, ttl)
        found = fuse(answers)
        require_survivor("The merged search", found, query)
    else:
        answers = [first_answer(context, providers, query, ttl, needs_survivor=not request.raw)]
        found = answers[0].reply.results
    names, replies = [a.provider for a in answers], [a.reply for a in answers]
    notices = context.notices + [notice for answer in answers for notice in answer.notices]
    results, filter_notices = filter_and_cut(found, query)
    if 0 < len(results) < query.limit and not request.merge:
        filter_notices += _page_size_notices(context.settings.provider(names[0]), query)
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
        warnings=list(dict.fromkeys(notices + filter_notices)),
        raw=answers[0].raw,
        searched_at=min(answer.sent_at for answer in answers),
    )
    if not request.content:
        return response
    from ..fetching.content import add_content

    return add_content(context, response, request.also)


def _providers(
    context: CallContext, request: SearchRequest, query: ProviderQuery
) -> list[Provider]:
    if context.caller == "mcp":
        require_usual_provider(context)
    providers = for_search(context.settings, query, raw=request.raw)
    if not request.merge:
        return providers
    # One provider that ignores a filter would spoil the merged list.
    lacking = {provider.name: missing_filters(provider, query) for provider in providers}
    able = [p for p in providers if len(lacking[p.name]) == len(lacking[providers[0].name])]
    context.notices += [
        Notice("merge", Message(f"Merged without {p.name}, which lacks ", lacking[p.name][0], "."))
        for p in providers
        if p not in able
    ]
    return able


def _page_size_notices(provider: Provider, query: ProviderQuery) -> list[Notice]:
    """Warn if more results were asked for than one of the provider's pages holds."""
    size, page = provider.page_size(query), query.page or 1
    if not size or size >= query.limit or page >= provider.last_page(query):
        return []
    advice = Advice("; ", Option("page", page + 1), " gives the next")
    return [Notice("page", Message(f"{provider.name} gives {size} results at most", advice, "."))]


def plan_search(context: CallContext, request: SearchRequest) -> Plan:
    redacted = clean_text(context, request.query)
    query = build_query(context, request, redacted.text)
    providers = _providers(context, request, query)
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
