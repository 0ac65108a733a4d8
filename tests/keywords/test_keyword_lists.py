import csv
import io
import re
import zipfile
from datetime import datetime

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from tests.support.exports import EXPORTS, QUERIES, workbook
from websearch_cli.errors import WsearchError
from websearch_cli.keywords.keyword_list import read_keyword_list
from websearch_cli.keywords.sheets import MAX_UNPACKED_BYTES

ANY_NAME = ["a.csv", "a.txt", "Standard input"]


def read(data, name="a.csv", column=None, **options):
    data = data.encode() if isinstance(data, str) else data
    return read_keyword_list(data, name, column, **options)


def queries(*arguments, **options):
    return [line.text for line in read(*arguments, **options).lines]


def said(*arguments):
    return " ".join(notice.message for notice in read(*arguments).notices)


def refusal(*arguments, **options):
    with pytest.raises(WsearchError) as caught:
        read(*arguments, **options)
    assert caught.value.code == "usage"
    return f"{caught.value.message} {caught.value.hint}"


@pytest.mark.parametrize("name", ANY_NAME)
@pytest.mark.parametrize("export", EXPORTS)
def test_an_export_gives_the_queries_of_a_clean_list(export, name):
    assert queries(EXPORTS[export], name) == QUERIES


@pytest.mark.parametrize(
    ("export", "notice"),
    [
        ("google-ads-search-terms.csv", "Left out lines 9, 10: totals."),
        ("google-ads-search-terms.csv", "Read column 1, 'Search term'."),
        ("keyword-planner.csv", "Left out lines 4, 5: no query."),
        ("search-console.xlsx", "only the sheet 'Queries', of 3."),
        ("excel.xlsx", "Left out line 9: totals."),
    ],
)
def test_what_is_left_out_is_said(export, notice):
    assert notice in said(EXPORTS[export])


@pytest.mark.parametrize(
    ("term", "match_type", "keyword"),
    [
        ("Search terms", "Match type", "Keyword"),
        ("Suchbegriff", "Keyword-Option", "Keyword"),
        ("Terme de recherche", "Type de correspondance", "Mot clé"),
        ("Zoekterm", "Zoektype", "Keyword"),
        ("Wyszukiwane hasło", "Typ dopasowania", "Słowo kluczowe"),
    ],
)
def test_google_ads_reports_read_alike_in_other_languages(term, match_type, keyword):
    assert queries(f"{keyword},{match_type},{term}\n[pump],x,heat pump") == ["heat pump"]
    assert queries(f"{keyword},{match_type}\n[pump],x") == ["pump"]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("a,1\nb,2\nTotal,3", ["a", "b"]),
        ("a,1\nb,2\ntotal,3", ["a", "b"]),
        ("Total,3\na,1\nb,2", ["a", "b"]),
        ("a,1\nSubtotal,1\nb,2\nGrand Total,3\nExported on Monday,", ["a", "b"]),
        ("a,1\nb,2\n,3", ["a", "b"]),
        ("a,1\nKeyword,Volume\n# paused\nb,2", ["a", "b"]),
        ("a,1\nb,2\nTotal War,3", ["a", "b", "Total War"]),
        ("a,1\nb,2\ntotal,70", ["a", "b", "total"]),
        ("a,1\ntotal,1\nb,2", ["a", "total", "b"]),
        ("Shell,5\nTotal,4\nBP,2", ["Shell", "Total", "BP"]),
        ("a,1\n,2\nb,3", ["a", "", "b"]),
    ],
)
def test_totals_are_told_from_queries(rows, expected):
    assert queries(f"Keyword,Volume\n{rows}") == expected
    assert ("Left out" in said(f"Keyword,Volume\n{rows}")) == (len(expected) == 2)


