import csv
import io
import re
import signal
import threading
import time
from pathlib import Path

import pytest

from tests.support.exports import EXPORTS, QUERIES
from tests.support.saved import records
from tests.support.secrets import token
from tests.support.server import Reply, page
from tests.support.services import hit, key_of, success
from tests.support.terminal import Terminal
from tests.support.world import finish, start, wait_for
from websearch_cli.searching import merge


@pytest.fixture(autouse=True)
def serper(enable):
    enable("serper")


def test_lines_run_at_once_and_come_in_order_past_a_failure(wsearch, web):
    replies = {"slow": Reply({"organic": []}, delay=0.5), "bad": Reply({}, 400)}
    both_arrived = threading.Barrier(2, timeout=30)

    def reply(seen):
        if seen.query in ("a", "b"):
            both_arrived.wait()
        return replies.get(seen.query)

    web.script["serper"] = reply
    run = wsearch("--batch", "-", stdin=f"slow\n\nbad\n{token(1)[0]}\na\nb\n")
    rows = [(row["line"], row["query"], row.get("code")) for row in run.lines]
    assert rows == [
        (1, "slow", None),
        (3, "bad", "rejected"),
        (4, "", "usage"),
        (5, "a", None),
        (6, "b", None),
    ]
    assert (run.code, both_arrived.broken) == (1, False)


def test_waiting_for_a_turn_does_not_use_up_the_deadline(wsearch, env):
    env(WSEARCH_SERPER_RATE=2)
    assert wsearch("--batch", "-", "--timeout", 1, stdin="a\nb\nc\nd\ne").code == 0


@pytest.mark.parametrize(("status", "code"), [(403, 3), (402, 4)])
def test_once_nobody_can_answer_the_rest_fail_unsent(wsearch, web, env, status, code):
    env(WSEARCH_SERPER_CONCURRENCY=1)
    web.script["serper"] = [None, Reply({}, status)]
    run = wsearch("--batch", "-", "--format", "csv", stdin="\n".join("abcdef"))
    failed = [
        bool(row["error"])
        for row in csv.DictReader(io.StringIO(run.out))
        if row["rank"] in ("", "1")
    ]
    assert (run.code, len(web.seen), failed) == (code, 2, [False] + [True] * 5)


def test_a_budget_stops_a_batch(wsearch, web, env):
    env(WSEARCH_BUDGET_DAILY=0.003)
    run = wsearch("--batch", "-", stdin="\n".join("abcdefghij"))
    assert (run.code, len(web.seen), len(run.lines)) == (4, 3, 10)


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("a.txt", "\ufeffcafé, bar\r\n\r\n  two \r\n", [1, 3]),
        ("a.txt", "café, bar\rtwo", [1, 2]),
        ("a.txt", "```text\ncafé, bar\ntwo\n```", [2, 3]),
        ("a.csv", 'id,Query\n1,"café, bar"\n,\n2,two\n', [2, 4]),
        ("a.CSV", "\ufeffKeywords;\r\n\r\nVolume; KEYWORD \r\n1,5;café, bar\r\n2;two\r\n", [4, 5]),
        ("a.csv", "Keywords\nkeyword\ncafé, bar\ntwo\n", [3, 4]),
        ("a.csv", 'sep=\t\nquery\tnote\ncafé, bar\t"x\ny"\ntwo\n', [3, 5]),
        ("piped", "query;note\ncafé, bar;x\ntwo;y\n", [2, 3]),
    ],
)
def test_lists_as_people_save_them(wsearch, name, text, lines):
    Path(name).write_text(text, newline="")
    run = wsearch("--batch", name, "--dry-run")
    assert [(row["line"], row["query"]) for row in run.lines] == list(
        zip(lines, ["café, bar", "two"], strict=True)
    )


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"topic,volume\na,1\n", "query or keyword"),
        (b"query,volume\na,1\nb, c,2\n", "line 3, has more cells"),
        (b'query,volume\n"a,1\nb,2\n', "line 2, opens a quote"),
        (b"query\ncaf\xe9\n", "not UTF-8 at line 2"),
        (b"\n", "no queries"),
    ],
)
def test_an_ambiguous_list_is_refused_before_anything_is_sent(wsearch, web, data, said):
    Path("a.csv").write_bytes(data)
    run = wsearch("--batch", "a.csv")
    assert (run.code, web.seen) == (2, [])
    assert said in run.err


