"""Tool definitions and calls, markers, the skill, MCP, Pi and the Python API."""

import asyncio
import json
import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcp import Client, StdioServerParameters

import websearch_cli as api
from tests.support.data import needs_data, shared_module
from tests.support.server import Reply, page
from tests.support.services import hit
from tests.support.world import WSEARCH, finish, start
from websearch_cli.tools import skill

TOOLS = ["web_search", "people_also_ask", "web_fetch"]


@pytest.mark.parametrize(
    ("shape", "unwrap", "schema_key"),
    [
        ("generic", lambda tools: tools, "parameters"),
        (
            "openai",
            lambda tools: [t["function"] for t in tools if t["type"] == "function"],
            "parameters",
        ),
        (
            "openai-responses",
            lambda tools: [t for t in tools if t["strict"] is False],
            "parameters",
        ),
        ("anthropic", lambda tools: tools, "input_schema"),
        ("gemini", lambda tools: tools[0]["functionDeclarations"], "parametersJsonSchema"),
        ("mcp", lambda tools: tools, "inputSchema"),
    ],
)
def test_one_definition_feeds_every_shape(wsearch, shape, unwrap, schema_key):
    tools = unwrap(wsearch("tool", "schema", "--for", shape).json)
    assert [tool["name"] for tool in tools] == TOOLS
    assert tools[0][schema_key] == api.SEARCH_TOOL["parameters"]
    types = {field["type"] for tool in tools for field in tool[schema_key]["properties"].values()}
    assert types == {"string", "integer", "boolean", "array"}


def test_a_call_prints_what_json_would(wsearch, enable):
    enable("brave")
    arguments = '{"query": "q", "num_results": "3", "news": "false", "site": null, "country": ""}'
    called = wsearch("tool", "call", "web_search", "-", stdin=arguments)
    assert called.json == wsearch("q", "-n", 3, "--json").json
    assert called.out == json.dumps(called.json, separators=(",", ":")) + "\n"


@pytest.mark.parametrize(
    ("name", "arguments", "said"),
    [
        ("nope", "{}", "Unknown tool: nope"),
        ("web_search", "{query", "not valid JSON"),
        ("web_search", "[]", "JSON object"),
        ("web_search", "{}", "query is required"),
        ("web_search", '{"query": {"a": 1}}', "Invalid query"),
        ("web_search", '{"query": "q", "num_results": true}', "Invalid num_results"),
        ("web_search", '{"query": "q", "sanitize": "off"}', "Unknown argument: sanitize"),
        ("web_search", '{"query": "q", "raw": true}', "Unknown argument: raw"),
        ("web_fetch", '{"url": "http://localhost/", "allow_private": true}', "Unknown argument"),
    ],
)
def test_a_bad_call_is_an_error_that_a_model_can_act_on(wsearch, web, name, arguments, said):
    run = wsearch("tool", "call", name, arguments)
    assert (run.code, run.json["code"], web.seen) == (2, "usage", [])
    assert said in run.json["error"]
    assert api.handle_tool_call(name, arguments) + "\n" == run.out


@pytest.mark.parametrize(
    ("text", "queries"),
    [
        (
            """CALL:search(query='a') CALL:search(query="b") CALL:search('c')CALL:search("a")""",
            list("abc"),
        ),
        ("CALL: search ( query = 'a b' )", ["a b"]),
        (r"""CALL:search('it\'s') CALL:search("say \"hi\"")""", ["it's", 'say "hi"']),
        ("CALL:search('what's new (2026)') and that's it ('really')", ["what's new (2026)"]),
        ("CALL:search('print('a') fails')", ["print('a') fails"]),
        ("CALL:search('smiley :(') then f('x')", ["smiley :("]),
        (r"CALL:search('C:\new \\')", ["C:\\new \\"]),
        ("CALL:search(query='a', num_results=3) CALL:search('b', 3)", ["a", "b"]),
        ("CALL:search('open CALL:search('b') CALL:search('') CALL:fetch('u') search('x')", ["b"]),
    ],
)
def test_markers_are_found(text, queries):
    assert api.find_search_calls(text) == queries


def test_markers_run_once_each_up_to_a_limit(wsearch, web, enable):
    enable("brave")
    web.pages["/x"] = page("<p>Page text")
    text = "CALL:fetch(url='http://a.example/x')" + "".join(
        f"CALL:search('q{n // 2}')" for n in range(12)
    )
    run = wsearch("tool", "markers", stdin=text)
    assert (run.code, len(web.seen), run.out.count("1. Title 1")) == (0, 5, 4)
    assert ("Page text" in run.out, "2 more not run" in run.out) == (True, True)


def test_a_fetch_marker_can_continue_a_page(wsearch, web):
    web.pages["/x"] = page("<p>First part. Second part.")
    out = wsearch("tool", "markers", stdin="CALL:fetch(url='http://a.example/x', offset=12)").out
    assert out.endswith("\n\nSecond part.\n")


def test_a_failed_marker_is_told_to_the_model(wsearch, web, enable):
    enable("brave")
    web.script["brave"] = lambda seen: Reply({}, 400) if seen.query == "bad" else None
    run = wsearch("tool", "markers", stdin="CALL:search('bad') CALL:search('good')")
    assert (run.code, "error (rejected)" in run.out, "Title 1" in run.out) == (1, True, True)


def test_no_marker_no_output_and_the_prompt_teaches_one(wsearch):
    assert wsearch("tool", "markers", stdin="The answer is 4.") == (0, "", "")
    assert api.find_search_calls(wsearch("tool", "markers", "--prompt").out) == [
        "your search terms"
    ]


