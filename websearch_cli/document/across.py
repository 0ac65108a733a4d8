"""Ranking the passages of several documents together, by page or by section."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from ..models.document import Document
from ..models.responses import Notice
from ..models.selection import Passages, Selection
from ..text import one_line
from .excerpt.builder import ExcerptBuilder
from .excerpt.labels import body
from .index import DID_NOT_FIT, Check, DocumentIndex, Span
from .query.answer import Passage, answer
from .query.matching import Scanner
from .query.notices import absent_notices, match_notices, weak_notice
from .query.passages import Piece
from .query.terms import parse_query
from .query.words import words_of

# Each page's best passage comes no later than this, so that one page cannot crowd out the others.
_LATEST_FIRST_RANK = 10
_OPENING_CHARS = 300
_DEFINITION_CHUNKS = 3
_PAGES_READ = "the main text of any page read"


class Section(NamedTuple):
    """A section that matches a query."""

    # The number of its document.
    document: int
    anchor: str | None
    # Empty before the first heading.
    title: str
    # Its best passage, on one line.
    snippet: str
    # 1 for the best.
    score: float
    selection: Selection


class RankedSections(NamedTuple):
    sections: list[Section]
    # The query's significant words that no document holds.
    absent: list[str]
    is_weak: bool

    def notices(self, *, has_also: bool = False) -> list[Notice]:
        weak = (
            [weak_notice("the query", has_also=has_also)] if self.is_weak and self.sections else []
        )
        return [*absent_notices(self.absent, _PAGES_READ), *weak]


def scan(document: Document, wordings: Iterable[str], check: Check = lambda: None) -> Scanner:
    """Find the words in one document. It needs no other, so it can run while they download."""
    doc = DocumentIndex(document)
    scanner = Scanner(doc, [doc.whole], check)
    for wording in wordings:
        for term in parse_query(wording):
            scanner.scan(term)
    return scanner


def rank_pages(
    named: Mapping[str, Scanner], query: str, also: Sequence[str] = ()
) -> tuple[list[Selection], list[Notice]]:
    """Each scanned page's passages. One with no match gives its opening.

    A page that repeats an earlier one refers to it by its name.
    """
    if not named:
        return [], []
    names, scanners = list(named), list(named.values())
    found = answer(scanners, [query], also)
    matched = {passage.source for passage in found.passages}
    ranked = list(enumerate(found.passages))
    for source, scanner in enumerate(scanners):
        if source not in matched:
            ranked += [(2 * _LATEST_FIRST_RANK, each) for each in _opening(scanner.doc, source)]
    builders = [ExcerptBuilder(scanner.doc, links=False) for scanner in scanners]
    originals = _originals(scanners, [passage for _, passage in ranked])
    repeats: dict[int, int] = {}
    for (rank, passage), original in zip(ranked, originals, strict=True):
        if original == passage.source:
            _add(builders[passage.source], passage, rank, is_match=original in matched)
        else:
            repeats.setdefault(passage.source, original)
    selections = []
    for source, builder in enumerate(builders):
        note = "[Without what it repeats of {}.]\n\n" if builder.steps else "[It repeats {}.]"
        header = note.format(names[repeats[source]]) if source in repeats else ""
        selections.append(_selection(builder, header))
    notices = absent_notices([term.text for term in found.absent], _PAGES_READ)
    return selections, [*notices, *match_notices(found, "the pages", has_also=bool(also))]


def rank_sections(
    documents: Sequence[Document],
    query: str,
    also: Sequence[str] = (),
    *,
    limit: int,
    check: Check = lambda: None,
) -> RankedSections:
    """The best sections of all the documents. Their selections share a budget."""
    scanners = [scan(document, [], check) for document in documents]
    found = answer(scanners, [query], also)
    ranked = [*found.passages[:1], *_definitions(scanners, also), *found.passages[1:]]
    originals = _originals(scanners, ranked)
    passages = [p for p, source in zip(ranked, originals, strict=True) if source == p.source]
    chosen: dict[tuple[int, int | None], list[Passage]] = {}
    builders: dict[tuple[int, int | None], ExcerptBuilder] = {}
    for rank, passage in enumerate(passages):
        doc = scanners[passage.source].doc
        key = (passage.source, _section_of(doc, passage.piece.span.block))
        if key not in chosen and len(chosen) < limit:
            chosen[key], builders[key] = [], ExcerptBuilder(doc, links=False)
        if key in chosen:
            chosen[key].append(passage)
        # A section that did not make the list goes with the best one of its page.
        for home in [key] if key in chosen else [k for k in chosen if k[0] == passage.source][:1]:
            _add(builders[home], passage, rank, is_match=True)
    sections = []
    for (source, label), own in chosen.items():
        doc, selection = scanners[source].doc, _selection(builders[source, label])
        anchor = None if label is None else doc.blocks[label].anchors[0]
        title = "" if label is None else doc.blocks[label].label
        snippet = _snippet(doc, [passage.piece.span for passage in own])
        sections.append(Section(source, anchor, title, snippet, own[0].piece.worth, selection))
    is_weak = bool(found.weak or found.unanswered)
    return RankedSections(sections, [term.text for term in found.absent], is_weak)


def _definitions(scanners: Sequence[Scanner], wordings: Sequence[str]) -> Iterator[Passage]:
    """The start of the definition of each wording that is a name, however the others match."""
    for name in (wording for wording in wordings if len(wording.split()) == 1):
        best = answer(scanners, [name]).passages[:_DEFINITION_CHUNKS]
        for passage in best:
            if passage.source == best[0].source and passage.piece.group == 0:
                yield passage


def _snippet(doc: DocumentIndex, spans: Sequence[Span]) -> str:
    """The best of the spans on one line. Code reads badly there, so prose comes first."""
    index, start, end = min(spans, key=lambda span: doc.blocks[span.block].kind == "code")
    first, last = doc.blocks[index].inner or (start, end)
    return one_line(doc.visible(max(start, first), min(end, last)))


def _originals(scanners: Sequence[Scanner], passages: Sequence[Passage]) -> list[int]:
    """For each passage, the first document that has the same one under the same label."""
    keys, first = [], dict[tuple[str, ...], int]()
    for source, piece, _ in passages:
        doc, span = scanners[source].doc, piece.span
        owner = doc.owner(span.block)
        label = "" if owner is None else doc.blocks[owner].label.lstrip("0123456789. ")
        keys.append((label, *words_of(doc.visible(span.start, span.end))))
        first[keys[-1]] = min(first.get(keys[-1], source), source)
    return [first[key] for key in keys]


def _section_of(doc: DocumentIndex, index: int) -> int | None:
    """The nearest heading, term or post that has text under it and that a link can lead to."""
    for each in (index, *doc.ancestors(index)):
        block = doc.blocks[each]
        has_text = block.kind != "term" or doc.has_children(doc.last_alias(each))
        if block.kind in ("heading", "term", "post") and block.anchors and has_text:
            return each
    return None


def _add(builder: ExcerptBuilder, passage: Passage, rank: int, *, is_match: bool) -> None:
    if is_match and not builder.steps:
        rank = min(rank, _LATEST_FIRST_RANK)
    for spans in passage.steps:
        builder.add(spans, rank, passage.piece.group)


def _opening(doc: DocumentIndex, source: int) -> Iterator[Passage]:
    """The start of a page in which nothing matches."""
    blocks = range(min(len(doc.blocks), 20))
    spans = (span for index in blocks for span in body(doc, index, len(doc.text)))
    length = 0
    for span in dict.fromkeys(islice(spans, 8)):
        if length < _OPENING_CHARS:
            yield Passage(source, Piece(0.0, span), [[span]])
        length += span.end - span.start


def _selection(builder: ExcerptBuilder, header: str = "") -> Selection:
    placeholder = DID_NOT_FIT if builder.steps else ""
    passages = Passages(tuple(builder.steps), header, placeholder=placeholder)
    return Selection(builder.doc.document, passages)
