"""Fuzz parsers with atheris: `python -m tests.fuzz TARGET...`. It needs the `fuzz` extra.

The run goes on after a failure. It ends with one shortened input for each kind of failure, and
exits 1 if there is any. `--replay` runs such a file again.
"""

import argparse
import logging
import multiprocessing
import os
import random
import re
import signal
import sys
import tempfile
import traceback
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["websearch_cli"]):
    from tests.fuzz.mutations import with_another_value
    from tests.fuzz.targets import TARGETS, import_parsers

    import_parsers()

MAX_BYTES = 8192
# CPU seconds for one input. Instrumented code takes a few hundredths for the largest.
TIME_LIMIT = 2
# For code in C, which no signal handler interrupts. Passing it ends the run.
HARD_TIME_LIMIT = 60
# Shortening a failed input takes one run for each piece.
MOST_PIECES = 300


class TooSlow(BaseException):
    """Not an Exception, which a parser could take for damaged input."""


def stop_slow_input(*_):
    raise TooSlow


def failure_of(target, data):
    """Return a name for the way in which the input fails, or None if it passes."""
    signal.setitimer(signal.ITIMER_VIRTUAL, TIME_LIMIT)
    try:
        target.check(data)
    except TooSlow:
        return "slow"
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        frame = [frame for frame in frames if "site-packages" not in frame.filename][-1]
        return f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}"
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return None


def mutate(data, max_size, seed):
    chance = random.Random(seed)
    changed = with_another_value(data, chance) if chance.random() < 0.6 else None
    return (changed or atheris.Mutate(data, max_size))[:max_size]


def fuzz(target, folder, seconds):
    """Run libFuzzer, which ends the process when it is done."""

    def run_one(data):
        if name := failure_of(target, data):
            saved = folder / "failures" / name
            if not saved.exists() or len(data) < saved.stat().st_size:
                saved.write_bytes(data)

    for number, seed in enumerate(target.seeds()):
        (folder / "corpus" / f"seed-{number}").write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in target.words)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in escaped))
    options = {
        "max_total_time": seconds,
        "max_len": MAX_BYTES,
        # By default, inputs may grow only after more runs than a few minutes give.
        "len_control": 0,
        "timeout": HARD_TIME_LIMIT,
        "dict": folder / "words",
        "artifact_prefix": f"{folder}/failures/",
        "print_final_stats": 1,
    }
    with open(folder / "log", "wb") as log:
        os.dup2(log.fileno(), sys.stderr.fileno())
    flags = [f"-{name}={value}" for name, value in options.items()]
    atheris.Setup([sys.argv[0], str(folder / "corpus"), *flags], run_one, custom_mutator=mutate)
    atheris.Fuzz()


def shortened(target, data, name):
    """Remove ever smaller pieces, as long as the input still fails in the same way."""
    size = len(data)
    while (size := size // 2) and len(data) / size < MOST_PIECES:
        for start in reversed(range(0, len(data), size)):
            if failure_of(target, shorter := data[:start] + data[start + size :]) == name:
                data = shorter
    return data


def passes(name, folder, seconds):
    """Fuzz one target in a process of its own, and print what failed."""
    target = TARGETS[name]
    for part in ("corpus", "failures"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    fork = multiprocessing.get_context("fork")
    process = fork.Process(target=fuzz, args=(target, folder, seconds))
    process.start()
    process.join()
    failures = 0
    for path in sorted((folder / "failures").iterdir()):
        data = path.read_bytes()
        # A slow input would take as long at each step, and libFuzzer's own finds end a process.
        if path.name != "slow" and not re.search(r"-[0-9a-f]{40}$", path.name):
            if failure_of(target, data) != path.name:
                continue  # From an earlier run, and mended since.
            path.write_bytes(data := shortened(target, data, path.name))
        failures += 1
        print(f"{path}: {data[:300]!r}")
    runs = re.findall(rb"number_of_executed_units: (\d+)", (folder / "log").read_bytes())
    print(f"{name}: {int(runs[0]) if runs else 0} inputs, {failures} failures", flush=True)
    return not (failures or process.exitcode)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("targets", nargs="+", choices=TARGETS)
    parser.add_argument("--replay", type=Path, help="run only this input")
    parser.add_argument("--seconds", type=int, default=120, help="for each target")
    parser.add_argument("--folder", type=Path, help="keep the corpus here, to go on from it later")
    arguments = parser.parse_args()
    if arguments.replay:
        return TARGETS[arguments.targets[0]].check(arguments.replay.read_bytes())
    logging.disable()  # Libraries report every repair.
    signal.signal(signal.SIGVTALRM, stop_slow_input)
    folder = arguments.folder or Path(tempfile.mkdtemp(prefix="fuzz-"))
    results = [passes(name, folder / name, arguments.seconds) for name in arguments.targets]
    return 0 if all(results) else 1


sys.exit(main())
