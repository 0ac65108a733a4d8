"""Word, PowerPoint, Excel and EPUB files."""

import io
import random
import sys
import zipfile
from datetime import datetime
from html import escape

import openpyxl
import pytest
from openpyxl.comments import Comment
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.support.extraction import at_anchor, convert, path_to
from websearch_cli.errors import WsearchError
from websearch_cli.extract.build.check import GROWTH

WORD = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)
NUMBERING = f"""<w:numbering {WORD}><w:abstractNum w:abstractNumId="0">
<w:lvl w:ilvl="0"><w:start w:val="3"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>
<w:lvl w:ilvl="1"><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="%1(%2)"/></w:lvl></w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2">
<w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>
</w:num></w:numbering>"""


def zipped(parts):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return packed.getvalue()


def saved(document):
    packed = io.BytesIO()
    document.save(packed)
    return packed.getvalue()


def read(body):
    return convert(body, "application/octet-stream", "download")


def paragraph(text, style="", number=None):
    numbered = '<w:numPr><w:ilvl w:val="{1}"/><w:numId w:val="{0}"/></w:numPr>'
    properties = f'<w:pStyle w:val="{style}"/>' if style else ""
    properties += numbered.format(*number) if number else ""
    return f"<w:p><w:pPr>{properties}</w:pPr><w:r><w:t>{escape(text)}</w:t></w:r></w:p>"


def docx(body):
    document = f"<w:document {WORD}><w:body>{body}</w:body></w:document>"
    return zipped({"word/document.xml": document, "word/numbering.xml": NUMBERING})


def xlsx(**sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return workbook


def pptx(*slides):
    presentation = Presentation()
    for title, text in slides:
        slide = presentation.slides.add_slide(presentation.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, text
    return presentation


def epub(*chapters, **more):
    items = "".join(f'<item id="c{n}" href="part%20{n}.xhtml"/>' for n in range(len(chapters)))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(len(chapters)))
    package = f"<package><title>Tides</title><creator>Ann</creator>{items}{spine}</package>"
    parts = {f"book/part {n}.xhtml": text for n, text in reversed(list(enumerate(chapters)))}
    container = '<container><rootfile full-path="book/a.opf"/></container>'
    return zipped({"META-INF/container.xml": container, "book/a.opf": package, **parts, **more})


def test_a_word_document_keeps_its_headings_tables_and_numbers():
    cells = ("".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in row) for row in ("AB", "12"))
    body = [
        paragraph("Scope", "Heading1", (1, 0)),
        paragraph("Open", number=(1, 1)),
        f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>",
        paragraph("Shut", number=(1, 1)),
        paragraph("Anew", number=(2, 0)),
    ]
    assert read(docx("".join(body))).text == (
        "# 3. Scope\n\n3(a) Open\n\n| A | B |\n| --- | --- |\n| 1 | 2 |\n\n3(b) Shut\n\n1. Anew"
    )


def test_word_s_equations_and_insertions_are_read_and_its_hidden_text_is_not():
    half = "<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"
    body = (
        f"<w:p><w:ins><w:r><w:t>Add </w:t></w:r></w:ins><m:oMath>{half}</m:oMath>"
        "<w:del><w:r><w:delText>old</w:delText></w:r></w:del>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>unseen</w:t></w:r></w:p>"
    )
    assert read(docx(body)).text == r"Add $\frac{1}{2}$"


def test_lines_in_a_font_of_fixed_width_are_code_and_keep_their_indents():
    lines, code = ["if a:", "    b()"], "```\nif a:\n    b()\n```"
    run = '<w:p><w:r><w:rPr><w:rFonts w:ascii="Consolas"/></w:rPr><w:t>{}</w:t></w:r></w:p>'
    assert read(docx(paragraph("Run") + "".join(map(run.format, lines)))).text == f"Run\n\n{code}"
    presentation = pptx(("A", "\n".join(["Run", *lines])))
    for line in presentation.slides[0].placeholders[1].text_frame.paragraphs[1:]:
        line.runs[0].font.name = "Courier New"
    assert read(saved(presentation)).text == f"## Slide 1: A\n\nRun\n\n{code}"


def test_each_slide_is_a_section_with_its_tables_charts_and_notes():
    presentation = pptx(("Plan", "Dig\nDeep"), ("", "Costs"))
    first, second = presentation.slides
    first.placeholders[1].text_frame.paragraphs[1].level = 1
    first.notes_slide.notes_text_frame.text = "Speak slowly."
    table = second.shapes.add_table(2, 2, 0, 5_000_000, 99, 99).table
    for cell, text in zip(table.iter_cells(), "AB12", strict=True):
        cell.text = text
    data = CategoryChartData()
    data.categories = ["May", "June"]
    data.add_series("Sales", [4, 5])
    second.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 6_000_000, 99, 99, data)
    document = read(saved(presentation))
    assert document.text == (
        "## Slide 1: Plan\n\nDig\n\n- Deep\n\nNotes:\n\nSpeak slowly.\n\n## Slide 2\n\nCosts\n\n"
        "| A | B |\n| --- | --- |\n| 1 | 2 |\n\nChart:\n\n"
        "| | May | June |\n| --- | --- | --- |\n| Sales | 4 | 5 |"
    )
    assert at_anchor(document, "slide-2") == "## Slide 2"


