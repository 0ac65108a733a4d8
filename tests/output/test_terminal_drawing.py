"""What tables and pages look like on a terminal, also when a page wants to deceive."""

import ctypes
import html
import re
import sys
import unicodedata
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.support.server import page
from tests.support.services import hit
from tests.support.terminal import STYLE, Terminal, visible
from websearch_cli.models.responses import FetchResponse, Page, SiteLink
from websearch_cli.output.terminal import pages as rich_pages
from websearch_cli.output.terminal import tables as rich
from websearch_cli.output.terminal.screen import wrap

MARK = "EVIL"
TRICKS = [
    *("\x1b[2J", "\x1b]0;T\x07", "\x1b]8;;http://e.org\x1b\\", "\x9b2J", "\x07", "\x08", "\r"),
    *("\x0c", "\x85", "\u2028", "\u202e", "\u2066", "&#27;[2J", "&#x202e;", "&amp;#x9b;", "\t"),
    *("<http://e.org/%1b[2J%C2%9B%E2%80%AE>", "[a](http://e.org/\x1b\\\x07)", "[b](file:///etc)"),
    *("![c](http://e.org/&#27;\x9c)", "[d](<http://e\u202e.org/ x>)", "[e](javascript:x)"),
    *("\n", "\n\n", "\n---\n", "\n```\n", "\n# ", "\n> ", "\n1. ", "\n|a|b|\n|-|-|\n|", " " * 70),
    *("x" * 75, "界" * 39, "x\u200d" * 90, "\U0001f3fd" * 45, "क\u093e" * 45, "☺\ufe0f" * 40),
    *(f"\nURL https://{MARK}.example", f"\n[Cut to fit. {MARK}]", f"\n[serper, $0.001] {MARK}"),
    *(f"\n│ 2 │ {MARK}", f"\nerror: {MARK}", f"\nNot read: {MARK}", MARK, "[bold]", "╰──╯"),
    *("\n╭───\n", f"\n 2 │ {MARK}"),
]
hostile = st.lists(st.sampled_from(TRICKS), max_size=12).map(lambda p: f"word {''.join(p)}{MARK}")
kinds = st.sampled_from(["html", "markdown", "plain"])
LIBC = ctypes.CDLL(None)


@pytest.fixture
def draw(wsearch, env, enable, monkeypatch):
    """Run a command in this process, and return what it writes to a terminal."""
    enable("serper")
    env(TERM="xterm-256color", WSEARCH_FETCH_ALLOW_PRIVATE="true")

    def run(*arguments, columns=80, no_color=False):
        env(COLUMNS=columns, NO_COLOR=1 if no_color else None)
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        return wsearch(*arguments, "--no-cache").out

    return run


def cells(row):
    """The row's width by the C library, which is what many terminals go by."""
    return sum(abs(LIBC.wcwidth(ord(char))) for char in row)


def checked_rows(written, columns):
    """Return the rows, after checking that they hold no control character and none wraps."""
    assert all(re.match("https?://|$", url) for url in re.findall(r"\x1b]8;.*?;(.*?)\x1b", written))
    styles = "".join(re.findall(STYLE, written)).replace("\x1b", "")
    text = re.sub(STYLE, "", written)
    unseen = {c for c in text + styles if unicodedata.category(c) in ("Cc", "Cf", "Zl", "Zp")}
    assert unseen <= {"\n", "\t", "\u200d"}
    rows = text.rstrip("\n").split("\n")
    # The terminal wraps a long line of code itself, so that it is copied as one line.
    without_code = re.sub(r"(?ms)^╰───$.*?^╭───$", "", text).split("\n")
    assert max(map(cells, without_code)) <= columns
    return rows


def outside_the_page(rows):
    """The rows that stand neither behind the gutter nor between the rules around code."""
    outside, in_code = [], False
    for row in rows:
        if row == ("╭───" if in_code else "╰───"):
            in_code = not in_code
        elif in_code:
            assert not re.match(r"\s*(URL |\[Cut|\[serper|error: |Not read|╭|╰)", row)
        elif not row.startswith("│"):
            outside.append(row)
    assert not in_code
    return outside


