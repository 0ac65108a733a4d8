"""`wsearch usage`."""

from typing import Annotated

from ... import reports, validate
from ...output import terminal
from ...output.json import to_json
from ...output.reports import usage_view
from .. import options as o

app = o.new_app()


@app.command()
def usage(
    days: Annotated[
        str | None, o.value_option("N", "The last N days, in place of this month.")
    ] = None,
    as_json: o.AsJson = False,
) -> None:
    """Show calls, cache hits, cost and the budget left."""
    span = None if days is None else validate.checked(validate.integer(1, 36500), days, "days")
    report = reports.spending(span)
    if as_json:
        return terminal.write(to_json(report), utf8=True)
    for notice in report["warnings"]:
        terminal.tell(f"warning: {notice['message']}")
    return terminal.write(usage_view(report, drawn=terminal.is_terminal()))
