"""`fetch --map`: one page of links for each URL."""

from dataclasses import replace
from functools import partial

from ...errors import WsearchError
from ...gateway.context import CallContext
from ...models.requests import FetchRequest
from ...models.responses import Notice, Page
from ...urls import with_scheme
from ..parallel import read_all
from ..safe_urls import shown_url
from .listing import map_site


def map_pages(context: CallContext, request: FetchRequest) -> list[tuple[Page, list[Notice]]]:
    outcomes = read_all(request.urls, context, partial(map_site, request))
    pages = []
    for typed, outcome in zip(request.urls, outcomes, strict=True):
        url = shown_url(context, with_scheme(typed))
        if isinstance(outcome, WsearchError):
            pages.append((Page(url, error=outcome), list[Notice]()))
        else:
            pages.append((replace(outcome[0], url=url), outcome[1]))
    return pages
