"""`wsearch search`, and the bare form."""

from functools import partial
from typing import Annotated

import typer

from ..errors import WsearchError
from ..gateway.session import Session
from ..models.responses import Result, SearchResponse
from ..output import terminal
from ..output.csv import SEARCH_COLUMNS
from ..output.fit import BYTES_PER_TOKEN, require_room, too_small
from ..searching import search as pipeline
from ..searching.query import Options, build_query
from ..searching.routing import for_search
from ..settings.loading import ARGUMENT
from . import options as o
from .emit import Printer, chosen_format, query_text, verbose_log

app = o.new_app()


@app.command()
def search(
    words: o.Words = None,
    num_results: Annotated[
        str | None, o.valued("N", "Most results, 1-20. Default 5.", "-n", "--num-results")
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
    freshness: Annotated[
        str | None, o.valued("day|week|month|year", "Or a range: 2026-01-01..2026-06-30.")
    ] = None,
    site: Annotated[list[str] | None, o.valued("DOMAIN", "Only these sites. Repeatable.")] = None,
    exclude_site: Annotated[
        list[str] | None, o.valued("DOMAIN", "Not these sites. Repeatable.")
    ] = None,
    news: Annotated[bool, typer.Option("--news", help="Search news.")] = False,
    safe: o.Safe = None,
    page: Annotated[str | None, o.valued("N", "The provider's own page of results.")] = None,
    content: Annotated[
        bool, typer.Option("--content", help="Read each page; keep the passages that answer.")
    ] = False,
    allow_private: o.AllowPrivate = False,
    sanitize: o.Sanitize = None,
    keep: o.Keep = None,
    max_tokens: o.MaxTokens = None,
    batch: o.BatchFile = None,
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
    chosen = chosen_format(output_format, as_json)
    settings = {
        "num_results": limit if num_results is None else num_results,
        "providers": provider,
        "country": country,
        "language": language,
        "safe": safe,
        "sanitize": sanitize,
        "fetch.allow_private": allow_private or None,
        "max_tokens": max_tokens,
        "timeout": timeout,
    }
    session = Session(
        settings, keep=keep or (), fresh=no_cache, batch=bool(batch), log=verbose_log(verbose)
    )
    options = Options(freshness, site or (), exclude_site or (), news, page, merge, content, raw)
    _refuse_clashes(options, chosen, bool(batch), dry_run)
    work = partial(pipeline.plan_search if dry_run else pipeline.search, session, options=options)
    if batch:
        from .batch import run_batch

        providers = for_search(session, build_query(session, options)[0], raw=False)
        return run_batch(
            session, providers, work, batch, words, Printer(chosen or "json", SEARCH_COLUMNS)
        )
    text = query_text(words)
    if raw and not dry_run:
        return _show_raw(session, pipeline.search(session, text, options))
    printer = Printer(chosen, SEARCH_COLUMNS)
    budget = printer.budget(session)
    if not dry_run:
        require_room(
            printer.render, budget, SearchResponse("", "", [Result(1, "", "http://a.b", "")])
        )
        terminal.status("Searching...")
    return printer.show(work(text), budget)


def _refuse_clashes(options: Options, chosen: str | None, batch: bool, dry_run: bool) -> None:
    clashes = {
        "--raw and --batch": options.raw and batch,
        "--raw and --content": options.raw and options.content,
        f"--raw and --format {chosen}": options.raw and chosen not in (None, "json"),
        "--content and --format csv": options.content and chosen == "csv",
        "--dry-run and --format csv": dry_run and chosen == "csv",
    }
    for pair, clash in clashes.items():
        if clash:
            raise WsearchError("usage", f"{pair} cannot be used together.", "Drop one of them.")


def _show_raw(session: Session, response: SearchResponse) -> None:
    tokens, source = session.settings.lookup("max_tokens")
    if tokens and source == ARGUMENT and len(response.raw) > tokens * BYTES_PER_TOKEN:
        raise too_small(len(response.raw), "the raw reply, which is never cut")
    Printer("raw").warn(response)
    # On a terminal the reply's own bytes could be obeyed as escape sequences.
    if terminal.is_terminal():
        from ..text import printable

        terminal.write(printable(response.raw.decode(errors="replace")) + "\n")
    else:
        terminal.write_bytes(response.raw)
