"""Compact text, for a model or a pipe."""

import re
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
from .fit import has_outline_to_offer

NO_RESULTS = "No results."
NO_QUESTIONS = "No questions for this query."
# The lines that wsearch writes around pages and results. A page that has one is printed quoted.
_OWN_LINE = (
    r"(?m)^(?:(?:Title|URL|Published|Answer|Corrected query|warning|error(?: \(\w++\))?|hint): "
    r"|\[(?:Cut|Only|Each line|\d++ more not run|[\w,-]{1,200}, (?:cached|\$))"
    r"|(?:Search results|Fetched page|Related questions:|No results\.|(?:Call|Line) \d++[ :]))"
    r"|^[^\S\n]++(?:URL: |\[Cut )|^   https?://|^---\n++\S{1,20}: "
)


def render(response: object, *, in_tool: bool = False) -> str:
    match response:
        case SearchResponse():
            lines = list(_search(response))
        case QuestionsResponse():
            lines = [
                *(list(_questions(response.questions, None)) or [NO_QUESTIONS]),
                closing_line(response),
            ]
        case FetchResponse():
            several = len(response.pages) > 1
            dropped = [f"[{n.message}]" for n in response.warnings if n.code == "pages_dropped"]
            lines = [
                "\n\n---\n\n".join(
                    [*(_page(page, in_tool, several) for page in response.pages), *dropped]
                )
            ]
        case Plan():
            lines = [
                f"query: {response.query}",
                f"provider: {response.provider}",
                f"cost: at most {dollars(response.cost_usd)}{_first_cost(response)}",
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
    """Return the warnings that text and tables do not already show."""
    warnings: list[Notice] = getattr(response, "warnings", [])
    return [n for n in warnings if n.code not in ("truncated", "pages_dropped", "partial")]


def continuation(page: Page, in_tool: bool = False) -> str:
    """Return the line that says how to get the rest of a page that was cut."""
    if page.next_offset is not None:
        option = "offset=" if in_tool else "--offset "
        offer = ""
        if has_outline_to_offer(page):
            outline = "outline=true" if in_tool else "--outline"
            offer = f" The page has {page.tokens} tokens; {outline} lists its sections."
        return f"[Cut to fit.{offer} For the rest, repeat the call with {option}{page.next_offset}]"
    remedy = "ask more narrowly" if in_tool else "raise --max-tokens"
    return f"[Cut to fit; {remedy} for more.]" if page.truncated else ""


def _first_cost(plan: Plan) -> str:
    if plan.first_cost_usd == plan.cost_usd:
        return ""
    return f" with every fallback; {dollars(plan.first_cost_usd)} if {plan.provider} answers"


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
        yield quoted(result.content)
    elif result.content_error:
        yield f"   (not read: {result.content_error.message})"


def _questions(questions: Sequence[Question], parent: str | None) -> Iterator[str]:
    for number, question in enumerate((q for q in questions if q.parent == parent), 1):
        indent = "   " * (question.depth - 1)
        yield f"{indent}{number}. {question.question}"
        yield from (f"{indent}   {text}" for text in (question.answer, question.url) if text)
        yield from _questions(questions, question.question)


def page_body(page: Page) -> str:
    """Return a page's content, or the lines of a site map."""
    if page.links is None:
        return (page.content or "").strip("\n")
    return "\n".join(f"- {link.url} {link.title}".rstrip() for link in page.links) or "No pages."


def quoted(text: str) -> str:
    """Start each line with `>`, which no line of wsearch's own does."""
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))


def _page(page: Page, in_tool: bool, among_others: bool) -> str:
    if page.error:
        return f"URL: {page.url}\n{render(page.error).rstrip()}"
    facts = {"Title": page.title, "URL": page.final_url, "Published": page.published}
    head = "\n".join(f"{name}: {value}" for name, value in facts.items() if value)
    body = page_body(page)
    if re.search(_OWN_LINE, body) or (among_others and "---" in body.split("\n")):
        head, body = f"{head}\n[Each line of the page is quoted with >]", quoted(body)
    return "\n\n".join(filter(None, (head, body, continuation(page, in_tool))))
