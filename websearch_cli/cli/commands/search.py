"""`wsearch search`, and the bare form."""

from collections.abc import Mapping
from typing import Annotated, cast

import typer

from ...errors import WsearchError
from ...models.requests import SearchRequest, parse_request
from ...models.responses import SearchResponse
from ...output import terminal
from ...output.fit import too_small
from ...text import BYTES_PER_TOKEN, printable
from .. import list_options as lists
from .. import options as o
from ..printing import NoPager, Printer, chosen_format
from ..showing import show_search

# The options that do not change which results a search has.
_FREE_WITH_NEXT = ("num_results", "allow_private", "max_tokens", "no_cache", "timeout")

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
        list[str] | None, o.value_option("SITE", "Only this domain or path. Repeatable.")
    ] = None,
    exclude_site: Annotated[
        list[str] | None, o.value_option("SITE", "Not this domain or path. Repeatable.")
    ] = None,
    news: Annotated[bool, typer.Option("--news", help="Search news.")] = False,
    safe: o.Safe = None,
    page: Annotated[str | None, o.value_option("N", "The provider's own page of results.")] = None,
    following: Annotated[
        bool, typer.Option("--next", help="Show more results of this terminal's last search.")
    ] = False,
    interactive: Annotated[
        bool, typer.Option("-i", "--interactive", help="Then prompt to open, read or see more.")
    ] = False,
    no_pager: NoPager = False,
    content: Annotated[
        bool, typer.Option("--content", help="Read each page; keep the passages that answer.")
    ] = False,
    also: o.Also = None,
    within: Annotated[
        list[str] | None,
        o.value_option("URL", "Search the pages under this URL, with no provider."),
    ] = None,
    max_requests: Annotated[
        str | None, o.value_option("N", "Most pages that --within downloads. Default 100.")
    ] = None,
    allow_private: o.AllowPrivate = None,
    sanitize: o.Sanitize = None,
    keep: o.Keep = None,
    max_tokens: o.MaxTokens = None,
    batch: lists.BatchFile = None,
    column: lists.Column = None,
    sheet: lists.Sheet = None,
    encoding: lists.Encoding = None,
    keep_columns: lists.KeepColumns = False,
    output: lists.Output = None,
    force: lists.Force = False,
    resume: lists.Resume = False,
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
      wsearch search --within https://docs.python.org/3/ --also "wait_for" -- "time limit"
      wsearch search --batch keywords.csv --format csv > results.csv
    """
    if within and len(within) > 1:
        raise WsearchError("usage", "--within takes one URL.", "Search each site in turn.")
    request = parse_request(
        SearchRequest,
        query=o.query_text(words),
        num_results=limit if num_results is None else num_results,
        provider=provider,
        merge=merge,
        country=country,
        language=language,
        location=location,
        freshness=freshness,
        site=site,
        exclude_site=exclude_site,
        news=news,
        safe=safe,
        page=page,
        content=content,
        also=also,
        within=within[0] if within else None,
        max_requests=max_requests,
        allow_private=allow_private,
        sanitize=sanitize,
        keep=keep,
        max_tokens=max_tokens,
        dry_run=dry_run,
        no_cache=no_cache,
        timeout=timeout,
        raw=raw,
    )
    chosen = chosen_format(output_format, as_json)
    source = lists.list_source(
        batch, words, column=column, sheet=sheet, encoding=encoding, keep_columns=keep_columns
    )
    target = lists.output_target(output, force, resume)
    _refuse_clashes(request, chosen, bool(source), bool(target))
    if following:
        _check_follow_up("--next", request, {"--batch": source, "-o": target})
    if interactive:
        _check_follow_up("-i", request, {"--batch": source, "-o": target})
    if source or target:
        from ..batch import run_batch

        return run_batch(request, source, target, chosen, verbose)
    if raw and not dry_run:
        return _show_raw(request, Printer("raw", verbose=verbose))
    printer = Printer(chosen, pager=not no_pager, verbose=verbose)
    if interactive:
        from ..prompt import Prompt

        return Prompt(request, printer).run(with_next=following)
    if following:
        from ..results import continuing, recall, required

        request = continuing(required(recall(), "--next"), request)
    last, _ = show_search(request, printer)
    if last and last.urls and printer.format == "table" and terminal.is_interactive():
        more = "" if last.within else ", wsearch --next"
        terminal.tell(f"Then: wsearch open N, wsearch fetch N{more}")
    return None


def _check_follow_up(flag: str, request: SearchRequest, others: Mapping[str, object]) -> None:
    """Refuse what `-i` or `--next` cannot honour. Either may be part of an unquoted query."""
    hint = f"To search for words that include {flag}, use {o.SAFE_FORM}"
    if flag == "-i" and not terminal.is_interactive():
        raise WsearchError("usage", "-i needs a terminal for both input and output.", hint)
    given = {"--raw": request.raw, "--dry-run": request.dry_run, **others}
    if flag == "--next":
        given |= {"a query": request.query} | {
            f"--{name.replace('_', '-')}": getattr(request, name) != default
            for name, default in SearchRequest._field_defaults.items()
            if name not in _FREE_WITH_NEXT
        }
    if clash := next((name for name, value in given.items() if value), None):
        reason = " It continues the last search as it was." if flag == "--next" else ""
        raise WsearchError("usage", f"{flag} cannot be used with {clash}.{reason}", hint)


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


def _show_raw(request: SearchRequest, printer: Printer) -> None:
    response = cast(SearchResponse, printer.run(request, "Searching..."))
    if request.max_tokens and len(response.raw) > request.max_tokens * BYTES_PER_TOKEN:
        raise too_small(len(response.raw), "the raw reply, which is never cut", response)
    printer.warn(response)
    # On a terminal the reply's own bytes could be obeyed as escape sequences.
    if terminal.is_terminal():
        terminal.write(printable(response.raw.decode(errors="replace")) + "\n")
    else:
        terminal.write_bytes(response.raw)
