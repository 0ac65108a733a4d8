"""The tools over MCP's stdio transport, on the official SDK."""

import asyncio
import os
import signal
from datetime import date
from functools import partial

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from .async_client import run_cancellable
from .client import ReloadingClient
from .errors import WsearchError
from .models.responses import Notice
from .output.json import to_compact_json
from .searching.routing import require_usual_provider, uses_keyless_default
from .tools.definitions import definitions
from .version import __version__

_NO_KEY = (
    "This MCP server sees no provider key, so searches go to the keyless services. MCP clients do "
    "not pass on the shell's variables: if the user has a key or a budget there, they should save "
    "it with `wsearch config set`."
)


class _Tools:
    def __init__(self, client: ReloadingClient) -> None:
        self._client = client
        self._told_of_no_key = False

    def has_no_key(self) -> bool:
        try:
            with self._client.call_context(caller="mcp") as context:
                require_usual_provider(context)
                return uses_keyless_default(context.settings)
        except WsearchError:
            return False  # The call itself reports what is wrong.

    async def list_tools(self, _context: object, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[types.Tool.model_validate(t) for t in definitions("mcp")]
        )

    async def call_tool(
        self, _context: object, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        needs_provider = params.name != "web_fetch" and not (params.arguments or {}).get("within")
        warn = needs_provider and not self._told_of_no_key and self.has_no_key()
        notices = [Notice("keyless", _NO_KEY)] if warn else []
        run = partial(
            self._client.run_tool,
            params.name,
            params.arguments or {},
            caller="mcp",
            notices=notices,
        )
        outcome = await run_cancellable(run)
        if not isinstance(outcome, WsearchError):
            self._told_of_no_key |= warn
        elif warn and outcome.code not in ("usage", "config", "auth"):
            outcome = outcome.replace(hint=f"{outcome.hint} {_NO_KEY}")
        data = outcome.to_dict()
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=to_compact_json(data))],
            # An error does not have the shape that the output schema promises.
            structured_content=None if isinstance(outcome, WsearchError) else data,
            # A partial answer is still an answer; its JSON says what is missing.
            is_error=data.get("code", "partial") != "partial",
        )


async def _serve(tools: _Tools) -> None:
    # Without it, a model takes the last year of its training for the present.
    today = f"Today is {date.today()}."
    server = Server(
        "wsearch",
        version=__version__,
        instructions=f"{today} {_NO_KEY}" if tools.has_no_key() else today,
        on_list_tools=tools.list_tools,
        on_call_tool=tools.call_tool,
    )
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def serve() -> None:
    """Serve until stdin closes or a signal arrives. Either cancels the calls that are running."""

    def stop(number: int, _frame: object = None) -> None:
        client.close()
        # The SDK's thread that reads stdin cannot be interrupted, and would block a normal exit.
        os._exit(128 + number)

    async def run() -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            try:
                # A plain handler does not wake the loop if the signal lands on another thread.
                asyncio.get_running_loop().add_signal_handler(number, stop, number)
            except NotImplementedError:  # On Windows.
                signal.signal(number, stop)
        await _serve(_Tools(client))

    with ReloadingClient() as client:
        anyio.run(run)
