"""Markdown files. Their visible text is kept, and blocks are spans of whole lines."""

import re
from collections.abc import Container, Sequence
from typing import Any

from markdown_it.token import Token

from ...dates import iso_date
from ...models.document import BlockKind, Document, Link
from ..build.check import Check, checked
from ..build.tree import BlockTree
from ..file import File
from .changelog import ReleaseLevel, version_lines
from .lines import Lines
from .markdown_html import with_links_under, without_embedded_files, without_hidden
from .markdown_links import Base, find_links, plain_text
from .markdown_syntax import parse_blocks
from .plain import comment_notices, paragraphs

_FRONT_MATTER = r"(---|\+\+\+)[ \t]*\n(?=[\w\"#-][^\n]*[:=])(?:.*\n){1,200}?\1[ \t]*(?=\n|\Z)"
_CALLOUT_KINDS = "note|tip|hint|info|important|warning|caution|danger"
_QUOTED_CALLOUT = rf"(?i)(?:\[!(\w+)\][-+]?|\*\*({_CALLOUT_KINDS}):?\*\*:?)[ \t]*(?:\n|\Z)"
_HEADING_ID = r"\s*(?:\{:? ?#([^\s{}]+)[^{}]{0,80}\}|\{/\* ?#?([\w-]+) ?\*/\})$"
_HTML_ANCHOR = r"""<\w+\s(?:[^<>]{0,200}\s)?(?:id|name)=["']([^"'<>]{1,200})["']"""
_NAME = r"(?:\*\*[^*\n]{1,200}\*\*|`[^`\n]{1,200}`)"
_LONGEST_TERM = 200


def convert(file: File) -> Document:
    source = file.text if file.full else without_embedded_files(file.text)
    is_abridged = source != file.text
    source = source if file.full else with_links_under(file.root_url, source, file.check)
    front = re.match(_FRONT_MATTER, source)
    head = front[0] if front else ""
    # Blank lines stand in for the front matter, so that line numbers hold.
    margin = "\n" * head.count("\n")
    body = without_hidden(margin + source[len(head) :], file.check, keep_lines=True)
    text = head + body[len(margin) :]
    versions = version_lines(file.name, body, file.check)
    document = _document(text, body, Base(file.url, file.root_url), file.check, versions)
    fields = dict(re.findall(r"""(?m)^(title|date) ?[:=] *["']?(.*?)["']?$""", head))
    headings = (block.label for block in document.blocks if block.kind == "heading")
    return document._replace(
        title=fields.get("title") or next(headings, None),
        published=iso_date(fields.get("date", "")),
        is_abridged=is_abridged,
        notices=comment_notices(source, text),
    )


def from_markdown(text: str, base: Base, check: Check) -> Document:
    """A piece of Markdown, such as the body of a post."""
    text = without_hidden(with_links_under(base.root_url, text, check), check, keep_lines=False)
    return _document(text, text, base, check)


def _document(
    text: str, body: str, base: Base, check: Check, versions: Container[int] = ()
) -> Document:
    """`body` is what is parsed. It has the same lines as `text`."""
    tokens, references = parse_blocks(body, check, versions)
    reader = _MarkdownReader(text, check, versions)
    reader.read(tokens)
    blocks = reader.tree.finish()
    targets = {name: reference["href"] for name, reference in references.items()}
    links: list[Link] = []
    for block in checked(blocks, check):
        if block.kind != "code":
            for link in checked(find_links(text, block.start, block.end, base, targets), check):
                check.grow(len(link.url))
                links.append(link)
    return Document(text, blocks, tuple(links), "markdown", is_verbatim=True)


