"""From a command's arguments to a request, and to the context that runs it."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..client import Client
from ..gateway.context import CallContext
from ..models.requests import Request
from ..output import terminal


@contextmanager
def open_call(request: Request | None = None, *, verbose: bool = False) -> Iterator[CallContext]:
    """Leaving it, by Ctrl-C too, cancels what is still running and closes the files."""
    log = terminal.tell if verbose else None
    with Client() as client, client.call_context(request, log=log, caller="shell") as context:
        yield context
