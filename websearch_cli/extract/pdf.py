"""PDF files: their pages, bookmarks and form fields."""

import io
import logging

from pypdf import PdfReader

from ..errors import WsearchError
from ..models.document import Document
from ..text import clip, printable
from .plain import from_text
from .tree import Check


def from_pdf(body: bytes, check: Check) -> Document:
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        pages = [printable(page.extract_text()) for page in PdfReader(io.BytesIO(body)).pages]
    except Exception as error:
        raise WsearchError(
            "unreadable",
            f"The PDF cannot be read: {clip(str(error), 120).rstrip('.')}.",
            "It may be damaged or encrypted. Try another source.",
        ) from None
    return from_text("\n\n".join(pages), check)._replace(source="pdf")
