"""Finding a changelog's releases by version, however their headings are written."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..errors import WsearchError
from ..messages import Advice, Message, Option
from ..models.responses import Notice
from ..models.selection import Scope
from .index import DocumentIndex

# The numbers, then what follows them: rc1, -beta.2, " alpha 3", a patch letter or a revision.
_VERSION = (
    r"(?:\d+:)?(\d{1,9}(?:\.\d{1,9})*)"
    r"( (?:alpha|beta|rc|release candidate|preview) ?\d*\b|(?:[-+~._]?[a-z\d]+){0,9})"
)
_DATE = r"\b(?:\d{4}-\d\d?-\d\d?|\d\d?\.\d\d?\.\d{4}|\d+/\d+/\d+|\d\d?:\d\d:\d\d)\b(?!\.\d)"
_CUE = r"(?:\bv(?:ersion|er)?\.? ?|\breleases? v?|\bchanges (?:with|in) (?:[a-z]+ )?|@)$"
# A heading that names two versions is about the newer one.
_BEFORE_OLDER = r"\b(?:from|between)\b\D*$"
_AFTER_OLDER = r" *(?:to |-+>|→)"
_PRE_RELEASE = r"[-._ ]?(?:dev|alpha|beta|rc|release|pre|next|canary|snapshot|[abcm]\d)|~"


class Version(NamedTuple):
    """Versions compare in the order of their release."""

    # Without trailing zeros, as 2.0 is 2.0.0.
    numbers: tuple[int, ...]
    # -2 for a development release, -1 for another before the final one, and 1 for one after it.
    stage: int
    suffix: tuple[tuple[str, int], ...]
    # A packager's revision or a build, such as the -3 of 1.2-3.
    revision: tuple[tuple[str, int], ...]

    def to_precision_of(self, other: "Version") -> "Version":
        return self if other.revision else self._replace(revision=())


class Release(NamedTuple):
    version: Version
    # The version as its heading writes it.
    name: str
    block: int


def parse_version(name: str) -> Version | None:
    """The version that the name is, such as `v1.2` or `Version 1.2rc1`."""
    found = re.fullmatch(rf"(?:v|version |release )?{_VERSION}", name.strip().lower())
    return _version(found) if found else None


def release_blocks(doc: DocumentIndex, name: str) -> tuple[list[int], list[Scope]]:
    """The headings of the release with this version, and the text of the first."""
    if not (wanted := parse_version(name)):
        return [], []
    releases = _releases(doc)
    found = [each for each in releases if each.version.to_precision_of(wanted) == wanted]
    found = [each for each in found if each.name == name] or found
    if not found:
        return [], []
    if len({each.version for each in found}) > 1:  # One version, packaged several times.
        return [found[0].block], _scopes(doc, releases, found)
    # 2.1 keeps a 2.1.1 that stands under it, as a numbered section keeps its subsections.
    first = found[0]
    parts = [
        each
        for each in releases
        if each.name.startswith(f"{first.name}.") and first.block in doc.ancestors(each.block)
    ]
    return [each.block for each in found], _scopes(doc, releases, [first, *parts])


def release_range(doc: DocumentIndex, name: str) -> tuple[list[Scope], list[Notice]] | None:
    """For `A..B`, the releases after A, up to and including B. Either end may be left out."""
    ends = [end.strip() for end in re.split(r"\.{2,3}", re.sub(r"(?i)latest$", "", name))]
    if len(ends) != 2 or not any(ends) or not all(parse_version(end) for end in ends if end):
        return None
    low, high = map(parse_version, ends)
    if low and high and low > high:
        hint = f"Write {ends[1]}..{ends[0]}."
        raise WsearchError("usage", "A range of versions starts with the older one.", hint)
    if not (releases := _releases(doc)):
        raise WsearchError("usage", "No heading of the page names a version.", "Read it whole.")
    chosen = [
        each
        for each in releases
        if (not low or each.version.to_precision_of(low) > low)
        and (not high or each.version.to_precision_of(high) <= high)
    ]
    oldest, newest = min(releases), max(releases)
    unreleased = "" if high else _unreleased(doc, releases)
    covered = f"The page covers {oldest.name} to {newest.name}"
    if not chosen:
        message = f"No release is after {ends[0] or 'the start'} and up to {ends[1] or 'the end'}."
        raise WsearchError("usage", message, Message(f"{covered}. ", unreleased))
    notices = [Notice("versions_missing", unreleased)] if unreleased else []
    if (low and low < oldest.version.to_precision_of(low)) or (high and high > newest.version):
        notices.append(Notice("versions_missing", f"{covered}, which is only part of the range."))
    return _scopes(doc, releases, chosen), notices


def _unreleased(doc: DocumentIndex, releases: Sequence[Release]) -> str:
    """A note on the changes that have no version yet, if there are any."""
    for index, block in enumerate(doc.blocks[: releases[0].block]):
        is_unreleased = block.kind == "heading" and "unreleased" in block.label.lower()
        if is_unreleased and doc.has_children(index):
            section = Option("section", block.anchors[0] if block.anchors else block.label)
            return Message("Unreleased changes are left out", Advice("; see ", section), ".")
    return ""


def nearest_releases(doc: DocumentIndex, name: str) -> list[int]:
    """The headings of the releases just before and just after a version, if the name is one."""
    if not (wanted := parse_version(name)) or "." not in name:
        return []
    releases = sorted(_releases(doc))
    place = sum(each.version < wanted for each in releases)
    return [each.block for each in releases[max(place - 1, 0) : place + 1]]


def _version(found: re.Match[str]) -> Version:
    numbers = list(map(int, found[1].split(".")))
    while len(numbers) > 1 and not numbers[-1]:
        numbers.pop()
    suffix, *revision = re.split(r"\+|-(?=\d)(?<!rc-)(?<!ta-)(?<!ha-)", found[2], maxsplit=1)
    suffix = re.sub(r"[-.]?(?:final|release)$", "", suffix)
    stage = 0
    if suffix:
        stage = -2 if "dev" in suffix else -1 if re.match(_PRE_RELEASE, suffix) else 1
    # By their first letters, rc1 is "release candidate 1", and alpha, beta and rc are in order.
    suffix = re.sub(r"([a-z])[a-z ]*", r"\1", suffix) if stage < 0 else suffix
    return Version(tuple(numbers), stage, _natural(suffix), _natural("".join(revision)))


def _natural(text: str) -> tuple[tuple[str, int], ...]:
    """A key by which rc10 comes after rc9."""
    pairs = re.findall(r"(?=[a-z\d])([a-z]*)[-._ ]?(\d{0,9})", text)
    return tuple((letters, int(digits or 0)) for letters, digits in pairs)


def _named_in(label: str) -> re.Match[str] | None:
    """The version that a heading is about, among its dates, numbering and remarks."""
    label = re.sub(_DATE, " ", label[:200].lower())
    found = []
    for match in re.finditer(rf"(?:(?<![\w.])|(?<=\bv)|(?<=\bv\.)){_VERSION}", label):
        before, after = label[: match.start()], label[match.end() :]
        has_cue = bool(re.search(_CUE, before))
        if match[2] != ".x" and (has_cue or "." in match[1] or label.strip(" []():") == match[0]):
            is_numbering = not before and after.startswith(". ")
            is_older = re.search(_BEFORE_OLDER, before) or re.match(_AFTER_OLDER, after)
            is_remark = before.count("(") > before.count(")")
            found.append(((is_numbering, bool(is_older), is_remark), match))
    return min(found, key=lambda pair: pair[0])[1] if found else None


def _releases(doc: DocumentIndex) -> list[Release]:
    """The headings that start a release, as against those that only mention a version."""
    by_kind: dict[str, dict[int, re.Match[str]]] = {"heading": {}, "term": {}}
    for index, block in enumerate(doc.blocks):
        found = _named_in(block.label) if block.kind in by_kind else None
        # A term's number may be a default in a signature.
        if found and (
            block.kind == "heading" or not re.search("[(=]", found.string[: found.start()])
        ):
            by_kind[block.kind][index] = found
    headings, terms = by_kind.values()
    named = headings if len(headings) > 1 else max(headings, terms, key=len)
    return list(_among(doc, named)) if named else []


def _lead(found: re.Match[str]) -> str:
    """The words before a version, other than those that any changelog may put there."""
    words = re.findall(r"[^\W\d_]{2,}", found.string[: found.start()])
    return " ".join(word for word in words if word not in ("version", "release"))


def _among(doc: DocumentIndex, named: dict[int, re.Match[str]]) -> Iterator[Release]:
    usual = Counter(map(_lead, named.values())).most_common(1)[0][0]
    place = {n: (doc.blocks[n].parent, doc.blocks[n].level) for n in named}
    places = {place[n] for n, found in named.items() if _lead(found) == usual}
    versions: dict[int, Version] = {}
    for index, found in named.items():
        version = _version(found)
        above = [versions[each] for each in doc.ancestors(index) if each in versions]
        is_usual = _lead(found) in (usual, "")
        if above:
            is_remark = re.match(r" (?!released|final)[a-z]", found.string[found.end() :])
            is_release = is_usual and not is_remark and version not in above
        else:
            is_release = is_usual or place[index] in places
        if is_release:
            versions[index] = version
            yield Release(version, found[0], index)


def _scopes(doc: DocumentIndex, every: Sequence[Release], chosen: Sequence[Release]) -> list[Scope]:
    """The chosen releases' text. Neighbours make one stretch."""
    following = dict(pairwise(every))
    titles = Counter(block.label for block in doc.blocks if block.kind == "heading")
    scopes, previous_end = list[Scope](), -1
    for release in chosen:
        first, end = release.block, _end_of(doc, release, following.get(release), titles)
        start = doc.line_start(doc.blocks[first].start)
        start = scopes.pop().start if first == previous_end else start
        scopes.append(Scope(start, doc.blocks[end - 1].end))
        previous_end = end
    return scopes


def _end_of(
    doc: DocumentIndex, release: Release, following: Release | None, titles: Counter[str]
) -> int:
    """The number of the first block after the release."""
    blocks, first, level = doc.blocks, release.block, doc.blocks[release.block].level or 7
    end = following.block if following else len(blocks)
    # Changelogs put "Bug Fixes" at any level. They run from new to old, unlike numbered sections.
    is_changelog = bool(following and following.version < release.version)
    last_text = max((n for n in range(first, end) if blocks[n].kind != "heading"), default=first)
    for index in range(first + 1, end):
        block = blocks[index]
        if block.kind != "heading" or block.level > level:
            continue
        if is_changelog:
            heads_series = block.level < level and re.search(r"\d\.x\b", block.label)
            if heads_series or index > last_text:
                return index
        elif index == first + 1 and block.level == level and not _named_in(block.label):
            level -= 1
        elif titles[block.label] == 1:
            return index
    return end
