"""Add passages from each result's page, for `search --content`."""

from collections.abc import Sequence
from dataclasses import replace

from ..document import fill_results, select_across
from ..errors import WsearchError
from ..gateway.context import CallContext
from ..models.responses import Notice, SearchResponse
from ..text import clip
from .loading import Loaded, load
from .page_view import coverage
from .parallel import SLOW_PAGE_SECONDS, read_all, too_slow, with_grace

# Beside a page's own passages, a long snippet mostly repeats them.
_SNIPPET_BESIDE_CONTENT = 200


def add_content(
    context: CallContext, response: SearchResponse, also: Sequence[str] = ()
) -> SearchResponse:
    """Read each result's page, and add its passages or the reason why it was not read."""
    page_context = context.with_deadline(context.deadline.within(SLOW_PAGE_SECONDS))
    outcomes = read_all(
        [result.url for result in response.results], page_context, load, in_search=True
    )
    documents = [outcome.document for outcome in outcomes if isinstance(outcome, Loaded)]
    # The pages may have used up the deadline, and what was read should still be shown.
    ranking = with_grace(context.deadline, 1.0)
    try:
        selections = iter(select_across(documents, response.query, also, check=ranking.check))
    except TimeoutError:
        outcomes = [too_slow(context.settings.timeout, alone=False)] * len(outcomes)
    results, notices = [], list[Notice]()
    for result, outcome in zip(response.results, outcomes, strict=True):
        if isinstance(outcome, WsearchError):
            results.append(replace(result, content_error=outcome))
            continue
        snippet = clip(result.snippet, _SNIPPET_BESIDE_CONTENT)
        results.append(replace(result, snippet=snippet, document=next(selections)))
        own = [*outcome.notices, *coverage(outcome)]
        notices += [notice.about(f"Result {result.rank}") for notice in own]
    if results and all(result.content_error for result in results):
        notices.append(Notice("content", "None of the pages could be read."))
    warnings = list(dict.fromkeys(response.warnings + context.notices + notices))
    return fill_results(
        replace(response, results=results, warnings=warnings, cost_usd=context.cost)
    )
