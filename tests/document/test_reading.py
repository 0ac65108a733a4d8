"""Finding one's place in a page, through the command, the Python API and a tool call."""

import re
from types import SimpleNamespace

import pytest

from tests.scripts.benchmarks import lookups
from tests.support.data import needs_data
from tests.support.server import page
from websearch_cli import Client
from websearch_cli.extract.html.content import main_content

PROSE = "<p>Nothing of note is said in this sentence, which only takes up room.</p>" * 60
MANUAL = page(
    f"<title>Manual</title><main><h1>Manual</h1><h2 id=start>Getting started</h2>{PROSE}"
    "<p>Set <code>ON_ERROR_STOP</code>, as <a href=/faq>the FAQ</a> says.</p>"
    "<h2 id=variables>Variables</h2><dl>"
    "<dt>ON_ERROR_ROLLBACK</dt><dd><p>Errors are ignored, unlike with ON_ERROR_STOP.</p></dd>"
    "<dt>ON_ERROR_STOP</dt><dd><p>Processing ends at the first error.</p></dd>"
    "<dt><code>-q</code></dt><dd><p>Prints nothing.</p></dd></dl>"
    f"<h2 id=history>History</h2>{PROSE}</main>"
)


@pytest.fixture
def url(web):
    web.pages["/manual"] = MANUAL
    return f"{web.url}/manual"


@pytest.fixture
def fetch(wsearch, url):
    return lambda *flags: wsearch("fetch", "--allow-private", url, *flags)


@pytest.mark.parametrize("flag", ["--query", "--find"])
def test_a_name_gives_its_own_definition_in_a_small_budget(fetch, flag):
    run = fetch(flag, "ON_ERROR_STOP", "--max-tokens", 80)
    assert len(run.out.encode()) <= 320
    assert "{#variables}\n\n[…]\n\n- ON_ERROR_STOP\n\n  Processing ends" in run.out


