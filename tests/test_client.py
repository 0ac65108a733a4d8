"""Client and AsyncClient, and their responses and errors as Python values."""

import asyncio
import copy
import dataclasses
import inspect
import json
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

import websearch_cli as api
from tests.support.server import Reply, Server, page
from tests.support.services import key_of, success
from tests.support.world import finish, start
from websearch_cli.cli.routing import build
from websearch_cli.errors import TransferError
from websearch_cli.models import arguments
from websearch_cli.models.requests import FetchRequest, QuestionsRequest, SearchRequest, options_of
from websearch_cli.models.service import Account, ProviderQuery
from websearch_cli.providers import PROVIDERS

# Flags that say where input comes from and how output looks. They have no Python argument.
OUTPUT_FLAGS = {
    *("words", "limit", "batch", "column", "keep_columns", "output", "force", "resume", "raw"),
    *(
        "sheet",
        "encoding",
        "verbose",
        "output_format",
        "as_json",
        "interactive",
        "following",
        "no_pager",
    ),
}


def serper(url, key=None, **more):
    key = key or key_of("serper")
    return {"serper.base_url": url, "serper.api_key": key, "serper.rate": 10_000, **more}


@pytest.mark.parametrize(
    ("command", "function", "request_type", "typed"),
    [
        ("search", api.search, SearchRequest, arguments.SearchOptions),
        ("paa", api.people_also_ask, QuestionsRequest, arguments.QuestionsOptions),
        ("fetch", api.fetch, FetchRequest, arguments.FetchOptions),
    ],
)
def test_flags_and_arguments_are_the_requests_options(command, function, request_type, typed):
    first, *others = options_of(request_type)
    options = set(others) - {"raw"}
    flags = {parameter.name for parameter in build(command).params}
    assert flags - OUTPUT_FLAGS - {first} == options
    assert set(inspect.signature(function).parameters) == {first, *options}
    assert set(typed.__annotations__) == options - {"dry_run"}


def test_python_can_do_what_the_flags_do(web, enable):
    enable("scavio")
    web.questions = lambda query: [f"Question {n}?" for n in range(40)]
    tree = api.people_also_ask("q", safe="strict", max_tokens=500)
    assert (web.seen[0].fields["safe"], tree.truncated, 0 < tree.count < 40) == (
        "active",
        True,
        True,
    )
    with api.Client({"max_tokens": 300}) as client:
        assert client.people_also_ask("q", safe="strict").count == 40
    plans = [api.search("q", dry_run=True), api.people_also_ask("q", depth=2, dry_run=True)]
    assert ([plan.cost_usd for plan in plans], len(web.seen)) == ([0.005, 0.125], 1)
    assert api.search("q", news="false", no_cache=True).count == 5
    assert web.seen[-1].path == "/scavio/api/v2/google"
    with pytest.raises(api.WsearchError, match="Invalid news"):
        api.search("q", news="perhaps")
    with pytest.raises(TypeError, match="colour"), api.Client() as client:
        client.search("q", colour="red")


def test_a_clients_settings_outrank_the_environment_and_isolation_reads_nothing(web, env, enable):
    enable("exa")
    env(WSEARCH_NUM_RESULTS=2, WSEARCH_COUNTRY="de")
    Path(".env").write_text("BRAVE_API_KEY=from-a-dotenv-file")
    with api.Client({"num_results": 3}) as client:
        env(WSEARCH_COUNTRY="fr")  # Too late: a client reads its settings once.
        assert (client.search("a").count, web.seen[0].fields["userLocation"]) == (3, "DE")
    with api.Client(serper(f"{web.url}/serper"), isolated=True) as client:
        response = client.search("b")
        assert (response.provider, response.count, "gl" in web.seen[1].fields) == (
            "serper",
            5,
            False,
        )
        with pytest.raises(api.WsearchError, match="brave has no key"):
            client.search("b", provider="brave")
    with pytest.raises(api.WsearchError, match="closed"):
        client.search("b")
    with pytest.raises(api.WsearchError, match="Unknown setting 'colour'"):
        api.Client({"colour": "red"})