def served(text, kind, title=""):
    if kind == "html":
        escaped = html.escape(text)
        link = f'<a href="http://e.org/{escaped}">link</a>'
        text = f"<title>{html.escape(title)}</title><p>{escaped}{link}<pre>{escaped}</pre>"
    return page(text, f"text/{kind}; charset=utf-8")


@given(hostile, hostile, kinds, st.sampled_from([60, 80]), st.booleans())
@example("word " + "x\u200d" * 90 + MARK, "", "markdown", 80, False)
def test_all_of_a_hostile_page_stays_behind_the_gutter(
    draw, web, text, title, kind, columns, no_color
):
    web.pages["/x"] = served(text, kind, title)
    written = draw("fetch", f"{web.url}/x", columns=columns, no_color=no_color)
    rows = checked_rows(written, columns)
    assert rows[0] == f"URL {web.url}/x"
    assert len(rows) > 1
    assert outside_the_page(rows[1:]) == []
    assert not (no_color and "\x1b" in written)


@given(hostile, hostile, kinds, st.sampled_from([60, 80]), st.booleans())
def test_hostile_results_stay_in_their_cells(draw, web, text, title, kind, columns, no_color):
    web.pages["/x"] = served(text, kind)
    web.hits = [hit(1, title=title, snippet=text, url=f"{web.url}/x")]
    web.questions = lambda _: [title]
    rows = checked_rows(draw("word", "--content", columns=columns, no_color=no_color), columns)
    assert (rows[0][:5], rows[-1]) == (" 1 │ ", '[serper, $0.001, for "word"]')
    assert all(row.startswith(("Related: ", "   │")) for row in outside_the_page(rows[1:-1]))
    assert any(row.startswith(("│ ", "╰───")) for row in rows)


@given(hostile, kinds, st.sampled_from(["text", "json", "markdown"]))
def test_other_formats_write_no_control_character_either(draw, web, text, kind, chosen):
    web.pages["/x"] = served(text, kind, text)
    web.hits = [hit(1, title=text, snippet=text, url=f"{web.url}/x")]
    for command in (["fetch", f"{web.url}/x"], ["word", "--content"]):
        written = draw(*command, "--format", chosen)
        assert "word" in written
        assert not re.search(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u202e\u2066]", written)


@pytest.mark.parametrize("no_color", ["", "1"])
def test_the_pager_gets_the_same_gutter(web, env, no_color):
    env(PAGER="cat > paged", NO_COLOR=no_color)
    web.pages["/x"] = served("word\n\n".join(TRICKS), "markdown")
    with Terminal() as terminal:
        terminal.run("fetch", "--allow-private", f"{web.url}/x")
    rows = checked_rows(Path("paged").read_text(), 80)
    assert outside_the_page(rows) == [f"URL {web.url}/x"]


@given(st.text("ab 界\n\u0301é\t", max_size=200), st.integers(3, 30))
def test_wrapping_keeps_every_character_within_the_width(text, width):
    rows = wrap(text, width)
    assert "".join("".join(rows).split()) == "".join(text.split())
    assert max(map(cells, rows)) <= width


@pytest.mark.parametrize("url_length", [30, 90])
def test_five_long_results_and_the_next_prompt_fit_80_by_24(web, enable, url_length):
    enable("serper")
    title = "python - How can I cancel all of the remaining tasks in gather if one of them fails?"
    url = "https://stackoverflow.com/questions/59073556/how-to-cancel-all-remaining-tasks-in-gather"
    snippet = "The problem is that gather does not cancel the other tasks when one raises. " * 5
    web.hits = [
        hit(n, title=f"{title} - Stack Overflow", url=f"{url[:url_length]}{n}", snippet=snippet)
        for n in range(1, 6)
    ]
    web.questions = lambda _: [f"{title} {n}" for n in range(4)]
    with Terminal(80, 24) as terminal:
        rows = checked_rows(visible(terminal.run("asyncio cancel").out), 80)
    assert len(rows) <= 23
    assert sum("The problem is" in row for row in rows) == 5
    joined = re.sub(r"[│ ]", "", "".join(rows))
    assert all(each["url"] in joined for each in web.hits)


