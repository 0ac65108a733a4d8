"""From a command's arguments to a request, and to the context that runs it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from ..client import Client
from ..gateway.context import CallContext
from ..models.requests import R, Request, options_of, parse_request
from ..output import terminal
from ..privacy import MAX_QUERY_BYTES
from .options import read_stdin


def query_text(words: Sequence[str] | None) -> str:
    return read_stdin(MAX_QUERY_BYTES) if words == ["-"] else " ".join(words or ())


def request_from(kind: type[R], arguments: Mapping[str, object], **changes: object) -> R:
    """Build a request from the command's parameters that are named like its options."""
    named = {name: arguments[name] for name in options_of(kind) if name not in changes}
    return parse_request(kind, **named | changes)


@contextmanager
def open_call(request: Request | None = None, *, verbose: bool = False) -> Iterator[CallContext]:
    """Leaving it, by Ctrl-C too, cancels what is still running and closes the files."""
    log = terminal.tell if verbose else None
    with Client() as client, client.call_context(request, log=log, caller="shell") as context:
        yield context
