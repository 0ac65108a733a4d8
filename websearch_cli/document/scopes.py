"""The stretches of a document that a view's sections, fragment and offset leave."""

from collections.abc import Iterable
from typing import NamedTuple

from ..errors import WsearchError
from ..messages import Advice, Message, Option, Part
from ..models.responses import Notice
from ..models.selection import Scope, View
from ..text import clip, one_line
from .index import DocumentIndex
from .sections import Target, at_anchor, by_name, section_hint, unknown_section

_MOST_NAMED = 8


class Scoped(NamedTuple):
    # In page order, and never empty.
    scopes: tuple[Scope, ...]
    notices: list[Notice]
    # Where the page goes on after the definition that a fragment names.
    next_offset: int | None = None


def scopes_for(doc: DocumentIndex, view: View) -> Scoped:
    scoped = _sections(doc, view) if view.section else _fragment(doc, view)
    if not view.offset:
        return scoped
    start, end = scoped.scopes[0].start, scoped.scopes[-1].end
    if view.offset >= end:
        whole, part = f"page, which has {end} characters", f"section, which ends at {end}"
        where = whole if end == doc.whole.end else part
        message = f"The offset {view.offset} is past the end of the {where}."
        raise WsearchError("usage", message, "Use the next_offset of an earlier fetch.")
    if view.offset < start:
        message = f"The offset {view.offset} is before the section, which starts at {start}."
        raise WsearchError("usage", message, "Offsets count from the top of the page.")
    rest = (Scope(max(s.start, view.offset), s.end) for s in scoped.scopes if s.end > view.offset)
    return Scoped(tuple(rest), scoped.notices)


def _fragment(doc: DocumentIndex, view: View) -> Scoped:
    # What follows :~: asks a browser to highlight some text.
    fragment = (view.fragment or "").partition(":~:")[0]
    is_search = bool(view.query or view.find)
    if not (target := at_anchor(doc, fragment) if fragment else None):
        if fragment.lower() in ("", "top"):
            return Scoped((doc.whole,), [])
        outcome = "all of it was searched" if is_search else "it is shown from the top"
        message = f"The page has no section #{clip(one_line(fragment), 80)}; {outcome}. "
        return Scoped((doc.whole,), [Notice("fragment", message + section_hint(doc, fragment))])
    (scope,) = target.scopes
    if is_search or view.outline or target.kind == "lines":
        return Scoped((scope,), [])
    if view.offset:
        return Scoped((doc.whole,), [])
    if target.kind == "definition":
        return Scoped((scope,), [], scope.end if doc.text[scope.end :].strip() else None)
    return Scoped((Scope(scope.start, doc.whole.end),), [])


def _sections(doc: DocumentIndex, view: View) -> Scoped:
    """Every section that was found. It is an error if none was."""
    scopes, notices, errors = list[Scope](), list[Notice](), []
    for name in dict.fromkeys(view.section):
        try:
            if not (target := by_name(doc, name)):
                raise unknown_section(doc, name)
        except WsearchError as error:
            errors.append(error)
            continue
        scopes += target.scopes
        notices += target.notices
        if len(target.blocks) > 1:
            notices.append(_ambiguous(doc, target))
    if not scopes:
        message = Message(*(part for error in errors for part in (error.message, " ")))
        raise errors[0].replace(message=message)
    notices += [Notice("section_missing", Message(e.message, " ", e.hint)) for e in errors]
    return Scoped(_joined(scopes), notices)


def _joined(scopes: Iterable[Scope]) -> tuple[Scope, ...]:
    """The same text in page order, with nothing twice."""
    joined: list[Scope] = []
    for scope in sorted(scopes):
        if joined and scope.start < joined[-1].end:
            joined[-1] = Scope(joined[-1].start, max(joined[-1].end, scope.end))
        else:
            joined.append(scope)
    return tuple(joined)


def _ambiguous(doc: DocumentIndex, target: Target) -> Notice:
    first, *others = target.blocks
    paths = [doc.path(index) for index in target.blocks[: _MOST_NAMED + 1]]
    parts: list[Part] = []
    for index, path in zip(others, paths[1:], strict=False):
        block = doc.blocks[index]
        if block.anchors or (paths.count(path) == 1 and " > " in path and len(path) < 200):
            parts += [", ", Option("section", block.anchors[0] if block.anchors else path)]
        else:
            parts += [", ", Option("offset", block.start)]
    parent = doc.blocks[first].parent
    under = "" if parent is None else f", under {clip(doc.path(parent), 120)},"
    opening = f"{len(target.blocks)} sections have this title; the first{under} is shown."
    end = ", …" if len(others) > _MOST_NAMED else "."
    return Notice("section_ambiguous", Message(opening, Advice(" Others: ", *parts[1:], end)))
