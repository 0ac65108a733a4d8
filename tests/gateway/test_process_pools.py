"""The workers of a process pool share the budget, though they were forked from open clients."""

import sys

import pytest

from tests.gateway.test_forks import run

POOL = """
import multiprocessing, websearch_cli as api

def search(query):
    try:
        return clients[0].search(query).count
    except api.WsearchError as error:
        assert error.code == "budget", error

clients = [api.Client() for _ in range(3)]
for number, client in enumerate(clients):
    client.search(f"parent {number}")
with multiprocessing.get_context("fork").Pool(1) as pool:
    pool.apply(search, ["first"])
    for client in clients:
        client.close()
    pool.map(search, [f"worker {number}" for number in range(6)])
clients = [api.Client()]
for number in range(6):
    search(f"later {number}")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_a_monthly_cap_holds_across_a_pool(web, enable, env):
    enable("brave")
    env(WSEARCH_BUDGET_MONTHLY=0.035)
    run(POOL)
    assert len(web.billed) == 7
