"""Reducing a page to what a reader can see, at once or by opening a tab or an accordion."""

import re
from typing import NamedTuple

import turbohtml
from turbohtml import Element

from ...build.check import Check
from ..dom import limit_depth, parse, words_of
from ..generators.table import apply_rules
from ..render.code import normalize_code
from .css import Styles
from .hidden import find_hidden, remove_hidden
from .icons import resolve_icons
from .math import spell_out_math
from .notation import STRIKE_STYLE
from .reveal import attach_shadow_roots, open_panels, place_streamed_blocks, unify_frames

_NEVER_SHOWN = (
    "script, style, template, link, meta, title, noembed, noframes, datalist, rp, "
    "input[type=hidden i]"
)
_NOT_TEXT = "svg, canvas, embed, video, audio, map"
_ARIA_TAGS = {
    "table": "table",
    "grid": "table",
    "row": "tr",
    "cell": "td",
    "gridcell": "td",
    "columnheader": "th",
    "rowheader": "th",
}


class Visible(NamedTuple):
    body: Element
    hidden: int  # Characters of hidden text that may be content.


def visible_part(page: turbohtml.Document, check: Check | None = None) -> Visible:
    check = check or Check(len(page.text))
    body = page.select_one("body") or Element("body")
    _require_links_fit(body, check)
    styles = Styles(page, body, check)
    for step in (
        attach_shadow_roots,
        place_streamed_blocks,
        limit_depth,
        apply_rules,
        spell_out_math,
        _remove_never_shown,
    ):
        check()
        step(body)
    for element in styles.declaring(re.compile(STRIKE_STYLE).search):
        element.add_class("line-through")
    hidden = find_hidden(body, styles)
    check()
    _apply_roles(body)
    for label in hidden.intersection(body.select("svg :is(text, tspan)")):
        label.clear()
    resolve_icons(body)
    body.remove(_NOT_TEXT)
    hidden_size = remove_hidden(body, hidden, open_panels(body))
    _read_frames(body, check)
    normalize_code(body)
    return Visible(body, hidden_size)


def _require_links_fit(body: Element, check: Check) -> None:
    """Refuse early a long link that is never closed, which the parser repeats in each paragraph."""
    size = 0
    for link in body.iter_elements("a"):
        check.require_fit(size := size + len(link.attr("href") or ""))


def _remove_never_shown(body: Element) -> None:
    for title in body.select("svg > title"):
        if isinstance(title.parent, Element) and not title.parent.attr("aria-label"):
            title.parent.attrs["aria-label"] = title.text
    body.remove(_NEVER_SHOWN)
    unify_frames(body)
    fallback = sum(len(words_of(e)) for e in body.select("noscript:not(noscript *)"))
    # A large fallback is the page itself, as Discourse serves it.
    if not fallback or fallback < len(words_of(body)) / 2:
        body.remove("noscript")


def _read_frames(body: Element, check: Check) -> None:
    """Put in the text of each frame that has its own. The others are written as links."""
    for frame in body.select("iframe"):
        check()
        if {frame.attr("width"), frame.attr("height")} & {"0", "1"}:
            frame.extract()
        elif markup := frame.attr("srcdoc"):
            inner = visible_part(parse(markup).remove("[srcdoc]"), check).body
            inner.tag = "div"
            frame.replace_with(inner)


def _apply_roles(body: Element) -> None:
    """Give headings and tables that are made of `div`s the tags that they stand for."""
    for heading in body.select(":is(div, span, p)[role=heading]"):
        level = heading.attr("aria-level") or ""
        heading.tag = f"h{level}" if level in tuple("123456") else "h2"
    for table in body.select("div:is([role=table], [role=grid]):has([role=row])"):
        for part in (table, *table.select("[role]")):
            part.tag = _ARIA_TAGS.get(part.attr("role") or "", part.tag)
