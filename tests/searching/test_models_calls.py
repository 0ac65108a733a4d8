"""A model's search goes to no party that the user did not choose, and reads nothing private."""

import pytest

from tests.support.server import Reply
from websearch_cli import Client
from websearch_cli.storage import ledger

TOKEN = "a-token-for-other-tools"


def search(caller="mcp", **settings):
    with Client(settings) as client:
        return client.run_tool("web_search", {"query": "pool"}, caller=caller).to_dict()


@pytest.mark.parametrize(
    ("name", "variable", "setting"),
    [
        ("searxng", "SEARXNG_URL", "searxng.base_url"),
        ("tavily", "TAVILY_API_KEY", "tavily.api_key"),
    ],
)
def test_mcp_does_not_go_keyless_when_it_cannot_see_the_usual_provider(
    wsearch, web, enable, env, name, variable, setting
):
    enable(name)
    wsearch("q")
    env(**{variable: None})
    error = search()
    assert (error["code"], len(web.seen)) == ("config", 1)
    assert f"wsearch config set {setting}" in error["hint"]
    assert search(providers="keenable")["provider"] == "keenable"


def test_mcp_goes_keyless_if_no_own_provider_was_used_for_a_month(
    wsearch, enable, env, monkeypatch
):
    wsearch("keyless", "-p", "tavily")
    enable("brave")
    with monkeypatch.context() as earlier:
        earlier.setattr(ledger, "today", lambda: ledger.days_ago(31))
        wsearch("q")
    env(BRAVE_API_KEY=None)
    assert search()["provider"] == "keenable"


@pytest.mark.parametrize(
    ("caller", "settings", "token_is_sent"),
    [
        ("tool", {"providers": "github"}, False),
        ("mcp", {"providers": "github-repos"}, False),
        ("mcp", {"providers": "github", "github.private": True}, True),
        ("mcp", {"providers": "github", "github.api_key": TOKEN}, True),
    ],
)
def test_a_model_searches_github_without_a_token_from_the_environment(
    wsearch, web, env, caller, settings, token_is_sent
):
    env(GITHUB_TOKEN=TOKEN, WSEARCH_GITHUB_BASE_URL=web.url, WSEARCH_GITHUB_RATE=1000)
    web.pages["/search/issues"] = web.pages["/search/repositories"] = Reply({"items": []})
    warnings = str(search(caller, **settings)["warnings"])
    assert ("authorization" in web.seen[0].headers) == token_is_sent
    assert ("github.private" not in warnings) == token_is_sent


def test_what_a_token_found_at_the_shell_is_not_served_to_a_model(wsearch, web, env):
    env(GH_TOKEN=TOKEN, WSEARCH_GITHUB_BASE_URL=web.url, WSEARCH_GITHUB_RATE=1000)
    web.pages["/search/issues"] = Reply({"items": [{"html_url": "https://github.com/a/b"}]})
    assert wsearch("pool", "-p", "github", "--json").json["count"] == 1
    web.pages["/search/issues"] = Reply({"items": []})
    assert search(providers="github")["results"] == []
