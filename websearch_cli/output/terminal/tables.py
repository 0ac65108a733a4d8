"""Tables and trees for a terminal. Web text enters only as Text, never as markup."""

import re
from collections.abc import Iterator

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from ...models.responses import FetchResponse, QuestionsResponse, Result, SearchResponse
from ...text import clip, one_line
from .. import text as plain
from .pages import MATCH, Guttered, content_view, hanging, link, render_page
from .screen import to_string as to_string
from .screen import wrap

_ANSWER_CHARS = 320
# With its rule a result takes six rows, so that five fit a screen of 40.
_ROWS_PER_RESULT = 5
_ROWS_OF_ANSWER = 3
_MOST_HIGHLIGHTED_WORDS = 30
_COMMON_WORDS = "an and are can do does for from how in is it of on or the to vs what when why with"


def render(response: object) -> str:
    match response:
        case SearchResponse():
            return to_string(*search_view(response))
        case QuestionsResponse():
            return to_string(_tree(response), Text(plain.closing_line(response), "dim"))
        case FetchResponse():
            dropped = [f"[{n.message}]\n" for n in response.warnings if n.code == "pages_dropped"]
            return "\n".join([*map(render_page, response.pages), *dropped])
    return plain.render(response)


def search_view(response: SearchResponse) -> Iterator[RenderableType]:
    words = query_words(f"{response.query} {response.corrected_query or ''}")
    if response.corrected_query:
        yield hanging(Text("Corrected query:", "yellow"), _Clipped(response.corrected_query, 2))
    if response.answer:
        yield hanging(Text("Answer:", "bold green"), _Clipped(response.answer, _ROWS_OF_ANSWER))
    table = Table(
        box=box.ROUNDED, show_header=False, show_lines=True, border_style="dim", expand=True
    )
    table.add_column(justify="right", style="bold", no_wrap=True)
    table.add_column(overflow="fold", ratio=1)
    for result in response.results:
        table.add_row(str(result.rank), _Cell(result, words))
    yield table if response.results else Text(plain.NO_RESULTS)
    if response.related_questions:
        questions = (_Clipped(question, 1) for question in response.related_questions)
        yield hanging(Text("Related questions:", "dim"), Group(*questions))
    yield Text(plain.closing_line(response), "dim")


def query_words(query: str) -> re.Pattern[str] | None:
    """Return a pattern, with one group, for the query's telling words and their near forms."""
    without_operators = re.sub(r"(?<!\S)-?(?:site|filetype|inurl):\S+", " ", query.lower())
    typed = dict.fromkeys(re.findall(r"\w[\w+#]*", without_operators))
    words = [word for word in typed if len(word) > 1 and word not in _COMMON_WORDS.split()]
    forms = []
    for word in sorted(words[:_MOST_HIGHLIGHTED_WORDS], key=len, reverse=True):
        if cell_len(word) > len(word):  # Chinese and Japanese have no spaces between words.
            forms.append(re.escape(word))
        else:
            stem = re.escape(word.removesuffix("s")) + r"[^\W_]{0,4}"
            forms.append(rf"(?<![^\W_]){stem if len(word) > 3 else re.escape(word)}(?![^\W_])")
    return re.compile(f"({'|'.join(forms)})", re.IGNORECASE) if forms else None


def _clipped(text: str, width: int, most_rows: int) -> list[str]:
    """Wrap the text, and end it with an ellipsis if it needs more rows."""
    rows = wrap(clip(one_line(text), 4 * width * most_rows), width)
    if len(rows) <= most_rows:
        return rows
    return [*rows[: most_rows - 1], wrap(rows[most_rows - 1], width - 1)[0] + "…"]


class _Clipped:
    def __init__(self, text: str, most_rows: int) -> None:
        self._text, self._most_rows = text, most_rows

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield from map(Text, _clipped(self._text, options.max_width, self._most_rows))


class _Cell:
    """A result. Its URL is whole; the title and the snippet share the rows that remain."""

    def __init__(self, result: Result, words: re.Pattern[str] | None) -> None:
        self._result, self._words = result, words

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        result, width = self._result, options.max_width
        spare = _ROWS_PER_RESULT - len(wrap(result.url, width))
        title = _clipped(result.title, width, 2 if spare > 3 else 1)
        yield self._highlighted(title, "bold")
        yield link(result.url)
        facts = " ".join(filter(None, (result.published, "+".join(result.providers or ()))))
        if summary := " · ".join(filter(None, (facts, result.snippet))):
            snippet = self._highlighted(_clipped(summary, width, max(spare - len(title), 1)))
            snippet.stylize("not bold green", 0, len(facts))
            yield snippet
        if result.content:
            view = content_view(result.content, result.document)
            yield Text()
            yield Guttered(result.content if view is None else view, self._words)
        elif result.content_error:
            yield Text(f"Not read: {result.content_error.message}", "yellow")

    def _highlighted(self, rows: list[str], style: str = "") -> Text:
        text = Text("\n".join(rows), style)
        for match in self._words.finditer(text.plain) if self._words else ():
            text.stylize(MATCH, *match.span())
        return text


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
            label.append(Text(clip(question.answer, _ANSWER_CHARS)))
        if question.url:
            label.append(link(question.url))
        nodes[question.question] = nodes[question.parent].add(Group(*label))
    return nodes[None]
