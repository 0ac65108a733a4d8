"""Many processes, one key: pacing, outages, the budget and the ledger."""

import os
import random
import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import pairwise

import pytest

from tests.support.server import Reply
from tests.support.services import key_of
from tests.support.world import finish, in_terminal, start, stored_bytes, together, wait_for
from websearch_cli import Client
from websearch_cli.storage import pacing


def searches(count):
    return together(*(("--json", f"query {number}") for number in range(count)))


@pytest.fixture
def ledger(home):
    return home / ".local/state/wsearch/ledger.sqlite3"


def test_processes_share_one_request_a_second(web, enable):
    enable("brave", paced=True)
    web.rate = 1
    assert [run.code for run in searches(5)] == [0] * 5
    assert web.limited <= 1


def test_a_faster_key_is_not_held_to_one_a_second(web, enable):
    enable("brave", paced=True)
    web.rate = 50  # Its monthly limit and remainder are both 0, which means no cap.
    assert [run.code for run in searches(6)] == [0] * 6
    assert sum(later - earlier < 1 for earlier, later in pairwise(web.billed)) >= 3


def test_calls_one_after_another_are_paced_too(wsearch, web, enable, env):
    enable("brave", paced=True)
    env(WSEARCH_BRAVE_RATE=0.6)  # Leaves room for a stand-in that is late to see a request.
    web.rate = 1
    assert (wsearch("a").code, wsearch("b").code, web.limited) == (0, 0, 0)


def test_every_provider_is_paced_and_the_rate_can_be_set(wsearch, web, enable, env):
    enable("exa")
    env(WSEARCH_EXA_RATE=2)
    wsearch("--batch", "-", stdin="a\nb\nc")
    assert web.billed[-1] - web.billed[0] >= 0.9


def test_scavio_never_has_two_in_flight(web, enable):
    enable("scavio")
    web.latency = 0.15
    assert [run.code for run in searches(6)] == [0] * 6
    assert web.most_in_flight == 1


def test_a_slow_request_keeps_its_place_past_one_lease(web, enable, monkeypatch):
    def search(query):
        with Client() as client:
            return client.search(query).count

    monkeypatch.setattr(pacing, "_RUNNING_LEASE", 1.0)
    monkeypatch.setattr(pacing, "_RENEW_SECONDS", 0.1)
    enable("scavio")
    web.script["scavio"] = [Reply({"credits_used": 1}, delay=1.5)]
    with ThreadPoolExecutor() as threads:
        assert sorted(threads.map(search, "ab")) == [0, 5]
    assert web.seen[1].at - web.seen[0].at >= 1.5


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "suspended"])
def test_a_stuck_process_loses_its_place(wsearch, web, enable, how):
    enable("scavio")
    web.script["scavio"] = [Reply(fault="stall")]
    holder = start("q")
    wait_for(lambda: web.seen)
    holder.send_signal(how)
    run = wsearch("q", "--timeout", 20)
    holder.kill()
    finish(holder)
    assert run.code == 0


def test_a_clock_set_back_blocks_nobody(wsearch, web, enable, monkeypatch):
    enable("scavio", paced=True)
    web.script["scavio"] = [Reply({}, 429, {"Retry-After": 900})]
    assert wsearch("a").code == 4
    real = time.time
    monkeypatch.setattr(time, "time", lambda: real() - 7200)
    assert wsearch("b", "--timeout", 5).code == 0


def test_an_outage_is_remembered_until_the_key_changes(wsearch, web, enable, env):
    enable("brave", "serper")
    web.script["brave"] = lambda seen: Reply({"error": {"code": "USAGE_LIMIT_EXCEEDED"}}, 402)

    def asked(*arguments):
        web.seen.clear()
        wsearch(*arguments)
        return [seen.path.split("/")[1] for seen in web.seen]

    assert asked("a") == ["brave", "serper"]
    assert asked("b") == asked("c", "--merge") == ["serper"]
    assert "passed over" in wsearch("d").err
    assert asked("e", "-p", "brave") == ["brave"]
    env(BRAVE_API_KEY="another-key")
    assert asked("f") == ["brave", "serper"]


def test_processes_buy_exactly_the_budget(wsearch, web, enable, env):
    enable("brave")
    env(WSEARCH_BUDGET_DAILY=0.025)
    assert sorted(run.code for run in searches(10)) == [0] * 5 + [4] * 5
    assert (len(web.seen), wsearch("usage", "--json").json["budget"]["daily_left_usd"]) == (5, 0)


def test_identical_searches_make_one_request(web, enable):
    enable("serper")
    web.latency = 1
    runs = together(*[("--json", "same")] * 5)
    assert (len(web.seen), sorted(run.json["cost_usd"] for run in runs)) == (1, [0] * 4 + [0.001])


def test_over_the_cap_the_cache_and_a_free_provider_still_answer(wsearch, enable, env):
    enable("serper")
    env(WSEARCH_BUDGET_MONTHLY=0.001)
    assert [wsearch(query).code for query in "aba"] == [0, 4, 0]
    enable("searxng")
    assert wsearch("b", "-p", "serper,searxng", "--json").json["provider"] == "searxng"


