"""Responses as rows and columns, and those as CSV."""

import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

from ..errors import WsearchError
from ..models.responses import Page, QuestionsResponse, Result, SearchResponse
from ..text import printable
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
SEARCH_FILE_COLUMNS = (*SEARCH_COLUMNS, "position", "related_searches", "related_questions")
CONTENT_COLUMNS = ("content", "content_error")
PAGE_COLUMNS = ("line", "url", "final_url", "title", "published", "content", "error")


def table_rows(
    outcome: object, columns: Sequence[str], line: int, query: str, cells: Sequence[str] = ()
) -> list[list[str]]:
    """Return at least one row, so that no input goes missing. Each ends with `cells`."""
    shared: dict[str, Any] = {"line": line, "query": query}
    rows: list[dict[str, Any]] = []
    error = outcome if isinstance(outcome, WsearchError) else getattr(outcome, "error", None)
    if isinstance(outcome, SearchResponse):
        shared["provider"] = outcome.provider
        rows = [_result_row(result, outcome.provider) for result in outcome.results] or [{}]
        rows[0]["related_searches"] = " | ".join(outcome.related_searches)
        rows[0]["related_questions"] = " | ".join(outcome.related_questions)
    elif isinstance(outcome, QuestionsResponse):
        rows = [question._asdict() for question in outcome.questions]
    elif isinstance(outcome, Page):
        shared |= outcome.to_dict() | {"url": query, "content": page_body(outcome)}
    if error:
        rows.append({"error": _described(error)})
    kept = [printable(cell) for cell in cells]
    values = (map((shared | row).get, columns) for row in rows or [{}])
    return [["" if value is None else str(value) for value in row] + kept for row in values]


def with_kept_columns(columns: Sequence[str], kept: Sequence[str]) -> list[str]:
    """Return our columns and then the input's. A name that we use too gets `input_` before it."""
    taken = {name.casefold() for name in (*columns, *kept)}
    names = list(columns)
    for name in kept:
        if name.casefold() in columns:
            while name.casefold() in taken:
                name = f"input_{name}"
        names.append(name)
    return names


def csv_header(columns: Sequence[str]) -> str:
    return to_csv([map(inert, columns)])


def csv_rows(
    outcome: object, columns: Sequence[str], line: int, query: str, cells: Sequence[str] = ()
) -> str:
    rows = table_rows(outcome, columns, line, query, cells)
    own = len(columns)
    return to_csv([*map(inert, row[:own]), *map(_inert_unless_figure, row[own:])] for row in rows)


def to_csv(rows: Iterable[Iterable[str]]) -> str:
    import csv

    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(rows)
    return buffer.getvalue()


def inert(cell: str) -> str:
    """Put ' before a cell that a spreadsheet would run as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _inert_unless_figure(cell: str) -> str:
    return cell if re.fullmatch(r"-\d[\d.,]*%?", cell) else inert(cell)


def _result_row(result: Result, provider: str) -> dict[str, Any]:
    return result.to_dict() | {
        "provider": ",".join(result.providers or [provider]),
        "content_error": result.content_error and _described(result.content_error),
    }


def _described(error: WsearchError) -> str:
    return f"{error.code}: {error.message}"
