"""`fetch ./FILE` and `fetch -`, which only the command line has."""

from pathlib import Path

import pytest

import websearch_cli
from tests.support.server import Reply
from tests.support.services import hit
from tests.support.world import stored_bytes

PAGE = "<title>Notes</title><main><h1>Notes</h1><h2 id=b>Pool</h2><p>Private plans.</p></main>"


def test_a_file_and_standard_input_are_read_like_pages_and_not_stored(wsearch, web, home):
    Path("my notes.html").write_text(PAGE)
    Path("a.md").write_text("# A\n\n## B\n\nText.\n")
    (whole,) = wsearch("fetch", "./my notes.html", "--json").json["pages"]
    assert (whole["title"], whole["via"], whole["cached"]) == ("Notes", "file", False)
    assert "## Pool\n\nPrivate plans." in wsearch("fetch", "-", "--section", "b", stdin=PAGE).out
    assert wsearch("fetch", "./a.md#b", "--json").json["pages"][0]["content"].startswith("## B")
    assert (web.seen, b"Private plans" in stored_bytes(home)) == ([], False)


def test_a_piped_sign_in_form_is_an_error_and_a_frame_is_not_requested(wsearch, web):
    assert (
        "sign-in" in wsearch("fetch", "-", stdin="<title>Log in</title><input type=password>").err
    )
    framed = wsearch(
        "fetch", "-", stdin="<html><h1>API</h1><iframe src=http://a.example/x></iframe>"
    )
    assert ("http://a.example/x" in framed.out, web.seen) == (True, [])


@pytest.mark.parametrize("form", ["./notes.txt", "{}", "file://{}"])
def test_nothing_but_the_command_line_reads_a_file(wsearch, web, form):
    Path("notes.txt").write_text("Private plans.")
    name = form.format(Path("notes.txt").resolve())
    web.pages["/go"] = Reply(status=302, headers={"Location": name})
    web.hits = [hit(1, url=name), hit(2, url="http://a.example/go")]
    with websearch_cli.Client() as client:
        told = [
            client.handle_tool_call("web_fetch", {"url": name}),
            client.handle_tool_call("web_fetch", {"url": name, "files": [name]}),
            client.handle_markers(f'CALL:fetch("{name}")'),
            wsearch("fetch", "http://a.example/go"),
            wsearch("notes", "--content"),
        ]
    assert all(told)
    assert not any("Private plans" in str(reply) for reply in told)
    assert "Private plans" in wsearch("fetch", "./notes.txt").out
