"""A terminal's last search: the URLs that it showed, and what is needed to ask for more.

It is an entry of the cache, so `cache clear` forgets it. It holds no titles or snippets, which
some providers forbid storing.
"""

import json
from dataclasses import replace
from datetime import date

from ..errors import WsearchError
from ..gateway.context import CallContext
from ..messages import Message, Option
from ..models.last_search import LastSearch
from ..models.requests import SearchRequest
from ..models.responses import SearchResponse
from ..models.service import ProviderQuery
from ..privacy import redact
from .query import build_query, clean_text

KEPT_SECONDS = 24 * 3600


def following(context: CallContext, request: SearchRequest, last: LastSearch) -> SearchResponse:
    """Return the results after those that `last` showed, and the place that they end at."""
    from .next_results import next_results

    if last.within:
        hint = Message("Repeat it with a higher ", Option("num_results"), ".")
        raise WsearchError("usage", "A search within a site has no next page.", hint)
    found, place = next_results(context, last, request.num_results or last.query.limit)
    return replace(found, place=place)


def remember(
    context: CallContext, session: str, request: SearchRequest, found: SearchResponse, shown: int
) -> LastSearch:
    """Add the URLs of the results that were shown. The place moves on only if that was all."""
    after = found.place or _first_page(context, request, found)
    before = request.after or after._replace(page_is_spent=False)
    place = after if shown == found.count else before
    last = place._replace(urls=(*before.urls, *(result.url for result in found.results[:shown])))
    if session:
        _save(context, session, last)
    return last


def _first_page(context: CallContext, request: SearchRequest, found: SearchResponse) -> LastSearch:
    """Describe a search that has just been answered. None of its results counts as shown yet."""
    settings, scratch = context.settings, context.subcall()  # Its warnings were given already.
    query = build_query(scratch, request, clean_text(scratch, request.query).text)
    names = tuple(found.provider.split(","))
    has_pages = not (request.merge or request.within)
    page_size = settings.provider(names[0]).page_size(query) if has_pages else None
    level = "all" if settings.sanitize == "all" else "secrets"
    return LastSearch(
        query,
        names,
        page_is_spent=page_size is not None and page_size <= query.limit,
        merged=request.merge,
        allow_private=bool(request.allow_private),
        exempt_from=level if request.keep or settings.sanitize == "off" else None,
        also=tuple(redact(wording, level).text for wording in request.also),
        within=request.within and redact(request.within, "credentials").text,
    )


def _save(context: CallContext, session: str, last: LastSearch) -> None:
    if level := last.exempt_from:
        settings = context.settings
        if redact(last.query.text, level, language=settings.language).kinds:
            urls = tuple(redact(url, "credentials").text for url in last.urls)
            last = last._replace(query=last.query._replace(text=""), urls=urls)
    record = last._asdict() | {"query": last.query._asdict()}
    context.store(_key(session), "terminal", json.dumps(record, default=str).encode(), KEPT_SECONDS)


def load(context: CallContext, session: str) -> LastSearch | None:
    entry = context.cache.get(_key(session), KEPT_SECONDS)
    if not entry:
        return None
    try:
        record = json.loads(entry.body, object_hook=_with_tuples)
        query = ProviderQuery(**record["query"])
        if dates := record["query"]["dates"]:
            query = query._replace(dates=tuple(map(date.fromisoformat, dates)))  # type: ignore[arg-type]
        return LastSearch(**record | {"query": query})
    except (ValueError, TypeError, KeyError):  # Another version wrote it.
        return None


def _key(session: str) -> str:
    return f"last search {session}"


def _with_tuples(fields: dict[str, object]) -> dict[str, object]:
    return {name: tuple(v) if isinstance(v, list) else v for name, v in fields.items()}
