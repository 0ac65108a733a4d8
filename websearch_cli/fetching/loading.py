"""Getting a URL's document: from a site's API, a download, a provider or a browser."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote, urldefrag, urlsplit

from ..errors import WsearchError
from ..gateway.context import CallContext
from ..messages import Advice, Message, Option
from ..models.document import Document
from ..models.http import Download
from ..models.requests import LocalFile
from ..models.responses import Notice
from ..providers.registry import KEYLESS_DEFAULT
from ..settings.table import READERS
from ..sites import find_reader, reader_of
from ..sites.raw_files import readable_url
from .errors import (
    ExplainedRefusalError,
    MissingPageError,
    NeedsBrowserError,
    RefusedError,
    SignInError,
)
from .freshness import load_stamped, store_stamped
from .page_cache import CachedPage, Form, json_form
from .reading import Reading
from .reply import MayFollow, require_followed
from .safe_urls import shown_url

if TYPE_CHECKING:
    from .site_reader import SiteSession

# A frame may be a shell, which has a Markdown version.
_MAX_DETOURS = 2
_LONGEST_WAIT_TO_CONVERT = 0.5
_converting = threading.Lock()


class Loaded(NamedTuple):
    document: Document
    final_url: str
    # `http`, `browser`, `file`, or the name of a site reader or provider.
    via: str
    notices: tuple[Notice, ...] = ()
    cached: bool = False
    # When it was downloaded or last found unchanged, as ISO 8601 in UTC. None for a local file.
    fetched_at: str | None = None
    # The reply that the document was made of, for `load_full` and `load_links`.
    reply: CachedPage | Download | None = None


def load(
    url: str,
    context: CallContext,
    *,
    via: str | None = None,
    full: bool = False,
    may_follow: MayFollow | None = None,
) -> Loaded:
    """Read the page by `via` if it is given; otherwise by each way that applies, in turn.

    With `may_follow`, which is asked before each redirect, the page is only downloaded.
    """
    if via or may_follow:
        return _load_page(url, context, via or "http", full, may_follow)
    if full or not (reader := find_reader(url)):
        return _load_with_fallback(url, context, full)
    from .site_reader import SiteSession

    session = SiteSession(reader, context)
    if session.downloads_first:
        with suppress(MissingPageError):  # It may be a folder, which only the API lists.
            return _load_with_fallback(url, context, full)
    try:
        return _load_from_site(session, url, context)
    except WsearchError as error:
        if session.downloads_first:
            raise _missing_file(error) from None
        if not reader.html_fallback:
            return _load_another_way(url, context, full, error)
        return _load_html_instead(url, context, error)


def load_file(file: LocalFile, context: CallContext, *, full: bool = False) -> Loaded:
    """Convert what the command line has read. Nothing is requested, and nothing is stored."""
    name = file.name.partition("#")[0]
    page = Download("file:///" + quote(name.replace("\\", "/").rpartition("/")[2]), "", file.body)
    reading = _document_form(page.url, context, "file", full).make(page)
    assert reading.document
    return Loaded(reading.document, name, "file", reading.notices, reply=None if full else page)


def load_full(loaded: Loaded, context: CallContext) -> Document | None:
    """Return all of a page's visible text, with no request. None if there is no more."""
    if not loaded.reply or not _is_partial(loaded.document):
        return None
    form = _document_form(loaded.reply.url, context, loaded.via, full=True)
    with suppress(WsearchError):
        if isinstance(loaded.reply, Download):
            return form.make(loaded.reply).document
        reading = loaded.reply.read_stored(form, context)
        return reading.document if reading else None
    return None


def load_links(loaded: Loaded, context: CallContext) -> list[tuple[str, str]]:
    """Return the URL and text of every link, those of an HTML page's menus too, with no request."""
    if loaded.document.source == "html" and isinstance(loaded.reply, CachedPage):
        links = loaded.reply.read_stored(json_form("links", _page_links), context)
        if links is not None:
            return [(url, text) for url, text in links]
    text, links = loaded.document.text, loaded.document.links
    return [(at.url, text[at.label_start : at.label_end]) for at in links if text[at.start] != "!"]


def _page_links(page: Download) -> list[tuple[str, str]]:
    from ..extract.convert import page_links

    return page_links(page)


def _document_form(url: str, context: CallContext, via: str, full: bool) -> Form[Reading]:
    def make(page: Download) -> Reading:
        from .interpret import interpret

        with _turn_to_convert():
            shown = partial(shown_url, context)
            return interpret(url, page, via, full, context.deadline.check, shown)

    name = "full document" if full else "document"
    return Form(name, make, Reading.dumps, Reading.loads, lambda it: _is_partial(it.document))


@contextmanager
def _turn_to_convert() -> Iterator[None]:
    """Threads that convert at once only slow each other, but none waits long for a large page."""
    has_turn = _converting.acquire(timeout=_LONGEST_WAIT_TO_CONVERT)
    try:
        yield
    finally:
        if has_turn:
            _converting.release()


def _is_partial(document: Document | None) -> bool:
    """Return True if reading the reply with `full` may give more text."""
    return document is not None and (document.source == "html" or document.is_abridged)


