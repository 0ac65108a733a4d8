"""A page's headings with their anchors and sizes, fitted to an allowance."""

from bisect import bisect_right
from itertools import accumulate

from ..models.selection import Excerpt, Outline, OutlineEntry
from ..text import clip, plural, size_of, tokens_in
from .index import DocumentIndex, Scope

_LONGEST_TITLE = 200
# Upper levels with fewer headings than this say too little, so the next level is listed in parts.
_FEWEST_USEFUL = 10


def outline_of(doc: DocumentIndex, scope: Scope) -> Outline:
    blocks, text = doc.blocks, doc.text
    # A parent comes before its children, so going backwards finds every section's end in one pass.
    ends = [block.end for block in blocks]
    for index in reversed(range(len(blocks))):
        if (parent := blocks[index].parent) is not None:
            ends[parent] = max(ends[parent], ends[index])
    # A source file has no headings. Its definitions are listed, each named by its lines.
    listed = "term" if doc.document.source == "code" else "heading"
    entries, offsets = [], []
    for index, (block, end) in enumerate(zip(blocks, ends, strict=True)):
        if block.kind != listed or not scope.start <= block.start < scope.end:
            continue
        if listed == "term":
            anchor = f"L{doc.line_at(block.start)}-L{doc.line_at(end - 1)}"
            level = 1 + len(list(doc.ancestors(index)))
        else:
            anchor, level = (*block.anchors, block.label)[0], block.level
        tokens = tokens_in(size_of(text[block.start : end]))
        entries.append(OutlineEntry(anchor, clip(block.label, _LONGEST_TITLE), level, tokens))
        offsets.append(block.start)
    return Outline(tuple(entries), tuple(offsets))


def fit_outline(outline: Outline, allowance: int | None) -> Excerpt:
    """The outline without as many of its deepest levels as it takes to fit."""
    entries = outline.entries
    if not entries:
        return Excerpt("[No headings.]", outline=[])
    lines = list(map(_line, entries))
    order = sorted(range(len(entries)), key=lambda index: entries[index].level)
    sizes = list(accumulate(len(lines[index]) + 1 for index in order))
    if allowance is None or sizes[-1] - 1 <= allowance:
        return Excerpt("\n".join(lines), outline=list(entries))
    # The longest note is reserved, so that a larger allowance never gives a shorter outline.
    room = allowance - len(_note(len(entries)))
    count = max(bisect_right(sizes, room), 1)
    if count == len(entries):
        return Excerpt("\n".join(lines), outline=list(entries))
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