def test_rows_stream_and_ctrl_c_prints_the_finished_ones(web):
    web.script["serper"] = lambda seen: Reply(fault="stall") if seen.query == "stuck" else None
    Path("a.txt").write_text("first\nstuck\nlast\n")
    process = start("--batch", "a.txt")
    assert '"first"' in process.stdout.readline()
    wait_for(lambda: len(web.seen) == 3)
    wait_for(lambda: finish(start("cache", "info", "--json")).json["searches"] == 2)
    time.sleep(1)
    process.send_signal(signal.SIGINT)
    run = finish(process)
    assert (run.code, [row["query"] for row in run.lines]) == (130, ["last"])
    assert run.err == "3 lines: 2 done, 0 failed, 0 cached, 1 unfinished, total cost $0.003\n"
    assert finish(start("usage", "--json")).json["today_usd"] == 0.003  # One was in flight.


def test_progress_shows_on_a_terminal(web, env):
    env(WSEARCH_SERPER_CONCURRENCY=1)
    web.script["serper"] = [None, Reply(fault="stall")]
    Path("a.txt").write_text("a\nb\n")
    with Terminal() as terminal:
        terminal.start("--batch", "a.txt")
        assert re.search(r"█+░+ 1/2 lines, \$0.001, \d+ s left", terminal.expect(" s left"))


def test_the_last_line_on_stderr_holds_the_totals(wsearch, web):
    web.script["serper"] = lambda seen: Reply({}, 400) if seen.query == "bad" else None
    wsearch("old")
    run = wsearch("--batch", "-", stdin="old\nbad\nnew\nnewer")
    assert (run.code, run.err.splitlines()[-1]) == (
        1,
        "4 lines: 3 done, 1 failed, 1 cached, total cost $0.002",
    )
    assert run.err.startswith("error: 1 of 4 lines failed.")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["-p", "serper"], "2 requests, at most $0.002"),
        (["--merge"], "4 requests, at most $0.016"),
        ([], "2 requests, at most $0.016 with every fallback; $0.002 without"),
        (["paa", "--depth", 2, "--max-requests", 10], "up to 20 requests, at most $0.02"),
    ],
)
def test_a_dry_run_ends_with_its_requests_and_their_cost(wsearch, web, enable, arguments, said):
    enable("exa")
    run = wsearch(*arguments, "--batch", "-", "--dry-run", stdin="a\nb")
    assert (run.err, len(run.lines), web.seen) == (f"2 lines, nothing sent: {said}\n", 2, [])


def test_a_workbook_on_stdin_keeps_its_other_columns(wsearch):
    run = wsearch("--batch", "-", "--keep-columns", stdin=EXPORTS["excel.xlsx"])
    assert [row["query"] for row in run.lines] == QUERIES
    assert run.lines[1]["input"] == {"Owner": "marketing", "Volume": "200"}
    assert "warning: Left out line 9: totals." in run.err


def test_kept_columns_follow_ours_in_csv(wsearch):
    table = f"Topic,URL,Change,=Note\na,=1+1,-90%,{key_of('serper')}"
    arguments = ("--batch", "-", "--column", "topic", "--keep-columns", "--format", "csv")
    header, first, *_ = csv.reader(io.StringIO(wsearch(*arguments, stdin=table).out))
    assert header[9:] == ["error", "input_URL", "Change", "'=Note"]
    assert first[9:] == ["", "'=1+1", "-90%", ""]


def test_a_list_of_questions_to_one_site_reads_each_page_once(wsearch, web, env):
    env(SERPER_API_KEY=None)
    pages = {
        "/docs/": '<h1>Pool</h1><p>Read on: <a href="size">Size</a>, <a href="stop">Stopping</a>.',
        "/docs/size": "<h1>Size</h1><p>The pool has four workers unless told otherwise.",
        "/docs/stop": "<h1>Stopping</h1><p>Call shutdown to end the jobs.",
    }
    web.pages = {path: page(html) for path, html in pages.items()}
    options = ("--within", f"{web.url}/docs/", "--allow-private", "--also", "shutdown")
    command = ("--batch", "-", *options, "-o", "a.csv", "--resume")
    assert wsearch(*command, stdin="four workers").code == 0
    assert wsearch(*command, stdin="four workers\nterminate").code == 0
    best = [row for row in records("a.csv") if row["rank"] == "1"]
    assert [row["url"].split("#")[0][-4:] for row in best] == ["size", "stop"]
    assert {row["provider"] for row in best} == {"site"}
    assert sorted(seen.path for seen in web.seen if seen.path in pages) == list(pages)


