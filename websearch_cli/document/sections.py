"""Resolving a #fragment or a section's name to a place in the document."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ..errors import WsearchError
from ..models.document import Block
from ..text import clip, one_line
from .index import LABELS, DocumentIndex, Scope

# Lines of other formats are made by the conversion, so their numbers mean nothing to a reader.
_TEXT_FILES = ("markdown", "rst", "code", "text", "json")
_LINES = r"L([1-9]\d{0,8})(?:C\d+)?(?:-L?([1-9]\d{0,8})(?:C\d+)?)?"
_NUMBERING = r"^(?:\d+|[A-Z](?=\.\d))(?:\.\d+)*\.?\s+"
_PAGE = r"(?:.*&)?(page=\d+)(?:&.*)?"


class Target(NamedTuple):
    # Where reading starts.
    start: int
    # The section that it names or lies in.
    scope: Scope
    # Other blocks with the same title.
    others: tuple[Block, ...] = ()


def locate(doc: DocumentIndex, name: str, *, by_title: bool) -> Target | None:
    """The place with this anchor or these line numbers or, if `by_title`, this title."""
    if doc.document.source == "pdf" and (page := re.fullmatch(_PAGE, name[:200])):
        return _page(doc, page[1])
    if doc.document.source in _TEXT_FILES and (lines := re.fullmatch(_LINES, name)):
        return _lines(doc, int(lines[1]), int(lines[2] or 0))
    for found in _candidates(doc, name, by_title=by_title):
        if found:
            start = doc.line_start(doc.blocks[found[0]].start)
            others = tuple(doc.blocks[index] for index in found[1:])
            return Target(start, _section_around(doc, found[0]), others)
    return None


def unknown_section(doc: DocumentIndex, name: str) -> WsearchError:
    from difflib import get_close_matches

    titled = {
        block.label[:80].lower(): block
        for block in reversed(doc.blocks)
        if block.kind in ("heading", "term") and block.label
    }
    wanted = name[:80].lower()
    holding = sorted((title for title in titled if wanted in title), key=len)
    nearest = [*holding[:3], *get_close_matches(wanted, list(titled)[-5000:], cutoff=0.4)]
    titles = [describe(titled[title]) for title in list(dict.fromkeys(nearest))[:3]]
    hint = f"Nearest: {'; '.join(titles)}. " if titles else ""
    message = f'The page has no section "{clip(one_line(name), 80)}".'
    return WsearchError("usage", message, f"{hint}--outline lists the sections.")


def nearest_name(doc: DocumentIndex, name: str) -> str | None:
    """The name that the page defines and that `name` is probably a misspelling of."""
    from difflib import get_close_matches

    labels = [block.label for block in doc.blocks if block.kind in ("heading", "term")]
    words = set(re.findall(r"-{0,2}\w[\w.-]*", " ".join(labels)[:500_000]))
    similar = {word.lower(): word for word in sorted(words) if abs(len(word) - len(name)) <= 2}
    nearest = get_close_matches(name.lower(), similar, n=1, cutoff=0.85)
    return similar[nearest[0]] if nearest else None


def describe(block: Block) -> str:
    return f'"{clip(block.label, 60)}"' + (f" (#{block.anchors[0]})" if block.anchors else "")


def _candidates(doc: DocumentIndex, name: str, *, by_title: bool) -> Iterator[list[int]]:
    """The blocks that the name could mean, for each way to read it, the strictest way first."""
    blocks = doc.blocks
    # As the outline and passages print an anchor, or as a URL has it.
    bare = name.removeprefix("{#").removesuffix("}") if name[:2] == "{#" else name.removeprefix("#")
    # GitHub puts this before every anchor that an author wrote.
    plain = bare.removeprefix("user-content-")
    # A link to lines of a diff leads to their file.
    file = re.sub(r"^(diff-[\da-f]{64})[LR]\d.*", r"\1", plain)
    anchors = {bare, plain, file, f"user-content-{plain}"}
    yield [index for index, block in enumerate(blocks) if not anchors.isdisjoint(block.anchors)][:1]

    def titled(matches: Callable[[str], bool], kinds: tuple[str, ...]) -> list[int]:
        return [i for i, block in enumerate(blocks) if block.kind in kinds and matches(block.label)]

    title = one_line(re.sub(r"^#+ |`", "", name))
    kinds = ("heading", "term", "post") if by_title else ("heading",)
    if by_title:
        yield titled(lambda label: label == title, kinds)
        yield titled(lambda label: title in _names(label), kinds)
    if not (letters := _letters(plain)) or (by_title and title.startswith("-")):
        return
    yield titled(lambda label: _letters(label) == letters, kinds)
    yield [i for i, block in enumerate(blocks) if letters in map(_letters, block.anchors)][:1]
    if repeat := re.fullmatch(r"(.+)-([1-9]\d{0,3})", plain):
        same = titled(lambda label: _letters(label) == _letters(repeat[1]), ("heading",))
        yield same[int(repeat[2]) :][:1]
    if by_title:
        yield titled(lambda label: letters in map(_letters, _names(label)), kinds)
        yield titled(lambda label: title in re.findall(r"[\w.-]+", label), ("term", "post"))
        # One that stands under another: "Parser.error", "set -u" or "Install > Usage".
        if path := re.fullmatch(r"(.+?) > (.+)", title) or re.fullmatch(r"(.+)[ .](.+)", title):
            outer = set(titled(lambda label: path[1] in _names(label), kinds))
            inner = titled(lambda label: path[2] in _names(label), kinds)
            yield [index for index in inner if not outer.isdisjoint(doc.ancestors(index))]


def _letters(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower())


def _names(label: str) -> list[str]:
    """What a label may be called: its title without a number, and each name without arguments."""
    title = re.sub(_NUMBERING, "", label[:500])
    flags = re.findall(r"(?<![^\s,|])--?(?:\[no-\])?\w[\w-]*", title) if title[:1] == "-" else []
    names = [title, *(flag.replace("[no-]", no) for flag in flags for no in ("", "no-"))]
    for alias in re.split(r",\s|\n|\s\|\s", re.sub(r"\([^()]*\)", "(", title)):
        name = re.split(r"(?<=\w)\s?[(\[=<]", alias.strip(), maxsplit=1)[0]
        words = name.split() or [""]
        names.append(name)
        if "(" in alias or "." in words[-1]:  # As in "class json.JSONEncoder(...)".
            names += [words[-1], words[-1].rpartition(".")[2]]
    return names


def _section_around(doc: DocumentIndex, index: int) -> Scope:
    """An anchor on a plain paragraph or on code stands for the section that holds it."""
    block = doc.blocks[index]
    if block.kind in LABELS or block.kind in ("row", "item") or doc.has_children(index):
        return doc.extent(index)
    end = len(doc.text) if block.parent is None else doc.extent(block.parent).end
    return Scope(doc.line_start(block.start), end)


def _lines(doc: DocumentIndex, first: int, last: int) -> Target | None:
    starts = doc.line_starts
    if last:
        first, last = sorted((first, last))
    if first > len(starts):
        return None
    end = starts[last] if 0 < last < len(starts) else len(doc.text)
    return Target(starts[first - 1], Scope(starts[first - 1], end))


def _page(doc: DocumentIndex, anchor: str) -> Target | None:
    """A page of a PDF, which ends where the next one starts."""
    blocks, text = doc.blocks, doc.text
    first = next((index for index, block in enumerate(blocks) if anchor in block.anchors), None)
    if first is None:
        return None
    start, end = blocks[first].start, len(text)
    for before, block in pairwise(blocks[first:]):
        if any(name.startswith("page=") for name in block.anchors):
            # The line that announces the next page stands before that page's anchor.
            announces = re.fullmatch(r"\[Page \d+\]", text[before.start : before.end])
            end = before.start if announces else block.start
            break
    return Target(start, Scope(start, end))
