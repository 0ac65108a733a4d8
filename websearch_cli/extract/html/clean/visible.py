"""Reducing a page to what a reader can see, at once or by opening a tab or an accordion."""

import re
from contextlib import suppress
from typing import NamedTuple

import turbohtml
from turbohtml import Element

from ...build.tree import Check, no_check
from ...coverage import LEAST_MISSING
from ..dom import drop, limit_depth, parse, words_of
from ..render.code import normalize_code
from .icons import resolve_icons
from .math import spell_out_math
from .notation import STRIKE_STYLE
from .reveal import attach_shadow_roots, open_panels, place_marko_blocks, place_streamed_blocks

_NEVER_SHOWN = (
    "script, style, template, link, meta, title, noembed, noframes, datalist, rp, "
    "input[type=hidden i]"
)
_NOT_TEXT = "svg, canvas, iframe, embed, video, audio, map"
_MAYBE_HIDDEN = (
    "[hidden]:not([hidden=until-found i]), dialog:not([open]), [style*=none i], [style*=hidden i], "
    ".hidden, .d-none, .dno, .hide, .is-hidden"
)
_HIDING_STYLE = r"(?i)(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)"
_INVISIBLE = r"(?i)^(?!.*display\s*:\s*none).*visibility\s*:\s*hidden"
_NOT_CONTENT = (
    "nav, header, footer, form, dialog, [role=dialog], [role=menu], [aria-modal], "
    "div:is([class*=modal i], [class*=menu i], [id*=cookie i], [id*=consent i])"
)
_HIDING_CLASSES = frozenset(("hidden", "d-none", "dno", "hide", "is-hidden"))
# Tailwind's `hidden md:block` and Bootstrap's `d-none d-md-block` show on a desktop.
_SHOWN_WHEN_WIDE = r"(?:\b(?:sm|md|lg|xl):!?|\bd-(?:sm|md|lg|xl)-)(?:block|flex|grid|inline|table)"
_ARIA_TAGS = {
    "table": "table",
    "grid": "table",
    "row": "tr",
    "cell": "td",
    "gridcell": "td",
    "columnheader": "th",
    "rowheader": "th",
}
_LEAST_VISIBLE_PAGE = 200
_MOST_STRIKE_RULES = 30


class Visible(NamedTuple):
    body: Element
    hidden: int  # Characters of hidden text that may be content.


def prepare(body: bytes, charset: str | None = None) -> Element:
    """Parse a page, and return its `<body>` with only what a reader can see."""
    return visible_part(parse(body, charset)).body


def visible_part(page: turbohtml.Document, check: Check = no_check) -> Visible:
    body = page.select_one("body") or Element("body")
    _apply_strike_rules(page, body)
    for step in (
        attach_shadow_roots,
        place_streamed_blocks,
        place_marko_blocks,
        limit_depth,
        spell_out_math,
        _remove_never_shown,
        _apply_roles,
        resolve_icons,
    ):
        check()
        step(body)
    hidden = _remove_hidden(body)
    check()
    normalize_code(body)
    return Visible(body, hidden)


def _apply_strike_rules(page: turbohtml.Document, body: Element) -> None:
    """Mark what the page's own style sheets strike out, such as an old price."""
    sheets = [sheet for style in page.select("style") if "line-through" in (sheet := style.text)]
    rules = [rule for rule in "}".join(sheets).split("}") if "line-through" in rule]
    for rule in rules[:_MOST_STRIKE_RULES]:
        selector, _, declarations = rule.rpartition("{")
        # A rule within `@media` holds only for some readers.
        if re.search(STRIKE_STYLE, declarations) and "{" not in selector and len(selector) < 500:
            with suppress(ValueError):
                for element in body.select(selector):
                    element.add_class("line-through")


def _remove_never_shown(body: Element) -> None:
    for title in body.select("svg > title"):
        if isinstance(title.parent, Element) and not title.parent.attr("aria-label"):
            title.parent.attrs["aria-label"] = title.text
    body.remove(_NEVER_SHOWN)
    fallback = sum(len(words_of(e)) for e in body.select("noscript:not(noscript *)"))
    # A large fallback is the page itself, as Discourse serves it.
    if not fallback or fallback < len(words_of(body)) / 2:
        body.remove("noscript")


def _apply_roles(body: Element) -> None:
    """Give headings and tables that are made of `div`s the tags that they stand for."""
    for heading in body.select(":is(div, span, p)[role=heading]"):
        level = heading.attr("aria-level") or ""
        heading.tag = f"h{level}" if level in tuple("123456") else "h2"
    for table in body.select("div:is([role=table], [role=grid]):has([role=row])"):
        for part in (table, *table.select("[role]")):
            part.tag = _ARIA_TAGS.get(part.attr("role") or "", part.tag)


def _remove_hidden(body: Element) -> int:
    """Show the hidden parts that a reader can open, drop the rest, and return its size."""
    body.remove(_NOT_TEXT)
    panels = open_panels(body)
    hidden = [e for e in body.select(_MAYBE_HIDDEN) if _is_hidden(e)]
    if not hidden:
        return 0
    sizes = [len(words_of(element)) for element in hidden]
    whole = len(words_of(body)) if max(sizes) > _LEAST_VISIBLE_PAGE else 0
    titles = body.select("h1")
    around_title = set(titles[0].ancestors) if len(titles) == 1 else set()
    lost: set[str] = set()
    for element, size in zip(hidden, sizes, strict=True):
        # Some sites hide the whole page until a script has laid it out.
        is_the_page = size > _LEAST_VISIBLE_PAGE and (
            whole - size < max(whole / 10, 100) or (size > whole / 5 and element in around_title)
        )
        if size and (is_the_page or element in panels or _is_closed_content(element)):
            _show(element)
        elif element.tag in ("td", "th") and re.search(_INVISIBLE, element.attr("style") or ""):
            element.clear()  # It keeps its place in the row.
        else:
            if size and element.closest("body") and not element.closest(_NOT_CONTENT):
                lost.update(element.stripped_strings)
            drop(element)
    if sum(map(len, lost)) >= LEAST_MISSING:  # A page may have one copy for each screen size.
        lost.difference_update(body.stripped_strings)
    return sum(map(len, lost))


def _is_hidden(element: Element) -> bool:
    if element.attr("hidden") is not None or element.tag == "dialog":
        return True
    if re.search(_HIDING_STYLE, element.attr("style") or ""):
        return True
    classes = element.attr("class") or ""
    return not (_HIDING_CLASSES.isdisjoint(classes.split()) or re.search(_SHOWN_WHEN_WIDE, classes))


def _is_closed_content(element: Element) -> bool:
    """Whether it is a panel by its own markup, though no control names it."""
    if element.closest("nav, header, dialog, [role=dialog], [role=menu], pre"):
        return False
    if element.attr("role") in ("tabpanel", "region") or element.select_one("pre"):
        return True
    parent = element.parent.attr("class") if isinstance(element.parent, Element) else ""
    names = f"{element.attr('class')} {parent}".lower()
    pattern = r"accordion|collaps|faq|answer|spoiler|\btabs?[-_]*(?:pane|content|item|body)"
    return element.tag not in ("span", "a", "button") and bool(re.search(pattern, names))


def _show(element: Element) -> None:
    for name in ("hidden", "aria-hidden", "style"):
        element.attrs.pop(name, None)
    for name in _HIDING_CLASSES:
        element.remove_class(name)
