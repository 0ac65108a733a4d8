"""Acting on results, on a real pseudo-terminal."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.server import Reply, page
from tests.support.services import hit, success
from tests.support.terminal import Terminal, visible
from tests.support.world import finish, start, stored_bytes
from websearch_cli.cli.prompt import PROMPT

TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"


@pytest.fixture
def terminal():
    with Terminal() as opened:
        yield opened


@pytest.fixture(autouse=True)
def site(web, enable, env):
    """Serper's pages of ten, which lead to pages that can be read."""

    def ranking(seen):
        first = 10 * int(seen.fields.get("page", 1)) - 9
        hits = [hit(n, url=f"{web.url}/{seen.query[0]}{n}") for n in range(first, first + 10)]
        return Reply(success(seen, hits))

    enable("serper")
    env(WSEARCH_FETCH_ALLOW_PRIVATE="true")
    web.script["serper"] = ranking
    web.pages = {f"/q{n}": page(f"<p>The text of page {n}.") for n in range(1, 21)}
    web.pages["/long"] = page("".join(f"<p>Paragraph number {n}." for n in range(100)))


@pytest.fixture(autouse=True)
def opened(env, web):
    """Return the paths that the browser has been given."""
    env(BROWSER="sh -c 'echo \"$0\" >> opened' %s")
    Path("opened").touch()
    return lambda: Path("opened").read_text().replace(web.url, "").split()


def searches(web):
    return [seen.query for seen in web.seen if seen.path.endswith("/search")]


def numbers(screen):
    return [int(number) for number in re.findall(r"(?m)^ +(\d+) │", visible(screen))]


def test_search_open_read_and_next(terminal, web, opened):
    assert numbers(terminal.run("q").out) == [1, 2, 3, 4, 5]
    assert terminal.run("open", 2, 4).code == 0
    assert "The text of page 3." in terminal.run("fetch", 3).out
    assert numbers(terminal.run("--next").out) == [6, 7, 8, 9, 10]
    assert numbers(terminal.run("--next", "-n", 2).out) == [11, 12]
    assert terminal.run("open", 12, 1).code == 0
    assert (opened(), searches(web)) == (["/q2", "/q4", "/q12", "/q1"], ["q", "q"])


def test_the_prompt_opens_reads_pages_searches_and_quits(terminal, web, opened):
    def answer(line):
        terminal.type(f"{line}\r")
        return terminal.expect(f"\n{PROMPT}")

    terminal.start("-i", "q")
    assert numbers(terminal.expect(PROMPT)) == [1, 2, 3, 4, 5]
    answer("2")
    assert "The text of page 3." in answer("r 3")
    assert [numbers(answer(key))[0] for key in "nnppnn"] == [6, 11, 6, 1, 6, 11]
    assert "Ctrl-D" in answer("?")
    assert "There is no result 99" in answer("r 99")
    assert numbers(answer("other words")) == [1, 2, 3, 4, 5]
    answer("1")
    answer("/404")
    terminal.type("q\r")
    assert terminal.finish().code == 0
    assert (opened(), searches(web)) == (["/q2", "/o1"], ["q", "q", "other words", "404"])


def test_the_prompt_edits_lines_and_outlasts_a_failed_search(terminal, web):
    terminal.start("-i")
    terminal.expect(PROMPT)
    ranking, web.script["serper"] = web.script["serper"], [Reply({}, 400)]
    terminal.type("pump\x01heat \r")  # Ctrl-A goes to the start of the line.
    assert "serper rejected the request" in terminal.expect(f"\n{PROMPT}")
    web.script["serper"] = ranking
    terminal.type("\x1b[As\r")  # Up recalls the line.
    terminal.expect(f"\n{PROMPT}")
    terminal.type("\x04")
    assert (terminal.finish().code, searches(web)) == (0, ["heat pump", "heat pumps"])


def test_terminals_never_see_each_others_results(web, opened):
    with Terminal() as first, Terminal() as second:
        first.run("a")
        assert second.run("fetch", 1).code == 2
        second.run("b")
        first.run("open", 1)
        second.run("open", 1)
    assert opened() == ["/a1", "/b1"]


