"""Time resuming a batch and reading workbooks: `python -m tests.scripts.benchmarks.lists`."""

import os
import random
import subprocess
import sys
import time
import zipfile
from collections import Counter
from pathlib import Path

import xlsxwriter

from tests.scripts.benchmarks.harness import empty_home, peak_megabytes, run
from tests.support.saved import LIST_EXTENSIONS, records, saved_queries
from tests.support.server import Server
from tests.support.services import Services
from tests.support.world import WSEARCH, bare_environment, enabling
from websearch_cli.keywords.sheets import MAX_UNPACKED_BYTES

CONCURRENCY = 8
_READ = (
    "import sys; from websearch_cli.keywords.keyword_list import read_keyword_list as read;"
    "print(len(read(open(sys.argv[1], 'rb').read(), 'list').lines))"
)


def kill_and_resume(home, env, web, seen, rounds=20):
    queries, chance = [f"query {number}" for number in range(300)], random.Random(0)
    (home / "list.txt").write_text("\n".join(queries))
    # Uneven delays make lines finish out of order.
    web.script["brave"] = lambda _: time.sleep(chance.random() ** 4 / 5)
    twice = []
    for number in range(rounds):
        path = home / f"{number}.{LIST_EXTENSIONS[number % len(LIST_EXTENSIONS)]}"
        command = [WSEARCH, "--batch", home / "list.txt", "-o", path]
        seen.clear()
        moment = random.Random(number).randrange(1, 290)
        with subprocess.Popen(command, env=env, cwd=home, stderr=subprocess.DEVNULL) as process:
            while len(seen) < moment and process.poll() is None:
                time.sleep(0.003)
            process.kill()
        time.sleep(0.3)  # The server is still taking in the last requests.
        log = path if path.exists() else Path(f"{path}.journal")
        survived, sent = set(saved_queries(log) if log.exists() else ()), len(seen)
        run([*command, "--resume"], env)
        repeats = [q for q, count in Counter(s.query for s in seen).items() if count > 1]
        assert saved_queries(path) == queries, path
        assert len(records(path)) == 300 * (5 if path.suffix in (".csv", ".xlsx") else 1)
        assert len(seen) - 300 == len(repeats) <= CONCURRENCY
        assert not survived & set(repeats)
        twice.append(len(repeats))
        assert sent - len(survived) <= CONCURRENCY, "a finished line was not in the killed file"
    print(f"{rounds} batches of 300 killed and resumed: all whole and in order")
    print(f"paid twice, with {CONCURRENCY} in flight: {min(twice)} to {max(twice)}")


def workbook_against_csv(home, env):
    def cpu_seconds(count, extension):
        (home / "list.txt").write_text("\n".join(f"query {number}" for number in range(count)))
        before = os.times()
        run([WSEARCH, "--batch", home / "list.txt", "-o", home / f"t{count}.{extension}"], env)
        return sum(os.times()[2:4]) - sum(before[2:4])

    for count in (120, 600):
        ratio = cpu_seconds(count, "xlsx") / cpu_seconds(count, "csv")
        print(f"{count} lines to .xlsx: {ratio:.1f} times the CPU of .csv")


def large_workbooks(home, env):
    for count in (5000, 50_000):
        with xlsxwriter.Workbook(path := home / f"{count}.xlsx") as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["Keyword", "Intent", *"ABCDEFGH"])
            for row in range(1, count + 1):
                sheet.write_row(
                    row, 0, [f"query {row}", "Commercial", *(row / n for n in range(1, 9))]
                )
        command, started = [sys.executable, "-c", _READ, path], time.perf_counter()
        assert int(run(command, env)) == count
        seconds = time.perf_counter() - started
        print(f"{count:,} rows of 10 cells: {peak_megabytes(command, env):.0f} MB, {seconds:.1f} s")
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", b" " * MAX_UNPACKED_BYTES)
    started = time.perf_counter()
    refused = subprocess.run([WSEARCH, "--batch", path], env=env, cwd=home, capture_output=True)
    assert b"over the limit" in refused.stderr
    print(
        f"past the limit: refused in {(time.perf_counter() - started) / seconds:.2f} of that time"
    )


if __name__ == "__main__":
    services = Services()
    with empty_home() as folder, Server(services) as server:
        variables = bare_environment(Path(folder), server.url) | enabling(server.url, "brave")
        variables["WSEARCH_BRAVE_CONCURRENCY"] = str(CONCURRENCY)
        workbook_against_csv(Path(folder), variables)
        kill_and_resume(Path(folder), variables, services, server.seen)
        large_workbooks(Path(folder), variables)
