"""Ending a long run with one line on stderr, however it ends."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer

from ..dispatch import redact_error
from ..gateway.context import CallContext
from ..output import terminal
from .printing import AlreadyShown


@contextmanager
def closing_with(summary: Callable[[], str], context: CallContext) -> Iterator[None]:
    """Print `summary()` last, below the error if part of the run failed."""
    try:
        yield
    except terminal.PipeClosed:
        summary = str  # A closed pipe ends quietly.
        raise
    except AlreadyShown as failure:
        error = redact_error(failure, context.settings.secrets())
        terminal.tell(f"error: {error.message}")
        terminal.tell(f"hint: {error.hint}")
        raise typer.Exit(error.exit_code) from None
    finally:
        if line := summary():
            terminal.tell(line)
