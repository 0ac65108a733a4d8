"""Choose the part of a loaded page that a fetch asks for."""

from functools import partial
from urllib.parse import unquote

from ..document import select
from ..errors import WsearchError
from ..extract.coverage import coverage_notices
from ..gateway.context import CallContext
from ..messages import Message, Option
from ..models.document import Document
from ..models.requests import FetchRequest
from ..models.responses import Notice, Page
from ..models.selection import View
from ..text import size_of, tokens_in
from ..urls import with_scheme
from .loading import Loaded, load_full
from .parallel import too_slow, with_grace
from .safe_urls import shown_url


def view_page(
    context: CallContext, request: FetchRequest, typed: str, outcome: Loaded | WsearchError
) -> tuple[Page, list[Notice]]:
    """Return the page with the part of it that was asked for, and its warnings."""
    url = shown_url(context, with_scheme(typed))
    if isinstance(outcome, WsearchError):
        return Page(url, error=outcome), []
    document, fragment = outcome.document, unquote(typed.partition("#")[2]) or None
    view = View(
        query=request.query,
        also=request.also,
        find=request.find,
        section=request.section,
        fragment=fragment,
        offset=request.offset,
        outline=request.outline,
        links=request.links,
    )
    check = with_grace(context.deadline, 1.0).check
    try:
        selection, notices = select(
            document, view, check=check, load_full=partial(load_full, outcome, context)
        )
    except TimeoutError:
        return Page(url, error=too_slow(context.settings.timeout, len(request.urls) == 1)), []
    except WsearchError as error:
        return Page(url, error=error), []
    if view.also and not (view.query or view.find or view.section or view.outline):
        message = Message(Option("also"), " does nothing without ", Option("query"), ".")
        notices.append(Notice("ignored", message))
    page = Page(
        url,
        outcome.final_url,
        document.title,
        cached=outcome.cached,
        document=selection,
        via=outcome.via,
        published=document.published,
        tokens=tokens_in(size_of(document.text)),
        fetched_at=outcome.fetched_at,
    )
    return page, [*page_notices(outcome, selection.document), *notices]


def page_notices(loaded: Loaded, shown: Document) -> list[Notice]:
    """Return the warnings about how a page was read, and about what its document lacks."""
    return [*loaded.notices, *coverage_notices(shown, rendered=loaded.via == "browser")]
