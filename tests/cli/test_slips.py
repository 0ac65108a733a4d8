"""A slip of the hand is never a paid search, and a hint about searching is ready to paste."""

import builtins
import shlex
import webbrowser
from pathlib import Path

import pytest

from tests.support.server import page
from tests.support.services import hit
from websearch_cli.output import terminal


@pytest.fixture
def after_a_search(wsearch, web, enable, env, monkeypatch):
    """Make this process a terminal that has searched. Return the paths that it then opens."""
    enable("serper")
    env(WSEARCH_FETCH_ALLOW_PRIVATE="true", PAGER="")
    web.hits = [hit(n, url=f"{web.url}/{n}") for n in range(1, 6)]
    web.pages = {"/1": page("<h2>Shield</h2><p>A shield protects.<h2>Sleep</h2><p>Zzz.")}
    for name, value in {"is_terminal": True, "is_interactive": True, "session_id": "t"}.items():
        monkeypatch.setattr(terminal, name, lambda value=value: value)
    opened = []
    monkeypatch.setattr(webbrowser, "open", lambda url: not opened.append(url[-1]))
    wsearch("first")
    return opened


def searches(web):
    return [seen.query for seen in web.seen if seen.path.endswith("/search")]


@pytest.mark.parametrize("typed", ["2", "1 3", "1-3", "r 2", "7"])
def test_a_bare_number_is_refused_unsent(after_a_search, wsearch, web, typed):
    run = wsearch(*typed.split())
    assert (run.code, "wsearch open" in run.err, searches(web)) == (2, True, ["first"])


def test_a_number_that_no_search_shows_is_a_query(after_a_search, wsearch, web):
    assert (wsearch("404").code, searches(web)) == (0, ["first", "404"])


@pytest.mark.parametrize(("typed", "opened"), [("1-3", "123"), ("2,4-5", "245"), ("3-1", "")])
def test_open_takes_ranges(after_a_search, wsearch, web, typed, opened):
    wsearch("open", typed)
    assert ("".join(after_a_search), searches(web)) == (opened, ["first"])


def test_the_prompt_does_or_refuses_what_looks_like_a_command(
    after_a_search, wsearch, web, monkeypatch
):
    lines = [
        "1-3",
        "r 1 -q shield",
        "words --site a.org",
        "r 1 --outline",
        "wsearch b",
        "/a -n",
        "q",
    ]
    monkeypatch.setattr(builtins, "input", lambda _: lines.pop(0))
    run = wsearch("-i")
    assert (after_a_search, searches(web)) == (list("123"), ["first", "a -n"])
    assert ("protects" in run.out, "Zzz" in run.out) == (True, False)
    assert run.err.count("Nothing was sent") == 3


@pytest.mark.parametrize("chosen", ["text", "table"])
@pytest.mark.parametrize(
    ("typed", "sent"), [("docker build --no-cache", "docker build"), ("grep -v x", "grep x")]
)
def test_the_output_says_what_was_searched(wsearch, web, typed, sent, chosen):
    assert f'for "{sent}"]' in wsearch(*typed.split(), "--format", chosen).out


@pytest.mark.parametrize("typed", ["mcp server python", "git log --oneline", "usage of it's"])
def test_the_hint_to_search_can_be_pasted(wsearch, web, typed):
    hint = wsearch(*typed.split()).err.partition("use wsearch ")[2]
    assert wsearch(*shlex.split(hint), stdin="").code == 0
    assert web.seen[0].query == typed


@pytest.mark.parametrize("typed", ["fetch https://a.org --outlin", "config sho", "paa q -o a.png"])
def test_no_hint_to_search_where_a_command_was_meant(wsearch, typed):
    run = wsearch(*typed.split())
    assert (run.code, "To search" in run.err) == (2, False)


def test_a_hash_in_a_files_path_is_not_a_fragment(wsearch):
    Path("C#").mkdir()
    Path("C#/intro.md").write_text("Words.\n\n## Setup\n\nSteps.\n\n## Use\n\nMore.\n")
    whole = wsearch("fetch", "./C#/intro.md", "--json").json
    assert (whole["warnings"], whole["pages"][0]["content"][:6]) == ([], "Words.")
    assert "Words" not in wsearch("fetch", "./C#/intro.md#setup").out
    assert "Steps" in wsearch("fetch", "./C#/intro.md#setup").out


def test_urls_from_a_file_that_windows_saved_are_read(wsearch, web):
    web.pages["/a"] = page("<p>Text")
    run = wsearch("fetch", "\ufeffhttp://a.example/a\r", "\r", "--json")
    assert [(p["url"], p["content"]) for p in run.json["pages"]] == [("http://a.example/a", "Text")]
    assert wsearch("fetch", "\r").code == 2


def test_a_files_path_is_read_and_not_searched_for(after_a_search, wsearch, web):
    Path("notes.md").write_text("Private plans.")
    assert ("Private plans" in wsearch("./notes.md").out, searches(web)) == (True, ["first"])


@pytest.mark.parametrize("urls", [[""], ["http://a.example/", "http://b.example/"]])
def test_within_needs_exactly_one_url(wsearch, web, urls):
    run = wsearch("private question", *(f"--within={url}" for url in urls))
    assert (run.code, "--within" in run.err, web.seen) == (2, True, [])


def test_the_prompt_goes_back_from_the_last_screen_that_had_results(
    after_a_search, wsearch, monkeypatch
):
    lines = ["n", "p", "q"]
    monkeypatch.setattr(builtins, "input", lambda _: lines.pop(0))
    assert "no earlier results" in wsearch("-i", "second").err


@pytest.mark.parametrize("typed", ["./C#/intro.md", "./C#/intro.md#setup"])
def test_a_file_with_a_hash_in_its_path_is_not_replaced_by_its_own_output(wsearch, typed):
    Path("C#").mkdir()
    Path("C#/intro.md").write_text(text := "Words.\n\n## Setup\n\nSteps.\n")
    run = wsearch("fetch", typed, "-o", "C#/intro.md", "--force")
    assert (run.code, Path("C#/intro.md").read_text()) == (2, text)
