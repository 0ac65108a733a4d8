"""PowerPoint presentations: a section for each slide."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby
from typing import Any

from lxml import etree
from pptx import Presentation
from pptx.shapes.group import GroupShape

from ...models.document import Document
from ..build.check import Check, checked
from ..html.dom import parse as parse_html
from ..html.page import from_body
from .archive import Parts, pack, title_and_date
from .markup import is_code, parse, require_few_elements, spell_out_equations

_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/main"
# The number, date and footer that repeat on each slide.
_MARGINS = "./*/p:nvPr/p:ph[@type='sldNum' or @type='dt' or @type='ftr']"


def read(parts: Parts, check: Check) -> Document:
    require_few_elements(list(parts.values()))
    for name, data in parts.items():
        if re.fullmatch(r"ppt/slides/[^/]+\.xml", name) and b"AlternateContent" in data:
            parts[name] = _with_equations(parse(data))
    markup: list[str] = []
    for number, slide in enumerate(Presentation(pack(parts)).slides, 1):
        check()
        markup.append("".join(_slide(slide, number, check)))
        check.grow(len(markup[-1]) // 4)
    body = parse_html("<body>" + "".join(markup)).select("body")[0]
    return from_body(body, *title_and_date(parts), check)


def _with_equations(root: Any) -> bytes:
    """A shape with an equation comes in two versions, and python-pptx would skip both."""
    for versions in root.findall(".//{*}AlternateContent"):
        for shape in versions.findall("{*}Choice/{*}sp"):
            versions.addprevious(shape)
    spell_out_equations(root, _DRAWING)
    data: bytes = etree.tostring(root)
    return data


def _slide(slide: Any, number: int, check: Check) -> Iterator[str]:
    title = slide.shapes.title
    words = title.text_frame.text.strip() if title is not None and title.has_text_frame else ""
    name = f"Slide {number}{' (hidden)' if slide.element.get('show') == '0' else ''}"
    yield f"<h2 id=slide-{number}>{escape(f'{name}: {words}' if words else name)}</h2>"
    for shape in checked(_in_reading_order(slide.shapes), check):
        if shape != title and not shape.element.xpath(f"{_MARGINS} | ./*/p:cNvPr[@hidden='1']"):
            yield _shape(shape)
    for link in slide.part.rels.values():
        if link.reltype.endswith("/diagramData"):
            points = parse(link.target_part.blob).iter(f"{{{_DRAWING}}}p")
            yield _list("".join(point.itertext()) for point in points)
    notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
    if notes is not None and notes.text.strip():
        yield f"<p>Notes:</p>{_text(notes)}"


def _in_reading_order(shapes: Any) -> Iterator[Any]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        yield from _in_reading_order(shape.shapes) if isinstance(shape, GroupShape) else [shape]


def _shape(shape: Any) -> str:
    if shape.has_text_frame:
        return _text(shape.text_frame)
    if shape.has_table:
        return _table([[cell.text for cell in row.cells] for row in shape.table.rows])
    if shape.has_chart:
        return _chart(shape.chart.part.blob)
    description = "".join(shape.element.xpath("./*/p:cNvPr/@descr"))
    return f'<p><img alt="{escape(description)}"></p>'


def _text(frame: Any) -> str:
    markup = []
    for in_code, paragraphs in groupby(frame.paragraphs, _is_code):
        if in_code:
            lines = (paragraph.text.replace("\v", "\n") for paragraph in paragraphs)
            markup.append("<pre>{}</pre>".format(escape("\n".join(lines))))
        else:
            markup.append(_prose(paragraphs))
    return "".join(markup)


def _is_code(paragraph: Any) -> bool:
    return is_code([run.font.name for run in paragraph.runs])


def _prose(paragraphs: Iterable[Any]) -> str:
    """Paragraphs, with the indented ones as nested lists."""
    markup, depth = [], 0
    for paragraph in paragraphs:
        words = escape(paragraph.text).replace("\v", "<br>")
        for run in paragraph.runs:
            if address := run.hyperlink.address:
                label = escape(run.text)
                words = words.replace(label, f'<a href="{escape(address)}">{label}</a>', 1)
        level = paragraph.level
        markup.append("</ul>" * (depth - level) + "<ul>" * (level - depth))
        markup.append(f"<li>{words}" if level else f"<p>{words}</p>")
        depth = level
    return "".join(markup) + "</ul>" * depth


def _chart(data: bytes) -> str:
    """Its titles, and a table of its data. python-pptx knows only some kinds of chart."""
    chart = parse(data)
    titles = (" ".join(filter(str.strip, t.itertext())) for t in chart.iter("{*}rich"))
    rows: list[list[str]] = []
    for series in chart.iter("{*}ser"):
        name = series.findtext("{*}tx//{*}v") or ""
        labels, values = (
            {
                p.get("idx"): p.findtext("{*}v") or ""
                for tag in tags
                for p in series.iterfind(f"{{*}}{tag}//{{*}}pt")
            }
            for tags in (("cat", "xVal"), ("val", "yVal"))
        )
        header = ["", *(labels.get(index, "") for index in labels or values)]
        if header not in rows[:1]:
            rows.append(header)
        rows.append([name, *(values.get(index, "") for index in labels or values)])
    return f"<p>Chart: {escape('; '.join(titles))}</p>{_table(rows)}"


def _list(items: Iterable[str]) -> str:
    return "<ul>" + "".join(f"<li>{escape(item)}" for item in items) + "</ul>"


def _table(rows: list[list[str]]) -> str:
    tags = ["th", *["td"] * len(rows)]
    lines = (
        "".join(f"<{tag}>{escape(cell)}" for cell in row)
        for tag, row in zip(tags, rows, strict=False)
    )
    return "<table>" + "".join(f"<tr>{line}" for line in lines) + "</table>"
