"""`wsearch tool`."""

from typing import Annotated

import typer

from ... import validate
from ...client import ReloadingClient
from ...errors import WsearchError
from ...output import terminal
from ...output.json import to_compact_json, to_json
from ...tools.definitions import SHAPES, definitions
from .. import options as o
from ..printing import fail_if

app = o.new_app(help="Tool definitions and calls, for your own agent loop.")


@app.command()
def schema(
    shape: Annotated[
        str, o.value_option("|".join(SHAPES), "Whose shape. Default generic.", "--for")
    ] = "generic",
    strict: Annotated[bool, typer.Option("--strict", help="For the vendor's strict mode.")] = False,
) -> None:
    """Print the tool definitions as JSON."""
    terminal.write(to_json(definitions(o.one_of(SHAPES, shape, "shape"), strict=strict)), utf8=True)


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
    typed = o.read_stdin() if arguments == "-" else arguments
    with ReloadingClient() as client:
        outcome = client.run_tool(name, typed, max_tokens=max_tokens, timeout=timeout)
    terminal.write(to_compact_json(outcome) + "\n", utf8=True)
    fail_if(outcome if isinstance(outcome, WsearchError) else outcome.error, is_in_output=True)


@app.command()
def markers(
    prompt: Annotated[
        bool, typer.Option("--prompt", help="Print the instruction that teaches the marker.")
    ] = False,
    max_calls: Annotated[str, o.value_option("N", "Most markers to run. Default 5.")] = "5",
    max_tokens: o.MaxTokens = None,
    timeout: o.Timeout = None,
) -> None:
    """Run the CALL markers in a model's text, read from stdin.

    \b
    Example:
      echo "CALL:search(query='fastapi async')" | wsearch tool markers
    """
    most = validate.checked(validate.integer(1, 50), max_calls, "max_calls")
    if prompt:
        from ...tools.markers import PROMPT

        return terminal.write(PROMPT)
    with ReloadingClient() as client:
        block, error = client.run_markers(o.read_stdin(), most, None, max_tokens, timeout)
    terminal.write(block, utf8=True)
    return fail_if(error, is_in_output=True)
