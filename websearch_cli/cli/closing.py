"""Ending a long run with its totals on stderr, however it ends."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer

from ..client import Client
from ..output import terminal
from .printing import AlreadyShown


@contextmanager
def closing_with(summary: Callable[[], str], client: Client) -> Iterator[None]:
    """Print `summary()` last, below the error if part of the run failed."""
    try:
        yield
    except terminal.PipeClosed:
        summary = str  # A closed pipe ends quietly.
        raise
    except AlreadyShown as failure:
        if not (failure.is_in_output and terminal.streams_are_joined()):
            terminal.tell_error(client.redacted(failure))
        raise typer.Exit(failure.exit_code) from None
    finally:
        if line := summary():
            terminal.tell(line)


@contextmanager
def holding_ctrl_c(cancel: Callable[[], None]) -> Iterator[None]:
    """Let finished rows be written whole: Ctrl-C cancels at once, but raises only at the end."""
    pressed = False

    def hold(*_: object) -> None:
        nonlocal pressed
        pressed = True
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A second one is not held.
        cancel()

    is_main_thread = threading.current_thread() is threading.main_thread()
    if not is_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, hold)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if pressed:
            raise KeyboardInterrupt
