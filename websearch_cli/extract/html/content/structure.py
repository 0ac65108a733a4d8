"""Where a page's structure is clear, it overrules the model."""

import re
from collections import defaultdict
from itertools import accumulate, compress

from ..dom import HEADING_TAGS, words_of
from ..generators.table import selector_for
from .boilerplate import declared_boilerplate
from .posts import BYLINE, POST, POST_BODY
from .segments import Box, Segment, SegmentedPage

_MANUALS = selector_for("manual")
_DECLARED_BODIES = selector_for("body", _MANUALS, "[itemprop=articleBody]")
_LEAST_MANUAL_SHARE = 0.8
# Elements that a writer puts in a text, unlike those that a template puts around it.
_TEXT_TAGS = HEADING_TAGS | frozenset(
    "p pre table ul ol li dl dt dd blockquote figure figcaption details summary".split()  # noqa: SIM905
)
_MANUAL_TAGS = ("pre", "code", "dt", "kbd", "var", "tt")
_LEAST_MANUAL_TAGS = 10
# With less text than this beside the posts, the page is a thread and not an article.
_LEAST_ARTICLE = 1500
_ANSWERS = "[itemtype$='/Answer'], [itemtype$='/DiscussionForumPosting'], .answer"
_LONGEST_BYLINE = 120
_LARGE_TABLE = 500
_TERM_LEVEL = 7
_LEVELS = {tag: int(tag[1]) for tag in HEADING_TAGS} | {"dt": _TERM_LEVEL, "summary": _TERM_LEVEL}
# How many segments may lie between two that belong together.
_NEAR = 3


def plain_page_content(page: SegmentedPage) -> list[bool]:
    """Choose without the model: all but the boilerplate, and the scraps outside `<main>`."""
    count, whole = len(page.segments), page.boxes[0]
    wanted = [True] * count
    for selector in ("main, [role=main]", "article"):
        boxes = page.select(selector)
        if sum(box.size - box.linked for box in boxes) > (whole.size - whole.linked) / 4:
            inside = page.covered(page.select(f"{selector}, h1, {_DECLARED_BODIES}, [{POST}]"))
            wanted = [
                within or s.prose > 0 or s.box.tag in ("pre", "table")
                for s, within in zip(page.segments, inside, strict=True)
            ]
            break
    keep = _add_unless_boilerplate(page, [False] * count, wanted)
    _drop_leading_menus(page, keep)
    # On a contents page, the list of links is what there is to read.
    if all(segment.box.tag in HEADING_TAGS for segment in compress(page.segments, keep)):
        keep = wanted
    _keep_headings(page, keep)
    _drop_bylines(page, keep)
    return keep


def manual_content(page: SegmentedPage) -> list[bool] | None:
    """Choose without the model if a known manual's body holds most of the running text."""
    inside = page.covered(page.select(_MANUALS))
    prose = [within and s.prose > 0 for s, within in zip(page.segments, inside, strict=True)]
    size = sum(segment.prose for segment in compress(page.segments, prose))
    return complete(page, prose) if size > _LEAST_MANUAL_SHARE * page.boxes[0].prose else None


def complete(page: SegmentedPage, keep: list[bool]) -> list[bool]:
    """Add to the model's choice what belongs with it."""
    kept = _KeptSizes(page, keep)
    bodies = [*page.select(_DECLARED_BODIES), *_manual_body(page, kept)]
    posts, comments = _thread_and_comments(page, kept)
    wanted = page.covered(sorted(bodies + posts, key=lambda box: box.index))
    _want_whole_texts(page, keep, wanted)
    _want_code_and_tables(page, keep, wanted)
    keep = _add_unless_boilerplate(page, keep, wanted)
    # Some of the comments would pass for all of them.
    keep = [k and not dropped for k, dropped in zip(keep, page.covered(comments), strict=True)]
    _keep_headings(page, keep)
    _keep_title(page, keep)
    _drop_bylines(page, keep)
    return keep


class _KeptSizes:
    def __init__(self, page: SegmentedPage, keep: list[bool]) -> None:
        sizes = [s.size if kept else 0 for s, kept in zip(page.segments, keep, strict=True)]
        self._before = [0, *accumulate(sizes)]
        self.total = self._before[-1]

    def within(self, box: Box) -> int:
        return self._before[box.end] - self._before[box.start]

    def share_around(self, box: Box) -> float:
        """Return the kept share of what the box's parent holds beside it."""
        size = box.parent.size - box.size
        return (self.within(box.parent) - self.within(box)) / size if size else 1.0


def _add_unless_boilerplate(
    page: SegmentedPage, keep: list[bool], wanted: list[bool]
) -> list[bool]:
    added = [want and not kept for want, kept in zip(wanted, keep, strict=True)]
    boilerplate = declared_boilerplate(page, added)
    return [k or (a and not b) for k, a, b in zip(keep, added, boilerplate, strict=True)]


def _drop_leading_menus(page: SegmentedPage, keep: list[bool]) -> None:
    """Drop the lists of links above the title or in its header that no sentence introduces."""
    title = page.title()
    for number, segment in enumerate(page.segments):
        if segment.prose:
            break
        is_menu = segment.box.tag == "ul" and segment.linked > 0.9 * segment.size
        if is_menu and title and (number < title.start or segment.box.element.closest("header")):
            keep[number] = False


