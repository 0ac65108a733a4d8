"""Dividing a page into the runs of text that are kept or dropped as one."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from turbohtml import Element, Node, Text

from ..dom import BLOCK_TAGS
from .posts import BYLINE, POST, POST_BODY

T = TypeVar("T")

LISTS = frozenset(("ul", "ol", "nav", "menu"))
_LINKS = "a[href], button, select"
_SENTENCE_SIZE = 60


class Box:
    """A block element that holds text, with totals over the segments inside it."""

    __slots__ = (
        "classes", "element", "end", "index", "linked", "parent", "prose", "size", "start", "tag"
    )  # fmt: skip

    def __init__(self, element: Element, parent: "Box | None", index: int, start: int) -> None:
        self.element = element
        self.tag = element.tag
        self.classes = element.attr("class") or ""
        # The body is its own parent.
        self.parent: Box = parent or self
        self.index = index
        # Its segments are `SegmentedPage.segments[start:end]`.
        self.start = self.end = start
        self.size = self.linked = self.prose = 0


class Segment:
    """A paragraph or other run of inline text, or a whole code block, data table or menu."""

    __slots__ = ("box", "linked", "nodes", "prose", "size", "text")

    def __init__(self, box: Box, nodes: Sequence[Node], text: str, linked: int) -> None:
        self.box = box
        # The children of the box that it consists of.
        self.nodes = nodes
        self.text = text
        self.size = size = _size_of(text)
        self.linked = linked = linked if linked < size else size
        # Its size as running text: a sentence or more, and not mostly links.
        self.prose = size - linked if size - linked >= _SENTENCE_SIZE and size > 2 * linked else 0


class SegmentedPage:
    """A page's segments in page order, and the boxes around them, each after its parent."""

    def __init__(self, body: Element) -> None:
        self.boxes: list[Box] = []
        self.segments: list[Segment] = []
        # The elements and runs without text, such as images, with their box and the next segment.
        self.textless: list[tuple[Sequence[Node], Box, int]] = []
        self._blocks = _with_ancestors(
            body, [*body.iter_elements(BLOCK_TAGS), *body.select(f"[{POST}], [{POST_BODY}]")]
        )
        self._links: set[Node] = set(body.select(_LINKS))
        self._read(body, None, in_link=False, in_list=False)
        self.by_element: dict[Node, Box] = {box.element: box for box in self.boxes}

    def inherit(self, own: Sequence[T], combine: Callable[[T, T], T]) -> list[T]:
        """Combine each box's value with its ancestors', and return the result for each segment."""
        values = [own[0]]
        for box in self.boxes[1:]:
            values.append(combine(values[box.parent.index], own[box.index]))
        return [values[segment.box.index] for segment in self.segments]

    def select(self, selector: str) -> list[Box]:
        found = self.boxes[0].element.select(selector)
        return [self.by_element[element] for element in found if element in self.by_element]

    def covered(self, boxes: list[Box]) -> list[bool]:
        """Return whether each segment is in any of these boxes, which are in page order."""
        inside = [False] * len(self.segments)
        reached = 0
        for box in boxes:
            if box.end > reached:
                inside[box.start : box.end] = [True] * (box.end - box.start)
                reached = box.end
        return inside

    def title(self) -> Box | None:
        """Return the `h1` that most likely titles the content. The site's name is a link."""
        titles = [box for box in self.boxes if box.tag == "h1"]
        unlinked = (box for box in titles if box.linked < box.size)
        return next(unlinked, titles[-1] if titles else None)

    def _read(self, element: Element, parent: Box | None, in_link: bool, in_list: bool) -> None:
        """Add the boxes and segments of this element and the blocks within it."""
        box = Box(element, parent, len(self.boxes), len(self.segments))
        self.boxes.append(box)
        first_textless = len(self.textless)
        in_link = in_link or element in self._links
        is_outer_list = box.tag in LISTS and not in_list
        children = element.children
        if (
            self._blocks.isdisjoint(children)
            or box.tag == "pre"
            or (box.tag == "table" and _is_data_table(element))
            or (is_outer_list and _is_menu(element))
        ):
            self._add(box, children, [element], in_link)
        else:
            run: list[Node] = []
            for child in children:
                if type(child) is Text:
                    if run or not child.data.isspace():
                        run.append(child)
                elif type(child) is Element and child in self._blocks:
                    if run:
                        self._add(box, run, run, in_link)
                        run = []
                    self._read(child, box, in_link, in_list or is_outer_list)
                elif type(child) is Element:
                    run.append(child)
            if run:
                self._add(box, run, run, in_link)
        box.end = len(self.segments)
        if parent and box.size:
            parent.size += box.size
            parent.linked += box.linked
            parent.prose += box.prose
        elif parent:
            self.boxes.pop()
            self.textless[first_textless:] = [([element], parent, box.start)]

    def _add(self, box: Box, nodes: Sequence[Node], roots: list[Node], in_link: bool) -> None:
        """Add a segment of these nodes. `roots` are the same, or their parent if they fill it."""
        text = " ".join("".join([root.text for root in roots]).split())
        if not text:
            self.textless.append((nodes, box, len(self.segments)))
            return
        segment = Segment(box, nodes, text, _size_of(text) if in_link else self._linked(roots))
        self.segments.append(segment)
        box.size += segment.size
        box.linked += segment.linked
        box.prose += segment.prose

    def _linked(self, roots: list[Node]) -> int:
        links: list[Node] = []
        for root in roots:
            if type(root) is not Text:
                links += [root] if root in self._links else root.select(_LINKS)
        return _text_size(links) if links else 0


def _size_of(text: str) -> int:
    """Return the length in UTF-8, in which a sentence is about as long in any script."""
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


def _text_size(nodes: Sequence[Node]) -> int:
    return _size_of(" ".join(" ".join([node.text for node in nodes]).split()))


def _with_ancestors(body: Element, elements: list[Element]) -> set[Node]:
    found: set[Node] = {body}
    node: Node | None
    for node in elements:
        while node is not None and node not in found:
            found.add(node)
            node = node.parent
    return found


def _is_data_table(table: Element) -> bool:
    """Return False for a table that lays the page out."""
    if table.select_one(f"table, h1, nav, [{POST_BODY}], [{BYLINE}]"):
        return False
    return bool(table.select_one("th")) or not table.select_one("h2, h3, form, ul, p + p")


def _is_menu(element: Element) -> bool:
    if _text_size(element.select(_LINKS)) < 0.9 * _text_size([element]):
        return False
    return not element.select_one(f"h1, [{POST_BODY}]")
