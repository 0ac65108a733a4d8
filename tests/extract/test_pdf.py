"""PDF files: pages, bookmarks, and what is drawn on or over the text."""

import subprocess
import sys

import pytest
from pypdf.generic import NumberObject, TextStringObject

from tests.support.extraction import (
    at_anchor,
    convert,
    path_to,
    pdf_bytes,
    pdf_dictionary,
    pdf_text,
    pdf_writer,
)
from websearch_cli.errors import WsearchError


def read(writer):
    return convert(pdf_bytes(writer), "application/octet-stream")


def annotated(content, *annotations):
    writer = pdf_writer(content)
    for annotation in annotations:
        writer.add_annotation(0, pdf_dictionary(Type="/Annot", **annotation))
    return read(writer).text


def test_pages_have_anchors_and_one_without_text_says_so():
    document = read(pdf_writer(pdf_text("One"), "", pdf_text("Three")))
    assert document.text == "One\n\n[Page 2 has no text; it may be a picture]\n\n[Page 3]\n\nThree"
    assert [at_anchor(document, f"page={n}") for n in (1, 3, 4)] == ["One", "Three", None]


def test_bookmarks_are_sections_that_start_at_their_line():
    second = pdf_text("Still first") + pdf_text("1.1 Details", y=600) + pdf_text("Deep", y=500)
    writer = pdf_writer(pdf_text("First"), second)
    writer.add_outline_item(
        title="Details", page_number=1, parent=writer.add_outline_item(title="Start", page_number=0)
    )
    writer.add_metadata({"/Title": "Manual", "/CreationDate": "D:20260102030405"})
    document = read(writer)
    assert (document.title, document.published) == ("Manual", "2026-01-02")
    assert path_to(document, "Still first") == ["Start"]
    assert path_to(document, "Deep") == ["Start", "1.1 Details"]


def test_without_bookmarks_large_type_is_a_heading():
    page = pdf_text("Scope", size=20) + pdf_text("Some words of text.", y=670)
    assert read(pdf_writer(page)).text == "# Scope\n\nSome words of text."


CONTENTS = {
    "ligatures": (pdf_text("The \1nal work\2ow in m\xb2"), "The final workflow in m²"),
    "drawn underscore": (
        pdf_text("a sha") + "80 700.2 m 84 700.2 l S\n" + pdf_text("ctx here", x=84.5),
        "a sha_ctx here",
    ),
    "underlined letter": (pdf_text("a File") + "60 698.5 m 67 698.5 l S\n", "a File"),
    "hyphenation": (
        pdf_text("A long work-") + pdf_text("flow that ends", y=686),
        "A long workflow\nthat ends",
    ),
    "compound": (
        pdf_text("A read-only or read-") + pdf_text("only file", y=686),
        "A read-only or read-only\nfile",
    ),
    "risen power": ("BT /F1 12 Tf 50 700 Td (10) Tj 4 Ts (3) Tj 0 Ts ( m) Tj ET", "10^3 m"),
    "moved index": (pdf_text("1011") + pdf_text("2", x=76.7, y=697, size=8), "1011_2"),
    "ruled out": (pdf_text("Now $59 $45") + "77 704 m 98 704 l S", "Now ~~$59~~ $45"),
    "underlined": (pdf_text("Now $59 $45") + "77 698 m 98 698 l S", "Now $59 $45"),
    "empty cell": (
        pdf_text("A") + pdf_text("B", x=116) + pdf_text("C", x=182)
        + pdf_text("x", y=668) + pdf_text("3", x=182, y=668),
        "A         B         C\nx                   3",
    ),
    "columns by offsets": (
        "BT /F2 10 Tf 50 700 Td [(a) -2400 (b) -2400 (c)] TJ 0 -12 Td [(1) -5400 (3)] TJ ET",
        "```\na    b    c\n1         3\n```",
    ),
    "turned": ("BT /F1 12 Tf 0 1 -1 0 99 99 Tm (On its side) Tj ET", "On its side"),
    "code": (
        pdf_text("if x:", font="F2") + pdf_text("y = 1", x=78.8, y=686, font="F2"),
        "```\nif x:\n    y = 1\n```",
    ),
    "spaces in code": (
        pdf_text("if x:", font="F2") + pdf_text("  y = 1", y=686, font="F2"),
        "```\nif x:\n  y = 1\n```",
    ),
}  # fmt: skip


@pytest.mark.parametrize(("content", "text"), CONTENTS.values(), ids=CONTENTS)
def test_the_text_reads_as_it_is_drawn(content, text):
    assert read(pdf_writer(content)).text == text


def test_form_fields_show_their_values_beside_their_labels():
    def field(kind, x, y, **entries):
        return {"Subtype": "/Widget", "FT": kind, "Rect": [x, y - 3, x + 14, y + 12], **entries}

    text = annotated(
        pdf_text("Name:") + pdf_text("Yes", x=70, y=650) + pdf_text("No", x=120, y=650),
        field("/Tx", 95, 700, V=TextStringObject("Ada")),
        field("/Btn", 50, 650, AS="/Off"),
        field("/Btn", 100, 650, V="/On"),
        field("/Ch", 50, 500, T=TextStringObject("Colour"), V=TextStringObject("Red")),
        field("/Tx", 50, 400, V=TextStringObject("unseen"), F=NumberObject(2)),
    )
    assert text == "Name: [Ada]\n\n[ ] Yes [x] No\n\nColour: [Red]"


def test_annotations_mark_the_words_under_them():
    link = pdf_dictionary(S="/URI", URI=TextStringObject("https://shop.example/"))
    text = annotated(
        pdf_text("Now $59 here"),
        {"Subtype": "/StrikeOut", "Rect": [76, 697, 99, 712]},
        {"Subtype": "/Link", "Rect": [100, 697, 130, 712], "A": link},
        {"Subtype": "/Text", "Rect": [50, 600, 60, 610], "Contents": TextStringObject("Too low")},
    )
    assert text == "Now ~~$59~~ [here](https://shop.example/)\n\n[comment: Too low]"


def encrypted(user_password):
    writer = pdf_writer(pdf_text("Open to all readers."))
    writer.encrypt(user_password, "owner", algorithm="AES-256")
    return pdf_bytes(writer)


def test_a_file_that_any_viewer_opens_is_read_without_the_optional_cipher_library():
    program = """
import sys
sys.modules["cryptography"] = None
from websearch_cli.extract.convert import to_document
from websearch_cli.models.http import Download
print(to_document(Download("https://example.org", "", sys.stdin.buffer.read())).text)
"""
    done = subprocess.run([sys.executable, "-c", program], input=encrypted(""), capture_output=True)
    assert (done.stdout.strip(), done.stderr) == (b"Open to all readers.", b"")


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: b"%PDF-1.7 broken", "cannot be read"),
        (lambda: pdf_bytes(pdf_writer("")), "scan"),
        (lambda: encrypted("secret"), "needs a password"),
    ],
)
def test_an_unreadable_file_says_why(make, said):
    with pytest.raises(WsearchError, match=said) as raised:
        convert(make(), "text/html")
    assert raised.value.code == "unreadable"
