"""Putting the parts that a site reader got from an API together as one `Document`."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from ...models.document import Block, Document, Link
from ...text import one_line
from ..file import clean_lines
from ..text.plain import from_text
from .check import Check, no_deadline
from .inline import inline_of, shifted
from .writer import MarkdownWriter

# In a post, the highest level that a heading is written at, so that it reads as the post's own.
_TOP_LEVEL_IN_POST = 3


class Part(NamedTuple):
    """A heading, a post or some text. Any of them may have a body."""

    kind: Literal["heading", "post", "text"]
    # A heading's words, or a post's author and date.
    label: str = ""
    body: str = ""
    syntax: Literal["markdown", "html", "rst", "text", "code"] = "markdown"
    anchors: tuple[str, ...] = ()
    # For a post, how deeply it is nested as a reply. A heading of depth 0 is just under the title.
    depth: int = 0
    # What the body's relative links are relative to.
    base_url: str = ""
    language: str = ""
    # What the body's links that start with a slash are under, if not the host.
    root_url: str = ""


def text_part(text: str) -> Part:
    """A part that is shown as it is, with nothing in it taken for markup."""
    return Part("text", body=text, syntax="text")


def compose(
    title: str,
    parts: Sequence[Part],
    *,
    published: str | None = None,
    check: Callable[[], None] = no_deadline,
) -> Document:
    """The title as the first heading, then the parts. No body can affect what follows it."""
    check = Check(len(title) + sum(len(part.label) + len(part.body) for part in parts), check)
    writer = MarkdownWriter(check)
    if one_line(title):
        writer.heading(1, inline_of(title), ["top"])  # Its slug would be long to print.
    level = 1 if one_line(title) else 0
    reserved = {anchor for part in parts for anchor in part.anchors}
    open_posts: list[int] = []
    for part in parts:
        check()
        while open_posts and (part.kind != "post" or open_posts[-1] >= part.depth):
            open_posts.pop()
            writer.tree.leave()
        if part.kind == "post":
            writer.post(part.label, len(open_posts), part.anchors)
            writer.tree.enter()
            open_posts.append(part.depth)
            _write_body(writer, part, max(level + 1, _TOP_LEVEL_IN_POST), reserved, check)
            continue
        if part.kind == "heading":
            level = 2 + max(part.depth, 0)
            writer.heading(level, inline_of(part.label), part.anchors)
        elif one_line(part.label):
            writer.block("paragraph", inline_of(part.label), part.anchors)
        _write_body(writer, part, level + 1, reserved, check)
    return writer.document("site", one_line(title) or None, published)


def _write_body(
    writer: MarkdownWriter, part: Part, top_level: int, reserved: set[str], check: Check
) -> None:
    text = clean_lines(part.body)
    if not text.strip():
        return
    if part.syntax == "code":
        writer.code(text.rstrip("\n"), part.language, part.anchors)
        return
    if part.syntax == "html":
        from ..html.page import from_fragment

        body = from_fragment(text, part.base_url, check)
    elif part.syntax == "markdown":
        from ..text.markdown import from_markdown
        from ..text.markdown_links import Base

        body = from_markdown(text, Base(part.base_url, part.root_url), check)
    elif part.syntax == "rst":
        from ..text.rst import from_rst

        body = from_rst(text, part.base_url, check)
    else:
        body = from_text(text, check)
    # An author's heading must not take the anchor of a later post.
    blocks = [
        b._replace(anchors=tuple(a for a in b.anchors if a not in reserved)) for b in body.blocks
    ]
    _embed(writer, body._replace(blocks=tuple(blocks)), part.anchors, top_level)


def _embed(writer: MarkdownWriter, body: Document, anchors: tuple[str, ...], top: int) -> None:
    """Copy the blocks, with headings moved down to level `top` or lower and fences closed."""
    if not body.blocks:
        return
    tree, first = writer.tree, len(writer.tree.blocks)
    levels = [block.level for block in body.blocks if block.kind == "heading"]
    lowered = max(0, top - min(levels, default=top))
    link_starts = [link.start for link in body.links]
    position = body.blocks[0].start
    writer.blank_line()
    for number, block in enumerate(body.blocks):
        writer.append(body.text[position : block.start])
        position, start = block.end, writer.length
        shift = start - block.start
        source = body.text[block.start : block.end]
        if block.kind == "heading":
            block = block._replace(level=block.level + lowered)
            indent = source[: len(source) - len(source.lstrip())]
            writer.append(f"{indent}{'#' * min(block.level, 6)} {block.label}")
        else:
            span = slice(bisect_left(link_starts, block.start), bisect_left(link_starts, block.end))
            _write_linked(writer, body.text, block, body.links[span])
        if block.inner:
            block = block._replace(inner=_close_fence(writer, block, source, shift))
        names = (*anchors, *block.anchors) if number == 0 else block.anchors
        block = block._replace(start=start, end=writer.length, anchors=names)
        # With no heading above them, a body's headings are the document's own.
        tree.graft(block, first, opens_section=top == 1)


def _write_linked(writer: MarkdownWriter, text: str, block: Block, links: Sequence[Link]) -> None:
    """Copy a block with whole link targets, since a relative one is relative to its own part."""
    position = block.start
    for link in links:
        writer.append(text[position : link.start])
        label = text[link.label_start : link.label_end]
        markup = f"{label}({link.url})" if text[link.start] == "!" else f"[{label}]({link.url})"
        writer.append(markup, [shifted(link, -link.start)._replace(end=len(markup))])
        position = link.end
    writer.append(text[position : block.end])


def _close_fence(writer: MarkdownWriter, block: Block, source: str, shift: int) -> tuple[int, int]:
    """Write the closing fence if the author did not, and return where the code is."""
    start, end = block.inner or (block.end, block.end)
    if end < block.end:
        return start + shift, end + shift
    opening = source.partition("\n")[0]
    prefix = opening[: min(i for i in map(opening.find, "`~") if i >= 0)]
    rest = opening[len(prefix) :]
    fence = rest[: len(rest) - len(rest.lstrip(rest[0]))]
    writer.append("\n")
    inner = (start + shift if "\n" in source else writer.length, writer.length)
    writer.append("".join(c if c in ">\t" else " " for c in prefix) + fence)
    return inner
