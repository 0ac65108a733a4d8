"""Ranking a site's index entries against a query: names first, then words by BM25."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import unquote

from ...document import Term, fold, parse_query, rarity, saturation, stem, words_of
from ...document.query.prompts import questions_in
from .entries import IndexEntry, WordIndex

# What a word is worth in an entry's title, its address and the index's text about it.
_FIELD_WEIGHTS = (1.5, 0.7, 1.0)
# The share of its page's text that counts for a place in the page.
_FROM_PAGE = 0.8
# What a word is worth in a word index, whose rarity is among pages and so smaller.
_IN_PAGE = 6.0
# A long reference page holds every word, but also most answers, so its size counts for less.
_SIZE_EFFECT = 0.25
# With a plain sum, long pages that are middling for every wording would beat each one's best.
_VOTE_POWER = 3
_NAME_SEPARATORS = (".", "::", "#", "/")
# How many letters a stemmer of another language may have taken off a word, and must have left.
_LONGEST_ENDING, _SHORTEST_STEM = 3, 4

Scores = defaultdict[int, float]


class Ranking(NamedTuple):
    # The entries that match at all, best first.
    entries: list[IndexEntry]
    scores: list[float]
    # The query's significant words that no entry holds.
    absent: list[str]
    # How many of the first entries are named by the query.
    named: int


def rank_entries(
    entries: Sequence[IndexEntry],
    query: str,
    also: Sequence[str] = (),
    words: WordIndex | None = None,
) -> Ranking:
    """Each wording has one vote, so that one that misses the mark cannot drown the others."""
    scorer, votes = _Scorer(entries, words), Scores(float)
    for wording in (*questions_in(query), *also):
        scores = scorer.scores(parse_query(wording))
        best = max(scores.values(), default=1.0)
        for number, score in scores.items():
            votes[number] += (score / best) ** _VOTE_POWER
    total = Scores(float, {number: vote ** (1 / _VOTE_POWER) for number, vote in votes.items()})
    closeness = named_entries(entries, query)
    significant = (term for term in parse_query(query) if term.is_significant)
    absent = [] if closeness else [t.text for t in significant if not scorer.holds(t)]
    # rustdoc lists types, but not their methods.
    if not closeness and (method := re.search(r"(?<![\w:])([\w:]+)::\w", query)):
        closeness = named_entries(entries, method[1])
    order = sorted(
        total.keys() | closeness.keys(),
        key=lambda n: (-closeness.get(n, 0), -total[n], len(entries[n].url), n),
    )
    return Ranking([entries[n] for n in order], [total[n] for n in order], absent, len(closeness))


class _Scorer:
    def __init__(self, entries: Sequence[IndexEntry], words: WordIndex | None) -> None:
        self._entries, self._words = entries, words
        self._fields = (
            _Field([entry.title for entry in entries]),
            _Field(["" if entry.name else _address(entry.url) for entry in entries]),
            _Field([entry.text for entry in entries]),
        )
        self._in_entries: dict[Term, Scores] = {}

    def holds(self, term: Term) -> bool:
        return bool(self._entry_values(term) or self._page_values(term))

    def scores(self, terms: Sequence[Term]) -> Scores:
        scores, matched, of_pages = Scores(float), Scores(float), defaultdict[str, float](float)
        whole = sum(term.weight for term in terms)
        for term in terms:
            for number, value in self._entry_values(term).items():
                scores[number] += term.weight * value
                matched[number] += term.weight / whole
            for page, value in self._page_values(term).items():
                of_pages[page] += term.weight * value
        # An entry with most of the terms beats one that only repeats a rare one.
        for number, share in matched.items():
            scores[number] *= share**0.5
        if self._words:
            for number in scores:
                page, _, fragment = self._entries[number].url.partition("#")
                scores[number] += _FROM_PAGE * of_pages.get(page, 0.0) if fragment else 0.0
            for number, entry in enumerate(self._entries):
                if entry.url in of_pages:
                    scores[number] += of_pages[entry.url]
        return scores

    def _entry_values(self, term: Term) -> Scores:
        if term not in self._in_entries:
            values = self._in_entries[term] = Scores(float)
            for field, weight in zip(self._fields, _FIELD_WEIGHTS, strict=True):
                for number, count in field.counts(term).items():
                    values[number] += weight * saturation(count, field.relative_length(number))
            worth = rarity(len(values), len(self._entries))
            for number in values:
                values[number] *= worth
        return self._in_entries[term]

    def _page_values(self, term: Term) -> dict[str, float]:
        if not self._words or term.kind == "phrase":
            return {}
        pages, sizes, _ = self._words
        holding = _pages_holding(self._words, term)
        worth, usual = rarity(len(holding), len(pages)), max(sum(sizes) / len(pages), 1)
        return {
            pages[n]: worth * _IN_PAGE * saturation(1, (sizes[n] / usual) ** _SIZE_EFFECT)
            for n in holding
        }


class _Field:
    """One text of every entry, joined, so that a pattern scans them all in one go."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._text = "\0" + "\0".join(texts)
        self._folded = fold(self._text)
        self._starts = list(accumulate((len(text) + 1 for text in texts), initial=1))
        self._usual_length = len(self._text) / max(sum(map(bool, texts)), 1)

    def relative_length(self, number: int) -> float:
        return (self._starts[number + 1] - self._starts[number]) / self._usual_length

    def counts(self, term: Term) -> Counter[int]:
        """How often each entry, by its number, holds the term."""
        return Counter(bisect_right(self._starts, place) - 1 for place in self._places(term))

    def _places(self, term: Term) -> Iterator[int]:
        wanted = fold(term.text)
        parts = words_of(wanted)
        if term.kind == "characters" or not parts:
            yield from (found.start() for found in re.finditer(re.escape(wanted), self._folded))
        elif term.kind == "word":
            yield from self._forms(wanted)
        else:
            pattern = r"(?:[^\w\0]|_){0,3}".join(map(re.escape, parts)) + r"(?![^\W_])"
            places = (found.start() for found in re.finditer(pattern, self._folded))
            yield from filter(self._starts_word, places)

    def _forms(self, word: str) -> Iterator[int]:
        """Yield the places of the word's forms, also inside a name such as TaskGroup."""
        root = stem(word)
        # A stem may end in letters that its forms lack: copy gives copi.
        start = next(root[:end] for end in range(len(root), -1, -1) if word.startswith(root[:end]))
        first_part = re.compile(r".[a-z]*")
        for found in re.finditer(re.escape(start) + r"[^\W_]*", self._folded):
            if self._starts_word(place := found.start()):
                part = first_part.match(self._text, place)
                if stem(found[0]) == root or (part and stem(part[0].lower()) == root):
                    yield place

    def _starts_word(self, place: int) -> bool:
        before = self._text[place - 1]
        # Chinese and Japanese put no space before a Latin word.
        is_apart = not before.isalnum() or before >= "\u0e00"
        return is_apart or (before.islower() and self._text[place].isupper())


