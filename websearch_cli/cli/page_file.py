"""`fetch -o FILE`. Each page is written as soon as it has been read."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from ..batch.files import ListFile, encoded, replace_file
from ..batch.formats import Entry, JsonPages, Layout
from ..batch.workbook import CUT_MARK, fit_cell
from ..dispatch import execute
from ..errors import WsearchError, summarize
from ..fetching.addresses import shown_url
from ..fetching.fetch import MAX_URLS
from ..gateway.context import CallContext
from ..keywords.keyword_list import Line
from ..models.progress import Totals
from ..models.requests import FetchRequest
from ..models.responses import FetchResponse, Notice, Page
from ..net.threads import BackgroundTask
from ..output import terminal
from ..output import text as plain
from ..output.csv import PAGE_COLUMNS
from ..text import plural
from ..urls import with_scheme
from .closing import closing_with
from .output_file import LIST_FORMATS, Destination
from .resume import claim_file, finished_entries


def save_pages(context: CallContext, request: FetchRequest, destination: Destination) -> None:
    extension = destination.extension
    terminal.status("Reading...")
    is_one_document = len(request.urls) == 1 and extension == ".md"
    if (is_one_document and not destination.has_earlier_run) or len(request.urls) > MAX_URLS:
        return _save_document(context, request, destination)
    if is_one_document and _holds_page(
        destination, shown_url(context, with_scheme(request.urls[0]))
    ):
        return terminal.tell(f"Resuming: {destination.name} holds the page already.")

    def spellings(typed: str) -> Iterator[str]:
        yield shown_url(context, with_scheme(typed))

    form = (JsonPages if extension == ".json" else LIST_FORMATS[extension])(Layout(PAGE_COLUMNS))
    lines = [Line(number, url) for number, url in enumerate(request.urls, 1)]
    with claim_file(destination, form) as file:
        earlier = finished_entries(file, destination, lines, spellings)
        finished = {entry.line for entry in earlier}
        missing = [line for line in lines if line.number not in finished]
        return _PageRun(context, request, destination, file, earlier).read(missing)


def _holds_page(destination: Destination, url: str) -> bool:
    """Return True if `_save_document` wrote this page there, which it does whole or not at all."""
    header = destination.path.read_text("utf-8", "replace").partition("\n\n")[0]
    return header.startswith(("Title: ", "URL: ")) and f"URL: {url}" in header.split("\n")


def _save_document(context: CallContext, request: FetchRequest, destination: Destination) -> None:
    """Write one page as plain Markdown, without the comments that `--resume` needs."""
    response = _fetch(context, request)
    if response.error:
        raise response.error
    replace_file(destination.path, encoded(plain.render(response)))
    for notice in response.warnings:
        terminal.tell(f"warning: {notice.message}")
    terminal.tell(f"Wrote {destination.name}")


def _fetch(context: CallContext, request: FetchRequest) -> FetchResponse:
    response = execute(context, request)
    assert isinstance(response, FetchResponse)
    return response


class _PageRun:
    def __init__(
        self,
        context: CallContext,
        request: FetchRequest,
        destination: Destination,
        file: ListFile,
        earlier: list[Entry],
    ) -> None:
        self._context, self._request, self._destination = context, request, destination
        self._file, self._totals = file, Totals()
        # Held back until a page has been read, so that a failure does not replace a good file.
        self._waiting: list[Entry] | None = None if earlier else []
        if earlier:
            file.open(earlier)
        self._errors: list[WsearchError] = []
        self._warnings: list[Notice] = []
        self._lock = threading.Lock()

    def read(self, lines: Sequence[Line]) -> None:
        self._totals.expected = len(lines)
        # Fragments of one page go together, so that it is downloaded once.
        by_page: dict[str, list[Line]] = defaultdict(list)
        for line in lines:
            by_page[line.text.partition("#")[0]].append(line)
        with closing_with(self._summary, self._context):
            try:
                for task in [BackgroundTask(partial(self._read, g)) for g in by_page.values()]:
                    task.result()
            finally:
                self._close()
            if self._waiting is not None and self._errors:
                raise summarize(self._errors[0], len(lines), len(lines), "pages")

    def _summary(self) -> str:
        self._totals.cost_usd = self._context.total_cost
        counts = f"{plural(self._totals.expected, 'page')}: {self._totals}"
        return f"Wrote {self._destination.name}. {counts}" if self._waiting is None else ""

    def _read(self, lines: list[Line]) -> None:
        urls = tuple(line.text for line in lines)
        response = _fetch(self._context.subcall(), self._request._replace(urls=urls))
        place = f"{response.pages[0].url}: " * (len(urls) == 1 < len(self._request.urls))
        with self._lock:
            self._totals.cost_usd += response.cost_usd
            for code, message in response.warnings:
                self._warn(code, place + message)
            for line, page in zip(lines, response.pages, strict=True):
                self._add(line, page)

    def _add(self, line: Line, page: Page) -> None:
        entry = self._file.form.entry(Line(line.number, page.url), page)
        if page.error:
            self._errors.append(page.error)
            self._totals.failed += 1
            if len(self._request.urls) > 1:
                terminal.tell(f"warning: {page.url}: {page.error.message}")
        else:
            self._totals.done += 1
            self._totals.cached += page.cached
        if self._destination.extension == ".xlsx" and fit_cell(page.content or "").endswith(
            CUT_MARK
        ):
            self._warn("truncated", f"{page.url}: Cut to fit a cell. A .md file holds all of it.")
        if self._waiting is None:
            self._file.add(entry)
        elif page.error:
            self._waiting.append(entry)
        else:
            self._file.open([*self._waiting, entry])
            self._waiting = None

    def _warn(self, code: str, message: str) -> None:
        self._warnings.append(Notice(code, message))
        terminal.tell(f"warning: {message}")

    def _close(self) -> None:
        self._context.cancel()
        with self._lock:
            if self._waiting is not None:
                return
            if isinstance(self._file.form, JsonPages):
                warnings = [notice._asdict() for notice in self._warnings]
                cost = round(self._totals.cost_usd, 6)
                self._file.form.end_with({"warnings": warnings, "cost_usd": cost})
            self._file.close()
