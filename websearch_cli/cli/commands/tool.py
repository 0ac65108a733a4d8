"""`wsearch tool`."""

from typing import Annotated

import typer

from ... import validate
from ...client import Client, ReloadingClient
from ...errors import WsearchError
from ...models.requests import SearchRequest
from ...output import terminal
from ...output.fit import limit_for
from ...output.json import to_json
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
    terminal.write(to_json(outcome), utf8=True)
    fail_if(outcome if isinstance(outcome, WsearchError) else getattr(outcome, "error", None))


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
    from ...tools.markers import PROMPT, find_markers, run_markers

    most = validate.checked(validate.integer(1, 50), max_calls, "max_calls")
    if prompt:
        terminal.write(PROMPT)
    elif found := find_markers(o.read_stdin()):
        with Client() as client:
            flags = client.parse(SearchRequest, query="", max_tokens=max_tokens, timeout=timeout)
            with client.call_context(flags) as context:
                limit = limit_for(context.settings.max_tokens, bounded_by_default=True)
            text, error = run_markers(client, found, most, limit, timeout)
        terminal.write(text, utf8=True)
        fail_if(error)
