"""Fitting a response into a number of tokens, counted as four bytes each of what is printed."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from ..dispatch import worded
from ..errors import WsearchError
from ..messages import Caller, Message, Option
from ..models.requests import FetchRequest, QuestionsRequest, Request
from ..models.responses import (
    FetchResponse,
    Notice,
    Page,
    QuestionsResponse,
    Result,
    SearchResponse,
)
from ..text import BYTES_PER_TOKEN, clip, size_of, tokens_in

T = TypeVar("T")
Render = Callable[[Any], str]

DEFAULT_TOKENS = 5000
_SHORTEST_TITLE = 60
_LONG_PAGE_TOKENS = 2000
# Each part of a page must move the offset forward by something worth a call.
_SHORTEST_PART = 40
# What a real query, title and URL add to an empty response.
_SMALLEST_TEXT = 250


class TokenLimit(NamedTuple):
    """0 tokens is unbounded. Only a limit that the user has `chosen` may drop results."""

    tokens: int = 0
    chosen: bool = False
    # Whose options the warnings name.
    caller: Caller = "shell"

    @property
    def bytes(self) -> int:
        return self.tokens * BYTES_PER_TOKEN


class _Step(NamedTuple):
    """One way to shorten a response. A lower level gives shorter output."""

    shrink: Callable[[Any, int], Any]
    lowest: int
    highest: int


def limit_for(
    max_tokens: int | None, *, bounded_by_default: bool, caller: Caller = "shell"
) -> TokenLimit:
    if max_tokens is None:
        return TokenLimit(DEFAULT_TOKENS if bounded_by_default else 0, caller=caller)
    return TokenLimit(max_tokens, chosen=True, caller=caller)


def too_small(needed_bytes: int, what: str = "one result", *paid_for: object) -> WsearchError:
    """Return the error for a limit that is too small. It holds what was already paid for."""
    found = []
    for response in paid_for:
        if isinstance(response, SearchResponse) and response.cost_usd:
            found += [result.url for result in response.results]
        elif isinstance(response, QuestionsResponse) and response.cost_usd:
            found += [question.question for question in response.questions]
    hint = f"Allow at least {tokens_in(needed_bytes)}."
    message = Message(Option("max_tokens"), f" is too small for {what}.")
    return WsearchError("usage", message, hint).replace(paid_for=found)


def check_room(request: Request, render: Render, limit: TokenLimit) -> None:
    """Refuse before anything is paid for, if not even the smallest response would fit."""
    if not (limit.chosen and limit.tokens) or isinstance(request, FetchRequest) or request.dry_run:
        return
    smallest: object = SearchResponse("", "", [Result(1, "", "http://a.b", "")])
    if isinstance(request, QuestionsRequest):
        smallest = QuestionsResponse("", "")
    if limit.bytes < (needed := size_of(render(smallest))):
        raise too_small(needed + _SMALLEST_TEXT)


def fit(response: T, render: Render, limit: TokenLimit) -> T:
    """Shorten the response until its rendering fits, dropping the least useful parts first."""

    def fits(candidate: T) -> bool:
        return size_of(render(candidate)) <= limit.bytes

    if not limit.tokens or fits(response):
        return response
    whole, response = response, _mark(response, limit)
    for shrink, low, high in _steps(response, limit):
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
        return _without_offset_hint(best, limit)
    if limit.chosen:
        raise too_small(size_of(render(response)) + 8, "one result", whole)
    return response


def has_outline_to_offer(page: Page) -> bool:
    """Return True for a long page with headings that is being read in order."""
    selection = page.document
    if not selection or (page.tokens or 0) < _LONG_PAGE_TOKENS:
        return False
    from ..models.selection import Reading

    blocks = selection.document.blocks
    return isinstance(selection.chosen, Reading) and any(b.kind == "heading" for b in blocks)


def way_to_more(caller: Caller) -> str:
    """Return what to do for more of a response that has no offset to go on from."""
    if caller in ("tool", "mcp"):
        return "ask more narrowly"
    return worded(Message("raise ", Option("max_tokens")), caller)


def _cut_notice(response: FetchResponse, limit: TokenLimit, *, has_offset: bool) -> Notice:
    message = Message(f"Cut to fit; {way_to_more(limit.caller)} for more.")
    if has_offset:
        message = Message("Cut to fit. Pass next_offset as ", Option("offset"), " for more.")
    if any(map(has_outline_to_offer, response.pages)):
        message += Message(" ", Option("outline"), " lists the sections.")
    return Notice("truncated", worded(message, limit.caller))


def _mark(response: Any, limit: TokenLimit) -> Any:
    """Add the warning that the response was cut."""
    if isinstance(response, FetchResponse):
        notice = _cut_notice(response, limit, has_offset=True)
        return replace(response, warnings=[*response.warnings, notice])
    if isinstance(response, SearchResponse | QuestionsResponse):
        notice = Notice("truncated", f"Cut to fit; {way_to_more(limit.caller)} for more.")
        return replace(response, truncated=True, warnings=[*response.warnings, notice])
    return response


def _without_offset_hint(response: T, limit: TokenLimit) -> T:
    """Use the shorter warning if no page can be continued from an offset."""
    if not isinstance(response, FetchResponse) or any(p.next_offset for p in response.pages):
        return response
    notice = _cut_notice(response, limit, has_offset=False)
    response.warnings = [notice if n.code == notice.code else n for n in response.warnings]
    return response


def _steps(response: object, limit: TokenLimit) -> Iterator[_Step]:
    most = limit.bytes
    if isinstance(response, SearchResponse):
        if any(result.document for result in response.results):
            from ..document import fill_results

            yield _Step(fill_results, 0, most)
        yield _Step(_extra_snippets, 0, 10)
        yield _Step(_snippets, 0, most)
        yield _Step(_drop_related, 0, 8)
        yield _Step(_titles, _SHORTEST_TITLE, most)
        if limit.chosen:
            yield _Step(lambda r, count: replace(r, results=r.results[:count]), 1, response.count)
    elif isinstance(response, QuestionsResponse):
        yield _Step(_answers, 0, most)
        yield _Step(lambda r, count: replace(r, questions=r.questions[:count]), 1, response.count)
    elif isinstance(response, FetchResponse):
        from ..document import fill_pages

        yield _Step(fill_pages, _SHORTEST_PART, most)
        if limit.chosen and len(response.pages) > 1:
            yield _Step(partial(_first_pages, limit), 1, len(response.pages) - 1)


def _extra_snippets(response: SearchResponse, count: int) -> SearchResponse:
    results = [replace(r, extra_snippets=r.extra_snippets[:count]) for r in response.results]
    return replace(response, results=results)


def _snippets(response: SearchResponse, length: int) -> SearchResponse:
    results = [replace(r, snippet=clip(r.snippet, length)) for r in response.results]
    return replace(response, results=results, answer=clip(response.answer or "", length) or None)


def _drop_related(response: SearchResponse, count: int) -> SearchResponse:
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


def _first_pages(limit: TokenLimit, response: FetchResponse, count: int) -> FetchResponse:
    remedy = way_to_more(limit.caller)
    message = f"Only {count} of {len(response.pages)} pages fit; {remedy} for the rest."
    warnings = [*response.warnings, Notice("pages_dropped", message)]
    return replace(response, pages=response.pages[:count], warnings=warnings)
