"""Lists, definition lists and disclosure boxes."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

from turbohtml import Element, Node, Text

from ...build.check import checked
from ...build.inline import Inline
from ..content.posts import POST
from ..dom import HEADINGS, child_elements, first_content, item_numbers

if TYPE_CHECKING:
    from .blocks import BlockReader

_ROMAN = {
    "m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40,
    "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1,
}  # fmt: skip


def read_list(reader: "BlockReader", element: Element) -> None:
    # Editors put a nested list after its item, not in it.
    for before, child in pairwise(child_elements(element)):
        if before.tag == "li" and child.tag in ("ul", "ol"):
            before.append(child.extract())
    numbers = item_numbers(element)
    style = _number_style(element) if element.tag == "ol" else None
    for node in element.children:
        if isinstance(node, Element) and node.tag == "li":
            marker = f"{numeral(numbers[node], node.attr('type') or style)}. " if style else "- "
            reader.read_block(node, partial(_read_item, reader, marker))
        else:
            reader.read([node])
    reader.end_paragraph()


def _read_item(reader: "BlockReader", marker: str, item: Element) -> None:
    # An item with a heading is a section, as in Javadoc, unless the heading titles a box in it.
    heading = item.select_one(f"{HEADINGS}, [{POST}]")
    if heading is not None and not heading.closest(".note, .tip, .warning, .caution, .admonition"):
        starts_item = item.text.lstrip().startswith(heading.text.strip())
        if starts_item or marker == "- ":
            reader.heading_number = marker if marker != "- " else ""
            reader.read_section(item)
            reader.heading_number = ""
            return
    reader.read_item(item.children, marker)


def _number_style(element: Element) -> str:
    names = f"{element.attr('style')} {element.attr('class')}"
    styled = re.search(r"(lower|upper)-?(alpha|latin|roman)", names)
    if not styled:
        return element.attr("type") or "1"
    first = "i" if styled[2] == "roman" else "a"
    return first.upper() if styled[1] == "upper" else first


def numeral(number: int, style: str | None) -> str:
    """The number as the page shows it, since its text may refer to "step (c)"."""
    if style not in ("a", "A", "i", "I") or not 0 < number < 4000:
        return str(number)
    text = ""
    if style in "aA":
        while number:
            number, letter = divmod(number - 1, 26)
            text = chr(ord("a") + letter) + text
    else:
        for letters, value in _ROMAN.items():
            times, number = divmod(number, value)
            text += letters * times
    return text.upper() if style.isupper() else text


def read_definitions(reader: "BlockReader", element: Element) -> None:
    for terms, body in _definitions(reader, element):
        if any(term.select_one(f"{HEADINGS}, pre, table") for term in terms):
            reader.read([*terms, *body])
            continue
        line = Inline()
        for term in checked(terms, reader.check):
            line.separate("\n")
            line.extend(_term_line(reader, term))
        if line.length:
            with reader.definition(line):
                reader.read(body)
        else:
            reader.read(body)
    reader.end_paragraph()


def _definitions(
    reader: "BlockReader", element: Element
) -> Iterator[tuple[list[Element], list[Node]]]:
    """Each run of terms, with the nodes that follow it."""
    terms: list[Element] = []
    body: list[Node] = []
    is_defined = False
    for node in element.children:
        tag = node.tag if isinstance(node, Element) else ""
        is_group = tag == "div" and any(child.tag == "dt" for child in child_elements(node))
        if is_group or (tag == "dt" and (is_defined or not terms)):
            yield terms, body
            terms, body, is_defined = [], [], False
        if isinstance(node, Element) and is_group:
            reader.note_anchor(node)
            yield from _definitions(reader, node)
        elif isinstance(node, Element) and tag == "dt":
            terms.append(node)
        else:
            body.append(node)
            is_defined = is_defined or tag == "dd" or first_content([node]) is not None
    yield terms, body


def _term_line(reader: "BlockReader", term: Element) -> Inline:
    reader.note_anchor(term)
    for line_break in term.select("br"):
        if first_content(line_break.previous_siblings) and first_content(line_break.next_siblings):
            line_break.replace_with(Text(", "))
    line = reader.read_line(term.children)
    # After the list marker, a bare `-u` would be easy to misread.
    if line.text.startswith(("-", "+", "*", "<", ">", "#", "\\")) and not line.links:
        code = Inline()
        code.write_code(line.plain)
        return code
    return line


def read_details(reader: "BlockReader", element: Element) -> None:
    summary = next((child for child in child_elements(element) if child.tag == "summary"), None)
    if summary is None or summary.select_one(f"{HEADINGS}, pre") or element.select_one("h1, h2"):
        reader.read_section(element)
        return
    line = _term_line(reader, summary.extract())
    if line.length:
        with reader.definition(line):
            reader.read(element.children)
    else:
        reader.read_section(element)
