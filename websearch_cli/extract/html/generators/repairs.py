"""Rewriting a site generator's markup as the ordinary HTML that it stands for."""

import re
from collections.abc import Callable

from turbohtml import Element

from ..dom import next_element, rewrite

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
