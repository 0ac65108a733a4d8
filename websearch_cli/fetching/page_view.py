"""Choose the part of a loaded page that a fetch asks for."""

from urllib.parse import unquote

from ..document import select
from ..errors import WsearchError
from ..extract.coverage import coverage_notices
from ..gateway.context import CallContext
from ..models.requests import FetchRequest
from ..models.responses import Notice, Page
from ..models.selection import View
from ..text import size_of, tokens_in
from ..urls import with_scheme
from .addresses import shown_url
from .loading import Loaded
from .parallel import too_slow, with_grace


def view_page(
    context: CallContext, request: FetchRequest, typed: str, outcome: Loaded | WsearchError
) -> tuple[Page, list[Notice]]:
    """Return the page with the part of it that was asked for, and its warnings."""
    url = shown_url(context, with_scheme(typed))
    if isinstance(outcome, WsearchError):
        return Page(url, error=outcome), []
    document, fragment = outcome.document, unquote(typed.partition("#")[2]) or None
    view = View(
        next(iter(request.query), None),
        next(iter(request.find), None),
        next(iter(request.section), None),
        fragment,
        request.offset,
        request.outline,
        request.links,
    )
    try:
        selection, notices = select(document, view, check=with_grace(context.deadline, 1.0).check)
    except TimeoutError:
        return Page(url, error=too_slow(context.settings.timeout, len(request.urls) == 1)), []
    except WsearchError as error:
        return Page(url, error=error), []
    page = Page(
        url,
        outcome.final_url,
        document.title,
        cached=outcome.cached,
        document=selection,
        via=outcome.via,
        published=document.published,
        tokens=tokens_in(size_of(document.text)),
    )
    return page, [*outcome.notices, *notices, *coverage(outcome)]


def coverage(loaded: Loaded) -> list[Notice]:
    return coverage_notices(loaded.document, rendered=loaded.via == "browser")
