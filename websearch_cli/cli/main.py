"""The entry point: picks the command, and turns every error into an exit code."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from threading import Thread

from ..errors import INTERRUPTED, WsearchError, as_failure
from ..text import safe_to_quote


def console() -> None:
    """Run the `wsearch` process. Changes process-wide state, so library code must not call it."""
    gc.disable()  # Start-up makes little garbage. Commands that run long turn it on again.
    # Where click is installed, httpx would load its own CLI, with Rich and Pygments.
    sys.modules["httpx._main"] = None  # type: ignore[assignment]
    for stream in ("stdout", "stderr"):
        if getattr(sys, stream) is None:  # Closed by the caller, as in 2>&-
            setattr(sys, stream, open(os.devnull, "w"))  # noqa: SIM115
    if sys.platform != "win32":
        signal.signal(signal.SIGTSTP, lambda *_: Thread(target=_suspend, daemon=True).start())
    try:
        code = main(sys.argv[1:])
    except KeyboardInterrupt:
        code = INTERRUPTED
    gc.freeze()  # Spares the exit a last collection over every module.
    sys.exit(code)


def _suspend() -> None:
    """Stop for Ctrl-Z, but between transactions: one left open would block other processes."""
    from ..storage.database import no_transactions

    if sys.platform != "win32":
        with no_transactions():
            # os.kill may return, and so free the locks, before another thread takes the signal.
            signal.raise_signal(signal.SIGSTOP)


def main(arguments: Sequence[str]) -> int:
    import typer

    from ..output.terminal import PipeClosed, is_interactive, status
    from .routing import route, usage_hint

    name = ""
    try:
        meant = list(arguments)
        if is_interactive():
            from .slips import intended

            meant = intended(meant)
        name, command, rest = route(meant)
        return int(
            command.main(rest, prog_name=f"wsearch {name}".strip(), standalone_mode=False) or 0
        )
    except PipeClosed:
        return 0
    except typer.Abort:
        return INTERRUPTED
    except typer.TyperException as error:
        hint = usage_hint(name, arguments)
        message = error.format_message()
        if name == "config":  # A stray word there is likely to be a key.
            message = " ".join(word if safe_to_quote(word) else "..." for word in message.split())
        return _report(WsearchError("usage", message, hint), arguments)
    except OSError as error:
        cause = f"Cannot read the input or write the output: {error.strerror}."
        return _report(WsearchError("unreadable", cause, "Check the pipe or the disk."), arguments)
    except Exception as error:
        return _report(as_failure(error), arguments)
    finally:
        status("")


def _report(error: WsearchError, arguments: Sequence[str]) -> int:
    from ..client import ReloadingClient
    from ..output import terminal
    from ..output.json import to_json
    from .printing import AlreadyShown

    failure = ReloadingClient().redacted(error)
    is_in_output = isinstance(error, AlreadyShown) and error.is_in_output
    if not isinstance(error, AlreadyShown) and _wants_json(arguments):
        with suppress(terminal.PipeClosed, OSError):
            terminal.write(to_json(failure), utf8=True)
            is_in_output = True
    if not (is_in_output and terminal.streams_are_joined()):
        terminal.tell_error(failure)
    for found in failure.paid_for:
        terminal.tell(f"paid for: {found}")
    return failure.exit_code


def _wants_json(arguments: Sequence[str]) -> bool:
    """Look for a JSON flag in the raw words, as the error may be that they did not parse."""
    words = list(arguments[: arguments.index("--")] if "--" in arguments else arguments)
    pairs = {f"{first} {second}".lower() for first, second in pairwise(words)}
    named = "--json" in words or "--format=json" in words or "--format json" in pairs
    return named or words[:2] == ["tool", "call"]
