"""Resolving a #fragment or a section's name to a place in the document."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from ..errors import WsearchError
from ..messages import Advice, Message, Option, Quote
from ..models.document import Block
from ..models.responses import Notice
from ..models.selection import Scope
from ..text import clip, one_line, plural
from .index import LABELS, DocumentIndex

_LINES = r"L([1-9]\d{0,8})(?:C\d+)?(?:-L?([1-9]\d{0,8})(?:C\d+)?)?"
_NUMBERING = r"^(?:\d+|[A-Z](?=\.\d))(?:\.\d+)*\.?\s+"
_PAGE = r"(?:.*&)?page=([1-9]\d{0,8})(?:-([1-9]\d{0,8}))?(?:&.*)?"
_TITLED = ("heading", "term", "post")


class Target(NamedTuple):
    """What a name leads to."""

    scopes: Sequence[Scope]
    # The blocks that the name fits. The first is the one that was taken.
    blocks: Sequence[int] = ()
    # A definition and a range say where they end. From any other place one reads on.
    kind: Literal["definition", "lines", "other"] = "other"
    notices: Sequence[Notice] = ()


def at_anchor(doc: DocumentIndex, fragment: str) -> Target | None:
    """The place that a URL's fragment names: an anchor, lines, a page or a JSON pointer."""
    if doc.is_data and fragment.startswith("/"):
        return _first(doc, _by_keys(doc, fragment))
    found = _by_number(doc, fragment) or _first(doc, _candidates(doc, fragment, by_title=False))
    return found or _by_last_parts(doc, fragment)


def _by_last_parts(doc: DocumentIndex, name: str) -> Target | None:
    """The one anchor that ends in the name, as `pathlib.Path.glob` does in `Path.glob`."""
    anchors = ((index, each) for index, block in enumerate(doc.blocks) for each in block.anchors)
    found = list({index for index, anchor in anchors if anchor.endswith(f".{name}")})
    return _first(doc, iter([found])) if len(found) == 1 and not name[0].isdigit() else None


def by_name(doc: DocumentIndex, name: str) -> Target | None:
    """The section with this anchor, title, defined name, path or version."""
    if doc.is_data:
        return _first(doc, _by_keys(doc, name)) or _by_number(doc, name)
    if re.search(r"\d", name) and (found := _by_number(doc, name) or _by_version(doc, name)):
        return found
    return _first(doc, _candidates(doc, name, by_title=True))


def _first(doc: DocumentIndex, candidates: Iterator[list[int]]) -> Target | None:
    if not (found := next(filter(None, candidates), None)):
        return None
    is_definition = doc.blocks[found[0]].kind == "term" or doc.is_data
    return Target(
        [_section_around(doc, found[0])], found, "definition" if is_definition else "other"
    )


def _by_version(doc: DocumentIndex, name: str) -> Target | None:
    from .versions import release_blocks, release_range

    if ranged := release_range(doc, name):
        return Target(ranged[0], notices=ranged[1])
    blocks, scopes = release_blocks(doc, name)
    return Target(scopes, blocks) if blocks else None


def _by_number(doc: DocumentIndex, name: str) -> Target | None:
    """Pages of a PDF, or lines of a text file."""
    if doc.document.pages and (page := re.fullmatch(_PAGE, name[:200])):
        starts, is_range = doc.document.pages, bool(page[2])
        first, last = sorted(map(int, page.groups(page[1])))
    elif doc.document.is_verbatim and (lines := re.fullmatch(_LINES, name)):
        starts, is_range = tuple(doc.line_starts), bool(lines[2])
        first, last = sorted(map(int, lines.groups())) if is_range else (int(lines[1]), len(starts))
    else:
        return None
    if first > len(starts):
        return None
    end = starts[last] if last < len(starts) else len(doc.text)
    return Target([Scope(starts[first - 1], end)], kind="lines" if is_range else "other")


def unknown_section(doc: DocumentIndex, name: str) -> WsearchError:
    message = Message("The page has no section ", Quote(clip(one_line(name), 80)), ".")
    whole = (
        Advice(" ", Option("full"), " reads the file by key.") if doc.document.is_abridged else ""
    )
    return WsearchError("usage", message, Message(section_hint(doc, name), whole))


