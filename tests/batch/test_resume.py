"""`--resume` and `--force` never mix two jobs, nor lose what the user has."""

import shutil
import time
from pathlib import Path

import openpyxl
import pytest
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill

from tests.support.saved import LIST_EXTENSIONS, records, saved_queries
from tests.support.server import Reply, page
from tests.support.services import hit

RELEASED = Path(__file__).parents[1] / "released"


@pytest.fixture(autouse=True)
def brave(enable):
    enable("brave")  # It is never cached, so only the file can spare a request.


@pytest.fixture
def batch(wsearch, web):
    """Run a list into a file. Afterwards, `web.seen` has only that run's requests."""

    def run(name, queries, *options):
        web.seen.clear()
        return wsearch(*options, "--batch", "-", "-o", name, stdin="\n".join(queries))

    return run


@pytest.mark.parametrize("extension", ["csv", "xlsx", "md"])
@pytest.mark.parametrize("cause", ["key", "budget"])
def test_force_keeps_the_old_file_until_a_line_succeeds(batch, web, env, extension, cause):
    batch(path := Path(f"r.{extension}"), "ab", "-n", 2)
    before = path.read_bytes()
    if cause == "key":
        web.script["brave"] = lambda seen: Reply({}, 401)
    else:
        env(WSEARCH_BUDGET_DAILY=0.001)
    run = batch(path, "xy", "--force")
    assert (run.code, path.read_bytes()) == (3 if cause == "key" else 4, before)
    assert "is as it was" in run.err
    assert batch(path, "ab", "--resume", "-n", 2).code == 0


def test_a_new_file_holds_the_errors_and_so_does_one_with_a_success(batch, web, env):
    env(WSEARCH_BRAVE_CONCURRENCY=1)
    web.script["brave"] = lambda seen: None if seen.query == "b" else Reply({}, 400)
    assert (batch("r.csv", "x").code, saved_queries("r.csv")) == (1, ["x"])
    assert (batch("r.csv", "abc", "--force").code, saved_queries("r.csv")) == (1, list("abc"))


@pytest.mark.parametrize("extension", ["csv", "xlsx", "jsonl"])
def test_half_a_tree_is_saved_and_outlives_a_retry_that_fails(batch, web, extension):
    batch(name := f"r.{extension}", "x")
    web.questions = lambda query: [f"{query}1?"]
    web.script["brave"] = lambda seen: None if seen.query == "a" else Reply({}, 400)
    batch(name, "a", "paa", "--depth", 2, "--force")
    assert "a1?" in str(half := records(name))
    web.script["brave"] = lambda seen: Reply({}, 400) if seen.query == "a" else None
    assert batch(name, "ab", "paa", "--depth", 2, "--resume").code == 1
    assert (records(name)[: len(half)], saved_queries(name)) == (half, list("ab"))


