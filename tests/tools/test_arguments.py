"""Lists, limits and markers in a model's calls, and what the tools cost to describe."""

import asyncio
import json

import pytest

import websearch_cli as api
from tests.support.server import page
from websearch_cli.tools import skill
from websearch_cli.tools.calls import parse_call
from websearch_cli.tools.definitions import definitions

URL = "http://a.example/x"


@pytest.mark.parametrize(
    ("given", "name", "value"),
    [
        ({"prompt": "How?"}, "query", ("How?",)),
        ({"also": ["a, b", "c"]}, "also", ("a, b", "c")),
        ({"also": '["a", "b"]'}, "also", ("a", "b")),
        ({"also": "a"}, "also", ("a",)),
        ({"find": '["--x", "--y"]'}, "find", ("--x", "--y")),
        ({"find": "[0]"}, "find", ("[0]",)),
        ({"find": "[]"}, "find", ("[]",)),
        ({"url": f'["{URL}", "{URL}2"]'}, "urls", (URL, f"{URL}2")),
        ({"no_cache": True, "section": []}, "no_cache", True),
    ],
)
def test_a_fetch_takes_lists_however_they_are_written(given, name, value):
    assert getattr(parse_call("web_fetch", {"url": URL} | given, {}), name) == value


@pytest.mark.parametrize(
    ("asked", "users", "limit"), [(600, None, 600), (10**6, None, 25_000), (600, 300, 300)]
)
def test_a_model_can_lower_the_users_token_limit_but_not_raise_it(asked, users, limit):
    assert parse_call("web_fetch", {"url": URL, "max_tokens": asked}, {}, users).max_tokens == limit


@pytest.mark.parametrize("url", ["./secret.txt", "-", "file:///etc/passwd", "{folder}/secret.txt"])
def test_only_the_command_line_reads_a_local_file(wsearch, tmp_path, url):
    (tmp_path / "secret.txt").write_text("The private text")
    url = url.format(folder=tmp_path)
    replies = (
        api.handle_tool_call("web_fetch", {"url": url}),
        api.handle_markers(f"CALL:fetch('{url}')"),
    )
    assert [("error" in reply, "private text" in reply) for reply in replies] == [(True, False)] * 2
    typed = wsearch("fetch", url, stdin="The private text")
    assert ("private text" in typed.out) == (not url.startswith("file:"))


def test_a_word_that_names_a_file_is_not_looked_up_as_a_host(wsearch, web, tmp_path):
    (tmp_path / "notes.md").touch()
    run = wsearch("fetch", "notes.md")
    assert (run.code, "./notes.md" in run.err, web.seen) == (2, True, [])


def test_a_failed_page_is_told_to_a_model_once(web):
    web.pages["/x"] = page("", status=500)
    assert api.handle_tool_call("web_fetch", {"url": URL}).count("HTTP 500") == 1


def test_handle_markers_runs_searches_and_fetches_with_their_arguments(web, enable):
    enable("serper")
    web.pages["/x"] = page("<p>Page text")
    text = f"CALL:search(query='q', country='de') and CALL:fetch(url='{URL}')"
    block = api.Client().handle_markers(text)
    (search,) = (seen for seen in web.seen if "serper" in seen.path)
    assert (search.fields["gl"], "Title 1" in block, "Page text" in block) == ("de", True, True)
    assert "Page text" in asyncio.run(api.AsyncClient().handle_markers(text))
    assert api.handle_markers("The answer is 4.") is None
    assert "error (usage)" in api.Client({"max_tokens": 5}).handle_markers(text)


def test_the_tool_list_is_short_and_warns_of_a_guessed_year():
    listed = json.dumps(definitions())
    assert len(listed) < 700 * 4
    assert ("guess the year" in listed, "guessed year" in skill.skill_text()) == (True, True)


def test_the_skill_goes_where_claude_code_was_told_to_look(env, tmp_path):
    env(CLAUDE_CONFIG_DIR=tmp_path / "moved")
    assert tmp_path / "moved/skills/wsearch/SKILL.md" in skill.targets(project=False)
    assert tmp_path / ".claude/skills/wsearch/SKILL.md" in skill.targets(project=True)


def test_a_marker_and_a_search_take_a_token_limit(web):
    web.pages["/x"] = page("".join(f"<p>Paragraph number {n} of many." for n in range(400)))
    assert len(api.handle_markers(f"CALL:fetch('{URL}', max_tokens=100)")) <= 400
    assert len(api.handle_markers(f"CALL:fetch('{URL}')")) > 4000
    assert parse_call("web_search", {"query": "a", "max_tokens": 800}, {}).max_tokens == 800


def test_a_message_without_text_has_no_markers():
    assert api.handle_markers(None) is None


def test_within_passes_over_a_models_country_and_refuses_a_source():
    given = {"query": "a", "within": URL}
    assert parse_call("web_search", given | {"country": "us"}, {}).country is None
    refusal = json.loads(api.handle_tool_call("web_search", given | {"source": "github"}))
    assert refusal["error"] == "`source` cannot be used with `within`."
