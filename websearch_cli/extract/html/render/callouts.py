"""Recognising notes, warnings and other boxes, as documentation generators and forums mark them."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from turbohtml import Element

from ...build.inline import inline_of
from ..dom import HEADINGS, first_content, words_of

if TYPE_CHECKING:
    from .blocks import BlockReader

_KINDS = "note|tip|hint|important|warning|caution|danger|attention|deprecated"
_BOXES = "admonition|admonitionblock|callout|markdown-alert|notecard|starlight-aside|custom-block"
_ATTRIBUTIONS = ":is(cite, .title, [class*=-title], [class*=citation], .quoteheader):not(p *)"
_LONGEST_TITLE = 100


@lru_cache(maxsize=2048)
def callout_kind(classes: str) -> str | None:
    """The title that these classes imply, such as "Warning", if they mark a call-out."""
    if not re.search(f"{_KINDS}|{_BOXES}", classes.lower()):
        return None
    names = classes.lower().split()
    family = rf"(?:theme-)?(?:{_BOXES}|alert|notice|hint)"
    for name in names:
        if found := re.fullmatch(rf"(?:{family}[-_]+)?({_KINDS})", name):
            return found[1].capitalize()
    return "Note" if any(re.fullmatch(rf"(?:theme-)?(?:{_BOXES})", n) for n in names) else None


@lru_cache(maxsize=2048)
def is_inset(classes: str) -> bool:
    """Whether these classes name a box that is set off from the text around it."""
    names = r"(?<![a-z])(?:cards?|box|panel|well|example|sidebar)(?![a-z])"
    return bool(re.search(names, classes.lower()))


def read_callout(reader: "BlockReader", element: Element, kind: str) -> None:
    if not element.text.strip() or element.select_one("h1") or _is_inner_box(reader, element):
        reader.read_contents(element)
        return
    title = _take_title(element)
    reader.read_titled_box(element, inline_of(kind) if title is None else reader.read_line([title]))


def _is_inner_box(reader: "BlockReader", element: Element) -> bool:
    """Whether it is only the inner box of the call-out that has just begun."""
    blocks, parent = reader.tree.blocks, element.parent
    just_begun = bool(blocks) and blocks[-1].kind == "callout"
    classes = parent.attr("class") if isinstance(parent, Element) else None
    return just_begun and bool(callout_kind(classes or ""))


def take_attribution(quote: Element) -> Element | None:
    """Remove and return the line that opens a quotation in a forum, such as "Ann wrote:"."""
    node = first_content(quote.children)
    while isinstance(node, Element):
        if node.matches(_ATTRIBUTIONS) and len(node.text) < 10 * _LONGEST_TITLE:
            is_title = len(words_of(node)) <= _LONGEST_TITLE and first_content(node.next_siblings)
            return node.extract() if is_title else None
        node = first_content(node.children)
    return None


def _take_title(callout: Element) -> Element | None:
    """Remove and return the element that holds the call-out's title, if it has one."""
    node = first_content(callout.children)
    while isinstance(node, Element):
        words = words_of(node) if len(node.text) < 10 * _LONGEST_TITLE else ""
        is_marked = node.matches(f"{HEADINGS}, summary, [class*=title i], [class*=heading i]")
        is_kind = re.fullmatch(rf"(?i)(?:{_KINDS}|info)\W?", words)
        if is_kind or (is_marked and 0 < len(words) <= _LONGEST_TITLE):
            return node.extract()
        node = first_content(node.children)
    return None
