"""`wsearch search`, and the bare form."""

from typing import Annotated, cast

import typer

from ..dispatch import execute
from ..errors import WsearchError
from ..models.requests import SearchRequest
from ..models.responses import Result, SearchResponse
from ..output import terminal
from ..output.fit import BYTES_PER_TOKEN, require_room, too_small
from ..text import printable
from . import options as o
from .calls import open_call, query_text, request_from
from .emit import Printer, chosen_format

app = o.new_app()


@app.command()
def search(
    words: o.Words = None,
    num_results: Annotated[
        str | None, o.value_option("N", "Most results, 1-20. Default 5.", "-n", "--num-results")
    ] = None,
    limit: Annotated[
        str | None, typer.Option("--limit", "--count", "--max-results", hidden=True)
    ] = None,
    provider: o.Providers = None,
    merge: Annotated[
        bool, typer.Option("--merge", help="Ask all providers at once and fuse the rankings.")
    ] = False,
    country: o.Country = None,
    language: o.Language = None,
    location: o.Location = None,
    freshness: Annotated[
        str | None, o.value_option("day|week|month|year", "Or a range: 2026-01-01..2026-06-30.")
    ] = None,
    site: Annotated[
        list[str] | None, o.value_option("DOMAIN", "Only these sites. Repeatable.")
    ] = None,
    exclude_site: Annotated[
        list[str] | None, o.value_option("DOMAIN", "Not these sites. Repeatable.")
    ] = None,
    news: Annotated[bool, typer.Option("--news", help="Search news.")] = False,
    safe: o.Safe = None,
    page: Annotated[str | None, o.value_option("N", "The provider's own page of results.")] = None,
    content: Annotated[
        bool, typer.Option("--content", help="Read each page; keep the passages that answer.")
    ] = False,
    allow_private: o.AllowPrivate = None,
    sanitize: o.Sanitize = None,
    keep: o.Keep = None,
    max_tokens: o.MaxTokens = None,
    batch: o.BatchFile = None,
    column: o.Column = None,
    keep_columns: o.KeepColumns = False,
    output: o.Output = None,
    force: o.Force = False,
    resume: o.Resume = False,
    dry_run: o.DryRun = False,
    no_cache: o.NoCache = False,
    timeout: o.Timeout = None,
    verbose: o.Verbose = False,
    output_format: o.Format = None,
    as_json: o.AsJson = False,
    raw: Annotated[bool, typer.Option("--raw", help="Print the provider's own JSON.")] = False,
) -> None:
    """Search the web or the news.

    \b
    Examples:
      wsearch search -n 3 --freshness week -- "python release"
      wsearch search --content --max-tokens 1500 -- "asyncio gather return_exceptions"
      wsearch search --batch keywords.csv --format csv > results.csv
    """
    num_results = limit if num_results is None else num_results
    request = request_from(SearchRequest, locals(), query=query_text(words))
    chosen = chosen_format(output_format, as_json)
    source, target = (
        o.list_source(batch, column, keep_columns, words),
        o.output_target(output, force, resume),
    )
    _refuse_clashes(request, chosen, bool(source), bool(target))
    if source:
        from .batch import run_batch

        return run_batch(request, source, target, chosen, verbose)
    if target:
        from .output_file import write_output

        return write_output(request, target, chosen, verbose)
    with open_call(request, verbose=verbose) as context:
        if raw and not dry_run:
            return _show_raw(request, cast(SearchResponse, execute(context, request)))
        printer = Printer(chosen)
        token_limit = printer.limit(context.settings)
        if not dry_run:
            smallest = SearchResponse("", "", [Result(1, "", "http://a.b", "")])
            require_room(printer.render, token_limit, smallest)
            terminal.status("Searching...")
        printer.show(execute(context, request), token_limit)
    return None


def _refuse_clashes(request: SearchRequest, chosen: str | None, batch: bool, to_file: bool) -> None:
    clashes = {
        "--raw and --batch": request.raw and batch,
        "--raw and -o": request.raw and to_file,
        "--raw and --content": request.raw and request.content,
        f"--raw and --format {chosen}": request.raw and chosen not in (None, "json"),
        "--content and --format csv": request.content and chosen == "csv",
        "--dry-run and --format csv": request.dry_run and chosen == "csv",
    }
    for pair, clash in clashes.items():
        if clash:
            raise WsearchError("usage", f"{pair} cannot be used together.", "Drop one of them.")


def _show_raw(request: SearchRequest, response: SearchResponse) -> None:
    if request.max_tokens and len(response.raw) > request.max_tokens * BYTES_PER_TOKEN:
        raise too_small(len(response.raw), "the raw reply, which is never cut", response)
    Printer("raw").warn(response)
    # On a terminal the reply's own bytes could be obeyed as escape sequences.
    if terminal.is_terminal():
        terminal.write(printable(response.raw.decode(errors="replace")) + "\n")
    else:
        terminal.write_bytes(response.raw)
