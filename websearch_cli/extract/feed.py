"""RSS and Atom feeds: a section for each entry, with its date and link."""

import io
import re
import time
from html import escape, unescape
from typing import Any
from urllib.parse import urlsplit

import feedparser

from ..models.document import Document
from ..models.responses import Notice
from ..text import one_line
from .build.compose import Part, compose
from .file import File
from .text import source_code

_INCOMPLETE = "The feed is cut short, so some entries may be missing."


def convert(file: File) -> Document:
    narrow = file.body.replace(b"\0", b"")  # In case it is UTF-16.
    if b"<!ENTITY" in narrow:  # Expanded, they could multiply its size.
        return source_code.convert(file)
    charset = f"; charset={file.charset}" if file.charset else ""
    # Bytes or a string would be taken for an address to download. Links are resolved later.
    parsed = feedparser.parse(
        io.BytesIO(file.body.lstrip()),
        response_headers={
            "content-type": f"application/xml{charset}",
            "content-location": _base(file),
        },
        resolve_relative_uris=False,
        sanitize_html=False,
    )
    file.check()
    if not parsed.entries and not parsed.feed.get("title"):
        return source_code.convert(file)
    about = _link(parsed.feed.get("link", "")) + _html(parsed.feed.get("subtitle_detail"))
    parts = [Part("text", body=about, syntax="html", base_url=file.url)]
    parts += [_entry(entry, file.url) for entry in parsed.entries]
    document = compose(_title(parsed.feed), parts, published=_date(parsed.feed), check=file.check)
    is_whole = re.search(rb"</(?:\w+:)?(?:rss|feed|RDF)\s*>", narrow[-2000:])
    notices = () if is_whole else (Notice("feed_incomplete", _INCOMPLETE),)
    return document._replace(source="feed", notices=notices)


def _base(file: File) -> str:
    return file.url if urlsplit(file.url).scheme in ("http", "https") else ""


def _entry(entry: Any, url: str) -> Part:
    link = entry.get("link", "")
    files = [_link(enclosure.get("href", "")) for enclosure in entry.get("enclosures", ())]
    names = [author.get("name") for author in entry.get("authors", ())]
    authors = ", ".join(filter(None, names)) or entry.get("author", "")
    facts = [_date(entry) or "", escape(authors), _link(link), *files]
    texts = [_html(text) for text in (entry.get("summary_detail"), *entry.get("content", ()))]
    # A summary is often only the start of the content.
    if len(texts) > 1 and _letters(texts[0])[:100] in _letters(texts[1]):
        del texts[0]
    body = f"<p>{' · '.join(filter(None, facts))}</p>{''.join(texts)}"
    return Part("heading", _title(entry) or "Untitled", body, "html", base_url=link or url)


def _title(item: Any) -> str:
    return one_line(unescape(re.sub("<[^<>]*>", "", _html(item.get("title_detail")))))


def _date(item: Any) -> str | None:
    stated = next(filter(None, map(dict(item).get, ("published_parsed", "updated_parsed"))), None)
    return time.strftime("%Y-%m-%d", stated) if stated else None


def _link(url: str) -> str:
    """Write the address as text, which stays where the targets of links are left out."""
    return escape(url) if url.startswith(("http://", "https://")) else ""


def _html(text: Any) -> str:
    if not text:
        return ""
    if "html" in text["type"]:
        return f"<div>{text['value']}</div>"
    lines = escape(text["value"]).replace("\n", "<br>")
    return f"<p>{lines}</p>" if text["type"].startswith("text") else ""


def _letters(markup: str) -> str:
    return re.sub(r"<[^<>]*>|&#?\w+;|\W", "", markup)
