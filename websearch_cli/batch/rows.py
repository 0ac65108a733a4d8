"""What a batch gives for one line, and the columns that hold it."""

import time
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..errors import WsearchError
from ..keywords.keyword_list import Line
from ..models.requests import FetchRequest, QuestionsRequest, Request, SearchRequest
from ..models.responses import Notice, Page, Plan, QuestionsResponse, SearchResponse
from ..output.csv import QUESTION_COLUMNS, SEARCH_COLUMNS
from ..settings.loading import Settings

Outcome = SearchResponse | QuestionsResponse | Page | Plan | WsearchError

_PAGE_COLUMNS = ("line", "url", "final_url", "title", "published", "content", "error")
_RANKING_COLUMNS = ("position", "related_searches", "related_questions")
_CONTENT_COLUMNS = ("content", "content_error")
_DETAIL_COLUMNS = ("searched_at", "country", "language")


class Row(NamedTuple):
    """`line.text` is the query or URL as it may be shown, without secrets."""

    line: Line
    outcome: Outcome
    # What was spent on the line, even if it failed.
    cost_usd: float = 0.0
    # When and where it was searched, by column.
    details: Mapping[str, str | None] = {}
    # A page's warnings. A response holds its own.
    warnings: Sequence[Notice] = ()

    @property
    def error(self) -> WsearchError | None:
        return self.outcome if isinstance(self.outcome, WsearchError) else self.outcome.error

    @property
    def has_nothing(self) -> bool:
        """True for an error alone. A tree may have both an error and questions."""
        return bool(self.error) and not isinstance(self.outcome, QuestionsResponse)


class Columns(NamedTuple):
    """`own` starts with the line's number and its query or URL."""

    own: Sequence[str]
    # The input's other columns, or None if they are not kept.
    kept: Sequence[str] | None = None

    @property
    def names(self) -> list[str]:
        """Our columns and then the input's. A name that we use too gets `input_` before it."""
        names, kept = list(self.own), self.kept or ()
        taken = {name.casefold() for name in (*self.own, *kept)}
        for name in kept:
            if name.casefold() in self.own:
                while name.casefold() in taken:
                    name = f"input_{name}"
            names.append(name)
        return names

    @property
    def subject(self) -> str:
        """The JSON key that tells a file of this command from another's."""
        return {"rank": "results", "question": "questions"}.get(self.own[2], "content")

    def with_shorter_forms(self) -> Iterator["Columns"]:
        """Yield these columns, then those that earlier releases wrote, then those of stdout."""
        yield self
        for added in (_DETAIL_COLUMNS, _DETAIL_COLUMNS + _RANKING_COLUMNS):
            yield self._replace(own=tuple(name for name in self.own if name not in added))


def printed_columns(request: Request) -> tuple[str, ...]:
    return SEARCH_COLUMNS if isinstance(request, SearchRequest) else QUESTION_COLUMNS


def file_columns(request: Request) -> tuple[str, ...]:
    if isinstance(request, FetchRequest):
        return _PAGE_COLUMNS
    if isinstance(request, QuestionsRequest):
        return QUESTION_COLUMNS + _DETAIL_COLUMNS
    content = _CONTENT_COLUMNS if request.content else ()
    return SEARCH_COLUMNS + _RANKING_COLUMNS + content + _DETAIL_COLUMNS


def search_details(settings: Settings, request: Request, outcome: Outcome) -> dict[str, str | None]:
    """Return a row's `details`. A cached answer has the time when the provider gave it."""
    asked = outcome.searched_at if isinstance(outcome, SearchResponse | QuestionsResponse) else None
    is_within = isinstance(request, SearchRequest) and request.within
    return {
        "searched_at": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(asked)),
        "country": None if is_within else settings.country,
        "language": None if is_within else settings.language,
    }
