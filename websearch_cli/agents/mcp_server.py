"""The tools over MCP's stdio transport, on the official SDK."""

from typing import Any

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from ..version import __version__
from .calls import answer_call
from .tools import definitions


async def _list_tools(_context: Any, _params: Any) -> types.ListToolsResult:
    return types.ListToolsResult(tools=[types.Tool.model_validate(t) for t in definitions("mcp")])


async def _call_tool(_context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
    text, error = await anyio.to_thread.run_sync(
        answer_call, params.name, params.arguments or {}, abandon_on_cancel=True
    )
    content = types.TextContent(type="text", text=text)
    # A partial answer is still an answer; its JSON says what is missing.
    return types.CallToolResult(content=[content], is_error=bool(error and error.code != "partial"))


async def _serve() -> None:
    server = Server(
        "wsearch", version=__version__, on_list_tools=_list_tools, on_call_tool=_call_tool
    )
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def serve() -> None:
    anyio.run(_serve)
