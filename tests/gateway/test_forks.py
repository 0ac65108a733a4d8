"""A forked child keeps to the budget, and is not queued behind its parent's threads."""

import subprocess
import sys

import pytest

from tests.support.server import Reply

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs fork")

AFTER_THE_PARENT_CLOSES = """
import os, websearch_cli as api

def spend(client, name):
    for number in range(10):
        try:
            client.search(f"{name} {number}")
        except api.WsearchError as error:
            assert error.code == "budget", error

first, second = api.Client(), api.Client()
first.search("a"), second.search("b")
(child_ready, tell_parent), (parent_closed, tell_child) = os.pipe(), os.pipe()
if not os.fork():
    first.search("c")
    os.write(tell_parent, b".")
    os.read(parent_closed, 1)
    spend(first, "child")
    os._exit(0)
os.read(child_ready, 1)
first.close(), second.close()
os.write(tell_child, b".")
assert os.wait()[1] == 0
spend(api.Client(), "parent")
"""

WHILE_A_THREAD_IS_QUEUED = """
import os, threading, time, websearch_cli as api

client = api.Client()
threads = [threading.Thread(target=client.search, args=(query,)) for query in "ab"]
client.search("loads every module")
for thread in threads:
    thread.start()
time.sleep(0.5)
if not os.fork():
    os._exit(client.search("child", timeout=15).count)
assert os.waitstatus_to_exitcode(os.wait()[1]) == 5
"""


def run(script):
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_cap_holds_when_the_child_outlives_its_parents_clients(web, enable, env):
    enable("brave")
    env(WSEARCH_BUDGET_DAILY=0.04)
    run(AFTER_THE_PARENT_CLOSES)
    assert len(web.billed) == 8


def test_a_child_forked_while_a_thread_is_queued_gets_its_turn(web, enable):
    enable("scavio")
    web.script["scavio"] = [None, Reply({"credits_used": 1}, delay=1)]
    run(WHILE_A_THREAD_IS_QUEUED)
    assert "child" in [seen.query for seen in web.seen]
