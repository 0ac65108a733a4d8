"""Fitting a response into a number of tokens, counted as four bytes each of what is printed."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from ..errors import WsearchError
from ..models.responses import FetchResponse, Notice, QuestionsResponse, SearchResponse
from ..text import clip

T = TypeVar("T")
Render = Callable[[Any], str]

BYTES_PER_TOKEN = 4
DEFAULT_TOKENS = 5000
_SHORTEST_TITLE = 60
# Each part of a page must move the offset forward by something worth a call.
_SHORTEST_PART = 40


class Budget(NamedTuple):
    """0 tokens is unbounded. Only a budget that the user has `chosen` may drop results."""

    tokens: int = 0
    chosen: bool = False

    @property
    def bytes(self) -> int:
        return self.tokens * BYTES_PER_TOKEN


class _Step(NamedTuple):
    """One way to give way: `shrink(response, level)` is smaller at a lower level."""

    shrink: Callable[[Any, int], Any]
    lowest: int
    highest: int


def budget_for(max_tokens: int | None, *, bounded_by_default: bool) -> Budget:
    if max_tokens is None:
        return Budget(DEFAULT_TOKENS if bounded_by_default else 0)
    return Budget(max_tokens, chosen=True)


def size_of(text: str) -> int:
    return len(text.encode(errors="replace"))


def too_small(needed_bytes: int, what: str = "one result") -> WsearchError:
    needed = -(-needed_bytes // BYTES_PER_TOKEN)
    return WsearchError(
        "usage",
        f"--max-tokens is too small for {what}.",
        f"Allow at least {needed}, or 0 for no limit.",
    )


def require_room(render: Render, budget: Budget, smallest: object) -> None:
    """Refuse before anything is paid for, if not even the smallest response would fit."""
    if budget.chosen and 0 < budget.bytes < (needed := size_of(render(smallest))):
        raise too_small(needed + 250)


def fit(response: T, render: Render, budget: Budget) -> T:
    def fits(candidate: T) -> bool:
        return size_of(render(candidate)) <= budget.bytes

    if not budget.tokens or fits(response):
        return response
    response = _mark(response, budget)
    for shrink, low, high in _steps(response, budget):
        best: T = shrink(response, low)
        if not fits(best):
            response = best
            continue
        while low < high:
            level = (low + high + 1) // 2
            if fits(candidate := shrink(response, level)):
                best, low = candidate, level
            else:
                high = level - 1
        return best
    if budget.chosen:
        raise too_small(size_of(render(response)) + 8)
    return response


def _mark(response: Any, budget: Budget) -> Any:
    if isinstance(response, FetchResponse):
        message = "Cut to fit. Continue from next_offset with --offset, or raise --max-tokens."
        return replace(response, warnings=[*response.warnings, Notice("truncated", message)])
    if isinstance(response, SearchResponse | QuestionsResponse):
        notice = Notice("truncated", f"Cut to {budget.tokens} tokens; raise --max-tokens for more.")
        return replace(response, truncated=True, warnings=[*response.warnings, notice])
    return response


def _steps(response: object, budget: Budget) -> Iterator[_Step]:
    most = budget.bytes
    if isinstance(response, SearchResponse):
        if any(result.document for result in response.results):
            from ..pages.selection import fill_results

            yield _Step(fill_results, 0, most)
        yield _Step(_extra_snippets, 0, 10)
        yield _Step(_snippets, 0, most)
        yield _Step(_trimmings, 0, 8)
        yield _Step(_titles, _SHORTEST_TITLE, most)
        if budget.chosen:
            yield _Step(lambda r, count: replace(r, results=r.results[:count]), 1, response.count)
    elif isinstance(response, QuestionsResponse):
        yield _Step(_answers, 0, most)
        yield _Step(lambda r, count: replace(r, questions=r.questions[:count]), 1, response.count)
    elif isinstance(response, FetchResponse):
        from ..pages.selection import fill_pages

        yield _Step(fill_pages, _SHORTEST_PART, most)
        if budget.chosen and len(response.pages) > 1:
            yield _Step(_first_pages, 1, len(response.pages) - 1)


def _extra_snippets(response: SearchResponse, count: int) -> SearchResponse:
    results = [replace(r, extra_snippets=r.extra_snippets[:count]) for r in response.results]
    return replace(response, results=results)


def _snippets(response: SearchResponse, length: int) -> SearchResponse:
    results = [replace(r, snippet=clip(r.snippet, length)) for r in response.results]
    return replace(response, results=results, answer=clip(response.answer or "", length) or None)


def _trimmings(response: SearchResponse, count: int) -> SearchResponse:
    return replace(
        response,
        related_questions=response.related_questions[:count],
        related_searches=response.related_searches[:count],
        corrected_query=response.corrected_query if count else None,
    )


def _titles(response: SearchResponse, length: int) -> SearchResponse:
    return replace(
        response, results=[replace(r, title=clip(r.title, length)) for r in response.results]
    )


def _answers(response: QuestionsResponse, length: int) -> QuestionsResponse:
    questions = [
        q._replace(answer=clip(q.answer or "", length) or None) for q in response.questions
    ]
    return replace(response, questions=questions)


def _first_pages(response: FetchResponse, count: int) -> FetchResponse:
    message = f"Only {count} of {len(response.pages)} pages fit; raise --max-tokens for the rest."
    warnings = [*response.warnings, Notice("pages_dropped", message)]
    return replace(response, pages=response.pages[:count], warnings=warnings)