@pytest.mark.parametrize("name", ANY_NAME)
@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("topic,volume\nheat pump,100\nboiler,20", "1 topic, 2 volume"),
        ("topic, volume\nheat pump, 100\nboiler, 20", "1 topic, 2 volume"),
        ("heat pump\t100\nboiler\t20", "1 heat pump, 2 100"),
        ("topic;share\nheat pump;1,5\nboiler;2,5", "1 topic, 2 share"),
        ("topic, volume, intent\nheat pump, 100, info\nboiler, 20, buy", "1 topic, 2 volume"),
        ("topic | volume | intent\nheat pump | 100 | info\nboiler | 20 | buy", "1 topic, 2 volume"),
        ("topic, volume\nheat pump, 100\nboiler, n/a\nsolar, 30", "1 topic, 2 volume"),
        ("heat pump, 100\nboiler, 20\nsolar, 30", "1 heat pump, 2 100"),
        ('"topic", "intent"\n"heat pump", "info"\n"boiler", "buy"', "1 topic, 2 intent"),
        ("heat pump,100\nboiler,\nsolar,\nfan,20", "1 heat pump, 2 100"),
        ("heat pump\t100\nboiler\nsolar\nfan\t20\nstove", "1 heat pump, 2 100"),
        ("heat pump, Acme, call first\nboiler, Bolt, late payer", "1 heat pump, 2 Acme"),
        ("topic, client\nheat pump, Acme\nboiler, Bolt", "1 topic, 2 client"),
        ("heat pump, 100\nboiler, 20", "1 heat pump, 2 100"),
        ("heat pump; Acme\nboiler; Bolt\nsolar", "1 heat pump, 2 Acme"),
        ("Keywords\nheat pump, Acme, call first\nboiler, Bolt, late", "1 heat pump, 2 Acme"),
        ("heat pump\t100", "1 heat pump, 2 100"),
        ("# ---\n# Report\n# Account\n# ---\n\ntopic,clicks\nheat pump,4", "1 topic, 2 clicks"),
        ("Report\n\ntopic,group\nheat pump,new\nboiler,old", "1 topic, 2 group"),
        ("Keywords\ntopic,volume\nheat pump,100\nboiler,20", "1 topic, 2 volume"),
        ("Keywords,\ntopic,volume\nheat pump,100\nboiler,20", "1 topic, 2 volume"),
        ("| topic | group |\n|---|---|\n| heat pump | new |", "2 topic, 3 group"),
    ],
)
def test_a_table_without_a_usual_heading_is_refused_with_its_columns(text, columns, name):
    assert columns in refusal(text, name)


@pytest.mark.parametrize("name", ANY_NAME)
@pytest.mark.parametrize(
    "text",
    [
        "keyword, volume\nheat pump, 100\nboiler, 20",
        "Search_Term \tnote\nheat pump\tx\nboiler",
        "```\n| Keyword | Volume |\n|---|--:|\n| heat pump | 100 |\n| boiler | 20 |\n```",
        "Keyword,heat pump,\nCountry,de,\n\nKeyword,Volume,CPC\nheat pump,1,2\nboiler,3,4",
        'Keyword,"Monthly\nsearches"\nheat pump,100\nboiler,20',
        "Keyword\nheat pump\nboiler",
        "```csv\r\nkeyword\r\nheat pump\r\nboiler\r\n```\r\n",
        " keyword   | note\n-----------+-----\n heat pump | a\n boiler    | b\n(2 rows)\n\n",
        " keyword\n-----------\n heat pump\n boiler\n(2 rows)\n",
        "+---------+\n| keyword |\n+---------+\n| heat pump |\n| boiler |\n+--+\n2 rows in set\n",
        "┌─────┬───┐\n│ keyword │ n │\n├─────┼───┤\n│ heat pump │ 1 │\n│ boiler │ 2 │\n└───┴───┘",
        "sep=;\nid;Keyword\n1;heat pump\n2;boiler",
    ],
)
def test_a_table_is_read_whatever_its_name(text, name):
    assert queries(text, name) == ["heat pump", "boiler"]


@pytest.mark.parametrize("name", ["a.txt", "Standard input"])
@pytest.mark.parametrize(
    "lines",
    [
        ["paris, france", "london", "rome, italy", "oslo"],
        ["seo", "serp", "best games, 2022"],
        ["1,000 dollars in euro", "2,500,000 yen in euro"],
        ["max(a,b)", "zip(x,y) python", "dict[str,int]"],
        ["cars under 10,000", "vans under 20,000"],
        ["cars under 10,000", "vans under 12,500", "bikes under 1,000"],
        ["heat\tpump", "boiler", "iphone", "solar", "fan"],
        ["keyword"],
        ["ls | grep", "ps", "top"],
        ["query, key and value", "sort", "a, b", "c"],
        ["seo", "keyword", "serp", "Total"],
        ["a,b", "plain", "words", "c,d"],
        ['"exact phrase"', '"open quote', "[x]"],
    ],
)
def test_a_plain_list_keeps_its_punctuation(lines, name):
    assert queries("\n".join(lines), name) == lines


