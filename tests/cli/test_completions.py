"""Each script in its real shell, set up as the manual says in a new home, by pressing Tab."""

import os
import pty
import re
import shutil
import subprocess

import pytest

from tests.scripts.generate import COMPLETIONS
from tests.support.data import ROOT

COMPLETED = {
    "conf": "config",
    "--fresh": "--freshness",
    "some words --dry": "--dry-run",
    "paa x --dep": "--depth",
    "-p bra": "brave",
    "search -p brave,sca": "brave,scavio",
    "-n 3 tool sch": "schema",
    "config set budget.da": "budget.daily",
    "config set sanitize sec": "secrets",
    "tool schema --for anth": "anthropic",
    "search --batch que": "queries.txt",
    "op": "open",
    "--nex": "--next",
    "words --inter": "--interactive",
    "words -o que": "queries.txt",
    "words --format mark": "markdown",
    "-p stacko": "stackoverflow",
    "fetch 2 --no-pa": "--no-pager",
    "fetch 2 --outl": "--outline",
    "fetch 2 --via tav": "tavily",
    "fetch 2 --format mark": "markdown",
    "words --format=mark": "--format=markdown",
    "search --provider=brave,sca": "--provider=brave,scavio",
    "search --format=json --dry": "--dry-run",
    "search --batch=que": "--batch=queries.txt",
}


def pressed(shell, typed):
    """What each line became. A stand-in `wsearch` function notes its last argument."""
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [shell, "-i"], stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True
    ):
        lines = [
            'wsearch() { echo "${@: -1}" >> done; }',
            *(f"wsearch {t}\t" for t in typed),
        ]
        for line in lines:
            os.write(ours, f"{line}\necho READY$((1+1))\n".encode())
            screen = b""
            while b"READY2" not in screen:
                screen += os.read(ours, 65536)
        os.write(ours, b"exit\n")
    os.close(ours)
    os.close(theirs)
    with open("done") as done:
        return done.read().split()


def offered_by_fish(typed):
    script = "for line in $argv; complete -C $line; end"
    lines = [f"wsearch {line}" for line in typed]
    out = subprocess.run(["fish", "-c", script, *lines], capture_output=True, text=True).stdout
    return [line.partition("\t")[0] for line in out.splitlines()]


@pytest.mark.parametrize("shell", COMPLETIONS)
def test_commands_flags_providers_and_settings_complete(shell, tmp_path, env):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    env(TERM="xterm")
    (tmp_path / "queries.txt").touch()
    manual = (ROOT / "docs/terminal.md").read_text("utf-8")
    subprocess.run([shell, "-c", re.search(f"(?s)```{shell}\n(.*?)```", manual)[1]], check=True)
    found = offered_by_fish(COMPLETED) if shell == "fish" else pressed(shell, COMPLETED)
    assert found == list(COMPLETED.values())


@pytest.mark.parametrize(
    ("shell", "described"),
    [("zsh", "'--news:Search news'"), ("fish", "--news\\t'Search news'")],
)
def test_zsh_and_fish_say_what_an_option_means(wsearch, shell, described):
    assert described in wsearch("--completion", shell).out
