import json
import resource
import signal
from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest

from tests.support.saved import LIST_EXTENSIONS, records, saved_queries
from tests.support.secrets import token
from tests.support.server import Reply, page
from tests.support.services import hit, success
from tests.support.world import finish, start, wait_for


@pytest.fixture(autouse=True)
def brave(enable):
    enable("brave")  # It is never cached, so only the file can spare a request.


def sent(web):
    queries = sorted(seen.query or seen.path for seen in web.seen)
    web.seen.clear()
    return queries


def undated(rows):
    return [row | {"searched_at": None} for row in rows]


def wait_until(condition):
    def holds():
        with suppress(ValueError, FileNotFoundError):  # It may read a line that is half written.
            return condition()

    wait_for(holds, seconds=60)


@pytest.mark.parametrize("extension", LIST_EXTENSIONS)
def test_one_search_is_written_whole(wsearch, web, extension):
    web.hits = [hit(1, snippet="word " * 60 + "ending")]
    run = wsearch("熱泵", "-o", name := f"out.{extension}", "--max-tokens", 50)
    saved = [json.loads(Path(name).read_bytes())] if extension == "json" else records(name)
    assert (run.code, run.out, saved[0]["query"]) == (0, "", "熱泵")
    assert "ending" in (Path(name).read_text() if extension == "md" else str(saved))
    assert Path(name).read_bytes().startswith(b"\xef\xbb\xbf") == (extension == "csv")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("gcc -o main", "wsearch search -- 'gcc -o main'"),
        ("heat pump -o tree.png", "Use one of those"),
        ("paa heat pump -o tree", "Use one of those"),
        ("q -o a.svg", "one paa query"),
        ("paa --batch list.txt -o a.svg", "one paa query"),
        ("q -o old.csv", "--force"),
        ("--batch list.txt -o old.csv", "--resume"),
        ("fetch https://example.org -o old.csv", "--force"),
        ("q -o old.csv --resume", "--batch"),
        ("q -o absent/a.csv", "No such file"),
        ("q -o folder.csv --force", "not a regular file"),
        ("q -o a.csv --json", "contradicts"),
        ("--batch old.csv -o ./old.csv --force", "the list itself"),
        ("--batch list.txt -o old.csv --force --resume", "together"),
        ("--batch absent.txt -o old.csv --force", "cannot be read"),
        ("--batch list.txt -o a.md --keep-columns", "--keep-columns"),
    ],
)
def test_the_target_is_checked_before_anything_is_paid(wsearch, web, arguments, said):
    Path("list.txt").write_text("a")
    Path("old.csv").write_text("query\nmine")
    Path("folder.csv").mkdir()
    before = set(Path().iterdir())
    run = wsearch(*arguments.split())
    assert (run.code, web.seen, said in run.err) == (2, [], True)
    assert (set(Path().iterdir()), Path("old.csv").read_text()) == (before, "query\nmine")


@pytest.mark.parametrize(
    "reading", [("fetch", "./a.md"), ("fetch", "./a.md#two"), ("--batch", "same.md")]
)
def test_the_input_is_never_replaced_by_its_results(wsearch, reading):
    Path("a.md").write_text(text := "# One\n\nFirst.\n\n# Two\n\nSecond.")
    Path("same.md").hardlink_to("a.md")
    run = wsearch(*reading, "-o", "a.md", "--force")
    assert (run.code, "itself" in run.err, Path("a.md").read_text()) == (2, True, text)


def test_force_replaces_a_file_only_with_results(wsearch, web):
    Path("real.csv").write_text("mine")
    Path("link.csv").symlink_to("real.csv")
    web.script["brave"] = [Reply({}, 400)]
    assert wsearch("q", "-o", "link.csv", "--force").code == 1
    assert wsearch("q", "-o", "link.csv", "--force", "--dry-run").code == 0
    assert Path("real.csv").read_text() == "mine"
    wsearch("q", "-o", "link.csv", "--force")
    assert saved_queries("real.csv") == ["q"]


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_a_file_has_positions_and_related_searches(wsearch, web, enable, extension):
    enable("serper")
    related = {"relatedSearches": [{"query": "x"}, {"query": "y"}]}
    web.script["serper"] = lambda seen: Reply(success(seen, web.hits, ["Why?"]) | related)
    wsearch("q", "-p", "serper", "-o", f"out.{extension}")
    first, second, *_ = records(f"out.{extension}")
    assert (first["related_searches"], first["related_questions"]) == ("x | y", "Why?")
    assert int(second["position"]) == 2


