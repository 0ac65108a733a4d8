"""From a download of any type to a title and Markdown."""

import io
import re
from email.message import Message
from typing import NamedTuple

from ..errors import WsearchError
from ..models.http import Download
from ..net.deadline import Deadline
from ..text import clip, one_line, printable
from .document import find_fences, find_section, headings

_BINARY_TYPES = r"(?:image/(?!svg)|audio/|video/|font/|application/(?:x-)?(?:g?zip|tar|wasm)).*"
_UNTYPED = ("", "application/octet-stream")


class Converted(NamedTuple):
    title: str | None
    text: str
    # Where the fragment's section starts; None if the page has no such anchor.
    start: int | None
    is_markdown: bool


def convert(page: Download, fragment: str, deadline: Deadline) -> Converted:
    header = Message()
    header["content-type"] = page.content_type
    charset = header.get_content_charset()
    media_type = page.content_type.partition(";")[0].strip().lower()
    head = page.body[:1024]
    looks_like_html = re.match(rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body)", head)
    is_wide_text = "16" in (charset or "")
    is_markdown = "markdown" in media_type or page.url.lower().endswith((".md", ".mdx"))

    if head.lstrip().startswith(b"%PDF-") or media_type == "application/pdf":
        title, text, start = _from_pdf(page.body, fragment, deadline)
    elif re.fullmatch(_BINARY_TYPES, media_type) or (b"\0" in head and not is_wide_text):
        raise WsearchError(
            "unreadable",
            f"The URL holds binary data ({clip(media_type, 80) or 'of no stated type'}), not text.",
            "wsearch reads HTML, PDF and text. Download the file with curl.",
        )
    elif "html" in media_type or (media_type in _UNTYPED and looks_like_html):
        from .html import from_html

        title, text, start = from_html(page.body, page.url, charset, fragment)
        is_markdown = True
    else:
        text = printable(_decode(page.body, charset))
        first = next(headings(text, find_fences(text)), None) if is_markdown else None
        title, start = first.title if first else "", find_section(text, fragment) if fragment else 0
    if not text.strip():
        raise WsearchError("unreadable", "The page has no text.", "Try another source.")
    return Converted(
        clip(one_line(title), 300) or None, text, start if fragment else 0, is_markdown
    )


def _decode(body: bytes, charset: str | None) -> str:
    try:
        return body.decode(charset or "utf-8", "replace")
    except (LookupError, ValueError):
        raise WsearchError(
            "unreadable", "The page names an unknown character set.", "Download it with curl."
        ) from None


def _from_pdf(body: bytes, fragment: str, deadline: Deadline) -> tuple[str, str, int | None]:
    import logging

    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It narrates every repair on stderr.
    try:
        reader = PdfReader(io.BytesIO(body))
        title = str(reader.metadata.title or "") if reader.metadata else ""
        pages = [printable(page.extract_text()) for page in reader.pages if deadline.left()]
    except Exception as error:  # A broken file can raise anything in pypdf.
        raise WsearchError(
            "unreadable",
            f"The PDF cannot be read: {clip(str(error), 120).rstrip('.')}.",
            "It may be damaged or encrypted. Try another source.",
        ) from None
    if not deadline.left():
        raise TimeoutError
    if not any(map(str.strip, pages)):
        raise WsearchError(
            "unreadable",
            "The PDF has no text; it may be a scan.",
            "Try another source, or use OCR.",
        )
    wanted = re.fullmatch(r"page=([1-9]\d{0,5})", fragment)
    number = int(wanted[1]) if wanted else 0
    start = sum(len(page) + 2 for page in pages[: number - 1]) if 0 < number <= len(pages) else None
    return title, "\n\n".join(pages), start
