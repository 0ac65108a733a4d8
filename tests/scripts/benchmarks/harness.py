"""Timing whole processes against each other."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

from tests.support.data import ROOT

BASELINE = """\
import json, sys, httpx
headers = {"X-Subscription-Token": sys.argv[2]}
print(json.dumps(httpx.get(sys.argv[1], headers=headers).raise_for_status().json()))
"""
# A child inherits its parent's peak, so the measure is taken from a small process in between.
_PEAK = (
    "import os, subprocess, sys;"
    "_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0);"
    "print(usage.ru_maxrss); sys.exit(bool(status))"
)


def environment(name, *requirements, fresh=False):
    """The bin folder of a virtual environment of its own, kept for the next run."""
    folder = Path(ROOT, "build", "benchmarks", name)
    pip = [folder / "bin/python", "-m", "pip", "install", "--quiet"]
    if not folder.exists():
        venv.create(folder, with_pip=True)
        subprocess.run([*pip, *requirements], check=True)
    elif fresh:
        subprocess.run([*pip, "--force-reinstall", "--no-deps", *requirements], check=True)
    return folder / "bin"


def installed_wsearch():
    return str(environment("wsearch", f"{ROOT}[mcp]", fresh=True) / "wsearch")


def released_wsearch(revision):
    """The command as it was at a commit of this repository."""
    return str(
        environment(revision, f"websearch-cli[mcp] @ git+file://localhost{ROOT}@{revision}")
        / "wsearch"
    )


def baseline_command(url, key):
    return [environment("baseline", "httpx") / "python", "-c", BASELINE, url, key]


def empty_home():
    return tempfile.TemporaryDirectory(prefix="wsearch-benchmark-")


def run(command, env):
    done = subprocess.run(
        command, env=env, cwd=env["HOME"], capture_output=True, stdin=subprocess.DEVNULL
    )
    assert done.returncode == 0, (command, done.stdout[-500:], done.stderr[-500:])
    return done.stdout


def interleaved(cases, rounds):
    """Median seconds for each case. A case is called with the round's number, in shuffled order."""
    chance, seconds = random.Random(0), {name: [] for name in cases}
    for number in range(rounds + 2):
        for name in chance.sample(list(cases), len(cases)):
            started = time.perf_counter()
            cases[name](number)
            seconds[name].append(time.perf_counter() - started)
    return {name: statistics.median(times[2:]) for name, times in seconds.items()}


def peak_megabytes(command, env):
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return int(run([sys.executable, "-S", "-c", _PEAK, *map(os.fspath, command)], env)) / unit
