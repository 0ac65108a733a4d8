"""Boilerplate that declares itself, by HTML's landmarks and the class names that sites share."""

import re
from functools import lru_cache

from ..dom import HEADING_TAGS
from .posts import POST_BODY
from .segments import Box, SegmentedPage

_LANDMARK_TAGS = frozenset(("nav", "aside", "footer", "menu", "header", "button", "dialog"))
_LANDMARK_ROLES = frozenset(
    "navigation banner contentinfo complementary search dialog alertdialog menu toolbar "  # noqa: SIM905
    "tooltip".split()
)
# Whole words of a class or id, which are split at `-`, `_` and capitals.
_NAMES = (
    r"\b(?:nav|navigation|navbox|navheader|\w*(?:navbar|menu|footer)|breadcrumbs?|crumbs|sidebar"
    r"|sphinxsidebar|toc|table of contents|masthead|pagination|pager|paging|toolbar|dropdown|modal"
    r"|popup|popover|cookies?|consent|newsletter|subscribe|signup|login|share|sharing|social|skip"
    r"|related|recommended|promo|cta|ads?|advert\w*|sponsor\w*|feedback|catlinks|noprint"
    # Around each post in a forum.
    r"|avatar|user (?:info|details|card|profile)|userinfo|postprofile|postleft|postfoot|postlinks"
    r"|(?:post|message|forum|user) ?signature|votes?|voting|votecell|reactions?|likes"
    r"|(?:post|comment|message|page|topic) (?:actions|controls)|author bio|taglist|post tags)\b"
)
# Tailwind's `[&_nav]:p-2`, and `has-sidebar` or `tag-cookies`, do not say what an element is.
_NOT_A_NAME = r"[:\[(]|^(?:has|with|no|tag|category)-"
_CALLOUT = r"note|tip|warning|caution|admonition|callout|starlight-aside|quote|onebox|topic|alert"
# The id of a section or a heading is its author's own word.
_NAMED_BY_ID = ("div", "ul", "details")
_ALWAYS_TEXT = HEADING_TAGS | {"pre", "dt", "dd", "tr", "th", "summary"}
# A box with this much of the page's text is the content, whatever it is called.
_MOST_BOILERPLATE = 0.4
_SHORT_TEXT = 300


def declared_boilerplate(page: SegmentedPage, wanted: list[bool]) -> list[bool]:
    """Return whether each segment declares itself boilerplate. Only the wanted are looked at."""
    boxes: set[Box] = set()
    for segment, is_wanted in zip(page.segments, wanted, strict=True):
        box = segment.box
        while is_wanted and box.index and box not in boxes:
            boxes.add(box)
            box = box.parent
    found: list[Box] = []
    for box in filter(boxes.__contains__, page.boxes):
        is_inside_one = found and box.start < found[-1].end
        if not is_inside_one and _is_boilerplate(box, page):
            found.append(box)
    return page.covered(found)


def _is_boilerplate(box: Box, page: SegmentedPage) -> bool:
    element, whole = box.element, page.boxes[0]
    is_landmark = box.tag in _LANDMARK_TAGS or element.attr("role") in _LANDMARK_ROLES
    if not is_landmark:
        names = f"{box.classes[:300]} {element.attr('id', '') if box.tag in _NAMED_BY_ID else ''}"
        if box.tag in _ALWAYS_TEXT or not any(map(_names_boilerplate, names[:400].split())):
            return False
    if box.size - box.linked > max(_MOST_BOILERPLATE * (whole.size - whole.linked), _SHORT_TEXT):
        return False
    if element.select_one(f"pre, main, [{POST_BODY}]") or element.closest("h1, h2, h3, h4, dt"):
        return False
    if box.tag == "header":
        return not (element.select_one("h1, h2, h3, h4") or element.closest("main, article"))
    if box.tag in ("aside", "footer") and _is_note(box):
        return False
    return is_landmark or not (element.select_one("h1") or _is_section(box, page))


@lru_cache(maxsize=2048)
def _names_boilerplate(name: str) -> bool:
    words = re.sub(r"[-_]+|(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return bool(re.search(_NAMES, words)) and not re.search(_NOT_A_NAME, name)


def _is_note(box: Box) -> bool:
    """Return True for a call-out, a footnote, a correction or the source of a quotation."""
    names = f"{box.classes} {box.element.attr('role')}"
    if re.search(_CALLOUT, names) or box.parent.tag in ("blockquote", "figure"):
        return True
    is_remark = not box.classes and box.linked < box.size / 4
    is_in_text = box.element.matches("p + aside:has(+ p)") or box.element.closest("main, article")
    return is_remark and bool(is_in_text)


def _is_section(box: Box, page: SegmentedPage) -> bool:
    """Return True for a heading with text under it. A banner has something to press."""
    first = page.segments[box.start]
    text = box.size - first.size
    if first.box.tag not in HEADING_TAGS or box.linked >= text / 2:
        return False
    return not box.element.select_one("form, button, input")
