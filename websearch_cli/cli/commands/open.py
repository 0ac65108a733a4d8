"""`wsearch open N...`."""

from typing import Annotated

import typer

from ..options import new_app
from ..results import open_in_browser, recall, required, urls_of

app = new_app()


@app.command("open")
def open_results(numbers: Annotated[list[str], typer.Argument(metavar="N...")]) -> None:
    """Open results of this terminal's last search in the browser."""
    open_in_browser(urls_of(required(recall(), "`open N`"), numbers))
