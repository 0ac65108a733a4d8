"""A fetch, from the request to the response."""

from functools import partial

from .. import validate
from ..document import fill_pages
from ..errors import WsearchError, as_failure, summarize
from ..gateway.context import CallContext
from ..messages import Message, Option
from ..models.requests import FetchRequest, LocalFile
from ..models.responses import FetchResponse, Notice, Page
from ..privacy import refuse_oversized
from ..settings.table import READERS
from .errors import MissingPageError
from .loading import Loaded, load, load_file
from .page_view import view_page
from .parallel import read_all, too_slow

MAX_URLS = 50


def fetch(context: CallContext, request: FetchRequest) -> FetchResponse:
    _check(request)
    read = _read_pages
    if request.map:
        from .sitemap.listing import map_pages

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
    refuse_oversized(f"{request.query}{request.also}{request.find}{request.section}")
    if not 0 < len(request.urls) <= MAX_URLS:
        hint = "Example: wsearch fetch https://example.org"
        raise WsearchError("usage", f"Give between 1 and {MAX_URLS} URLs.", hint)
    exclusive = [("query", "find", "outline"), ("render", "via")]
    exclusive += [("map", name) for name in ("find", "outline", "section", "full", "render", "via")]
    given = {name for name, value in request._asdict().items() if value}
    for names in exclusive:
        if len(both := [Option(name) for name in names if name in given]) > 1:
            message = Message(both[0], " and ", both[1], " cannot be used together.")
            raise WsearchError("usage", message, "Use one of them at a time.")
    for name in ("map", "render", "via"):
        if request.files and name in given:
            message = Message(Option(name), " is for URLs, not for a file or standard input.")
            raise WsearchError("usage", message, "Leave it out.")
    if request.via:
        validate.checked(validate.choice(*READERS), request.via, "via")


def _read_pages(context: CallContext, request: FetchRequest) -> list[tuple[Page, list[Notice]]]:
    via = "browser" if request.render else request.via and request.via.strip().lower()
    files = {file.name: file for file in request.files}
    urls = [url for url in request.urls if url not in files]
    read = partial(_load_or_suggest, via=via, full=request.full)
    outcomes = dict(zip(urls, read_all(urls, context, read, via == "browser"), strict=True))
    outcomes |= {name: _read_file(file, context, request.full) for name, file in files.items()}
    return [view_page(context, request, url, outcomes[url]) for url in request.urls]


def _load_or_suggest(url: str, context: CallContext, via: str | None, full: bool) -> Loaded:
    try:
        return load(url, context, via=via, full=full)
    except MissingPageError as error:
        if via not in (None, "browser"):  # The user chose not to contact the site.
            raise
        from .wrong_url import suggest

        raise error.replace(suggestions=suggest(url, context)) from None


def _read_file(file: LocalFile, context: CallContext, full: bool) -> Loaded | WsearchError:
    try:
        return load_file(file, context, full=full)
    except TimeoutError:
        return too_slow(context.settings.timeout, alone=True)
    except Exception as error:  # One file must not take the others down.
        return as_failure(error)
