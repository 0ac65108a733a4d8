"""Growing one question tree, with progress on a terminal and totals at the end."""

from collections.abc import Callable
from contextlib import suppress

from ..dispatch import redact_response
from ..errors import WsearchError
from ..gateway.context import CallContext
from ..models.progress import Totals
from ..models.requests import QuestionsRequest
from ..models.responses import QuestionsResponse
from ..output import terminal
from ..output.terminal.progress import Progress
from ..searching.questions import explore
from ..text import plural
from .closing import closing_with


def grow_tree(
    context: CallContext,
    request: QuestionsRequest,
    conclude: Callable[[QuestionsResponse], object],
    on_growth: Callable[[QuestionsResponse], None] | None = None,
) -> None:
    """Give `on_growth` the tree after each request, and `conclude` the last, on Ctrl-C too."""
    totals, progress = Totals(), Progress("requests")
    tree = QuestionsResponse("", "")

    def summary() -> str:
        totals.cost_usd = context.total_cost
        is_worth_a_line = request.depth > 1 and totals.finished
        return f"{plural(totals.expected, 'request')}: {totals}" if is_worth_a_line else ""

    with closing_with(summary, context):
        try:
            terminal.status("Asking...")
            for tree in explore(context, request, totals):
                redact_response(tree, context.settings.secrets())
                if on_growth:
                    on_growth(tree)
                progress.show(totals, plural(tree.count, "question"))
        except KeyboardInterrupt:
            if tree.questions:
                with suppress(WsearchError):
                    conclude(tree)
            raise
        conclude(tree)
