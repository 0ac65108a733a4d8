"""The manual's shell and Python examples run, on a terminal, against stand-ins."""

import re
import shutil
import subprocess
import sys
import termios
from pathlib import Path

import pytest

from tests.support.data import ROOT
from tests.support.extraction import pdf_bytes, pdf_text, pdf_writer
from tests.support.proxy import tunnel
from tests.support.searx import DOCS
from tests.support.server import Reply, Server, certified, page
from tests.support.services import hit, key_of
from tests.support.sites import PAGE, Sites, site_variables
from tests.support.terminal import Terminal
from tests.support.world import enabling, wait_for

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Marked as needing a live service; run by .ci/run; or a benchmark, which takes minutes.
NOT_RUN_HERE = r"needs a live|^python3 -m venv|python -m tests\.|pytest "


def blocks(path, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", path.read_text("utf-8"))


def script_of(path):
    lines = "".join(blocks(path, "sh")).splitlines()
    lines += re.findall(r"(?m)^\$ (.*)", "".join(blocks(path, "console")))
    script = "\n".join(line for line in lines if not re.search(NOT_RUN_HERE, line))
    return script.replace("https://github.com/OWNER/REPO/issues/123", f"{PAGE}/issues/1")


def python_docs(seen):
    file = DOCS / seen.path.removeprefix("/3/")
    file = file / "index.html" if file.is_dir() else file
    if not (seen.path.startswith("/3/") and file.is_file()):
        return Reply("Not found", 404)
    return page(file.read_bytes(), "text/html" if file.suffix == ".html" else "text/plain")


@pytest.fixture
def world(web, env, tmp_path):
    """The providers, the sites' APIs, and Debian's copy of docs.python.org behind a proxy."""
    context, authority = certified(tmp_path, "docs.python.org")
    web.hits = [
        hit(n, url=f"https://docs.python.org/3/library/asyncio-task.html?{n}") for n in range(10)
    ]
    web.questions = lambda query: [f"{query[:40]} {n}?" for n in range(2)]
    Path("Queries.csv").write_text("Top queries,Clicks\nheat pump,10\nheat pump cost,5\n")
    Path("CHANGELOG.md").write_text("## 2.0\n\n- Second.\n\n## 1.0\n\n- First.\n")
    Path("manual.pdf").write_bytes(pdf_bytes(pdf_writer(pdf_text("A manual."))))
    with (
        Server(python_docs, context) as docs,
        tunnel("http", docs.server_port) as (proxy, _),
        Server(Sites()) as sites,
    ):
        env(**enabling(web.url, "brave", "serper", "keenable") | site_variables(sites.url))
        env(HTTPS_PROXY=proxy, SSL_CERT_FILE=authority, BROWSER="true", PAGER="cat", TERM="xterm")
        yield


def run_on_terminal(script):
    """Run it with bash, typing a key if one is asked for."""
    with Terminal() as terminal:
        terminal.start("-euxo", "pipefail", "-c", script, program="bash")
        if "set brave.api_key" in script:
            terminal.expect("brave.api_key:")
            wait_for(lambda: not termios.tcgetattr(terminal.device)[3] & termios.ECHO)
            terminal.type(f"{key_of('brave')}\n")
        return terminal.finish()[:2]


@pytest.mark.skipif(
    not (DOCS.exists() and shutil.which("jq")), reason="needs python3.11-doc and jq"
)
@pytest.mark.parametrize("path", list(filter(script_of, PAGES)), ids=lambda path: path.name)
def test_the_shell_examples_run(world, path):
    code, screen = run_on_terminal(script_of(path))
    assert code == 0, screen[-1500:]
    assert "+ wsearch" in screen


@pytest.mark.skipif(not DOCS.exists(), reason="needs python3.11-doc")
def test_the_readmes_question_gives_the_output_that_it_shows(world):
    command, *shown = blocks(ROOT / "README.md", "console")[0].splitlines()
    printed = subprocess.check_output(["bash", "-c", command.removeprefix("$ ")], text=True)
    # The last line counts the pages, which differ among builds of the manual.
    assert printed.splitlines()[:-1] == shown[:-1]


@pytest.mark.parametrize(
    "code",
    [b for path in PAGES for b in blocks(path, "python") if "Client" in b],
    ids=lambda code: code.split("\n")[0],
)
def test_the_client_examples_run(web, code):
    serve = "\nfrom fastapi.testclient import TestClient"
    serve += "\nprint(TestClient(app).get('/search?q=a').text)"
    code += serve if "FastAPI" in code else ""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "https://site1.example.org/page" in done.stdout, done.stderr


def test_no_example_escapes_these_tests():
    unlabelled = [
        path.name
        for path in PAGES
        for label, body in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", path.read_text("utf-8"))
        # The completion lines have tests of their own, in each shell.
        if re.search(r"(?m)^wsearch ", body) and label not in ("sh", "bash", "zsh", "fish")
    ]
    assert unlabelled == []


def test_the_skills_commands_run_and_it_stays_small(world):
    skill = ROOT / "websearch_cli/tools/SKILL.md"
    assert len(skill.read_bytes()) < 900 * 4
    if DOCS.exists():
        assert (
            subprocess.run(["bash", "-ec", script_of(skill)], capture_output=True).returncode == 0
        )
