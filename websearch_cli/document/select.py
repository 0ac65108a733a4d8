"""Choosing from a document what a view asks for."""

from collections.abc import Callable, Sequence

from ..messages import Advice, Message, Option
from ..models.document import Document
from ..models.responses import Notice
from ..models.selection import Passages, Reading, Scope, Selection, View
from ..text import clip
from .excerpt.builder import ExcerptBuilder
from .index import DID_NOT_FIT, GAP, Check, DocumentIndex, page_mark
from .outline import outline_of, overview
from .scopes import Scoped, scopes_for

# So little is read at a glance. Putting its definition first would only repeat headings.
_SHORT_CHARS = 600
_BEYOND_MAIN = "The main content lacks some of it, so all of the page's text was searched."

Chosen = tuple[Selection, list[Notice]]


def select(
    document: Document,
    view: View,
    *,
    check: Check = lambda: None,
    load_full: Callable[[], Document | None] = lambda: None,
) -> Chosen:
    """What the view asks for, with warnings.

    `check` is called often and may raise to stop. `load_full` gives all of the page's visible
    text, which is searched before anything is said to be absent from its main content.
    """
    doc = DocumentIndex(document)
    view = view._replace(query=_given(view.query), section=_given(view.section))
    if view.find:
        return _find(doc, view, check, load_full)
    if view.query:
        from .query.prompts import questions_in

        if any(map(questions_in, view.query)):
            return _query(doc, view, check, load_full)
        view = view._replace(query=())
    scoped = scopes_for(doc, view)
    if view.outline:
        return Selection(document, outline_of(doc, scoped.scopes)), scoped.notices
    return _read(doc, view, scoped)


def _given(texts: Sequence[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, texts)))


def _read(doc: DocumentIndex, view: View, scoped: Scoped) -> Chosen:
    start = scoped.scopes[0].start
    header, notices = _table_header(doc, start), scoped.notices
    if view.offset and header:
        # The parts of a page must join into it exactly, so the header goes beside this one.
        columns = clip(header.partition("\n")[0].strip(), 300)
        notices.append(Notice("mid_table", f"This continues a table headed {columns}"))
    if start and start not in doc.document.pages and (page := page_mark(doc.document, start)):
        header = f"{GAP}{page}\n\n{header}"
    reading = Reading(
        scoped.scopes,
        links=view.links is not False,
        header="" if view.offset else header,
        shares_budget=len(view.section) > 1 and not view.offset,
        next_offset=scoped.next_offset,
    )
    return Selection(doc.document, reading), notices


def _table_header(doc: DocumentIndex, start: int) -> str:
    """The header of the table whose row starts here, which the row means nothing without."""
    if not start:
        return ""
    row = doc.blocks[doc.block_at(start + 1)]
    if row.kind != "row" or row.parent is None:
        return ""
    table = doc.blocks[row.parent]
    header = doc.text[doc.line_start(table.start) : table.end].rstrip("\n")
    gap = f"{GAP}\n" if doc.text[table.end : start].strip() else ""
    return f"{header}\n{gap}" if header.strip() else ""


def _place(doc: DocumentIndex, scopes: Sequence[Scope]) -> str:
    return "the page" if scopes == (doc.whole,) else "the part of the page that was searched"


def _find(
    doc: DocumentIndex, view: View, check: Check, load_full: Callable[[], Document | None]
) -> Chosen:
    from .find import absent_texts, find
    from .query.notices import quoted

    texts, notices = tuple(dict.fromkeys(view.find)), []
    # Decided without the offset, which must mean the same place in each part of the list.
    is_whole = scopes_for(doc, view._replace(offset=None)).scopes == (doc.whole,)
    if is_whole and (absent := absent_texts(doc, texts)) and (full := load_full()):  # noqa: SIM102
        if absent_texts(everything := DocumentIndex(full), absent) != absent:
            doc, view = everything, view._replace(section=(), fragment=None)
            notices.append(Notice("beyond_main", _BEYOND_MAIN))
    scopes, scope_notices, _ = scopes_for(doc, view)
    links, continued = bool(view.links), bool(view.offset)
    passages, absent = find(doc, scopes, texts, check, links=links, continued=continued)
    if absent:
        advice = Advice(" ", Option("query"), " also finds other spellings.")
        verb = "is" if len(absent) == 1 else "are"
        message = Message(quoted(absent), f" {verb} not in {_place(doc, scopes)}.", advice)
        notices.append(Notice("not_found", message))
    return Selection(doc.document, passages), [*scope_notices, *notices]


def _query(
    doc: DocumentIndex, view: View, check: Check, load_full: Callable[[], Document | None]
) -> Chosen:
    from .query.answer import absent_terms, answer
    from .query.matching import Scanner
    from .query.notices import absent_notices, match_notices
    from .sections import nearest_name

    scopes, notices, _ = scopes_for(doc, view)
    found = answer([Scanner(doc, scopes, check)], view.query, view.also)
    place = _place(doc, scopes)
    if scopes == (doc.whole,) and (found.absent or found.unanswered) and (full := load_full()):
        everything = DocumentIndex(full)
        scanners = [Scanner(everything, (everything.whole,), check)]
        absent = absent_terms(scanners, found.absent)
        elsewhere = [term for term in found.absent if term not in absent]
        # A menu that holds one plain word is no reason to give up a good match.
        is_poor = found.weak or found.unanswered or any(term.is_name for term in elsewhere)
        if is_poor and (elsewhere or not found.absent):
            if (wider := answer(scanners, view.query, view.also)).passages:
                doc, scopes, found = everything, (everything.whole,), wider
                notices.append(Notice("beyond_main", _BEYOND_MAIN))
        else:
            found = found._replace(absent=absent)
    nearest = next((nearest_name(doc, term.text) for term in found.absent if term.is_name), None)
    if found.passages or nearest:  # Otherwise no_match says it all.
        notices += absent_notices([term.text for term in found.absent], place, nearest)
    notices += match_notices(found, place, has_also=bool(view.also))
    if not found.passages:
        return Selection(doc.document, overview(doc, scopes)), notices
    is_short = sum(end - start for start, end in scopes) <= _SHORT_CHARS
    in_page_order = is_short and any(block.kind == "heading" for block in doc.blocks)
    builder = ExcerptBuilder(doc, links=bool(view.links), in_page_order=in_page_order)
    for rank, passage in enumerate(found.passages):
        check()
        for spans in passage.steps:
            builder.add(spans, rank, passage.piece.group)
    return Selection(doc.document, Passages(tuple(builder.steps), placeholder=DID_NOT_FIT)), notices
