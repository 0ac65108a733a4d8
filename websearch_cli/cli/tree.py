"""Growing one question tree, with progress on a terminal and totals at the end."""

from collections.abc import Callable
from contextlib import suppress

from ..client import Client
from ..display import Display
from ..errors import WsearchError
from ..models.progress import Totals, Update
from ..models.requests import QuestionsRequest
from ..models.responses import QuestionsResponse, Response
from ..output import terminal
from ..output.terminal.progress import Progress
from ..text import plural
from .closing import closing_with


def grow_tree(
    client: Client,
    request: QuestionsRequest,
    display: Display,
    conclude: Callable[[Response], None],
    on_growth: Callable[[QuestionsResponse], None] | None = None,
) -> None:
    """Give `on_growth` the tree after each request, and `conclude` the last, on Ctrl-C too."""
    latest, progress = Update(Totals(), "requests"), Progress("requests")

    def on_progress(update: Update) -> None:
        nonlocal latest
        latest = update
        if isinstance(tree := update.so_far, QuestionsResponse):
            if on_growth:
                on_growth(tree)
            progress.show(update.totals, plural(tree.count, "question"))

    def summary() -> str:
        totals = latest.totals
        is_worth_a_line = request.depth > 1 and totals.finished
        return f"{plural(totals.expected, 'request')}: {totals}" if is_worth_a_line else ""

    with closing_with(summary, client):
        terminal.status("Asking...")
        try:
            response = client.run(request, display=display._replace(on_progress=on_progress))
        except KeyboardInterrupt:
            if latest.so_far:
                with suppress(WsearchError):
                    conclude(latest.so_far)
            raise
        conclude(response)
