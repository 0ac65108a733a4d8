"""A pseudo-terminal that outlives the commands run in it, as a user's window does."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time

from tests.support.world import WSEARCH, Run

STYLE = r"\x1b\[[\d;]*m|\x1b\]8;[^\x1b]*\x1b\\"
_STATUS = r"(?:\r\x1b\[K[^\r\n]*)?\r\x1b\[K"
# Long enough for the README's first command, which installs the package.
_PATIENCE_SECONDS = 240


def visible(written):
    """The text that stays on the screen, without its styles, links and status line."""
    return re.sub(f"{STYLE}|{_STATUS}", "", written).replace("\r\n", "\n")


class Terminal:
    def __init__(self, columns=80, rows=40):
        self._ours, self.device = pty.openpty()
        fcntl.ioctl(self.device, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
        self.name, self.process, self._written = os.ttyname(self.device), None, b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process:
            self.process.kill()
            self.process.wait()
        os.close(self._ours)
        os.close(self.device)

    def start(self, *arguments, program=WSEARCH, **streams):
        self.process = subprocess.Popen(
            [program, *map(str, arguments)],
            env={"TERM": "xterm-256color", **os.environ},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(self.device, termios.TIOCSCTTY, 0),
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.device) | streams,
        )

    def run(self, *arguments, **options):
        """`out` is what was written to the terminal, as it was written."""
        self.start(*arguments, **options)
        return self.finish()

    def finish(self):
        written = self._read_until(lambda: self.process.poll() is not None)
        return Run(self.process.returncode, written, "")

    def expect(self, text):
        """Wait for the text, and return what has become visible since the last wait."""
        return visible(self._read_until(lambda: text.encode() in self._written))

    def type(self, keys):
        os.write(self._ours, keys.encode())

    def _read_until(self, done):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            was_done = done()
            if select.select([self._ours], [], [], 0.05)[0]:
                self._written += os.read(self._ours, 1 << 16)
            elif was_done:
                written, self._written = self._written, b""
                return written.decode()
        raise TimeoutError(self._written.decode(errors="replace"))
