"""EPUB books: their chapters in reading order, as one document."""

import posixpath
import re
from urllib.parse import unquote
from xml.etree import ElementTree

from ...errors import WsearchError
from ...models.document import Document
from ..build.check import Check
from ..html.clean.visible import visible_part
from ..html.dom import HEADINGS, parse
from ..html.page import from_body
from .archive import Parts, title_and_date

# An HTML parser would take `<title/>` or `<a id="x"/>` for an opening tag.
_SELF_CLOSED = rb"<(?!br\b)([\w:]++)((?:\s[^<>]*?)?)/>"


def read(parts: Parts, check: Check) -> Document:
    container = ElementTree.fromstring(parts["META-INF/container.xml"])
    name = container.findall(".//{*}rootfile")[0].attrib["full-path"]
    package = ElementTree.fromstring(parts[name])
    paths = {
        item.get("id"): posixpath.normpath(
            posixpath.join(posixpath.dirname(name), unquote(item.get("href", "")))
        )
        for item in package.iterfind(".//{*}item")
    }
    chapters = dict.fromkeys(
        paths[entry.get("idref")] for entry in package.iterfind(".//{*}itemref")
    )
    encrypted = unquote(parts.get("META-INF/encryption.xml", b""))
    if any(path in encrypted for path in chapters):
        raise WsearchError("unreadable", "The book is locked with DRM.", "Try another source.")
    title, date = title_and_date(parts, name)
    about = (
        e.text for tag in ("creator", "description") for e in package.iterfind(f".//{{*}}{tag}")
    )
    book = visible_part(parse("".join(f"<p>{text}</p>" for text in about if text)), check).body
    for path in chapters:
        page = parse(re.sub(_SELF_CLOSED, rb"<\1\2></\1>", parts[path]), "utf-8")
        own_title = page.select_one("title")
        chapter = visible_part(page, check).body
        needs_heading = not chapter.select_one(HEADINGS) and chapter.text.strip()
        if own_title and own_title.text != title and needs_heading:
            own_title.tag = "h2"
            chapter.insert(0, own_title.extract())
        chapter.tag = "div"
        book.append(chapter.extract())
    return from_body(book, title, date, check)
