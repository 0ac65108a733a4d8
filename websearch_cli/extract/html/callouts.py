"""Recognising notes and warnings, as documentation generators mark them."""

import re
from functools import lru_cache

from turbohtml import Element

from .dom import HEADINGS, first_content, words_of

_KINDS = "note|tip|hint|important|warning|caution|danger|attention|deprecated"
_BOXES = "admonition|admonitionblock|callout|markdown-alert|notecard|starlight-aside|custom-block"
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


def take_title(callout: Element) -> Element | None:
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