def _load_page(
    url: str,
    context: CallContext,
    via: str,
    full: bool,
    may_follow: MayFollow | None = None,
    detours: int = 0,
) -> Loaded:
    # A browser needs the fragment, which an app may use as its route.
    source = url if via == "browser" else urldefrag(readable_url(url) if via == "http" else url).url
    page = CachedPage(source, via, may_follow=may_follow)
    reading = page.read(_document_form(source, context, via, full), context)
    notices = (*page.notices, *reading.notices)
    if not may_follow and reading.site and (reader := reader_of(reading.site, page.final_url)):
        from .site_reader import SiteSession

        try:
            return _load_from_site(SiteSession(reader, context), page.final_url, context)
        except WsearchError as error:
            notices = (_html_notice(error), *notices)
    if reading.document:
        return Loaded(
            reading.document, page.final_url, via, notices, page.cached, page.fetched_at, page
        )

    def follow(address: str, via: str) -> Loaded:
        if detours == _MAX_DETOURS:
            raise WsearchError("unreadable", "It leads on to yet another.", "Fetch it by itself.")
        require_followed(address, may_follow)
        return _load_page(address, context, via, full, may_follow, detours + 1)

    if not reading.frames:
        with suppress(WsearchError):
            if reading.markdown_url and not detours:
                return follow(reading.markdown_url, "http")
        from .interpret import shell_error

        raise shell_error()
    first, *others = (shown_url(context, address) for address in reading.frames[:4])
    where = f"The page's content is in a frame, {first}"
    where += f" (its other frames: {', '.join(others)})" if others else ""
    try:
        loaded = follow(reading.frames[0], via)
    except WsearchError as error:
        kind = type(error) if isinstance(error, RefusedError) else WsearchError
        raise kind(error.code, f"{where}, which failed: " + error.message, error.hint) from None
    return _with_notice(loaded, Notice("frame", f"{where}, which was read in its place."))


def _load_from_site(session: "SiteSession", url: str, context: CallContext) -> Loaded:
    key, name = session.cache_key(url), session.reader.name
    final_url = shown_url(context, urldefrag(url).url)
    if (found := load_stamped(context, key)) and found[0].is_fresh(context):
        with suppress(ValueError):
            stored = Reading.loads(found[1])
            assert stored.document
            return Loaded(stored.document, final_url, name, stored.notices, True, found[0].iso_time)
    document, notices = session.read(url)
    store_stamped(context, key, "page", session.stamp, Reading(document, tuple(notices)).dumps())
    return Loaded(document, final_url, name, tuple(notices), session.cached, session.stamp.iso_time)


def _missing_file(api_error: WsearchError) -> WsearchError:
    """The download's 404 is the answer, even if the API could not be asked as well."""
    if isinstance(api_error, MissingPageError):
        return api_error
    message = "The site answered HTTP 404. It could be a folder, but: " + api_error.message
    return MissingPageError("rejected", message, "Check the path.")


def _load_html_instead(url: str, context: CallContext, reader_error: WsearchError) -> Loaded:
    try:
        return _with_notice(_load_with_fallback(url, context, False), _html_notice(reader_error))
    except WsearchError as error:
        message = reader_error.message + " Its HTML failed too: " + error.message
        # That the API has no such page is the better answer, whatever kept the HTML away.
        failure = reader_error if isinstance(reader_error, MissingPageError) else error
        raise failure.replace(message=message, hint=reader_error.hint) from None


def _html_notice(error: WsearchError) -> Notice:
    remedy = " " + error.hint if error.code in ("rate_limit", "quota", "auth") else ""
    return Notice("reader", error.message + " The page's HTML was read instead." + remedy)


def _load_with_fallback(url: str, context: CallContext, full: bool) -> Loaded:
    try:
        return _load_page(url, context, "http", full)
    except SignInError as error:
        if context.caller != "shell":
            raise
        hint = "Pipe in a copy made with your login: curl -H 'Cookie: ...' URL | wsearch fetch -"
        raise error.replace(hint=hint) from None
    except RefusedError as error:
        hint = _other_ways(url, error, context) or error.hint
        return _load_another_way(url, context, full, error.replace(hint=hint))


def _load_another_way(url: str, context: CallContext, full: bool, first: WsearchError) -> Loaded:
    """Try what fetch.fallback lists. If none of it works, raise the first error."""
    message = first.message
    for via in context.settings.fetch_fallback or ():
        notice = Notice("fallback", first.message + f" It was read through {via} instead.")
        try:
            return _with_notice(_load_page(url, context, via, full), notice)
        except WsearchError as error:
            message = message + f" Through {via}: " + error.message
    raise first.replace(message=message)


def _other_ways(url: str, error: RefusedError, context: CallContext) -> str:
    """Return a hint that names the ways of reading the page that fetch.fallback will not try."""
    from ..net.address import is_public_host

    if isinstance(error, ExplainedRefusalError):
        return ""
    listed = context.settings.fetch_fallback or ()
    ways = []
    if isinstance(error, NeedsBrowserError) and "browser" not in listed:
        ways.append(Message(Option("render", True), " (a browser)"))
    keyless = [name for name in KEYLESS_DEFAULT if name in READERS and name not in listed]
    if keyless and is_public_host(urlsplit(url).hostname or ""):
        ways.append(Message(Option("via", keyless[0]), " (it is sent the URL; no key needed)"))
    if not ways:
        return "Open it in your own browser, or try another source."
    choice = ways[0] if len(ways) == 1 else ways[0] + " or " + ways[1]
    automatic = ". The setting fetch.fallback does that automatically."
    otherwise = "Try another source. The user can set fetch.fallback to read such pages."
    return Message(Advice("Try ", choice, automatic, otherwise=otherwise))


def _with_notice(loaded: Loaded, notice: Notice) -> Loaded:
    return loaded._replace(notices=(notice, *loaded.notices))
