"""From a file of any format to a `Document`."""

from collections.abc import Callable

from ..models.document import Document
from ..models.http import Download
from ..models.responses import Notice
from ..text import clip, one_line, plural
from .build.check import no_deadline
from .errors import NoTextError
from .file import File
from .registry import format_of
from .text.changelog import with_releases

_LONGEST_TITLE = 300


def to_document(
    page: Download, *, full: bool = False, check: Callable[[], None] = no_deadline
) -> Document:
    """Parse a page. With `full`, HTML keeps all its visible text, not only the main content.

    `check` is called often, and may raise to stop the work.
    """
    file = File(page, full, check)
    document = format_of(file).convert(file)
    file.check.require_fit(len(document.text) + sum(len(link.url) for link in document.links))
    if not document.text.strip():
        raise NoTextError("unreadable", "The page has no text.", "Try another source.")
    if not document.is_verbatim:
        document = with_releases(document, file.name, file.check)
    if file.undecoded > 0:
        unread = f"{plural(file.undecoded, 'character')} could not be read, shown as \ufffd"
        notice = Notice("undecoded", f"The file is not valid {file.charset or 'utf-8'}: {unread}.")
        document = document._replace(notices=(*document.notices, notice))
    return document._replace(title=clip(one_line(document.title or ""), _LONGEST_TITLE) or None)


def page_links(page: Download) -> list[tuple[str, str]]:
    """The absolute URL and the text of every link on the page, its navigation included."""
    file = File(page)
    if "html" in file.media_type:
        from .html.dom import parse
        from .html.metadata import all_links

        return all_links(parse(page.body, file.charset), page.url)
    document = to_document(page)
    text = document.text
    return [
        (link.url, one_line(text[link.label_start : link.label_end]))
        for link in document.links
        if text[link.start] != "!"
    ]
