"""Splitting pages into passages and ranking them against a query with SQLite's FTS5."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import pairwise
from math import log

from ..models.passages import Document, Passage
from .document import cut_point, fence_at, find_fences, headings, unlinked

_PROSE_CHARS = 500
_CODE_CHARS = 1500
_MOST_PASSAGES = 40
_MOST_TERMS = 64
# Past the first few, a passage scoring under this share of the best is noise.
_ALWAYS_KEPT = 12
_RELEVANT_SHARE = 0.3
# The example or the next sentence often holds the answer without holding the query's words.
_NEIGHBOUR_SHARE = 0.2
_HEADING_WEIGHT = 0.5
_STOP_WORDS = (
    "a an and are as at be been by can could did do does for from had has have how i in is it its "
    "me my of on or should that the their there these this to was were what when where which who "
    "why will with would you your"
)
# Scripts written without spaces: each character is a token, and neighbours form the terms.
_UNSPACED = r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"


def rank_passages(documents: Sequence[Document], query: str) -> list[Document]:
    """The documents with their relevant passages, ranked across all of them."""
    documents = list(map(_without_links, documents))
    found = [(n, passage) for n, doc in enumerate(documents) for passage in _split(doc)]
    scores = _score(
        [(" ".join(p.headings), documents[n].text[p.start : p.end]) for n, p in found], query
    )
    blended = dict(scores)
    for index, score in scores.items():
        for near in (index - 1, index + 1):
            if 0 <= near < len(found) and _same_section(found[near], found[index]):
                blended[near] = blended.get(near, 0.0) + _NEIGHBOUR_SHARE * score
    order = sorted(blended, key=lambda index: (-blended[index], index))
    chosen: list[list[Passage]] = [[] for _ in documents]
    for rank, index in enumerate(order):
        number, passage = found[index]
        relevant = rank < _MOST_PASSAGES and blended[index] >= _RELEVANT_SHARE * blended[order[0]]
        if relevant or rank < _ALWAYS_KEPT or not chosen[number]:
            chosen[number].append(passage._replace(rank=rank))
    return [
        doc._replace(passages=tuple(sorted(own)))
        for doc, own in zip(documents, chosen, strict=True)
    ]


def opening(document: Document) -> Document:
    """A page with no matching passage is shown by its start, after every real match."""
    first = next(_split(document), None)
    return document._replace(passages=(first._replace(rank=1 << 30),) if first else ())


def _without_links(document: Document) -> Document:
    """Link targets would match the query and use up the budget without answering anything."""
    if not document.is_markdown:
        return document
    text = unlinked(document.text, document.fences)
    start = len(unlinked(document.text[: document.start], document.fences))
    return document._replace(text=text, fences=find_fences(text), start=start)


def _same_section(one: tuple[int, Passage], other: tuple[int, Passage]) -> bool:
    return one[0] == other[0] and one[1].headings == other[1].headings


def _split(document: Document) -> Iterator[Passage]:
    text, path, start = document.text, dict[int, str](), 0
    # In a source file, a line that starts with # is a comment.
    for heading in [*(headings(text, document.fences) if document.is_markdown else ()), None]:
        end = heading.start if heading else len(text)
        if end > document.start:
            for span in _chunks(document, max(start, document.start), end):
                yield Passage(*span, tuple(path.values()))
        if heading:
            path = {level: line for level, line in path.items() if level < heading.level}
            path[heading.level] = text[heading.start : heading.end]
            start = heading.end + 1


def _chunks(document: Document, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Whole blocks, joined while they are short and divided when they are long."""
    text, fences = document.text, document.fences
    gaps = re.compile(r"\n[ \t]*+\n(?:[ \t]*+\n)*+").finditer(text, start, end)
    edges = [start, *(gap.end() for gap in gaps if not fence_at(fences, gap.end())), end]
    for block_start, block_end in pairwise(edges):
        if block_end - start > _PROSE_CHARS and block_start - start > _PROSE_CHARS // 5:
            yield start, block_start
            start = block_start
        while block_end - start > (size := _chunk_size(document, start)) * 1.3:
            stop = _sentence_end(document, start, size) or cut_point(document, start, size)
            yield start, stop
            start = stop
    if text[start:end].strip():
        yield start, end


def _chunk_size(document: Document, start: int) -> int:
    return _CODE_CHARS if fence_at(document.fences, start + _PROSE_CHARS) else _PROSE_CHARS


def _sentence_end(document: Document, start: int, size: int) -> int | None:
    window = document.text[start : start + size]
    found = max(map(window.rfind, (". ", "? ", "! ", "。")))
    stop = start + found + 1 + (window[found] != "。")
    usable = found > size // 3 and "\n" not in window[size // 3 :]
    return stop if usable and not fence_at(document.fences, stop) else None


def _terms(query: str) -> list[str]:
    """Words, and neighbouring words as phrases too. Search operators are left out."""
    query = re.sub(r"(?<!\S)-?(?:site|filetype|inurl):\S+", " ", query.lower())
    pairs = [f"{a} {b}" for a, b in re.findall(f"(?=({_UNSPACED})({_UNSPACED}))", query)]
    query = re.sub(f"{_UNSPACED}{{2,}}", " ", query)
    words = re.findall(r"[^\W_]+", query)
    stop_words = set(_STOP_WORDS.split())
    telling = [word for word in words if word not in stop_words] or words
    pairs += [" ".join(pair) for pair in pairwise(words) if stop_words.isdisjoint(pair)]
    # People type utf8 and http2 for UTF-8 and HTTP/2.
    pairs += [" ".join(parts) for parts in re.findall(r"\b([a-z]{2,20})(\d+)\b", query)]
    return list(dict.fromkeys([*telling, *pairs]))[:_MOST_TERMS]


def _score(rows: Sequence[tuple[str, str]], query: str) -> dict[int, float]:
    if not (terms := _terms(query)):
        return {}
    unspaced = not query.isascii() and re.search(_UNSPACED, query)

    def indexed(text: str) -> str:
        return re.sub(_UNSPACED, r" \g<0> ", text) if unspaced else text

    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(
            "CREATE VIRTUAL TABLE p USING fts5"
            "(heading, body, content='', tokenize='porter unicode61')"
        )
        db.executemany(
            "INSERT INTO p (rowid, heading, body) VALUES (?, ?, ?)",
            (
                (index, indexed(heading), indexed(body))
                for index, (heading, body) in enumerate(rows)
            ),
        )
        scores: defaultdict[int, float] = defaultdict(float)
        for term in terms:
            ask = f"SELECT rowid, -bm25(p, {_HEADING_WEIGHT}, 1) FROM p(?)"
            hits = db.execute(ask, (f'"{term}"',)).fetchall()
            # FTS5 gives no weight to a term in half of the rows, and on one page that is its very
            # subject. Trade that weight for Lucene's, which stays positive.
            odds = (len(rows) - len(hits) + 0.5) / (len(hits) + 0.5)
            correction = log(1 + odds) / max(log(odds), 1e-6)
            for index, score in hits:
                scores[index] += score * correction
        return scores
