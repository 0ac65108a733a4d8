"""Reading a post's author and date from the markup around its text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turbohtml import Element, Node, Text

from ..dom import words_of
from ..generators.table import selector_for

# Most reliable first. An editor's name or a member's joining date often precedes the right one.
_AUTHORS = (
    "[itemprop~=author] [itemprop=name]",
    selector_for("author", "[itemprop~=author], [rel~=author], .vcard .fn"),
    "[class*=username i], [class*=user-name i], [class*=user_name i], [class*=author-name i], "
    "[class*=authorname i], [class*=author_name i]",
    "a[href*='/u/'], a[href*='/user'], a[href*='/member'], a[href*='member.php'], "
    "a[href*=profile], a[href^='user?'], a[href*='/~']",
    "[class*=author i], .user, .poster, .creator, .name, cite",
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_WEEKDAY = r"\b(?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]{0,3}day|s|rs)?\b[.,]?"
_DATE = (
    rf"(?i)\b(?:\d{{4}}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.](?:\d{{4}}|\d\d\b)"
    rf"|{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}|\d\d?(?:st|nd|rd|th|\.)? \w{{3,9}}\.?,? \d{{4}}"
    r"|(?:\d+|an?) (?:second|minute|hour|day|week|month|year)s? ago|today|yesterday)"
)
_AROUND_NAME = r"(?i)^(?:posted )?by:? | (?:says|said|wrote):?$"
_OTHER_DATE = r"(?i)join|regist|since|edit|modified|updated|last (?:seen|active)"
_LONGEST_NAME = 60
_LONGEST_LINE = 200


class Field(NamedTuple):
    text: str
    source: Node


def find_author(parts: list[Element], body: Element | None) -> Field | None:
    """Return the author named in these parts of a post, outside its body."""
    for selector in _AUTHORS:
        for element in _select(parts, selector, body):
            # Beside a linked name stand the member's rank and points.
            for source in (*element.select("a")[:2], element):
                name = re.sub(_AROUND_NAME, "", words_of(source))
                # One letter is an avatar's initial.
                if 1 < len(name) <= _LONGEST_NAME and not re.search(_DATE, name):
                    return Field(name, source)
    return None


def find_date(parts: list[Element], body: Element | None) -> Field | None:
    """Return the date of posting, as the page shows it unless that lacks the year."""
    for selector in ("[itemprop~=datePublished], [itemprop~=dateCreated]", "time, relative-time"):
        for element in _select(parts, selector, body):
            if not _is_other_date(element) and (date := _date_of(element, words_of(element))):
                return Field(date, element)
    for text in _texts(parts, body):
        line = words_of(text)
        found = re.search(_DATE, line) if len(line) <= _LONGEST_LINE else None
        if found and isinstance(text.parent, Element) and not _is_other_date(text):
            return Field(_date_of(text.parent, found[0]), text)
    return None


def _date_of(element: Element, shown: str) -> str:
    if re.search(r"\d{4}", shown) and len(shown) <= _LONGEST_NAME:
        return found[0] if (found := re.search(_DATE, shown)) else shown
    holder = element.closest("[datetime], [title], [content]") or element
    for name in ("datetime", "content", "title"):
        if found := re.search(r"\d{4}-\d\d-\d\d", holder.attr(name) or ""):
            return found[0]
    return shown if 2 < len(shown) <= _LONGEST_NAME else ""


def _is_other_date(node: Node) -> bool:
    """Return True if the words just before the date say that it is not the date of posting."""
    before = node.text[:_LONGEST_LINE] if isinstance(node, Text) else ""
    before = re.sub(f"(?i){_WEEKDAY}", "", re.split(r"\d", before)[0])
    current: Node | None = node
    for _ in range(6):
        if current is None or re.search(r"[^\W\d]{3}", re.sub(f"(?i){_MONTH}", "", before)):
            break
        if current.previous_sibling is None:
            current = current.parent
        else:
            current = current.previous_sibling
            before = current.text[-_LONGEST_NAME:] + before
    # A label before another date is that date's.
    label = re.split(r"\d{4}", before)[-1]
    return bool(re.search(_OTHER_DATE, " ".join(label.split()[-3:])))


def _select(parts: list[Element], selector: str, body: Element | None) -> Iterator[Element]:
    for part in parts:
        for element in ([part] if part.matches(selector) else []) + part.select(selector):
            if not _overlaps(element, body):
                yield element


def _texts(parts: list[Element], body: Element | None) -> Iterator[Text]:
    pending: list[Node] = [*reversed(parts)]
    while pending:
        node = pending.pop()
        if isinstance(node, Text):
            if not node.data.isspace():
                yield node
        elif node != body:
            pending.extend(reversed(node.children))


def _overlaps(element: Element, body: Element | None) -> bool:
    return body is not None and (body in (element, *element.ancestors) or element in body.ancestors)
