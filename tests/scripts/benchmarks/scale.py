"""Batches, a large cache, `--content` and large pages."""

import json
import sqlite3
import sys
import time
from contextlib import closing
from functools import partial
from pathlib import Path

from tests.scripts.benchmarks.harness import (
    baseline_command,
    empty_home,
    installed_wsearch,
    interleaved,
    peak_megabytes,
    released_wsearch,
    run,
)
from tests.support.searx import DOCS
from tests.support.server import Server, page
from tests.support.services import Services, hit, key_of
from tests.support.world import bare_environment, enabling


def queries(home, count):
    path = home / f"{count}.txt"
    path.write_text("".join(f"query {number} of {count}\n" for number in range(count)))
    return path


def batch_rate(wsearch, web, home, env):
    web.rate, web.latency = 50, 0.2
    del env["WSEARCH_BRAVE_RATE"]
    started = time.perf_counter()
    run([wsearch, "--batch", queries(home, 1000)], env)
    rate = 1000 / (time.perf_counter() - started)
    print(f"batch of 1,000: {rate:.1f} a second, {rate / 50:.0%} of the limit, {web.limited} 429s")


def batch_memory(wsearch, web, home, env):
    small, large = (
        peak_megabytes([wsearch, "--batch", queries(home, n)], env) for n in (1000, 10_000)
    )
    print(f"memory, 10,000 lines over 1,000: {large / small:.2f} ({large:.0f} and {small:.0f} MB)")


def large_cache(wsearch, web, home, env):
    def filled(count):
        own = env | {"WSEARCH_STATE_DIR": str(home / str(count)), "WSEARCH_BRAVE_CACHE_TTL": "1h"}
        run([wsearch, "q"], own)
        with closing(sqlite3.connect(home / f"{count}/cache/cache.sqlite3")) as db, db:
            copy = (
                "INSERT INTO entries SELECT lower(hex(randomblob(16))), "
                "kind, stored, expires, label, body FROM entries WHERE rowid = 1"
            )
            db.executemany(copy, [()] * (count - 1))

        def hit_it(_):
            assert json.loads(run([wsearch, "q", "--json"], own))["cached"]

        return hit_it

    seconds = interleaved({count: filled(count) for count in (100, 100_000)}, 40)
    print(f"cache hit, 100,000 entries over 100: {seconds[100_000] / seconds[100]:.2f}")


def long_content(*arguments):
    names = ("asyncio-task", "asyncio-eventloop", "concurrent.futures", "threading", "stdtypes")
    content(names, *arguments)


def median_content(*arguments):
    """The five pages of the library reference that are nearest its median size."""
    by_size = sorted(DOCS.glob("library/*.html"), key=lambda path: path.stat().st_size)
    content([path.stem for path in by_size[len(by_size) // 2 - 2 :][:5]], *arguments)


def content(names, wsearch, web, home, env):
    for name in names:
        web.pages[f"/{name}"] = page((DOCS / f"library/{name}.html").read_bytes(), delay=0.3)
    web.hits = [hit(number, url=f"{web.url}/{name}") for number, name in enumerate(names)]
    baseline = baseline_command(f"{web.url}/brave/res/v1/web/search?q=x", key_of("brave"))
    direct = {name: value for name, value in env.items() if "PROXY" not in name}

    def search(command, _):
        flags = ("--content", "--allow-private", "--no-cache", "--json")
        results = json.loads(run([command, "asyncio gather timeout", *flags], env))["results"]
        assert [result["content_error"] for result in results] == [None] * 5

    commands = {"wsearch": wsearch} | {commit: released_wsearch(commit) for commit in sys.argv[1:]}
    cases = {name: partial(search, command) for name, command in commands.items()}
    seconds = interleaved({"baseline": lambda _: run(baseline, direct), **cases}, 15)
    size = sum(len(reply.bytes) for reply in web.pages.values()) // 1000
    for name in commands:
        ratio, took = seconds[name] / seconds["baseline"], seconds[name] * 1000
        print(f"{name} --content on {size} KB: {took:.0f} ms, {ratio:.2f} times the baseline")


def large_pages(wsearch, web, home, env):
    body = (DOCS / "library/asyncio-task.html").read_text("utf-8").partition('role="main">')[2]
    section = body.partition('<div class="clearer">')[0]
    commands = {}
    for megabytes in (0, 1, 5, 10):
        html = section * (megabytes * 2**20 // len(section)) or "<p>timeout"
        web.pages[f"/{megabytes}"] = page(f"<main>{html}</main>")
        commands[megabytes] = [
            wsearch,
            "fetch",
            f"{web.url}/{megabytes}",
            "--allow-private",
            "--no-cache",
            "--query",
            "timeout",
        ]
    seconds = interleaved(
        {size: lambda _, c=command: run(c, env) for size, command in commands.items()}, 3
    )
    memory = {size: peak_megabytes(command, env) for size, command in commands.items()}
    for size in (1, 5, 10):
        took, used = (seconds[size] - seconds[0]) / size, (memory[size] - memory[0]) / size
        print(
            f"fetch --query, {size:2} MB page: {took * 1000:.0f} ms and {used:.0f} MB for each MB"
        )


def main():
    wsearch = installed_wsearch()
    for measure in (
        batch_rate,
        batch_memory,
        large_cache,
        long_content,
        median_content,
        large_pages,
    ):
        web = Services()
        with Server(web) as server, empty_home() as home:
            web.url = server.url
            env = bare_environment(Path(home), web.url) | enabling(web.url, "brave")
            measure(wsearch, web, Path(home), env)


if __name__ == "__main__":
    main()
