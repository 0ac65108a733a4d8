"""`-o FILE`: checking the file before anything is paid for, and writing one response to it."""

import os
import tempfile
from pathlib import Path
from typing import NamedTuple

from ..batch.files import WorkbookRows, encoded, journal_of, replace_file
from ..batch.formats import Csv, JsonArray, JsonLines, Layout, ListFormat, Markdown
from ..dispatch import execute
from ..errors import WsearchError
from ..gateway.context import CallContext
from ..keywords.keyword_list import Line
from ..models.requests import FetchRequest, QuestionsRequest, Request, SearchRequest
from ..models.responses import QuestionsResponse, Response, SearchResponse
from ..output import markdown, svg, terminal
from ..output import text as plain
from ..output.csv import CONTENT_COLUMNS, PAGE_COLUMNS, QUESTION_COLUMNS, SEARCH_FILE_COLUMNS
from ..output.json import to_json
from .calls import open_call
from .options import SAFE_FORM, OutputTarget
from .printing import Printer, fail_if

LIST_FORMATS: dict[str, type[ListFormat]] = {
    ".csv": Csv,
    ".xlsx": WorkbookRows,
    ".jsonl": JsonLines,
    ".json": JsonArray,
    ".md": Markdown,
}
# What `--format` may say beside each extension. For `fetch`, text is Markdown.
_AGREEING = {".csv": ["csv"], ".jsonl": ["json"], ".json": ["json"], ".md": ["markdown", "text"]}


class Destination(NamedTuple):
    """A file that may be written. `name` is as it was typed; `path` has its links resolved."""

    name: str
    path: Path
    extension: str
    has_earlier_run: bool


def check_target(
    target: OutputTarget, request: Request, chosen: str | None, *, is_list: bool
) -> Destination:
    """Return the file to write, or raise a usage error. It changes nothing on disk."""
    name, extension = target.path, Path(target.path).suffix.lower()
    is_tree = isinstance(request, QuestionsRequest) and not is_list
    allowed = [*LIST_FORMATS, *[".svg"] * is_tree]
    if extension not in allowed:
        only = " (.svg is for the tree of one paa query)" * (extension == ".svg")
        message = f"-o takes a file that ends in {', '.join(allowed)}{only}, not '{name}'."
        raise WsearchError("usage", message, f"To search for these words, use {SAFE_FORM}")
    if chosen and chosen not in _AGREEING.get(extension, ()):
        message = f"--format {chosen} contradicts -o {name}."
        raise WsearchError("usage", message, "The extension names the format; drop the option.")
    if target.force and target.resume:
        raise WsearchError("usage", "--force and --resume cannot be used together.", "Drop one.")
    if target.resume and not is_list:
        message = "--resume continues a --batch, or a fetch."
        raise WsearchError("usage", message, "To replace the file, use --force.")
    path = Path(os.path.realpath(os.path.expanduser(name)))
    if problem := _unwritable(path):
        raise WsearchError("usage", f"Cannot write {name}: {problem}.", "Choose another path.")
    if path.exists() and not (target.force or target.resume):
        hint = f"Add --force to replace it{', or --resume to continue it' * is_list}."
        raise WsearchError("usage", f"{name} already exists.", hint)
    return Destination(name, path, extension, target.resume and path.exists())


def _unwritable(path: Path) -> str | None:
    try:
        # As long a name as the draft of a workbook's journal has.
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.tmp"):
            pass
        if path.exists() and not path.is_file():
            return "it is not a regular file"
    except OSError as error:
        return error.strerror
    return "it is read-only" if path.exists() and not os.access(path, os.W_OK) else None


def file_columns(request: Request) -> tuple[str, ...]:
    if isinstance(request, SearchRequest):
        return (*SEARCH_FILE_COLUMNS, *(CONTENT_COLUMNS if request.content else ()))
    return QUESTION_COLUMNS if isinstance(request, QuestionsRequest) else PAGE_COLUMNS


def warn_beside(destination: Destination, response: Response, place: str = "") -> None:
    """Print on stderr the warnings that the file does not hold."""
    is_json = destination.extension in (".json", ".jsonl")
    Printer("json" if is_json else "csv").warn(response, place)


def write_output(request: Request, target: OutputTarget, chosen: str | None, verbose: bool) -> None:
    """Run a `fetch`, or one query. A file is not touched until there is something to put in it."""
    is_fetch = isinstance(request, FetchRequest)
    destination = check_target(target, request, chosen, is_list=is_fetch)
    with open_call(request, verbose=verbose) as context:
        if isinstance(request, FetchRequest):
            from .page_file import save_pages

            save_pages(context, request, destination)
        elif request.dry_run:
            printer = Printer(chosen)
            printer.show(execute(context, request), printer.limit(context.settings))
        else:
            _save_query(context, request, destination)


def _save_query(
    context: CallContext, request: SearchRequest | QuestionsRequest, destination: Destination
) -> None:
    def save(response: SearchResponse | QuestionsResponse) -> None:
        replace_file(destination.path, _whole_file(response, request, destination.extension))
        if destination.extension == ".xlsx":
            journal_of(destination.path).unlink(missing_ok=True)

    def conclude(response: SearchResponse | QuestionsResponse) -> None:
        warn_beside(destination, response)
        terminal.tell(f"Wrote {destination.name} {plain.closing_line(response)}")
        fail_if(getattr(response, "error", None))

    if isinstance(request, QuestionsRequest):
        from .tree import grow_tree

        grow_tree(context, request, conclude, on_growth=save)
    else:
        terminal.status("Searching...")
        response = execute(context, request)
        assert isinstance(response, SearchResponse)
        save(response)
        conclude(response)


def _whole_file(
    response: SearchResponse | QuestionsResponse, request: Request, extension: str
) -> bytes:
    if extension == ".svg" and isinstance(response, QuestionsResponse):
        return encoded(svg.render(response))
    if extension in (".json", ".md"):
        return encoded(to_json(response) if extension == ".json" else markdown.render(response))
    form = LIST_FORMATS[extension](Layout(file_columns(request)))
    entries = [form.entry(Line(1, response.query), response)]
    return form.workbook(entries) if isinstance(form, WorkbookRows) else encoded(form.join(entries))
