"""`wsearch usage`."""

from typing import Annotated

from ..gateway.session import Session
from ..output import terminal
from ..output.json import to_json
from ..output.reports import usage_view
from ..settings import values
from ..settings.loading import checked
from ..usage import spending as reports
from . import options as o

app = o.new_app()


@app.command()
def usage(
    days: Annotated[str | None, o.valued("N", "The last N days, in place of this month.")] = None,
    as_json: o.AsJson = False,
) -> None:
    """Show calls, cache hits, cost and the budget left."""
    span = None if days is None else checked(values.whole(1, 36500), days, "days")
    report = reports.usage(Session(), span)
    if as_json:
        return terminal.write(to_json(report), utf8=True)
    for notice in report["warnings"]:
        terminal.tell(f"warning: {notice['message']}")
    return terminal.write(usage_view(report, drawn=terminal.is_terminal()))
