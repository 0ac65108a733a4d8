"""After a cancellation nothing more is sent, and nothing is left behind."""

import asyncio
import json
import os
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import pytest

import websearch_cli as api
from tests.support.server import Reply, page
from tests.support.world import finish, start, wait_for
from websearch_cli.cli.batch_printer import BatchPrinter
from websearch_cli.gateway import sending
from websearch_cli.models.requests import SearchRequest

# Long enough for several more requests, if any were going to be sent.
QUIET_SECONDS = 0.5


@pytest.fixture
def endless_questions(web, enable):
    """Each question leads to four more. The second request is never answered."""
    enable("serper")
    web.questions = lambda query: [f"{query} {number}?" for number in range(4)]
    web.script["serper"] = [None, Reply(fault="stall")]


def requests_and_charges(web):
    time.sleep(QUIET_SECONDS)
    return len(web.seen), finish(start("usage", "--json")).json["providers"][0]["calls"]


def requests_in_flight(home):
    with closing(sqlite3.connect(next(home.rglob("pacing.sqlite3")))) as db:
        return db.execute("SELECT count(*) FROM places").fetchone()[0]


class McpServer:
    """A bare JSON-RPC client, so that each message is sent exactly when the test says."""

    def __init__(self):
        self.process = start("mcp", stdin=subprocess.PIPE)
        hello = {"name": "test", "version": "1"}
        self.send("initialize", 0, protocolVersion="2025-06-18", capabilities={}, clientInfo=hello)
        self.receive()
        self.send("notifications/initialized")

    def send(self, method, identity=None, **params):
        message = {"jsonrpc": "2.0", "method": method, "params": params}
        message |= {} if identity is None else {"id": identity}
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def call(self, identity, name, **arguments):
        self.send("tools/call", identity, name=name, arguments=arguments)

    def receive(self):
        return json.loads(self.process.stdout.readline())


@pytest.fixture
def server(endless_questions):
    running = McpServer()
    with running.process:
        yield running
        running.process.kill()


@pytest.mark.parametrize("how", ["cancel", "disconnect", "SIGINT", "SIGTERM"])
def test_over_mcp(web, server, home, how):
    server.call(1, "people_also_ask", query="q", depth=3)
    wait_for(lambda: len(web.seen) == 2)
    if how == "cancel":
        server.send("notifications/cancelled", requestId=1)
        wait_for(lambda: not requests_in_flight(home), seconds=20)  # The stall lasts longer.
    elif how == "disconnect":
        server.process.stdin.close()
    else:
        server.process.send_signal(getattr(signal, how))
    if how != "cancel":
        assert server.process.wait(20) == {"disconnect": 0, "SIGINT": 130, "SIGTERM": 143}[how]
    web.stopped.set()  # Ends the stall, so that a call which is still running would go on.
    assert requests_and_charges(web) == (2, 2)


def test_cancelled_searches_free_their_slots(web, enable, env):
    enable("scavio")
    web.script["scavio"] = [None, Reply(fault="stall")]
    running = McpServer()
    with running.process:
        for number in range(1, 31):
            running.call(number, "web_search", query=f"q{number}")
        wait_for(lambda: len(web.seen) == 2)
        in_flight = int(web.seen[1].query[1:])
        for number in sorted(range(1, 31), key=lambda number: number != in_flight):
            running.send("notifications/cancelled", requestId=number)
        running.call(99, "web_search", query="next")
        while (reply := running.receive()).get("id") != 99:
            pass
    assert reply["result"]["structuredContent"]["count"] == 5
    assert [seen.query for seen in web.seen[2:]] == ["next"]


def test_a_slot_freed_by_a_cancellation_waits_for_the_cancellations_behind_it(
    web, enable, monkeypatch
):
    def search(flag):
        with suppress(api.WsearchError):
            client.run(client.parse(SearchRequest, query=f"q{flags.index(flag)}"), flag)

    monkeypatch.setattr(sending, "_QUIET_SECONDS", 2)  # Ample, on a busy machine too.
    enable("scavio")
    web.script["scavio"] = lambda seen: Reply(fault="stall")
    flags = [threading.Event() for _ in range(5)]
    with api.Client() as client, ThreadPoolExecutor(len(flags)) as threads:
        threads.map(search, flags)
        wait_for(lambda: web.seen)
        for flag in [flags[int(web.seen[0].query[1:])], *flags]:
            flag.set()
            time.sleep(0.15)
    assert len(web.seen) == 1


