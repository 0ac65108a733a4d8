"""`--batch` and `-o`, for `search`, `paa` and `fetch`."""

import gc
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from ..batch.destination import Destination, claim
from ..batch.files import FORMATS, ResultFile, WorkbookFile
from ..batch.rows import Columns, Row, printed_columns
from ..batch.run import Batch, in_order
from ..batch.single import ResponseFile
from ..client import Client
from ..errors import WsearchError
from ..keywords.keyword_list import Line, read_keyword_list
from ..models.requests import FetchRequest, QuestionsRequest, Request, SearchRequest
from ..models.responses import Page, QuestionsResponse, Response, SearchResponse
from ..output import terminal
from ..output import text as plain
from ..output.terminal.progress import Progress
from ..text import dollars, plural
from .batch_printer import BatchPrinter
from .closing import closing_with, holding_ctrl_c
from .list_options import ListSource, OutputTarget
from .options import read_bytes, search_hint
from .printing import Printer, fail_if, print_warnings
from .tree import grow_tree

# What `--format` may say beside each extension. For `fetch`, text is Markdown.
_AGREEING = {".csv": ["csv"], ".jsonl": ["json"], ".json": ["json"], ".md": ["markdown", "text"]}
# Files that are clearly meant for results. Any other `-o` may be part of an unquoted query.
_UNSUPPORTED = (".svg", ".png", ".jpg", ".pdf", ".html", ".txt", ".tsv", ".xls", ".ods", ".docx")


def run_batch(
    request: Request,
    source: ListSource | None,
    target: OutputTarget | None,
    chosen: str | None,
    verbose: bool,
) -> None:
    """Run a request for each line of a list, or write its response to a file, or both."""
    gc.enable()
    _check_formats(request, source, target, chosen)
    is_list, log = (
        bool(source) or isinstance(request, FetchRequest),
        terminal.tell if verbose else None,
    )
    with ExitStack() as stack:
        destination = stack.enter_context(claim(target.path)) if target else None
        if target and destination:
            _refuse_own_input(destination, request, source)
            _check_destination(destination, target, is_list=is_list)
        client = stack.enter_context(Client())
        if destination and not is_list:
            return _save_response(client, request, destination, Printer(chosen, verbose=verbose))
        context = stack.enter_context(client.call_context(request, log=log, caller="shell"))
        batch = Batch(context, request, _warn)
        lines, kept = _read_lines(batch, source)
        if target and destination:
            kind = WorkbookFile if destination.extension == ".xlsx" else ResultFile
            file = kind(destination, batch, lines, kept, _warn)
            if target.resume and destination.exists():
                file.resume()
                finished = f"{len(lines) - len(file.missing)} of {len(lines)}"
                terminal.tell(f"Resuming: {destination.name} holds {finished} already.")
            if not batch.is_dry_run:
                return _save_rows(client, batch, file)
            lines = file.missing
        # Only the flag: a standing limit for one search would strangle a long list.
        columns, limit = Columns(printed_columns(request), kept), request.max_tokens
        printer = BatchPrinter(Printer(chosen or "json"), columns, lines, limit)
        return _print_rows(client, batch, lines, printer)


def _check_formats(
    request: Request, source: ListSource | None, target: OutputTarget | None, chosen: str | None
) -> None:
    extension = Path(target.path).suffix.lower() if target else None
    is_prose = chosen in ("table", "text", "markdown") or extension == ".md"
    if source and source.keep_columns and is_prose:
        message = "--keep-columns needs a format with columns or keys."
        raise WsearchError("usage", message, "Use JSON, CSV or -o FILE.xlsx.")
    if not target:
        return
    is_one_tree = isinstance(request, QuestionsRequest) and not source
    allowed = [*FORMATS, ".svg"] if is_one_tree else list(FORMATS)
    if extension not in allowed:
        message = f"-o takes a file that ends in {', '.join(allowed)}, not '{target.path}'."
        hint = (
            ".svg is for the tree of one paa query." if extension == ".svg" else "Use one of those."
        )
        if isinstance(request, SearchRequest) and not source and extension not in _UNSUPPORTED:
            hint = search_hint([*request.query.split(), "-o", target.path])
        raise WsearchError("usage", message, hint)
    if chosen and chosen not in _AGREEING.get(extension, ()):
        message = f"--format {chosen} contradicts -o {target.path}."
        raise WsearchError("usage", message, "The extension names the format; drop the option.")


def _refuse_own_input(
    destination: Destination, request: Request, source: ListSource | None
) -> None:
    inputs = [source.path] if source else []
    if isinstance(request, FetchRequest):
        inputs = [file.path for file in request.files]
    for path in map(os.path.expanduser, inputs):
        with suppress(OSError):
            # Not by name: on macOS and Windows, list.csv is also List.csv.
            if destination.path.samefile(path):
                message = f"{destination.name} is the {'list' if source else 'input'} itself."
                raise WsearchError("usage", message, "Give -o another file.")


