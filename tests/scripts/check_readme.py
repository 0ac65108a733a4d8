"""Runs the README's first command in a new clone, against a real searx."""

import os
import subprocess
import tempfile
from pathlib import Path

from tests.docs.test_commands import blocks, run_on_terminal
from tests.support import searx
from tests.support.data import ROOT

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, searx.running(Path(folder)) as url:
        subprocess.run(["git", "clone", "-q", ROOT, f"{folder}/clone"], check=True)
        os.chdir(f"{folder}/clone")
        os.environ |= {"WSEARCH_PROVIDERS": "searxng", "SEARXNG_URL": url, "TERM": "xterm"}
        os.environ |= {"WSEARCH_STATE_DIR": folder, "WSEARCH_CONFIG": f"{folder}/config.toml"}
        # This searx knows only Python's manual, which does not mention FastAPI.
        command = blocks(ROOT / "README.md", "sh")[0].replace("fastapi async", "asyncio gather")
        code, screen = run_on_terminal(command)
    assert (code, "│" in screen, "asyncio-task.html" in screen) == (0, True, True), screen
    print("The README's first command ends in a table of results.")
