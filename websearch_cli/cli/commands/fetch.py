"""`wsearch fetch`."""

import gc
from typing import Annotated

import typer

from ...dispatch import execute
from ...errors import WsearchError
from ...models.requests import FetchRequest
from ...output import terminal
from ...settings.table import READERS
from ...urls import with_scheme
from .. import options as o
from ..calls import open_call, request_from
from ..printing import NoPager, Printer, chosen_format
from ..routing import are_result_numbers

_FORMATS = ("table", "text", "json", "markdown")

app = o.new_app()


@app.command()
def fetch(
    urls: Annotated[
        list[str],
        typer.Argument(
            metavar="URL...", help="Public http(s) pages, or numbers from this terminal's search."
        ),
    ],
    query: Annotated[
        list[str] | None,
        o.value_option("TEXT", "Only the passages about this. Repeatable.", "-q", "--query"),
    ] = None,
    also: o.Also = None,
    find: Annotated[
        list[str] | None, o.value_option("TEXT", "Every place with this exact text. Repeatable.")
    ] = None,
    outline: Annotated[
        bool, typer.Option("--outline", help="List the headings, with anchors and sizes.")
    ] = False,
    section: Annotated[
        list[str] | None, o.value_option("ID", "Only this section, by anchor or title. Repeatable.")
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="All visible text, not only the main content.")
    ] = False,
    links: Annotated[
        bool | None,
        typer.Option(
            "--links/--no-links", help="Link targets. On, except in passages.", show_default=False
        ),
    ] = None,
    map: Annotated[
        bool, typer.Option("--map", help="List the site's pages, ranked by --query if given.")
    ] = False,
    render: Annotated[
        bool, typer.Option("--render", help="Run the page's JavaScript in an installed browser.")
    ] = False,
    via: Annotated[
        str | None, o.value_option("|".join(READERS), "Have this provider read the page.")
    ] = None,
    offset: Annotated[
        str | None, o.value_option("N", "Continue a long page from its next_offset.")
    ] = None,
    allow_private: o.AllowPrivate = None,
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
    output: o.Output = None,
    force: o.Force = False,
    resume: o.Resume = False,
    no_pager: NoPager = False,
    no_cache: o.NoCache = False,
    timeout: o.Timeout = None,
    verbose: o.Verbose = False,
    output_format: Annotated[
        str | None, o.value_option("|".join(_FORMATS), "table is rendered Markdown.", "--format")
    ] = None,
    as_json: o.AsJson = False,
) -> None:
    """Read pages as Markdown.

    \b
    Examples:
      wsearch fetch https://docs.python.org/3/library/asyncio-task.html#timeouts
      wsearch fetch https://peps.python.org/pep-0008/ --query "line length"
      wsearch fetch https://man.archlinux.org/man/bash.1 --find='<<<'
      wsearch fetch https://docs.python.org/3/ --map -q asyncio.gather
    """
    gc.enable()
    urls = _with_results(urls)
    if not any(":" in with_scheme(url) for url in urls):
        raise WsearchError(
            "usage",
            "fetch needs URLs, such as https://example.org.",
            f"To search for these words, use {o.SAFE_FORM}",
        )
    request = request_from(FetchRequest, locals())
    chosen = chosen_format(output_format, as_json, _FORMATS)
    if target := o.output_target(output, force, resume):
        from ..output_file import write_output

        return write_output(request, target, chosen, verbose)
    printer = Printer("text" if chosen == "markdown" else chosen, pager=not no_pager)
    return show_pages(request, printer, verbose)


def _with_results(words: list[str]) -> list[str]:
    """Replace result numbers with their URLs."""
    numbers = [word for word in words if are_result_numbers([word])]
    if not numbers:
        return words
    from ..results import recall, required, url_of

    last = required(recall(), "`fetch N`") if numbers == words else recall()
    return [url_of(last, word) if last and word in numbers else word for word in words]


def show_pages(request: FetchRequest, printer: Printer, verbose: bool) -> None:
    with open_call(request, verbose=verbose) as context:
        terminal.status("Reading...")
        limit = printer.limit(context.settings)
        shown = printer.show(execute(context, request), limit)
    was_cut = any(notice.code == "truncated" for notice in shown.warnings)
    if was_cut and not limit.chosen and terminal.is_file():
        advice = "To save all of it, use -o FILE.md or --max-tokens 0."
        terminal.tell(f"warning: The output was cut to {limit.tokens} tokens. {advice}")
