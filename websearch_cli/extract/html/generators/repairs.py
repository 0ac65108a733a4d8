"""Rewriting a site generator's markup as the ordinary HTML that it stands for."""

import re
from collections.abc import Callable

from turbohtml import Element, Text

from ..dom import HEADINGS, child_elements, next_element, rewrite, words_of

RUSTDOC_CONTROLS = (
    ":is(a.srclink, a.src, a.test-arrow, a.anchor, a.doc-anchor, a.tooltip[data-notable-ty], "
    ".notable-traits, summary.hideme):is(.rustdoc *)"
)
_TEXINFO_BUTTONS = r"(?:\s*\[\s*(?:[<>|?]{1,2}|Up|Top|Contents|Index)\s*\]){4,}\s*"


def retag(tag: str) -> Callable[[list[Element]], None]:
    def repair(elements: list[Element]) -> None:
        for element in elements:
            element.tag = tag

    return repair


def move_into_next(elements: list[Element]) -> None:
    for element in elements:
        if following := next_element(element):
            following.insert(0, element.extract())


def write_title(elements: list[Element]) -> None:
    for element in elements:
        rewrite(element, f"{element.attr('title')}:", "p")


def parenthesize(elements: list[Element]) -> None:
    for element in elements:
        rewrite(element, f" ({words_of(element)})")


def drop_texinfo_buttons(tables: list[Element]) -> None:
    for table in tables:
        if len(text := table.text) < 400 and re.fullmatch(_TEXINFO_BUTTONS, text):
            table.extract()


def place_marko_blocks(elements: list[Element]) -> None:
    """Move each streamed block, such as `af7`, to its placeholder, `afph7`."""
    blocks = {e.attr("id"): e for e in elements if e.matches("div[style*=none]")}
    for placeholder in (e for e in elements if e.matches("[id*=ph]")):
        block = blocks.pop("".join((placeholder.attr("id") or "").rsplit("ph", 1)), None)
        if block and placeholder.parent is not None and block not in placeholder.ancestors:
            placeholder.replace_with(*block.children)


def javadoc_grid(grids: list[Element]) -> None:
    """The cells are all siblings, and only a style sheet breaks them into rows."""
    for grid in grids:
        cells, width = child_elements(grid), len(grid.select(":scope > .table-header"))
        for number, cell in enumerate(cells):
            cell.tag = "th" if number < width else "td"
        grid.tag = "table"
        grid.clear()
        grid.extend(Element("tr", None, cells[n : n + width]) for n in range(0, len(cells), width))


def rustdoc_grid(grids: list[Element]) -> None:
    for grid in grids:
        grid.tag = "dl"
        retag("dt")(grid.select(".item-left"))
        retag("dd")(grid.select(".item-right"))


def rustdoc_titles(titles: list[Element]) -> None:
    for title in titles:
        version = _version(title)
        title.remove("button, .out-of-band, .sub-heading")
        title.append(Element("p", None, [Text(version)]))


def _version(item: Element) -> str:
    since = item.select_one(".since")
    words = words_of(since) if since else ""
    return words and (f" (since {words})" if words[0].isdigit() else f" ({words})")


def rustdoc_items(signatures: list[Element]) -> None:
    """Make each method, field and constant a definition, with its version beside its signature."""
    for signature in signatures:
        item = signature.parent
        if not isinstance(item, Element):
            continue
        for clause in signature.select(".where, br"):
            clause.tag = "span"
            clause.insert_before(Text(" "))
        if signature.tag != "h3":
            signature.wrap_children(Element("code"))
        signature.append(Text(_version(item)))
        item.remove(".rightside, .out-of-band, .since")
        signature.attrs["id"] = item.attrs.pop("id", None)
        if signature.tag != "h3":
            _define(item, signature)


def _define(item: Element, signature: Element) -> None:
    """The description follows the item, in a `<details>` if it can be folded away."""
    holder = item.closest("details") if item.matches("details > summary > *") else None
    if holder is None:
        holder = item.wrap(Element("div"))
        while (following := next_element(holder)) and following.matches(".item-info, .docblock"):
            holder.append(following.extract())
    else:
        retag("div")(holder.select(":scope > summary"))
    # The "Examples" of each of 200 methods would be all that an outline shows.
    for heading in holder.select(f".docblock :is({HEADINGS})"):
        heading.tag = "p"
        heading.append(Text(":"))
    holder.tag, signature.tag = "dl", "dt"
    holder.wrap_children(Element("dd"))
    holder.insert(0, signature.extract())
