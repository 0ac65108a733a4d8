"""What programs and stored files may rely on. Later versions add to this and remove nothing."""

import inspect
import shutil

import pytest

import websearch_cli
from tests.support.data import ROOT
from tests.support.server import page
from tests.support.services import NAMES, hit
from websearch_cli.cli.routing import build
from websearch_cli.errors import EXIT_CODES
from websearch_cli.settings.table import SETTINGS

RELEASED = ROOT / "tests/released/0.1.0"
COMMON = (
    "--sanitize --no-sanitize --keep --max-tokens --no-cache --timeout -v --verbose --format --json"
)
ASKING = f"{COMMON} -p --provider --country --language --safe --batch --dry-run"
FLAGS = {
    "": "--version --completion",
    "search": f"{ASKING} -n --num-results --limit --count --max-results --merge --freshness --site "
    "--exclude-site --news --page --content --allow-private --raw",
    "paa": f"{ASKING} --depth --max-requests",
    "fetch": f"{COMMON} -q --query --offset --allow-private",
    "config": "--all --json",
    "config show": "--all --json",
    "config get": "--json",
    "config set": "",
    "config unset": "",
    "config path": "",
    "config check": "--timeout -v --json",
    "usage": "--days --json",
    "cache info": "--json",
    "cache clear": "--json",
    "tool schema": "--for",
    "tool call": "--max-tokens --timeout",
    "tool markers": "--prompt --max-calls --max-tokens --timeout",
    "skill show": "",
    "skill install": "--project --force",
    "mcp": "",
}
RESPONSE = "query provider count cached cost_usd truncated redacted warnings"
RESULT = "rank title url domain snippet extra_snippets published"


@pytest.mark.parametrize("path", FLAGS)
def test_commands_and_flags(path):
    command = build("root")
    for name in path.split():
        command = command.commands[name]
    assert set(FLAGS[path].split()) <= {
        n for p in command.params for n in p.opts + p.secondary_opts
    }


@pytest.mark.parametrize(
    ("command", "inside", "keys"),
    [
        (
            "q",
            None,
            f"{RESPONSE} results related_questions related_searches answer corrected_query",
        ),
        ("q", "results", RESULT),
        ("q --merge --content", "results", f"{RESULT} providers content content_error"),
        ("q --safe strict", "warnings", "code message"),
        ("q --dry-run", None, "query provider cost_usd redacted warnings"),
        ("--batch -", None, f"line results {RESPONSE}"),
        ("paa q", None, f"{RESPONSE} questions"),
        ("paa q", "questions", "question answer url source depth parent"),
        ("fetch http://a.example/x", None, "pages warnings"),
        (
            "fetch http://a.example/x",
            "pages",
            "url final_url title content truncated next_offset cached error",
        ),
        ("usage", None, "today_usd month_usd budget since providers days warnings"),
        ("config", None, "path providers settings"),
        ("config check", "providers", "provider host ok seconds cost_usd error"),
        ("cache info", None, "path entries searches pages size_bytes max_mb"),
        ("q -n 0", None, "error code hint"),
    ],
)
def test_json_keys(wsearch, web, enable, command, inside, keys):
    enable("serper")
    web.hits, web.questions = [hit(1, url="http://a.example/x")], lambda query: ["Why?"]
    web.pages["/x"] = page("<p>Text")
    data = wsearch(*command.split(), "--json", stdin="q").json
    assert set(keys.split()) <= set(data[inside][0] if inside else data)


def test_csv_columns(wsearch, enable):
    enable("serper")
    assert [
        wsearch(command, "q", "--format", "csv").out.split("\n")[0] for command in ("search", "paa")
    ] == [
        "line,query,rank,title,url,domain,snippet,published,provider,error",
        "line,query,question,answer,url,source,depth,parent,error",
    ]


def test_exit_codes():
    groups = [
        "rejected blocked unreadable partial internal",
        "usage config",
        "auth",
        "rate_limit quota budget",
        "network provider",
    ]
    released = {code: status for status, group in enumerate(groups, 1) for code in group.split()}
    assert released.items() <= EXIT_CODES.items()


def test_settings():
    general = (
        "providers num_results country language safe exclude_sites sanitize timeout max_tokens "
        "cache.ttl cache.page_ttl cache.paa_ttl cache.max_mb state_dir budget.daily "
        "budget.monthly fetch.allow_private scavio.api"
    )
    fields = ("api_key", "base_url", "price", "rate", "concurrency", "cache_ttl")
    assert {*general.split(), *(f"{name}.{field}" for name in NAMES for field in fields)} <= set(
        SETTINGS
    )


def test_python_names_and_parameters():
    asking = "query country language sanitize provider keep no_cache timeout"
    functions = {
        "search": f"{asking} num_results freshness site exclude_site news safe page merge content "
        "allow_private max_tokens",
        "people_also_ask": f"{asking} depth max_requests",
        "fetch": "urls query offset allow_private sanitize max_tokens no_cache timeout",
        "search_web": "query num_results",
        "handle_tool_call": "name arguments",
        "find_search_calls": "text",
        "format_results_for_model": "results",
        "sanitize_query": "text language",
        "is_available": "provider",
    }
    for name, parameters in functions.items():
        assert set(parameters.split()) <= set(
            inspect.signature(getattr(websearch_cli, name)).parameters
        )
    others = "SEARCH_TOOL WsearchError SearchResponse Result QuestionsResponse Question"
    others += " FetchResponse Page Notice"
    assert all(getattr(websearch_cli, name) for name in others.split())


