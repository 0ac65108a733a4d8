"""`wsearch paa`."""

import gc
from typing import Annotated

from ...dispatch import execute
from ...errors import WsearchError
from ...gateway.context import CallContext
from ...models.requests import QuestionsRequest
from ...models.responses import QuestionsResponse
from ...output.fit import require_room
from .. import options as o
from ..calls import open_call, query_text, request_from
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
    request = request_from(QuestionsRequest, locals(), query=query_text(words))
    chosen = chosen_format(output_format, as_json)
    source, target = (
        o.list_source(batch, column, keep_columns, words),
        o.output_target(output, force, resume),
    )
    if dry_run and chosen == "csv":
        raise WsearchError("usage", "--dry-run has no CSV form.", "Use --json.")
    if source:
        from ..batch import run_batch

        return run_batch(request, source, target, chosen, verbose)
    if target:
        from ..output_file import write_output

        return write_output(request, target, chosen, verbose)
    with open_call(request, verbose=verbose) as context:
        return _show_tree(context, request, Printer(chosen, piped="json"))


def _show_tree(context: CallContext, request: QuestionsRequest, printer: Printer) -> None:
    limit = printer.limit(context.settings, bounded_by_default=False)
    if request.dry_run:
        printer.show(execute(context, request), limit)
        return
    require_room(printer.render, limit, QuestionsResponse("", ""))
    grow_tree(context, request, lambda tree: printer.show(tree, limit))