def _manual_body(page: SegmentedPage, kept: _KeptSizes) -> list[Box]:
    """Return the box around the kept text if that is technical, where a short line can matter."""
    *_, body = (box for box in page.boxes if kept.within(box) >= 0.9 * kept.total)
    # One long chapter can be nine tenths of a manual, so widen while that adds mostly kept text.
    while body.index and kept.share_around(body) > 0.5:
        body = body.parent
    marks = sum(1 for _ in body.element.iter_elements(_MANUAL_TAGS))
    is_manual = marks >= _LEAST_MANUAL_TAGS and kept.within(body) > body.size / 2
    return [body] if is_manual and not body.element.select_one(f"[{POST}]") else []


def _thread_and_comments(page: SegmentedPage, kept: _KeptSizes) -> tuple[list[Box], list[Box]]:
    """Return the bodies of the posts that are the content, and of those that only comment on it."""
    bodies = page.select(f"[{POST_BODY}]")
    inside = page.covered(bodies)
    size = sum(segment.size for segment in compress(page.segments, inside))
    chosen = sum(map(kept.within, bodies))
    is_thread = kept.total - chosen < _LEAST_ARTICLE or chosen > size / 3
    if is_thread or any(box.element.closest(_ANSWERS) for box in bodies):
        return bodies, []
    return [], bodies if chosen < kept.total / 4 else []


def _want_whole_texts(page: SegmentedPage, keep: list[bool], wanted: list[bool]) -> None:
    """Leave no hole in a run of paragraphs, lists and sections that is mostly kept."""
    holders = [0]
    for box in page.boxes[1:]:
        is_text = box.tag in _TEXT_TAGS or (box.tag in ("div", "section") and not box.classes)
        holders.append(holders[box.parent.index] if is_text else box.index)
    texts: dict[int, list[int]] = defaultdict(list)
    for number, segment in enumerate(page.segments):
        texts[holders[segment.box.index]].append(number)
    for numbers in texts.values():
        chosen = [number for number in numbers if keep[number]]
        if not chosen or len(chosen) == len(numbers):
            continue
        if _size(page, chosen) > _size(page, numbers) / 2:
            for number in numbers:
                # What trails a text is often boilerplate, but a list is read to its end.
                is_item = page.segments[number].box.tag == "li" and (
                    keep[number - 1] or wanted[number - 1]
                )
                wanted[number] |= chosen[0] < number < chosen[-1] or is_item


def _size(page: SegmentedPage, numbers: list[int]) -> int:
    return sum([page.segments[number].size for number in numbers])


def _want_code_and_tables(page: SegmentedPage, keep: list[bool], wanted: list[bool]) -> None:
    """Want all code, and each table that is large or stands near kept text."""
    for number, segment in enumerate(page.segments):
        is_table = segment.box.tag == "table"
        is_near = is_table and any(keep[max(number - _NEAR, 0) : number + _NEAR])
        if segment.box.tag == "pre" or is_near or (is_table and segment.size >= _LARGE_TABLE):
            wanted[number] = True


def _keep_headings(page: SegmentedPage, keep: list[bool]) -> None:
    """Keep each heading or term above kept text, so that no text falls under another's."""
    following = [len(keep)] * (_TERM_LEVEL + 1)  # Where the next heading of each level starts.
    for box in reversed(page.boxes):
        level = _LEVELS.get(box.tag)
        if level is None:
            continue
        scope = box.parent
        while scope.index and (scope.end == box.end or scope.tag in ("header", "hgroup")):
            scope = scope.parent
        # Terms that follow each other share one definition.
        end = scope.end if box.tag == "dt" else min(scope.end, following[level])
        if any(keep[box.end : min(end, box.end + _NEAR)]) and not box.element.closest("nav"):
            keep[box.start : box.end] = [True] * (box.end - box.start)
        following[level:] = [box.start] * (len(following) - level)


def _keep_title(page: SegmentedPage, keep: list[bool]) -> None:
    title = page.title()
    if title and not any(keep[box.start] for box in page.boxes if box.tag == "h1"):
        keep[title.start] = title.linked < title.size and not title.element.closest("nav, footer")


def _drop_bylines(page: SegmentedPage, keep: list[bool]) -> None:
    """Drop the lines that only repeat a post's author and date, or the thread's subject."""
    sources = page.boxes[0].element.select(f"[{BYLINE}]")
    holders = {node for source in sources for node in (source, *source.ancestors)}
    in_post = page.covered(page.select(f"[{POST}]"))
    in_body = page.covered(page.select(f"[{POST_BODY}]"))
    for number in compress(range(len(keep)), in_post):
        segment = page.segments[number]
        if not keep[number] or segment.box.tag == "h1":
            continue
        is_byline = segment.box.element.attr(BYLINE) is not None or not holders.isdisjoint(
            segment.nodes
        )
        if in_body[number]:
            # Here the post's own words may share the line.
            keep[number] = not is_byline or bool(re.search(r"\w", _beside_byline(segment)))
        elif is_byline and segment.size <= _LONGEST_BYLINE:
            keep[number] = False
        elif segment.box.tag in HEADING_TAGS:
            keep[number] = not segment.text.startswith("Re: ")


def _beside_byline(segment: Segment) -> str:
    """Return the segment's text without the author, the date and the words that join them."""
    text, element = segment.text, segment.box.element
    for source in (element.closest(f"[{BYLINE}]"), *element.select(f"[{BYLINE}]")):
        if source:
            text = text.replace(words_of(source), " ", 1)
    return re.sub(r"(?i)\b(?:by|on|at|posted|says|said|wrote|commented|replied)\b", "", text)
