"""The files of a batch, without the command around them."""

import io
import json
import time

import openpyxl
import pytest

from websearch_cli.batch import files, workbook
from websearch_cli.batch.files import ListFile, WorkbookFile, WorkbookRows, replace_file
from websearch_cli.batch.formats import Csv, JsonArray, JsonLines, Layout, Markdown
from websearch_cli.errors import WsearchError
from websearch_cli.keywords.keyword_list import Line
from websearch_cli.models.progress import Totals
from websearch_cli.models.responses import Result, SearchResponse
from websearch_cli.output.csv import SEARCH_FILE_COLUMNS, with_kept_columns
from websearch_cli.output.terminal.progress import Progress

LAYOUT = Layout(SEARCH_FILE_COLUMNS, ["Note"])
FORMATS = [Csv, JsonLines, JsonArray, Markdown]


def entry(form, number, failed=False):
    query = f'熱 "{number}" -->'
    results = [Result(rank, "T, t", "https://example.org/", "example.org") for rank in (1, 2)]
    outcome = (
        WsearchError("network", "No.", "") if failed else SearchResponse(query, "exa", results)
    )
    return form.entry(Line(number, query, ("two\nlines",)), outcome)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_file_cut_at_any_byte_gives_back_only_whole_lines(kind, tmp_path):
    form = kind(LAYOUT)
    entries = [entry(form, 12), entry(form, 1, failed=True), entry(form, 13)]
    data, file = form.join(entries).encode(), ListFile(tmp_path / "cut", form)
    counts = set()
    for length in range(len(form.head.encode()), len(data) + 1):
        if kind is Csv and data[:length].endswith(b'lines"\n') and length < len(data):
            continue  # Nothing shows that a CSV was cut exactly between two rows.
        file.path.write_bytes(data[:length])
        found = file.read()
        assert found == entries[: len(found)]
        counts.add(len(found))
    assert counts == {0, 1, 2, 3}


@pytest.mark.parametrize("kind", FORMATS)
def test_lines_are_in_the_file_at_once_and_in_order_at_the_end(kind, tmp_path):
    file = ListFile(tmp_path / "out", form := kind(LAYOUT))
    file.open([])
    for count, number in enumerate((3, 1, 2), 1):
        file.add(entry(form, number))
        assert [saved.line for saved in file.read()] == [3, 1, 2][:count]
        assert kind is not JsonArray or len(json.loads(file.path.read_bytes())) == count
    file.close()
    assert file.read() == [entry(form, number) for number in (1, 2, 3)]


def test_a_small_workbook_is_never_behind_and_a_large_one_has_its_journal(tmp_path, monkeypatch):
    def lines_in_workbook():
        return [row[0] for row in openpyxl.load_workbook(file.path).active.values][1::2]

    monkeypatch.setattr(files, "_MOST_ROWS_SAVED_AT_ONCE", 4)
    monkeypatch.setattr(files, "_REST_PER_SAVE", 10**6)
    file = WorkbookFile(tmp_path / "a.xlsx", form := WorkbookRows(LAYOUT))
    file.open([entry(form, 4)])
    file.add(entry(form, 3))
    assert lines_in_workbook() == [3, 4]
    file.add(entry(form, 2))
    while lines_in_workbook() != [2, 3, 4]:
        time.sleep(0.02)
    file.add(entry(form, 1))
    assert lines_in_workbook() == [2, 3, 4]
    assert sorted(WorkbookFile(file.path, form).read()) == [entry(form, n) for n in (1, 2, 3, 4)]
    file.close()
    assert (lines_in_workbook(), list(tmp_path.glob("*xlsx*"))) == ([1, 2, 3, 4], [file.path])


def test_replacing_a_file_keeps_its_mode(tmp_path):
    (path := tmp_path / "private.csv").touch(0o600)
    replace_file(path, b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)


def test_kept_columns_never_share_a_name_with_ours():
    names = with_kept_columns(("url", "position"), ["Position", "Clicks", "URL", "input_URL"])
    assert names[2:] == ["input_Position", "Clicks", "input_input_URL", "input_URL"]


def sheets(names, rows, own_columns):
    return openpyxl.load_workbook(io.BytesIO(workbook.to_workbook(names, rows, own_columns)))


def test_text_in_a_workbook_stays_text():
    texts = ["=1+1", "{=A1}", "#N/A", "<r><t>x</t></r>", "_x0041_", "2024", "mailto:a@example.org"]
    sheet = sheets(["title"], [[text] for text in texts], 1).active
    cells = [row[0] for row in sheet.iter_rows(min_row=2)]
    assert [(c.value, c.data_type, c.hyperlink) for c in cells] == [(t, "s", None) for t in texts]


def test_only_unambiguous_figures_of_the_input_become_numbers():
    figures = ["880", "-1.5", "0.031", "007", "1.234", "1,200", "12345678901234567890"]
    row = list(sheets(list("abcdefg"), [figures], 0).active.values)[1]
    assert row == (880, -1.5, 0.031, *figures[3:])


def test_a_long_cell_is_cut_and_says_so():
    cell = workbook.fit_cell("\uffff" + "😀" * 20_000)
    assert cell.startswith("😀")
    assert cell.endswith(workbook.CUT_MARK)
    assert 32_760 < len(cell.encode("utf-16-le")) / 2 <= 32_767


def test_nothing_is_lost_at_the_limits_on_links_and_rows(monkeypatch):
    monkeypatch.setattr(workbook, "_MAX_ROWS", 4)
    monkeypatch.setattr(workbook, "_MAX_LINKS", 1)
    rows = [[f"https://example.org/{path}"] for path in ("x" * 3000, "a#b", "c", "d")]
    linked = [[bool(row[0].hyperlink) for row in sheet][1:] for sheet in sheets(["url"], rows, 1)]
    assert linked == [[False, True, False], [True]]
    assert workbook.from_workbook(workbook.to_workbook(["url"], rows, 1), ["url"]) == rows


def test_time_left_follows_the_pace_of_lines_that_were_not_cached():
    progress = Progress("lines", iter([0, 20, 20]).__next__)
    totals = Totals(200, done=49, failed=1, cached=40, cost_usd=0.045)
    assert progress.line(totals, 79) == (
        "█" * 6 + "░" * 18 + " 50/200 lines, $0.045, 1 failed, 5 min left"
    )
    assert progress.line(totals, 20) == "50/200 lines, $0.045"