def test_a_new_terminal_with_an_old_ones_name_has_no_last_search():
    for _ in range(20):  # Another process may take the name in between.
        with Terminal() as old:
            old.run("q")
        with Terminal() as new:
            if new.name == old.name:
                assert new.run("--next").code == 2
                return
    pytest.skip("No terminal's name was reused")


def test_output_sent_to_dev_tty_belongs_to_its_own_terminal():
    with Terminal() as first, Terminal() as second:
        first.run("-c", "wsearch q > /dev/tty", program="sh")
        assert second.run("-c", "wsearch --next > /dev/tty", program="sh").code == 2
        assert numbers(first.run("--next").out)[0] == 6


def test_without_a_last_search_open_is_a_query_and_the_others_are_errors(terminal, web, opened):
    assert [terminal.run(*words).code for words in (["fetch", 2], ["--next"])] == [2, 2]
    assert terminal.run("open", 2).code == 0
    assert (searches(web), opened()) == (["open 2"], [])


def test_a_number_that_was_not_shown_opens_nothing(terminal, web, opened):
    terminal.run("q")
    run = terminal.run("open", 1, 6)
    assert (run.code, "showed results 1 to 5" in run.out) == (2, True)
    assert (searches(web), opened()) == (["q"], [])


def test_cache_clear_forgets_it(terminal, wsearch):
    terminal.run("q")
    wsearch("cache", "clear")
    assert terminal.run("--next").code == 2


def change_cache(home, statement):
    with closing(sqlite3.connect(next(home.rglob("cache.sqlite3")))) as db, db:
        db.execute(statement)


def test_it_is_remembered_for_a_day(terminal, home):
    terminal.run("q")
    change_cache(home, "UPDATE entries SET stored = stored - 23 * 3600")
    assert terminal.run("fetch", 1).code == 0
    change_cache(home, "UPDATE entries SET stored = stored - 2 * 3600")
    assert terminal.run("fetch", 1).code == 2


def test_only_web_urls_reach_the_browser(terminal, home, opened):
    terminal.run("q")
    changed = "CAST(replace(CAST(body AS TEXT), 'http://', 'file://') AS BLOB)"
    change_cache(home, f"UPDATE entries SET body = {changed}")
    assert (terminal.run("open", 1).code, opened()) == (1, [])


def test_of_brave_only_urls_and_the_query_are_kept(terminal, enable, home):
    enable("brave")
    terminal.run("heat pump", "-p", "brave")
    stored = stored_bytes(home)
    assert b"https://site1.example.org/page" in stored
    assert (b"Title 1" in stored, b"Snippet 1" in stored) == (False, False)


@pytest.mark.parametrize(
    ("options", "next_code"), [([], 0), (["--no-sanitize"], 2), (["--keep", TOKEN], 2)]
)
def test_a_secret_is_not_remembered_even_if_it_was_sent(terminal, home, options, next_code):
    terminal.run("q", TOKEN, *options)
    assert TOKEN.encode() not in stored_bytes(home)
    assert (terminal.run("fetch", 1).code, terminal.run("--next").code) == (0, next_code)


def test_a_piped_search_is_not_remembered_and_loads_nothing_for_it(terminal, home):
    with open("imports", "w") as imports:
        command = ("-X", "importtime", "-m", "websearch_cli", "q")
        terminal.run(*command, program=sys.executable, stdout=subprocess.DEVNULL, stderr=imports)
    loaded = set(re.findall(r"(?m)[\w.]+$", Path("imports").read_text()))
    assert "websearch_cli.searching.search" in loaded
    unwanted = r"\.(last_search|results|slips|prompt|pager|screen)$|^(rich|webbrowser|readline)$"
    assert [name for name in loaded if re.search(unwanted, name)] == []
    assert b"last search" not in stored_bytes(home)


def test_a_result_can_be_read_into_a_pipe(terminal):
    terminal.run("q")
    assert "The text of page 2." in terminal.run("-c", "wsearch fetch 2 | cat", program="sh").out


