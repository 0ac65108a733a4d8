"""Choosing a page's main content. docs/extraction.md explains how."""

import re
from collections.abc import Sequence
from itertools import accumulate, compress
from typing import NamedTuple

from turbohtml import Element, Node

from ...coverage import LEAST_MISSING
from ..dom import item_numbers
from .boilerplate import declared_boilerplate
from .scoring import shipped_model
from .segments import LISTS, SegmentedPage
from .structure import complete, manual_content, plain_page_content

# Losing a word of content counts this many times as much as keeping a word of clutter.
_COST_OF_LOSS = 2
# The model knows only pages that a site's template surrounds, and those use many classes.
_LEAST_TEMPLATE_CLASSES = 15
_LEAST_MODEL_SIZE = 600
_IMAGE_FILE = r"(?i)\.(?:png|jpe?g|gif|svg|webp)\b"


class MainContent(NamedTuple):
    root: Element
    omitted: int  # Characters of text that were left out. Menus do not count.


def main_content(body: Element) -> MainContent:
    """Remove the page's boilerplate in place, and return the element that holds the rest."""
    page = SegmentedPage(body)
    if not page.segments:
        return MainContent(body, 0)
    keep = _choose(page)
    if not any(keep):
        return MainContent(body, 0)
    omitted = _omitted(page, keep)
    _prune(page, keep)
    return MainContent(body, omitted)


def _choose(page: SegmentedPage) -> list[bool]:
    if _is_plain(page):
        return plain_page_content(page)
    if keep := manual_content(page):
        return keep
    return complete(page, _likeliest(page, shipped_model().probabilities(page)))


def _is_plain(page: SegmentedPage) -> bool:
    classes = {box.classes for box in page.boxes}
    return len(classes) < _LEAST_TEMPLATE_CLASSES or page.boxes[0].size < _LEAST_MODEL_SIZE


def _likeliest(page: SegmentedPage, probabilities: list[float]) -> list[bool]:
    """Keep the likeliest segments, as many as give the best expected F-measure.

    Unlike a fixed threshold, this keeps more of a page that the model is unsure about.
    """
    sizes = [segment.size for segment in page.segments]
    ranked = sorted(zip(probabilities, sizes, strict=True), reverse=True)
    found = list(accumulate([probability * size for probability, size in ranked]))
    cost = accumulate([size for _, size in ranked], initial=_COST_OF_LOSS * found[-1])
    next(cost)
    measures = [gain / spent for gain, spent in zip(found, cost, strict=True)]
    threshold, _ = ranked[measures.index(max(measures))]
    return [probability >= threshold for probability in probabilities]


def _omitted(page: SegmentedPage, keep: list[bool]) -> int:
    """Measure the dropped running text or, if that is more, what may be a catalogue."""
    seen = {segment.text for segment in compress(page.segments, keep)}
    in_menu = page.covered(page.select("nav, [role=navigation]"))
    places = zip(page.segments, in_menu, strict=True)
    lost = [not is_in_menu and s.text not in seen for s, is_in_menu in places]
    running = sum(map(len, {s.text for s in compress(page.segments, lost) if s.prose}))
    unmarked = _unmarked_size(page, lost)
    return max(running, unmarked) if unmarked >= LEAST_MISSING else running


def _unmarked_size(page: SegmentedPage, lost: list[bool]) -> int:
    """Measure the lost segments, short ones too, that nothing marks as the site's own."""
    if main := page.select("main, [role=main]"):
        may_be_content = page.covered(main)
    else:
        may_be_content = [s.box.tag not in LISTS or s.linked < s.size / 2 for s in page.segments]
    places = zip(page.segments, lost, may_be_content, strict=True)
    counted = [is_lost and (possible or s.prose > 0) for s, is_lost, possible in places]
    verdicts = zip(page.segments, counted, declared_boilerplate(page, counted), strict=True)
    return sum(map(len, {s.text for s, counts, is_marked in verdicts if counts and not is_marked}))


def _prune(page: SegmentedPage, keep: list[bool]) -> None:
    count = [0, *accumulate(keep)]
    size = [0, *accumulate([s.size * kept for s, kept in zip(page.segments, keep, strict=True)])]
    survives = [count[box.end] > count[box.start] for box in page.boxes]
    # The text refers to steps and footnotes by their numbers, which dropping one must not change.
    for box in page.boxes:
        if box.tag == "ol" and survives[box.index]:
            for item, number in item_numbers(box.element).items():
                item.attrs["value"] = str(number)
    for box in page.boxes:
        if survives[box.parent.index] and not survives[box.index]:
            box.element.extract()
    dropped = [
        segment.nodes
        for segment, kept in zip(page.segments, keep, strict=True)
        if not kept and survives[segment.box.index]
    ]
    # An image or a control shares the fate of the text around it.
    for nodes, box, following in page.textless:
        is_beside_text = any(keep[max(following - 1, box.start) : min(following + 1, box.end)])
        is_among_text = is_beside_text and size[box.end] - size[box.start] > 0.7 * box.size
        if survives[box.index] and not is_among_text:
            dropped.append(nodes)
        elif survives[box.index]:
            dropped.append(_thumbnails(nodes))
    for nodes in dropped:
        for node in nodes:
            node.extract()


def _thumbnails(nodes: Sequence[Node]) -> list[Node]:
    """Return the images that only stand for another page, unlike a figure that links to itself."""
    images = (image for node in nodes for image in node.iter_elements("img", include_self=True))
    return [
        image
        for image in images
        if (link := image.closest("a[href]"))
        and not re.search(_IMAGE_FILE, link.attr("href") or "")
    ]
