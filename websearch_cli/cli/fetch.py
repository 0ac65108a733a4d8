"""`wsearch fetch`."""

import gc
from typing import Annotated

import typer

from ..errors import WsearchError
from ..fetching import fetch as reading
from ..gateway.session import Session
from ..output import terminal
from . import options as o
from .emit import Printer, chosen_format, verbose_log

app = o.new_app()


@app.command()
def fetch(
    urls: Annotated[list[str], typer.Argument(metavar="URL...", help="Public http(s) pages.")],
    query: Annotated[
        str | None, o.valued("TEXT", "Keep only the passages about this.", "-q", "--query")
    ] = None,
    offset: Annotated[
        str | None, o.valued("N", "Continue a long page from its next_offset.")
    ] = None,
    allow_private: o.AllowPrivate = False,
    sanitize: Annotated[
        bool | None,
        typer.Option(
            "--sanitize/--no-sanitize",
            help="Refuse, or fetch, a URL that holds a secret.",
            show_default=False,
        ),
    ] = None,
    keep: o.Keep = None,
    max_tokens: o.MaxTokens = None,
    no_cache: o.NoCache = False,
    timeout: o.Timeout = None,
    verbose: o.Verbose = False,
    output_format: Annotated[
        str | None, o.valued("table|text|json", "table is rendered Markdown.", "--format")
    ] = None,
    as_json: o.AsJson = False,
) -> None:
    """Read pages as Markdown.

    \b
    Examples:
      wsearch fetch https://docs.python.org/3/library/asyncio-task.html#timeouts
      wsearch fetch https://peps.python.org/pep-0008/ --query "line length"
    """
    gc.enable()
    if not any(":" in reading.with_scheme(url) for url in urls):
        raise WsearchError(
            "usage",
            "fetch needs URLs, such as https://example.org.",
            f"To search for these words, use {o.SAFE_FORM}",
        )
    printer = Printer(chosen_format(output_format, as_json, ("table", "text", "json")))
    settings = {
        "sanitize": sanitize,
        "fetch.allow_private": allow_private or None,
        "max_tokens": max_tokens,
        "timeout": timeout,
    }
    session = Session(settings, keep=keep or (), fresh=no_cache, log=verbose_log(verbose))
    terminal.status("Reading...")
    printer.show(reading.fetch(session, urls, query, offset), printer.budget(session))
