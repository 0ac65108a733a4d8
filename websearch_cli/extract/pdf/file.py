"""The steps from a PDF file to a `Document`."""

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pypdf import PdfReader
from pypdf.errors import DependencyError, FileNotDecryptedError

from ...errors import WsearchError
from ...models.document import Document
from ...text import clip
from ..build.inline import inline_of
from ..build.tree import Check
from ..build.writer import MarkdownWriter
from .annotations import annotated_lines
from .headings import Bookmark, Heading, find_headings, read_bookmarks
from .paragraphs import code_of, join_hyphenated, paragraph_of, split_paragraphs
from .words import Line


class _Stopped(BaseException):
    """Carries what `check` raised past pypdf, which swallows any `Exception` in places."""

    def __init__(self, error: Exception) -> None:
        self.error = error


def from_pdf(body: bytes, check: Check) -> Document:
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It narrates every repair on stderr.
    title, published = None, None
    bookmarks: list[Bookmark] = []
    with _reading(check) as guarded_check:
        reader = PdfReader(io.BytesIO(body))
        pages = []
        for page in reader.pages:
            guarded_check()
            pages.append(annotated_lines(page, guarded_check))
    # The text is worth having even if these parts are damaged.
    with suppress(Exception):
        bookmarks = read_bookmarks(reader)
    with suppress(Exception):
        if metadata := reader.metadata:
            title = str(metadata.title or "")
            published = (
                metadata.creation_date.date().isoformat() if metadata.creation_date else None
            )
    if not any(pages):
        raise WsearchError(
            "unreadable",
            "The PDF has no text; it may be a scan.",
            "Try another source, or use OCR.",
        )
    join_hyphenated(pages)
    writer = MarkdownWriter(check)
    for number, headings in enumerate(find_headings(pages, bookmarks, check)):
        _write_page(writer, number + 1, pages[number], headings)
    return writer.document("pdf", title, published)


@contextmanager
def _reading(check: Check) -> Iterator[Check]:
    """Turn pypdf's failures into ours. What the yielded `check` raises passes unchanged."""

    def guarded_check() -> None:
        try:
            check()
        except Exception as error:
            raise _Stopped(error) from None

    try:
        yield guarded_check
    except _Stopped as stopped:
        raise stopped.error from None
    except FileNotDecryptedError:
        raise WsearchError(
            "unreadable", "The PDF needs a password.", "Try another source."
        ) from None
    except DependencyError as error:
        raise WsearchError(
            "config", f"The PDF needs a package that is missing: {error}.", "Reinstall wsearch."
        ) from None
    except Exception as error:  # A broken file can raise anything in pypdf.
        raise WsearchError(
            "unreadable",
            f"The PDF cannot be read: {clip(str(error), 120).rstrip('.')}.",
            "It may be damaged. Try another source.",
        ) from None


def _write_page(
    writer: MarkdownWriter, number: int, lines: list[Line], headings: list[Heading]
) -> None:
    anchor = [f"page={number}"]
    if not lines:
        writer.block(
            "paragraph", inline_of(f"[Page {number} has no text; it may be a picture]"), anchor
        )
    elif number > 1:
        writer.block("paragraph", inline_of(f"[Page {number}]"))
    first_block, position = len(writer.tree.blocks), 0
    for heading in headings:
        _write_lines(writer, lines[position : heading.first])
        writer.heading(heading.level, inline_of(heading.title))
        position = heading.stop
    _write_lines(writer, lines[position:])
    if lines:
        writer.tree.add_aliases(anchor, first_block)


def _write_lines(writer: MarkdownWriter, lines: list[Line]) -> None:
    for paragraph in split_paragraphs(lines):
        is_marked = any(word.struck for line in paragraph for word in line.words)
        if len(paragraph) > 1 and not is_marked and all(line.is_monospaced for line in paragraph):
            writer.code(code_of(paragraph))
        else:
            writer.block("paragraph", paragraph_of(paragraph))
