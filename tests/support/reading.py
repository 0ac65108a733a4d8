"""Reading a page without a server."""

from typing import NamedTuple

from websearch_cli.document import excerpts, select
from websearch_cli.extract.convert import to_document
from websearch_cli.models.http import Download
from websearch_cli.models.selection import View

FILLER = "<p>Filler words stand here and there, and say nothing at all.</p>" * 30


class Shown(NamedTuple):
    content: str
    truncated: bool
    next_offset: int | None
    outline: list | None
    warnings: dict


def html(markup):
    page = Download("https://example.org/", "text/html; charset=utf-8", markup.encode())
    return to_document(page, full=True)


def text_file(name, text):
    return to_document(Download(f"https://example.org/{name}", "text/plain", text.encode()))


def view_of(**options):
    """A view in which a repeatable option may be given as one string."""
    lists = {name: options.pop(name, ()) for name in ("query", "also", "find", "section")}
    lists = {name: (v,) if isinstance(v, str) else tuple(v) for name, v in lists.items()}
    return View(**lists, **options)


def show(document, allowance=None, **view):
    selection, notices = select(document, view_of(**view))
    return Shown(*excerpts([selection], allowance)[0], dict(notices))
