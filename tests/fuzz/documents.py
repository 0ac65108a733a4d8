"""Small files in each format, which say `first` near their start and `last` near their end."""

import io
import json
import zipfile

from pptx import Presentation

from tests.support.exports import workbook
from tests.support.extraction import pdf_bytes, pdf_text, pdf_writer


def zipped(parts):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return packed.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pdf(first, last):
    return pdf_bytes(pdf_writer(pdf_text(f"{first} opens it."), pdf_text(f"{last} ends it.")))


def json_file(first, last):
    return json.dumps({"name": first, "jobs": [{"id": 1, "tags": [None, last]}]}).encode()


def yaml(first, last):
    return (
        f"# Pool\nname: {first}\nbase: &base\n  size: 2\n  'a b': [1, {{c: d}}]\njobs:\n"
        f"  - <<: *base\n    run: |\n      make\n  - !job id: 2\n---\nnote: >-\n  {last}\n"
    ).encode()


def openapi(first, last):
    job = {"$ref": "#/components/schemas/Job"}
    body = {"required": True, "content": {"application/json": {"schema": job}}}
    size = {"name": "size", "in": "query", "schema": {"type": "integer", "enum": [1, 2]}}
    post = {"summary": first, "requestBody": body, "responses": {"201": {"description": "Made"}}}
    fields = {"id": {"type": ["string", "null"]}, "next": {"type": "array", "items": job}}
    schema = {"allOf": [{"required": ["id"], "properties": fields}, {"oneOf": [job]}]}
    document = {
        "openapi": "3.1.0",
        "info": {"title": "Pool", "version": "1"},
        "servers": [{"url": "/v1"}],
        "paths": {"/jobs": {"parameters": [size], "post": post, "get": {"summary": last}}},
        "components": {"schemas": {"Job": schema}},
    }
    return json.dumps(document).encode()


def notebook(first, last):
    outputs = [
        {"output_type": "display_data", "data": {"image/png": "AAAA", "text/html": ["<b>a</b>"]}},
        {"output_type": "error", "ename": "E", "evalue": "v", "traceback": ["\x1b[31mE"]},
        {"output_type": "stream", "name": "stdout", "text": [last]},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["# Pool\n", first]},
        {"cell_type": "code", "source": "run()", "execution_count": 1, "outputs": outputs},
    ]
    metadata = {"language_info": {"name": "python"}}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4}).encode()


def rss(first, last):
    items = "".join(
        f"<item><title>{title}</title><link>/{title}</link><pubDate>Fri, 02 Jan 2026 03:04:05 GMT"
        "</pubDate><description><![CDATA[<p>It is <b>out</b>.]]></description></item>"
        for title in (first, last)
    )
    return f'<rss version="2.0"><channel><title>Pool</title>{items}</channel></rss>'.encode()


def atom(first, last):
    entries = "".join(
        f'<entry><title>{title}</title><link href="/{title}"/><updated>2026-01-02T03:04:05Z'
        '</updated><content type="html">&lt;h2&gt;Out&lt;/h2&gt;</content></entry>'
        for title in (first, last)
    )
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>Pool</title>{entries}</feed>'.encode()


def changelog(first, last):
    return (
        f"# Changelog\n\n## [Unreleased]\n\n- {first}\n\n## v2.0.0-rc.1 (2026-01-02)\n\n### Fixed\n"
        f"\n- Hangs\n\n## Version 1.10\n\nFaster.\n\n## [1.2.1] - 2025-01-02\n\n- {last}\n"
    ).encode()


def docx(first, last):
    def paragraph(text, properties=""):
        return f"<w:p><w:pPr>{properties}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>"

    cell = f'<w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr>{paragraph("Size")}</w:tc>'
    body = paragraph(first, '<w:pStyle w:val="Heading1"/>') + f"<w:tbl><w:tr>{cell}</w:tr></w:tbl>"
    body += paragraph(last, '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>')
    names = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    level = '<w:lvl w:ilvl="0"><w:numFmt w:val="lowerRoman"/><w:lvlText w:val="%1."/></w:lvl>'
    numbering = (
        f'<w:numbering {names}><w:abstractNum w:abstractNumId="0">{level}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>'
    )
    document = f"<w:document {names}><w:body>{body}</w:body></w:document>"
    return zipped({"word/document.xml": document, "word/numbering.xml": numbering})


def pptx(first, last):
    presentation, packed = Presentation(), io.BytesIO()
    slide = presentation.slides.add_slide(presentation.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = first, "Jobs"
    slide.shapes.add_table(1, 2, 0, 6_000_000, 99, 99).table.cell(0, 1).text = last
    presentation.save(packed)
    return packed.getvalue()


def xlsx(first, last):
    return workbook(Jobs=[["Name", "Size"], [first, 1.5], [last, True]])


def epub(first, last):
    items = '<item id="a" href="a.xhtml"/><item id="b" href="b.xhtml"/>'
    spine = '<itemref idref="a"/><itemref idref="b"/>'
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>',
            "book.opf": f"<package><title>Pool</title>{items}{spine}</package>",
            "a.xhtml": f'<h1>{first}</h1><p>See <a href="b.xhtml#end">the end</a>.</p>',
            "b.xhtml": f'<p id="end">{last}</p>',
        }
    )


def topic(posts, shown):
    """Discourse's reply about a topic of these posts. It holds those numbered `shown`."""
    held = [
        {"id": n, "post_number": n, "username": "ann", "cooked": f"<p>{posts[n - 1]}</p>"}
        | {"created_at": "2026-01-02T03:04:05Z", "reply_to_post_number": n - 1}
        for n in shown
    ]
    stream = {"posts": held, "stream": list(range(1, len(posts) + 1))}
    return {"title": "Pool hangs", "posts_count": len(posts), "post_stream": stream}


_ANY = "application/octet-stream"
# By file name: its content type, and what makes it.
DOCUMENTS = {
    "a.pdf": ("application/pdf", pdf),
    "a.json": ("application/json", json_file),
    "a.yaml": ("text/plain", yaml),
    "openapi.json": ("application/json", openapi),
    "a.ipynb": ("text/plain", notebook),
    "a.rss": ("application/rss+xml", rss),
    "a.xml": ("application/xml", atom),
    "CHANGELOG.md": ("text/plain", changelog),
    "a.docx": (_ANY, docx),
    "a.pptx": (_ANY, pptx),
    "a.xlsx": (_ANY, xlsx),
    "a.epub": (_ANY, epub),
}