def test_the_budget_starts_anew_each_utc_day(wsearch, enable, env, monkeypatch):
    enable("brave")
    env(WSEARCH_BUDGET_DAILY=0.005, WSEARCH_BUDGET_MONTHLY=0.01)
    codes = []
    for day in ("2026-03-01", "2026-03-01", "2026-03-02", "2026-03-03", "2026-04-01"):
        monkeypatch.setattr("websearch_cli.storage.ledger.today", lambda day=day: day)
        codes.append(wsearch("q").code)
    assert codes == [0, 4, 0, 4, 0]


@pytest.mark.parametrize(
    ("variables", "bought", "price"),
    [
        ({"WSEARCH_BUDGET_DAILY": 0.03}, 3, 0.01),
        ({"WSEARCH_BUDGET_MONTHLY": 0.02}, 2, 0.01),
        ({"WSEARCH_BUDGET_DAILY": 0.02, "WSEARCH_SCAVIO_PRICE": 0.005}, 4, 0.005),
        ({}, 5, 0.005),
    ],
)
def test_a_budget_counts_scavio_at_its_dearest_until_its_price_is_set(
    wsearch, web, enable, env, variables, bought, price
):
    enable("scavio")
    env(**variables)
    first, *_ = [wsearch(query, "--json") for query in "abcde"]
    assert (len(web.seen), first.json["cost_usd"], first.warnings) == (bought, price, [])


def test_usage_adds_up_and_the_ledger_holds_no_query(wsearch, web, enable, env, ledger):
    enable("exa")
    env(WSEARCH_BUDGET_DAILY=0.1)
    web.script["exa"] = [Reply({"results": [], "costDollars": {"total": 0.02}}), Reply({}, 400)]
    for query in ("zebra", "zebra", "rejected", "plain"):
        wsearch(query)
    wsearch("cache", "clear")
    report = wsearch("usage", "--json").json
    assert report["providers"] == [
        {"provider": "exa", "calls": 3, "cache_hits": 1, "cost_usd": 0.027}
    ]
    assert "Today: $0.027 of $0.10, $0.073 left" in wsearch("usage").out
    assert "█" in in_terminal("usage").out
    assert not any(
        text.encode() in stored_bytes(ledger.parent) for text in ("zebra", key_of("exa"))
    )


def test_kills_lose_no_charge_and_never_pass_the_cap(wsearch, web, enable, env, home, tmp_path):
    enable("serper")
    env(WSEARCH_SERPER_CONCURRENCY=200)  # The places of the killed take seconds to expire.
    web.latency = 0.004
    chance, counted = random.Random(9), 0
    for number in range(int(os.environ.get("WSEARCH_TEST_KILLS", 12))):
        allowed = counted + chance.randint(1, 20)
        env(WSEARCH_BUDGET_DAILY=allowed / 1000)
        queries = tmp_path / "queries.txt"
        queries.write_text("".join(f"query {number} {line}\n" for line in range(30)))
        before, process = len(web.seen), start("--batch", str(queries))
        # Most kills land among the transactions; the rest anywhere from the start.
        if number % 4 == 3:
            time.sleep(chance.uniform(0, 0.2))
        else:
            wait_for(lambda before=before: len(web.seen) > before)
            time.sleep(chance.uniform(0, 0.03))
        process.kill()
        finish(process)
        counted = round(wsearch("usage", "--json").json["today_usd"] * 1000)
        assert len(web.billed) <= counted <= allowed
    for path in home.rglob("*.sqlite3"):
        with closing(sqlite3.connect(path)) as db:
            assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_a_damaged_ledger_is_kept_and_stops_paid_calls_only_under_a_budget(
    wsearch, web, enable, env, ledger
):
    enable("brave")
    ledger.parent.mkdir(parents=True)
    ledger.write_bytes(b"not a database" * 100)
    assert wsearch("q", "--json").warnings == ["ledger"]
    assert "damaged" in wsearch("usage").err
    env(WSEARCH_BUDGET_DAILY=1)
    run = wsearch("q", "--json")
    assert (run.code, run.json["code"], len(web.seen)) == (4, "budget", 1)
    assert "state_dir" in run.json["hint"]
    assert ledger.read_bytes() == b"not a database" * 100
    env(WSEARCH_STATE_DIR="elsewhere")
    assert wsearch("q").code == 0


def test_a_success_ends_an_outage_and_a_short_timeout_starts_none(wsearch, web, enable):
    enable("brave", "serper")
    for failure, cure in ((Reply({}, 402), ["config", "check"]), (Reply(fault="stall"), ["usage"])):
        web.script["brave"] = [failure]
        assert wsearch("q", "--json", "--timeout", 2).json["provider"] == "serper"
        wsearch(*cure)
        assert wsearch("q", "--json").json["provider"] == "brave"


def test_opening_the_ledger_by_a_second_path_loses_no_charge(wsearch, enable, env, tmp_path):
    enable("brave")
    (tmp_path / "state").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "state")
    for folder in ("state", "link"):
        env(WSEARCH_STATE_DIR=tmp_path / folder)
        wsearch(folder)
    finish(start("c"))
    for query in "defg":
        wsearch(query)
    assert finish(start("usage", "--json")).json["today_usd"] == 0.035
    finish(start("h"))
    assert wsearch("usage", "--json").json["today_usd"] == 0.04
