"""The child process that renders one page. See render.py.

It reads its job from stdin and writes the result into its working folder, a temporary one.
"""

import json
import os
import re
import shutil
import socket
import sys
import threading
from collections.abc import Sequence
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Error, Playwright, ProxySettings, sync_playwright

from ..errors import WsearchError, as_failure
from ..net.deadline import Deadline
from .guard_proxy import GuardProxy
from .processes import kill_tree
from .render import RESULT_FILE, SYSTEM_VARIABLES, RenderJob
from .visit import PageVisit, summarize_error

# The time kept for reading a page that has not settled by the deadline.
_READ_SECONDS = 1.5
# Taken by the thread that ends the process, so that the other cannot cut its clean-up short.
_exiting = threading.Lock()


def main() -> None:
    folder, message = os.getcwd(), json.loads(sys.stdin.buffer.readline())
    threading.Thread(target=_exit_with_parent, args=(folder,), daemon=True).start()
    job, deadline = RenderJob(*message["job"]), Deadline(message["seconds"] - _READ_SECONDS)
    try:
        guard = GuardProxy(public_only=job.public_only, allow_ranges=job.allow_ranges)
        # Only the page gets the guard. What the browser sends of its own accord, such as its
        # update checks, goes to a port that refuses every connection.
        closed = socket.socket()
        closed.bind(("127.0.0.1", 0))
        nowhere = f"http://127.0.0.1:{closed.getsockname()[1]}"
        browser = _launch(sync_playwright().start(), job, nowhere, message["flags"], folder)
        page = browser.new_page(proxy=_proxy(guard.url), accept_downloads=False)
        page.set_default_timeout(0)  # The parent process keeps the deadline.
        result = PageVisit(page, job, guard).read(deadline)._asdict()
    except Exception as error:
        result = as_failure(error).to_dict()
    _exiting.acquire()
    Path(folder, RESULT_FILE).write_text(json.dumps(result))
    # The profile is thrown away, so an orderly shutdown would only take time.
    kill_tree(psutil.Process(), folder)
    os._exit(0)


def _exit_with_parent(folder: str) -> None:
    sys.stdin.buffer.read()
    _exiting.acquire()
    kill_tree(psutil.Process(), folder)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def _proxy(url: str) -> ProxySettings:
    # Without this rule, loopback and link-local addresses skip the proxy.
    return {"server": url, "bypass": "<-loopback>"}


def _launch(
    playwright: Playwright, job: RenderJob, nowhere: str, flags: Sequence[str], folder: str
) -> Browser:
    variables = {name: value for name, value in os.environ.items() if name in SYSTEM_VARIABLES}
    variables |= dict.fromkeys(("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "TMP", "TEMP"), folder)
    # Relative, because Chromium makes a socket there and aborts if its path is over 107 bytes.
    variables["TMPDIR"] = "."
    try:
        return playwright.chromium.launch(
            executable_path=job.executable,
            chromium_sandbox=job.sandbox,
            env={**variables},
            proxy=_proxy(nowhere),
            # Autofill would describe the page's forms to the vendor, through the page's own proxy.
            args=[
                *flags,
                "--blink-settings=imagesEnabled=false",
                f"--autofill-server-url={nowhere}",
            ],
            # Playwright turns the pop-up blocker off.
            ignore_default_args=["--disable-popup-blocking"],
            timeout=0,
        )
    except Error as error:
        raise _launch_error(job, error) from None


def _launch_error(job: RenderJob, error: Error) -> WsearchError:
    if job.sandbox and re.search(r"(?i)sandboxing failed|\[err\].*(sandbox|namespace)", str(error)):
        return WsearchError(
            "config",
            "The browser cannot start with its sandbox, as happens for root and in containers.",
            "Run as an ordinary user. Only the user can choose to run pages' scripts without the "
            "sandbox, by setting fetch.browser_sandbox to false.",
        )
    complaints = re.findall(r"\[err\] (.+)", str(error))
    cause = summarize_error(complaints[-1] if complaints else error)
    return WsearchError(
        "config",
        f"{job.executable} did not start: {cause}.",
        "Set fetch.browser to the path of a working Chrome, Edge or Chromium.",
    )


if __name__ == "__main__":
    main()
