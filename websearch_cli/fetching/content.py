"""Add passages from each result's page, for `search --content`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from ..errors import WsearchError
from ..gateway.context import CallContext
from ..models.responses import Notice, SearchResponse
from ..text import clip
from .loading import Loaded, load
from .parallel import read_all, too_slow, with_grace

if TYPE_CHECKING:
    from ..document.query.matching import Scanner

# A search does not wait longer than this for a slow page.
SLOW_PAGE_SECONDS = 4.0
# Beside a page's own passages, a long snippet mostly repeats them.
_SNIPPET_BESIDE_CONTENT = 200


class _Scanned(NamedTuple):
    loaded: Loaded
    scanner: "Scanner"


def add_content(
    context: CallContext, response: SearchResponse, also: Sequence[str] = ()
) -> SearchResponse:
    """Read each result's page, and add its passages or the reason why it was not read."""
    # The pages may use up the deadline, and what was read should still be shown.
    check = with_grace(context.deadline, 1.0).check

    def read(url: str, context: CallContext) -> _Scanned:
        loaded = load(url, context)
        from ..document.across import scan

        return _Scanned(loaded, scan(loaded.document, [response.query, *also], check))

    page_context = context.with_deadline(context.deadline.within(SLOW_PAGE_SECONDS))
    urls = [result.url for result in response.results]
    outcomes = read_all(urls, page_context, read, in_search=True)
    # Imported late, like `scan`, so that the requests leave first.
    from ..document import fill_results
    from ..document.across import rank_pages
    from .page_view import page_notices

    scanners = {
        f"result {result.rank}": outcome.scanner
        for result, outcome in zip(response.results, outcomes, strict=True)
        if isinstance(outcome, _Scanned)
    }
    try:
        selections, notices = rank_pages(scanners, response.query, also)
    except TimeoutError:
        selections, notices = [], []
        outcomes = [too_slow(context.settings.timeout, alone=False)] * len(outcomes)
    results = []
    for result, outcome in zip(response.results, outcomes, strict=True):
        if isinstance(outcome, WsearchError):
            results.append(replace(result, content_error=outcome))
            continue
        loaded, snippet = outcome.loaded, clip(result.snippet, _SNIPPET_BESIDE_CONTENT)
        shown = selections.pop(0)
        results.append(
            replace(result, snippet=snippet, document=shown, fetched_at=loaded.fetched_at)
        )
        own = page_notices(loaded, loaded.document)
        notices += [notice.about(f"Result {result.rank}") for notice in own]
    if results and all(result.content_error for result in results):
        notices.append(Notice("content", "None of the pages could be read."))
    warnings = list(dict.fromkeys(response.warnings + context.notices + notices))
    return fill_results(
        replace(response, results=results, warnings=warnings, cost_usd=context.cost)
    )
