"""Reading several pages at once, for `fetch` and for `search --content`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from typing import TypeVar
from urllib.parse import unquote

from .. import validate
from ..document import select, select_across
from ..document.filling import fill_pages, fill_results
from ..errors import WsearchError, as_failure, summarize
from ..extract.coverage import coverage_notices
from ..gateway.context import CallContext
from ..models.requests import FetchRequest
from ..models.responses import FetchResponse, Notice, Page, SearchResponse
from ..models.selection import View
from ..net.deadline import Deadline
from ..net.threads import BackgroundTask
from ..privacy import refuse_oversized
from ..settings.table import READERS
from ..text import clip, size_of, tokens_in
from ..urls import with_scheme
from .addresses import checked_url, shown_url
from .loading import Loaded, load, warm_up

T = TypeVar("T")

MAX_URLS = 50
# A search does not wait longer than this for a slow page.
SLOW_PAGE_SECONDS = 4.0
# Time past the deadline for a reader to notice it, close its socket and settle its cost.
_GRACE_SECONDS = 0.3
_HEAD_START_SECONDS = 0.05
# Beside a page's own passages, a long snippet mostly repeats them.
_SNIPPET_BESIDE_CONTENT = 200


def fetch(context: CallContext, request: FetchRequest) -> FetchResponse:
    _check(request)
    read = _map_pages if request.map else _read_pages
    pages, notices = [], list[Notice]()
    for page, own in read(context, request):
        pages.append(page)
        place = f"{page.url}: " if len(request.urls) > 1 else ""
        notices += [Notice(code, place + message) for code, message in own]
    failures = [page.error for page in pages if page.error]
    all_failed = len(failures) == len(pages)
    error = summarize(failures[0], len(pages), len(pages), "pages") if all_failed else None
    return fill_pages(FetchResponse(pages, context.notices + notices, error, context.cost))


def add_content(context: CallContext, response: SearchResponse) -> SearchResponse:
    """Read each result's page, and add its passages or the reason why it was not read."""
    page_context = context.with_deadline(context.deadline.within(SLOW_PAGE_SECONDS))
    outcomes = _read_all(
        [result.url for result in response.results], page_context, load, in_search=True
    )
    documents = [outcome.document for outcome in outcomes if isinstance(outcome, Loaded)]
    # The pages may have used up the deadline, and what was read should still be shown.
    ranking = _with_grace(context.deadline, 1.0)
    try:
        selections = iter(select_across(documents, response.query, check=ranking.check))
    except TimeoutError:
        outcomes = [_too_slow(context.settings.timeout, alone=False)] * len(outcomes)
    results, notices = [], list[Notice]()
    for result, outcome in zip(response.results, outcomes, strict=True):
        if isinstance(outcome, WsearchError):
            results.append(replace(result, content_error=outcome))
            continue
        snippet = clip(result.snippet, _SNIPPET_BESIDE_CONTENT)
        results.append(replace(result, snippet=snippet, document=next(selections)))
        own = [*outcome.notices, *_coverage(outcome)]
        notices += [Notice(code, f"Result {result.rank}: {message}") for code, message in own]
    if results and all(result.content_error for result in results):
        notices.append(Notice("content", "None of the pages could be read."))
    warnings = list(dict.fromkeys(response.warnings + context.notices + notices))
    return fill_results(
        replace(response, results=results, warnings=warnings, cost_usd=context.cost)
    )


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
    outcomes = _read_all(
        request.urls, context, partial(load, via=via, full=request.full), via == "browser"
    )
    return [_page(context, request, *pair) for pair in zip(request.urls, outcomes, strict=True)]


def _page(
    context: CallContext, request: FetchRequest, typed: str, outcome: Loaded | WsearchError
) -> tuple[Page, list[Notice]]:
    """Return the page with the part of it that was asked for, and its warnings."""
    url = shown_url(context, with_scheme(typed))
    if isinstance(outcome, WsearchError):
        return Page(url, error=outcome), []
    document, fragment = outcome.document, unquote(typed.partition("#")[2]) or None
    view = View(
        request.query,
        request.find,
        request.section,
        fragment,
        request.offset,
        request.outline,
        request.links,
    )
    try:
        selection, notices = select(document, view, check=_with_grace(context.deadline, 1.0).check)
    except TimeoutError:
        return Page(url, error=_too_slow(context.settings.timeout, len(request.urls) == 1)), []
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
    return page, [*outcome.notices, *notices, *_coverage(outcome)]


def _map_pages(context: CallContext, request: FetchRequest) -> list[tuple[Page, list[Notice]]]:
    from .sitemap.listing import map_site

    outcomes = _read_all(
        request.urls, context, lambda url, call: map_site(url, request.query, call)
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


def _coverage(loaded: Loaded) -> list[Notice]:
    return coverage_notices(loaded.document, rendered=loaded.via == "browser")


def _read_all(
    urls: Sequence[str],
    context: CallContext,
    read: Callable[[str, CallContext], T],
    by_fragment: bool = False,
    *,
    in_search: bool = False,
) -> list[T | WsearchError]:
    """Read the URLs at once, and each page only once, however many of its fragments are named."""
    seconds = min(context.settings.timeout, SLOW_PAGE_SECONDS if in_search else inf)
    wait_deadline = _with_grace(context.deadline, _GRACE_SECONDS)
    keys = [url if by_fragment else url.partition("#")[0] for url in urls]
    distinct = dict(zip(keys, urls, strict=True))
    tasks = {
        key: BackgroundTask(partial(lambda url: read(checked_url(context, url), context), url))
        for key, url in distinct.items()
    }

    # Still running after a moment means not cached, so the wait for the network can be put to use.
    if context.deadline.left() > 1 and not all(
        task.wait(_HEAD_START_SECONDS) for task in tasks.values()
    ):
        warm_up()

    def outcome(key: str) -> T | WsearchError:
        try:
            return tasks[key].result(wait_deadline)
        except Exception as error:  # One page must not take the others down.
            timed_out = getattr(error, "code", "") == "network" and not context.deadline.left()
            if timed_out or isinstance(error, TimeoutError):
                return _too_slow(seconds, alone=len(tasks) == 1 and not in_search)
            return as_failure(error)

    return list(map(outcome, keys))


def _with_grace(deadline: Deadline, seconds: float) -> Deadline:
    return Deadline(deadline.left() + seconds, cancel_flags=deadline.cancel_flags)


def _too_slow(seconds: float, alone: bool) -> WsearchError:
    hint = f"{'Try again' if alone else 'Fetch it by itself'}, with a longer --timeout."
    return WsearchError("network", f"The page was not read within {seconds:.1f} s.", hint)