def test_each_sheet_is_a_section_whose_cells_read_as_they_are_shown():
    header = [None, "Rate", "Day", "Zip", "Sum", "Note"]
    row = [None, 0.0353, datetime(2025, 6, 1), 2134, "=B3*2", "a|b\nc"]
    workbook = xlsx(Rates=[["Rates for 2025"], [], header, row], Empty=[], Old=[[0.1 + 0.2]])
    workbook["Rates"]["B4"].number_format, workbook["Rates"]["D4"].number_format = "0.00%", "00000"
    workbook["Old"].sheet_state = "hidden"
    assert read(saved(workbook)).text == (
        "## Rates\n\nRates for 2025\n\n| Rate | Day | Zip | Sum | Note |\n"
        "| --- | --- | --- | --- | --- |\n| 3.53% | 2025-06-01 | 02134 | =B3*2 | a\\|b c |\n\n"
        "## Empty\n\n## Old (hidden)\n\n| 0.3 |\n| --- |"
    )


def test_a_cells_link_and_comment_stand_beside_its_value():
    workbook = xlsx(Parts=[[], [None, "Part", "Price"], [None, "Bolt", 3]])
    sheet = workbook["Parts"]
    sheet["B3"].hyperlink = "https://example.org/bolt?a=1&b=2"
    sheet["C3"].comment = Comment("Without\ntax", "Ann")
    sheet["B9"].comment = Comment("More to come", "Ann")
    assert read(saved(workbook)).text.splitlines()[-2:] == [
        "| Bolt (https://example.org/bolt?a=1&b=2) | 3 (Comment: Without tax) |",
        "| (Comment: More to come) | |",
    ]


def test_a_book_is_its_chapters_in_order():
    first = '<title/><h1>One</h1><p><a id="x"/>See <a href="b.xhtml">two</a>.</p><p hidden>No</p>'
    document = read(epub(first, "<title>Two</title><p>Ebb</p>"))
    assert (document.title, document.text) == ("Tides", "Ann\n\n# One\n\nSee two.\n\n## Two\n\nEbb")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (zipped({"notes.txt": "Text"})[:-40], "binary data"),
        (zipped({"word/document.xml": "<unclosed>"}), "damaged"),
        (zipped({"xl/workbook.xml": "", "a.xml": '<!DOCTYPE a [<!ENTITY b "c">]>'}), "damaged"),
        (zipped({"xl/workbook.xml": " " * 3_000_000}), "100 times its size"),
        (epub("<p>x", **{"META-INF/encryption.xml": 'URI="book/part%200.xhtml"'}), "DRM"),
        (zipped({"notes.txt": "Text"}), "binary data"),
    ],
    ids=range(6),
)
def test_what_cannot_be_read_says_why(body, cause):
    with pytest.raises(WsearchError, match=cause) as raised:
        read(body)
    assert raised.value.code == "unreadable"


def test_a_file_that_is_cut_short_is_known_by_its_name():
    with pytest.raises(WsearchError, match="damaged"):
        convert(docx(paragraph("Text"))[:-40], "", "report.docx")


def test_without_the_extra_the_error_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "mammoth", None)
    monkeypatch.delitem(sys.modules, "websearch_cli.extract.office.docx", raising=False)
    with pytest.raises(WsearchError, match="office extra") as raised:
        read(docx(paragraph("Text")))
    assert (raised.value.code, "[office]" in raised.value.hint) == ("config", True)


WRITERS = {
    "docx": lambda text: docx(paragraph(text) + paragraph("B", "Heading2") + paragraph("zebra")),
    "pptx": lambda text: saved(pptx((text, text), ("B", "zebra"))),
    "xlsx": lambda text: saved(xlsx(A=[[text], [text, text]], B=[["zebra"], [1, 2]])),
    "epub": lambda text: epub(f"<p>{escape(text)}", "<h2>B</h2>zebra"),
}


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_any_text_stays_text_and_within_the_size_bound(write):
    chance = random.Random(0)
    pieces = ["<h1>", "<!--", "</table>", "```", "# ", "|", "\n", "&lt;", "\x9b", "\u202e", '"']
    for _ in range(8):
        body = write("".join(chance.choices(pieces, k=6)) + " <b>word")
        document = read(body)
        assert "<b>word" in document.text
        assert [name[-1] for name in path_to(document, "zebra")] == ["B"]
        assert len(document.text) < GROWTH * len(body)
