"""`--next` neither skips nor repeats a result, however the provider pages."""

import os

import pytest

from tests.support.server import Reply
from tests.support.services import hit, success
from websearch_cli.output import terminal

LENGTH = 27


@pytest.fixture(autouse=True)
def ranking(web, enable, monkeypatch):
    """One ranking, which each provider cuts into pages in its own way."""
    hits = [hit(number) for number in range(1, LENGTH + 1)]

    def answer(seen):
        fields = seen.fields
        asked = fields.get("count") or fields.get("max_results") or fields.get("numResults")
        size = int(asked or (13 if "searxng" in seen.path else 10))
        earlier = int(fields.get("offset") or int(fields.get("page", fields.get("pageno", 1))) - 1)
        first = int(fields.get("start", earlier * size))
        return Reply(success(seen, hits[first : first + size]))

    names = ("searxng", "brave", "scavio", "serper", "tavily", "exa")
    enable(*names)
    web.script = dict.fromkeys(names, answer)
    monkeypatch.setattr(terminal, "is_terminal", lambda: True)
    monkeypatch.setattr(terminal, "session_id", lambda: "one")
    return hits


def to_the_end(wsearch, *first, then=()):
    """Every response, up to the first without results."""
    responses = [wsearch("q", "--json", *first).json]
    while responses[-1]["results"] and len(responses) < 40:
        responses.append(wsearch("--next", "--json", *then).json)
    return responses


def shown(responses):
    return [(r["rank"], int(r["title"].split()[1])) for each in responses for r in each["results"]]


def in_order(count):
    return [(number, number) for number in range(1, count + 1)]


@pytest.mark.parametrize("cache_ttl", ["1h", "0"])
@pytest.mark.parametrize("count", [3, 7, 20])
@pytest.mark.parametrize("name", ["searxng", "brave", "scavio", "serper"])
def test_every_result_is_shown_once(wsearch, env, name, count, cache_ttl):
    env(WSEARCH_CACHE_TTL=cache_ttl)
    responses = to_the_end(wsearch, "-p", name, "-n", count)
    assert shown(responses) == in_order(LENGTH)
    assert all(each["count"] <= count for each in responses)
    assert responses[-1]["warnings"][-1]["message"] == f"{name} has no more results."


@pytest.mark.parametrize("name", ["brave", "serper"])
@pytest.mark.parametrize("then", [["-n", 2], ["-n", 9], ["--max-tokens", 250]])
def test_showing_more_or_fewer_than_a_page_loses_nothing(wsearch, name, then):
    responses = to_the_end(wsearch, "-p", name, "--max-tokens", 250, then=then)
    assert responses[0]["count"] < 5
    assert shown(responses) == in_order(LENGTH)


def test_the_rest_of_a_page_is_free_and_the_end_is_paid_for_once(wsearch):
    costs = [each["cost_usd"] for each in to_the_end(wsearch, "-p", "serper")]
    assert costs == [0.001, 0, 0.001, 0, 0.001, 0.001, 0]


def test_brave_is_asked_once_for_each_page(wsearch, web):
    to_the_end(wsearch, "-p", "brave", "-n", 10)
    assert [seen.fields.get("offset") for seen in web.seen] == [None, "1", "2", "3"]


@pytest.mark.parametrize("name", ["tavily", "exa"])
def test_a_provider_that_cannot_page_is_asked_once_for_a_longer_list(wsearch, web, name):
    responses = to_the_end(wsearch, "-p", name)
    assert (shown(responses), len(web.seen)) == (in_order(20), 2)
    assert responses[1]["cost_usd"] > 0
    assert "cannot page, so its first 20" in responses[1]["warnings"][-1]["message"]
    assert "all of its results were shown" in responses[-1]["warnings"][-1]["message"]


def test_a_merged_search_goes_on(wsearch):
    assert shown(to_the_end(wsearch, "-p", "serper,tavily", "--merge")) == in_order(20)


def test_a_result_that_moves_to_the_next_page_is_not_repeated(wsearch, ranking):
    wsearch("q", "-p", "brave")
    ranking.insert(5, hit(5, url=hit(5)["url"] + "?srsltid=x"))
    assert shown([wsearch("--next", "--json").json]) == in_order(9)[5:]


def test_the_filters_and_the_provider_that_answered_are_kept(wsearch, web, env):
    web.script["searxng"] = [Reply({}, 400)]
    env(WSEARCH_COUNTRY="de")
    dates = "2026-01-01..2026-02-01"
    wsearch("q", "--exclude-site", "site7.example.org", "--freshness", dates)
    first = web.seen[-1]
    env(WSEARCH_COUNTRY="fr")
    assert shown([wsearch("--next", "--json").json]) == [(6, 6), (7, 8), (8, 9), (9, 10)]
    assert (web.seen[-1].path, web.seen[-1].fields) == (first.path, first.fields | {"offset": "1"})


def test_a_failure_loses_no_results(wsearch, web):
    wsearch("q", "-p", "serper", "-n", 7)
    answer, web.script["serper"] = web.script["serper"], lambda _: Reply({}, 400)
    rest = wsearch("--next", "--json")
    assert (shown([rest.json]), rest.warnings) == (in_order(10)[7:], ["page"])
    assert wsearch("--next").code == 1
    web.script["serper"] = answer
    assert shown([wsearch("--next", "--json").json]) == in_order(17)[10:]


def test_a_key_in_dotenv_still_serves(wsearch, env, tmp_path):
    (tmp_path / ".env").write_text(f"SERPER_API_KEY={os.environ['SERPER_API_KEY']}\n")
    env(SERPER_API_KEY=None)
    assert shown(to_the_end(wsearch, "-p", "serper", "-n", 10)) == in_order(LENGTH)
