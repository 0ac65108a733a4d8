"""Pages for a terminal. A page's own text stands behind a gutter, and wsearch's does not."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.padding import Padding
from rich.segment import Segment, Segments
from rich.style import Style
from rich.table import Table
from rich.text import Text

from ...models.responses import Page, SiteLink
from ...models.selection import OutlineEntry, Selection
from ...text import clip, one_line, plural, printable
from .. import text as plain
from .code import code_rows, held_by, placeholder
from .screen import GUTTER_WIDTH, gutter, is_styled, new_console, to_string, wrap

# Past any of these, text is shown as it is: laying it out would take seconds.
MOST_RENDERED_CHARS = 200_000
MOST_RENDERED_LINES = 5000
LONGEST_RENDERED_LINE = 10_000
UNRENDERED = "[Shown unrendered: too large or too deeply nested to lay out.]"
MATCH = Style(color="magenta", bold=True)
_LONGEST_TITLE = 300


class Guttered:
    """Draws a page's text with the gutter before each row, and `words` highlighted."""

    def __init__(self, body: RenderableType | str, words: re.Pattern[str] | None = None) -> None:
        self._body, self._words = body, words

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width = max(options.max_width - GUTTER_WIDTH, 2)
        if isinstance(self._body, str):
            rows = [[Segment(row)] for row in wrap(self._body, width)]
        else:
            rows = console.render_lines(self._body, options.update_width(width), pad=False)
        shown = [index for index, row in enumerate(rows) if any(s.text.strip() for s in row)]
        mark = Segment(gutter(options), Style(dim=True))
        for row in rows[shown[0] : shown[-1] + 1] if shown else ():
            held = held_by(row)
            own = [segment for segment in row if not held or segment is not held[0]]
            # Beside code, a row may still hold its list item's number.
            if not held or any(segment.text.strip() for segment in own):
                yield Segments([mark, *self._highlighted(own), Segment.line()])
            for code_row in code_rows(console, options, *held[1:]) if held else ():
                yield Segments([*code_row, Segment.line()])

    def _highlighted(self, row: Sequence[Segment]) -> Iterator[Segment]:
        for text, style, _ in row:
            for index, part in enumerate(self._words.split(text) if self._words else [text]):
                yield Segment(part, MATCH + style if index % 2 else style)


def link(url: str, shown: str | None = None) -> Text:
    return Text.assemble((shown or url, Style(color="cyan", link=url)), overflow="fold")


def hanging(lead: Text, rest: RenderableType) -> Table:
    """Put `rest` beside `lead`, so that none of its rows starts a line of the screen."""
    grid = Table.grid(padding=(0, 1))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    grid.add_row(lead, rest)
    return grid


def content_view(text: str, selection: Selection | None) -> RenderableType | None:
    """Return the text laid out, or None if it is too large for that."""
    if _is_too_large(text):
        return None
    if not selection:
        return Text(printable(text))
    text = _with_plain_anchors(printable(text), selection)
    if selection.document.syntax == "markdown":
        from .markdown import rendered

        return rendered(text, hyperlinks=is_styled())
    # Markdown would reflow a source file or plain text into nonsense.
    return placeholder(text, "text")


def _with_plain_anchors(text: str, selection: Selection) -> str:
    """Show a passage's `{#anchor}` as a URL ends, without the braces."""
    anchors = {anchor for block in selection.document.blocks for anchor in block.anchors}

    def unbraced(mark: re.Match[str]) -> str:
        is_ours = mark[1] in anchors or re.fullmatch(r"L\d+|page=\d+", mark[1])
        return f" #{mark[1]}" if is_ours else mark[0]

    return re.sub(r"(?m) \{#([^\s{}]+)\}$", unbraced, text)


def render_page(page: Page) -> str:
    address = hanging(Text("URL", "dim"), link(page.final_url or page.url))
    if page.error:
        cause = Text(f"{page.error.message} {page.error.hint}")
        similar = Group(cause, *map(Text, plain.suggestion_lines(page.error)))
        return to_string(address, hanging(Text("Not read:", "yellow"), similar))
    head: list[RenderableType] = [address]
    if facts := ", ".join(_facts(page)):
        head.append(Text(facts, "dim"))
    text = plain.page_body(page)
    title = clip(one_line(page.title or ""), _LONGEST_TITLE)
    if title and text.partition("\n")[0].lstrip("# ") != title:
        head += [Guttered(Text(title, "bold")), Text(gutter(new_console().options), "dim")]
    view, notes = _view(page, text), [plain.continuation(page)]
    if view is None:
        notes.insert(0, UNRENDERED)
    closing = [Text(note, "dim") for note in notes if note]
    if view is not None:
        return to_string(*head, Guttered(view), *closing)
    console = new_console()
    mark = gutter(console.options)
    rows = wrap(text, console.width - GUTTER_WIDTH)
    return f"{to_string(*head)}{mark}" + f"\n{mark}".join(rows) + f"\n{to_string(*closing)}"


def _facts(page: Page) -> Iterator[str]:
    if page.published:
        yield f"Published {page.published}"
    if age := plain.age_of(page.fetched_at):
        yield f"Fetched {age}"
    if page.links is not None:
        yield f"Site map of {plural(len(page.links), 'page')}"
    if page.outline is not None:
        yield "Outline (sizes in tokens; read a part with --section)"
    if page.via and page.via not in ("http", "file"):
        yield f"Read through {page.via}"


def _view(page: Page, text: str) -> RenderableType | None:
    if _is_too_large(text):
        return None
    if page.links:
        return _site_map(page.links)
    if page.outline:
        # The lines after the entries say how many headings were left out.
        return Group(_outline(page.outline), *map(Text, text.split("\n")[len(page.outline) :]))
    return content_view(text, page.document)


def _is_too_large(text: str) -> bool:
    return (
        len(text) > MOST_RENDERED_CHARS
        or text.count("\n") > MOST_RENDERED_LINES
        or max(map(len, text.split("\n"))) > LONGEST_RENDERED_LINE
    )


class _Listing:
    """Entries of a lead, a text and a detail. A detail that does not fit goes under its text."""

    def __init__(self, entries: Iterable[tuple[str, Text, Text]]) -> None:
        self._entries = list(entries)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for lead, text, detail in self._entries:
            row = Text.assemble((lead, "dim"), text, "  ", detail)
            if row.cell_len <= options.max_width:
                yield row
                continue
            indent = min(len(lead) + 2, options.max_width // 2)
            yield Text.assemble((lead, "dim"), text, overflow="fold")
            if detail:
                yield Padding.indent(detail, indent)


def _site_map(links: Sequence[SiteLink]) -> RenderableType:
    return _Listing(("", link(each.url), Text(each.title)) for each in links)


def _outline(entries: Sequence[OutlineEntry]) -> RenderableType:
    top = min(entry.level for entry in entries)
    size_width = max(len(f"{entry.tokens:,}") for entry in entries)
    return _Listing(
        (
            f"{entry.tokens:>{size_width},}  {'  ' * min(entry.level - top, 5)}",
            Text(entry.title, "bold" if entry.level <= top + 1 else ""),
            Text(f"#{entry.id}", "cyan"),
        )
        for entry in entries
    )
