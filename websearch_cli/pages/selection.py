"""Choosing what to show of pages within an allowance of characters."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..models.passages import Document, Passage
from ..models.responses import FetchResponse, SearchResponse
from .document import cut_point, excerpt

GAP = "[…]"
# A shorter piece of a passage says too little to be worth its place.
_SHORTEST_PIECE = 120


def fill_pages(response: FetchResponse, allowance: int | None = None) -> FetchResponse:
    shown = _select([page.document for page in response.pages if page.document], allowance)
    pages = [replace(page, **next(shown)) if page.document else page for page in response.pages]
    return replace(response, pages=pages)


def fill_results(response: SearchResponse, allowance: int | None = None) -> SearchResponse:
    shown = _select([result.document for result in response.results if result.document], allowance)
    results = [
        replace(result, content=next(shown)["content"]) if result.document else result
        for result in response.results
    ]
    return replace(response, results=results)


def _select(documents: Sequence[Document], allowance: int | None) -> Iterator[dict[str, Any]]:
    """Ranked documents share the allowance, best passage first; the others get it each."""
    for document, passages in zip(documents, _choose(documents, allowance), strict=True):
        if document.passages is not None:
            yield {
                "content": _join(document, passages),
                "truncated": tuple(passages) != document.passages,
            }
            continue
        size = len(document.text)
        end = size if allowance is None else cut_point(document, document.start, allowance)
        yield {
            "content": excerpt(document, document.start, end),
            "truncated": end < size,
            "next_offset": end if end < size else None,
        }


def _choose(documents: Sequence[Document], allowance: int | None) -> list[list[Passage]]:
    if allowance is None:
        return [list(document.passages or ()) for document in documents]
    chosen: list[list[Passage]] = [[] for _ in documents]
    ranked = sorted((p.rank, n, p) for n, doc in enumerate(documents) for p in doc.passages or ())
    for _, number, passage in ranked:
        shown = {line for other in chosen[number] for line in other.headings}
        overhead = sum(len(line) + 2 for line in passage.headings if line not in shown)
        room = allowance - overhead
        if passage.end - passage.start > room:
            if room < _SHORTEST_PIECE:
                continue
            passage = passage._replace(end=cut_point(documents[number], passage.start, room))
        chosen[number].append(passage)
        allowance = room - (passage.end - passage.start)
    return [sorted(passages) for passages in chosen]


def _table_header(document: Document, start: int) -> str:
    """Rows from the middle of a table mean nothing without it."""
    text = document.text
    if not (document.is_markdown and text.startswith("|\n|", max(0, start - 2))):
        return ""
    top = text.rfind("\n\n", 0, start) + 1
    header = re.match(r"\n?(\|.*\n\|[ :|-]+\n)", text[top : min(start, top + 1000)])
    return header[1] if header else ""


def _join(document: Document, passages: Sequence[Passage]) -> str:
    """The passages in page order under their headings, with each gap marked."""
    runs: list[Passage] = []
    for passage in passages:
        if runs and runs[-1].end == passage.start:
            runs[-1] = runs[-1]._replace(end=passage.end)
        else:
            runs.append(passage)
    parts: list[str] = []
    position, shown = 0, tuple[str, ...]()
    for run in runs:
        new_headings = [line for line in run.headings if line not in shown]
        skipped = document.text[position : run.start]
        if len(skipped) > 2000 or set(skipped.split("\n")) - {"", *new_headings}:
            parts.append(GAP)
        body = _table_header(document, run.start) + excerpt(document, run.start, run.end)
        parts += [*new_headings, body.strip("\n").rstrip()]
        position, shown = run.end, run.headings
    if runs and document.text[position:].strip():
        parts.append(GAP)
    return "\n\n".join(parts)
