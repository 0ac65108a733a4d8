"""A terminal's last search: the URLs that it showed, and what is needed to ask for more.

It is an entry of the cache, so `cache clear` forgets it. It holds no titles or snippets, which
some providers forbid storing.
"""

import json
from datetime import date
from typing import NamedTuple

from ..gateway.context import CallContext
from ..models.requests import SearchRequest
from ..models.responses import SearchResponse
from ..models.service import ProviderQuery
from ..privacy import redact
from .query import build_query, clean_text

KEPT_SECONDS = 24 * 3600


class LastSearch(NamedTuple):
    # As it was sent, with the page that was read last. Its text is empty if it was not kept.
    query: ProviderQuery
    # Those that answered.
    providers: tuple[str, ...]
    # Result N is `urls[N - 1]`.
    urls: tuple[str, ...] = ()
    # True if the query's page holds nothing that was not shown.
    page_is_spent: bool = False
    # True once a page has come back empty, so that no further one is paid for.
    ended: bool = False
    merged: bool = False
    allow_private: bool = False
    # The level at which the query is redacted before it is kept, if it was sent with less.
    exempt_from: str | None = None


def first_page(context: CallContext, request: SearchRequest, found: SearchResponse) -> LastSearch:
    """Describe a search that has just been answered. None of its results counts as shown yet."""
    settings, scratch = context.settings, context.subcall()  # Its warnings were given already.
    query = build_query(scratch, request, clean_text(scratch, request.query).text)
    names = tuple(found.provider.split(","))
    page_size = None if request.merge else settings.provider(names[0]).page_size(query)
    level = "all" if settings.sanitize == "all" else "secrets"
    return LastSearch(
        query,
        names,
        page_is_spent=page_size is not None and page_size <= query.limit,
        merged=request.merge,
        allow_private=bool(request.allow_private),
        exempt_from=level if request.keep or settings.sanitize == "off" else None,
    )


def save(context: CallContext, session: str, last: LastSearch) -> None:
    if level := last.exempt_from:
        settings = context.settings
        if redact(last.query.text, level, language=settings.language).kinds:
            urls = tuple(redact(url).text for url in last.urls)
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