@pytest.mark.parametrize("name", ANY_NAME)
def test_commas_in_every_line_are_text_under_a_heading_or_with_column_0(name):
    places = ["paris, france", "london, uk"]
    assert queries("\n".join(["Keyword", *places]), name) == places
    assert queries("\n".join(places), name, "0") == places


def test_a_list_with_a_heading_keeps_its_exact_phrases():
    assert queries('Keyword\n"a b"\n"c, d"', "a.txt") == ['"a b"', "c, d"]


def test_a_query_that_is_also_a_heading_does_not_hide_those_above_it():
    listed = ["seo tools", "backlinks", "keywords", "serp"]
    assert queries("\n".join(listed), "a.csv") == listed
    assert queries(workbook(A=[[query] for query in listed])) == listed
    assert queries("Spring plan\nkeyword\nserp", "a.csv") == ["serp"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Keywords,Volume\nseo,1\nkeyword,2\nserp,3", ["seo", "keyword", "serp"]),
        ("query\nquery, key and value\nb", ["query, key and value", "b"]),
        ("Keyword\nKeyword,Volume\na,1", ["a"]),
    ],
)
def test_a_query_is_not_taken_for_the_header(text, expected):
    assert queries(text) == expected


@pytest.mark.parametrize("name", ANY_NAME)
def test_an_empty_report_has_no_queries(name):
    assert "no queries" in refusal("Search terms report\nMarch\nSearch term,Clicks\n", name)


def test_a_second_table_below_the_queries_is_refused():
    text = "Keyword,Volume\nheat pump,1\n\nboiler,2\n\nPage,Clicks\nhttps://a.example/x,3"
    assert "second table starts on line 6" in refusal(text, "a.csv")


@pytest.mark.parametrize("separator", ",\t")
def test_a_cell_keeps_the_quotes_around_a_part_of_it(separator):
    text = 'Keyword,Volume\n"best tv" review,5'.replace(",", separator)
    assert queries(text, "a.csv") == ['"best tv" review']


def test_accents_are_joined_to_their_letters():
    assert queries("wa\u0308rme\nboiler") == ["wärme", "boiler"]


def test_an_indented_list_is_a_list():
    assert queries("heating\n\theat pump\n\tboiler", "a.txt") == ["heating", "heat pump", "boiler"]


@pytest.mark.parametrize(
    ("text", "column", "expected"),
    [
        ("Report\nid,Topic\n1,a\n2,b", "topic", ["a", "b"]),
        ("Report\nid,Topic\n1,a\n2,b", "2", ["a", "b"]),
        ("1,a\n2,b", "2", ["a", "b"]),
        ("Keyword,Parent\nx,a\ny,b", "Parent", ["a", "b"]),
        ("Keyword,Parent\nx,a\ny,b", "2", ["a", "b"]),
        ("Topic\na\nb", "Topic", ["a", "b"]),
        ("query,a\nx,b", "0", ["query,a", "x,b"]),
    ],
)
@pytest.mark.parametrize("name", ANY_NAME)
def test_the_column_can_be_chosen(text, column, expected, name):
    assert queries(text, name, column) == expected


@pytest.mark.parametrize("column", ["Kyword", "3"])
def test_a_column_that_is_not_there_is_refused(column):
    assert "1 Keyword, 2 Volume" in refusal("Keyword,Volume\na,1", "a.csv", column)


@pytest.mark.parametrize(
    "data", ['a\n"b, c"\nd', workbook(A=[[None, q] for q in ("a", "b, c", "d")])]
)
def test_the_only_column_needs_no_heading(data):
    assert queries(data) == ["a", "b, c", "d"]
    assert "Line 1, 'a', is taken for a query." in said(data)


def test_other_columns_are_kept_under_distinct_names():
    found = read("Volume,Keyword,volume,,\n1,a,2,x,\n3,b", keep_columns=True)
    assert found.columns == ["Volume", "volume 2", "column 4"]
    assert [line.cells for line in found.lines] == [("1", "2", "x"), ("3", "", "")]


