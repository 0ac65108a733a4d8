"""Compact text, for a model or a pipe."""

from collections.abc import Iterator, Sequence

from ..errors import WsearchError
from ..models.responses import (
    FetchResponse,
    Notice,
    Page,
    Plan,
    Question,
    QuestionsResponse,
    Result,
    SearchResponse,
)
from ..text import dollars

NO_RESULTS = "No results."
NO_QUESTIONS = "No questions for this query."


def render(response: object) -> str:
    match response:
        case SearchResponse():
            lines = list(_search(response))
        case QuestionsResponse():
            lines = [
                *(list(_questions(response.questions, None)) or [NO_QUESTIONS]),
                closing_line(response),
            ]
        case FetchResponse():
            dropped = [f"[{n.message}]" for n in response.warnings if n.code == "pages_dropped"]
            lines = ["\n\n---\n\n".join([*map(_page, response.pages), *dropped])]
        case Plan():
            lines = [
                f"query: {response.query}",
                f"provider: {response.provider}",
                f"cost: at most {dollars(response.cost_usd)}",
                *([f"redacted: {', '.join(response.redacted)}"] if response.redacted else []),
                "Nothing was sent.",
            ]
        case WsearchError():
            lines = [f"error ({response.code}): {response.message}", f"hint: {response.hint}"]
        case _:
            raise TypeError(type(response))
    return "\n".join(lines) + "\n"


def format_results(results: Sequence[Result]) -> str:
    spacious = any(result.content for result in results)
    return ("\n\n" if spacious else "\n").join("\n".join(_result(r)) for r in results) or NO_RESULTS


def closing_line(response: SearchResponse | QuestionsResponse) -> str:
    facts = [
        response.provider,
        *(["cached"] if response.cached else []),
        dollars(response.cost_usd),
    ]
    if response.redacted:
        facts.append(f"redacted: {' '.join(response.redacted)}")
    cut = [notice.message for notice in response.warnings if notice.code == "truncated"]
    return f"[{'. '.join([', '.join(facts), *cut])}]"


def notices_beside(response: object) -> list[Notice]:
    """The warnings that text and tables do not hold themselves."""
    warnings: list[Notice] = getattr(response, "warnings", [])
    return [n for n in warnings if n.code not in ("truncated", "pages_dropped", "partial")]


def continuation(page: Page) -> str:
    if page.next_offset is not None:
        return f"[Cut to fit. For the rest, fetch again with --offset {page.next_offset}]"
    return "[Cut to fit; raise --max-tokens for more.]" if page.truncated else ""


def _search(response: SearchResponse) -> Iterator[str]:
    if response.corrected_query:
        yield f"Corrected query: {response.corrected_query}"
    if response.answer:
        yield f"Answer: {response.answer}"
    yield format_results(response.results)
    if response.related_questions:
        yield "Related questions:"
        yield from (f"- {question}" for question in response.related_questions)
    yield closing_line(response)


def _result(result: Result) -> Iterator[str]:
    yield f"{result.rank}. {result.title}"
    yield f"   {result.url}"
    if summary := " - ".join(filter(None, (result.published, result.snippet))):
        yield f"   {summary}"
    yield from (f"   + {extra}" for extra in result.extra_snippets)
    if result.content:
        yield f"\n{result.content}"  # Not indented: that would change the code in it.
    elif result.content_error:
        yield f"   (not read: {result.content_error.message})"


def _questions(questions: Sequence[Question], parent: str | None) -> Iterator[str]:
    for number, question in enumerate((q for q in questions if q.parent == parent), 1):
        indent = "   " * (question.depth - 1)
        yield f"{indent}{number}. {question.question}"
        yield from (f"{indent}   {text}" for text in (question.answer, question.url) if text)
        yield from _questions(questions, question.question)


def _page(page: Page) -> str:
    if page.error:
        return f"URL: {page.url}\n{render(page.error).rstrip()}"
    title = f"Title: {page.title}\n" if page.title else ""
    parts = (f"{title}URL: {page.final_url}", (page.content or "").strip("\n"), continuation(page))
    return "\n\n".join(filter(None, parts))
