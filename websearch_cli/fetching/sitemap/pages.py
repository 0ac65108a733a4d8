"""`fetch --map`: one page of links for each URL."""

from dataclasses import replace

from ...errors import WsearchError
from ...gateway.context import CallContext
from ...models.requests import FetchRequest
from ...models.responses import Notice, Page
from ...urls import with_scheme
from ..parallel import read_all
from ..safe_urls import shown_url
from .listing import map_site


def map_pages(context: CallContext, request: FetchRequest) -> list[tuple[Page, list[Notice]]]:
    outcomes = read_all(
        request.urls,
        context,
        lambda url, call: map_site(url, " ".join(request.query) or None, call),
    )
    pages = []
    for typed, outcome in zip(request.urls, outcomes, strict=True):
        url = shown_url(context, with_scheme(typed))
        if isinstance(outcome, WsearchError):
            pages.append((Page(url, error=outcome), list[Notice]()))
            continue
        final_url, offset = shown_url(context, outcome.final_url), request.offset or 0
        page = Page(url, final_url, content="", cached=outcome.cached, via="http")
        pages.append(
            (replace(page, links=outcome.links[offset:], first_link=offset), outcome.notices)
        )
    return pages