def test_a_released_config_opens_whole(wsearch, env):
    env(WSEARCH_CONFIG=RELEASED / "config.toml")
    settings = wsearch("config", "--json").json["settings"]
    assert {name: s["value"] for name, s in settings.items() if s["source"].endswith(".toml")} == {
        "providers": ["searxng", "brave"],
        "num_results": 7,
        "country": "de",
        "language": "pt-BR",
        "safe": "strict",
        "exclude_sites": ["example.com"],
        "sanitize": "all",
        "timeout": 30,
        "max_tokens": 2000,
        "cache.ttl": 1800,
        "cache.page_ttl": 172_800,
        "cache.paa_ttl": 0,
        "cache.max_mb": 50,
        "budget.daily": 0.5,
        "budget.monthly": 5,
        "fetch.allow_private": True,
        "scavio.api": "v1",
        "searxng.base_url": "http://localhost:8888",
        "brave.api_key": "****",
        "brave.price": 0.003,
        "brave.rate": 20,
        "brave.concurrency": 4,
        "brave.cache_ttl": 90,
    }


def test_a_released_ledger_opens_whole_and_takes_more(wsearch, home):
    folder = home / ".local/state/wsearch"
    folder.mkdir(parents=True)
    shutil.copyfile(RELEASED / "ledger.sqlite3", folder / "ledger.sqlite3")
    wsearch("q")
    days = [tuple(day.values()) for day in wsearch("usage", "--days", 36500, "--json").json["days"]]
    assert {("2026-11-30", "brave", 1, 0, 0.005), ("2026-12-01", "exa", 2, 1, 0.022)} < set(days)


# What 0.2.0 added.
FILES = "-o --output --force --resume"
ADDED_FLAGS = {
    "search": f"{FILES} --column --keep-columns --location -i --next",
    "paa": f"{FILES} --column --keep-columns --location",
    "fetch": f"{FILES} --find --outline --section --full --links --no-links --map --render --via "
    "--no-pager",
}


@pytest.mark.parametrize("name", ADDED_FLAGS)
def test_added_flags(name):
    known = {n for p in build(name).params for n in p.opts + p.secondary_opts}
    assert set(ADDED_FLAGS[name].split()) <= known


@pytest.mark.parametrize(
    ("command", "inside", "keys"),
    [
        ("q", "results", "position"),
        ("q --dry-run", None, "first_cost_usd requests"),
        ("fetch http://a.example/x", None, "cost_usd"),
        ("fetch http://a.example/x --outline", "pages", "via published tokens outline"),
        ("fetch http://a.example/x --map", "pages", "links"),
    ],
)
def test_added_json_keys(wsearch, web, command, inside, keys):
    web.pages["/x"] = page("<h1>Head</h1><p>Text <a href=/x/y>link</a>")
    data = wsearch(*command.split(), "--json").json
    assert set(keys.split()) <= set(data[inside][0] if inside else data)


def test_added_settings_and_python_names():
    accounts = ("github", "sourcegraph", "stackoverflow", "hackernews", "context7")
    added = [f"{name}.{field}" for name in accounts for field in ("api_key", "base_url", "rate")]
    assert {"fetch.fallback", "fetch.browser", "fetch.browser_sandbox", *added} <= set(SETTINGS)
    for client in (websearch_cli.Client, websearch_cli.AsyncClient):
        assert {"search", "people_also_ask", "fetch", "handle_tool_call", "close"} <= set(
            dir(client)
        )
        assert list(inspect.signature(client).parameters)[:2] == ["settings", "isolated"]
    assert (websearch_cli.Plan.__name__, EXIT_CODES["cancelled"]) == ("Plan", 130)


def test_the_settings_of_0_2_open_whole(wsearch, env):
    env(WSEARCH_CONFIG=RELEASED.with_name("0.2.0") / "config.toml")
    settings = wsearch("config", "--json").json["settings"]
    assert {name: s["value"] for name, s in settings.items() if s["source"].endswith(".toml")} == {
        "providers": ["serper", "github"],
        "fetch.fallback": ["browser", "keenable"],
        "fetch.browser": "/usr/bin/chromium",
        "fetch.browser_sandbox": False,
        "github.api_key": "****",
    }


def test_what_0_3_added(wsearch, web):
    flags = {"search": "--also --within --max-requests --encoding --sheet", "fetch": "--also"}
    for name, added in flags.items():
        assert set(added.split()) <= {flag for p in build(name).params for flag in p.opts}
    assert {"contact", "fetch.allow_ranges", "github.private"} <= set(SETTINGS)
    owners = (websearch_cli, websearch_cli.Client, websearch_cli.AsyncClient)
    assert all("handle_markers" in dir(owner) for owner in owners)
    web.pages["/docs/"] = page("<h1>Head</h1><p>Text")
    assert "fetched_at" in wsearch("fetch", "http://a.example/docs/", "--json").json["pages"][0]
    found = wsearch("text", "--within", "http://a.example/docs/", "--json").json
    assert (found["provider"], found["coverage"]) == ("site", {"read": 1, "known": 1})