class _MarkdownReader:
    def __init__(self, text: str, check: Check, versions: Container[int]) -> None:
        self.tree = BlockTree(check)
        self._versions = versions
        self._release = ReleaseLevel()
        self._text = text
        self._lines = Lines(text)
        self._next_line = 0
        self._anchors: list[str] = []
        # Each open container: its kind, its block's index, and the name that it starts with.
        self._open: list[tuple[str, int, str]] = []
        self._quotes = 0

    def read(self, tokens: Sequence[Token]) -> None:
        for index, token in enumerate(tokens):
            first, stop = token.map or (0, 0)
            match token.type:
                case "heading_open":
                    level = int(token.tag[1])
                    self._release.note_heading(level, is_version=first in self._versions)
                    self._heading(first, stop, level, tokens[index + 1].content)
                case "version":
                    self._heading(first, stop, self._release.level, token.content)
                case "paragraph_open":
                    self._paragraph(first, stop, tokens[index + 1].content)
                case "fence":
                    self._fence(first, stop, token)
                case "code_block" | "pre":
                    self._add("code", first, stop)
                case "html":
                    self._add("paragraph", first, stop)
                case "table_open":
                    self._enter("table", self._add("table", first, stop))
                case "row":
                    self._add("row", first, stop)
                case "list_item_open":
                    self._item(first, tokens[index + 1 : index + 3])
                case "blockquote_open":
                    self._quote(first, tokens[index + 1 : index + 3])
                case "callout":
                    self._enter("callout", self._add("callout", first, stop, label=token.content))
                case "callout_end" if self._open and self._open[-1][0] == "callout":
                    self._leave("callout")
                case "details":
                    label = plain_text(token.content)
                    self._enter("details", self._add("term", first, stop, label=label))
                case "details_end" if any(kind == "details" for kind, *_ in self._open[-1:]):
                    self._add("paragraph", first, stop)
                    self._leave("details")
                case "table_close" | "list_item_close" | "blockquote_close":
                    self._leave(token.type.removesuffix("_close"))
                case "hr":
                    self.tree.close_term()
                    self._cover(first)
                    self._next_line = max(self._next_line, stop)
        self._cover(len(self._lines))

    def _add(self, kind: BlockKind, first: int, stop: int, **fields: Any) -> bool:
        """Add those of the lines that no block has yet. Return whether there were any."""
        self._cover(first)
        first = max(first, self._next_line)
        if first >= stop:
            return False
        start, end = self._lines.span(first, stop)
        source = self._text[start:end]
        found = re.findall(_HTML_ANCHOR, source) if kind != "code" and "<" in source else []
        # An anchor on a line of its own belongs to what follows.
        is_bare = bool(found) and kind == "paragraph" and not plain_text(source)
        self.tree.add(kind, start, end, () if is_bare else self._anchors + found, **fields)
        self._anchors = self._anchors + found if is_bare else []
        self._next_line = stop
        return True

    def _cover(self, stop: int) -> None:
        """Make paragraphs of the lines that gave no token: front matter and link definitions."""
        if self._next_line < stop:
            for start, end in paragraphs(self._text, *self._lines.span(self._next_line, stop)):
                if self._text[start:end].strip("> \t\n"):
                    self.tree.add("paragraph", start, end)
            self._next_line = stop

    def _enter(self, kind: str, has_block: bool, name: str = "") -> None:
        self._open.append((kind, len(self.tree.blocks) - 1 if has_block else -1, name))
        if has_block:
            self.tree.enter()

    def _leave(self, kind: str) -> None:
        """Close the container, and any call-out within it that was left open."""
        while self._open:
            opened, index, name = self._open.pop()
            if index >= 0:
                self.tree.leave()
                if name and len(self.tree.blocks) > index + 1:
                    self.tree.mark_as_term(index, name)
            if opened == kind:
                break
        self._quotes -= kind == "blockquote"

    def _heading(self, first: int, stop: int, level: int, content: str) -> None:
        if self._quotes:  # A quoted heading is not one of this document's.
            self._add("quote", first, stop)
            return
        if explicit := re.search(_HEADING_ID, content[-300:]):
            self._anchors.insert(0, explicit[1] or explicit[2])
            content = content.removesuffix(explicit[0])
        self._add("heading", first, stop, level=level, label=plain_text(content))

    def _paragraph(self, first: int, stop: int, content: str) -> None:
        html_heading = re.fullmatch(r"(?s)<h([1-6])\b[^>]*>(.{1,1000})</h\1>", content)
        term, is_defined, _ = content.partition("\n: ")
        if first < self._next_line:
            self._add("paragraph", first, stop)
        elif html_heading:
            self._heading(first, stop, int(html_heading[1]), html_heading[2])
        elif self._quotes:
            self._add("quote", first, stop)
        elif is_defined and len(term) <= _LONGEST_TERM:
            self._add("term", first, first + term.count("\n") + 1, label=plain_text(term))
            self.tree.enter()
            self._add("paragraph", first, stop)
            self.tree.leave()
        elif re.fullmatch(r"\*\*[^*\n]{0,200}[^*\n.!,]\*\*:?", content):
            self.tree.close_term()
            self._add("term", first, stop, label=plain_text(content).rstrip(":"))
            self.tree.open_term()
        else:
            self._add("paragraph", first, stop)

    def _fence(self, first: int, stop: int, token: Token) -> None:
        count = token.content.count("\n") + (token.content[-1:] not in ("", "\n"))
        end = self._lines.span(first, stop)[1]
        starts = self._lines.starts
        inner = (min(starts[first + 1], end), min(starts[first + 1 + count], end))
        self._add("code", first, stop, inner=inner)

    def _item(self, first: int, inside: Sequence[Token]) -> None:
        """An item that starts with code, a heading or another list has no text of its own."""
        head = inside[0]
        if head.type == "paragraph_open" and head.map:
            content = inside[1].content
            is_name = len(content) <= _LONGEST_TERM and re.match(_NAME, content)
            name = plain_text(content) if is_name else ""
            self._enter("list_item", self._add("item", first, head.map[1]), name)
        else:
            self._enter("list_item", False)

    def _quote(self, first: int, inside: Sequence[Token]) -> None:
        is_paragraph = inside[0].type == "paragraph_open"
        found = re.match(_QUOTED_CALLOUT, inside[1].content) if is_paragraph else None
        label = (found[1] or found[2]).capitalize() if found else ""
        has_block = bool(found) and self._add("callout", first, first + 1, label=label)
        self._enter("blockquote", has_block)
        self._quotes += 1
