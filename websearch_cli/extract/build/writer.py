"""Writing Markdown and noting where each block and link lands in it."""

import re
from collections.abc import Iterable, Sequence

from ...models.document import BlockKind, Document, Link
from .check import Check
from .inline import Inline, backticks_for, inline_of, shifted, widened
from .posts import quote_forged_posts
from .tree import BlockTree

_DEEPEST_REPLY_SHOWN = 12
# Each part of a cut block repeats its fences. Code that needs longer ones is indented instead.
_LONGEST_FENCE = 10


class MarkdownWriter:
    def __init__(self, check: Check) -> None:
        self.tree = BlockTree(check)
        self.length = 0
        self._check = check
        self._pages: list[int] = []
        self._parts: list[str] = []
        self._links: list[Link] = []
        # What starts each line: the indents and quote marks of the open containers.
        self._prefixes = [""]
        # How many of them also held the previous block.
        self._shared = 1

    def indent(self, by: str) -> None:
        self._prefixes.append(self._prefixes[-1] + by)

    def dedent(self) -> None:
        self._prefixes.pop()
        self._shared = min(self._shared, len(self._prefixes))

    def block(
        self,
        kind: BlockKind,
        inline: Inline,
        anchors: Iterable[str] = (),
        *,
        before: str = "",
        after: str = "",
        label: str = "",
        level: int = 0,
        tight: bool = False,
    ) -> None:
        """Write `before`, the words and `after`. A `tight` block has no blank line above it."""
        start = self._start_block(tight)
        prefix, text, links = self._prefixes[-1], inline.text, inline.links
        hanging = prefix + " " * len(before) if before.endswith(" ") else prefix
        if hanging and "\n" in text:
            links = widened(links, text, "\n", len(hanging))
            text = text.replace("\n", "\n" + hanging)
        if prefix or before:
            self.append(prefix + before)
        self.append(text, links)
        if after:
            self.append(after.replace("\n", "\n" + prefix))
        self.tree.add(kind, start, self.length, anchors, level=level, label=label)

    def heading(self, level: int, inline: Inline, anchors: Iterable[str] = ()) -> None:
        marks = "#" * min(level, 6) + " "
        self.block("heading", inline, anchors, before=marks, label=inline.plain, level=level)

    def post(self, label: str, depth: int, anchors: Iterable[str] = ()) -> None:
        """Write a post's author line. A reply has an arrow for each level that it is nested."""
        arrows = "↳" * min(depth, _DEEPEST_REPLY_SHOWN) + " " if depth else ""
        line = inline_of(label if label.strip() else "Post")
        self.block("post", line, anchors, before=f"{arrows}**", after="**", label=line.plain)

    def code(self, code: str, language: str = "", anchors: Iterable[str] = ()) -> None:
        start = self._start_block(tight=False)
        prefix, ticks = self._prefixes[-1], backticks_for(code, 3)
        if len(ticks) > _LONGEST_FENCE:
            self.append(_indented(code, f"{prefix}    "))
            self.tree.add("code", start, self.length, anchors)
            return
        code, fence = _indented(code, prefix), prefix + ticks
        self.append(fence + re.sub(r"[^\w+#.-]", "", language)[:30] + "\n")
        inner = (self.length, self.length + len(code) + 1)
        self.append(f"{code}\n{fence}")
        self.tree.add("code", start, self.length, anchors, inner=inner)

    def append(self, text: str, links: Sequence[Link] = ()) -> None:
        """Write text as it is. The links' positions are within that text."""
        self._check.grow(len(text))
        if links:
            self._check.grow(sum(len(link.url) for link in links))
            self._links += [shifted(link, self.length) for link in links]
        self._parts.append(text)
        self.length += len(text)

    def start_page(self) -> None:
        """Note that what is written next is on a new page."""
        self._pages.append(self.length)

    def blank_line(self) -> None:
        self._start_block(tight=False)

    def document(self, source: str, title: str | None, published: str | None) -> Document:
        blocks, links = self.tree.finish(), tuple(self._links)
        text = quote_forged_posts("".join(self._parts), blocks)
        return Document(text, blocks, links, source, title, published, pages=tuple(self._pages))

    def _start_block(self, tight: bool) -> int:
        if self.length:
            self.append("\n" if tight else f"\n{self._prefixes[self._shared - 1].rstrip()}\n")
        self._shared = len(self._prefixes)
        return self.length


def _indented(code: str, prefix: str) -> str:
    return "\n".join(prefix + line if line else prefix.rstrip() for line in code.split("\n"))
