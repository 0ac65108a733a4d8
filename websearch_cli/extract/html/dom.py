"""Parsing HTML into a tree of bounded depth, and small questions about its elements."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

import turbohtml
from turbohtml import Element, Node, Text

HEADING_TAGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
HEADINGS = ", ".join(sorted(HEADING_TAGS))
BLOCK_TAGS = frozenset(
    "address article aside blockquote body caption center dd details dialog dir div dl dt "  # noqa: SIM905
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu "
    "nav noscript ol p pre search section summary table tbody td tfoot th thead tr ul".split()
)
# Code that walks the tree may recurse. Real pages stay far below this depth.
MAX_DEPTH = 100
_KEPT_HEIGHT = 30
# The parser, like browsers, empties the elements that lie deeper than 512.
_PARSER_DEPTH = 500
_MOST_REPARSES = 4


def parse(markup: bytes | str, charset: str | None = None) -> turbohtml.Document:
    page = _parse(markup, charset)
    # An unclosed frame in a <noscript> takes in the whole page, but only without JavaScript.
    scripting = any("</noscript>" in frame.text for frame in page.select("iframe"))
    if scripting:
        page = _parse(markup, charset, scripting)
    for _ in range(_MOST_REPARSES):
        deepest = _element_at_depth(page, _PARSER_DEPTH)
        if deepest is None:
            break
        # Some tag is never closed. Without it, what follows gets its structure back.
        if isinstance(markup, bytes):
            markup = markup.decode(page.encoding or "utf-8", "replace")
        tags = Counter(a.tag for a in deepest.ancestors if isinstance(a, Element))
        tag = tags.most_common(1)[0][0]
        pattern = rf"(?i)</?{re.escape(tag)}(?=[\s/>])[^<>]*+>"
        markup = re.sub(pattern, "<p></p>" if tag in BLOCK_TAGS else "", markup)
        page = _parse(markup, None, scripting)
    return page


def _parse(markup: bytes | str, charset: str | None, scripting: bool = False) -> turbohtml.Document:
    try:
        return turbohtml.parse(
            markup,
            encoding=charset,
            scripting=scripting,
            positions=False,
            allow_declarative_shadow_roots=False,
        )
    except LookupError:  # The HTML standard ignores a charset that it does not know.
        return _parse(markup, None, scripting)


def _element_at_depth(root: Node, depth: int) -> Element | None:
    found = root.xpath_one("*/" * (depth - 1) + "*")
    return found if isinstance(found, Element) else None


def limit_depth(root: Element) -> None:
    """Unwrap the middle of any chain deeper than `MAX_DEPTH`. Its top and its leaves stay."""
    if _element_at_depth(root, MAX_DEPTH) is None:
        return
    elements = root.select("*")
    depths: dict[Node | None, int] = {}
    heights: dict[Node | None, int] = {}
    for element in elements:
        depths[element] = depths.get(element.parent, 0) + 1
    for element in reversed(elements):
        heights[element.parent] = max(heights.get(element.parent, 0), heights.get(element, 0) + 1)
    for element in elements:
        if depths[element] > MAX_DEPTH - _KEPT_HEIGHT and heights.get(element, 0) >= _KEPT_HEIGHT:
            if element.tag in BLOCK_TAGS:
                element.insert_before(Element("p"))
                element.insert_after(Element("p"))
            element.unwrap()


def child_elements(element: Node) -> list[Element]:
    return [child for child in element.children if isinstance(child, Element)]


def next_element(node: Node) -> Element | None:
    return next((sibling for sibling in node.next_siblings if isinstance(sibling, Element)), None)


def words_of(node: Node) -> str:
    return " ".join(node.text.split())


def first_content(nodes: Iterable[Node]) -> Node | None:
    """The first of the nodes that holds any text."""
    return next((n for n in nodes if isinstance(n, Element | Text) and n.text.strip()), None)


def neighbours(element: Element) -> Iterator[Node]:
    """The nearest sibling on each side, skipping white space and comments."""
    for siblings in (element.previous_siblings, element.next_siblings):
        for node in siblings:
            if isinstance(node, Element) or (isinstance(node, Text) and node.data.strip()):
                yield node
                break


def item_numbers(items: Element) -> dict[Element, int]:
    """Return the number that a browser gives each item of a list."""
    children = [child for child in child_elements(items) if child.tag == "li"]
    step = 1 if items.attr("reversed") is None else -1
    number = _integer(items.attr("start"), 1 if step > 0 else len(children)) - step
    return {item: (number := _integer(item.attr("value"), number + step)) for item in children}


def _integer(stated: str | None, default: int) -> int:
    found = re.match(r"\s*(-?[0-9]{1,9})", stated) if stated else None
    return int(found[1]) if found else default


def anchor_of(element: Element) -> str | None:
    return element.attr("id") or (element.attr("name") if element.tag == "a" else None)


def rewrite(element: Element, text: str, tag: str = "span") -> None:
    """Make the element plain text. Its id stays, so that a fragment still leads here."""
    anchor = anchor_of(element)
    element.attrs.clear()
    element.tag = tag
    element.text = text
    if anchor:
        element.attrs["id"] = anchor


def drop(element: Element) -> None:
    if anchor_of(element):
        rewrite(element, "")
    else:
        element.extract()