def test_a_workbook_has_numbers_links_and_a_frozen_header(wsearch, web):
    web.hits = [hit(1, title='=HYPERLINK("x")\uffff')]
    wsearch("--batch", "-", "--keep-columns", "-o", "a.xlsx", stdin="query,Position\nq,4.5")
    sheet = openpyxl.load_workbook("a.xlsx").active
    cells = {heading.value: cell for heading, cell in zip(*sheet.rows, strict=True)}
    assert (sheet.freeze_panes, cells["rank"].value, cells["input_Position"].value) == (
        "A2",
        1,
        4.5,
    )
    assert (cells["title"].value, cells["title"].data_type) == ('=HYPERLINK("x")', "s")
    assert cells["url"].hyperlink.target == web.hits[0]["url"]


@pytest.mark.parametrize("extension", LIST_EXTENSIONS)
def test_resume_pays_only_for_failed_and_new_lines(wsearch, web, extension):
    long = " ".join(f"word{number}" for number in range(99))
    lines = ["-minus", "bad", f"secret {token(1)[0]} here", long, "2024", "new"]
    command = ("--batch", "-", "-o", name := f"out.{extension}", "--resume")
    web.script["brave"] = lambda seen: Reply({}, 400) if seen.query == "bad" else None
    assert "--resume" in wsearch(*command, stdin="\n".join(lines[:-1])).err
    web.script, _ = {}, sent(web)
    assert "2 requests" in wsearch(*command, "--dry-run", stdin="\n".join(lines)).err
    assert (wsearch(*command, stdin="\n".join(lines)).code, sent(web)) == (0, ["bad", "new"])
    assert (wsearch(*command, stdin="\n".join(lines)).code, sent(web)) == (0, [])
    wsearch("--batch", "-", "-o", fresh := f"fresh.{extension}", stdin="\n".join(lines))
    assert undated(records(name)) == undated(records(fresh))
    assert {path.name for path in Path().iterdir()} == {"home", name, fresh}


@pytest.mark.parametrize("extension", LIST_EXTENSIONS)
def test_resume_refuses_a_file_that_is_not_this_runs(wsearch, web, extension):
    command = ("--batch", "-", "-o", path := Path(f"out.{extension}"), "--resume")
    wsearch(*command, stdin="a\nb")
    ours, _ = path.read_bytes(), sent(web)
    cases = [(ours, "search", "a\nc"), (ours, "search", "a"), (ours, "paa", "a\nb")]
    cases += [(other, "search", "a\nb") for other in (b"my notes", b'{"a": 1}\n', b"[1]", b"\xff")]
    for data, name, lines in cases:
        path.write_bytes(data)
        run = wsearch(name, *command, stdin=lines)
        assert (run.code, web.seen, path.read_bytes()) == (2, [], data)
        assert "Cannot resume" in run.err


@pytest.mark.parametrize("extension", LIST_EXTENSIONS)
def test_lines_that_finished_out_of_order_survive_a_kill(
    wsearch, web, env, home, monkeypatch, extension
):
    web.script["brave"] = lambda seen: Reply(fault="stall") if seen.query == "a" else None
    Path("list.txt").write_text("a\nb\nc\nd")
    command = ("--batch", "list.txt", "-o", name := f"out.{extension}", "--resume")
    process = start(*command)
    log = f"{name}.journal" if extension == "xlsx" else name
    wait_until(lambda: len(web.seen) == 4 and len(saved_queries(log)) == 3)
    env(TMPDIR=home)
    monkeypatch.setattr("tempfile.tempdir", None)
    assert "Another wsearch" in wsearch(*command).err
    assert "Another wsearch" in wsearch("q", "-o", name, "--force").err
    process.kill()
    finish(process)
    assert "--resume" in wsearch(*command[:-1]).err
    web.script, _ = {}, sent(web)
    assert (wsearch(*command).code, sent(web), saved_queries(name)) == (0, ["a"], list("abcd"))


def test_a_full_disk_stops_the_spending_and_can_be_resumed(wsearch, web, env):
    def limit_files_to_a_megabyte():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20))

    env(WSEARCH_BRAVE_CONCURRENCY=1)
    Path("list.csv").write_text("query,note\n" + "".join(f"{q},{'x' * 80_000}\n" for q in "abcde"))
    command = ("--batch", "list.csv", "--keep-columns", "-o", "a.csv", "--resume")
    run = finish(start(*command, preexec_fn=limit_files_to_a_megabyte))
    assert (run.code, sent(web), "Cannot write" in run.err) == (1, list("abc"), True)
    assert (wsearch(*command).code, sent(web)) == (0, list("cde"))
    assert len(records("a.csv")) == 25


def test_ctrl_c_leaves_the_file_in_order(web):
    replies = {"a": Reply({"type": "search", "query": {}}, delay=0.5), "c": Reply(fault="stall")}
    web.script["brave"] = lambda seen: replies.get(seen.query)
    Path("list.txt").write_text("a\nb\nc")
    process = start("--batch", "list.txt", "-o", "a.jsonl")
    wait_until(lambda: web.seen and len(saved_queries("a.jsonl")) == 2)
    process.send_signal(signal.SIGINT)
    assert (finish(process).code, saved_queries("a.jsonl")) == (130, ["a", "b"])