def test_the_skill_is_upgraded_but_an_edited_copy_is_kept(wsearch, home, tmp_path, monkeypatch):
    agents, claude = (home / f"{name}/skills/wsearch/SKILL.md" for name in (".agents", ".claude"))
    assert (wsearch("skill", "install").code, claude.read_text()) == (
        0,
        wsearch("skill", "show").out,
    )
    agents.write_text("mine")
    monkeypatch.setattr(skill, "skill_text", lambda: "newer")
    assert (wsearch("skill", "install").code, agents.read_text(), claude.read_text()) == (
        2,
        "mine",
        "newer",
    )
    assert (wsearch("skill", "install", "--force").code, agents.read_text()) == (0, "newer")
    wsearch("skill", "install", "--project")
    assert (tmp_path / ".claude/skills/wsearch/SKILL.md").read_text() == "newer"


@needs_data
@pytest.mark.skipif("WSEARCH_TEST_PI" not in os.environ, reason="WSEARCH_TEST_PI is not set")
def test_the_real_pi_agent_finds_the_skill_and_sees_whole_results(wsearch, web, enable, env, home):
    enable("brave", paced=True)
    env(WSEARCH_BRAVE_RATE=0.6)  # Leaves room for a stand-in that is late to see a request.
    web.rate, web.hits = 1, [hit(n, snippet="long text " * 900) for n in range(10)]
    wsearch("skill", "install")
    variables = {
        name: value for name, value in os.environ.items() if name.startswith(("WSEARCH", "BRAVE"))
    }
    commands = ['wsearch search -- "fastapi async"', 'wsearch search --json -n 10 -- "rm -rf"']
    report = shared_module("tools/drive_pi.py").run_pi(
        shutil.which(os.environ["WSEARCH_TEST_PI"]),
        home / ".agents/skills/wsearch",
        commands,
        env=variables,
        parallel=True,
    )
    read, text, as_json = (result["model_saw"] for result in report["tool_results"])
    assert (report["skills"], "Exit codes" in read, web.limited) == (["wsearch"], True, 0)
    assert (text.startswith("1. Title 0"), "[brave, $0.005" in text) == (True, True)
    assert json.loads(as_json)["count"] == 10


def test_the_sdks_client_lists_and_calls_the_tools(web, enable):
    enable("serper")

    async def converse():
        server = StdioServerParameters(command=WSEARCH, args=["mcp"], env=dict(os.environ))
        async with Client(server) as client:
            assert [tool.name for tool in (await client.list_tools()).tools] == TOOLS
            calls = [
                ("web_search", {"query": "a", "num_results": "2"}),
                ("people_also_ask", {"query": "b"}),
                ("web_search", {}),
                ("web_fetch", {"url": web.url}),
                ("nope", {}),
            ]
            results = [await client.call_tool(*call) for call in calls]
            assert finish(start("a", "--json")).json["cached"]  # The server locks nobody out.
            return [(result.is_error, json.loads(result.content[0].text)) for result in results]

    outcomes = [
        (failed, data.get("code", data.get("count"))) for failed, data in asyncio.run(converse())
    ]
    assert outcomes == [(False, 2), (False, 0), (True, "usage"), (True, "blocked"), (True, "usage")]
    assert web.seen[0].port == web.seen[1].port  # One connection served both.


def test_mcp_without_the_extra_says_how_to_install_it(wsearch, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    monkeypatch.delitem(sys.modules, "websearch_cli.mcp_server", raising=False)
    run = wsearch("mcp")
    assert (run.code, "'.[mcp]'" in run.err) == (2, True)


def test_the_python_api(web, enable):
    assert (api.is_available(), api.is_available("keenable"), api.is_available("nope")) == (
        False,
    ) * 3
    enable("serper")
    assert (api.is_available(), api.is_available("serper"), api.is_available("exa")) == (
        True,
        True,
        False,
    )
    response = api.search("mail ann@example.org", num_results=1, country="DE", sanitize=True)
    assert (response.query, response.redacted, web.seen[0].fields["gl"]) == (
        "mail",
        ["email"],
        "de",
    )
    text = "1. Title 1\n   https://site1.example.org/page\n   Snippet 1"
    assert api.format_results_for_model(response.results) == text
    assert api.format_results_for_model(api.search_web("q", 1)["results"]) == text
    web.questions = lambda query: ["Why?"]
    assert api.people_also_ask("topic").questions[0].question == "Why?"
    web.pages["/x"] = page("<p>Page text")
    assert api.fetch(f"{web.url}/x", allow_private=True).pages[0].content == "Page text"
    with pytest.raises(api.WsearchError, match="not a public address"):
        api.fetch(f"{web.url}/x")
    assert api.search_web(" ")["code"] == "usage"


def test_importing_the_package_loads_nothing_and_leaves_the_host_alone(web):
    script = (
        "import gc, sys, websearch_cli as w; assert 'sqlite3' not in sys.modules; w.search('q');"
        "assert gc.isenabled() and sys.modules.get('httpx._main', 1) and 'typer' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@given(
    st.text(st.sampled_from("ab '\"()\\,=é"), min_size=1).map(str.strip).filter(bool),
    st.sampled_from("'\""),
)
def test_any_escaped_query_survives_its_marker(query, quote):
    escaped = query.replace("\\", "\\\\").replace(quote, "\\" + quote)
    assert api.find_search_calls(f"So: CALL:search(query={quote}{escaped}{quote}).") == [query]
