"""Walking the tree and gathering the words of the current block."""

import re
from collections.abc import Callable, Iterable
from urllib.parse import urldefrag

from turbohtml import Element, Node, Text

from ....text import clip, one_line
from ....urls import absolute_url, http_url
from ...build.check import Check
from ...build.inline import Inline, Span, inline_of
from ..dom import BLOCK_TAGS, neighbours
from .code import code_text

# On an empty element: the ids of the dropped elements that stood before it.
MOVED_ANCHORS = "data-wsearch-anchors"
_ELEMENTS_PER_CHECK = 1000
_LONGEST_FRAME_TITLE = 100
_SEPARATED_IN_LINE = frozenset(("p", "li", "dt", "tr", "pre"))
_EMPTY_ALT = (
    r"(?i)\W*|(?:image|img|photo|picture|icon|thumbnail|banner|screenshot|alt|null|undefined)\W*\d*"
    r"|\S+\.(?:png|jpe?g|gif|svg|webp)|.*\b(?:logo|avatar|profile (?:picture|photo))\b.{0,30}"
)


class PhrasingReader:
    """Reads inline elements. A subclass decides what block elements do."""

    def __init__(self, url: str, base: str, check: Check) -> None:
        self.line = Inline()
        # The ids met before and among the line's words, and those met since its last word.
        self.anchors: list[str] = []
        self.pending_anchors: list[str] = []
        self.aliases: list[str] = []
        # The bold words or the code that the line starts with: its tag, length and words.
        self.lead: tuple[str, int, str] | None = None
        self._url = urldefrag(url).url
        self._base = base
        self.check = check
        self._elements = 0
        self._pages: dict[str, str | None] = {}
        self._one_line = False
        self._open_tags: set[str] = set()
        self._handlers: dict[str, Callable[[Element], None]] = {
            "a": self._link,
            "br": self._break,
            "iframe": self._frame,
            "img": self._image,
            "ins": self._edit,
            **dict.fromkeys(("b", "strong"), self._bold),
            **dict.fromkeys(("code", "kbd", "samp", "tt"), self._code),
            **dict.fromkeys(("del", "s", "strike"), self._edit),
        }

    def read_block(self, element: Element) -> None:
        raise NotImplementedError

    def end_paragraph(self) -> None:
        raise NotImplementedError

    def read(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            if type(node) is Text:
                if self.line.write(node.data) and self.pending_anchors:
                    self.take_anchors()
            elif type(node) is Element:
                self._elements += 1
                if self._elements % _ELEMENTS_PER_CHECK == 0:
                    self.check()
                tag = node.tag
                if tag in BLOCK_TAGS and not self._one_line:
                    self.read_block(node)
                    continue
                self.note_anchor(node)
                if tag in BLOCK_TAGS:
                    self._block_in_line(node)
                elif handler := self._handlers.get(tag):
                    handler(node)
                else:
                    self.read(node.children)

    def read_line(self, nodes: Iterable[Node]) -> Inline:
        """The nodes' words on one line, apart from the current block: a heading or a cell."""
        outer = self.line, self._one_line, self.lead
        self.line = self.line.split() if not self.line.length else Inline()
        self._one_line = True
        self.read(nodes)
        self.take_anchors()
        line = self.line
        following = line.split()
        self.line, self._one_line, self.lead = outer
        if not self.line.length:
            self.line = following
        return line

    def note_anchor(self, element: Element) -> None:
        if anchor := element.attr("id"):
            self.pending_anchors.append(anchor)

    def take_anchors(self) -> None:
        self.anchors += self.pending_anchors
        self.pending_anchors.clear()

    def _block_in_line(self, element: Element) -> None:
        self._separate(element.tag)
        if element.tag != "pre":
            self.read(element.children)
        elif code := inline_of(code_text(element)).plain:
            self.line.write_code(code)
        self._separate(element.tag)

    def _separate(self, tag: str) -> None:
        needs_mark = tag in _SEPARATED_IN_LINE and not self.line.ends_with(".,:;!?")
        self.line.separate("; " if needs_mark else " ")

    def _break(self, _: Element) -> None:
        if self._one_line:
            self.line.separate(" ")
        elif self.line.gap == "\n":
            self.end_paragraph()
        else:
            self.line.gap = "\n"

    def _link(self, link: Element) -> None:
        href = link.attr("href")
        if name := link.attr("name"):
            self.pending_anchors.append(name)
        if href is None:
            self.aliases += (link.attr(MOVED_ANCHORS) or "").split()
        if target := href and self._target(href):
            self._read_within(link, "a", Span("[", f"]({target})", target))
        elif href is not None:
            self._read_within(link, "a", Span("", ""))
        else:
            self.read(link.children)

    def _frame(self, frame: Element) -> None:
        if "a" not in self._open_tags and (target := self._target(frame.attr("src") or "#")):
            title = clip(one_line(frame.attr("title") or ""), _LONGEST_FRAME_TITLE)
            frame.text = f"Frame: {title}" if title else "Frame"
            self.line.write(" ")
            self._read_within(frame, "a", Span("[", f"]({target})", target))
            self.line.write(" ")

    def _target(self, href: str) -> str | None:
        """Where a link leads, unless that is within the page or not on the web."""
        address, _, fragment = href.strip().partition("#")
        if address not in self._pages:  # A manual links to the same few pages again and again.
            page = absolute_url(self._base, address) if address else None
            self._pages[address] = None if page == self._url else page
        url = self._pages[address]
        if url and fragment:
            url = http_url(f"{url}#{fragment}")
        if url and url.count("(") != url.count(")"):  # It would end the Markdown link early.
            url = url.replace("(", "%28").replace(")", "%29")
        return url

    def _edit(self, element: Element) -> None:
        # Shops mark the current price with <ins>, and advertisers an empty slot.
        mark = "++" if element.tag == "ins" else "~~"
        self._read_within(element, mark, Span(mark, mark))

    def _read_within(self, element: Element, kind: str, span: Span) -> None:
        if kind in self._open_tags or ("code" in self._open_tags and kind == "a"):
            self.read(element.children)
            return
        self._open_tags.add(kind)
        self.line.open(span)
        self.read(element.children)
        self.line.close(span)
        self._open_tags.remove(kind)

    def _bold(self, element: Element) -> None:
        """Emphasis is not written: it costs tokens and splits the names that it touches."""
        line = self.line
        before = element.previous_sibling
        # A signature may have parameters in italics between its bold parts.
        continues = (
            self.lead and line.length < 200 and not (type(before) is Text and before.data.strip())
        )
        leads = not line.length or (continues and self.lead and self.lead[0] == "b")
        self.read(element.children)
        if leads and line is self.line and line.length:
            self.lead = ("b", line.length, line.plain)

    def _code(self, element: Element) -> None:
        children = element.children
        if len(children) == 1 and type(children[0]) is Text:
            raw = children[0].data
        elif element.select_one("pre, p, div, br, del, s, ins, table"):
            self.read(children)
            return
        else:
            raw = element.text
            self.pending_anchors += [e.attr("id") or "" for e in element.select("[id]")]
        line, code = self.line, " ".join(raw.split())
        if raw.isspace() and _stands_as_a_word(element):
            line.write_code(" ")
            return
        if not (code.isascii() and code.isprintable()):
            code = inline_of(code).plain
        if raw[:1].isspace():
            line.write(" ")
        if code:
            leads = not line.length
            line.write_code(code)
            self.take_anchors()
            if leads:
                self.lead = ("code", line.length, code)
        if raw[-1:].isspace():
            line.write(" ")

    def _image(self, image: Element) -> None:
        alt = inline_of(image.attr("alt") or "").plain
        if not alt:
            return
        is_symbol = not any(map(str.isalnum, alt)) and not alt.isascii()
        classes = image.attr("class") or ""
        if re.search(r"\b(?:math|latex|tex|equation)\b", classes):
            self.line.write(f"${alt.strip('$')}$")
        elif is_symbol or "emoji" in classes:
            self.line.write(alt)
        elif re.fullmatch(_EMPTY_ALT, alt[:200]):
            return
        elif self._one_line or any(isinstance(node, Text) for node in neighbours(image)):
            self._write_image(alt, None)
        elif "a" not in self._open_tags:
            self._write_image(alt, self._target(image.attr("src") or "#"))
        elif alt.count(" ") > 5:  # A short one only names the link, as on a badge or a card.
            self._write_image(alt, None)

    def _write_image(self, alt: str, url: str | None) -> None:
        self.line.write(" ")
        self.line.write_image(alt, url)
        self.line.write(" ")
        self.take_anchors()


def _stands_as_a_word(element: Element) -> bool:
    """Tell the value in `defaults to <code> </code>.` from a gap between words or other code."""
    before, after = element.previous_sibling, element.next_sibling
    if not (isinstance(before, Text) and isinstance(after, Text) and before.data.strip()):
        return False
    return bool(re.fullmatch(r"[\s(][\s).,;:]", before.data[-1:] + after.data[:1]))
