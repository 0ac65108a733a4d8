"""Try an installed `wsearch`: `python -m tests.scripts.check_installed PATH`."""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.server import Server, page
from tests.support.services import Services, key_of
from tests.support.world import bare_environment

CHECKS = {
    "fastapi async": "[keenable, $0.00",
    f"config set brave.api_key {key_of('brave')}": "",
    "fastapi async --json": '"provider": "brave"',
    "fastapi async --format table": "Title 1",
    "fetch http://a.example/page --query text": "Page text",
    "search --within http://a.example/page text": "Page text",
    "fetch ./notes.yaml --section colour": "blue",
    "usage": "$0.01",
    "skill show": "name: wsearch",
}

if __name__ == "__main__":
    services = Services()
    services.pages["/page"] = page("<p>Page text")
    with Server(services) as server, tempfile.TemporaryDirectory() as home:
        env = bare_environment(Path(home), server.url)
        Path(home, "notes.yaml").write_text("colour: blue\nsize: 3\n")
        for arguments, expected in CHECKS.items():
            command = [sys.argv[1], *arguments.split()]
            out = subprocess.check_output(command, env=env, cwd=home, encoding="utf-8")
            assert expected in out, (arguments, out)
    print("The installed command works.")
