"""Standard output and error: the only place that writes to them."""

import errno
import os
import stat
import sys
from contextlib import suppress
from functools import cache
from typing import TextIO

from ...errors import WsearchError
from ...text import one_line

_status_shown = False


class PipeClosed(Exception):
    """The reader has gone, as `head` does."""


def is_terminal() -> bool:
    return sys.stdout.isatty()


def is_interactive() -> bool:
    """Return True if a person is typing and reading: stdin and stdout are both terminals."""
    return is_terminal() and sys.stdin is not None and sys.stdin.isatty()


def session_id() -> str | None:
    """Return a name for this terminal session that no other has, or None off a terminal."""
    for stream in (sys.stdout, sys.stderr, sys.stdin):
        with suppress(OSError):
            if stream and stream.isatty() and (name := _session_of(stream.fileno())):
                return name
    return None


def _session_of(descriptor: int) -> str | None:
    if sys.platform == "win32":
        import ctypes

        window = ctypes.windll.kernel32.GetConsoleWindow()
        return f"{window}:{os.environ.get('WT_SESSION', '')}" if window else None
    device = os.fstat(descriptor)
    if device.st_rdev == os.stat(os.ctermid()).st_rdev:  # /dev/tty is every terminal's alias.
        return None
    # A device is reused. Linux dates it when it is handed out; elsewhere that date moves.
    opened = device.st_ctime_ns if sys.platform == "linux" else os.getsid(0)
    return f"{device.st_dev}:{device.st_rdev}:{opened}"


def is_file() -> bool:
    """Return True if standard output is redirected to a file."""
    try:
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    except OSError:
        return False


def streams_are_joined() -> bool:
    """Return True if stdout and stderr go to one pipe or file, as with `2>&1`."""
    try:
        return not is_terminal() and os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno())
    except OSError:
        return False


def obeys_escapes() -> bool:
    """Return False for a dumb terminal, and for a Windows console that would print the codes."""
    if sys.platform == "win32":
        from .windows import enable_escapes

        return enable_escapes()
    return os.environ.get("TERM") != "dumb"


def write(text: str, *, utf8: bool = False) -> None:
    """Write to stdout. Data formats are `utf8` even where text for people is not."""
    write_bytes(text.encode("utf-8", "replace") if utf8 else encode_for_stdout(text))


def encode_for_stdout(text: str) -> bytes:
    """Encode the text. What the encoding lacks becomes `?`, with a warning."""
    encoding = _encoding_of(sys.stdout)
    data = text.encode(encoding, "replace")
    if data.count(b"?") > text.count("?"):
        _warn_once_of_encoding(encoding)
    return data


def _encoding_of(stream: TextIO) -> str:
    """A terminal has its own encoding. A pipe or a file gets UTF-8, unless the user chose one."""
    chosen = os.environ.get("PYTHONIOENCODING", "").partition(":")[0]
    return stream.encoding if chosen or stream.isatty() else "utf-8"


@cache
def _warn_once_of_encoding(encoding: str) -> None:
    tell(
        f"warning: Characters that {encoding} lacks are shown as ?. "
        "Set PYTHONIOENCODING=utf-8, or use --json."
    )


def write_bytes(data: bytes) -> None:
    status("")
    try:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    except OSError as error:
        # Or Python would complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        closed_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL
        is_closed = isinstance(error, BrokenPipeError) or closed_on_windows
        raise PipeClosed if is_closed else error from None


def tell(message: str) -> None:
    status("")
    _to_stderr(one_line(message) + "\n")


def tell_error(error: WsearchError) -> None:
    tell(f"error: {error.message}")
    tell(f"hint: {error.hint}")


def status(message: str) -> None:
    """Progress on a terminal: one line, which the next output of any kind erases."""
    global _status_shown
    if (message or _status_shown) and sys.stderr.isatty() and obeys_escapes():
        _status_shown = bool(message)
        _to_stderr(f"\r\x1b[K{message}")


def _to_stderr(text: str) -> None:
    with suppress(OSError):
        sys.stderr.buffer.write(text.encode(_encoding_of(sys.stderr), "backslashreplace"))
        sys.stderr.buffer.flush()
