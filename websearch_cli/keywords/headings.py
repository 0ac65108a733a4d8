"""Finding a table's header row and the column that holds the queries."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from statistics import mode
from typing import NamedTuple

from ..errors import WsearchError
from ..messages import Message, Option
from ..text import clip, one_line, safe_to_quote

_SEARCH_TERM_HEADINGS = (
    *("query", "search term", "search query", "search terms", "suchanfrage", "suchbegriff"),
    *("requête", "terme de recherche", "término de búsqueda", "termine di ricerca"),
    *("zoekterm", "termo de pesquisa", "wyszukiwane hasło", "検索語句"),
)
KEYWORD_HEADINGS = (
    *("keyword", "keywords", "keyword (by relevance)", "search keyword", "keyword text"),
    *("key word", "keyphrase", "key phrase", "mot clé", "palabra clave", "parola chiave"),
    *("zoekwoord", "palavra chave", "słowo kluczowe", "キーワード"),
    *("mots clés", "palabras clave", "parole chiave", "zoekwoorden", "palavras chave"),
    *("słowa kluczowe", "schlüsselwort", "schlüsselwörter", "suchbegriffe", "keyphrases"),
)
# Best first. A search terms report also has a keyword column, for the bid that matched.
# The last group follows the keywords, since beside them it may head a count.
_USUAL_HEADINGS = (
    *_SEARCH_TERM_HEADINGS,
    *KEYWORD_HEADINGS,
    *("top queries", "queries", "search queries", "search phrase", "suchanfragen"),
    *("häufigste suchanfragen", "requêtes", "requêtes les plus fréquentes"),
    *("consultas principales", "query più frequenti", "上位のクエリ"),
)
# As in "Target Keyword". Not any word will do: "static keyword" is a query.
_QUALIFIER = r"^(?:target|targeted|focus|seed|main|primary|seo) "
MATCH_TYPE_HEADINGS = (
    *("match type", "keyword option", "type de correspondance", "tipo de concordancia"),
    *("tipo di corrispondenza", "zoektype", "tipo de correspondência", "typ dopasowania"),
    "マッチタイプ",
)
# Titles and notes may stand above the header.
HEADER_WITHIN_ROWS = 20
# The rows that are looked at to tell how a table is laid out.
SAMPLE_ROWS = 100
_MOST_LISTED = 30
WHOLE_LINES_HINT = Message("If each whole line is a query, use ", Option("column", 0), ".")


class TableRow(NamedTuple):
    """One row of a file. `number` is its first line; `cells` are stripped."""

    number: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def has_number(self) -> bool:
        return any(map(is_number, self.cells))

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


def is_number(cell: str) -> bool:
    """Return True for a figure as exports write it: 1,200 or 3,5 % or $0.40."""
    return bool(re.fullmatch(r"[-+<>$€£¥ ]*+\d[\d.,'\s]*+[%kKM$€£]?", cell))


def normalize(heading: str) -> str:
    """Return a heading without its case, accents and punctuation."""
    letters = unicodedata.normalize("NFKD", one_line(heading[:200])).casefold()
    words = re.sub(r"[-_]", " ", re.sub("[\u0300-\u036f]", "", letters))
    return " ".join(words.split()).strip(":* ")


def is_among(cell: str, headings: tuple[str, ...]) -> bool:
    return normalize(cell) in _normalized(headings)


@cache
def _normalized(headings: tuple[str, ...]) -> list[str]:
    return list(map(normalize, headings))


def query_columns(row: TableRow, name: str | None) -> list[int]:
    """Return the columns that `row` heads with `name`, or else with a usual heading, best first."""
    wanted = [normalize(name)] if name else _normalized(_USUAL_HEADINGS)
    found = [(normalize(cell), index) for index, cell in enumerate(row.cells) if cell]
    if not name and not any(cell in wanted for cell, _ in found):
        found = [(re.sub(_QUALIFIER, "", cell), index) for cell, index in found]
    return [index for heading in wanted for cell, index in found if cell == heading]


def named_header(rows: Sequence[TableRow], name: str | None) -> TableRow | None:
    """Return the first row that heads a column of queries, unless that row is only a title."""
    places = [i for i, row in enumerate(rows[:HEADER_WITHIN_ROWS]) if query_columns(row, name)]
    if not name:
        places = [place for place in places if not _is_query_in_list(rows, place)]
    if not places:
        return None
    first = rows[places[0]]
    for place in places[1:]:
        row, between = rows[place], rows[places[0] + 1 : place]
        # "Keywords" above "keyword"
        is_title = first.filled == 1 and not between and normalize("".join(first.cells))[-1:] == "s"
        # "Keyword,heat pump" above "Keyword,Volume,Difficulty"
        is_wider = row.filled > first.filled and not any(r.has_number for r in [*between, row])
        if is_title or (is_wider and _mostly_split(rows[place + 1 :])):
            return row
    return first


def _is_query_in_list(rows: Sequence[TableRow], place: int) -> bool:
    """Return True for the query `keyword` in a list. A title above a header has a capital."""
    if not place or rows[place].number != rows[place - 1].number + 1:
        return False
    return all(r.filled == 1 and "".join(r.cells).islower() for r in rows[place - 1 : place + 1])


def _mostly_split(rows: Sequence[TableRow]) -> bool:
    return 2 * sum(len(row.cells) > 1 for row in rows) > len(rows)


def first_full_row(rows: Sequence[TableRow]) -> TableRow:
    """Return the row that a table starts with, below any titles."""
    counts = [row.filled for row in rows]
    usual = mode([count for count in counts if count > 1] or [1])
    # A header may leave the first cell blank, above row numbers.
    return next(row for row in rows if row.filled + (usual > 2 and not row.cell(0)) >= usual)


def quotable(cell: str) -> str:
    """Return a cell for a message. Cut short, a key in it would escape redaction."""
    return start if safe_to_quote(start := clip(cell, 40)) else "…"


def unknown_column(file: str, row: TableRow, column: str | None) -> WsearchError:
    """Return the error for a table whose column of queries is not known, listing the columns."""
    columns = f"Its columns, on line {row.number}: {_columns_of(row)}."
    hint = Message("Choose one by name or number, with ", Option("column"), ". ", WHOLE_LINES_HINT)
    return WsearchError("usage", f"{file} has no column {_wanted(column)}. {columns}", hint)


def unknown_sheet(file: str, first_rows: dict[str, TableRow], column: str | None) -> WsearchError:
    """Return the error for a workbook in which any sheet could hold the queries."""
    sheets = [f"'{quotable(title)}': {_columns_of(row)}" for title, row in first_rows.items()]
    columns = f"Its sheets and their columns: {short_list(sheets, '; ')}."
    hint = Message(
        "Choose by name or number, with ", Option("sheet"), " and ", Option("column"), "."
    )
    return WsearchError("usage", f"{file} has no column {_wanted(column)}. {columns}", hint)


def short_list(names: Sequence[str], separator: str = ", ") -> str:
    return separator.join([*names[:_MOST_LISTED], "…"] if len(names) > _MOST_LISTED else names)


def _wanted(column: str | None) -> str:
    return f"'{quotable(column)}'" if column else "headed query or keyword"


def _columns_of(row: TableRow) -> str:
    numbered = enumerate(row.cells, 1)
    return short_list([f"{number} {quotable(cell)}" for number, cell in numbered if cell])
