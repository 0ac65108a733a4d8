"""A fetch, from the request to the response."""

from functools import partial

from .. import validate
from ..document.filling import fill_pages
from ..errors import WsearchError, summarize
from ..gateway.context import CallContext
from ..models.requests import FetchRequest
from ..models.responses import FetchResponse, Notice, Page
from ..privacy import refuse_oversized
from ..settings.table import READERS
from .loading import load
from .page_view import view_page
from .parallel import read_all

MAX_URLS = 50


def fetch(context: CallContext, request: FetchRequest) -> FetchResponse:
    _check(request)
    read = _read_pages
    if request.map:
        from .sitemap.pages import map_pages

        read = map_pages
    pages, notices = [], list[Notice]()
    for page, own in read(context, request):
        pages.append(page)
        notices += [notice.about(page.url) for notice in own] if len(request.urls) > 1 else own
    failures = [page.error for page in pages if page.error]
    all_failed = len(failures) == len(pages)
    error = summarize(failures[0], len(pages), len(pages), "pages") if all_failed else None
    return fill_pages(FetchResponse(pages, context.notices + notices, error, context.cost))


def _check(request: FetchRequest) -> None:
    """Refuse what makes no sense, before anything is downloaded."""
    refuse_oversized(f"{request.query}{request.find}{request.section}")
    if not 0 < len(request.urls) <= MAX_URLS:
        hint = "Example: wsearch fetch https://example.org"
        raise WsearchError("usage", f"Give between 1 and {MAX_URLS} URLs.", hint)
    exclusive = [("query", "find", "outline"), ("render", "via")]
    exclusive += [("map", name) for name in ("find", "outline", "section", "full", "render", "via")]
    for names in exclusive:
        if len(given := [f"--{name}" for name in names if getattr(request, name)]) > 1:
            message = f"{' and '.join(given)} cannot be used together."
            raise WsearchError("usage", message, "Use one of them at a time.")
    if request.via:
        validate.checked(validate.choice(*READERS), request.via, "via")


def _read_pages(context: CallContext, request: FetchRequest) -> list[tuple[Page, list[Notice]]]:
    via = "browser" if request.render else request.via and request.via.strip().lower()
    outcomes = read_all(
        request.urls, context, partial(load, via=via, full=request.full), via == "browser"
    )
    return [view_page(context, request, *pair) for pair in zip(request.urls, outcomes, strict=True)]
