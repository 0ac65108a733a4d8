"""Making HTML tables fit Markdown's, which have one line a cell and no spans."""

from turbohtml import Element

_WIDEST_SPAN = 50


def normalize_tables(root: Element) -> None:
    for table in root.select("table"):
        rows = [row for group in _children(table) for row in _children(group) if row.tag == "tr"]
        if _is_layout(table):
            for part in (table, *_children(table), *rows, *(c for r in rows for c in _children(r))):
                part.tag = "div"
        elif table.select_one("[colspan], [rowspan]"):
            _fill_spans(rows)


def _children(element: Element) -> list[Element]:
    return [child for child in element.children if isinstance(child, Element)]


def _is_layout(table: Element) -> bool:
    """One line would ruin the posts or the code inside."""
    if table.attr("role") == "presentation" or table.select_one("table, h1, h2, blockquote"):
        return True
    blocks = table.select("pre")
    is_data = table.select_one("th") and not any("\n" in pre.text.strip() for pre in blocks)
    return bool(blocks) and not is_data


def _span(cell: Element, name: str) -> int:
    stated = (cell.attr(name) or "").strip()[:4]
    cell.attrs.pop(name, None)
    return min(max(int(stated), 1), _WIDEST_SPAN) if stated.isdecimal() else 1


def _fill_spans(rows: list[Element]) -> None:
    """Put an empty cell in each place that a span covers, so that columns stay aligned."""
    covered_until: dict[int, int] = {}
    for number, row in enumerate(rows):
        column = 0
        for cell in _children(row):
            while covered_until.get(column, 0) > number:
                cell.insert_before(Element("td"))
                column += 1
            width, height = _span(cell, "colspan"), _span(cell, "rowspan")
            cell.insert_after(*(Element(cell.tag) for _ in range(width - 1)))
            covered_until |= dict.fromkeys(range(column, column + width), number + height)
            column += width
