"""`wsearch tool`."""

from typing import Annotated

import typer

from ..agents.tools import SHAPES, definitions
from ..gateway.session import Session
from ..output import terminal
from ..output.fit import budget_for
from ..output.json import to_json
from ..settings import values
from ..settings.loading import checked
from . import options as o
from .emit import fail_if

app = o.new_app(help="Tool definitions and calls, for your own agent loop.")


@app.command()
def schema(
    shape: Annotated[
        str, o.valued("|".join(SHAPES), "Whose shape. Default generic.", "--for")
    ] = "generic",
) -> None:
    """Print the tool definitions as JSON."""
    terminal.write(to_json(definitions(o.one_of(tuple(SHAPES), shape, "shape"))), utf8=True)


@app.command()
def call(
    name: Annotated[str, typer.Argument(metavar="TOOL")],
    arguments: Annotated[
        str, typer.Argument(metavar="JSON", help="The arguments; - reads stdin.")
    ] = "{}",
    max_tokens: o.MaxTokens = None,
    timeout: o.Timeout = None,
) -> None:
    """Run one tool call and print its JSON.

    \b
    Example:
      wsearch tool call web_search '{"query": "fastapi async", "num_results": 3}'
    """
    from ..agents.calls import answer_call

    typed = o.read_input("-") if arguments == "-" else arguments
    text, error = answer_call(name, typed, {"max_tokens": max_tokens, "timeout": timeout})
    terminal.write(text, utf8=True)
    fail_if(error)


@app.command()
def markers(
    prompt: Annotated[
        bool, typer.Option("--prompt", help="Print the instruction that teaches the marker.")
    ] = False,
    max_calls: Annotated[str, o.valued("N", "Most markers to run. Default 5.")] = "5",
    max_tokens: o.MaxTokens = None,
    timeout: o.Timeout = None,
) -> None:
    """Run the CALL markers in a model's text, read from stdin.

    \b
    Example:
      echo "CALL:search(query='fastapi async')" | wsearch tool markers
    """
    from ..agents.markers import PROMPT, find_markers, run_markers

    most = checked(values.whole(1, 50), max_calls, "max_calls")
    if prompt:
        terminal.write(PROMPT)
    elif found := find_markers(o.read_input("-")):
        session = Session({"max_tokens": max_tokens, "timeout": timeout})
        budget = budget_for(session.settings["max_tokens"], bounded_by_default=True)
        text, error = run_markers(session, found, most, budget)
        terminal.write(text, utf8=True)
        fail_if(error)
