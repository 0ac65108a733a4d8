"""Getting a URL's document: from the cache, a site's API, a download, a provider or a browser."""

import json
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple
from urllib.parse import urldefrag, urlsplit

from ..errors import WsearchError
from ..extract import serialize
from ..extract.errors import AccessWallError, NeedsBrowserError
from ..gateway.context import CallContext
from ..gateway.operation import digest
from ..models.document import Document
from ..models.http import Download
from ..models.responses import Notice
from ..net.address import is_public_host
from ..urls import without_login
from .addresses import shown_url
from .download import RefusedError, download, readable_url
from .site_reader import SiteReader, read_site, reader_for

_NEEDS_ANOTHER_WAY = (NeedsBrowserError, AccessWallError, RefusedError)
# It has enough classes and text for its main content to be chosen by the model.
_SAMPLE = "<h1>Sample</h1><dl><dt><code>text</code><dd><pre>code</pre></dl>" + "".join(
    f"<div class=part{number}><p>This is a sentence of <a href=/a>sample</a> text, for now.</div>"
    for number in range(20)
)


class Loaded(NamedTuple):
    document: Document
    final_url: str
    # `http`, `browser`, or the name of a site reader or provider.
    via: str
    notices: tuple[Notice, ...] = ()
    cached: bool = False


def load(url: str, context: CallContext, *, via: str | None = None, full: bool = False) -> Loaded:
    """Read the page by `via` if it is given; otherwise by each way that applies, in turn."""
    if via:
        return _load_page(url, context, via, full)
    if full or not (reader := reader_for(url, context)):
        return _load_with_fallback(url, context, full)
    try:
        return _load_from_site(reader, url, context)
    except WsearchError as error:
        if not reader.html_fallback:
            return _load_another_way(url, context, full, error)
        return _load_html_instead(url, context, error)


def warm_up() -> None:
    """Convert and search a sample, to load the modules, patterns and model that a page needs."""
    from ..document import select_across
    from ..extract.convert import to_document

    with suppress(WsearchError):  # If the HTML parser is missing, reading a page will say so.
        sample = to_document(Download("https://example.org/", "text/html", _SAMPLE.encode()))
        select_across([sample], "sample text")


def _load_html_instead(url: str, context: CallContext, reader_error: WsearchError) -> Loaded:
    try:
        loaded = _load_with_fallback(url, context, full=False)
    except WsearchError as error:
        error.message = f"{reader_error.message} Its HTML failed too: {error.message}"
        error.hint = reader_error.hint
        raise
    remedy = f" {reader_error.hint}" if reader_error.code in ("rate_limit", "quota", "auth") else ""
    notice = Notice("reader", f"{reader_error.message} The page's HTML was read instead.{remedy}")
    return loaded._replace(notices=(notice, *loaded.notices))


def _load_from_site(reader: SiteReader, url: str, context: CallContext) -> Loaded:
    page_url = urldefrag(url).url

    def read() -> Loaded:
        document, notices = read_site(reader, url, context)
        return Loaded(document, shown_url(context, page_url), reader.name, tuple(notices))

    return _cached(context, (reader.name, page_url, reader.cache_scope), read)


def _load_with_fallback(url: str, context: CallContext, full: bool) -> Loaded:
    try:
        return _load_page(url, context, "http", full)
    except _NEEDS_ANOTHER_WAY as error:
        error.hint = _next_step(url, error, context.settings.fetch_fallback or ())
        return _load_another_way(url, context, full, error)


def _load_another_way(url: str, context: CallContext, full: bool, first: WsearchError) -> Loaded:
    """Try what fetch.fallback lists. If none of it works, raise the first error."""
    cause, tried = first.message, context.settings.fetch_fallback or ()
    for via in tried:
        try:
            loaded = _load_page(url, context, via, full)
        except WsearchError as error:
            first.message += f" Through {via}: {error.message}"
            continue
        notice = Notice("fallback", f"{cause} It was read through {via} instead.")
        return loaded._replace(notices=(notice, *loaded.notices))
    raise first


def _next_step(url: str, error: WsearchError, tried: tuple[str, ...]) -> str:
    """Return a hint that names the ways of reading the page that have not been tried."""
    ways = (
        [] if "browser" in tried or isinstance(error, AccessWallError) else ["--render (a browser)"]
    )
    if is_public_host(urlsplit(url).hostname or ""):
        free = [name for name in ("keenable", "tavily") if name not in tried]
        ways += [f"--via {name} (it is sent the URL; no key needed)" for name in free[:1]]
    if not ways:
        return "Open it in your own browser, or try another source."
    return f"Try {' or '.join(ways)}. The setting fetch.fallback does that automatically."


def _load_page(url: str, context: CallContext, via: str, full: bool) -> Loaded:
    # A browser needs the fragment, which an app may use as its route.
    source = url if via == "browser" else readable_url(url) if via == "http" else urldefrag(url).url
    # The key holds the permission, or the cache would be a way around the address guard.
    identity = (via, source, context.settings.allow_private)
    return _cached(context, (*identity, full), partial(_read, source, context, via, full, identity))


def _read(url: str, context: CallContext, via: str, full: bool, identity: object) -> Loaded:
    from ..extract.convert import to_document
    from ..extract.substitutes import refuse_robot_check, refuse_shell

    key, ttl = digest("download", identity), context.settings.page_ttl
    stored = _stored_download(context.load(key, ttl))
    # These warnings are about the document, so they are cached with it.
    downloading = context.with_own_notices()
    page = stored or _download(url, downloading, via)
    final_url = shown_url(context, page.url)
    page = page._replace(url=without_login(page.url))
    document = to_document(page, full=full, check=context.deadline.check)
    if via not in ("http", "browser"):  # A provider returns these as if they were the page.
        refuse_robot_check(document.text)
        refuse_shell(document.text)
    # Kept so that --full needs no second download, unless it has warnings: this cannot hold them.
    if not stored and document.source == "html" and not downloading.notices:
        head = json.dumps([final_url, page.content_type]).encode()
        context.store(key, "download", head + b"\n" + zlib.compress(page.body, 1), ttl)
    return Loaded(document, final_url, via, tuple(downloading.notices), cached=bool(stored))


def _stored_download(data: bytes | None) -> Download | None:
    head, _, body = (data or b"").partition(b"\n")
    with suppress(ValueError, zlib.error):  # A damaged entry is only a miss.
        url, content_type = json.loads(head)
        return Download(url, content_type, zlib.decompress(body))
    return None


def _download(url: str, context: CallContext, via: str) -> Download:
    if via == "http":
        return download(url, context)
    if via == "browser":
        from .browser import render

        return render(url, context)
    from .via import read_via

    return read_via(via, url, context)


def _cached(context: CallContext, identity: object, read: Callable[[], Loaded]) -> Loaded:
    """Return the cached document for this identity, or else read it and cache it."""
    key, ttl = digest("document", identity), context.settings.page_ttl
    if data := context.load(key, ttl):
        head, _, body = data.partition(b"\n")
        with suppress(ValueError):  # A damaged or outdated entry is only a miss.
            final_url, via, notices = json.loads(head)
            stored = tuple(Notice(*notice) for notice in notices)
            return Loaded(serialize.loads(body), final_url, via, stored, cached=True)
    loaded = read()
    if any(notice.code in ("still_loading", "requests_failed") for notice in loaded.notices):
        return loaded
    head = json.dumps([loaded.final_url, loaded.via, loaded.notices]).encode()
    context.store(key, "page", head + b"\n" + serialize.dumps(loaded.document), ttl)
    return loaded
