"""Results and questions as Markdown. Web text is escaped, so it renders as the text that it is."""

import re
from collections.abc import Iterator, Sequence

from ..errors import WsearchError
from ..models.responses import FetchResponse, Question, QuestionsResponse, Result, SearchResponse
from ..text import one_line
from . import text as plain


def render(response: object, query: str | None = None) -> str:
    """Return a section headed by the query. An error has no query of its own, so give `query`."""
    match response:
        case SearchResponse():
            blocks = [*_search(response), escape(plain.closing_line(response))]
        case QuestionsResponse():
            tree = "\n".join(_questions(response.questions, None)) or plain.NO_QUESTIONS
            failure = [_error(response.error)] if response.error else []
            blocks = [tree, *failure, escape(plain.closing_line(response))]
        case WsearchError():
            blocks = [_error(response)]
        case FetchResponse():
            from ..extract.text.markdown_html import escape_tags

            return escape_tags(plain.render(response))
        case _:
            return plain.render(response)
    heading = escape(getattr(response, "query", "") if query is None else query)
    return "\n\n".join([f"## {heading}".rstrip(), *blocks]) + "\n"


def escape(text: str) -> str:
    """Return `text` on one line, with nothing that Markdown or GitHub would take for markup."""
    inline = r"[\\`*\[\]<>~|#$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])"
    escaped = re.sub(inline, r"\\\g<0>", one_line(text))
    # At the start of a line these open a list or a rule, or underline a heading.
    return re.sub(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))", r"\1\\", escaped)


def _link(text: str, url: str) -> str:
    target = re.sub(r"[\\()<>]|&(?=#?\w+;)", r"\\\g<0>", url)
    return f"[{escape(text) or escape(url)}]({target})"


def _error(error: WsearchError) -> str:
    return f"**Failed ({error.code}):** {escape(f'{error.message} {error.hint}')}"


def _search(response: SearchResponse) -> Iterator[str]:
    if response.corrected_query:
        yield f"**Corrected query:** {escape(response.corrected_query)}"
    if response.answer:
        yield f"**Answer:** {escape(response.answer)}"
    yield from (
        map(_result, response.results) if response.results else [plain.nothing_found(response)]
    )
    for title, related in (
        ("Related questions", response.related_questions),
        ("Related searches", response.related_searches),
    ):
        if related:
            yield f"### {title}"
            yield "\n".join(f"- {escape(text)}" for text in related)


def _result(result: Result) -> str:
    summary = " - ".join(filter(None, (result.published, result.snippet)))
    blocks = [_link(result.title, result.url), *map(escape, [summary, *result.extra_snippets])]
    if result.content:
        fence = "`" * max([2, *map(len, re.findall("`+", result.content))]) + "`"
        blocks.append(f"{fence}text\n{result.content}\n{fence}")
    elif result.content_error:
        blocks.append(f"Not read: {escape(result.content_error.message)}")
    marker = f"{result.rank}. "
    body = "\n\n".join(filter(None, blocks))
    return marker + re.sub(r"\n(?=.)", "\n" + " " * len(marker), body)


def _questions(questions: Sequence[Question], parent: str | None) -> Iterator[str]:
    for question in (q for q in questions if q.parent == parent):
        parts = (
            f"**{escape(question.question)}**",
            "(FAQ)" if question.source == "faq" else "",
            escape(question.answer or ""),
            f"({_link('source', question.url)})" if question.url else "",
        )
        yield "  " * (question.depth - 1) + "- " + " ".join(filter(None, parts))
        yield from _questions(questions, question.question)
