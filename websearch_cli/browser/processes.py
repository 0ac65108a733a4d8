"""Ending a browser and everything that it started."""

import os
import time
from contextlib import suppress

import psutil

_EXIT_SECONDS = 3.0


def kill_tree(root: psutil.Process, folder: str) -> None:
    """Kill `root` (unless it is this process) and its descendants, and wait until they are gone.

    Killing a process group would not do: the browser leads a group of its own, and its crash
    handler leaves the tree. Such strays are known by an option that names a path in `folder`.
    """
    stopped: set[psutil.Process] = set()
    # Each is stopped before any is killed, so none can start a child that would be missed.
    while found := _members(root, folder) - stopped:
        for process in found:
            with suppress(psutil.Error):
                process.suspend()
        stopped |= found
    for process in stopped:
        with suppress(psutil.Error):
            process.kill()
    give_up = time.monotonic() + _EXIT_SECONDS
    while any(map(_is_alive, stopped)) and time.monotonic() < give_up:
        time.sleep(0.01)


def _members(root: psutil.Process, folder: str) -> set[psutil.Process]:
    members = {root}
    with suppress(psutil.Error):
        members.update(root.children(recursive=True))
    for pid in psutil.pids():
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            if f"={folder}{os.sep}" in " ".join(process.cmdline()):
                members.add(process)
    return {process for process in members if process.pid != os.getpid()}


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
