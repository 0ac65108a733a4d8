"""Ranking a site's index entries against a query: names first, then words by BM25."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple
from urllib.parse import unquote

from ...document.terms import UNSPACED, Term, parse_query
from .entries import IndexEntry

# BM25's weights for an entry's title, its address and the index's text about it.
_WEIGHTS = "4, 2, 1"
_PHRASE_WEIGHT = 0.8
# An entry that scores under this share of the best is noise.
_RELEVANT_SHARE = 0.2
_NAME_SEPARATORS = (".", "::", "#", "/")


class Ranking(NamedTuple):
    entries: list[IndexEntry]
    # The query's significant words that no entry holds.
    absent: list[str]


def rank_links(entries: Sequence[IndexEntry], query: str) -> Ranking:
    """Return the entries that match the query, best first."""
    terms, names = parse_query(query), _names_in(query)
    phrase = [Term(query, "literal", _PHRASE_WEIGHT)] if len(query.split()) > 1 else []
    scores, found = _score(entries, terms + phrase)
    least = _RELEVANT_SHARE * max(scores.values(), default=0.0)
    ranked = []
    for number, entry in enumerate(entries):
        closeness = max((_closeness(entry, name) for name in names), default=0)
        if closeness or scores[number] > least:
            ranked.append((-closeness, -scores[number], len(entry.url), number))
    is_named = any(closeness for closeness, *_ in ranked)
    significant = (term for term in terms if term.part_of is None and term.weight == 1.0)
    absent = [] if is_named else [term.text for term in significant if term not in found]
    return Ranking([entries[number] for *_, number in sorted(ranked)], absent)


def _names_in(query: str) -> list[str]:
    """Return the query as one name, and its first word that can only be code."""
    words = [word.strip("`'\"@?,").partition("(")[0] for word in query.split()]
    code = [word for word in words if re.search(r"\w[._:]++\w|[a-z][A-Z]", word)]
    return list(filter(None, {query.strip(), " ".join(words).strip(), *code[:1]}))


def _closeness(entry: IndexEntry, wanted: str) -> int:
    """Rate how well the entry's name, or else its title, is the wanted one. 0 means it is not."""
    if entry.name == wanted:
        return 4
    name = entry.name or entry.title
    lower, wanted_lower = name.lower(), wanted.lower()
    if lower == wanted_lower:
        return 3
    if lower.endswith(wanted_lower) and lower[: -len(wanted_lower)].endswith(_NAME_SEPARATORS):
        return 2 if name.endswith(wanted) else 1
    return 0


def _score(
    entries: Sequence[IndexEntry], terms: Sequence[Term]
) -> tuple[defaultdict[int, float], set[Term]]:
    """Return each entry's score by its number, and the terms that some entry holds."""
    has_unspaced = any(term.kind == "characters" for term in terms)

    def spaced(text: str) -> str:
        return re.sub(f"[{UNSPACED}]", r" \g<0> ", text) if has_unspaced else text

    rows = (
        (number, spaced(_with_parts(entry.title)), spaced(_address(entry.url)), spaced(entry.text))
        for number, entry in enumerate(entries)
    )
    scores, matched, found = defaultdict[int, float](float), defaultdict[int, float](float), set()
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(
            "CREATE VIRTUAL TABLE links USING fts5"
            "(title, address, body, content='', tokenize='porter unicode61')"
        )
        db.executemany("INSERT INTO links (rowid, title, address, body) VALUES (?, ?, ?, ?)", rows)
        for term in terms:
            phrase = '"{}"'.format(re.sub(r'["\0\ud800-\udfff]', " ", spaced(term.text)))
            hits = db.execute(f"SELECT rowid, -bm25(links, {_WEIGHTS}) FROM links(?)", (phrase,))
            for number, score in hits:
                scores[number] += term.weight * score
                matched[number] += term.weight
                found.add(term)
    # An entry with most of the terms beats one that only repeats a rare one.
    for number, weight in matched.items():
        scores[number] *= weight
    return scores, found


def _address(url: str) -> str:
    """Return the path and fragment, without the host and the file type that most entries share."""
    path = url.partition("://")[2].partition("/")[2]
    return unquote(path).replace(".html", " ")


def _with_parts(title: str) -> str:
    """Add the words inside camelCase names, so that `task group` finds TaskGroup."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title)
    return title if spaced == title else f"{title} {spaced}"
