"""Tables: data as Markdown rows, and layout as the blocks that it holds."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from turbohtml import Element

from ...build.check import checked
from ...build.inline import Inline, inline_of
from ..content.posts import POST
from ..dom import HEADINGS, child_elements, words_of
from .grid import Slot, grid_of

if TYPE_CHECKING:
    from .blocks import BlockReader

# A longer cell is not repeated in each place that it spans.
_LONGEST_REPEAT = 120
_LONGEST_DATA_CELL = 1200
_LONGEST_CAPTION = 200
_LONGEST_GROUP_TITLE = 30
_LAYOUT_CONTENT = f"table, pre, h1, h2, blockquote, [{POST}]"
_BLOCK_CONTENT = f"{_LAYOUT_CONTENT}, p, div, ul, ol, dl, br, h3, h4, h5, h6"


def read_table(reader: "BlockReader", table: Element) -> None:
    rows = list(_rows(table))
    cells = [
        [c for c in child_elements(row) if c.tag in ("td", "th")]
        for row in checked(rows, reader.check)
    ]
    headers = _count_header_rows(rows, cells)
    if not any(cells) or _is_layout(table, cells, headers):
        _read_layout(reader, table)
        return
    with _under_caption(reader, table):
        _DataTable(reader).read(rows, list(grid_of(rows, cells, reader.check)), headers)


@contextmanager
def _under_caption(reader: "BlockReader", table: Element) -> Iterator[None]:
    """Write the caption. A short one becomes the term that the table stands under."""
    captions = [child for child in child_elements(table) if child.tag == "caption"]
    is_title = len(captions) == 1 and len(words_of(captions[0])) <= _LONGEST_CAPTION
    if not is_title or captions[0].select_one(f"{_LAYOUT_CONTENT}, {HEADINGS}"):
        reader.read(captions)
    elif (line := reader.read_line(captions)).length:
        reader.write("term", line, before="**", after="**", label=line.label)
        reader.tree.enter()
        yield
        reader.tree.leave()
        return
    yield


def _rows(parent: Element) -> Iterator[Element]:
    for child in sorted(child_elements(parent), key=lambda e: e.tag == "tfoot"):
        if child.tag == "tr":
            yield child
        elif child.tag not in ("table", "caption"):
            yield from _rows(child)


def _count_header_rows(rows: list[Element], cells: list[list[Element]]) -> int:
    count = 0
    for row, own in zip(rows[:4], cells, strict=False):
        in_head = isinstance(row.parent, Element) and row.parent.tag == "thead"
        named = [cell for cell in own if cell.text.strip()]
        is_header = bool(named) and all(cell.tag == "th" for cell in named)
        # A lone heading cell beside empty ones, or under the header, starts a group of rows.
        if not in_head and not (is_header and (len(named) > 1 or (not count and len(own) <= 2))):
            break
        count += 1
    if count:
        return count if count < len(rows) else 1
    named = [cell for cell in cells[0] if cell.text.strip()] if len(rows) > 1 else []
    return int(len(named) > 1 and all(map(_is_bold, named)) and not all(map(_is_bold, cells[1])))


def _is_bold(cell: Element) -> bool:
    bold = cell.select_one("b, strong")
    return cell.tag == "th" or (bold is not None and words_of(bold) == words_of(cell))


def _is_layout(table: Element, cells: list[list[Element]], headers: int) -> bool:
    if table.attr("role") in ("presentation", "none") or table.select_one(f"[{POST}]"):
        return True
    if max(map(len, cells)) == 1:
        return not headers or bool(table.select_one(_LAYOUT_CONTENT))
    if headers or any(cell.tag == "th" for row in cells for cell in row):
        return False
    if table.select_one(_LAYOUT_CONTENT) or sum(bool(c.text.strip()) for r in cells for c in r) < 2:
        return True
    return any(
        len(cell.text) > _LONGEST_DATA_CELL and cell.select_one(_BLOCK_CONTENT)
        for row in cells
        for cell in row
    )


def _read_layout(reader: "BlockReader", element: Element) -> None:
    children = child_elements(element)
    if element.tag == "tr" and len(children) > 1 and not element.select_one(_BLOCK_CONTENT):
        for cell in children:
            reader.line.separate(" | ")
            reader.note_anchor(cell)
            reader.read(cell.children)
        reader.end_paragraph()
        return
    for node in element.children:
        if isinstance(node, Element) and node.tag in ("thead", "tbody", "tfoot", "tr"):
            reader.read_block(node, partial(_read_layout, reader))
        else:
            reader.read([node])
    reader.end_paragraph()


class _DataTable:
    def __init__(self, reader: "BlockReader") -> None:
        self._reader = reader
        self._lines: dict[Element, Inline] = {}
        self._repeats: dict[Element, str] = {}
        # The blocks of the row that heads the current group, and of the last ordinary row.
        self._group: int | None = None
        self._record_row: int | None = None

    def read(self, rows: list[Element], grid: list[list[Slot]], headers: int) -> None:
        # A span that reaches past every other cell, as `colspan=100` does, makes no columns.
        width = max(n + 1 for row in grid for n, slot in enumerate(row) if not slot.is_beside)
        header = [self._row(slots[:width]) for slots in grid[:headers]]
        names = self._column_names(grid[:headers])
        in_table = False
        if len(rows) == headers:
            self._start(header, width)
        for row, slots in zip(rows[headers:], grid[headers:], strict=True):
            spanning = (slot.cell for slot in slots if slot.is_below and slot.cell in self._lines)
            self._lines = {cell: self._lines[cell] for cell in spanning if cell is not None}
            if _needs_blocks(row):
                if in_table:
                    self._reader.tree.leave()
                in_table = False
                self._reader.note_anchor(row)
                self._record(slots, names)
                continue
            if not in_table:
                self._start(header, width)
                self._reader.tree.enter()
                in_table, self._group, self._record_row = True, None, None
            self._reader.note_anchor(row)
            line = self._row(slots[:width])
            if line.plain.strip("| "):
                self._reader.write("row", line, tight=True)
                self._place_row(row, slots[:width])
        if in_table:
            self._reader.tree.leave()

    def _place_row(self, row: Element, slots: list[Slot]) -> None:
        """Note which earlier row the one just written needs in order to be understood."""
        tree = self._reader.tree
        index = len(tree.blocks) - 1
        if row.matches("tfoot > :first-child"):
            self._group = self._record_row = None
        wide = self._lone_wide_cell(slots)
        if wide and wide == slots[0].cell and self._is_group_title(wide):
            self._group, self._record_row = index, None
        elif wide and self._record_row is not None:
            tree.put_in_group(self._record_row)
        else:
            self._record_row = index
            if self._group is not None:
                tree.put_in_group(self._group)

    def _lone_wide_cell(self, slots: list[Slot]) -> Element | None:
        """The cell that spans columns, if it holds all the words of the row."""
        wide = next((slot.cell for slot in slots if slot.is_beside and not slot.is_below), None)
        others = (slot.cell for slot in slots if slot.cell and slot.cell != wide)
        return wide if wide and not any(self._cell(cell).length for cell in others) else None

    def _is_group_title(self, cell: Element) -> bool:
        """A title is bold, or else short and in a table that starts with one."""
        is_short = len(self._cell(cell).plain) <= _LONGEST_GROUP_TITLE
        has_groups = self._record_row is None or self._group is not None
        return _is_bold(cell) or (is_short and has_groups)

    def _start(self, header: list[Inline], width: int) -> None:
        """Write the header. Markdown needs one, so a table without it gets a blank one."""
        line = Inline()
        first, *rest = header or [inline_of("|" + " |" * width)]
        line.extend(first)
        missing = width - len(re.findall(r"(?<!\\)\|", first.text)) + 1
        line.write(" |" * missing)
        for part in (inline_of("|" + " --- |" * width), *rest):
            line.separate("\n")
            line.extend(part)
        self._reader.take_anchors()
        self._reader.write("table", line)

    def _cell(self, cell: Element) -> Inline:
        if cell not in self._lines:
            self._reader.note_anchor(cell)
            self._lines[cell] = self._reader.read_line(cell.children)
        return self._lines[cell]

    def _row(self, slots: list[Slot]) -> Inline:
        is_banner = len({slot.cell for slot in slots}) == 1
        line = inline_of("|")
        for slot in checked(slots, self._reader.check):
            line.separate(" ")
            if slot.cell is not None and not (slot.is_beside and is_banner):
                cell = self._cell(slot.cell)
                if cell.length > _LONGEST_REPEAT and (slot.is_below or slot.is_beside):
                    line.write("(as above)" if slot.is_below else "(as left)")
                else:
                    line.extend(cell.with_escaped("|"))
            line.write(" |")
            self._reader.check.require_fit(line.length)
        return line

    def _column_names(self, header: list[list[Slot]]) -> dict[int, str]:
        names: dict[int, dict[str, None]] = {}
        for slots in header:
            for column, slot in enumerate(slots):
                if slot.cell is not None:
                    names.setdefault(column, {})[self._cell(slot.cell).plain] = None
        return {
            column: " ".join(parts).strip()[:_LONGEST_REPEAT] for column, parts in names.items()
        }

    def _record(self, slots: list[Slot], names: dict[int, str]) -> None:
        """Write a row that one line would ruin as a definition, with its columns' names."""
        reader = self._reader
        cells = [(names.get(n, ""), s) for n, s in enumerate(slots) if s.cell and not s.is_beside]
        name, first = cells[0]
        term = inline_of(f"{name}: " if name else "")
        if first.cell and first.is_below and self._repeat(first.cell):
            term.write(self._repeat(first.cell))
        elif first.cell and not _needs_blocks(first.cell) and self._cell(first.cell).length:
            term.extend(self._cell(first.cell))
        else:
            self._fields(cells)
            return
        with reader.definition(term):
            self._fields(cells[1:])

    def _fields(self, cells: list[tuple[str, Slot]]) -> None:
        reader = self._reader
        for name, slot in cells:
            if slot.cell is None or not self._repeat(slot.cell):
                continue
            reader.line.write(f"{name}: " if name else "")
            if slot.is_below:
                reader.line.write(self._repeat(slot.cell))
            else:
                reader.note_anchor(slot.cell)
                reader.read(slot.cell.children)
            reader.end_paragraph()

    def _repeat(self, cell: Element) -> str:
        """Return what stands for a cell in the later rows that it spans."""
        if cell not in self._repeats:
            words = words_of(cell)
            self._repeats[cell] = words if len(words) <= _LONGEST_REPEAT else "(as above)"
        return self._repeats[cell]


def _needs_blocks(element: Element) -> bool:
    """Whether it holds a table, or code of several lines."""
    return element.select_one("table, pre") is not None and any(
        block.tag == "table" or "\n" in block.text.strip() or block.select_one("br, div")
        for block in element.select("table, pre")
    )
