"""Turning block elements into the document's blocks."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from turbohtml import Element, Node

from ....models.document import BlockKind
from ...build.check import Check
from ...build.inline import Inline, inline_of
from ...build.writer import MarkdownWriter
from ..clean.controls import spell_out_controls
from ..clean.notation import spell_out_notation
from ..clean.reveal import TAB_NAME
from ..content.posts import POST
from ..dom import HEADING_TAGS, HEADINGS, anchor_of, child_elements, first_content
from .callouts import callout_kind, is_inset, read_callout, take_attribution
from .code import code_language, code_text
from .lists import read_definitions, read_details, read_list
from .phrasing import MOVED_ANCHORS, PhrasingReader
from .tables import read_table

_BODY = f"p, pre, table, ul, ol, dl, {HEADINGS}"
_BOXES = ("div", "aside", "section", "blockquote")
# A box with a heading and text of its own, after which the text around it goes on.
_AMID_TEXT = f":has(+ :is(p, pre, ul, ol, table, dl)):has(:is({HEADINGS}) + *)"
_LONGEST_TERM = 200


def render(root: Element, url: str, base: str, check: Check) -> MarkdownWriter:
    spell_out_controls(root, check)
    spell_out_notation(root, check)
    # Custom elements can be posts and panels too.
    for element in root.select(f":is([{POST}], [{TAB_NAME}]):not(table, tbody, tr, td, li, dd)"):
        element.tag = "div"
    reader = BlockReader(url, base, check)
    reader.read([root])
    reader.end_paragraph()
    return reader.writer


class BlockReader(PhrasingReader):
    def __init__(self, url: str, base: str, check: Check) -> None:
        super().__init__(url, base, check)
        self.writer = MarkdownWriter(check)
        self.tree = self.writer.tree
        # The number of the list item that the next heading starts.
        self.heading_number = ""
        # The markers of the list items that have begun but have no text yet.
        self._markers: list[str] = []
        # For each open item that starts with a name, that name.
        self._item_names: dict[int, str] = {}
        self._last_item = -2
        self._quote_depth = 0
        self._post_depth = 0
        self._readers: dict[str, Callable[[Element], None]] = {
            "pre": self._code_block,
            "blockquote": self._quote,
            "hr": lambda _: self.tree.close_term(),
            "aside": self.read_section,
            "section": self._section,
            "dl": lambda element: read_definitions(self, element),
            "details": lambda element: read_details(self, element),
            "table": lambda element: read_table(self, element),
            **dict.fromkeys(("ul", "ol", "menu", "dir"), lambda element: read_list(self, element)),
            **dict.fromkeys(HEADING_TAGS, self._heading),
        }

    def read_block(self, element: Element, read: Callable[[Element], None] | None = None) -> None:
        """Read a block element, by `read` if given, else by its tag."""
        self.end_paragraph()
        self.note_anchor(element)
        tag = element.tag
        read = read or self._readers.get(tag, self.read_contents)
        if (author := element.attr(POST)) is not None:
            self._post(element, author, self.read_contents if tag == "li" else read)
        elif tab := element.attr(TAB_NAME):
            with self.definition(inline_of(tab)):
                read(element)
        elif tag not in _BOXES or not (classes := element.attr("class")):
            read(element)
        elif kind := callout_kind(classes):
            read_callout(self, element, kind)
        elif tag == "div" and is_inset(classes) and element.matches(_AMID_TEXT):
            self.read_section(element)
        else:
            read(element)

    def read_contents(self, element: Element) -> None:
        first = len(self.tree.blocks)
        self.read(element.children)
        self.end_paragraph()
        if len(self.tree.blocks) > first + 1:
            self.tree.close_term(since=first)

    def read_section(self, element: Element) -> None:
        """Read an element whose headings do not reach past its end."""
        first = len(self.tree.blocks)
        self.read_contents(element)
        self.tree.close_sections(since=first)

    def end_paragraph(self) -> None:
        line, lead = self.line, self.lead
        if not line.length:
            return
        self.line, self.lead = line.split(), None
        is_name = lead is not None and line.length <= lead[1] + 1 and len(lead[2]) <= _LONGEST_TERM
        if self._markers:
            self._start_items(line, line.plain if lead and line.length <= _LONGEST_TERM else "")
        elif is_name and lead and lead[0] == "b" and not line.ends_with(".!,"):
            self.tree.close_term()
            self.write("term", line, before="**", after="**", label=line.label)
            self.tree.open_term()
        else:
            self.write("quote" if self._quote_depth else "paragraph", line)

    def write(
        self,
        kind: BlockKind,
        line: Inline,
        *,
        before: str = "",
        after: str = "",
        label: str = "",
        tight: bool = False,
    ) -> None:
        anchors = self._begin_block()
        self.writer.block(kind, line, anchors, before=before, after=after, label=label, tight=tight)

    @contextmanager
    def definition(self, term: Inline) -> Iterator[None]:
        """Write a term. What is read within the `with` is its definition."""
        self.take_anchors()
        self.write("term", term, before="- ", label=term.label)
        with self._children("  "):
            yield

    def read_item(self, nodes: Iterable[Node], marker: str) -> None:
        self._markers.append(marker)
        first = len(self.tree.blocks) + len(self._markers) - 1
        self.read(nodes)
        self.end_paragraph()
        if self._markers:  # It was empty.
            self._markers.pop()
            return
        self.tree.leave()
        self.writer.dedent()
        if (name := self._item_names.pop(first, "")) and len(self.tree.blocks) > first + 1:
            self.tree.mark_as_term(first, name)

    def _start_items(self, line: Inline | None, name: str = "") -> None:
        """Write the markers that are due. The innermost item gets the line, if there is one."""
        markers, self._markers = self._markers, []
        for number, marker in enumerate(markers, 1):
            index = len(self.tree.blocks)
            tight = self._last_item == index - 1
            if line is not None and number == len(markers):
                self.write("item", line, before=marker, tight=tight)
                self._item_names[index] = name
            else:
                self.writer.block("item", Inline(), before=marker.rstrip(), tight=tight)
            self._last_item = index
            self.tree.enter()
            self.writer.indent(" " * len(marker))

    def _begin_block(self) -> list[str]:
        """Write any list markers that are due, and return the anchors of the next block."""
        if self._markers:
            self._start_items(None)
        if self.aliases:
            self.tree.add_aliases(self.aliases, len(self.tree.blocks))
            self.aliases = []
        anchors, self.anchors = self.anchors, []
        return anchors

    @contextmanager
    def _children(self, indent: str = "") -> Iterator[None]:
        self.tree.enter()
        self.writer.indent(indent)
        yield
        self.end_paragraph()
        self.writer.dedent()
        self.tree.leave()

    def _section(self, element: Element) -> None:
        """A subsection ends with its element. Other sections may be mere boxes for layout."""
        title = next(iter(child_elements(element)), None)
        is_titled = title is not None and title.matches(HEADINGS)
        has_text = title is not None and first_content(title.next_siblings) is not None
        if is_titled and has_text and element.matches(f"section > :is({HEADINGS}) ~ *"):
            self.read_section(element)
        else:
            self.read_contents(element)

    def _heading(self, element: Element) -> None:
        if element.select_one(f"pre, table, ul, ol, dl, p ~ p, {HEADINGS}"):
            self._unclosed_heading(element)
            return
        if not element.text.strip() and not element.select_one("img[alt]"):
            self.read_contents(element)
            return
        # The nearest anchor is the likeliest to be the heading's own.
        earlier, self.anchors, self.pending_anchors = self.anchors + self.pending_anchors, [], []
        line = self.read_line(element.children)
        own = element.attr("id") or ""
        self.pending_anchors, self.anchors = [own, *self.anchors, *reversed(earlier)], []
        if not line.length:
            return
        if self.heading_number and not line.plain[0].isdigit():
            line, words = inline_of(self.heading_number), line
            line.extend(words)
        self.heading_number = ""
        self.take_anchors()
        self.writer.heading(int(element.tag[1]), line, self._begin_block())

    def _unclosed_heading(self, element: Element) -> None:
        """Only the words before its first block are the heading."""
        title = Element(element.tag)
        for node in element.children:
            if isinstance(node, Element) and (node.matches(_BODY) or node.select_one(_BODY)):
                break
            title.append(node.extract())
        self._heading(title)
        self.read_contents(element)

    def _code_block(self, pre: Element) -> None:
        if pre.select_one(f"{HEADINGS}, .h1, .h2, .h3, .h4") and self._split_at_headings(pre):
            return
        for element in pre.select(f"[id], a[name], [{MOVED_ANCHORS}]"):
            self.aliases += (anchor_of(element) or element.attr(MOVED_ANCHORS) or "").split()
        if code := code_text(pre):
            self.take_anchors()
            self.writer.code(code, code_language(pre), self._begin_block())

    def _split_at_headings(self, pre: Element) -> bool:
        """RFCs and manual pages are preformatted text with headings in it."""
        is_heading = f"{HEADINGS}, .h1, .h2, .h3, .h4"
        nodes = pre.children
        if not any(isinstance(node, Element) and node.matches(is_heading) for node in nodes):
            return False
        run = Element("pre")
        for node in nodes:
            if isinstance(node, Element) and node.matches(is_heading):
                self._code_block(run)
                run = Element("pre")
                level = re.search(r"\bh[1-6]\b", f"{node.tag} {node.attr('class')}")
                node.tag = level[0] if level else "h2"
                self._heading(node)
            else:
                run.append(node.extract())
        self._code_block(run)
        return True

    def _quote(self, element: Element) -> None:
        # Older manuals use it only to indent code, tables and definitions.
        inner = element.select_one(":scope > :is(pre, table, dl):only-child")
        if inner is not None and len(inner.text.strip()) == len(element.text.strip()):
            self.read_contents(element)
            return
        if self._markers and element.text.strip():
            self._start_items(None)
        self._quote_depth += 1
        if (author := take_attribution(element)) and (line := self.read_line([author])).length:
            self.read_titled_box(element, line)
        else:
            self.writer.indent("> ")
            self.read_section(element)
            self.writer.dedent()
        self._quote_depth -= 1

    def read_titled_box(self, element: Element, line: Inline) -> None:
        """Write the line as a title, and the element's content as a quotation under it."""
        if self._markers:
            self._start_items(None)
        self.take_anchors()
        self.writer.indent("> ")
        self.write("callout", line, before="**", after="**", label=line.plain.rstrip(":"))
        with self._children():
            self.read(element.children)
        self.writer.dedent()

    def _post(self, element: Element, author: str, read: Callable[[Element], None]) -> None:
        if not element.text.strip():
            return
        self.take_anchors()
        self.tree.close_term()
        self.writer.post(author, self._post_depth, self._begin_block())
        self._post_depth += 1
        with self._children():
            read(element)
        self._post_depth -= 1