def test_a_tree_is_saved_as_it_grows(web, enable):
    enable("serper")
    web.questions = lambda query: ["Why?"]
    web.script["serper"] = [None, Reply(fault="stall")]
    process = start("paa", "topic", "--depth", "2", "-o", "tree.svg")
    wait_until(lambda: len(web.seen) == 2)
    process.kill()
    finish(process)
    assert all(text in Path("tree.svg").read_text() for text in ("Why?", "Incomplete", "</svg>"))


def test_a_tree_ends_with_its_totals(wsearch, web, enable):
    enable("serper")
    web.questions = lambda query: ["A?", "B?"]
    wsearch("paa", "topic")
    web.script["serper"] = [Reply({}, 400)]
    run = wsearch("paa", "topic", "--depth", 2, "-o", "tree.csv")
    assert run.err.endswith("\n3 requests: 2 done, 1 failed, 1 cached, total cost $0.001\n")
    assert (run.code, [row["question"] for row in records("tree.csv")]) == (1, ["A?", "B?", ""])


LONG_PAGE = page("A sentence of a long page.\n\n" * 2000 + "The end.", "text/plain")


def test_a_page_is_saved_whole_as_markdown(wsearch, web):
    web.pages["/a"] = LONG_PAGE
    wsearch("fetch", f"{web.url}/a", "--allow-private", "-o", "a.md")
    whole = wsearch("fetch", f"{web.url}/a", "--allow-private", "--max-tokens", 0).out
    assert Path("a.md").read_text() == whole
    assert whole.endswith("The end.\n")


@pytest.mark.parametrize("count", [1, 2])
def test_a_tag_in_a_pages_text_is_not_live_in_a_markdown_file(wsearch, web, count):
    web.pages["/a"] = page(
        "<p>Never write &lt;script&gt; here, but <code>&lt;b&gt;</code> is fine."
    )
    wsearch("fetch", *[f"{web.url}/a"] * count, "--allow-private", "-o", "a.md")
    saved = Path("a.md").read_text()
    assert ("<script" in saved, "`<b>`" in saved) == (False, True)


def test_a_wrong_url_gets_its_suggestions(wsearch, web):
    web.pages["/docs/"] = page('<h1>Pool</h1><p><a href="draining.html">Draining</a>')
    run = wsearch("fetch", f"{web.url}/docs/drainig.html", "--allow-private", "-o", "a.md")
    assert (run.code > 0, f"- {web.url}/docs/draining.html" in run.err) == (True, True)


def test_resuming_one_saved_page_leaves_it_as_it_is(wsearch, web):
    web.pages["/a"], options = (
        LONG_PAGE,
        ("--allow-private", "--no-cache", "-o", "a.md", "--resume"),
    )
    assert wsearch("fetch", f"{web.url}/a", *options).code == 0
    saved, _ = Path("a.md").read_text(), sent(web)
    assert (wsearch("fetch", f"{web.url}/a", *options).code, sent(web)) == (0, [])
    assert "Cannot resume" in wsearch("fetch", f"{web.url}/b", *options).err
    assert Path("a.md").read_text() == saved


def test_a_page_that_is_too_long_for_a_cell_says_so(wsearch, web):
    web.pages["/a"] = LONG_PAGE
    assert (
        "Cut to fit a cell"
        in wsearch("fetch", f"{web.url}/a", "--allow-private", "-o", "a.xlsx").err
    )


@pytest.mark.parametrize("extension", LIST_EXTENSIONS)
def test_resume_reads_only_the_pages_that_failed(wsearch, web, extension):
    missing, name = Reply("", 404), f"out.{extension}"
    urls = [f"{web.url}/a", f"{web.url}/b"]
    command = ("fetch", *urls, "--allow-private", "--no-cache", "-o", name, "--resume")
    web.pages = {"/a": missing, "/b": missing}
    assert (wsearch(*command).code, Path(name).exists()) == (1, False)
    web.pages["/b"] = page("Second\n\n<!-- wsearch end -->\n\npage", "text/plain")
    assert "1 done, 1 failed" in wsearch(*command).err
    assert wsearch(*command).code == 0  # One page is still missing, as before.
    web.pages["/a"], _ = page("First page", "text/plain"), sent(web)
    assert (wsearch(*command).code, sent(web)) == (0, ["/a"])
    saved = Path(name).read_text() if extension == "md" else str(records(name))
    assert 0 < saved.index("First") < saved.index("Second")
    assert extension != "json" or list(records(name)) == ["pages", "warnings", "cost_usd"]
