"""Compact text, for a model or a pipe."""

import re
import time
from collections.abc import Iterator, Sequence
from datetime import datetime

from ..dispatch import worded
from ..errors import WsearchError
from ..messages import Caller, Message, Option
from ..models.responses import (
    FetchResponse,
    Notice,
    Page,
    Plan,
    Question,
    QuestionsResponse,
    Response,
    Result,
    SearchResponse,
)
from ..text import clip, dollars, one_line
from .fit import has_outline_to_offer, way_to_more

NO_RESULTS = "No results."
_LONGEST_QUERY_SHOWN = 120
NO_QUESTIONS = "No questions for this query."
# The lines that wsearch writes around pages and results. A page that has one is printed quoted.
_OWN_LINE = (
    r"(?m)^(?:(?:Title|URL|Published|Fetched|Answer|Corrected query|warning|hint): "
    r"|error(?: \(\w++\))?: |(?:Call|Line) \d++[ :]"
    r"|\[(?:Cut|Only|Each line|\d++ more not run|[\w,-]{1,200}, (?:cached|\$|read \d))"
    r"|(?:Search results|Fetched page|Similar pages:|Related questions:|No results\.))"
    r"|^[^\S\n]++(?:URL: |\[Cut )|^   https?://|^---\n++\S{1,20}: "
)


def render(response: object, *, caller: Caller = "shell") -> str:
    match response:
        case SearchResponse():
            lines = list(_search(response, caller))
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
                    [*(_page(page, caller, several) for page in response.pages), *dropped]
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
            lines += suggestion_lines(response)
        case _:
            raise TypeError(type(response))
    return "\n".join(lines) + "\n"


def format_results(results: Sequence[Result]) -> str:
    spacious = any(result.content for result in results)
    return ("\n\n" if spacious else "\n").join("\n".join(_result(r)) for r in results) or NO_RESULTS


def nothing_found(response: SearchResponse) -> str:
    """Return "No results." only if the whole of what was asked for has been searched."""
    is_partial = any(notice.code == "site_incomplete" for notice in response.warnings)
    return "Nothing in the part of the site that was searched." if is_partial else NO_RESULTS


def closing_line(response: SearchResponse | QuestionsResponse, *, with_query: bool = False) -> str:
    facts = [response.provider]
    if isinstance(response, SearchResponse) and response.coverage:
        facts.append(f"read {response.coverage.read} of {response.coverage.known} pages")
    if response.cached:
        facts.append("cached")
    if isinstance(response, SearchResponse):  # A result with content gives its own age.
        stamps = [r.fetched_at for r in response.results if r.fetched_at and not r.content]
        if age := age_of(min(stamps, default=None)):
            facts.append(f"fetched up to {age}")
    facts.append(dollars(response.cost_usd))
    if response.redacted:
        facts.append(f"redacted: {' '.join(response.redacted)}")
    if with_query:
        facts.append(f'for "{clip(one_line(response.query), _LONGEST_QUERY_SHOWN)}"')
    cut = [notice.message for notice in response.warnings if notice.code == "truncated"]
    return f"[{'. '.join([', '.join(facts), *cut])}]"


def notices_beside(response: Response) -> list[Notice]:
    """Return the warnings that text and tables do not already show."""
    shown = ("truncated", "pages_dropped", "partial")
    return [notice for notice in response.warnings if notice.code not in shown]


def suggestion_lines(error: WsearchError) -> list[str]:
    lines = [f"- {url} {title}".rstrip() for url, title in error.suggestions]
    return ["Similar pages:", *lines] if lines else []


def age_of(fetched_at: str | None) -> str | None:
    """Return how long ago a page was fetched, if that is a minute or more."""
    seconds = time.time() - datetime.fromisoformat(fetched_at).timestamp() if fetched_at else 0
    minutes = int(seconds // 60)
    if minutes < 1:
        return None
    if minutes < 120:
        return f"{minutes} min ago"
    return f"{minutes // 60} h ago" if minutes < 48 * 60 else f"{minutes // 1440} days ago"


def continuation(page: Page, caller: Caller = "shell") -> str:
    """Return the line that says how to get the rest of a page that was cut."""
    if page.next_offset is None:
        return f"[Cut to fit; {way_to_more(caller)} for more.]" if page.truncated else ""
    if not page.truncated:
        offset = Option("offset", page.next_offset)
        return worded(Message("[Only this part is shown. To read on, add ", offset, "]"), caller)
    line = Message("[Cut to fit.")
    if has_outline_to_offer(page):
        size = f" The page has {page.tokens} tokens; "
        line += Message(size, Option("outline", True), " lists its sections.")
    line += Message(" For the rest, repeat the call with ", Option("offset", page.next_offset), "]")
    return worded(line, caller)


def _first_cost(plan: Plan) -> str:
    if plan.first_cost_usd == plan.cost_usd:
        return ""
    return f" with every fallback; {dollars(plan.first_cost_usd)} if {plan.provider} answers"


def _search(response: SearchResponse, caller: Caller) -> Iterator[str]:
    if response.corrected_query:
        yield f"Corrected query: {response.corrected_query}"
    if response.answer:
        yield f"Answer: {response.answer}"
    yield format_results(response.results) if response.results else nothing_found(response)
    if response.related_questions:
        yield "Related questions:"
        yield from (f"- {question}" for question in response.related_questions)
    # A marker's block names the query in its heading.
    yield closing_line(response, with_query=caller == "shell")


def _result(result: Result) -> Iterator[str]:
    yield f"{result.rank}. {result.title}"
    yield f"   {result.url}"
    if summary := " - ".join(filter(None, (result.published, result.snippet))):
        yield f"   {summary}"
    yield from (f"   + {extra}" for extra in result.extra_snippets)
    if result.content and (age := age_of(result.fetched_at)):
        yield f"   (fetched {age})"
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


def _page(page: Page, caller: Caller, among_others: bool) -> str:
    if page.error:
        return f"URL: {page.url}\n{render(page.error).rstrip()}"
    facts = {"Title": page.title, "URL": page.final_url, "Published": page.published}
    if age := age_of(page.fetched_at):
        facts["Fetched"] = worded(
            Message(age, "; ", Option("no_cache", True), " asks again"), caller
        )
    head = "\n".join(f"{name}: {value}" for name, value in facts.items() if value)
    body = page_body(page)
    if re.search(_OWN_LINE, body) or (among_others and "---" in body.split("\n")):
        head, body = f"{head}\n[Each line of the page is quoted with >]", quoted(body)
    return "\n\n".join(filter(None, (head, body, continuation(page, caller))))