def test_numbers_and_dates_in_a_workbook_read_as_they_are_shown():
    rows = [["Keyword"], [1984.0], [0.1 + 0.2], [datetime(2026, 3, 1)], ["#N/A"], ["007"]]
    assert queries(workbook(A=rows)) == ["1984", "0.3", "2026-03-01", "007"]


@pytest.mark.parametrize("cover", [[["For the shop"], ["March"]], [["Date", "Clicks"], ["May", 1]]])
def test_a_workbook_whose_sheet_is_unclear_is_refused_with_all_its_columns(cover):
    data = workbook(Cover=cover, Data=[["Topic", "Clicks"], ["a", 1], ["b", 2]])
    assert "'Data': 1 Topic, 2 Clicks" in refusal(data)
    assert "'Data': 1 Topic, 2 Clicks" in refusal(data, "a.xlsx", "Topik")
    assert queries(data, "a.xlsx", "Topic") == ["a", "b"]


def test_a_plain_list_on_the_first_sheet_is_read_beside_shorter_notes():
    assert queries(workbook(List=[["a"], ["b"]], Notes=[["From May"]])) == ["a", "b"]


@pytest.mark.parametrize("sheet", ["Autumn", "autumn", "2"])
def test_a_sheet_can_be_chosen(sheet):
    data = workbook(Spring=[["Keyword"], ["a"]], Autumn=[["Keyword"], ["b"]])
    assert "--sheet" in said(data)
    assert queries(data, sheet=sheet) == ["b"]
    assert "1 Spring, 2 Autumn" in refusal(data, sheet="Winter")
    assert "not a workbook" in refusal("a", sheet=sheet)


@pytest.mark.parametrize(
    ("query", "saved_as", "named"),
    [
        ("café 5 €", "cp1252", "latin1"),
        ("① ヒートポンプ", "cp932", "Shift-JIS"),
        ("тепловой насос", "cp866", "CP866"),
        ("wärme", "cp850", "cp850"),
    ],
)
def test_a_file_that_is_not_unicode_needs_its_encoding_named(query, saved_as, named):
    text = f"Keyword;Volume\r\n{query};1\r\n"
    assert re.search("not UTF-8 at line 2.*--encoding", refusal(text.encode(saved_as)))
    assert queries(text.encode(saved_as), encoding=named) == [query]
    assert queries(text.encode("utf-8-sig"), encoding=named) == [query]


@pytest.mark.parametrize(
    ("named", "problem"),
    [("klingon", "not the name"), ("rot13", "not the name"), ("sjis", "not sjis at line 2")],
)
def test_a_wrong_encoding_is_refused(named, problem):
    assert problem in refusal(b"a\ncaf\xe9", encoding=named)


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Keyword,Match type\n'+heat +pump +grant,Broad", "heat pump grant"),
        ("Keyword,Clicks\n'+heat +pump,3", "heat pump"),
        ("Top queries,Clicks\n'-v flag,3", "-v flag"),
        ("Top queries,Clicks\n'90s films,3", "'90s films"),
        ("Keyword,Clicks\n+44 code,3", "+44 code"),
    ],
)
def test_an_exports_marks_are_not_searched(text, query):
    assert queries(text) == [query]


@pytest.mark.parametrize("name", ANY_NAME)
@pytest.mark.parametrize(
    "heading", ["Mots-clés", "MOTS CLES", "Target Keyword", "Focus keyphrase", "Palabras clave"]
)
def test_a_heading_may_be_plural_or_qualified(heading, name):
    assert queries(f"{heading}\nheat pump\nboiler", name) == ["heat pump", "boiler"]
    assert queries("static keyword\nboiler", name) == ["static keyword", "boiler"]


def test_excels_escapes_are_undone():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        book.add_worksheet().write_column(0, 0, ["Keyword", "heat pump\r", "_x005F_x0041_"])
    assert queries(buffer.getvalue()) == ["heat pump", "_x005F_x0041_"]


def repacked(data, change):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(buffer, "w", 8) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "worksheets/" in name else old.read(name))
    return buffer.getvalue()


