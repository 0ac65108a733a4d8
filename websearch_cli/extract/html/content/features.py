"""What the model knows about each segment. A change here needs a refit: see docs/extraction.md."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, repeat
from operator import add

from ..dom import HEADING_TAGS
from .posts import POST_BODY
from .segments import Box, Segment, SegmentedPage

# A feature's name, and its value for each segment.
Columns = dict[str, Sequence[float]]
Weights = Mapping[str, float]

_TITLE, _HEADING = 4, 5
_KINDS = {"p": 1, "pre": 2, "table": 3, "li": 6, "ul": 7, "ol": 7, "nav": 7}
_KINDS |= dict.fromkeys(HEADING_TAGS, _HEADING) | {"h1": _TITLE}
_MARGINS = ("nav", "footer", "aside")
_NAME_WORD = r"[A-Z]?[a-z]{2,}|[A-Z]{2,}"
_TEXT_WORD = r"[^\W\d]+|[©|$%?:]"
_NO_TITLE = -1e6


def name_words(page: SegmentedPage) -> list[frozenset[str]]:
    """Return each box's tag and the words in its class, id and role."""
    find_words = re.compile(_NAME_WORD).findall
    known: dict[tuple[str | None, ...], frozenset[str]] = {}
    # The body's classes describe the page, not a part of it.
    words: list[frozenset[str]] = [frozenset()]
    for box in page.boxes[1:]:
        attr = box.element.attr
        # A section's id is its author's own word, such as "cookies".
        is_section = page.segments[box.start].box.tag in HEADING_TAGS and not box.classes
        key = (box.tag, box.classes, None if is_section else attr("id"), attr("role"))
        if key not in known:
            names = " ".join(filter(None, key[1:]))[:200]
            known[key] = frozenset(f"<{box.tag}> {' '.join(find_words(names)).lower()}".split())
        words.append(known[key])
    return words


def text_words(page: SegmentedPage) -> list[set[str]]:
    """Return each segment's first words, where boilerplate gives itself away."""
    find_words = re.compile(_TEXT_WORD).findall
    return [set(find_words(segment.text[:60].lower())) for segment in page.segments]


def page_features(page: SegmentedPage, name_weights: Weights, text_weights: Weights) -> Columns:
    """Return all features. The weights are the log-odds that each word adds for main content."""
    return {
        **_own_features(page.segments),
        **_name_features(page, name_weights),
        **_wording_features(page, text_weights),
        **_place_features(page),
        **_surrounding_features(page),
        **_lookalike_features(page),
    }


def _score(words: Iterable[str], weights: Weights) -> float:
    # A set's order differs between processes, and with it the rounding of a plain sum.
    return math.fsum(map(weights.get, words, repeat(0.0)))


def _own_features(segments: list[Segment]) -> Columns:
    kinds = [_KINDS.get(segment.box.tag, 0) for segment in segments]
    first_seen: dict[str, Box] = {}
    return {
        "size": [s.size for s in segments],
        "link_share": [s.linked / s.size for s in segments],
        "kind": kinds,
        "next_kind": [*kinds[1:], -1],
        "ends_sentence": [s.text[-1] in '.!?。:"”)' for s in segments],
        "repeats_elsewhere": [
            first_seen.setdefault(s.text, s.box.parent) is not s.box.parent for s in segments
        ],
    }


def _name_features(page: SegmentedPage, weights: Weights) -> Columns:
    words = name_words(page)
    scores = {names: _score(names, weights) for names in set(words)}
    own = [scores[names] for names in words]
    path = page.inherit(own, add)
    prose = page.boxes[0].prose + 1
    mean = sum([score * s.prose for score, s in zip(path, page.segments, strict=True)]) / prose
    return {
        "own_name": [own[segment.box.index] for segment in page.segments],
        "path_names": path,
        "path_names_above_mean": [score - mean for score in path],
        "worst_name": page.inherit(own, min),
    }


