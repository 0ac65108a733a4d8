"""One invented keyword list, in the shapes that keyword tools export."""

import io

import openpyxl

QUERIES = ["heat pump", "total war", "wärmepumpe kosten", "boiler, combi or system", "熱泵 价格"]


def _table(header, row, separator=",", above=(), below=(), quote_all=False):
    def quoted(cell):
        needs = quote_all or separator in cell or '"' in cell
        return '"' + cell.replace('"', '""') + '"' if needs else cell

    rows = [header.split("|")]
    rows += [row.format(q=query, n=number).split("|") for number, query in enumerate(QUERIES, 1)]
    lines = [separator.join(map(quoted, cells)) for cells in rows]
    return "\n".join([*above, *lines, *below]) + "\n"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def _keyword_planner():
    header, *rows = _table(
        "Keyword|Currency|Segmentation|Avg. monthly searches|Three month change|Competition",
        "{q}|EUR||{n}000|-90%|High",
        "\t",
    ).splitlines()
    titles = ["Keyword Stats 2026-03-01 at 10_15_00", "March 1, 2025 - February 28, 2026"]
    segments = ["\t\tAll\t15000\t\t", "\t\tGermany\t15000\t\t"]
    return "\n".join([*titles, header, *segments, *rows, ""]).encode("utf-16")


EXPORTS = {
    "search-console.csv": _table(
        "Top queries|Clicks|Impressions|CTR|Position", "{q}|{n}2|{n}400|3.1%|{n}.25"
    ).encode(),
    "search-console-de.csv": _table(
        "Häufigste Suchanfragen|Klicks|Impressionen|CTR|Position", "{q}|{n}2|{n}400|3,1 %|{n},25"
    ).encode(),
    "search-console.xlsx": workbook(
        Chart=[["Date", "Clicks", "Impressions"], ["2026-03-01", 12, 400]],
        Queries=[
            ["Top queries", "Clicks", "Impressions", "CTR", "Position"],
            *([query, 12 * n, 400 * n, 0.031, n + 0.25] for n, query in enumerate(QUERIES, 1)),
        ],
        Pages=[["Top pages", "Clicks"], ["https://example.org/", 12]],
    ),
    "google-ads-search-terms.csv": _table(
        "Search term|Match type|Campaign|Keyword|Clicks|Impr.|Cost",
        "{q}|Broad match|Spring|heating|{n}|1,{n}00|{n}.40",
        above=["Search terms report", '"March 1, 2026 - March 31, 2026"'],
        below=['Total: Search terms, --, --, --,15,"6,500",17.00', "Total: Account,,,,90,9000,99"],
    ).encode(),
    "google-ads-keywords.csv": _table(
        "Keyword status|Keyword|Match type|Campaign|Clicks",
        "Enabled|[{q}]|Exact match|Spring|{n}",
        "\t",
        above=["Search keyword report", '"March 1, 2026 - March 31, 2026"'],
        below=["Total: Keywords\t --\t --\t --\t15"],
    ).encode("utf-16"),
    "keyword-planner.csv": _keyword_planner(),
    "ahrefs.csv": _table(
        "#|Keyword|Country|Difficulty|Volume|CPC|Parent Keyword|SERP Features",
        "{n}|{q}|de|{n}5|{n}900|0.{n}0|heating|Sitelinks,People also ask",
        "\t",
        quote_all=True,
    ).encode("utf-16"),
    "semrush.csv": _table(
        "Keyword|Intent|Volume|Keyword Difficulty|CPC (USD)|Trend",
        "{q}|Informational, Commercial|{n}900|{n}5|0.{n}0|0.54,0.66,1.00",
        ";",
    ).encode(),
    "excel.xlsx": workbook(
        Plan=[
            ["Keywords for spring"],
            [],
            [None, "Owner", "Keyword", "Volume"],
            *([None, "marketing", query, 100 * n] for n, query in enumerate(QUERIES, 1)),
            [None, None, "Total", 1500],
        ]
    ),
}
