"""PDF files: pages, bookmarks, and what is drawn on or over the text."""

import random
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    NameObject,
    NumberObject,
    TextStringObject,
)

from tests.support.data import needs_data, shared
from tests.support.extraction import (
    assert_well_formed,
    convert,
    download,
    path_to,
    pdf_bytes,
    pdf_dictionary,
    pdf_text,
    pdf_writer,
)
from websearch_cli.errors import WsearchError
from websearch_cli.extract.build.check import GROWTH, SPARE_CHARACTERS, Check
from websearch_cli.extract.convert import to_document
from websearch_cli.extract.pdf import file
from websearch_cli.extract.pdf.document import read_pdf


def read_here(body):
    """Read as the worker does, without the time that it takes to start."""
    document = read_pdf(body, Check(len(body)))
    assert_well_formed(document)
    return document


def read(writer):
    return read_here(pdf_bytes(writer))


def column(lines, x=50, top=700):
    return [pdf_text(line, x=x, y=top - 14 * number) for number, line in enumerate(lines)]


def annotated(content, *annotations):
    writer = pdf_writer(content)
    for annotation in annotations:
        writer.add_annotation(0, pdf_dictionary(Type="/Annot", **annotation))
    return read(writer).text


def test_pages_are_numbered_and_one_without_text_says_so():
    document = read(pdf_writer(pdf_text("One"), "", pdf_text("Three")))
    assert document.text == "One\n\n[Page 2 has no text; it may be a picture]\n\n[Page 3]\n\nThree"
    assert [document.text[start:].split()[:2] for start in document.pages[1:]] == [
        ["[Page", "2"],
        ["[Page", "3]"],
    ]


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
    "accent over a letter": (
        "BT /F1 12 Tf 50 700 Td [(M) -110 (\xa8) 445 (oller isn\xb4t)] TJ ET", "Möller isn´t"
    ),
    "dot leaders": (pdf_text("1.2 Setup" + " ." * 30 + " 14"), "1.2 Setup … 14"),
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
    "drawn soft hyphens": (pdf_text("for 1\xad12 or 13\xad24 days"), "for 1-12 or 13-24 days"),
    "power before a comma": (
        "BT /F1 12 Tf 50 700 Td (10) Tj /F1 8 Tf 4 Ts (3) Tj /F1 12 Tf 0 Ts (, or so) Tj ET",
        "10^3, or so",
    ),
    "empty first cell": (
        pdf_text("A") + pdf_text("B", x=116) + pdf_text("C", x=182)
        + pdf_text("x", x=116, y=686) + pdf_text("y", x=182, y=686),
        "A         B         C\n          x         y",
    ),
    "table drawn column by column": (
        "".join(column(["Small", "Large"]) + column(["10", "20"], 116) + column(["3%", "4%"], 182)),
        "Small     10        3%\nLarge     20        4%",
    ),
    "turned lines": (
        "BT /F1 12 Tf 0 1 -1 0 99 99 Tm 14 TL (A long work-) Tj T* (flow that ends) Tj ET",
        "A long workflow\nthat ends",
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


def test_a_file_that_any_viewer_opens_is_read():
    assert convert(encrypted(""), "application/octet-stream").text == "Open to all readers."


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


def test_a_field_has_the_value_that_its_parent_holds():
    writer = pdf_writer(pdf_text("Size:"))
    options = [
        ArrayObject(map(TextStringObject, pair)) for pair in (("s", "Small"), ("l", "Large"))
    ]
    field = pdf_dictionary(
        FT="/Ch", T=TextStringObject("size"), V=TextStringObject("l"), Opt=options
    )
    parent = writer._add_object(field)
    entries = pdf_dictionary(
        Type="/Annot", Subtype="/Widget", Rect=[85, 697, 140, 712], Parent=parent
    )
    field[NameObject("/Kids")] = ArrayObject([writer.add_annotation(0, entries).indirect_reference])
    writer.root_object[NameObject("/AcroForm")] = pdf_dictionary(Fields=[parent])
    assert read(writer).text == "Size: [Large]"


LEFT = [
    "The pool keeps all its workers",
    "alive, and hands each of them",
    "one job at a time, in order.",
]
RIGHT = [
    "When a worker dies, the pool",
    "starts another in its place and",
    "gives it the same job again.",
]


@pytest.mark.parametrize("order", [(0, 1, 2, 3, 4, 5), (0, 3, 1, 4, 2, 5), (3, 4, 5, 0, 1, 2)])
def test_columns_are_read_one_after_the_other_however_they_are_drawn(order):
    lines = column(LEFT) + column(RIGHT, x=320)
    text = read(pdf_writer("".join(lines[index] for index in order))).text
    assert text.split() == " ".join(LEFT + RIGHT).split()


def test_a_table_of_sentences_keeps_its_rows():
    causes = ["The disk is full again.", "The host name is wrong.", "The key has now expired."]
    cures = ["Delete some of the logs.", "Check it for a typo.", "Ask for a new one."]
    rows = zip(column(causes), column(cures, x=320), strict=True)
    text = read(pdf_writer("".join(cause + cure for cause, cure in rows))).text
    assert text.split("\n")[1].split() == f"{causes[1]} {cures[1]}".split()


def test_running_heads_go_and_a_word_is_mended_across_pages():
    bodies = ["We saw the work-", "flow end well.", "Step 3", "Step 4"]
    pages = (
        pdf_text("Pool Manual", y=770) + pdf_text(body) + pdf_text(f"Page {number + 7} of 12", y=30)
        for number, body in enumerate(bodies)
    )
    assert read(pdf_writer(*pages)).text.split("\n\n") == [
        *("Pool Manual", "We saw the workflow", "[Page 2]", "end well."),
        *("[Page 3]", "Step 3", "[Page 4]", "Step 4"),
    ]


def with_font(content, **entries):
    writer = pdf_writer(content)
    font = pdf_dictionary(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica", **entries)
    writer.pages[0]["/Resources"]["/Font"][NameObject("/F3")] = font
    return writer


def test_glyphs_that_name_no_character_are_marked():
    names = [NumberObject(65), NameObject("/g115"), NameObject("/g7")]
    encoding = pdf_dictionary(Differences=names)
    unnamed = pdf_text("ABA", x=90, font="F3")
    document = read(with_font(pdf_text("Price:") + unnamed, Encoding=encoding))
    assert document.text == "Price: \ufffd"
    assert [code for code, _ in document.notices] == ["undecoded"]
    with pytest.raises(WsearchError, match="fonts do not say"):
        read(with_font(unnamed, Encoding=encoding))


def test_hebrew_is_in_reading_order_around_a_number():
    names = [NumberObject(65), *(NameObject(f"/uni{ord(letter):04X}") for letter in "שלוםע")]
    widths = {"FirstChar": NumberObject(32), "Widths": [500] * 40}
    # Drawn from left to right, so the first word comes last, with its letters backwards.
    content = pdf_text("DBCE 25 DCBA", font="F3")
    writer = with_font(content, Encoding=pdf_dictionary(Differences=names), **widths)
    assert read(writer).text == "שלום 25 עולם"


def test_a_scan_with_a_stamp_says_that_it_is_one():
    picture = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID \x80 EI Q\n"
    document = read(pdf_writer(picture + pdf_text("Scanned by Acme"), pdf_text("Words")))
    assert document.text.startswith("[Page 1 is mostly a picture]")
    assert [code for code, _ in document.notices] == ["pages_unread"]


@needs_data
@pytest.mark.parametrize(
    ("name", "phrases"),
    [
        ("us-022", ["sentences of 1-12 months", "of 13-24", "1-12 Months 52 48 35 38 27"]),
        ("GeoTopo-komprimiert", ["∅, X ∈ T", "mit unterschiedlichem Mittelpunkt"]),
        ("right_to_left_01", ["تحسين الإنتاجية وحل المشكلات من خلال البرمجة بلغة R وPython"]),
        ("redp5110_sampled", ["Row and Column Access Control", "\ufffd"]),
    ],
)
def test_real_files_read_as_a_viewer_shows_them(name, phrases):
    text = " ".join(read_here(shared(f"quality/pdfs/{name}.pdf").read_bytes()).text.split())
    assert [phrase for phrase in phrases if phrase not in text] == []
    assert "/g115" not in text


MARKUP = [
    "# Title",
    "```",
    "~~~",
    "[x]\\(y\\)",
    "<script>",
    "\\033[31m",
    "**a · 2026-01-02**",
    "a-",
]


def test_whatever_is_drawn_stays_text_within_the_bound():
    chance = random.Random(0)
    for _ in range(40):
        lines = [
            pdf_text(
                " ".join(chance.choices(MARKUP, k=chance.randint(1, 3))),
                x=chance.choice([50, 50, 300, 5000]),
                y=700 - 7 * chance.randrange(8),
                font=chance.choice(["F1", "F2"]),
            )
            for _ in range(chance.randint(1, 12))
        ]
        body = pdf_bytes(pdf_writer("".join(lines)))
        document = read_here(body)
        assert len(document.text) <= GROWTH * len(body)
        for block in document.blocks:
            starts = [line[:2] for line in document.text[block.start : block.end].split("\n")]
            assert block.kind == "code" or not {"# ", "``"} & set(starts)
            assert block.kind in ("paragraph", "code")


def test_a_small_file_that_unpacks_to_much_text_is_refused():
    line = f"({'word ' * 200}) Tj T* "
    stream = DecodedStreamObject()
    stream.set_data(f"BT /F1 1 Tf 2 TL 0 790 Td {line * (SPARE_CHARACTERS // 700)} ET".encode())
    writer = pdf_writer("")
    writer.pages[0].replace_contents(stream.flate_encode())
    with pytest.raises(WsearchError, match="would grow"):
        read(writer)


@pytest.mark.parametrize("damage", ["none", "overwritten", "wiped to its end", "cut short"])
def test_damage_that_pdfium_passes_over_is_reported(damage):
    stream = DecodedStreamObject()
    stream.set_data("".join(column([f"Line {number**5}" for number in range(45)])).encode())
    writer = pdf_writer(pdf_text("First"), "")
    writer.pages[1].replace_contents(stream.flate_encode())
    body = pdf_bytes(writer)
    place = body.index(b"stream\nx") + 300
    end = body.index(b"endstream", place)
    bodies = {
        "overwritten": body[:place] + bytes(20) + body[place + 20 :],
        "wiped to its end": body[:place] + bytes(end - place) + body[end:],
        "cut short": body[:-6],
    }
    document = read_here(bodies.get(damage, body))
    assert document.text.startswith("First")
    assert any("damaged" in said for _, said in document.notices) == (damage != "none")


def test_threads_read_files_side_by_side():
    bodies = [pdf_bytes(pdf_writer(pdf_text(word))) for word in ("One", "Two")]
    with ThreadPoolExecutor() as threads:
        documents = threads.map(lambda body: convert(body, "application/pdf"), bodies)
    assert [document.text for document in documents] == ["One", "Two"]


def test_a_crash_of_the_reader_is_an_error_for_that_file(monkeypatch):
    program = "import os, signal; os.kill(os.getpid(), signal.SIGTERM)"
    monkeypatch.setattr(file, "WORKER", (sys.executable, "-S", "-c", program))
    with pytest.raises(WsearchError, match="crashed the reader") as raised:
        convert(b"%PDF-1.7" + bytes(200_000), "application/pdf")
    assert raised.value.code == "unreadable"


def test_a_reader_that_hangs_is_ended_at_the_deadline(monkeypatch):
    monkeypatch.setattr(file, "WORKER", (sys.executable, "-S", "-c", "import time; time.sleep(99)"))
    others, workers = set(psutil.Process().children()), set()

    def check():
        workers.update(set(psutil.Process().children()) - others)
        if workers:
            raise WsearchError("network", "Too late.", "Try again.")

    with pytest.raises(WsearchError, match="Too late"):
        to_document(download(b"%PDF-1.7" + bytes(200_000), "application/pdf"), check=check)
    assert [worker.is_running() for worker in workers] == [False]


def test_the_reader_imports_nothing_from_the_working_folder(tmp_path, monkeypatch):
    body = pdf_bytes(pdf_writer(pdf_text("Safe")))
    (tmp_path / "json.py").write_text("raise SystemExit(9)")
    monkeypatch.chdir(tmp_path)
    assert convert(body, "application/pdf").text == "Safe"