def section_hint(doc: DocumentIndex, name: str) -> str:
    """How to get at what a name that is no section may have meant."""
    from difflib import get_close_matches

    from .versions import nearest_releases

    if doc.document.pages and re.fullmatch(_PAGE, name[:200]):
        return f"It has {plural(len(doc.document.pages), 'page')}."
    titled = {
        block.label[:80].lower(): block
        for block in reversed(doc.blocks)
        if block.label and (doc.is_data or block.kind in ("heading", "term"))
    }
    wanted = name[:80].lower()
    holding = sorted((title for title in titled if wanted in title), key=len)
    nearest = [*holding[:3], *get_close_matches(wanted, list(titled)[-5000:], cutoff=0.5)]
    titles = [_describe(titled[title]) for title in list(dict.fromkeys(nearest))[:3]]
    titles = [_describe(doc.blocks[index]) for index in nearest_releases(doc, name)] or titles
    hint = f"Nearest: {'; '.join(titles)}." if titles else ""
    if doc.is_data and "." in name and " > " not in name:
        hint += ' If a key holds a dot, write the path as "a > b.c > d".'
    find = Advice(" ", Option("find"), " shows where the text has it.") if name in doc.text else ""
    return Message(hint, find, Advice(" ", Option("outline"), " lists the sections."))


def nearest_name(doc: DocumentIndex, name: str) -> str | None:
    """The name that the page defines and that `name` is probably a misspelling of."""
    from difflib import get_close_matches

    labels = [block.label for block in doc.blocks if block.kind in ("heading", "term")]
    words = set(re.findall(r"-{0,2}\w[\w.-]*", " ".join(labels)[:500_000]))
    similar = {word.lower(): word for word in sorted(words) if abs(len(word) - len(name)) <= 2}
    nearest = get_close_matches(name.lower(), similar, n=1, cutoff=0.85)
    return similar[nearest[0]] if nearest else None


def _describe(block: Block) -> str:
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
    kinds = _TITLED if by_title else ("heading",)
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
        # One that stands under others: "Install > Linux > Usage", "Parser.error" or "set -u".
        pair = re.fullmatch(r"(.+)[ .](.+)", title)
        *outer, inner = title.split(" > ") if " > " in title or not pair else pair.groups()
        found = titled(lambda label: _is_called(label, inner), kinds) if outer else []
        yield [index for index in found if _stands_under(doc, index, outer)]


def _stands_under(doc: DocumentIndex, index: int, names: Sequence[str]) -> bool:
    """True if labels with these names are above the block in this order, with any between."""
    labels = (doc.blocks[each].label for each in doc.ancestors(index))
    return all(any(_is_called(label, name) for label in labels) for name in reversed(names))


def _is_called(label: str, name: str) -> bool:
    names = [label, *_names(label)]
    if name in names or name.startswith("-"):
        return name in names
    is_version = re.fullmatch(r"v?\d+\.[\w.-]+", name)
    if is_version:
        return bool(re.search(rf"(?<![\d.]){re.escape(name.lstrip('v'))}(?![.-]?\w)", label))
    return _letters(name) in filter(None, map(_letters, names))


def _by_keys(doc: DocumentIndex, name: str) -> Iterator[list[int]]:
    """The members of JSON or YAML at a key path: from the root, or else from anywhere."""
    name = name.removeprefix("{#").removesuffix("}") if name.startswith("{#") else name
    # As the outline prints it, whatever the keys hold.
    titles = enumerate(map(doc.title, range(len(doc.blocks))))
    yield [n for n, title in titles if title and name.endswith(title) and doc.path(n) == name]
    paths = [[key.strip() for key in name.split(" > ")], re.findall(r"[^.>\[\] ]+", name)]
    if name.startswith(("/", "#/")):
        paths.append([key.replace("~1", "/").replace("~0", "~") for key in name.split("/")[1:]])

    def has_key(index: int, key: str) -> bool:
        # An element of an array is labelled with its index and any name, as in "3 (build)".
        # A number always means the index, though an id may be one too.
        label = doc.title(index)
        element = label[:1].isdigit() and re.fullmatch(r"(\d+) \((.*)\)", label)
        return label == key or bool(element and key == element[1 if key.isdigit() else 2])

    for keys in filter(None, paths):
        found, from_root = list[int](), list[int]()
        for index in (index for index in range(len(doc.blocks)) if has_key(index, keys[-1])):
            lineage = [index, *doc.ancestors(index)]
            if len(lineage) >= len(keys) and all(map(has_key, lineage, reversed(keys))):
                (from_root if len(lineage) == len(keys) else found).append(index)
        yield from_root or found


def _letters(name: str) -> str:
    """The name without case and punctuation, except between digits: 1.21 is not 12.1."""
    return re.sub(r"[^\w\0]|_", "", re.sub(r"(?<=\d)[-._](?=\d)", "\0", name.lower()))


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
            last = words[-1].rpartition(".")[2]
            names += [words[-1]] if last.isdigit() else [words[-1], last]  # 4.13 is not 13.
    return names


def _section_around(doc: DocumentIndex, index: int) -> Scope:
    """An anchor on a plain paragraph or on code stands for the section that holds it."""
    block = doc.blocks[index]
    if block.kind in LABELS or block.kind in ("row", "item") or doc.has_children(index):
        return doc.extent(index)
    end = len(doc.text) if block.parent is None else doc.extent(block.parent).end
    return Scope(doc.line_start(block.start), end)