def test_a_blank_row_says_if_part_of_the_site_was_not_searched(wsearch, web):
    web.pages = {
        "/docs/": page('<h1>Pool</h1><p>See <a href="a">this</a>.'),
        "/docs/a": Reply("", 403),
    }
    command = ("--batch", "-", "--within", f"{web.url}/docs/", "--allow-private", "-o", "a.csv")
    wsearch(*command, stdin="shutdown")
    assert records("a.csv")[0]["error"].startswith("site_incomplete: Read 1 of 2")
    web.pages["/docs/a"] = page("<h1>Stopping</h1><p>Call shutdown to end the jobs.")
    wsearch(*command, "--resume", stdin="shutdown")
    assert [row["title"] for row in records("a.csv")] == ["Stopping"]


def test_markdown_has_a_section_for_each_line(wsearch, web):
    web.script["serper"] = lambda seen: Reply({}, 400) if seen.query == "bad" else None
    out = wsearch("--batch", "-", "--format", "markdown", stdin="a\nbad").out
    assert re.findall(r"(?m)^## .*|^\*\*Failed", out) == ["## a", "## bad", "**Failed"]


def test_merge_fuses_by_rank_and_knows_one_page_by_its_variants(wsearch, web, enable):
    enable("exa")
    urls = {
        "serper": [
            "https://a.example/",
            "https://www.b.example/x?id=1&utm_source=z#top",
            "https://c.example/?id=1",
        ],
        "exa": ["https://c.example/?id=2", "http://b.example/x?gclid=9&id=1"],
    }
    for name, found in urls.items():
        web.script[name] = lambda seen, found=found: Reply(
            success(seen, [hit(1, url=u) for u in found])
        )
    merged = wsearch("q", "--merge", "--json").json
    assert [(r["domain"], r["providers"]) for r in merged["results"]] == [
        ("www.b.example", ["serper", "exa"]),
        ("a.example", ["serper"]),
        ("c.example", ["exa"]),
        ("c.example", ["serper"]),
    ]
    assert merged["cost_usd"] == 0.008
    assert wsearch("q", "-p", "exa", "--json").json["cached"]


@pytest.mark.parametrize("failure", [Reply({}, 401), Reply(fault="stall")], ids=["fails", "stalls"])
def test_merge_survives_one_provider(wsearch, web, enable, monkeypatch, failure):
    monkeypatch.setattr(merge, "GRACE_SECONDS", 0.5)
    enable("exa")
    web.script["exa"] = [failure]
    run = wsearch("q", "--merge", "--json")
    assert (run.json["provider"], run.json["count"], run.warnings) == ("serper", 5, ["merge"])


def test_paced_lines_are_sent_in_order(wsearch, web, env):
    env(WSEARCH_SERPER_RATE=20)
    wsearch("--batch", "-", stdin="\n".join(f"q{number}" for number in range(30)))
    # The workers start together, so the first few may swap.
    assert max(abs(int(seen.query[1:]) - place) for place, seen in enumerate(web.seen)) < 8


def test_a_pause_is_waited_out_when_the_fallback_cannot_answer(wsearch, web, enable, monkeypatch):
    monkeypatch.setattr("websearch_cli.gateway.waiting._MAX_WAIT_WITH_FALLBACK", 0.1)
    enable("exa")
    web.script = {
        "serper": [Reply({}, 429, {"Retry-After": 2})],
        "exa": lambda seen: Reply({}, 402),
    }
    run = wsearch("--batch", "-", "--timeout", 1.5, stdin="\n".join("abcdefghijkl"))
    assert (run.code, {row["provider"] for row in run.lines}) == (0, {"serper"})
