"""Telling the place where a name is defined from the places that mention it."""

import re

from ..text import count_words
from .index import HIDDEN, DocumentIndex

# From this strength on, a place is shown as the name's definition.
DEFINES = 0.45

# How surely a name at the very start of each kind of block is being defined there.
_BY_KIND = {
    "term": 1.0,
    "heading": 1.0,
    "row": 0.75,
    "item": 0.65,
    "paragraph": 0.4,
    "code": 0.2,
}
_DECLARATION = (
    r"\W*(?:(?:export|default|public|private|static|async|pub|abstract|final) )*"
    r"(?:def|class|fn|func|function|struct|enum|interface|trait|type|const|let|var|define|macro)"
    r"\s+(?:\([^()]*\) )?"
)
_LOOK_BACK = 300


def strength(doc: DocumentIndex, index: int, start: int, end: int) -> float:
    """From 0 to 1, how surely this block defines the name at `start:end`."""
    block, text = doc.blocks[index], doc.masked
    weight = _BY_KIND.get(block.kind, 0.0)
    is_label = block.kind in ("term", "heading")
    line_start = text.rfind("\n", max(block.start, start - _LOOK_BACK), start) + 1
    if block.kind == "code" or doc.is_plain:
        if not is_label and (line_start or start - block.start < _LOOK_BACK):
            before = text[max(line_start, block.start) : start]
            return _in_line(doc, before, text[end : end + 40], is_code=block.kind == "code")
    elif not is_label and line_start:
        return 0.0
    if not weight or (start - block.start > _LOOK_BACK and not line_start):
        return 0.0
    before = text[max(line_start, block.start) : start].replace(HIDDEN, "")
    after = text[end : min(block.end, end + 200)].replace(HIDDEN, "")
    name = text[start:end].replace("\\", "")
    if is_label and not name[0].isalnum() and name not in block.label:
        return 0.0  # It is the heading's own markup.
    if index == 0 and block.level == 1 and not after.strip("` "):
        return weight  # The page is about it, as one titled "Struct std::time::Duration" is.
    if is_label:
        # A signature's brackets may have opened on an earlier line.
        before = text[max(block.start, start - 2 * _LOOK_BACK) : start].replace(HIDDEN, "")
        return weight * _in_label(before, after)
    if block.kind == "row" and before.count("|") > 1 and len(before) > 40:
        return 0.0
    words_before = count_words(re.sub(r"^\W*\d+\.\s|`?-[\w-]+[^,]{0,20}, ", "", before))
    if block.kind == "paragraph" and block.end - block.start < 120 and not after.endswith("."):
        weight = 0.6  # A short line that is no sentence is used as a term.
    return weight / (1 + words_before) ** (1 if block.kind == "row" else 2)


def _in_label(before: str, after: str) -> float:
    """The less else a label names, the more surely it defines this name."""
    before = re.sub(r"\([^()]*\)|<[\w -]+>", "", before)
    line = before.rpartition("\n")[2]
    if "(" in before or line.count("[") > line.count("]"):
        return 0.2  # One of its parameters.
    before = re.split(r",\s|\n|\s\|\s|\sor\s", before)[-1]
    after = re.split(r"[(\[<=,\n]|\s\|\s", after, maxsplit=1)[0]
    before = re.sub(r"^\W*\d[\d.]*\s", "", before)
    # The label json.dumps all but defines dumps, and hardly defines json.
    qualified = bool(re.search(r"\w(?:\.|::)$", before))
    continued = bool(re.match(r"(?:\.|::)\S", after))
    others = 0.3 * (count_words(before) - qualified) + 0.15 * count_words(after)
    return 1 / (1 + others + 0.1 * qualified + 1.5 * continued)


def _in_line(doc: DocumentIndex, before: str, after: str, *, is_code: bool) -> float:
    if re.fullmatch(_DECLARATION, before):
        return 0.9 if doc.is_plain else 0.35
    if count_words(re.sub(r"-[\w-]+[^,]{0,20}, ", "", before)):
        return 0.0
    # A line of --help output, a key and its value, or a term on a line of its own.
    if re.match(r"\"?:\s| = |  |[ =][<A-Z]|, -", after) or (not is_code and after[:1] == "\n"):
        return 0.5 if doc.is_plain else 0.3
    return 0.1