def test_a_workbook_that_understates_its_size_is_read_whole():
    data = workbook(A=[["Keyword"], ["a"], ["b"]])
    assert queries(repacked(data, lambda xml: xml.replace(b'"A1:A3"', b'"A1"'))) == ["a", "b"]


def test_a_workbook_past_the_limit_is_refused_unread():
    data = repacked(workbook(A=[["Keyword"], ["a"]]), lambda _: b"<" * MAX_UNPACKED_BYTES)
    assert "over the limit of 100 MB unpacked" in refusal(data)


def test_files_that_are_no_workbook_are_named_for_what_they_are():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("Queries.csv", "Top queries\na")
    assert "ZIP archive" in refusal(archive.getvalue())
    assert "old .xls" in refusal(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")
    assert "damaged" in refusal(EXPORTS["excel.xlsx"][:-100])
    assert "damaged" in refusal(repacked(EXPORTS["excel.xlsx"], lambda xml: xml[:-200]))
    assert "no queries" in refusal(workbook(A=[]))


@pytest.mark.parametrize("name", ANY_NAME)
@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Keyword      Intent\nheat pump    info\nboiler       buy", "aligned with spaces"),
        ("heat pump    100\nboiler        20", "aligned with spaces"),
        ('{"line": 1, "query": "a"}\n{"line": 2, "query": "b"}\n', "JSON"),
        ('[\n  "heat pump",\n  "boiler"\n]\n', "JSON"),
        ("<html><table>\n<tr><td>heat pump</td></tr>\n</table></html>\n", "HTML"),
        ("{\\rtf1\\ansi\n\\f0 heat pump\\\nboiler}", "RTF"),
    ],
)
def test_other_formats_are_named_and_not_searched_line_by_line(text, kind, name):
    assert kind in refusal(text, name)
    assert queries(text, name, "0") == [line.strip() for line in text.splitlines()]


@pytest.mark.parametrize(
    "lines",
    [
        ["<!DOCTYPE html> meaning", "<table> border"],
        ['{"error": "invalid_grant"}', "oauth refresh"],
        ["heat  pump", "gas  boiler"],
    ],
)
def test_queries_that_resemble_other_formats_are_a_list(lines):
    assert queries("\n".join(lines), "a.txt") == lines


WORDS = ["pump", "wärme", "熱泵", "2024", "a,b", "x, y", "c;d", '"q"', "p|q", "total war", "it's"]
PHRASES = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join)


@given(
    phrases=st.lists(PHRASES, min_size=1, max_size=30),
    heading=st.sampled_from(["Keyword", "query", "Top queries", "Search term"]),
    place=st.integers(0, 2),
    separator=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    newline=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    titles=st.sampled_from([[], [["Report"]], [["Keywords", "", ""], ["May 1, 2026"], []]]),
    has_total=st.booleans(),
    name=st.sampled_from(ANY_NAME),
)
def test_any_exported_table_gives_exactly_its_queries_and_cells(
    phrases, heading, place, separator, quoting, newline, encoding, titles, has_total, name
):
    def row(query, *others):
        return [*others[:place], query, *others[place:]]

    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=separator, quoting=quoting, lineterminator=newline)
    writer.writerows([*titles, row(heading, "Clicks", "CTR")])
    writer.writerows(row(phrase, index, "1,5%") for index, phrase in enumerate(phrases))
    writer.writerows([row("Total", 99, "2%")] * has_total)
    found = read(buffer.getvalue().encode(encoding), name, keep_columns=True)
    assert found.columns == ["Clicks", "CTR"]
    assert found.lines == [
        (len(titles) + 2 + index, phrase, (str(index), "1,5%"))
        for index, phrase in enumerate(phrases)
    ]


@given(
    st.lists(
        st.sampled_from(
            [*["query", "Total", ",", ";", "|", '"', "-", "1", "a", "sep="], *"\n\n\r\t\0 "]
        )
    ),
    st.sampled_from(ANY_NAME),
    st.sampled_from([None, "0", "2", "a", "-"]),
)
def test_any_text_is_read_in_order_or_refused(pieces, name, column):
    try:
        numbers = [line.number for line in read("".join(pieces), name, column).lines]
    except WsearchError as error:
        numbers = None if error.code != "usage" else [0]
    assert numbers
    assert numbers == sorted(set(numbers))