def test_the_outline_leads_to_a_section_that_is_read_in_parts_from_one_download(fetch, web):
    outline = fetch("--outline", "--json").json["pages"][0]["outline"]
    assert [(entry["title"], entry["level"]) for entry in outline] == [
        ("Manual", 1),
        ("Getting started", 2),
        ("Variables", 2),
        ("History", 2),
    ]
    section = ("--section", outline[1]["id"], "--json")
    whole, parts, offset = fetch(*section).json["pages"][0]["content"], [], 0
    while offset is not None:
        (part,) = fetch(*section, "--offset", offset, "--max-tokens", 400).json["pages"]
        parts.append(part["content"])
        offset = part["next_offset"]
    assert (len(parts) > 2, "".join(parts)) == (True, whole)
    assert -(-len(whole) // 4) == outline[1]["tokens"]
    assert len(web.seen) == 1


def test_the_offset_that_a_cut_find_prints_gives_the_other_places(fetch):
    runs = [fetch("--find", "of note", "--max-tokens", 1500)]
    while offset := re.search(r"--offset (\d+)\]$", runs[-1].out):
        runs.append(fetch("--find", "of note", "--max-tokens", 1500, "--offset", offset[1]))
    assert '["of note" occurs 120 times]' in runs[0].out
    assert (len(runs), sum(run.out.count("Nothing of note") for run in runs)) == (2, 120)


def test_what_is_missing_is_said(fetch):
    absent, unknown = fetch("--find=-Q", "--json"), fetch("--section", "variable")
    assert (absent.code, absent.warnings) == (0, ["not_found"])
    assert (unknown.code, '"Variables" (#variables)' in unknown.err) == (2, True)
    weak = fetch("--query", "ON_ERROR_STOPS", "--json")
    assert weak.warnings == ["terms_absent", "weak_match"]


def test_link_targets_are_on_except_in_passages(fetch, web):
    views = [(), ("--no-links",), ("-q", "FAQ"), ("-q", "FAQ", "--links")]
    assert [f"{web.url}/faq" in fetch(*flags).out for flags in views] == [True, False, False, True]


def test_python_and_tool_calls_read_the_same_way(url):
    with Client({"fetch.allow_private": True}) as client:
        (found,) = client.fetch(url, section="-q").pages
        answer = client.handle_tool_call(
            "web_fetch", {"url": f"{url}#start", "query": "ON_ERROR_STOP"}
        )
    assert found.content == "- `-q`\n\n  Prints nothing."
    assert ("as the FAQ says" in answer, "Processing ends" in answer) == (True, False)


@needs_data
def test_real_look_ups_keep_their_answers():
    # A sample, for speed. The floors lie about two standard errors below its scores.
    cases = [case for case in lookups.shared_cases() if case["page"].startswith(("git", "python"))]
    with lookups.without_semantic():
        found = lookups.kept(cases, 600, [case.get("also", ()) for case in cases])
        assert lookups.shared_passages(step=4)["all"] >= 0.83
    assert sum(count for count, _ in found.values()) >= 0.88 * len(cases)


def test_a_part_that_starts_inside_a_table_names_its_header(wsearch, web):
    rows = "".join(f"<tr><td>row {number}<td>{number}" for number in range(300))
    web.pages["/x"] = page(f"<table><tr><th>Name<th>Limit{rows}</table>")
    command = ("fetch", "http://a.example/x", "--json", "--max-tokens", 400)
    offset = wsearch(*command).json["pages"][0]["next_offset"]
    assert (
        "| Name | Limit |" in wsearch(*command, "--offset", offset).json["warnings"][0]["message"]
    )


def test_an_aside_between_paragraphs_is_part_of_the_text(wsearch, web):
    text = "<p>Words of the article itself, in a paragraph.</p>" * 4
    web.pages["/x"] = page(
        f"<div class=post>{text}<aside><p>This deletes all data.</aside>{text}</div>"
    )
    assert "This deletes all data." in wsearch("fetch", "http://a.example/x").out


def test_two_ways_to_choose_are_refused_before_the_download(fetch, web):
    run = fetch("--query", "a", "--outline")
    assert (run.code, web.seen) == (2, [])
    assert "--query and --outline cannot be used together" in run.err


@pytest.mark.parametrize("flag", ["--find", "--query"])
@pytest.mark.parametrize("box", ["<aside class=sidebar>{}</aside>", "<footer>{}</footer>"])
def test_all_visible_text_is_searched_before_anything_is_called_absent(wsearch, web, flag, box):
    beside = box.format("<a href=/l>License: AGPL-3.0</a>")
    web.pages["/"] = page(f"<main><h1>Tool</h1>{PROSE}</main>{beside}")
    fetch = ("fetch", "--allow-private", f"{web.url}/", "--json")
    assert "AGPL" not in wsearch(*fetch).out
    run = wsearch(*fetch, flag, "AGPL")
    assert "License: AGPL-3.0" in run.json["pages"][0]["content"]
    assert run.warnings == ["beyond_main"]
    assert "beyond_main" not in wsearch(*fetch, flag, "zebra").warnings


def test_a_query_that_matches_nothing_costs_under_1000_tokens(wsearch, web):
    web.pages["/"] = page("".join(f"<h2>Part {n}</h2><p>Its text.</p>" for n in range(400)))
    run = wsearch("fetch", "--allow-private", f"{web.url}/", "--query", "zebra")
    assert "## Part 0 {#part-0}" in run.out
    assert len((run.out + run.err).encode()) < 4000


def test_a_short_answer_is_not_said_to_be_cut(fetch):
    run = fetch("--query", "ON_ERROR_ROLLBACK")
    assert ("Errors are ignored" in run.out, "Cut" in run.out, run.err) == (True, False, "")


def test_text_that_is_less_likely_than_not_is_kept_since_losing_it_costs_more():
    probabilities = [0.9] * 5 + [0.35, 0.2, 0.05]
    page = SimpleNamespace(segments=[SimpleNamespace(size=100)] * len(probabilities))
    assert main_content._likeliest(page, probabilities) == [True] * 6 + [False] * 2
