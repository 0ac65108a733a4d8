"""Icons and their text alternatives: keep one of the two, where it says something."""

import re

from turbohtml import Element

from ..dom import HEADINGS, drop, neighbours, rewrite, words_of
from ..generators.table import selector_for

SCREEN_READER_ONLY = selector_for(
    "for screen readers",
    ".sr-only, .visually-hidden, .visuallyhidden, .screen-reader-text, .screen-reader-only",
    ".show-for-sr, .u-visually-hidden, .govuk-visually-hidden",
)
# These fonts draw a word, such as "chevron_right", as a picture.
_WORD_ICONS = ".material-icons, .material-icons-outlined, [class*=material-symbols]"
_ICONS = "svg, img, i, span:empty, div:empty, [role=img], [aria-label]"
_ICON_SIGNS = (
    (r"\b(?:xmark|times|cross|close|x|cancel|no|unchecked)\b", "✗"),
    (r"\b(?:check|checkmark|tick|done|yes)\b", "✓"),
    (r"\b(?:minus|dash)\b", "–"),
)


def resolve_icons(body: Element) -> None:
    for icon in body.select(_WORD_ICONS):
        if re.fullmatch(r"[a-z\d_]+", name := icon.text.strip()):
            icon.clear()
            icon.add_class(name)
    for cell in body.select(f":is(td, th):has({_ICONS})"):
        if not cell.text.strip() and not cell.select_one("td, th, input, select, progress, meter"):
            _describe_icons(cell)
    for alternative in body.select(SCREEN_READER_ONLY):
        _resolve_alternative(alternative)
    for picture in body.select("[role=img][aria-label]:not(img, a *, button *, pre *)"):
        if not picture.text.strip() or re.search(r"\d", picture.attr("aria-label") or ""):
            rewrite(picture, f" {picture.attr('aria-label')} ")  # A rating in stars, say.
    for diagram in body.select("svg:has(text, foreignObject):not(a *, button *, svg *)"):
        labels = [words_of(label) for label in diagram.select("text, foreignObject")]
        rewrite(diagram, "", "img")
        diagram.attrs["alt"] = ", ".join(filter(None, labels))
    for icon in body.select("li > :is(svg, i):first-child:not(nav *)"):
        if not icon.text.strip() and (sign := _sign(icon)) and not _has_alternative(icon):
            rewrite(icon, f"{sign} ")


def _describe_icons(cell: Element) -> None:
    """Give a cell with no words the meaning of its icons."""
    described: set[Element] = set()
    for icon in cell.select(_ICONS):
        label = icon.attr("aria-label") or icon.attr("alt") or icon.attr("title") or _sign(icon)
        if label and described.isdisjoint(icon.ancestors):
            described.add(icon)
            rewrite(icon, f" {label} ")
    if not described and (label := cell.attr("aria-label") or cell.attr("title") or ""):
        cell.text = label


def _sign(icon: Element) -> str:
    """A tick or a cross, if that is what the icon's name says."""
    use = icon.select_one("use")
    source = (use.attr("href") or use.attr("xlink:href")) if use else icon.attr("src")
    file = re.sub(r"[\W_]+", " ", (source or "")[-40:].rpartition("/")[2])
    classes = re.sub(r"\b(?:[a-z]+-)+x-\w+|\bno-\w+", "", icon.attr("class") or "")
    names = re.sub(r"[-_]", " ", f"{classes} {icon.attr('data-icon') or ''} {file}").lower()
    return next((sign for pattern, sign in _ICON_SIGNS if re.search(pattern, names)), "")


def _has_alternative(icon: Element) -> bool:
    return any(isinstance(n, Element) and n.has_class("alternative") for n in neighbours(icon))


def _resolve_alternative(alternative: Element) -> None:
    """Words for screen readers stay, unless they only name a control or a part of the layout."""
    if alternative.closest("pre, code"):
        drop(alternative)
        return
    holder = alternative.closest(f"a, button, label, {HEADINGS}")
    cell = alternative.closest("td, th") if holder else None
    if holder and not (cell and words_of(cell) == words_of(alternative)):
        if alternative.tag != "h1":
            drop(alternative)
        return
    if alternative.matches("input, select, [class*=skip i], [id*=skip i]"):
        return
    for twin in list(neighbours(alternative)):
        if isinstance(twin, Element) and twin.attr("aria-hidden") == "true" and len(twin.text) < 80:
            drop(twin)
    if alternative.select_one("*") is None and alternative.tag == "span":
        rewrite(alternative, f" {alternative.text} ")
        alternative.add_class("alternative")