def test_two_clients_and_four_processes_keep_their_keys_apart_and_share_a_ledger(wsearch, env):
    def answer(seen):
        return Reply(success(seen, []), delay=0.01)

    def search(number):
        name = ("left", "right")[number % 2]
        return clients[name].search(f"{name} {number}").cost_usd

    with Server(answer) as server:
        url = f"{server.url}/serper"
        clients = {name: api.Client(serper(url, f"key-of-{name}")) for name in ("left", "right")}
        env(WSEARCH_SERPER_BASE_URL=url, SERPER_API_KEY="key-of-shell", WSEARCH_SERPER_RATE=10_000)
        for number in range(4):
            Path(f"{number}.txt").write_text("".join(f"shell {number} {n}\n" for n in range(25)))
        processes = [start("--batch", f"{number}.txt") for number in range(4)]
        with ThreadPoolExecutor(8) as threads:
            assert list(threads.map(search, range(200))) == [0.001] * 200
        assert [finish(process).code for process in processes] == [0] * 4
    sent = {(seen.query.split()[0], seen.headers["x-api-key"]) for seen in server.seen}
    assert sent == {(name, f"key-of-{name}") for name in ("left", "right", "shell")}
    (total,) = finish(start("usage", "--json")).json["providers"]
    assert (len(server.seen), total["calls"], total["cost_usd"]) == (300, 300, 0.3)
    for client in clients.values():
        client.close()


def test_the_async_client_has_the_same_methods(web, enable):
    enable("serper")
    web.questions, web.pages["/x"] = lambda query: ["Why?"], page("<p>Page text")

    async def calls():
        async with api.AsyncClient({"fetch.allow_private": True}) as client:
            with pytest.raises(api.WsearchError, match="empty"):
                await client.search(" ")
            return await asyncio.gather(
                client.search("a", num_results=2),
                client.people_also_ask("b"),
                client.fetch(f"{web.url}/x"),
                client.handle_tool_call("web_search", {"query": "c"}),
            )

    found, asked, read, text = asyncio.run(calls())
    assert (found.count, asked.questions[0].question) == (2, "Why?")
    assert (read.pages[0].content, json.loads(text)["count"]) == ("Page text", 5)


@pytest.fixture
def responses(web, enable):
    enable("serper")
    web.questions, web.pages["/x"] = lambda query: ["Why?"], page("<h1>Head</h1><p>Page text")
    return [
        api.search("q", safe="strict", content=True),
        api.people_also_ask("q"),
        api.fetch([f"{web.url}/x", "ftp://x"], allow_private=True, outline=True),
    ]


def test_responses_and_errors_survive_pickling_and_copying(responses):
    for response in [*responses, api.search("q", dry_run=True)]:
        assert pickle.loads(pickle.dumps(response)).to_dict() == response.to_dict()
    assert dataclasses.asdict(responses[0])["results"][0]["title"] == "Title 1"
    assert api.SearchResponse(**dataclasses.asdict(responses[0])).count == 5
    cause = api.WsearchError("rate_limit", "m", "h", temporary=True, retry_after=3)
    errors = [cause, TransferError("network", "m", "h", sent=False)]
    for error in errors:
        for twin in (pickle.loads(pickle.dumps(error)), copy.copy(error), copy.deepcopy(error)):
            assert (type(twin), vars(twin), str(twin)) == (type(error), vars(error), "m")


def test_an_error_crosses_a_process_pool():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        error = pool.submit(api.search, "").exception()
    assert (type(error), error.code) == (api.WsearchError, "usage")


def test_responses_are_return_values_in_fastapi(responses):
    app = FastAPI()

    def routes(number, response):
        def plain():
            return response

        def annotated() -> type(response):
            return response

        app.get(f"/plain/{number}")(plain)
        app.get(f"/annotated/{number}")(annotated)

    for number, response in enumerate(responses):
        routes(number, response)
    with TestClient(app) as browser:
        for number, response in enumerate(responses):
            assert browser.get(f"/annotated/{number}").json() == response.to_dict()
            plain = browser.get(f"/plain/{number}").json()
            assert plain.keys() - {"error", "coverage"} == response.to_dict().keys()
            assert plain["warnings"] == response.to_dict()["warnings"]
        assert browser.get("/plain/1").json()["questions"][0]["question"] == "Why?"
        assert "related_questions" in browser.get("/openapi.json").text


def test_no_repr_or_error_shows_a_key_or_password(enable):
    enable("brave")
    account = Account("https://bob:hunter2pw@a.org", key_of("brave"))
    shown = [repr(account), repr(PROVIDERS["brave"](account).request(ProviderQuery("q")))]
    for name in ("freshness", "site", "country", "provider"):
        for value in ("https://bob:hunter2pw@a.org", key_of("brave")):
            with pytest.raises(api.WsearchError) as raised:
                api.search("x", **{name: value})
            shown += [str(raised.value), repr(raised.value), repr(raised.value.args)]
    with api.Client({"exa.api_key": key_of("exa")}) as client:
        shown.append(repr(client) + repr(vars(client)))
    assert [text for text in shown if "hunter2pw" in text or "0123456789" in text] == []