def _wording_features(page: SegmentedPage, weights: Weights) -> Columns:
    wording = [_score(words, weights) for words in text_words(page)]
    marks = (i if s.box.tag in HEADING_TAGS else 0 for i, s in enumerate(page.segments))
    headings = list(accumulate(marks, max))
    return {
        "wording": wording,
        "previous_wording": [0.0, *wording[:-1]],
        "next_wording": [*wording[1:], 0.0],
        "heading_wording": [wording[heading] for heading in headings],
        "since_heading": [i - heading for i, heading in enumerate(headings)],
    }


def _place_features(page: SegmentedPage) -> Columns:
    boxes, segments = page.boxes, page.segments
    whole, count = boxes[0], len(segments)
    prose = whole.prose + 1
    before = [0, *accumulate([segment.prose for segment in segments[:-1]])]
    title = page.title()
    in_post = page.covered(page.select(f"[{POST_BODY}]"))
    post_prose = sum([s.prose for s, inside in zip(segments, in_post, strict=True) if inside])
    # The share of the running text that is in each box's own paragraphs.
    paragraphs = [0.0] * len(boxes)
    for segment in segments:
        paragraphs[segment.box.parent.index] += segment.prose / prose
    return {
        "prose_before": [size / prose for size in before],
        "prose_from_title": [size - before[title.start] if title else _NO_TITLE for size in before],
        "prose_shared_with_title": _shared_with(title, page) if title else [-1] * count,
        "in_main": page.covered(page.select("main, [role=main]")),
        "in_margin": page.covered([b for b in boxes if b.tag in _MARGINS]),
        "in_post": in_post,
        "densest_ancestor": page.inherit(paragraphs, max),
        "page_densest": [max(paragraphs)] * count,
        "page_prose": [prose] * count,
        "page_link_share": [whole.linked / whole.size] * count,
        "page_post_share": [post_prose / prose] * count,
    }


def _shared_with(title: Box, page: SegmentedPage) -> list[float]:
    """Return the share of the page's prose in the smallest box around a segment and the title."""
    prose = page.boxes[0].prose + 1
    shares = [title.prose / prose] * len(page.segments)
    inner = title
    while (outer := inner.parent) is not inner:
        for start, end in ((outer.start, inner.start), (inner.end, outer.end)):
            shares[start:end] = [outer.prose / prose] * (end - start)
        inner = outer
    return shares


def _surrounding_features(page: SegmentedPage) -> Columns:
    """Describe the first and third ancestors that add any text."""
    prose = page.boxes[0].prose + 1
    wider: list[Box] = [page.boxes[0]]
    for box in page.boxes[1:]:
        wider.append(box.parent if box.parent.size > box.size else wider[box.parent.index])
    near = [s.box if s.box.size > s.size else wider[s.box.index] for s in page.segments]
    far = [wider[wider[box.index].index] for box in near]
    return {
        "near_link_share": [box.linked / box.size for box in near],
        "near_prose": [box.prose / prose for box in near],
        "near_mean_size": [box.size / (box.end - box.start) for box in near],
        "far_link_share": [box.linked / box.size for box in far],
        "far_prose": [box.prose / prose for box in far],
    }


def _lookalike_features(page: SegmentedPage) -> Columns:
    """Describe the segments that have the same path of tags and classes."""
    numbers: dict[tuple[int, str, str], int] = {}
    paths = [-1]
    for box in page.boxes[1:]:
        key = (paths[box.parent.index], box.tag, box.classes.partition(" ")[0])
        paths.append(numbers.setdefault(key, len(numbers)))
    groups = [paths[segment.box.index] for segment in page.segments]
    counts = Counter(groups)
    sizes = dict.fromkeys(counts, 0)
    for group, segment in zip(groups, page.segments, strict=True):
        sizes[group] += segment.prose
    prose = page.boxes[0].prose + 1
    return {
        "lookalike_count": [counts[group] for group in groups],
        "lookalike_prose": [sizes[group] / prose for group in groups],
    }
