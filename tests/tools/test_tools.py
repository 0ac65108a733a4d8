"""Tool calls and markers as models write them, strict schemas, and MCP's structured results."""

import asyncio
import json
import os
from datetime import date

import jsonschema
import pytest
from mcp import Client, StdioServerParameters

import websearch_cli as api
from tests.support.server import page
from tests.support.world import WSEARCH
from websearch_cli.tools.markers import find_markers

LONG = page("word word word\n" * 5000, "text/plain")


def over_mcp(*calls):
    """The server's instructions and tools, and the result of each call."""

    async def converse():
        server = StdioServerParameters(command=WSEARCH, args=["mcp"], env=dict(os.environ))
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            return client.instructions, tools, [await client.call_tool(*call) for call in calls]

    return asyncio.run(converse())


@pytest.mark.parametrize(
    "arguments",
    [
        {"query": "a b", "count": 2},
        {"q": "a b", "max_results": "2", "source": "web"},
        "{“query”: “a b”, “limit”: 2}",
        'count=2, query="a b"',
        "{'query': 'a b', 'count': 2}",
    ],
)
def test_a_call_takes_what_models_write(web, arguments):
    reply = json.loads(api.handle_tool_call("web_search", arguments))
    assert (reply["query"], reply["count"]) == ("a b", 2)


@pytest.mark.parametrize(
    ("written", "options"),
    [
        ("query='f(x) fails', count=2", {"num_results": "2"}),
        ("count=2, query='f(x) fails'", {"num_results": "2"}),
        ("site=“a.org”, query=“f(x) fails”, news=True", {"site": "a.org", "news": "True"}),
        (
            'query: "f(x) fails", freshness: "week", count: 1',
            {"freshness": "week", "num_results": "1"},
        ),
        ('{"query": "f(x) fails", "count": 2, "country": null}', {"num_results": "2"}),
        ("'f(x) fails', 'docs.rs'", {"site": "docs.rs"}),
        ("'f(x) fails', site='a.org', site='b.org'", {"site": ("a.org", "b.org")}),
        ("‘f(x) fails’, 3", {"num_results": "3"}),
        ("query='f(x) fails', site=['a.org', 'b.org'], country=None", {"site": ("a.org", "b.org")}),
        (
            "'f(x) fails', also=['g(a, b)', “it's”], n=1",
            {"also": ("g(a, b)", "it's"), "num_results": "1"},
        ),
        ("'f(x) fails', also='a, b', also='c'", {"also": ("a, b", "c")}),
    ],
)
def test_a_marker_takes_options_in_any_place(written, options):
    (marker,) = find_markers(f"I will look. CALL:search({written}) Then (maybe) I'll answer.")
    assert (marker.argument, dict(marker.options)) == ("f(x) fails", options)


def test_a_markers_options_are_applied_or_reported(wsearch, web):
    run = wsearch("tool", "markers", stdin="CALL:search(count=2, query='q', colour='red')")
    assert (run.code, "2. Title 2" in run.out, "3. Title 3" in run.out) == (0, True, False)
    assert "no such option: colour" in run.out


def test_a_cut_page_names_only_what_its_reader_can_use(wsearch, web, env):
    env(WSEARCH_FETCH_ALLOW_PRIVATE="true")
    web.pages["/x"], url = LONG, f"{web.url}/x"
    (warning,) = json.loads(api.handle_tool_call("web_fetch", {"url": url}))["warnings"]
    assert ("`offset`" in warning["message"], "--" in warning["message"]) == (True, False)
    assert "with offset=" in wsearch("tool", "markers", stdin=f"CALL:fetch('{url}')").out
    passages = wsearch("fetch", url, "-q", "word", "--max-tokens", 300, "--json").json
    assert passages["pages"][0]["next_offset"] is None
    assert passages["warnings"][-1]["message"] == "Cut to fit; raise --max-tokens for more."


