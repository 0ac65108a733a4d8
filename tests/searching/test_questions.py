import csv
import io
import signal
import time

import pytest

from tests.support.server import Reply
from tests.support.world import finish, in_terminal, start

TREE = {
    "topic": ["A?", {"question": "B?", "snippet": "Because.", "link": "https://b.example/"}],
    "A?": ["b", "C?"],
    "B?": [{"title": "D?", "link": "https://d.example/"}],
    "C?": ["E?"],
}


@pytest.fixture(autouse=True)
def scavio(web, enable):
    web.questions = lambda query: TREE.get(query, [])
    enable("scavio")


def test_a_pipe_gets_flat_json_breadth_first_without_repeats(wsearch, web):
    found = wsearch("paa", "topic", "--depth", 3).json
    assert [seen.query for seen in web.seen] == ["topic", "A?", "B?", "C?", "D?"]
    assert [tuple(question.values()) for question in found["questions"]] == [
        ("A?", None, None, "paa", 1, None),
        ("B?", "Because.", "https://b.example/", "paa", 1, None),
        ("C?", None, None, "paa", 2, "A?"),
        ("D?", None, "https://d.example/", "paa", 2, "B?"),
        ("E?", None, None, "paa", 3, "C?"),
    ]
    assert (found["cost_usd"], found["truncated"]) == (0.025, False)


def test_max_requests_truncates(wsearch, web):
    found = wsearch("paa", "topic", "--depth", 3, "--max-requests", 2).json
    assert (len(web.seen), found["count"], found["truncated"]) == (2, 3, True)
    assert wsearch("paa", "topic", "--depth", 2, "--dry-run").json["cost_usd"] == 0.125


def test_a_failure_halfway_keeps_what_was_paid_for_and_resumes_free(wsearch, web):
    web.script["scavio"] = [None, None, Reply({}, 402)]
    run = wsearch("paa", "topic", "--depth", 2, "--json")
    assert (run.code, run.json["code"], run.json["count"], run.json["cost_usd"]) == (
        1,
        "partial",
        3,
        0.01,
    )
    again = wsearch("paa", "topic", "--depth", 2).json
    assert (again["count"], again["cost_usd"]) == (4, 0.005)


def test_a_tool_call_has_one_deadline_for_the_whole_tree(wsearch, web):
    web.latency = 1.6
    run = wsearch(
        "tool", "call", "people_also_ask", '{"query": "topic", "depth": 3}', "--timeout", 4
    )
    assert (run.json["code"], len(web.seen) <= 3) == ("partial", True)
    assert run.json["cost_usd"] == 0.005 * len(web.seen)


def test_ctrl_c_prints_the_questions_so_far(web):
    web.script["scavio"] = [None, Reply(fault="stall")]
    process = start("paa", "topic", "--depth", "2")
    while len(web.seen) < 2 and process.poll() is None:
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    run = finish(process)
    assert (run.code, run.json["count"], run.json["truncated"]) == (130, 2, True)
    assert run.err == "3 requests: 1 done, 0 failed, 0 cached, 2 unfinished, total cost $0.01\n"


def test_no_questions_is_not_could_not_ask(wsearch, web, enable, env):
    assert wsearch("paa", "obscure").json["questions"] == []
    env(SCAVIO_API_KEY=None)
    enable("tavily")
    run = wsearch("paa", "topic")
    assert (run.code, len(web.seen), "SCAVIO_API_KEY" in run.err) == (3, 1, True)


def test_brave_is_the_last_resort(wsearch, enable, env):
    enable("brave", "serper")
    assert wsearch("paa", "topic").json["provider"] == "scavio"
    assert wsearch("paa", "topic", "-p", "brave").json["questions"][0]["source"] == "faq"
    env(SCAVIO_API_KEY=None)
    assert wsearch("paa", "topic").json["provider"] == "serper"
    env(SERPER_API_KEY=None)
    assert wsearch("paa", "topic").json["provider"] == "brave"


def test_csv_and_batches(wsearch):
    out = wsearch("paa", "--batch", "-", "--format", "csv", stdin="topic\nobscure\n").out
    rows = [(row["line"], row["question"]) for row in csv.DictReader(io.StringIO(out))]
    assert rows == [("1", "A?"), ("1", "B?"), ("2", "")]


def test_a_terminal_gets_a_tree_with_progress_and_cost():
    screen = in_terminal("paa", "topic", "--depth", "2").out
    assert all(text in screen for text in ("└──", "2/3 requests, 3 questions", "[scavio, $0.015]"))
