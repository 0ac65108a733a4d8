"""Running one search or one fetch, and printing it."""

from typing import TYPE_CHECKING

from ..models.requests import FetchRequest, SearchRequest
from ..models.responses import Response, SearchResponse
from ..output import terminal
from .printing import Printer

if TYPE_CHECKING:
    from ..models.last_search import LastSearch


def show_search(request: SearchRequest, printer: Printer) -> "tuple[LastSearch | None, Response]":
    """Search and print. Return what a terminal remembers of it, and what was printed."""
    is_remembered = request.after or terminal.is_terminal()
    session = (terminal.session_id() or "") if is_remembered else None
    response = printer.run(request, "" if request.dry_run else "Searching...", session)
    printer.print(response)
    return response.place if isinstance(response, SearchResponse) else None, response


def show_pages(request: FetchRequest, printer: Printer) -> None:
    response = printer.run(request, "Reading...")
    printer.print(response)
    was_cut = any(notice.code == "truncated" for notice in response.warnings)
    # Someone who saves the output to a file does not see its last line.
    is_unseen = terminal.is_file() and not terminal.streams_are_joined()
    if was_cut and is_unseen and request.max_tokens is None:
        terminal.tell("warning: The file is incomplete. Use -o FILE.md or --max-tokens 0 for all.")
