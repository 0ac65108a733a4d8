"""The formats of a batch's file, without the command around them."""

import io
import json

import openpyxl
import pytest

from websearch_cli.batch import workbook
from websearch_cli.batch.destination import WatchedFile
from websearch_cli.batch.formats import Csv, JsonArray, JsonLines, Markdown
from websearch_cli.batch.rows import Columns, Row, file_columns
from websearch_cli.errors import WsearchError
from websearch_cli.keywords.keyword_list import Line
from websearch_cli.models.progress import Totals
from websearch_cli.models.requests import SearchRequest
from websearch_cli.models.responses import Result, SearchResponse
from websearch_cli.output.csv import to_csv
from websearch_cli.output.terminal.progress import Progress

COLUMNS = Columns(file_columns(SearchRequest("")), ["Note"])


def saved(form, number, failed=False):
    query = f'熱 "{number}" -->'
    results = [Result(rank, "T, t", "https://example.org/", "example.org") for rank in (1, 2)]
    outcome = (
        WsearchError("network", "No.", "") if failed else SearchResponse(query, "exa", results)
    )
    return form.saved(Row(Line(number, query, ("two\nlines",)), outcome))


@pytest.mark.parametrize("kind", [Csv, JsonLines, JsonArray, Markdown])
def test_a_file_cut_anywhere_gives_back_only_whole_lines(kind):
    form = kind(COLUMNS)
    lines = [saved(form, 12), saved(form, 1, failed=True), saved(form, 13)]
    text, counts = form.join(lines), set()
    for length in range(len(form.head), len(text) + 1):
        is_between_rows = text[:length].endswith(('lines"', 'lines"\n'))
        is_before_last_cell = text[length:].startswith('"two')
        if kind is Csv and length < len(text) and (is_between_rows or is_before_last_cell):
            continue  # Nothing shows that such a file was cut.
        found = list(form.decode(text[:length].removeprefix("\ufeff")))
        assert found == lines[: len(found)]
        counts.add(len(found))
    assert counts == {0, 1, 2, 3}


def test_json_is_valid_after_each_line_and_the_file_keeps_its_mode(tmp_path):
    (path := tmp_path / "private.json").touch(0o600)
    file = WatchedFile(path, pytest.fail)
    file.replace(b"[1]\n")
    file.insert(b",2", from_end=2)
    assert (json.loads(path.read_bytes()), path.stat().st_mode & 0o777) == ([1, 2], 0o600)


@pytest.mark.parametrize("cell", ["a;=1+1;b", "a\t=1+1", "a\r@b"])
def test_a_cell_is_quoted_if_any_spreadsheet_would_split_it(cell):
    assert to_csv([["plain", cell]]) == f'plain,"{cell}"\n'


def test_kept_columns_never_share_a_name_with_ours():
    names = Columns(("url", "position"), ["Position", "Clicks", "URL", "input_URL"]).names
    assert names[2:] == ["input_Position", "Clicks", "input_input_URL", "input_URL"]


def column_of(columns, texts):
    data = workbook.to_workbook(columns, [[text] for text in texts])
    return [[row[0] for row in sheet][1:] for sheet in openpyxl.load_workbook(io.BytesIO(data))]


def test_text_in_a_workbook_stays_text():
    texts = ["=1+1", "{=A1}", "#N/A", "<r><t>x</t></r>", "_x0041_", "2024", "mailto:a@example.org"]
    (cells,) = column_of(Columns(["title"]), texts)
    assert [(c.value, c.data_type, c.hyperlink) for c in cells] == [(t, "s", None) for t in texts]


@pytest.mark.parametrize(
    ("texts", "numbers", "shown"),
    [
        (["880", "-1.5", "0.031"], [880, -1.5, 0.031], "General"),
        (["110.000", "880"], [110_000, 880], "General"),
        (["1,200", "880"], [1200, 880], "General"),
        (["1,204.20", "3.10", "7"], [1204.2, 3.1, 7], "General"),
        (["1.204,20", "3,1"], [1204.2, 3.1], "General"),
        (["12\u202f100", "90"], [12_100, 90], "General"),
        (["4.125", "4.5"], [4.125, 4.5], "General"),
        (["3.53%", "-90%"], [0.0353, -0.9], "0.00%"),
        (["3,1 %", "0 %"], [0.031, 0], "0.00%"),
        (["$0.40", "$1,200.00"], [0.4, 1200], '"$"#,##0.00""'),
    ],
)
def test_a_column_of_figures_becomes_numbers(texts, numbers, shown):
    (cells,) = column_of(Columns([], ["kept"]), texts)
    assert [(cell.value, cell.number_format) for cell in cells] == [(n, shown) for n in numbers]


@pytest.mark.parametrize("odd", ["1.234", "007", "n/a", "3%", "12345678901234567890", "1,2,3"])
def test_one_doubtful_cell_keeps_its_whole_column_text(odd):
    (cells,) = column_of(Columns([], ["kept"]), ["880", odd])
    assert [cell.value for cell in cells] == ["880", odd]


def test_a_long_cell_is_cut_and_says_so():
    cell = workbook.fit_cell("\uffff" + "😀" * 20_000)
    assert cell.startswith("😀")
    assert cell.endswith(workbook.CUT_MARK)
    assert 32_760 < len(cell.encode("utf-16-le")) / 2 <= 32_767


def test_nothing_is_lost_at_the_limits_on_links_and_rows(monkeypatch):
    monkeypatch.setattr(workbook, "_MAX_ROWS", 4)
    monkeypatch.setattr(workbook, "_MAX_LINKS", 1)
    urls = [f"https://example.org/{path}" for path in ("x" * 3000, "a#b", "c", "d")]
    columns, rows = Columns(["url"]), [[url] for url in urls]
    linked = [[bool(cell.hyperlink) for cell in sheet] for sheet in column_of(columns, urls)]
    assert linked == [[False, True, False], [True]]
    assert workbook.from_workbook(workbook.to_workbook(columns, rows), columns) == rows


def test_time_left_follows_the_pace_of_lines_that_were_not_cached():
    progress = Progress("lines", iter([0, 20, 20]).__next__)
    totals = Totals(200, done=49, failed=1, cached=40, cost_usd=0.045)
    assert progress.line(totals, 79) == (
        "█" * 6 + "░" * 18 + " 50/200 lines, $0.045, 1 failed, 5 min left"
    )
    assert progress.line(totals, 20) == "50/200 lines, $0.045"
