"""Responses as rows and columns, and those as CSV."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..errors import WsearchError
from ..models.responses import Page, QuestionsResponse, Response, Result, SearchResponse
from .text import page_body

# Programs read these from stdout by position, so new columns go only into files.
SEARCH_COLUMNS = (
    *("line", "query", "rank", "title", "url", "domain"),
    *("snippet", "published", "provider", "error"),
)
QUESTION_COLUMNS = (
    *("line", "query", "question", "answer", "url"),
    *("source", "depth", "parent", "error"),
)


def table_rows(
    outcome: Response | Page | WsearchError, columns: Sequence[str], shared: Mapping[str, object]
) -> list[list[str]]:
    """Return at least one row, so that no input goes missing. Each holds the `shared` values."""
    rows: list[dict[str, Any]] = []
    if isinstance(outcome, SearchResponse):
        rows = [_result_row(result, outcome.provider) for result in outcome.results]
        rows = rows or [{"provider": outcome.provider, "error": _unsearched(outcome)}]
        rows[0]["related_searches"] = " | ".join(outcome.related_searches)
        rows[0]["related_questions"] = " | ".join(outcome.related_questions)
    elif isinstance(outcome, QuestionsResponse):
        rows = [question._asdict() for question in outcome.questions]
    elif isinstance(outcome, Page):
        shared = {**shared, **outcome.to_dict(), "content": page_body(outcome)}
    if error := outcome if isinstance(outcome, WsearchError) else outcome.error:
        rows.append({"error": _described(error)})
    values = (map({**shared, **row}.get, columns) for row in rows or [{}])
    return [["" if value is None else str(value) for value in row] for row in values]


def csv_header(columns: Sequence[str]) -> str:
    return to_csv([map(inert, columns)])


def csv_rows(
    outcome: Response | WsearchError, columns: Sequence[str], line: int, query: str
) -> str:
    rows = table_rows(outcome, columns, {"line": line, "query": query})
    return to_csv(map(inert, row) for row in rows)


def to_csv(rows: Iterable[Iterable[str]]) -> str:
    return "".join(",".join(map(_quoted, row)) + "\n" for row in rows)


def inert(cell: str) -> str:
    """Put ' before a cell that a spreadsheet would run as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _quoted(cell: str) -> str:
    """Unlike `csv`, also quote semicolons and tabs, at which some spreadsheets split."""
    return '"' + cell.replace('"', '""') + '"' if re.search(r'[",;\t\r\n]', cell) else cell


def _result_row(result: Result, provider: str) -> dict[str, Any]:
    return result.to_dict() | {
        "provider": ",".join(result.providers or [provider]),
        "content_error": result.content_error and _described(result.content_error),
    }


def _unsearched(response: SearchResponse) -> str | None:
    """A blank row means that there are no results, so it must say if part was not searched."""
    gaps = (notice for notice in response.warnings if notice.code == "site_incomplete")
    return next((f"{notice.code}: {notice.message}" for notice in gaps), None)


def _described(error: WsearchError) -> str:
    return f"{error.code}: {error.message}"
