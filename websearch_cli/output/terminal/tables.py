"""Tables and trees for a terminal. Web text enters only as Text, never as markup."""

import re
import shutil
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.text import Text
from rich.tree import Tree

from ...models.responses import FetchResponse, QuestionsResponse, Result, SearchResponse
from ...text import clip, one_line
from .. import text as plain
from .pages import MATCH, Guttered, content_view, link, render_page
from .screen import gutter, new_console, to_string, wrap

_ANSWER_CHARS = 320
# The line on what to do next, and the prompt.
_ROWS_BELOW = 2
_MOST_HIGHLIGHTED_WORDS = 30
_COMMON_WORDS = "an and are can do does for from how in is it of on or the to vs what when why with"


class _Spacing(NamedTuple):
    """The most rows that each part of the table may take."""

    title: int
    snippet: int
    answer: int
    related: int
    has_rules: bool


# From the roomiest to the tightest.
_SPACINGS = (
    _Spacing(title=2, snippet=3, answer=3, related=3, has_rules=True),
    _Spacing(title=1, snippet=2, answer=3, related=3, has_rules=True),
    _Spacing(title=1, snippet=1, answer=2, related=1, has_rules=True),
    _Spacing(title=1, snippet=1, answer=2, related=1, has_rules=False),
    _Spacing(title=1, snippet=1, answer=1, related=0, has_rules=False),
    _Spacing(title=1, snippet=0, answer=1, related=1, has_rules=False),
)


def render(response: object) -> str:
    match response:
        case SearchResponse():
            width, height = new_console().width, shutil.get_terminal_size().lines
            return to_string(*search_view(response, width, height))
        case QuestionsResponse():
            return to_string(_tree(response), Text(plain.closing_line(response), "dim"))
        case FetchResponse():
            dropped = [f"[{n.message}]\n" for n in response.warnings if n.code == "pages_dropped"]
            return "\n".join([*map(render_page, response.pages), *dropped])
    return plain.render(response)


def search_view(response: SearchResponse, width: int, height: int) -> Sequence[RenderableType]:
    """Return the roomiest table that fits the screen. If none does, the pager will show it."""
    if not any(result.content for result in response.results):
        warnings = (f"warning: {notice.message}" for notice in plain.notices_beside(response))
        room = height - _ROWS_BELOW - sum(len(line) // width + 1 for line in warnings)
        for spacing in _SPACINGS:
            if len(rows := list(_rows(response, width, spacing))) <= room:
                return rows
    return list(_rows(response, width, _SPACINGS[1]))


def _rows(response: SearchResponse, width: int, spacing: _Spacing) -> Iterator[RenderableType]:
    words = query_words(f"{response.query} {response.corrected_query or ''}")
    if response.corrected_query:
        yield from _labelled("Corrected query:", "yellow", [response.corrected_query], width, 1)
    if response.answer:
        yield from _labelled("Answer:", "bold green", [response.answer], width, spacing.answer)
    options, digits = new_console().options, len(str(max([0, *(r.rank for r in response.results)])))
    line, cross = "-+" if options.ascii_only else "─┼"
    for index, result in enumerate(response.results):
        if index and spacing.has_rules:
            yield Text(f"{line * (digits + 2)}{cross}".ljust(width, line), "dim")
        number = str(result.rank)
        for row in _cell(result, words, width - digits - 4, spacing):
            yield Text.assemble((f" {number:>{digits}} ", "bold"), (gutter(options), "dim"), row)
            number = ""
        if result.content:
            yield Guttered(content_view(result.content, result.document) or result.content, words)
    if not response.results:
        yield Text(plain.nothing_found(response))
    yield from _labelled("Related:", "dim", response.related_questions[: spacing.related], width, 1)
    closing = plain.closing_line(response, with_query=True)
    yield from _labelled("", "dim", [closing], width, 4)


def _labelled(
    label: str, style: str, texts: Sequence[str], width: int, most: int
) -> Iterator[Text]:
    """Yield up to `most` rows of each text beside the label, so that none starts a line."""
    lead, indent = f"{label} ".lstrip(), max(len(label) + 1, 1)
    for text in texts:
        for row in _clipped(text, width - indent, most):
            yield Text.assemble((lead, style), (row, "" if label else style))
            lead = " " * indent


def _cell(
    result: Result, words: re.Pattern[str] | None, width: int, spacing: _Spacing
) -> list[Text]:
    """Return a result's rows. Its URL is whole."""
    rows = [
        _highlighted(row, words, "bold") for row in _clipped(result.title, width, spacing.title)
    ]
    rows += [link(result.url, part) for part in wrap(result.url, width)]
    age = result.content and plain.age_of(result.fetched_at)
    known = (result.published, "+".join(result.providers or ()), age and f"fetched {age}")
    facts = " ".join(filter(None, known))
    if spacing.snippet and (summary := " · ".join(filter(None, (facts, result.snippet)))):
        snippet = [_highlighted(row, words) for row in _clipped(summary, width, spacing.snippet)]
        snippet[0].stylize("not bold green", 0, len(facts))
        rows += snippet
    if result.content_error:
        rows += [Text(row, "yellow") for row in wrap(f"Not read: {result.content_error}", width)]
    return rows


def _highlighted(row: str, words: re.Pattern[str] | None, style: str = "") -> Text:
    text = Text(row, style)
    for match in words.finditer(text.plain) if words else ():
        text.stylize(MATCH, *match.span())
    return text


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


def _tree(response: QuestionsResponse) -> RenderableType:
    if not response.questions:
        return Text(plain.NO_QUESTIONS)
    nodes: dict[str | None, Tree] = {None: Tree(Text(response.query, "bold"), guide_style="dim")}
    for question in response.questions:
        source = " (FAQ)" if question.source == "faq" else ""
        label = [Text.assemble((question.question, "bold"), (source, "dim"))]
        if question.answer:
            label.append(Text(clip(question.answer, _ANSWER_CHARS)))
        if question.url:
            label.append(link(question.url))
        nodes[question.question] = nodes[question.parent].add(Group(*label))
    return nodes[None]
