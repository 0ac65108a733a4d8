"""Acting on this terminal's last search: remembering it, opening a result, showing more."""

from collections.abc import Sequence

from ..dispatch import redact_response
from ..errors import WsearchError
from ..gateway.context import CallContext
from ..models.requests import SearchRequest
from ..models.responses import Response, SearchResponse
from ..output import terminal
from ..searching import last_search
from ..searching.last_search import LastSearch
from ..urls import http_url
from .calls import open_call
from .options import SAFE_FORM
from .printing import Printer


def recall() -> LastSearch | None:
    if not (session := terminal.session_id()):
        return None
    with open_call() as context:
        return last_search.load(context, session)


def required(last: LastSearch | None, needed_by: str) -> LastSearch:
    if last is None:
        raise WsearchError(
            "usage",
            f"{needed_by} needs an earlier search in this terminal, and there is none.",
            f"Search first; a piped search is not remembered. To search for words, use {SAFE_FORM}",
        )
    return last


def remember(
    context: CallContext, request: SearchRequest, found: SearchResponse, shown: Response
) -> LastSearch:
    """Keep a new search, of whose results a token limit may have let only some be `shown`."""
    place = last_search.first_page(context, request, found)
    return _save(context, place._replace(page_is_spent=False), place, found, shown)


def show_next(
    last: LastSearch, request: SearchRequest, printer: Printer, verbose: bool
) -> tuple[LastSearch, Response]:
    """Print the results after those of `last`. Of the request, only the way to show them counts."""
    from ..searching.next_results import next_results

    # Naming the providers lets their keys be read from ./.env, as for the search itself.
    request = request._replace(
        provider=last.providers, allow_private=request.allow_private or last.allow_private or None
    )
    with open_call(request, verbose=verbose) as context:
        terminal.status("Searching...")
        found, place = next_results(context, last, request.num_results or last.query.limit)
        redact_response(found, context.settings.secrets())
        shown = printer.show(found, printer.limit(context.settings))
        return _save(context, last, place, found, shown), shown


def _save(
    context: CallContext,
    before: LastSearch,
    after: LastSearch,
    found: SearchResponse,
    shown: Response,
) -> LastSearch:
    """Add the URLs that were shown. The place moves to `after` only if that was all of them."""
    count = getattr(shown, "count", 0)
    place = after if count == found.count else before
    last = place._replace(urls=(*before.urls, *(result.url for result in found.results[:count])))
    if session := terminal.session_id():
        last_search.save(context, session, last)
    return last


def url_of(last: LastSearch, number: str) -> str:
    count = len(last.urls)
    if not 1 <= int(number) <= count:
        shown = {0: "no results", 1: "only result 1"}.get(count, f"results 1 to {count}")
        raise WsearchError(
            "usage",
            f"There is no result {number}: the last search showed {shown}.",
            f"To search for these words, use {SAFE_FORM}",
        )
    return last.urls[int(number) - 1]


def open_in_browser(last: LastSearch, numbers: Sequence[str]) -> None:
    import webbrowser

    for typed in [url_of(last, number) for number in dict.fromkeys(numbers)]:
        if not (url := http_url(typed)):
            raise WsearchError("blocked", "That result is not an http(s) URL.", "Search again.")
        if not webbrowser.open(url):
            hint = "Set BROWSER to one, or read the page here with `wsearch fetch N`."
            raise WsearchError("config", f"No browser could open {url}", hint)
        terminal.tell(f"Opened {url}")
