"""`wsearch paa`."""

import gc
from typing import Annotated

from ...client import Client
from ...errors import WsearchError
from ...models.requests import QuestionsRequest, parse_request
from .. import list_options as lists
from .. import options as o
from ..printing import Printer, chosen_format
from ..tree import grow_tree

app = o.new_app()


@app.command()
def paa(
    words: o.Words = None,
    depth: Annotated[
        str | None, o.value_option("1|2|3", "Above 1, search each question in turn.")
    ] = None,
    max_requests: Annotated[
        str | None, o.value_option("N", "Most requests for a query. Default 25.")
    ] = None,
    provider: o.Providers = None,
    country: o.Country = None,
    language: o.Language = None,
    location: o.Location = None,
    safe: o.Safe = None,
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
) -> None:
    """List the questions that People Also Ask.

    A terminal gets a tree and a pipe gets JSON. It needs a Scavio or Serper key.

    \b
    Examples:
      wsearch paa "heat pump"
      wsearch paa "heat pump" --depth 2 --format csv > questions.csv
      wsearch paa "heat pump" --depth 3 -o tree.svg
    """
    gc.enable()
    request = parse_request(
        QuestionsRequest,
        query=o.query_text(words),
        depth=depth,
        max_requests=max_requests,
        provider=provider,
        country=country,
        language=language,
        location=location,
        safe=safe,
        sanitize=sanitize,
        keep=keep,
        max_tokens=max_tokens,
        dry_run=dry_run,
        no_cache=no_cache,
        timeout=timeout,
    )
    chosen = chosen_format(output_format, as_json)
    source = lists.list_source(
        batch, words, column=column, sheet=sheet, encoding=encoding, keep_columns=keep_columns
    )
    target = lists.output_target(output, force, resume)
    if dry_run and chosen == "csv":
        raise WsearchError("usage", "--dry-run has no CSV form.", "Use --json.")
    if source or target:
        from ..batch import run_batch

        return run_batch(request, source, target, chosen, verbose)
    printer = Printer(chosen, piped="json", verbose=verbose)
    with Client() as client:
        return grow_tree(client, request, printer.display(), printer.print)
