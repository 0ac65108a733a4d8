"""Rendering one page in an installed browser.

Playwright, the browser and the guard proxy all run under a child process (worker.py).
That keeps our environment from them, works from any thread, and lets one kill end everything.
"""

import atexit
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from ..errors import WsearchError
from ..net.deadline import RETRY_WITH_MORE_TIME, Deadline

RESULT_FILE = "result.json"
_COMMANDS = (
    "google-chrome-stable",
    "google-chrome",
    "microsoft-edge-stable",
    "microsoft-edge",
    "chromium",
    "chromium-browser",
    "/opt/google/chrome/chrome",
    "/opt/microsoft/msedge/msedge",
)
_MACOS_APPS = ("Google Chrome", "Microsoft Edge", "Chromium")
_WINDOWS_PROGRAMS = (
    r"Google\Chrome\Application\chrome.exe",
    r"Microsoft\Edge\Application\msedge.exe",
    r"Chromium\Application\chrome.exe",
)
# All that the browser is given of our environment.
SYSTEM_VARIABLES = (
    *("PATH", "HOME", "LANG", "LC_ALL", "TZ", "LD_LIBRARY_PATH", "FONTCONFIG_FILE"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "USERPROFILE", "LOCALAPPDATA", "PROGRAMDATA"),
)
# The guard proxy needs these too.
_NETWORK_VARIABLES = (
    *("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"),
)
# Traffic that would go round a proxy. Chrome and its headless shell name the WebRTC flag apart.
PROXY_ONLY_FLAGS = (
    "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
)


class RenderJob(NamedTuple):
    url: str
    executable: str
    sandbox: bool
    public_only: bool
    max_bytes: int
    # Private ranges that a host name may resolve to.
    allow_ranges: Sequence[str] = ()


class RenderedPage(NamedTuple):
    url: str
    status: int
    headers: dict[str, str]
    html: str
    # False if the page was still loading or changing when it was read.
    settled: bool
    # Hosts that the page asked for and the address guard refused.
    blocked_hosts: list[str]
    # Other hosts from which a script or data did not arrive.
    failed_hosts: list[str]


def has_extra() -> bool:
    return all(map(find_spec, ("playwright", "psutil")))


def find_browser(configured: str | None) -> str:
    """Return the path of the browser to run, or raise an error that says how to get one."""
    if not has_extra():
        raise WsearchError(
            "config",
            "Rendering a page needs the browser extra, which is not installed.",
            "In wsearch's source folder, run `pip install '.[browser]'`, or use uv tool install.",
        )
    for candidate in [os.path.expanduser(configured)] if configured else _usual_places():
        if candidate.rstrip("/").endswith(".app"):
            candidate = f"{Path(candidate)}/Contents/MacOS/{Path(candidate).stem}"
        if path := shutil.which(candidate):
            return os.path.abspath(path)
    if configured:
        raise WsearchError(
            "config",
            f"fetch.browser is {configured}, which is not a program that can be run.",
            "Set it to the path of Chrome, Edge or Chromium, or unset it.",
        )
    raise WsearchError(
        "config",
        "No Chrome, Edge or Chromium was found, and wsearch never downloads a browser.",
        "Install one, or name it with: wsearch config set fetch.browser PATH",
    )


def _usual_places() -> list[str]:
    if sys.platform == "win32":
        folders = map(os.environ.get, ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"))
        return [os.path.join(f, program) for f in folders if f for program in _WINDOWS_PROGRAMS]
    places = list(_COMMANDS)
    if sys.platform == "darwin":
        folders = ("/Applications", os.path.expanduser("~/Applications"))
        places += [f"{folder}/{app}.app" for app in _MACOS_APPS for folder in folders]
    return places


def render_page(job: RenderJob, deadline: Deadline) -> RenderedPage:
    """Load the page in a new browser. However this ends, the browser and its files are gone."""
    import psutil

    from .processes import kill_tree

    allowed = deadline.left()
    with tempfile.TemporaryDirectory(prefix="wsearch-", ignore_cleanup_errors=True) as temporary:
        folder = os.path.realpath(temporary)
        worker = _start_worker(folder)
        root, lifeline = psutil.Process(worker.pid), worker.stdin
        assert lifeline

        def stop() -> None:
            kill_tree(root, folder)
            worker.wait()

        atexit.register(stop)  # After Ctrl-C, this may be a daemon thread that never runs again.
        try:
            # The pipe stays open afterwards: its end tells the worker that this process has died.
            message = json.dumps({"job": job, "flags": PROXY_ONLY_FLAGS, "seconds": allowed})
            with suppress(OSError):  # A worker that is gone is reported by its missing result.
                lifeline.write(message.encode() + b"\n")
            while not _has_ended(worker):
                deadline.raise_if_cancelled()
                if not deadline.left():
                    late = f"The browser did not finish the page within {allowed:.1f} s."
                    raise WsearchError("network", late, RETRY_WITH_MORE_TIME)
        finally:
            stop()
            lifeline.close()
            atexit.unregister(stop)
        return _read_result(Path(folder, RESULT_FILE), worker.returncode)


def _start_worker(folder: str) -> "subprocess.Popen[bytes]":
    passed = SYSTEM_VARIABLES + _NETWORK_VARIABLES
    variables = {name: value for name, value in os.environ.items() if name.upper() in passed}
    variables |= dict.fromkeys(("TMPDIR", "TMP", "TEMP"), folder)
    variables["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
    return subprocess.Popen(
        [sys.executable, "-m", f"{__package__}.worker"],
        cwd=folder,
        env=variables,
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def _has_ended(worker: "subprocess.Popen[bytes]") -> bool:
    with suppress(subprocess.TimeoutExpired):
        worker.wait(0.05)
    return worker.returncode is not None


def _read_result(path: Path, exit_code: int) -> RenderedPage:
    try:
        result = json.loads(path.read_bytes())
    except (OSError, ValueError):
        raise WsearchError(
            "unreadable",
            f"The process that drives the browser ended without a result (status {exit_code}).",
            "Try again. If it recurs, upgrade the playwright package.",
        ) from None
    if "error" in result:
        raise WsearchError(result["code"], result["error"], result["hint"])
    return RenderedPage(**result)
