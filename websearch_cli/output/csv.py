"""CSV rows."""

import io
from collections.abc import Iterable, Sequence
from typing import Any

from ..errors import WsearchError
from ..models.responses import QuestionsResponse, SearchResponse

SEARCH_COLUMNS = (
    "line",
    "query",
    "rank",
    "title",
    "url",
    "domain",
    "snippet",
    "published",
    "provider",
    "error",
)


QUESTION_COLUMNS = (
    "line",
    "query",
    "question",
    "answer",
    "url",
    "source",
    "depth",
    "parent",
    "error",
)


def csv_header(columns: Sequence[str]) -> str:
    return _csv([columns])


def csv_rows(outcome: object, columns: Sequence[str], line: int, query: str) -> str:
    """At least one row, so that no input goes missing from a spreadsheet."""
    shared: dict[str, Any] = {"line": line, "query": query}
    rows: list[dict[str, Any]] = []
    if isinstance(outcome, SearchResponse):
        shared["provider"] = outcome.provider
        rows = [
            result.to_dict() | {"provider": ",".join(result.providers or [outcome.provider])}
            for result in outcome.results
        ]
    elif isinstance(outcome, QuestionsResponse):
        rows, outcome = [question._asdict() for question in outcome.questions], outcome.error
    if isinstance(outcome, WsearchError):
        rows.append({"error": f"{outcome.code}: {outcome.message}"})
    return _csv([_inert((shared | row).get(name)) for name in columns] for row in rows or [{}])


def _inert(cell: object) -> object:
    """A spreadsheet runs a cell that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell


def _csv(rows: Iterable[Sequence[object]]) -> str:
    import csv

    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(rows)
    return buffer.getvalue()
