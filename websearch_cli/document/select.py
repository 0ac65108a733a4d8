"""Choosing from a document what a view asks for."""

import re
from collections.abc import Sequence

from ..errors import WsearchError
from ..models.document import Document
from ..models.responses import Notice
from ..models.selection import Passages, Reading, Selection, View
from ..text import clip, one_line
from .excerpt.builder import ExcerptBuilder
from .index import Check, DocumentIndex, Scope
from .query.terms import Term

_MOST_NAMED = 8


def select(
    document: Document, view: View, *, check: Check = lambda: None
) -> tuple[Selection, list[Notice]]:
    """What the view asks for, with warnings. `check` is called often and may raise to stop."""
    query = (view.query or "").strip()
    doc, notices = DocumentIndex(document), list[Notice]()
    scope = _scope(doc, view, notices, reads_on=not (query or view.find or view.outline))
    passages = None
    if view.outline:
        from .outline import outline_of

        return Selection(document, outline_of(doc, scope)), notices
    if view.find:
        passages = _find(doc, scope, view, notices, check)
    elif query:
        passages = _query(doc, scope, view, notices, check)
    header = _table_header(doc, scope.start)
    if view.offset:
        # The parts of a page must join into it exactly, so the header goes beside this one.
        if header and not passages:
            columns = clip(header.partition("\n")[0].strip(), 300)
            notices.append(Notice("mid_table", f"This continues a table headed {columns}"))
        header = ""
    reading = Reading(scope.start, scope.end, view.links is not False, header)
    return Selection(document, passages or reading), notices


def _scope(doc: DocumentIndex, view: View, notices: list[Notice], *, reads_on: bool) -> Scope:
    """The stretch that the section, fragment and offset leave."""
    scope = Scope(0, len(doc.text))
    section = (view.section or "").strip()
    # What follows :~: asks a browser to highlight some text.
    fragment = (view.fragment or "").partition(":~:")[0]
    # A range of lines says where it ends.
    reads_on = reads_on and not re.fullmatch(r"L\d+(?:C\d+)?-L?\d+(?:C\d+)?", fragment)
    if section:
        scope = _section(doc, section, notices)
    elif fragment and not (reads_on and view.offset):
        from .sections import locate

        if target := locate(doc, fragment, by_title=False):
            scope = Scope(target.start, scope.end) if reads_on else target.scope
        elif fragment.lower() != "top":
            outcome = (
                "it is shown from the top"
                if not (view.query or view.find)
                else "all of it was searched"
            )
            message = f"The page has no section #{clip(one_line(fragment), 80)}; {outcome}."
            notices.append(Notice("fragment", f"{message} --outline lists the sections."))
    if not view.offset:
        return scope
    if view.offset >= scope.end:
        whole = f"page, which has {scope.end} characters"
        part = f"section, which ends at {scope.end}"
        where = whole if scope.end == len(doc.text) else part
        message = f"The offset {view.offset} is past the end of the {where}."
        raise WsearchError("usage", message, "Use the next_offset of an earlier fetch.")
    if view.offset < scope.start:
        message = f"The offset {view.offset} is before the section, which starts at {scope.start}."
        raise WsearchError("usage", message, "Offsets count from the top of the page.")
    return Scope(view.offset, scope.end)


def _section(doc: DocumentIndex, name: str, notices: list[Notice]) -> Scope:
    from .sections import locate, unknown_section

    if not (target := locate(doc, name, by_title=True)):
        raise unknown_section(doc, name)
    if target.others:
        places = [
            f"--section {block.anchors[0]}" if block.anchors else f"--offset {block.start}"
            for block in target.others[:_MOST_NAMED]
        ]
        count = len(target.others) + 1
        message = f"{count} sections have this title; the first is shown. Others: "
        notices.append(Notice("section_ambiguous", f"{message}{', '.join(places)}."))
    return target.scope


def _table_header(doc: DocumentIndex, start: int) -> str:
    """The header of the table whose row starts here, which the row means nothing without."""
    if not start:
        return ""
    row = doc.blocks[doc.block_at(start + 1)]
    if row.kind != "row" or row.parent is None:
        return ""
    table = doc.blocks[row.parent]
    header = doc.text[doc.line_start(table.start) : table.end].rstrip("\n")
    gap = "[…]\n" if doc.text[table.end : start].strip() else ""
    return f"{header}\n{gap}" if header.strip() else ""


def _place(doc: DocumentIndex, scope: Scope) -> str:
    return "page" if scope == (0, len(doc.text)) else "part of the page that was searched"


def _find(
    doc: DocumentIndex, scope: Scope, view: View, notices: list[Notice], check: Check
) -> Passages:
    from .find import find

    text, continued = view.find or "", bool(view.offset)
    if found := find(doc, scope, text, check, links=bool(view.links), continued=continued):
        return found
    quoted = f'"{clip(one_line(text), 60)}"'
    hint = "--query also finds other spellings"
    if doc.document.omitted:
        hint += ", and --full searches beyond the main content"
    message = f"{quoted} is not in the {_place(doc, scope)}. {hint}."
    notices.append(Notice("not_found", message))
    return Passages((), f"[{quoted} occurs 0 times]")


def _query(
    doc: DocumentIndex, scope: Scope, view: View, notices: list[Notice], check: Check
) -> Passages | None:
    from .query.answer import answer
    from .query.matching import Scanner

    found = answer([Scanner(doc, scope, check)], view.query or "")
    in_order = scope.end - scope.start <= 600 and any(b.kind == "heading" for b in doc.blocks)
    builder = ExcerptBuilder(doc, links=bool(view.links), in_page_order=in_order)
    for rank, passage in enumerate(found.passages):
        for spans in passage.steps:
            builder.add(spans, rank, passage.piece.group)
    place = _place(doc, scope)
    if found.absent:
        notices.append(Notice("terms_absent", _absent_message(doc, found.absent, place)))
    if not found.passages:
        message = f"Nothing in the {place} matches the query; it is shown unfiltered."
        notices.append(Notice("no_match", message))
    elif found.is_weak:
        message = "No passage fits the query well. Try the page's own words, or --outline."
        notices.append(Notice("weak_match", message))
    return Passages(tuple(builder.steps)) if builder.steps else None


def _absent_message(doc: DocumentIndex, absent: Sequence[Term], place: str) -> str:
    words = ", ".join(clip(term.text, 60) for term in absent[:_MOST_NAMED])
    message = f"Not in the {place}: {words}{', …' if len(absent) > _MOST_NAMED else '.'}"
    if name := next((term.text for term in absent if term.is_name), None):
        from .sections import nearest_name

        if nearest := nearest_name(doc, name):
            return f"{message} The page has {nearest}."
    return message
