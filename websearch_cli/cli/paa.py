"""`wsearch paa`."""

import gc
from contextlib import suppress
from functools import partial
from typing import Annotated

from ..errors import WsearchError
from ..gateway.session import Session
from ..models.responses import QuestionsResponse
from ..output import terminal
from ..output.csv import QUESTION_COLUMNS
from ..output.fit import require_room
from ..research.questions import ask_questions, explore, plan_questions, reach_of
from ..searching.routing import for_questions
from ..text import dollars, plural
from . import options as o
from .emit import Printer, chosen_format, query_text, verbose_log

app = o.new_app()


@app.command()
def paa(
    words: o.Words = None,
    depth: Annotated[
        str | None, o.valued("1|2|3", "Above 1, search each question in turn.")
    ] = None,
    max_requests: Annotated[
        str | None, o.valued("N", "Most requests for a query. Default 25.")
    ] = None,
    provider: o.Providers = None,
    country: o.Country = None,
    language: o.Language = None,
    safe: o.Safe = None,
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
) -> None:
    """List the questions that People Also Ask.

    A terminal gets a tree and a pipe gets JSON. It needs a Scavio or Serper key.

    \b
    Examples:
      wsearch paa "heat pump"
      wsearch paa "heat pump" --depth 2 --format csv > questions.csv
    """
    gc.enable()
    chosen, reach = chosen_format(output_format, as_json), reach_of(depth, max_requests)
    if dry_run and chosen == "csv":
        raise WsearchError("usage", "--dry-run has no CSV form.", "Use --json.")
    settings = {
        "providers": provider,
        "country": country,
        "language": language,
        "safe": safe,
        "sanitize": sanitize,
        "max_tokens": max_tokens,
        "timeout": timeout,
    }
    session = Session(
        settings, keep=keep or (), fresh=no_cache, batch=bool(batch), log=verbose_log(verbose)
    )
    if batch:
        from .batch import run_batch

        work = partial(plan_questions if dry_run else ask_questions, session, reach=reach)
        printer = Printer(chosen or "json", QUESTION_COLUMNS)
        return run_batch(session, for_questions(session), work, batch, words, printer)
    text, printer = query_text(words), Printer(chosen, QUESTION_COLUMNS, piped="json")
    budget = printer.budget(session, bounded_by_default=False)
    if dry_run:
        return printer.show(plan_questions(session, text, reach), budget)
    require_room(printer.render, budget, QuestionsResponse("", ""))
    tree = None
    try:
        terminal.status("Asking...")
        for number, tree in enumerate(explore(session, text, reach), 1):
            found = plural(tree.count, "question")
            terminal.status(f"{plural(number, 'request')}, {found}, {dollars(tree.cost_usd)}")
    except KeyboardInterrupt:
        if tree:
            with suppress(WsearchError):
                printer.show(tree, budget)
        raise
    return printer.show(tree, budget)
