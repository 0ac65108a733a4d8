"""Acting on this terminal's last search: opening a result, or showing more."""

import re
from collections.abc import Sequence

from ..client import Client
from ..errors import WsearchError
from ..models.last_search import LastSearch
from ..models.requests import SearchRequest
from ..output import terminal
from ..urls import http_url
from .options import search_hint


def recall() -> LastSearch | None:
    if not (session := terminal.session_id()):
        return None
    with Client() as client:
        return client.last_search(session)


def required(last: LastSearch | None, needed_by: str) -> LastSearch:
    if last is None:
        message = f"{needed_by} needs an earlier search in this terminal, and there is none."
        raise WsearchError("usage", message, "Search first; a piped search is not remembered.")
    return last


def continuing(last: LastSearch, request: SearchRequest) -> SearchRequest:
    """Return the request for the results after those of `last`, shown as `request` says."""
    # Naming the providers lets their keys be read from ./.env, as for the search itself.
    return request._replace(
        after=last,
        provider=None if last.within else last.providers,
        allow_private=request.allow_private or last.allow_private or None,
    )


def urls_of(last: LastSearch, words: Sequence[str], hint: str | None = None) -> list[str]:
    """Return the URLs of the results that the words name, as in `2 4` or `1-3`."""
    count, urls = len(last.urls), list[str]()
    for part in re.findall(r"[\d-]+", " ".join(words)):
        first, final = int(part.partition("-")[0]), int(part.rpartition("-")[2])
        if not 1 <= first <= final <= count:
            shown = {0: "no results", 1: "only result 1"}.get(count, f"results 1 to {count}")
            message = f"There is no result {part}: the last search showed {shown}."
            raise WsearchError("usage", message, hint or search_hint(words))
        urls += last.urls[first - 1 : final]
    return list(dict.fromkeys(urls))


def open_in_browser(urls: Sequence[str]) -> None:
    import webbrowser

    for typed in urls:
        if not (url := http_url(typed)):
            raise WsearchError("blocked", "That result is not an http(s) URL.", "Search again.")
        if not webbrowser.open(url):
            hint = "Set BROWSER to one, or read the page here with `wsearch fetch N`."
            raise WsearchError("config", f"No browser could open {url}", hint)
        terminal.tell(f"Opened {url}")