def test_a_script_with_spacing_marks_stays_in_its_column(draw, web):
    web.hits = [hit(1, snippet="हिन्दी भाषा का इतिहास और विकास की कहानी " * 5)]
    assert {row[2:5] for row in checked_rows(draw("q"), 80)[:-1]} == {" │ "}


CODE = f"build:\n\tcc {'-Wall ' * 20}main.c\n\n    indented"


@pytest.mark.parametrize(
    ("text", "kind"), [(f"Run:\n\n```make\n{CODE}\n```", "markdown"), (CODE, "plain")]
)
def test_code_can_be_copied_as_it_is(draw, web, text, kind):
    web.pages["/x"] = served(text, kind)
    web.hits = [hit(1, url=f"{web.url}/x")]
    for command in (["fetch", f"{web.url}/x"], ["build main indented", "--content"]):
        assert f"\n{CODE}\n" in visible(draw(*command))


def test_a_passages_anchor_is_shown_without_braces(draw, web):
    web.pages["/x"] = page("<h2 id=a>Tides</h2><p>The moon pulls.<h2 id=b>Wind</h2><p>It blows.")
    shown = visible(draw("fetch", f"{web.url}/x", "-q", "moon"))
    assert ("Tides #a" in shown, "{#" in shown) == (True, False)


def test_the_querys_words_are_highlighted(draw, web):
    text = "How to cancel a Task: tasks are cancelled in C++, not multitasking or 取消任务"
    web.hits = [hit(1, title="Cancel it", snippet=text)]
    written = draw("how to cancel tasks c++ 任务 site:example.org", columns=120)
    marked = re.findall(r"\x1b\[1;35m(.*?)\x1b", written)
    assert marked == ["Cancel", "cancel", "Task", "tasks", "cancelled", "C++", "任务"]


@pytest.mark.parametrize(
    "text",
    [
        "**bold**\n\n" + "Some words in a paragraph. " * 300 * 30,
        "**bold** " + "word " * 2100,
        "**bold**\n\n|a|b|\n|-|-|\n" + "|1|2|\n" * 3000,
        "**bold**\n\n" + "> " * 30 + "deep",
    ],
    ids=["size", "line", "cells", "depth"],
)
def test_past_a_limit_a_page_is_shown_whole_and_unrendered(draw, web, text):
    web.pages["/x"] = served(text, "markdown")
    rows = checked_rows(draw("fetch", f"{web.url}/x"), 80)
    assert rows[-1] == rich_pages.UNRENDERED
    assert "".join(row[2:] for row in rows[1:-1]).replace(" ", "") == "".join(text.split())


@pytest.mark.parametrize("count", [3, 30])
def test_no_cell_of_a_table_is_cut(draw, web, count):
    rows = ["|h" * count, "|-" * count, f"|{'Z' * 50}" * count]
    web.pages["/x"] = served("|\n".join(rows), "markdown")
    assert visible(draw("fetch", f"{web.url}/x")).count("Z") == 50 * count


def test_without_colour_a_links_target_is_spelled_out(draw, web):
    web.pages["/x"] = served("See [the guide](https://example.org/guide).", "markdown")
    assert "the guide (https://example.org/guide)" in draw("fetch", f"{web.url}/x", no_color=True)


def test_an_outline_is_indented_with_sizes_and_anchors(draw, web):
    web.pages["/x"] = served("# Tides\n\nMoon.\n\n## Spring tides\n\nHigh.", "markdown")
    rows = visible(draw("fetch", f"{web.url}/x", "--outline")).splitlines()
    assert re.fullmatch(r"│ +\d+  Tides  #tides", rows[-2])
    assert re.fullmatch(r"│ +\d+    Spring tides  #spring-tides", rows[-1])


def test_a_pages_date_and_a_site_map_are_shown():
    dated = Page("https://a.org/", title="Tides", content="Moon.", published="2026-03-01")
    mapped = Page("https://a.org/", links=[SiteLink("https://a.org/tides", "All about tides")])
    assert rich.render(FetchResponse([dated, mapped])).splitlines() == [
        *("URL https://a.org/", "Published 2026-03-01", "│ Tides", "│", "│ Moon.", ""),
        *("URL https://a.org/", "Site map of 1 page", "│ https://a.org/tides  All about tides"),
    ]
