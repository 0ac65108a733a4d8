"""Tables, trees and rendered pages for a terminal. Web text enters only as Text, never markup."""

import io
import os
import sys
from collections.abc import Iterator

from rich import box
from rich.console import Console, Group, RenderableType
from rich.rule import Rule
from rich.segment import Segment, Segments
from rich.style import Style
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from ..models.responses import FetchResponse, Page, QuestionsResponse, Result, SearchResponse
from ..models.selection import Selection
from ..text import clip, printable
from ..urls import http_url
from . import text as plain

_SNIPPET_CHARS = 320
_WIDEST = 120


def to_string(*parts: RenderableType) -> str:
    console = Console(
        file=io.TextIOWrapper(io.BytesIO(), encoding=sys.stdout.encoding),
        force_terminal=sys.stdout.isatty() and not os.environ.get("NO_COLOR"),
        markup=False,
        emoji=False,
        highlight=False,
    )
    segments = console.render(
        Group(*parts), console.options.update_width(min(console.width, _WIDEST))
    )
    # Cleaned last, because rendering can decode what was harmless in the source.
    cleaned = (Segment(printable(segment.text), segment.style) for segment in segments)
    with console.capture() as captured:
        console.print(Segments(cleaned))
    return "".join(line.rstrip(" ") + "\n" for line in captured.get().splitlines())


def render(response: object) -> str:
    match response:
        case SearchResponse():
            return to_string(*search_view(response))
        case QuestionsResponse():
            return to_string(_tree(response), Text(plain.closing_line(response), "dim"))
        case FetchResponse():
            return to_string(*(part for page in response.pages for part in _page(page)))
    return plain.render(response)


def search_view(response: SearchResponse) -> Iterator[RenderableType]:
    if response.corrected_query:
        yield Text.assemble(("Corrected query: ", "yellow"), response.corrected_query)
    if response.answer:
        yield Text.assemble(("Answer: ", "bold green"), clip(response.answer, 2 * _SNIPPET_CHARS))
    table = Table(box=box.ROUNDED, show_lines=True, border_style="dim", expand=True)
    table.add_column("#", justify="right", style="dim", no_wrap=True)
    table.add_column(Text(clip(response.query, 100)), overflow="fold", ratio=1)
    for result in response.results:
        table.add_row(str(result.rank), Group(*_result(result)))
    yield table if response.results else Text(plain.NO_RESULTS)
    if response.related_questions:
        yield Text("Related questions", "bold")
        yield from (Text(f"  {question}") for question in response.related_questions)
    yield Text(plain.closing_line(response), "dim")


def _link(url: str) -> Text:
    return Text.assemble((url, Style(color="cyan", link=url)), overflow="fold")


def _result(result: Result) -> Iterator[RenderableType]:
    yield Text(result.title, "bold")
    yield _link(result.url)
    facts = " ".join(filter(None, (result.published, "+".join(result.providers or ()))))
    if facts or result.snippet:
        yield Text.assemble((facts and f"{facts}  ", "green"), clip(result.snippet, _SNIPPET_CHARS))
    if result.content:
        yield Rule(style="dim")
        yield _content(result.content, result.document)
    elif result.content_error:
        yield Text(f"Not read: {result.content_error.message}", "yellow")


def _tree(response: QuestionsResponse) -> RenderableType:
    if not response.questions:
        return Text(plain.NO_QUESTIONS)
    nodes: dict[str | None, Tree] = {None: Tree(Text(response.query, "bold"), guide_style="dim")}
    for question in response.questions:
        label = [
            Text.assemble(
                (question.question, "bold"), (" (FAQ)" * (question.source == "faq"), "dim")
            )
        ]
        if question.answer:
            label.append(Text(clip(question.answer, _SNIPPET_CHARS)))
        if question.url:
            label.append(_link(question.url))
        nodes[question.question] = nodes[question.parent].add(Group(*label))
    return nodes[None]


def _page(page: Page) -> Iterator[RenderableType]:
    if page.error:
        yield Text(page.url, overflow="fold")
        yield Text(f"{page.error.message} {page.error.hint}", "yellow")
        return
    if page.title:
        yield Text(page.title, "bold")
    yield _link(page.final_url or page.url)
    yield Rule(style="dim")
    if page.links is not None or page.outline is not None:
        yield Text(plain.page_body(page), overflow="fold")
    else:
        yield _content(page.content or "", page.document)
    yield Text(plain.continuation(page), "dim")


def _content(text: str, selection: Selection | None) -> RenderableType:
    if not (selection and selection.document.source in ("html", "markdown", "site")):
        return Text(text, overflow="fold")  # Markdown would reflow a source file into nonsense.
    from markdown_it import MarkdownIt
    from rich.markdown import Markdown

    # Rich's own parser would drop `Vec<T>` as HTML, and decode entities to hidden characters.
    parser = (
        MarkdownIt("commonmark", {"html": False})
        .enable(["table", "strikethrough"])
        .disable("entity")
    )
    parser.validateLink = lambda url: bool(http_url(url))  # type: ignore[method-assign]
    parser.normalizeLinkText = lambda link: link  # type: ignore[method-assign]
    view = Markdown("", code_theme="ansi_dark")
    view.parsed = parser.parse(text)
    return view
