"""Providers that keep failing, full disks, suspended processes and tight limits."""

import os
import random
import resource
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.server import Reply
from tests.support.services import hit
from tests.support.world import finish, start, wait_for
from websearch_cli.gateway import breaker
from websearch_cli.storage import database

LINES = "\n".join(f"query {number}" for number in range(120))
FAILURES = {
    "limited": Reply({}, 429, {"Retry-After": "0.2"}),
    "stalled": Reply(fault="stall"),
    "down": Reply({}, 503),
    "nonsense": Reply("<html>"),
}


def no_writes():
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


def requests_to(web, name):
    return sum(seen.path.startswith(f"/{name}/") for seen in web.seen)


@pytest.mark.parametrize("failure", FAILURES)
def test_a_batch_pauses_a_provider_that_keeps_failing(wsearch, web, enable, monkeypatch, failure):
    monkeypatch.setattr(breaker, "SHORT_PAUSES", (0.2,))
    enable("serper")
    web.script["serper"] = lambda seen: FAILURES[failure]
    run = wsearch("--batch", "-", "--timeout", 1.5, stdin=LINES)
    assert (run.code, len(run.lines)) == (4 if failure == "limited" else 5, 120)
    assert ("paused" in run.err, "paused" in run.lines[-1]["error"]) == (True, True)
    assert requests_to(web, "serper") <= 100


@pytest.mark.parametrize("failure", FAILURES)
def test_the_rest_of_a_batch_goes_to_the_fallback(wsearch, web, enable, failure):
    enable("serper", "exa")
    web.script["serper"] = lambda seen: FAILURES[failure]
    run = wsearch("--batch", "-", "--timeout", 2, stdin=LINES)
    assert (run.code, [row["provider"] for row in run.lines]) == (0, ["exa"] * 120)
    assert requests_to(web, "serper") <= 100


def test_a_brief_outage_loses_only_the_lines_that_met_it(wsearch, web, enable):
    def blip(seen):
        return Reply({}, 503) if len(web.seen) > 10 and seen.at - web.seen[10].at < 3 else None

    enable("serper")
    web.script["serper"] = blip
    run = wsearch("--batch", "-", stdin=LINES)
    assert ("or wait" in run.err, sum("code" in row for row in run.lines) <= 16) == (True, True)


def test_failures_among_successes_do_not_end_a_batch(wsearch, web, enable, env, no_backoff):
    enable("serper")
    env(WSEARCH_SERPER_CONCURRENCY=1)  # Or the failing lines would all be left to the end.
    web.script["serper"] = lambda seen: Reply({}, 503) if seen.query.endswith("0") else None
    run = wsearch("--batch", "-", stdin=LINES)
    assert (sum("code" in row for row in run.lines), "paused" in run.err) == (12, False)


def test_clearing_the_cache_works_on_a_full_disk(enable):
    enable("serper")
    finish(start("a"))
    run = finish(start("cache", "clear", "--json", preexec_fn=no_writes))
    assert (run.code, run.json) == (0, {"removed": 1})
    assert finish(start("a", "--json")).json["cached"] is False


def test_a_cache_that_cannot_be_cleared_is_an_error(wsearch, monkeypatch):
    def read_only(*_, **__):
        raise PermissionError(13, "Read-only file system")

    wsearch("a")
    monkeypatch.setattr(database.Database, "_connect", read_only)
    monkeypatch.setattr(database, "_delete_files", read_only)
    run = wsearch("cache", "clear")
    assert (run.code, run.out, "cannot be emptied: Read-only" in run.err) == (2, "", True)


def test_a_config_that_cannot_be_written_leaves_no_draft(home):
    finish(start("config", "set", "country", "de"))
    run = finish(start("config", "set", "country", "fr", preexec_fn=no_writes))
    assert (run.code, list(home.rglob("*.tmp"))) == (2, [])
    assert finish(start("config", "get", "country")).out == "de\n"


def test_an_emptied_ledger_is_damage_and_not_a_new_start(wsearch, web, enable, env, home):
    enable("brave")
    env(WSEARCH_BUDGET_DAILY=0.005)
    wsearch("a")
    (home / ".local/state/wsearch/ledger.sqlite3").write_bytes(b"")
    run = wsearch("b", "--json")
    assert (run.json["code"], "damaged" in run.json["error"], len(web.seen)) == ("budget", True, 1)


def locked_at_each_stop(process, folder):
    """Press Ctrl-Z and resume, 30 times. Return the databases that the stopped process held."""
    chance, locked = random.Random(3), []
    for _ in range(30):
        time.sleep(chance.uniform(0, 0.02))
        process.send_signal(signal.SIGTSTP)
        wait_for(lambda: os.waitpid(process.pid, os.WUNTRACED | os.WNOHANG)[0])
        for path in folder.rglob("*.sqlite3"):
            with closing(sqlite3.connect(path, timeout=0)) as db:
                try:
                    db.execute("BEGIN IMMEDIATE")
                except sqlite3.OperationalError:
                    locked.append(path.name)
        process.send_signal(signal.SIGCONT)
    return locked


def test_ctrl_z_never_stops_a_process_inside_a_transaction(web, enable, home):
    enable("serper")
    Path("a.txt").write_text("".join(f"query {number}\n" for number in range(50_000)))
    with start("--batch", "a.txt", stdout=subprocess.DEVNULL, process_group=0) as process:
        try:
            wait_for(lambda: len(web.seen) > 5)
            assert locked_at_each_stop(process, home) == []
            assert process.poll() is None
        finally:
            process.kill()


# On one core, a SCHED_BATCH thread that waits for a lock never gets in ahead of a busy one.
BUSY_WRITERS = """
import os, signal, threading, time
from websearch_cli.cli import main
from websearch_cli.storage.database import Database

def write(path, reopen):
    database = Database(path, [], durable=False)
    while True:
        if reopen:
            database.close()
            database = Database(path, [], durable=False)
        database.run(lambda connection: time.sleep(0.002))

def run(arguments):
    for number in range(4):
        threading.Thread(target=write, args=(f"./{number}.sqlite3", number % 2)).start()
    os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    while True:
        time.sleep(0.01)

os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
main.main = run
main.console()
"""


def test_ctrl_z_holds_off_every_thread_and_every_new_database(home):
    with subprocess.Popen([sys.executable, "-c", BUSY_WRITERS], process_group=0) as process:
        try:
            wait_for(lambda: len(list(Path().glob("*.sqlite3"))) == 4)
            assert locked_at_each_stop(process, Path()) == []
        finally:
            process.kill()


def test_a_limit_that_proves_too_small_still_gives_what_was_paid_for(wsearch, web, enable):
    enable("brave")
    web.hits = [hit(1, url="https://a.example/" + "x" * 900), hit(2)]
    run = wsearch("q", "--max-tokens", 150, "--json")
    assert (run.code, len(run.out) <= 600) == (2, True)
    assert all(result["url"] in run.err for result in web.hits)


def test_a_dry_run_says_what_the_first_provider_costs(wsearch, enable):
    enable("brave", "exa")
    assert "at most $0.012 with every fallback; $0.005 if brave" in wsearch("q", "--dry-run").out
