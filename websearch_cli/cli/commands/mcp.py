"""`wsearch mcp`."""

import gc

from ...errors import WsearchError
from .. import options as o

app = o.new_app()


@app.command()
def mcp() -> None:
    """Serve the tools over MCP on stdin and stdout."""
    try:
        from ...mcp_server import serve
    except ImportError:
        raise WsearchError(
            "config",
            "The MCP server needs the [mcp] extra, which is not installed.",
            "In wsearch's source folder, run `pip install '.[mcp]'` or `uv tool install '.[mcp]'`.",
        ) from None
    gc.freeze()
    gc.enable()
    serve()