def test_words_that_only_resemble_commands_stay_searches(terminal, web):
    queries = ["open source licences", "next js routing", "read csv", "open 2026", "help me"]
    queries += ["node.js", "https://example.org is down", "pool schema", "configure path"]
    for query in queries:
        terminal.run(*query.split())
    terminal.run("search", "help")
    terminal.run("--", "confg", "show")
    assert searches(web) == [*queries, "help", "confg show"]


@pytest.mark.parametrize(
    ("typed", "code", "shown"),
    [
        ("help", 0, "Usage: wsearch"),
        ("help fetch", 0, "Usage: wsearch fetch"),
        ("version", 0, "wsearch 0."),
        ("confg show", 2, "`wsearch config show`. To search for these words, use wsearch search"),
        ("cahce clear", 2, "`wsearch cache clear`"),
        ("confg set brave.api_key hunter2", 2, "`wsearch config set ...`"),
        ("fecth {url}/q1", 2, "`wsearch fetch URL`"),
        ("{url}/q1", 0, "The text of page 1."),
        ("--format text {url}/q1 --no-links", 0, "The text of page 1."),
    ],
)
def test_a_slip_sends_no_search(terminal, web, typed, code, shown):
    run = terminal.run(*typed.format(url=web.url).split())
    assert (run.code, shown in visible(run.out), "hunter2" in run.out) == (code, True, False)
    assert searches(web) == []


@pytest.mark.parametrize("stream", ["stdin", "stdout"])
def test_slips_are_searches_unless_both_streams_are_terminals(terminal, web, stream):
    queries = ["help", "version", "confg show", "https://example.org/"]
    for query in queries:
        terminal.run(*query.split(), **{stream: subprocess.DEVNULL})
    assert searches(web) == queries


def test_open_is_a_search_in_a_pipe(terminal, web, opened):
    terminal.run("q")
    terminal.run("open", 2, stdout=subprocess.DEVNULL)
    assert (searches(web), opened()) == (["q", "open 2"], [])


@pytest.mark.parametrize("typed", ["sed -i", "--next", "git --next", "fetch 2"])
def test_off_a_terminal_these_are_errors_that_show_the_safe_form(web, typed):
    run = finish(start(*typed.split()))
    assert (run.code, searches(web)) == (2, [])
    assert re.search('-- "QUERY"|Search first', run.err)


@pytest.mark.parametrize("typed", ["words", "--site a.org", "-p brave", "--page 2", "-o a.csv"])
def test_next_refuses_to_change_the_search(terminal, web, typed):
    terminal.run("q")
    assert (terminal.run("--next", *typed.split()).code, searches(web)) == (2, ["q"])


@pytest.mark.parametrize(
    ("path", "options", "is_paged"),
    [
        ("/long", [], True),
        ("/long", ["--format", "text"], True),
        ("/long", ["--no-pager"], False),
        ("/long", ["--json"], False),
        ("/q1", [], False),
    ],
)
def test_only_a_long_page_goes_through_the_pager(terminal, web, env, path, options, is_paged):
    env(PAGER="cat > paged")
    run = terminal.run("fetch", web.url + path, *options)
    assert (run.code, os.path.exists("paged"), path in run.out) == (0, is_paged, not is_paged)
    assert not is_paged or "Paragraph number 99." in Path("paged").read_text()


@pytest.mark.parametrize("pager", ["", "no-such-pager"])
def test_the_page_is_printed_if_there_is_no_pager(terminal, web, env, pager):
    env(PAGER=pager)
    assert "Paragraph number 99." in terminal.run("fetch", f"{web.url}/long").out


@pytest.mark.skipif(not shutil.which("less"), reason="less is not installed")
def test_less_shows_styles_and_keeps_ctrl_c(terminal, web, env):
    env(LESS="-i")
    terminal.start("fetch", f"{web.url}/long")
    screen = terminal.expect("Paragraph number 5.")
    assert ("ESC" in screen, "Paragraph number 99." in screen) == (False, False)
    terminal.type("\x03")
    terminal.expect(":")
    terminal.type("G")
    terminal.expect("Paragraph number 99.")
    terminal.type("q")
    assert terminal.finish().code == 0
