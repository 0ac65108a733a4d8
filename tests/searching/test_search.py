"""`wsearch search`: arguments, outputs, routing and fallback."""

import csv
import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.server import Reply
from tests.support.services import hit
from tests.support.world import WSEARCH, finish, in_terminal, start

DOWN = Reply("<html>Bad gateway</html>", 502)
TRACEBACK = (
    "Traceback (most recent call last):\n"
    + '  File "/srv/app/views.py", line 12, in handle\n    return load(request)\n' * 30
    + "app.models.Missing: no row for the given id\n"
)


def test_the_first_run_needs_no_key_and_a_pipe_gets_compact_text(wsearch, web):
    web.hits = [hit(1, published_at="2026-09-27T10:00:00Z"), hit(2)]
    assert wsearch("fastapi", "async") == (
        0,
        "1. Title 1\n   https://site1.example.org/page\n   2026-09-27 - Snippet 1\n"
        "2. Title 2\n   https://site2.example.org/page\n   Snippet 2\n"
        '[keenable, $0.00, for "fastapi async"]\n',
        "",
    )


@pytest.mark.parametrize(
    ("arguments", "query"),
    [
        ("-n 2 a b", "a b"),
        ("a --limit 2 b", "a b"),
        ("search a b --count=2", "a b"),
        ("--max-results 2 search a b", "a b"),
        ("-n 2 -- config -rf", "config -rf"),
        ("search -n2 -- usage --json", "usage --json"),
        ("--keep config -n 2 a", "a"),
        ("-n 2 -", "from stdin"),
    ],
)
def test_options_stand_anywhere(wsearch, web, arguments, query):
    run = wsearch(*arguments.split(), stdin="\ufefffrom\r\nstdin\r\n")
    assert (web.seen[0].query, run.out.count("https://")) == (query, 2)


@pytest.mark.parametrize(
    "words",
    [
        "cache invalidation",
        "fetch api cors",
        "rm -rf",
        "usage of x",
        "mcp server",
        "-n 3 config nginx",
    ],
)
def test_words_taken_for_a_command_show_the_safe_form(wsearch, web, words):
    run = wsearch(*words.split())
    assert (run.code, run.out, web.seen) == (2, "", [])
    assert "wsearch search -- " in run.err


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ([" "], "empty"),
        ([], "empty"),
        (["x" * 100_001], "100 KB"),
        (["q", "-n", "21"], "1 to 20"),
        (["q", "-n", "nan"], "1 to 20"),
        (["q", "-p", "brvae"], "Did you mean 'brave'?"),
        (["q", "--country", "germany"], "two-letter"),
        (["q", "--freshness", "2026-06-30..2026-01-01"], "ends before"),
        (["q", "--site", "a.org", "--exclude-site", "a.org"], "both"),
        (["q", "--timeout", "0"], "more than 0"),
        (["q", "--page", "2"], "page 2"),
        (["q", "--raw", "--merge"], "--merge"),
        (["q", "--format", "csv"], "contradicts"),
        (["q", "--max-tokens", "5"], "too small"),
        (["q", "--nope"], "--nope"),
    ],
)
def test_bad_input_is_two_lines_and_sends_nothing(wsearch, web, arguments, named):
    run = wsearch("search", "--json", *arguments)
    assert (run.code, web.seen, list(run.json)) == (2, [], ["error", "code", "hint"])
    assert run.err == f"error: {run.json['error']}\nhint: {run.json['hint']}\n"
    assert named in run.err


def test_csv_has_a_row_for_each_result_and_no_formulas(wsearch, web):
    web.hits = [hit(1, title="=cmd|' /C calc'!A0", snippet='a,"b"\nc')]
    (row,) = csv.DictReader(io.StringIO(wsearch("q", "--format", "csv").out))
    assert (row["title"], row["snippet"], row["provider"]) == (
        "'=cmd|' /C calc'!A0",
        'a,"b" c',
        "keenable",
    )
    web.hits = []
    assert wsearch("none", "--format", "csv").out.splitlines()[1] == "1,none,,,,,,,keenable,"


def test_raw_is_untouched_and_never_falls_back(wsearch, web, no_backoff):
    body = '{"results":  [],   "x": "\\u00e9"}'
    web.script["keenable"] = [Reply(body), *[DOWN] * 3]
    assert wsearch("q", "--raw").out == body
    assert wsearch("other", "--raw").code == 5
    assert {seen.path for seen in web.seen} == {"/keenable/v1/search/public"}


def test_a_dry_run_sends_nothing_and_prices_every_fallback(wsearch, web, enable):
    enable("searxng", "brave", "exa")
    run = wsearch("q", "--site", "a.org", "--dry-run", "--json")
    plan = {
        "query": "q site:a.org",
        "provider": "searxng",
        "cost_usd": 0.012,
        "first_cost_usd": 0,
        "requests": 1,
        "redacted": [],
        "warnings": [],
    }
    assert (run.json, web.seen) == (plan, [])
    assert wsearch("q", "--dry-run", "--json", "--merge").json["provider"] == "searxng,brave,exa"


@pytest.mark.parametrize(("name", "page"), [("serper", 1), ("scavio", 3)])
def test_more_results_than_a_page_holds_points_to_the_next_page(wsearch, web, enable, name, page):
    enable(name)
    (warning,) = wsearch("q", "-n", 20, "--page", page, "--json").json["warnings"]
    assert (
        warning["message"] == f"{name} gives 10 results at most; --page {page + 1} gives the next."
    )
    assert wsearch("q", "-n", 10, "--json").warnings == []


def test_a_page_comes_from_the_first_provider_that_has_pages(wsearch, enable):
    enable("tavily", "serper")
    run = wsearch("q", "-p", "tavily,serper", "--page", 2, "--json")
    assert (run.json["provider"], run.warnings) == ("serper", ["page"])


