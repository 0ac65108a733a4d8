"""The steps from a PDF's bytes to a `Document`."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from ctypes import c_float
from datetime import date
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from ...errors import WsearchError
from ...models.document import Document
from ...models.responses import Notice
from ...text import plural
from ..build.check import Check, checked
from ..build.inline import inline_of
from ..build.writer import MarkdownWriter
from .annotations import annotated_lines
from .characters import Characters
from .damage import is_damaged
from .headings import Bookmark, Heading, find_headings, read_bookmarks
from .layout import drop_running_heads, in_column_order, with_numbers_in_rows
from .lines import UNREADABLE, Box, Line, PdfPage, turned
from .paragraphs import code_of, join_hyphenated, paragraph_of, split_paragraphs
from .words import read_lines

_THICKEST_RULE = 2.5
# A scanner may stamp a few words on its picture of a page.
_MOST_WORDS_ON_SCAN = 15
_USE_OCR = "Try another source, or use OCR."


def read_pdf(body: bytes, check: Check) -> Document:
    with closing(_open(body)) as pdf:
        pages = [_read_page(pdf, number, check) for number in range(len(pdf))]
        bookmarks: list[Bookmark] = []
        title = created = ""
        # The text is worth having even if these parts are damaged.
        with suppress(pypdfium2.PdfiumError, UnicodeError):
            bookmarks += checked(read_bookmarks(pdf), check)
        with suppress(pypdfium2.PdfiumError, UnicodeError):
            title, created = map(pdf.get_metadata_value, ("Title", "CreationDate"))
    _require_text(pages)
    drop_running_heads(pages)
    lines = [page.lines for page in pages]
    join_hyphenated(lines)
    writer = MarkdownWriter(check)
    for number, headings in enumerate(find_headings(lines, bookmarks, check)):
        _write_page(writer, number + 1, pages[number], headings)
    document = writer.document("pdf", title, _date_of(created))
    notices = list(_notices(pages, document.text))
    if is_damaged(body, check):
        message = "The PDF is damaged in places, so text may be missing."
        notices.append(Notice("pages_unread", message))
    return document._replace(notices=tuple(notices))


def _open(body: bytes) -> Any:
    try:
        pdf = pypdfium2.PdfDocument(body)
    except pypdfium2.PdfiumError as error:
        reasons = {
            pdfium.FPDF_ERR_PASSWORD: "is encrypted, and needs a password",
            pdfium.FPDF_ERR_SECURITY: "is encrypted in a way that wsearch cannot open",
        }
        reason = reasons.get(error.err_code, "cannot be read: it is damaged or incomplete")
        raise WsearchError("unreadable", f"The PDF {reason}.", "Try another source.") from None
    with suppress(pypdfium2.PdfiumError):
        pdf.init_forms()
    return pdf


def _read_page(pdf: Any, number: int, check: Check) -> PdfPage:
    check()
    try:
        with closing(pdf[number]) as page, closing(page.get_textpage()) as text_page:
            characters = Characters(text_page)
            turns, drawn = characters.quarter_turns, read_lines(characters)
            left, bottom, right, top = turned(page.get_bbox(), turns)
            rules, pictured = _drawings(page, turns, check)
            lines = annotated_lines(page, drawn, rules, turns, check)
    except pypdfium2.PdfiumError:
        return PdfPage([], is_damaged=True)
    is_scan = pictured > (right - left) * (top - bottom) / 2 and (
        sum(len(line.text.split()) for line in lines) <= _MOST_WORDS_ON_SCAN
    )
    for line in lines:
        line.join_words()
    lines = in_column_order(with_numbers_in_rows(lines))
    return PdfPage(lines, bottom, top, is_scan, characters.is_read_by_codes)


def _drawings(page: Any, quarter_turns: int, check: Check) -> tuple[list[Box], float]:
    """Return the page's thin horizontal rules, and the area of its pictures."""
    rules, pictured = [], 0.0
    handle, sides = page.raw, [c_float() for _ in range(4)]
    for index in checked(range(pdfium.FPDFPage_CountObjects(handle)), check):
        drawing = pdfium.FPDFPage_GetObject(handle, index)
        kind = pdfium.FPDFPageObj_GetType(drawing)
        if kind not in (pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE):
            continue
        pdfium.FPDFPageObj_GetBounds(drawing, *sides)
        box = sides[0].value, sides[1].value, sides[2].value, sides[3].value
        left, bottom, right, top = box = turned(box, quarter_turns)
        if kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            pictured += (right - left) * (top - bottom)
        elif top - bottom <= _THICKEST_RULE < right - left:
            # The bounds of a stroke reach past both its ends.
            overhang = (top - bottom) / 2
            rules.append((left + overhang, bottom, right - overhang, top))
    return rules, pictured


def _require_text(pages: list[PdfPage]) -> None:
    text = "".join(line.text for page in pages for line in page.lines)
    if not text and any(page.is_damaged for page in pages):
        message = "The PDF cannot be read: its pages are damaged."
        raise WsearchError("unreadable", message, "Try another source.")
    if not text:
        raise WsearchError("unreadable", "The PDF has no text; it may be a scan.", _USE_OCR)
    if UNREADABLE in text and not re.search(r"\w", text):
        message = "The PDF's text cannot be read: its fonts do not say which letters they draw."
        raise WsearchError("unreadable", message, _USE_OCR)


def _notices(pages: list[PdfPage], text: str) -> Iterator[Notice]:
    unread = {
        "Scanned or pictured": sum(page.is_scan for page in pages),
        "Damaged": sum(page.is_damaged for page in pages),
    }
    for reason, count in unread.items():
        if count:
            message = f"{reason}, so not read: {plural(count, 'page')} of {len(pages)}."
            yield Notice("pages_unread", message)
    if places := text.count(UNREADABLE):
        where = f"in {plural(places, 'place')}, shown as {UNREADABLE}"
        yield Notice("undecoded", f"The PDF's fonts cannot be read {where}.")
    if any(page.is_read_by_codes for page in pages):
        message = "The PDF's fonts do not name their characters, so symbols may be wrong."
        yield Notice("undecoded", message)


def _date_of(stamp: str) -> str | None:
    try:
        return date.fromisoformat(stamp.removeprefix("D:")[:8]).isoformat()
    except ValueError:
        return None


def _write_page(
    writer: MarkdownWriter, number: int, page: PdfPage, headings: list[Heading]
) -> None:
    writer.start_page()
    if page.is_damaged:
        writer.block("paragraph", inline_of(f"[Page {number} is damaged]"))
    elif not page.lines:
        writer.block("paragraph", inline_of(f"[Page {number} has no text; it may be a picture]"))
    elif page.is_scan:
        writer.block("paragraph", inline_of(f"[Page {number} is mostly a picture]"))
    elif number > 1:
        writer.block("paragraph", inline_of(f"[Page {number}]"))
    position = 0
    for heading in headings:
        _write_lines(writer, page.lines[position : heading.first])
        writer.heading(heading.level, inline_of(heading.title))
        position = heading.stop
    _write_lines(writer, page.lines[position:])


def _write_lines(writer: MarkdownWriter, lines: list[Line]) -> None:
    for paragraph in split_paragraphs(lines):
        is_marked = any(word.struck for line in paragraph for word in line.words)
        if len(paragraph) > 1 and not is_marked and all(line.is_monospaced for line in paragraph):
            writer.code(code_of(paragraph))
        else:
            writer.block("paragraph", paragraph_of(paragraph))