def test_an_idle_mcp_server_ends_on_ctrl_c(server):
    server.process.send_signal(signal.SIGINT)
    assert (server.process.wait(20), server.process.stderr.read()) == (130, "")


@pytest.mark.skipif(not os.path.isdir("/proc/self/task"), reason="needs /proc")
def test_a_signal_ends_the_mcp_server_whichever_thread_gets_it(server):
    server.send("ping", 1)
    server.receive()
    time.sleep(0.2)  # Time for the event loop to go to sleep.
    pid = server.process.pid
    other = next(task for task in map(int, os.listdir(f"/proc/{pid}/task")) if task != pid)
    os.kill(other, signal.SIGTERM)  # Linux offers it to that thread first.
    assert server.process.wait(20) == 143


def test_a_cancelled_await(web, endless_questions):
    async def cancel_halfway():
        async with api.AsyncClient() as client:
            task = asyncio.create_task(client.people_also_ask("q", depth=3))
            await asyncio.to_thread(wait_for, lambda: len(web.seen) == 2)
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task
            web.stopped.set()
            return requests_and_charges(web)

    assert asyncio.run(cancel_halfway()) == (2, 2)


def test_closing_a_client_cancels_its_calls(web, endless_questions):
    client = api.Client()
    threading.Thread(target=lambda: (wait_for(lambda: len(web.seen) == 2), client.close())).start()
    with pytest.raises(api.WsearchError) as raised:
        client.people_also_ask("q", depth=3)
    assert (raised.value.code, requests_and_charges(web)) == ("cancelled", (2, 2))


@pytest.mark.parametrize("command", ["paa q --depth 3", "--batch list.txt"])
def test_ctrl_c(web, env, endless_questions, command):
    env(WSEARCH_SERPER_CONCURRENCY=1)
    Path("list.txt").write_text("\n".join("abcdefghij"))
    process = start(*command.split())
    wait_for(lambda: len(web.seen) == 2)
    process.send_signal(signal.SIGINT)
    run = finish(process)
    assert (run.code, bool(run.out), requests_and_charges(web)) == (130, True, (2, 2))


@pytest.mark.parametrize("before_printing", [True, False])
def test_ctrl_c_while_a_row_is_printed_shows_it_once(wsearch, monkeypatch, before_printing):
    def interrupted(*arguments):
        monkeypatch.setattr(BatchPrinter, "show", show)
        steps = [lambda: signal.raise_signal(signal.SIGINT), lambda: show(*arguments)]
        for step in steps if before_printing else reversed(steps):
            step()

    show = BatchPrinter.show
    monkeypatch.setattr(BatchPrinter, "show", interrupted)
    # A shell makes its background jobs ignore the signal.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        run = wsearch("--batch", "-", stdin="a")
    finally:
        signal.signal(signal.SIGINT, inherited)
    assert (run.code, [row["query"] for row in run.lines]) == (130, ["a"])


COUNTING = """
import os, sys, threading, time, websearch_cli as api

def counts():
    return threading.active_count(), len(os.listdir("/proc/self/fd"))

def time_out(client, number):
    try:
        if number % 2:
            client.fetch(f"{sys.argv[1]}/slow?{number}", timeout=0.1, allow_private=True)
        else:
            client.search(f"q{number}", timeout=0.1, merge=number % 4 == 0)
    except api.WsearchError as error:
        assert error.code == "network", error
    else:
        sys.exit("it was answered")

before = counts()
with api.Client() as client:
    client.search("opens the databases and a connection", provider="keenable")
    opened = counts()
    for number in range(24):
        time_out(client, number)
    assert counts()[0] == opened[0] and counts()[1] <= opened[1], (opened, counts())
assert counts() == before, (before, counts())
"""


@pytest.mark.skipif(not os.path.isdir("/proc/self/fd"), reason="needs /proc")
def test_timeouts_leave_no_thread_or_descriptor(web, enable):
    enable("serper")
    web.pages["/slow"] = page("slow page", fault="drip-headers")
    web.script["serper"] = lambda seen: Reply(fault="drip-headers")
    command = [sys.executable, "-c", COUNTING, web.url]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert len(web.seen) > 4
