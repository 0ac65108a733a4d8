"""Converting test input, and checking what every `Document` promises."""

import io

from pypdf import PdfWriter
from pypdf.generic import (
    ArrayObject,
    ContentStream,
    DictionaryObject,
    FloatObject,
    NameObject,
    NumberObject,
)

from websearch_cli.extract.convert import to_document
from websearch_cli.models.http import Download
from websearch_cli.text import printable

SITE = "https://example.org"
CONTAINERS = ("heading", "term", "table", "item", "callout", "post")


def download(body, content_type="text/html; charset=utf-8", name="page"):
    data = body.encode() if isinstance(body, str) else body
    return Download(f"{SITE}/docs/{name}", content_type, data)


def convert(body, content_type="text/html; charset=utf-8", name="page", full=True):
    document = to_document(download(body, content_type, name), full=full)
    assert_well_formed(document)
    return document


def source(document, block):
    return document.text[block.start : block.end]


def path_to(document, words):
    """The labels of the blocks above the first one that holds these words, outermost first."""
    block = next(block for block in document.blocks if words in source(document, block))
    path = []
    while block.parent is not None:
        block = document.blocks[block.parent]
        path.insert(0, block.label or block.kind)
    return path


def at_anchor(document, anchor):
    return next((source(document, b) for b in document.blocks if anchor in b.anchors), None)


def assert_well_formed(document):
    text, blocks = document.text, document.blocks
    assert printable(text) == text
    position, ancestors = 0, []
    for index, block in enumerate(blocks):
        assert position <= block.start <= block.end <= len(text)
        # Only rules and quote marks may lie between blocks, where nothing would find them.
        assert not text[position : block.start].strip().strip(" \t\n>-*_+.)0123456789")
        position = block.end
        while ancestors and ancestors[-1] != block.parent:
            ancestors.pop()
        assert (ancestors[-1] if ancestors else None) == block.parent
        ancestors.append(index)
        parent = blocks[block.parent] if block.parent is not None else None
        assert parent is None or parent.kind in CONTAINERS
        assert (block.kind == "row") == (parent is not None and parent.kind == "table")
        assert block.kind != "heading" or (block.anchors and block.level >= 1)
        assert "\n" not in block.label
        assert not block.inner or block.start <= block.inner[0] <= block.inner[1] <= block.end
    assert not text[position:].strip().strip(" \t\n>-*_+.)0123456789")
    anchors = [anchor for block in blocks for anchor in block.anchors]
    assert len(anchors) == len(set(anchors))
    position = 0
    for link in document.links:
        assert position <= link.start <= link.label_start <= link.label_end < link.end
        position = link.end
        assert text[link.start] in "[!`"
        assert text[link.end - 1] in ")]_"
        assert any(block.start <= link.start and link.end <= block.end for block in blocks)


def pdf_dictionary(**entries):
    """Strings that start with `/` become names, and lists of numbers arrays."""

    def convert_value(value):
        if isinstance(value, list):
            return ArrayObject(FloatObject(v) if isinstance(v, int) else v for v in value)
        return NameObject(value) if type(value) is str else value

    return DictionaryObject({NameObject(f"/{k}"): convert_value(v) for k, v in entries.items()})


def pdf_writer(*pages):
    """A page for each content stream. F1 is Helvetica with ligatures at 1 and 2, F2 is Courier."""
    writer = PdfWriter()
    ligatures = [NumberObject(1), NameObject("/fi"), NameObject("/fl")]
    encoding = pdf_dictionary(BaseEncoding="/WinAnsiEncoding")
    encoding[NameObject("/Differences")] = ArrayObject(ligatures)
    fonts = pdf_dictionary(
        F1=pdf_dictionary(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica", Encoding=encoding),
        F2=pdf_dictionary(Type="/Font", Subtype="/Type1", BaseFont="/Courier"),
    )
    for content in pages:
        page, stream = writer.add_blank_page(600, 800), ContentStream(None, None)
        page[NameObject("/Resources")] = pdf_dictionary(Font=fonts)
        stream.set_data(content.encode("latin-1"))
        page.replace_contents(stream)
    return writer


def pdf_text(words, x=50, y=700, size=12, font="F1"):
    return f"BT /{font} {size} Tf {x} {y} Td ({words}) Tj ET\n"


def pdf_bytes(writer):
    out = io.BytesIO()
    writer.write(out)
    return out.getvalue()
