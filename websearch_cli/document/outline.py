"""A page's headings with their anchors and sizes, fitted to an allowance."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from ..models.document import Block
from ..models.selection import Excerpt, Outline, OutlineEntry, Passages, Reading, Scope, Step
from ..text import clip, plural, size_of, tokens_in
from .index import GAP, DocumentIndex, scope_around
from .read import read

_LONGEST_TITLE = 200
# Upper levels with fewer headings than this say too little, so the next level is listed in parts.
_FEWEST_USEFUL = 10
_OVERVIEW_BYTES = 2400
_OPENING_CHARS = 600


def outline_of(doc: DocumentIndex, scopes: Sequence[Scope]) -> Outline:
    blocks, text = doc.blocks, doc.text
    # A parent comes before its children, so going backwards finds every section's end in one pass.
    ends = [block.end for block in blocks]
    for index in reversed(range(len(blocks))):
        if (parent := blocks[index].parent) is not None:
            ends[parent] = max(ends[parent], ends[index])
    entries, offsets = [], []
    for index, (block, end) in enumerate(zip(blocks, ends, strict=True)):
        if not _is_listed(doc, block):
            continue
        scope = scope_around(scopes, block)
        if not scope.start <= block.start < scope.end:
            continue
        level = block.level or 1 + len(list(doc.ancestors(index)))
        if doc.is_data:
            anchor = doc.path(index)
        elif block.kind == "term":
            anchor = f"L{doc.line_at(block.start)}-L{doc.line_at(end - 1)}"
        else:
            anchor = (*block.anchors, block.label)[0]
        tokens = tokens_in(size_of(text[block.start : end]))
        entries.append(OutlineEntry(anchor, clip(doc.title(index), _LONGEST_TITLE), level, tokens))
        offsets.append(block.start)
    return Outline(tuple(entries), tuple(offsets))


def _is_listed(doc: DocumentIndex, block: Block) -> bool:
    """Source files and data have no headings, so their definitions and keys are listed."""
    if doc.is_data:
        return block.kind == "term" or (block.kind == "item" and block.parent is None)
    return block.kind == ("term" if doc.document.syntax == "code" else "heading")


def overview(doc: DocumentIndex, scopes: Sequence[Scope]) -> Passages:
    """What to show when nothing matches: a short outline, or else how the text starts."""
    outline = outline_of(doc, scopes)
    if len(outline.entries) > 1:
        header = "[No match. The outline:]\n\n"
        lines = fit_outline(outline, _OVERVIEW_BYTES).content.splitlines(keepends=True)
    else:
        opening = read(doc.document, Reading((scopes[0],), links=False), _OPENING_CHARS)
        header = "[No match. The text starts:]\n\n"
        lines = [opening.content.rstrip() + (f"\n\n{GAP}" if opening.truncated else "")]
    steps = (Step(number, ((number, line),), len(line)) for number, line in enumerate(lines))
    return Passages(tuple(steps), header)


def fit_outline(outline: Outline, allowance: int | None) -> Excerpt:
    """The outline without as many of its deepest levels as it takes to fit."""
    entries = outline.entries
    if not entries:
        return Excerpt("[No headings.]", outline=[])
    lines = list(map(_line, entries))
    order = sorted(range(len(entries)), key=lambda index: entries[index].level)
    sizes = list(accumulate(size_of(lines[index]) + 1 for index in order))
    if allowance is None or sizes[-1] - 1 <= allowance or len(entries) == 1:
        return Excerpt("\n".join(lines), outline=list(entries))
    # The longest note is reserved, so that a larger allowance never gives a shorter outline.
    room = allowance - len(_note(len(entries)))
    count = max(bisect_right(sizes, room), 1)
    level = entries[order[count]].level
    above = sum(entry.level < level for entry in entries)
    if above >= _FEWEST_USEFUL:
        count = above
    next_offset = outline.offsets[order[count]] if count > above else None
    shown = sorted(order[:count])
    content = "\n".join([*(lines[index] for index in shown), _note(len(entries) - count)])
    return Excerpt(content, True, next_offset, [entries[index] for index in shown])


def _line(entry: OutlineEntry) -> str:
    return f"{'#' * entry.level} {entry.title} {{#{entry.id}}} ({plural(entry.tokens, 'token')})"


def _note(count: int) -> str:
    return f"[… {plural(count, 'more heading')}; a section's own outline lists those under it]"
