"""Ranking the passages of several documents together, by page or by section."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from ..messages import Advice, Message, Option
from ..models.document import Document
from ..models.responses import Notice
from ..models.selection import Passages, Selection
from ..text import one_line
from .excerpt.builder import ExcerptBuilder
from .index import Check, DocumentIndex, Scope
from .query.answer import Passage, answer
from .query.matching import Scanner
from .query.passages import body

# Each page's best passage comes no later than this, so that one page cannot crowd out the others.
_LATEST_FIRST_RANK = 10


class Section(NamedTuple):
    """A section that matches a query."""

    # The number of its document.
    document: int
    anchor: str | None
    # Empty before the first heading.
    title: str
    # Its best passage, on one line.
    snippet: str
    score: float
    selection: Selection


class RankedSections(NamedTuple):
    sections: list[Section]
    # The query's significant words that no document holds.
    absent: list[str]
    is_weak: bool

    def notices(self) -> list[Notice]:
        notices = []
        if self.absent:
            notices.append(Notice("terms_absent", f"In no page read: {', '.join(self.absent)}."))
        if self.is_weak and self.sections:
            advice = Advice(" Give other wordings with ", Option("also"), ".")
            notices.append(Notice("weak_match", Message("No passage holds most of it.", advice)))
        return notices


def select_across(
    documents: Sequence[Document],
    query: str,
    also: Sequence[str] = (),
    *,
    check: Check = lambda: None,
) -> list[Selection]:
    """Each document's passages, ranked together. One with no match gives its opening."""
    scanners = [_scanner(document, check) for document in documents]
    builders = [ExcerptBuilder(scanner.doc, links=False) for scanner in scanners]
    for rank, passage in enumerate(answer(scanners, query, also).passages):
        _add(builders[passage.source], passage, rank)
    for builder in builders:
        if not builder.steps:
            _add_opening(builder)
    return list(map(_selection, builders))


def rank_sections(
    documents: Sequence[Document],
    query: str,
    also: Sequence[str] = (),
    *,
    limit: int,
    check: Check = lambda: None,
) -> RankedSections:
    """The best sections of all the documents. Their selections share a budget."""
    scanners = [_scanner(document, check) for document in documents]
    found = answer(scanners, query, also)
    best: dict[tuple[int, int | None], Passage] = {}
    builders: dict[tuple[int, int | None], ExcerptBuilder] = {}
    for rank, passage in enumerate(found.passages):
        doc = scanners[passage.source].doc
        key = (passage.source, _section_of(doc, passage.piece.span.block))
        if key not in best and len(best) < limit:
            best[key], builders[key] = passage, ExcerptBuilder(doc, links=False)
        # A section that did not make the list goes with the best one of its page.
        for home in [key] if key in best else [k for k in best if k[0] == passage.source][:1]:
            _add(builders[home], passage, rank)
    sections = []
    for (source, label), passage in best.items():
        doc, span = scanners[source].doc, passage.piece.span
        anchor = None if label is None else doc.blocks[label].anchors[0]
        title = "" if label is None else doc.blocks[label].label
        snippet = one_line(doc.visible(span.start, span.end))
        selection = _selection(builders[source, label])
        sections.append(Section(source, anchor, title, snippet, passage.piece.worth, selection))
    return RankedSections(sections, [term.text for term in found.absent], found.is_weak)


def _scanner(document: Document, check: Check) -> Scanner:
    return Scanner(DocumentIndex(document), Scope(0, len(document.text)), check)


def _section_of(doc: DocumentIndex, index: int) -> int | None:
    """The nearest heading, term or post that a link can lead to."""
    for each in (index, *doc.ancestors(index)):
        if doc.blocks[each].kind in ("heading", "term", "post") and doc.blocks[each].anchors:
            return each
    return None


def _add(builder: ExcerptBuilder, passage: Passage, rank: int) -> None:
    rank = rank if builder.steps else min(rank, _LATEST_FIRST_RANK)
    for spans in passage.steps:
        builder.add(spans, rank, passage.piece.group)


def _add_opening(builder: ExcerptBuilder) -> None:
    """Add the start of a page in which nothing matches, after the best real matches."""
    doc = builder.doc
    blocks = range(min(len(doc.blocks), 20))
    spans = (span for index in blocks for span in body(doc, index, len(doc.text)))
    for span in islice(spans, 8):
        if sum(step.size for step in builder.steps) < 300:
            builder.add([span], 2 * _LATEST_FIRST_RANK)


def _selection(builder: ExcerptBuilder) -> Selection:
    return Selection(builder.doc.document, Passages(tuple(builder.steps)))
