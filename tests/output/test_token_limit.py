"""`--max-tokens`."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.server import page
from tests.support.services import hit

LONG = 'Ünïcode "words" 語 in a row. ' * 60
COMMANDS = [
    "words",
    "words --json",
    "words --format csv",
    "words --format table",
    "words --content",
    "words --content --json",
    "words --raw",
    "words --dry-run --json",
    "--batch -",
    "paa words --json",
    "fetch {url}/0",
    "fetch {url}/0 {url}/1 {url}/missing --json",
    "fetch {url}/0 {url}/1 --query words --json",
    'tool call web_search {{"query":"words","content":true}}',
    "tool markers",
]


@pytest.fixture(autouse=True)
def long_replies(web, enable, env):
    enable("brave")
    env(WSEARCH_BRAVE_CACHE_TTL="1h", WSEARCH_FETCH_ALLOW_PRIVATE="yes")
    code = "<pre>" + 'print("words")\n' * 80 + "</pre>"
    web.pages = {f"/{n}": page(f"<h1>Page</h1><p>{LONG}</p>{code}" * 4) for n in range(5)}
    web.hits = [
        hit(n, url=f"{web.url}/{n}", snippet=LONG, extra_snippets=[LONG + "x"]) for n in range(5)
    ]
    web.questions = lambda query: [{"question": f"Why {n}?", "answer": LONG} for n in range(4)]


@pytest.mark.parametrize("command", COMMANDS)
@settings(max_examples=settings().max_examples // 4)
@given(tokens=st.integers(1, 400) | st.integers(400, 6000))
def test_any_accepted_budget_is_kept(wsearch, web, command, tokens):
    stdin = "CALL:search('words')\nCALL:search('more words')"
    run = wsearch(*command.format(url=web.url).split(), "--max-tokens", tokens, stdin=stdin)
    if run.code:
        assert (run.code, "too small" in run.err) == (2, True)
        assert tokens < 400 or "--raw" in command
        return
    assert 0 < len(run.out.encode()) <= 4 * tokens
    if "json" in command or "call" in command:
        assert json.loads(run.out)
    elif "--batch" in command:
        assert len(run.lines) == 2
    else:
        assert run.out.count("```") % 2 == 0


def test_things_give_way_in_order(wsearch, web):
    def at(tokens, *flags):
        results = wsearch("words", "--json", "--max-tokens", tokens, *flags).json["results"]
        assert [r["url"] for r in results] == [found["url"] for found in web.hits[: len(results)]]
        return results

    assert all(r["extra_snippets"] for r in at(4500, "--content"))
    assert [(r["snippet"], r["extra_snippets"]) for r in at(3600)] == [(LONG.strip(), [])] * 5
    assert [r["snippet"][-1] for r in at(1000)] == ["…"] * 5
    assert 0 < len(at(250)) < 5


def test_a_pipe_is_bounded_by_default_and_says_how_to_get_more(wsearch):
    run = wsearch("words", "--json")
    assert (len(run.out.encode()) <= 20_000, run.json["truncated"], run.json["count"]) == (
        True,
        True,
        5,
    )
    assert "--max-tokens" in wsearch("words", "--max-tokens", 900).out.splitlines()[-1]
    assert wsearch("words", "--json", "--max-tokens", 0).json["truncated"] is False


def test_the_default_budget_never_drops_a_result(wsearch, web):
    web.hits = [hit(n, url=f"https://example.org/{n}/{'x' * 2000}") for n in range(20)]
    assert wsearch("words", "--json", "-n", 20).json["count"] == 20
