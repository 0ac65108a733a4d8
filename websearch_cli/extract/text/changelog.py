"""Finding the lines that start a changelog's releases, however they are written.

A line that is little more than a version is a candidate. The form that most candidates share is
the file's own. A line of another form counts only where its version falls in order.
"""

import re
from bisect import bisect
from collections import defaultdict
from itertools import chain, pairwise
from typing import NamedTuple

from ...models.document import Document
from ...text import one_line
from ..build.check import Check, checked
from .lines import Lines

_ABOUT_CHANGES = r"(?i)change|news\b|history|release|what.?s.?new|urgency="
_LONGEST_LINE = 160
# Fewer may be the figures in a news story.
_FEWEST_PARAGRAPHS = 3
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?(?: of)?"
_DATE = (
    r"\b(?<!\d\.)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?"
    rf"(?:\d{{4}}[-/ ](?:\d\d?|{_MONTH})[-/ ]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{4}}"
    rf"|(?:{_DAY}[- ])?{_MONTH}[-, ]+(?:{_DAY},? +)?(?:[\d:]{{5,8}} (?:[a-z]+ )?)?\d{{4}}"
    r"|\d{4}\.\d\d\.\d\d(?=,? +v))\b"
)
# A number without a dot is a version only after a word that says so.
_VERSION = (
    r"(?<!\d)(?<!\d\.)(\d{1,9}(?:\.\d{1,9})+|(?:(?<=\bv)|(?<=version )|(?<=release ))\d{1,9})"
    r"(?:[-.~+]?[a-z\d]+)*+"
)
# The words that stand around a version, apart from the project's name.
_USUAL_WORDS = (
    r"\b(?:v|versions?|released?|changes?|changelog|news?|notes|noteworthy|major|user-visible"
    r"|overview|summary|what's|in|for|of|from|to|between|and|the|on|final|stable|unreleased)\b"
)
# GNU's "* Changes in Tool 13" is a heading, though it looks like an entry of a list.
_ANNOUNCEMENT = r"\W*(?:[\w-]+ )?changes (?:in|for) (?:[a-z]\S* ){1,2}(?=\d)"
UNDERLINE = r"\s*([-=~^*+#])\1\1+\s*"


class _Candidate(NamedTuple):
    line: int
    name: str
    order: tuple[int, ...]
    # The line up to its version, with any date made uniform.
    form: str
    # The unusual words before its version, which should be the project's name.
    words: frozenset[str]
    is_dated: bool
    # How much it looks like a heading: most with `#` or an underline, least with words after it.
    weight: int


class ReleaseLevel:
    """The heading level for a plain version line: that of other versions, or else one deeper."""

    def __init__(self) -> None:
        self._level, self._is_settled = 1, False

    @property
    def level(self) -> int:
        self._is_settled = True
        return self._level

    def note_heading(self, level: int, *, is_version: bool) -> None:
        if is_version:
            self._level, self._is_settled = level, True
        elif not self._is_settled:
            self._level = level + 1


def version_lines(name: str, text: str, check: Check) -> set[int]:
    """The numbers of the lines that head a release, in a file with this name."""
    if not re.search(_ABOUT_CHANGES, f"{name} {text[:100_000]}"):
        return set()
    lines, forms = Lines(text), defaultdict[str, list[_Candidate]](list)
    for number, line in checked(enumerate(lines.lines), check):
        if len(line) <= _LONGEST_LINE and (found := _candidate(lines, number)):
            forms[found.form].append(found)
    is_named = bool(re.search(_ABOUT_CHANGES, name))
    groups = [group for group in forms.values() if _heads_text(group, lines)]
    groups.sort(key=lambda group: len(group) * group[0].weight, reverse=True)
    main = next((group for group in groups if _is_series(group, is_named)), [])
    chosen, names = list(main), {found.name for found in main}
    # A rare line with words of its own, such as "Upgrading from 2.0", is part of a release.
    others = (g for g in groups if main and (len(g) > 2 or g[0].words <= main[0].words))
    for found in checked(chain.from_iterable(others), check):
        at = bisect(chosen, found)
        around = [c.order for c in (*chosen[max(at - 1, 0) : at], found, *chosen[at : at + 1])]
        is_in_order = around == sorted(around, reverse=main[0].order >= main[-1].order)
        if is_in_order and found.name not in names:
            chosen.insert(at, found)
            names.add(found.name)
    return {found.line for found in chosen}