@pytest.mark.parametrize("shape", ["openai", "openai-responses", "anthropic"])
def test_strict_schemas_are_closed_and_their_calls_run(wsearch, shape):
    tools = [
        t.get("function", t) for t in wsearch("tool", "schema", "--strict", "--for", shape).json
    ]
    schemas = [tool.get("parameters") or tool["input_schema"] for tool in tools]
    assert [
        (t["strict"], s["additionalProperties"]) for t, s in zip(tools, schemas, strict=True)
    ] == [(True, False)] * 3
    keywords = {key for s in schemas for field in s["properties"].values() for key in field}
    assert keywords == {"type", "description", "enum", "items"}
    if shape != "anthropic":
        assert all(schema["required"] == list(schema["properties"]) for schema in schemas)
    call = dict.fromkeys(schemas[0]["required"]) | {"query": "q"}
    jsonschema.validate(call, schemas[0])
    assert json.loads(api.handle_tool_call("web_search", call))["count"] == 5


def test_mcp_results_are_structured_and_match_their_schemas(web, enable, env):
    enable("serper")
    env(WSEARCH_FETCH_ALLOW_PRIVATE="true")
    web.questions, web.pages["/x"] = lambda query: ["Why?"], page("<h1>Head</h1><p>Text")
    instructions, tools, results = over_mcp(
        ("web_search", {"query": "q"}),
        ("people_also_ask", {"query": "q"}),
        ("web_fetch", {"url": f"{web.url}/x", "outline": True}),
    )
    for tool, result in zip(tools, results, strict=True):
        data = result.structured_content
        assert (data, data["warnings"]) == (json.loads(result.content[0].text), [])
        jsonschema.validate(data, tool.output_schema)
        assert set(data) == set(tool.output_schema["required"])
        assert tool.annotations.read_only_hint
    assert (instructions, results[2].structured_content["pages"][0]["outline"][0]["title"]) == (
        f"Today is {date.today()}.",
        "Head",
    )


def test_an_mcp_server_without_a_key_says_so_once(web):
    instructions, _, results = over_mcp(*[("web_search", {"query": query}) for query in "ab"])
    codes = [[w["code"] for w in result.structured_content["warnings"]] for result in results]
    assert ("wsearch config set" in instructions, codes) == (True, [["keyless"], []])


@pytest.mark.parametrize("flag", ["", "--news", "--country de"])
def test_with_no_key_a_filter_goes_to_the_service_that_can_apply_it(wsearch, flag):
    run = wsearch("q", "--json", *flag.split())
    assert (run.json["provider"], run.warnings) == ("tavily" if flag else "keenable", [])


def test_paa_with_only_brave_says_why_there_are_no_questions(wsearch, enable):
    enable("brave")
    run = wsearch("paa", "q", "--format", "text")
    assert (run.code, "only the FAQs" in run.err, "scavio or serper" in run.err) == (0, True, True)


@pytest.mark.parametrize(
    ("reply", "hint"),
    [
        (page("", fault="stall"), "Try again."),
        (
            page("", status=403),
            "Try another source. The user can set fetch.fallback to read such pages.",
        ),
    ],
)
def test_a_hint_for_a_model_names_no_flag(web, env, reply, hint):
    env(WSEARCH_TIMEOUT=2)
    web.pages["/x"] = reply
    assert (
        json.loads(api.handle_tool_call("web_fetch", {"url": "http://a.example/x"}))["hint"] == hint
    )


def test_a_warning_quotes_what_was_looked_for_as_it_was_written(web):
    web.pages["/x"], url = page("<p>A token, in full."), "http://a.example/x"
    assert "token=abc123XYZ789qq" in api.fetch(url, find="token=abc123XYZ789qq").warnings[0].message


def test_a_warning_of_hidden_text_offers_a_model_no_flag(web):
    hidden = "".join(f"<p>Line {number} is shown only by a script.</p>" for number in range(30))
    web.pages["/a"] = page(f"<p>{'A visible sentence. ' * 20}</p><div hidden>{hidden}</div>")
    client = api.Client({"fetch.allow_private": True})
    reply = client.handle_tool_call("web_fetch", {"url": f"{web.url}/a"})
    (warning,) = json.loads(reply)["warnings"]
    assert (warning["code"], warning["message"].endswith("were not read.")) == ("hidden_text", True)