def _pages_holding(index: WordIndex, term: Term) -> set[int]:
    """Return the numbers of the pages that hold every word of the term."""
    holding: set[int] | None = None
    for word in re.findall(r"\w+", term.text.lower()):
        if term.kind == "characters":
            keys = [key for key in index.words if word in key]
        else:
            keys = _keys_of(word, index)
        listed = ",".join(index.words[key] for key in keys).split(",")
        own = {int(n) for n in listed if 0 < len(n) < 10 and int(n) < len(index.pages)}
        holding = own if holding is None else holding & own
    return holding or set()


def _keys_of(word: str, index: WordIndex) -> list[str]:
    """Return the word's forms in the index, whose stemmer varies by version and language."""
    root = stem(word)
    # Porter's stemmer, unlike its successor, ends "key" and "array" in i.
    if keys := {word, fold(word), root, re.sub("y$", "i", root)} & index.words.keys():
        return list(keys)
    shortest = max(len(root) - _LONGEST_ENDING, _SHORTEST_STEM)
    lengths = range(len(word) - 1, shortest - 1, -1)
    # The German stemmer, for one, takes the accents off.
    starts = (form[:length] for length in lengths for form in (word, fold(word)))
    return [start for start in starts if start in index.words][:1]


def named_entries(entries: Sequence[IndexEntry], query: str) -> dict[int, int]:
    """Return how closely the query names each entry that it names at all."""
    words = [word.strip("`'\"@?,").partition("(")[0] for word in query.split()]
    code = [word for word in words if re.search(r"\w[._:]++\w|[a-z][A-Z]", word)]
    # "queryset filter" is QuerySet.filter too.
    spellings = {query.strip(), " ".join(words).strip(), ".".join(words), *code[:1]}
    names = list(filter(None, spellings))
    endings = tuple(name.lower() for name in names)
    return {
        number: closeness
        for number, entry in enumerate(entries)
        if (entry.name or entry.title).lower().endswith(endings)
        and (closeness := max(_closeness(entry, name) for name in names))
    }


def _closeness(entry: IndexEntry, wanted: str) -> int:
    """Rate how well the entry's name, or else its title, is the wanted one. 0 means it is not."""
    if entry.name == wanted:
        return 4
    name = entry.name or entry.title
    lower, wanted_lower = name.lower(), wanted.lower()
    if lower == wanted_lower:
        return 3
    if lower.endswith(wanted_lower) and lower[: -len(wanted_lower)].endswith(_NAME_SEPARATORS):
        return 2 if entry.name.endswith(wanted) else 1
    return 0


def _address(url: str) -> str:
    """Return the path and fragment, without the host and the file type that most entries share."""
    path = url.partition("://")[2].partition("/")[2]
    return unquote(path).replace(".html", " ")
