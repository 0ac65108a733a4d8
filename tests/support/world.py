"""An empty home folder, the stand-in providers, and ways to run wsearch among them."""

import json
import os
import pty
import subprocess
import sys
import termios
import time
from pathlib import Path
from typing import NamedTuple

from tests.support.services import KEYED, NAMES, key_of
from tests.support.sites import site_variables

WSEARCH = str(Path(sys.executable).with_name("wsearch"))


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.split("\n") if line]

    @property
    def warnings(self):
        return [warning["code"] for warning in self.json["warnings"]]


def bare_environment(home, url):
    """Every provider points at `url`, and so does the proxy, so nothing can leave the machine."""
    (home / "tmp").mkdir(exist_ok=True)
    return {
        "PATH": f"{Path(WSEARCH).parent}{os.pathsep}{os.environ['PATH']}",
        "HOME": str(home),
        "TMPDIR": str(home / "tmp"),
        "LANG": "C.UTF-8",
        "ALL_PROXY": url.replace("https:", "http:"),
        **site_variables(url, paced=True),
    } | {f"WSEARCH_{name.upper()}_BASE_URL": f"{url}/{name}" for name in NAMES if name != "searxng"}


def enabling(url, *names, paced=False):
    variables = {}
    for name in names:
        if name == "searxng":
            variables["SEARXNG_URL"] = f"{url}/searxng"
        elif name in KEYED:
            variables[f"{name.upper()}_API_KEY"] = key_of(name)
        if not paced:
            variables[f"WSEARCH_{name.upper()}_RATE"] = "10000"
    return variables


def start(*arguments, **options):
    """The installed command, as a real process."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([WSEARCH, *arguments], encoding="utf-8", **(streams | options))


def finish(process):
    out, err = process.communicate(timeout=120)
    return Run(process.returncode, out, err)


def together(*commands):
    return [finish(process) for process in [start(*command) for command in commands]]


def in_terminal(*arguments, columns=80, typed=None):
    """What the command writes to a pseudo-terminal; `typed` answers a prompt."""
    ours, theirs = pty.openpty()
    env = {**os.environ, "COLUMNS": str(columns), "TERM": "xterm-256color"}
    process = start(
        *arguments, stdin=theirs, stdout=theirs, stderr=theirs, env=env, start_new_session=True
    )
    os.close(theirs)
    screen = b""
    with open(ours, "r+b", buffering=0) as terminal:
        try:
            while chunk := terminal.read(65536):
                screen += chunk
                if typed and screen.rstrip().endswith(b":"):
                    while termios.tcgetattr(ours)[3] & termios.ECHO:  # Earlier input is discarded.
                        time.sleep(0.01)
                    terminal.write(typed.encode() + b"\n")
                    typed = None
        except OSError:  # How Linux ends a pseudo-terminal.
            pass
    return Run(process.wait(30), screen.decode(), "")


def stored_bytes(home):
    return b"".join(path.read_bytes() for path in Path(home).rglob("*") if path.is_file())


def wait_for(condition, seconds=30):
    give_up = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.005)
