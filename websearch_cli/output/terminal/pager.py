"""Showing text that is longer than the screen in the user's pager."""

import os
import shutil
import signal
import subprocess

from .. import terminal

# What a shell exits with when it cannot find or run the command: sh's two, and cmd's.
_NOT_STARTED = (126, 127, 9009)


def show(text: str) -> None:
    """Show long text in $PAGER, else in less. Print short text, and any if there is no pager."""
    command = os.environ.get("PAGER", "less" if shutil.which("less") else "").strip()
    wanted = command and terminal.obeys_escapes() and _overflows_screen(text)
    if not wanted or _run(command, text) in _NOT_STARTED:
        terminal.write(text)


def _overflows_screen(text: str) -> bool:
    columns, rows = shutil.get_terminal_size()
    # Drawn text is wrapped already, and its escape sequences take no room.
    lines = text.split("\n", rows)
    return sum(1 if "\x1b" in line else len(line[1:]) // columns + 1 for line in lines) > rows


def _run(command: str, text: str) -> int:
    terminal.status("")
    # Without R, less would spell out the colours. F and X leave the text on the screen.
    variables = os.environ | {"LESS": f"-R {os.environ.get('LESS', '-FX')}"}
    # Ctrl-C is the pager's key now. Unlike SIG_IGN, a handler is not inherited.
    previous = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        data = terminal.encode_for_stdout(text)
        return subprocess.run(command, shell=True, input=data, env=variables).returncode
    finally:
        signal.signal(signal.SIGINT, previous)