@pytest.mark.parametrize(
    ("query", "kept"),
    [
        (
            "word " * 200 + "-site:b.org filetype:pdf -pinterest",
            "-site:b.org filetype:pdf -pinterest",
        ),
        ("TypeError: " + "word " * 200 + '-vue.js -c++ "a phrase"', '-vue.js -c++ "a phrase"'),
        (TRACEBACK, "app.models.Missing: no row for the given id"),
        (" ".join(TRACEBACK.split()) + " ValueError: bad value 7", "ValueError: bad value 7"),
    ],
    ids=["operators", "exclusions", "traceback", "flattened"],
)
def test_shortening_keeps_what_matters(wsearch, web, enable, query, kept):
    enable("brave")
    run = wsearch("--json", "--site", "a.org", "-", stdin=query)
    assert web.seen[0].query == f"{run.json['query']} site:a.org"
    assert run.json["query"].endswith(kept)
    assert set(run.json["query"].split()) <= set(query.split())


def test_a_chosen_provider_never_falls_back_to_a_stranger(wsearch, web, enable, no_backoff):
    enable("brave")
    web.script["brave"] = lambda seen: DOWN
    assert wsearch("q").code == 5
    assert [seen.path.split("/")[1] for seen in web.seen] == ["brave"] * 3


@pytest.mark.parametrize(
    "failure",
    [
        DOWN,
        Reply(fault="stall"),
        Reply({"results": [], "unresponsive_engines": [["bing", "timeout"]]}),
    ],
    ids=["down", "stalled", "engines"],
)
def test_falling_back_is_reported(wsearch, web, enable, no_backoff, failure):
    enable("searxng", "brave")
    web.script["searxng"] = lambda seen: failure
    run = wsearch("q", "--json", "--timeout", 3)
    assert (run.json["provider"], run.warnings, run.err) == ("brave", ["fallback"], "")


def test_when_all_fail_each_is_listed_and_the_first_decides(wsearch, web, enable, no_backoff):
    enable("brave", "exa")
    web.script = {"brave": [Reply({}, 402)], "exa": lambda seen: DOWN}
    run = wsearch("q")
    assert run.code == 4
    assert re.search("brave is out of credit.*exa failed", run.err)


def test_web_text_is_only_text_on_a_terminal(web):
    url = "https://example.org/" + "long/" * 30
    web.hits = [
        hit(1, title="list[int] [/x] [red]Vec<T> \x1b]0;owned\x07\u202egpj.exe :smile:", url=url)
    ]
    run = in_terminal("q")
    assert "list[int] [/x] [red]Vec<T> gpj.exe :smile:" in run.out
    assert f";{url}\x1b\\" in run.out  # The link is whole, though its text wraps.


def test_no_color_is_honoured(web, env):
    env(NO_COLOR=1)
    run = in_terminal("q")
    assert (run.code, "Title 1" in run.out) == (0, True)
    assert not re.search(r"\x1b\[[\d;]*m", run.out)


@pytest.mark.parametrize("output", ["json", "text", "table"])
def test_a_legacy_console_does_not_crash(web, env, output):
    env(PYTHONIOENCODING="gbk")
    web.hits = [hit(1, title="中文 🎉")]
    out = subprocess.run([WSEARCH, "q", "--format", output], capture_output=True, check=True).stdout
    assert ("中文 🎉".encode() if output == "json" else "中文 ?".encode("gbk")) in out


@pytest.mark.parametrize(
    ("encoding", "output", "warnings"),
    [("cp1252", "text", 1), ("cp1252", "json", 0), ("gbk", "text", 0), ("utf-8", "text", 0)],
)
def test_characters_that_the_encoding_lacks_are_not_lost_silently(
    web, env, encoding, output, warnings
):
    env(PYTHONIOENCODING=encoding)
    Path("list.txt").write_text("热泵\n价格\n", "utf-8")
    command = [WSEARCH, "--batch", "list.txt", "--format", output]
    run = subprocess.run(command, capture_output=True, check=True)
    assert run.stderr.count(b"are shown as ?") == warnings


def test_an_open_stdin_is_not_read(web):
    ours, theirs = os.pipe()
    assert finish(start("q", stdin=ours)).code == 0
    os.close(ours)
    os.close(theirs)


def test_a_closed_pipe_ends_quietly(web):
    reader, writer = os.pipe()
    os.close(reader)
    run = finish(start("q", stdout=writer))
    os.close(writer)
    assert (run.code, run.err) == (0, "")


def test_start_up_loads_only_what_it_needs(web):
    def loaded():
        script = (
            "import atexit, json, sys; from websearch_cli.cli.main import console;"
            "names = lambda: [name for name, module in sys.modules.items() if module];"
            "atexit.register(lambda: json.dump(names(), sys.stderr));"
            "console()"
        )
        done = subprocess.run(
            [sys.executable, "-c", script, "search", "--json", "q"], capture_output=True
        )
        return json.loads(done.stdout)["cached"], set(json.loads(done.stderr))

    heavy = {
        "rich",
        "pydantic",
        "pygments",
        "click",
        "tomlkit",
        "dotenv",
        "turbohtml",
        "pypdfium2",
        "mcp",
        "httpx",
        "openpyxl",
        "playwright",
    }
    cached, modules = loaded()
    assert (cached, "httpcore" in modules, modules & heavy) == (False, True, set())
    cached, modules = loaded()
    assert (cached, modules & (heavy | {"httpcore", "ssl"})) == (True, set())


def test_a_closed_stderr_does_not_stop_a_search(web):
    assert "Title 1" in subprocess.check_output(["sh", "-c", "wsearch q 2>&-"], text=True)
