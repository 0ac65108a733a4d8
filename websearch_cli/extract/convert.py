"""From a download of any type to a `Document`. Each extractor is imported when it is needed."""

import codecs
import re
from urllib.parse import urlsplit

from ..errors import WsearchError
from ..models.document import Document
from ..models.http import Download
from ..text import clip, one_line
from .build.tree import Check, no_check
from .text.formats import text_format
from .text.plain import clean_lines, from_text

_BINARY_TYPES = r"(?:image/(?!svg)|audio/|video/|font/|application/(?:x-)?(?:g?zip|tar|wasm)).*"
_UNTYPED = ("", "application/octet-stream")
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_LONGEST_TITLE = 300


def to_document(page: Download, *, full: bool = False, check: Check = no_check) -> Document:
    """Parse a page. With `full`, HTML keeps all its visible text, not only the main content.

    `check` is called often, and may raise to stop the work.
    """
    media_type, head = _media_type(page), page.body[:1024]
    is_wide_text = bool(re.search("16|32", _charset(page) or ""))
    if head.lstrip().startswith(b"%PDF-") or media_type == "application/pdf":
        from .pdf.file import from_pdf

        document = from_pdf(page.body, check)
    elif re.fullmatch(_BINARY_TYPES, media_type) or (b"\0" in head and not is_wide_text):
        raise WsearchError(
            "unreadable",
            f"The URL holds binary data ({clip(media_type, 80) or 'of no stated type'}), not text.",
            "wsearch reads HTML, PDF and text. Download the file with curl.",
        )
    elif _is_html(page):
        from .html.page import from_html

        document = from_html(page.body, page.url, _charset(page), full, check)
    else:
        document = _from_text_file(page, check)
    if not document.text.strip():
        raise WsearchError("unreadable", "The page has no text.", "Try another source.")
    return document._replace(title=clip(one_line(document.title or ""), _LONGEST_TITLE) or None)


def refresh_target(page: Download) -> str | None:
    """The URL that the page redirects to with `<meta http-equiv="refresh">`, if it does."""
    pattern = rb"""(?i)http-equiv\s*=\s*["']?refresh"""
    if not _is_html(page) or not re.search(pattern, page.body[:65536].replace(b"\0", b"")):
        return None
    from .html.dom import parse
    from .html.metadata import redirect_target

    return redirect_target(parse(page.body, _charset(page)), page.url)


def page_links(page: Download) -> list[tuple[str, str]]:
    """The absolute URL and the text of every link on the page, its navigation included."""
    if _is_html(page):
        from .html.dom import parse
        from .html.metadata import all_links

        return all_links(parse(page.body, _charset(page)), page.url)
    document = to_document(page)
    text = document.text
    return [
        (link.url, one_line(text[link.label_start : link.label_end]))
        for link in document.links
        if text[link.start] != "!"
    ]


def _from_text_file(page: Download, check: Check) -> Document:
    text = clean_lines(_decode(page))
    name = urlsplit(page.url).path.rpartition("/")[2].lower()
    match text_format(name, _media_type(page), text):
        case "markdown":
            from .text.markdown import from_markdown

            return from_markdown(text, page.url, check)
        case "rst":
            from .text.rst import from_rst

            return from_rst(text, page.url, check)
        case "json":
            from .text.json_text import from_json

            return from_json(text, check)
        case "code":
            from .text.source_code import from_source

            return from_source(text, name.rpartition(".")[2], check)
    return from_text(text, check)


def _media_type(page: Download) -> str:
    return page.content_type.partition(";")[0].strip().lower()


def _charset(page: Download) -> str | None:
    """The encoding that a byte order mark or else the Content-Type header names."""
    marked = (name for mark, name in _BYTE_ORDER_MARKS.items() if page.body.startswith(mark))
    stated = re.search(r"""(?i);\s*charset\s*=\s*["']?([^\s;"']+)""", page.content_type)
    return next(marked, stated[1] if stated else None)


def _is_html(page: Download) -> bool:
    if _media_type(page) not in _UNTYPED:
        return "html" in _media_type(page)
    start = rb"(?i)[\xef\xbb\xbf\xfe\xff\s]*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body)"
    return bool(re.match(start, page.body[:1024].replace(b"\0", b"")))


def _decode(page: Download) -> str:
    try:
        name = codecs.lookup(_charset(page) or "utf-8").name
        # On the web, this name means Windows-1252, which has the euro sign, quotes and dashes.
        return page.body.decode("cp1252" if name == "iso8859-1" else name, "replace")
    except (LookupError, ValueError):
        raise WsearchError(
            "unreadable", "The page names an unknown character set.", "Download it with curl."
        ) from None