EDITS = {
    "comment": lambda sheet: setattr(sheet["B2"], "comment", Comment("Call them", "me")),
    "fill": lambda sheet: setattr(sheet["B2"], "fill", PatternFill("solid", fgColor="FFFF00")),
    "formula": lambda sheet: sheet.cell(2, 30, "=C2*2"),
    "sheet": lambda sheet: sheet.parent.create_sheet("Notes").append(["mine"]),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_workbook_is_never_written_again(batch, web, edit):
    batch(path := Path("r.xlsx"), "a")
    book = openpyxl.load_workbook(path)
    EDITS[edit](book.active)
    book.save(path)
    edited = path.read_bytes()
    assert batch(path, "a", "--resume").code == 0
    run = batch(path, "ab", "--resume")
    assert (run.code, web.seen, path.read_bytes()) == (2, [], edited)
    assert "would lose any edits" in run.err


@pytest.mark.parametrize(("query", "encoding"), [("café", "cp1252"), ("暖房", "cp932")])
def test_a_csv_saved_in_a_code_page_is_refused(batch, web, query, encoding):
    web.hits = [hit(1, title=query)]
    batch(path := Path("r.csv"), "a")
    path.write_bytes(saved := path.read_text("utf-8-sig").encode(encoding))
    run = batch(path, "ab", "--resume")
    assert (run.code, web.seen, path.read_bytes()) == (2, [], saved)
    assert "no longer UTF-8" in run.err


@pytest.mark.parametrize(("separator", "encoding"), [(";", "utf-8-sig"), ("\t", "utf-16")])
def test_a_csv_saved_again_keeps_its_edits_and_is_left_alone_if_finished(
    batch, web, separator, encoding
):
    batch(path := Path("r.csv"), "a")
    text = path.read_text("utf-8-sig").replace("Title 1", "Mine é").replace(",", separator)
    path.write_bytes(saved := text.removesuffix("\n").replace("\n", "\r\n").encode(encoding))
    assert (batch(path, "a", "--resume").code, path.read_bytes()) == (0, saved)
    assert (batch(path, "ab", "--resume").code, len(web.seen)) == (0, 1)
    assert records(path)[0]["title"] == "Mine é"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("language\n", "language,notes\n", "has 'notes', which"),
        (",domain,", ",", "lacks the column 'domain'"),
        ("rank,title", "title,rank", "in another order"),
        ("\n1,a,2,", "\nmine,a,2,", "its row 'mine,a,2"),
    ],
)
def test_a_csv_with_other_columns_is_refused_by_name(batch, web, old, new, said):
    batch(path := Path("r.csv"), "a")
    path.write_text(edited := path.read_text().replace(old, new))
    run = batch(path, "ab", "--resume")
    assert (run.code, web.seen, path.read_text(), said in run.err) == (2, [], edited, True)


@pytest.mark.parametrize("extension", ["csv", "jsonl", "json", "md"])
@pytest.mark.parametrize("newline", ["\n", "\r", "\r\n"])
def test_a_file_from_an_editor_loses_no_line(batch, web, extension, newline):
    batch(path := Path(f"r.{extension}"), "ab")
    path.write_text(path.read_text().strip(), newline=newline)
    assert (batch(path, "abc", "--resume").code, len(web.seen)) == (0, 1)


@pytest.mark.parametrize(
    ("begun", "resumed", "named"),
    [
        ("", "--content", "--content"),
        ("--content --also x", "--content --also y", "--also"),
        ("", "-n 3", "--num-results"),
        ("--country de", "--country fr", "--country"),
        ("", "--merge", "--merge"),
        ("paa", "paa --safe strict", "--safe"),
        ("paa --depth 2", "paa --depth 2 --max-requests 2", "--max-requests"),
    ],
)
def test_other_options_are_refused_even_without_the_cache(
    batch, wsearch, web, begun, resumed, named
):
    batch("r.jsonl", "a", *begun.split())
    wsearch("cache", "clear")
    run = batch("r.jsonl", "ab", *resumed.split(), "--resume")
    assert (run.code, web.seen, f"another {named}." in run.err) == (2, [], True)


def test_a_setting_counts_as_its_option_and_the_provider_may_change(batch, env, enable):
    batch("r.jsonl", "a", "--country", "DE")
    enable("serper")
    env(WSEARCH_COUNTRY="de")
    assert batch("r.jsonl", "ab", "--resume", "-p", "serper", "--timeout", 9).code == 0
    env(WSEARCH_COUNTRY="fr")
    assert batch("r.jsonl", "abc", "--resume").code == 2


@pytest.mark.parametrize("name", ["p.md", "p.json"])
@pytest.mark.parametrize(
    ("begun", "resumed"), [("--section One", "--section Two"), ("--outline", ""), ("", "-q one")]
)
def test_pages_are_not_resumed_with_another_view(wsearch, web, name, begun, resumed):
    web.pages["/a"] = page("# One\n\nFirst.\n\n# Two\n\nSecond.", "text/markdown")
    command = ("fetch", f"{web.url}/a", "--allow-private", "-o", name, "--resume")
    assert wsearch(*command, *begun.split()).code == 0
    assert "it was begun with another" in wsearch(*command, *resumed.split()).err


