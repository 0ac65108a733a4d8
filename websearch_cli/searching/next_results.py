"""The results that follow those already shown, with none skipped and none repeated."""

from collections.abc import Sequence
from dataclasses import replace

from ..errors import WsearchError
from ..gateway.context import CallContext
from ..models.last_search import LastSearch
from ..models.responses import Notice, Result, SearchResponse
from ..models.service import ProviderQuery
from ..urls import place_key
from .fallback import first_answer
from .filters import apply_filters
from .merge import all_answers, fuse
from .provider_search import Answer

# The most results that every provider gives in one request.
_LONGEST_LIST = 20


def next_results(
    context: CallContext, last: LastSearch, count: int
) -> tuple[SearchResponse, LastSearch]:
    """Return up to `count` results, numbered on, and the place in the ranking after them.

    The rest of the current page comes first. The next page is asked for only if that was free
    or empty, so a step that shows results pays for them once.
    """
    if not last.query.text:
        raise WsearchError(
            "usage",
            "The last query was not remembered, because it holds text that is normally redacted.",
            "Repeat the search with --page 2, or with -i.",
        )
    # By key, as tracking parameters change from one request to the next.
    known = set(map(place_key, last.urls))
    found: list[Result] = []
    answers: list[Answer] = []
    for query in _queries(context, last):
        if len(found) >= count or (found and context.cost):
            break
        try:
            answers, ranking = _ask(context, last, query)
        except WsearchError as error:
            if not found:
                raise
            context.notices.append(Notice("page", "The next page failed: " + error.message))
            break
        for result in ranking:
            if (key := place_key(result.url)) not in known:
                known.add(key)
                found.append(result)
        ended = not any(answer.reply.results for answer in answers)
        last = last._replace(query=query, page_is_spent=len(found) <= count, ended=ended)
        if ended:
            break
    results = [replace(r, rank=rank) for rank, r in enumerate(found[:count], len(last.urls) + 1)]
    notices = [
        *context.notices,
        *(notice for answer in answers for notice in answer.notices),
        *_paging_notices(context, last, answers, results),
    ]
    response = SearchResponse(
        query=answers[0].text if answers else last.query.text,
        provider=",".join([answer.provider for answer in answers] or last.providers),
        results=results,
        cached=bool(answers) and all(answer.cached for answer in answers) and not context.cost,
        cost_usd=context.cost,
        warnings=list(dict.fromkeys(notices)),
    )
    if last.query.reads_pages and results:
        from ..fetching.content import add_content

        response = add_content(context, response, last.also)
    return response, last


def _last_page(context: CallContext, last: LastSearch) -> int:
    provider = context.settings.provider(last.providers[0])
    return 1 if last.merged else provider.last_page(last.query)


def _queries(context: CallContext, last: LastSearch) -> list[ProviderQuery]:
    """Return the requests that may hold the following results, in order."""
    query, last_page = last.query, _last_page(context, last)
    if last.ended:
        return []
    if last_page == 1 and query.limit < _LONGEST_LIST:
        return [query._replace(limit=_LONGEST_LIST)]
    page = query.page or 1
    following = [query._replace(page=page + 1)] if page < last_page else []
    return following if last.page_is_spent else [query, *following]


def _ask(
    context: CallContext, last: LastSearch, query: ProviderQuery
) -> tuple[list[Answer], list[Result]]:
    """Return the answers, and all of their results that pass the filters."""
    providers = [context.settings.provider(name) for name in last.providers]
    if last.merged:
        answers = all_answers(context, providers, query, context.settings.cache_ttl)
        ranking = fuse(answers)
    else:
        answers = [first_answer(context, providers, query, context.settings.cache_ttl)]
        ranking = list(answers[0].reply.results)
    wanted, notices = apply_filters(ranking, query)
    context.notices.extend(notices)
    return answers, wanted


def _paging_notices(
    context: CallContext, last: LastSearch, answers: Sequence[Answer], results: Sequence[Result]
) -> list[Notice]:
    """Say why there are no more results, or why a request was repeated."""
    name = "A merged search" if last.merged else last.providers[0]
    page, last_page = last.query.page or 1, _last_page(context, last)
    if results:
        if last_page > 1 or all(answer.cached for answer in answers):
            return []
        message = f"{name} cannot page, so its first {_LONGEST_LIST} results were asked for."
    elif last_page == 1:
        message = f"{name} cannot page, and all of its results were shown. Try other words."
    elif last.ended:
        message = f"{name} has no more results."
    elif page >= last_page:
        message = f"{name} gives no more than {last_page} pages. Try other words."
    else:
        message = f"Page {page} held nothing new. Asking for the next results tries the one after."
    return [Notice("page", message)]