def _check_destination(destination: Destination, target: OutputTarget, *, is_list: bool) -> None:
    if target.resume and not is_list:
        message = "--resume continues a --batch, or a fetch."
        raise WsearchError("usage", message, "To replace the file, use --force.")
    if destination.exists() and not (target.force or target.resume):
        state = "already exists" if destination.path.exists() else "was begun and not finished"
        resuming = ", or --resume to continue it" if is_list else ""
        raise WsearchError(
            "usage", f"{target.path} {state}.", f"Add --force to replace it{resuming}."
        )


def _read_lines(batch: Batch, source: ListSource | None) -> tuple[list[Line], list[str] | None]:
    """Return the lines to run, and the names of the cells that they carry along, if they do."""
    if not source:
        assert isinstance(batch.request, FetchRequest)
        return [Line(number, url) for number, url in enumerate(batch.request.urls, 1)], None
    name = "Standard input" if source.path == "-" else source.path
    found = read_keyword_list(
        read_bytes(source.path),
        name,
        source.column,
        sheet=source.sheet,
        encoding=source.encoding,
        keep_columns=source.keep_columns,
    )
    for notice in found.notices:
        _warn(batch.context.redact(notice.message, "credentials").text)
    return batch.without_keys(found.lines), found.columns if source.keep_columns else None


def _print_rows(client: Client, batch: Batch, lines: Sequence[Line], printer: BatchPrinter) -> None:
    with closing_with(lambda: _summary(batch), client):
        with _running(batch, lines) as rows:
            for row in in_order(rows, lines):
                printer.show(row)
        fail_if(batch.failure() or printer.failure)


def _save_rows(client: Client, batch: Batch, file: ResultFile) -> None:
    is_pages, destination = isinstance(batch.request, FetchRequest), file.destination
    was_there, lines = destination.exists(), file.missing

    def summary() -> str:
        if not is_pages:
            return _summary(batch)
        return f"Wrote {destination.name}. {_summary(batch)}" if file.is_written else ""

    with closing_with(summary, client):
        with _running(batch, lines) as rows:
            for row in file.saving(rows):
                _warn_of(row, batch.request, destination)
        if not (failure := batch.failure()):
            return
        if was_there and not file.is_written:
            _warn(f"{destination.name} is as it was, since nothing succeeded.")
        if is_pages and not file.is_written:
            raise failure
        if not is_pages:
            advice = " Then --resume runs only the lines that failed." if file.is_written else ""
            fail_if(failure.replace(hint=failure.hint + advice))


@contextmanager
def _running(batch: Batch, lines: Sequence[Line]) -> Iterator[Iterator[Row]]:
    """Give the rows as they finish, with progress on a terminal. Ctrl-C ends them early."""
    progress, running = Progress(f"{batch.noun}s"), batch.run(lines)

    def rows() -> Iterator[Row]:
        progress.show(batch.totals)
        for row in running:
            yield row
            progress.show(batch.totals)

    batch.totals.expected = len(lines)
    with holding_ctrl_c(batch.cancel), closing(running):
        yield rows()


def _warn_of(row: Row, request: Request, destination: Destination) -> None:
    """Print the warnings that would otherwise go unseen."""
    for notice in row.warnings:
        _warn(notice.message)
    if isinstance(row.outcome, Page):
        if row.error and isinstance(request, FetchRequest) and len(request.urls) > 1:
            _warn(f"{row.line.text}: {row.error.message}")
        for line in plain.suggestion_lines(row.error) if row.error else ():
            terminal.tell(line)
    elif not isinstance(row.outcome, WsearchError) and not _holds_warnings(destination):
        print_warnings(row.outcome, f"line {row.line.number}: ")


def _save_response(
    client: Client, request: Request, destination: Destination, printer: Printer
) -> None:
    """Run one query. The file is not touched until there is something to put in it."""
    assert not isinstance(request, FetchRequest)
    if request.dry_run:
        return printer.print(client.run(request, display=printer.display()))
    file = ResponseFile(destination, client, request, _warn)

    def conclude(response: Response) -> None:
        assert isinstance(response, SearchResponse | QuestionsResponse)
        file.save(response)
        if not _holds_warnings(destination):
            print_warnings(response)
        terminal.tell(f"Wrote {destination.name} {plain.closing_line(response)}")
        fail_if(response.error)

    whole = printer.display()._replace(render=None)
    if isinstance(request, QuestionsRequest):
        return grow_tree(client, request, whole, conclude, on_growth=file.save)
    terminal.status("Searching...")
    return conclude(client.run(request, display=whole))


def _summary(batch: Batch) -> str:
    count, plans = plural(batch.totals.expected, batch.noun), batch.plans
    if not batch.is_dry_run:
        return f"{count}: {batch.totals}"
    most = dollars(sum(plan.cost_usd for plan in plans))
    first = dollars(sum(plan.first_cost_usd for plan in plans))
    requests = plural(sum(plan.requests for plan in plans), "request")
    if isinstance(batch.request, QuestionsRequest) and batch.request.depth > 1:
        requests = f"up to {requests}"
    fallback = f" with every fallback; {first} without" if first != most else ""
    return f"{count}, nothing sent: {requests}, at most {most}{fallback}"


def _holds_warnings(destination: Destination) -> bool:
    return destination.extension in (".json", ".jsonl")


def _warn(message: str) -> None:
    terminal.tell(f"warning: {message}")