def with_releases(document: Document, name: str, check: Check) -> Document:
    """Put a changelog's text under its versions, where a page writes them as paragraphs."""
    blocks, name = list(document.blocks), f"{name} {document.title or ''}"
    if not re.search(_ABOUT_CHANGES, name):
        return document
    lines = Lines(document.text)
    labels = {lines.starts[n]: lines[n] for n in version_lines(name, document.text, check)}
    if sum(b.kind == "paragraph" and b.start in labels for b in blocks) < _FEWEST_PARAGRAPHS:
        return document
    release: int | None = None
    for index, block in enumerate(blocks):
        if block.kind == "paragraph" and block.start in labels:
            label = one_line(re.sub(r"\]\([^()]*\)|[*`\[]", "", labels[block.start]))
            blocks[index], release = block._replace(kind="term", label=label), index
        elif release is None or (block.parent or 0) > release:
            continue
        elif block.kind != "heading" and block.parent == blocks[release].parent:
            blocks[index] = block._replace(parent=release)
        else:
            release = None
    return document._replace(blocks=tuple(blocks))


def _candidate(lines: Lines, number: int) -> _Candidate | None:
    line = lines[number].lower()
    if not re.search(r"\d", line) or "](#" in line:  # A list of contents links to the releases.
        return None
    line, dates = re.subn(_DATE, "@", re.sub(r"\]\([^()]*\)", "]", line))
    versions = list(re.finditer(_VERSION, line))
    if announced := re.match(_ANNOUNCEMENT, line):
        versions = versions or list(re.compile(r"(\d{1,9})$").finditer(line, announced.end()))
    if not versions:
        return None
    # "Changes from 1.0 to 1.1" is about 1.1.
    is_span = versions[1:] and (
        re.search(r"\b(?:from|between) ", line[: versions[0].start()])
        or re.match(r" +(?:to|-+>) ", line[versions[0].end() :])
    )
    version = versions[1 if is_span else 0]
    before, after = line[: versions[0].start()], line[version.end() :]
    names = re.findall(r"[^\W_][\w.+-]*", re.sub(_USUAL_WORDS, "", before))
    remark = re.sub(rf"\([^()]*\)|\[[^\[\]]*\]|[\w -]+; urgency=.*|{_USUAL_WORDS}", "", after)
    is_marked = bool(re.match("#+ ", line) or re.fullmatch(UNDERLINE, lines[number + 1]))
    is_apart = not number or not re.search(r"[^\W_]", lines[number - 1])
    says_so = bool(dates or re.search(r"version|release|changes|urgency=", line))
    if len(names) > (3 if is_marked or says_so else 1) or re.match(r"\s*\[.*\]: ", line):
        return None
    has_remark = not is_marked and bool(re.search(r"[^\W\d_]", remark))
    is_bullet, is_indented = re.match(r"\s*[-*+o] ", line), re.match(r"\s{3}|\t", line)
    is_set_off = dates or re.match(r"[\]*_]*(?: *:| +[-–—]+ )", after)
    # What tells a sentence that mentions a version from a heading.
    is_prose = (
        (has_remark and version[0].endswith(".x"))
        or (has_remark and (is_bullet or is_indented or not is_apart or (names and not is_set_off)))
        or (not is_apart and (names or (not is_bullet and (is_indented or line.endswith(".")))))
        or (names and (is_bullet or is_indented) and "release" not in line)
    )
    if is_prose and not is_marked and not (announced and is_apart and (dates or not has_remark)):
        return None
    order = tuple(map(int, version[1].split(".")))
    form = f"{before.removesuffix('v')} {is_marked} {has_remark}"
    weight = 6 if is_marked else 1 if has_remark else 2
    return _Candidate(number, version[0], order, form, frozenset(names), bool(dates), weight)


def _heads_text(group: list[_Candidate], lines: Lines) -> bool:
    """False for a list of versions, which have nothing under them."""
    bare = sum(
        not "".join(lines.lines[a.line + 1 : b.line][:3]).strip() for a, b in pairwise(group)
    )
    return bare * 3 < len(group)


def _is_series(group: list[_Candidate], is_named: bool) -> bool:
    """Releases come newest first, unlike numbered sections, or else they have dates."""
    if len(group) == 1:
        return is_named
    falls = sum(a.order > b.order for a, b in pairwise(group))
    rises = sum(a.order < b.order for a, b in pairwise(group))
    return falls > 2 * rises or ((is_named or group[0].is_dated) and rises >= 2 * falls)