@pytest.mark.parametrize("typed", ["/old", "/old#two"])
def test_a_page_that_has_moved_resumes(wsearch, web, typed):
    web.pages["/old"] = Reply("", 301, {"Location": "/new"})
    web.pages["/new"] = page("# One\n\nFirst.\n\n# Two\n\nSecond.", "text/markdown")
    command = ("fetch", web.url + typed, "--allow-private", "--no-cache", "-o", "a.md", "--resume")
    wsearch(*command)
    web.seen.clear()
    assert (wsearch(*command).code, web.seen) == (0, [])


@pytest.mark.parametrize("query", ["_x005F_x0041_", "what is x005F_ in xml"])
def test_a_query_like_excels_escapes_resumes(batch, web, query):
    for added in ("", "a", "ab"):
        assert (batch("r.xlsx", [query, *added], "--resume").code, len(web.seen)) == (0, 1)


def test_kept_figures_are_still_numbers_after_resuming(batch):
    rows = ["query,CTR", "a,3.53%", "b,12%"]
    batch("r.xlsx", rows[:2], "--keep-columns")
    batch("r.xlsx", rows, "--keep-columns", "--resume")
    assert {row["CTR"] for row in records("r.xlsx")} == {0.0353, 0.12}


def test_a_workbook_is_saved_once(batch, monkeypatch):
    from xlsxwriter import Workbook

    saves, close = [], Workbook.close
    monkeypatch.setattr(Workbook, "close", lambda book: saves.append(close(book)))
    assert (batch("r.xlsx", "abcdef").code, len(saves)) == (0, 1)


def while_the_second_line_runs(web, env, change):
    env(WSEARCH_BRAVE_CONCURRENCY=1)
    web.script["brave"] = lambda seen: change() if seen.query == "b" else None


@pytest.mark.parametrize("extension", LIST_EXTENSIONS)
def test_a_file_removed_during_the_run_is_written_again(batch, web, env, extension):
    name = f"r.{extension}"
    while_the_second_line_runs(web, env, lambda: next(Path().glob("r.*")).unlink())
    run = batch(name, "abc")
    assert (run.code, saved_queries(name)) == (0, list("abc"))
    assert ("was removed" in run.err, "Cannot write" in run.err) == (True, False)


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_a_file_saved_by_its_user_during_the_run_is_kept(batch, web, env, extension):
    batch(path := Path(f"r.{extension}"), "a")
    Path("mine").write_text("my notes")
    while_the_second_line_runs(web, env, lambda: Path("mine").replace(path) and None)
    run = batch(path, "abc", "--resume")
    assert (run.code, saved_queries(path)) == (0, list("abc"))
    assert Path(f"r.edited-1.{extension}").read_text() == "my notes"
    assert f"r.edited-1.{extension}" in run.err


def test_rows_say_when_and_where_they_were_searched(batch, enable, monkeypatch):
    enable("serper")
    options = ("-p", "serper", "--country", "de", "--language", "fr")
    batch("r.csv", "a", *options)
    first, clock = records("r.csv")[0], time.time
    assert list(first)[-4:] == ["related_questions", "searched_at", "country", "language"]
    assert (first["country"], first["language"]) == ("de", "fr")
    monkeypatch.setattr(time, "time", lambda: clock() + 100)
    batch("later.jsonl", "ab", *options)
    cached, new = (record["searched_at"] for record in records("later.jsonl"))
    assert cached == first["searched_at"] < new


@pytest.mark.parametrize(
    "sample",
    [
        p.relative_to(RELEASED)
        for p in sorted(RELEASED.glob("*/*"))
        if p.stem in ("a", "killed", "unsaved.xlsx")
    ],
    ids=str,
)
def test_a_released_file_resumes_with_the_columns_it_has(batch, web, sample):
    name = sample.name.removesuffix(".journal")
    for path in (RELEASED / sample.parent).glob(f"{name}*"):
        shutil.copyfile(path, path.name)
    before = records(name) if Path(name).exists() else []
    run = batch(name, ["one", "two", "three"], "--resume")
    assert (run.code, [seen.query for seen in web.seen]) == (0, ["three"])
    assert (saved_queries(name), records(name)[: len(before)]) == (["one", "two", "three"], before)
    assert "not known which options" in run.err
