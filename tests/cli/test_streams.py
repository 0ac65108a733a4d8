"""What reaches stdout and stderr, and in which encoding."""

import errno
import io
import re
import subprocess
import sys
import time
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from tests.support.server import page
from tests.support.world import WSEARCH
from websearch_cli.errors import Suggestion, WsearchError
from websearch_cli.models.responses import FetchResponse, Page, Result, SearchResponse
from websearch_cli.output import terminal
from websearch_cli.output import text as plain
from websearch_cli.output.terminal import windows


@pytest.mark.parametrize("encoding", ["latin-1", "cp1252"])
@pytest.mark.parametrize("chosen", [False, True])
def test_a_pipe_gets_utf8_unless_the_user_chose_otherwise(monkeypatch, env, encoding, chosen):
    env(PYTHONIOENCODING=encoding if chosen else None)
    for name in ("stdout", "stderr"):
        monkeypatch.setattr(sys, name, io.TextIOWrapper(io.BytesIO(), encoding))
    terminal.write("é ≠ y")
    terminal.tell("é ≠ y")
    assert sys.stdout.buffer.getvalue() == (b"\xe9 ? y" if chosen else "é ≠ y".encode())
    assert chosen or sys.stderr.buffer.getvalue() == "é ≠ y\n".encode()


@pytest.mark.parametrize("paths", [["/gone"], ["/gone", "/gone?2"], ["/gone", "/here"]])
def test_each_failed_page_is_reported_once(wsearch, web, paths):
    web.pages = {"/here": page("<p>Here."), "/gone": page("", status=500)}
    run = wsearch("fetch", "--allow-private", *(web.url + path for path in paths))
    assert (run.out + run.err).count("HTTP 500") == sum("gone" in path for path in paths)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["/long"], "incomplete|Cut to fit"), (["/gone", "--json"], "^(error: |  .error.: )")],
)
def test_joined_streams_hold_each_message_once(web, tmp_path, arguments, message):
    web.pages = {"/long": page("word word\n" * 9000, "text/plain"), "/gone": page("", status=403)}
    command = [WSEARCH, "fetch", "--allow-private", web.url + arguments[0], *arguments[1:]]
    with open("both", "w") as both:
        subprocess.run(command, stdout=both, stderr=both)
    assert len(re.findall(f"(?m){message}", (tmp_path / "both").read_text())) == 1


def test_a_closed_pipe_on_windows_ends_quietly(monkeypatch):
    class Closed(io.FileIO):
        def write(self, _):
            raise OSError(errno.EINVAL, "Invalid argument")

    with io.TextIOWrapper(Closed("pipe", "w")) as closed, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", closed)
        with pytest.raises(OSError, match="Invalid argument"):
            terminal.write("x")
        patch.setattr(sys, "platform", "win32")
        with pytest.raises(terminal.PipeClosed):
            terminal.write("x")


@pytest.mark.parametrize("is_recent", [True, False])
def test_a_windows_console_gets_escape_codes_only_once_it_obeys_them(monkeypatch, is_recent):
    modes = []
    kernel = SimpleNamespace(
        GetStdHandle=abs,
        GetConsoleMode=lambda *_: 1,
        SetConsoleMode=lambda _, mode: modes.append(mode) or is_recent,
    )
    windows.enable_escapes.cache_clear()
    with monkeypatch.context() as patch:
        patch.setattr(windows.ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
        patch.setattr(sys, "platform", "win32")
        patch.setattr(sys, "stderr", io.TextIOWrapper(io.BytesIO()))
        patch.setattr(sys.stderr, "isatty", lambda: True)
        terminal.status("Searching...")
        terminal.status("")
        assert (b"\x1b" in sys.stderr.buffer.getvalue(), modes) == (is_recent, [4, 4])


@pytest.mark.parametrize(
    ("seconds", "age"), [(30, None), (200, "3 min ago"), (8000, "2 h ago"), (300_000, "3 days ago")]
)
def test_text_gives_the_age_of_a_stored_copy(seconds, age):
    then = datetime.fromtimestamp(time.time() - seconds, UTC).isoformat()
    fetched = FetchResponse([Page("https://a.org", content="Text", fetched_at=then)])
    found = SearchResponse("q", "brave", [Result(1, "", "", "", content="Text", fetched_at=then)])
    listed = SearchResponse("q", "site", [Result(n, "", "", "", fetched_at=then) for n in (1, 2)])
    for text in map(plain.render, (fetched, found, listed)):
        assert re.findall(r"\d+ \w+ ago", text) == ([age] if age else [])


def test_an_errors_suggestions_are_listed():
    error = WsearchError("rejected", "Not found.", "Check it.")
    error = error.replace(suggestions=[Suggestion("https://a.org/b", "B")])
    assert plain.render(error).endswith("Similar pages:\n- https://a.org/b B\n")


def test_a_page_printed_as_markdown_holds_no_live_tag(wsearch, web):
    web.pages["/x"] = page("<p>Use &lt;script&gt; or <code>&lt;b&gt;</code>.")
    out = wsearch("fetch", "--allow-private", f"{web.url}/x", "--format", "markdown").out
    assert ("<script" in out, "`<b>`" in out) == (False, True)
