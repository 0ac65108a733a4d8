"""Reading pages at once, for `fetch` and for `search --content`."""

import json
import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from threading import Semaphore
from urllib.parse import unquote, urldefrag

from ..errors import WsearchError, as_failure, summarize
from ..gateway.session import Session
from ..models.http import Download
from ..models.passages import Document
from ..models.responses import FetchResponse, Notice, Page, SearchResponse
from ..net.deadline import Deadline
from ..net.threads import BackgroundTask
from ..pages.convert import convert
from ..pages.document import find_fences
from ..pages.ranking import opening, rank_passages
from ..pages.selection import fill_pages, fill_results
from ..privacy import refuse_oversized
from ..searching.call import digest
from ..settings import values
from ..settings.loading import checked
from ..text import clip, one_line
from ..urls import http_url
from .download import download, readable_url

MAX_URLS = 50
# A search does not wait longer than this for a slow page.
SLOW_PAGE_SECONDS = 4.0
_DOWNLOADS_AT_ONCE = 20
# Beside a page's own passages, a long snippet mostly repeats them.
_SNIPPET_BESIDE_CONTENT = 200


def fetch(
    session: Session, urls: Sequence[str], query: str | None = None, offset: object = None
) -> FetchResponse:
    start = None if offset is None else checked(values.whole(0, 10**9), offset, "offset")
    refuse_oversized(query or "")
    if not 0 < len(urls) <= MAX_URLS:
        raise WsearchError(
            "usage",
            f"Give between 1 and {MAX_URLS} URLs.",
            "Example: wsearch fetch https://example.org",
        )
    notices: list[Notice] = []
    pages = _read_all(session, urls, session.deadline(), notices, start)
    if query and query.strip():
        for number, page in enumerate(_rank(pages, query)):
            if page.document and not page.document.passages:
                message = f"Nothing in {page.url} matches the query; it is shown unfiltered."
                notices.append(Notice("no_match", message))
            else:
                pages[number] = page
    failures = [page.error for page in pages if page.error]
    all_failed = len(failures) == len(pages)
    error = summarize(failures[0], len(pages), len(pages), "pages") if all_failed else None
    return fill_pages(FetchResponse(pages, notices, error))


def add_content(session: Session, response: SearchResponse, deadline: Deadline) -> SearchResponse:
    urls = [urldefrag(result.url).url for result in response.results]
    pages = _rank(_read_all(session, urls, deadline.within(SLOW_PAGE_SECONDS), []), response.query)
    results = [
        replace(
            result,
            snippet=clip(result.snippet, _SNIPPET_BESIDE_CONTENT),
            document=page.document if page.document.passages else opening(page.document),
        )
        if page.document
        else replace(result, content_error=page.error)
        for result, page in zip(response.results, pages, strict=True)
    ]
    unread = bool(pages) and not any(page.document for page in pages)
    notices = [Notice("content", "None of the pages could be read.")] if unread else []
    return fill_results(replace(response, results=results, warnings=response.warnings + notices))


def _rank(pages: Sequence[Page], query: str) -> list[Page]:
    ranked = iter(rank_passages([page.document for page in pages if page.document], query))
    return [replace(page, document=next(ranked)) if page.document else page for page in pages]


def _read_all(
    session: Session,
    urls: Sequence[str],
    deadline: Deadline,
    notices: list[Notice],
    offset: int | None = None,
) -> list[Page]:
    slots, allowed = Semaphore(_DOWNLOADS_AT_ONCE), deadline.left()

    def read(url: str) -> Page:
        with slots:
            return _read(session, _checked_url(session, url), deadline, notices, offset)

    def collect(url: str, task: BackgroundTask[Page]) -> Page:
        try:
            return task.result(deadline)
        except TimeoutError:
            message = f"The page was not read within {allowed:.1f} s."
            error = WsearchError("network", message, "Fetch it by itself, with a longer --timeout.")
        except Exception as failure:  # One page must not take the others down.
            error = as_failure(failure)
        return Page(_without_secrets(session, url), error=error)

    tasks = [BackgroundTask(partial(read, url)) for url in urls]
    import_module("..pages.html", __package__)  # While the downloads wait for the network.
    return [collect(url, task) for url, task in zip(urls, tasks, strict=True)]


def _without_secrets(session: Session, url: str) -> str:
    typed, decoded = (session.redact(form[:10_000], "secrets") for form in (url, unquote(url)))
    return clip(one_line((decoded if decoded.kinds else typed).text), 4096)


def with_scheme(typed: str) -> str:
    """People leave out https://, as they do in a browser."""
    bare_host = re.match(r"(?:[\w-]++\.)++[\w-]++(?::\d+)?(?:[/?#]|$)", typed.strip()[:300])
    return f"https://{typed.strip()}" if bare_host else typed


def _checked_url(session: Session, typed: str) -> str:
    if not (url := http_url(with_scheme(typed))):
        raise WsearchError(
            "usage",
            "That is not an http(s) URL.",
            "Give a whole one, such as https://example.org/page",
        )
    level = "off" if session.settings["sanitize"] == "off" else "secrets"
    if kinds := session.redact(url, level).kinds or session.redact(unquote(url), level).kinds:
        raise WsearchError(
            "blocked",
            f"The URL holds a secret ({', '.join(kinds)}), so it was not fetched.",
            "Remove it. The user can pass --no-sanitize, for anything but wsearch's own keys.",
        )
    return url


def _read(
    session: Session, url: str, deadline: Deadline, notices: list[Notice], offset: int | None
) -> Page:
    source, fragment = readable_url(url), unquote(urldefrag(url).fragment).partition(":~:")[0]
    allow_private, ttl = session.settings["fetch.allow_private"], session.settings["cache.page_ttl"]
    # The key holds the permission, or the cache would be a way around the address guard.
    key = digest("page", source, allow_private)
    stored = None if session.fresh else _from_cache(session, key, ttl)
    page = stored or download(source, deadline, allow_private=allow_private, log=session.log)
    title, text, start, is_markdown = convert(page, fragment, deadline)
    final_url = _without_secrets(session, page.url)
    if not stored:
        label = json.dumps([final_url, page.content_type])
        session.store(key, "page", zlib.compress(page.body, 1), ttl, label)
    if offset and offset >= len(text):
        raise WsearchError(
            "usage",
            f"The offset {offset} is past the end of the page, which has {len(text)} characters.",
            "Use the next_offset of an earlier fetch.",
        )
    if start is None and not offset:
        notices.append(Notice("fragment", f"{url} has no such section; it is shown from the top."))
    start = offset or start or 0
    document = Document(text, find_fences(text), start, is_markdown=is_markdown)
    return Page(
        _without_secrets(session, url), final_url, title, cached=bool(stored), document=document
    )


def _from_cache(session: Session, key: str, ttl: float) -> Download | None:
    if ttl and (entry := session.cache.get(key, ttl)):
        with suppress(ValueError, zlib.error):  # A damaged entry is only a miss.
            url, content_type = json.loads(entry.label)
            return Download(url, content_type, zlib.decompress(entry.body))
    return None
