"""Running a site reader: each request that it yields goes through the gateway."""

from functools import partial
from typing import Any, NamedTuple
from urllib.parse import urldefrag, urlencode

from ..errors import WsearchError
from ..gateway import gateway
from ..gateway.context import CallContext
from ..gateway.operation import Operation, Outcome, Parsed, digest
from ..gateway.waiting import wait_for_identical_request
from ..models.document import Document
from ..models.http import Download, HttpRequest, HttpResponse
from ..models.responses import Notice
from ..providers.base import present
from ..providers.parsing import ShapeError
from ..providers.source_base import Source, json_or_none
from ..sites import find_reader
from ..sites.base import Get, Reader, SitePage

# Replies are kept briefly, so that a second link into the same thread, or a second try after a
# failure half-way, does not spend the quota again. The document is kept for cache.page_ttl.
_REPLY_TTL = 600.0
_MAX_MOVES = 2
_SHARE_OF_TIME = 0.75


class SiteReader(NamedTuple):
    reader: Reader
    source: Source | None

    @property
    def name(self) -> str:
        return self.reader.name

    @property
    def html_fallback(self) -> bool:
        """False if the page's HTML is not worth trying after a failure."""
        return self.reader.html_fallback

    @property
    def cache_scope(self) -> str:
        """What the document depends on besides the URL. What a key reads may be private."""
        key = self.source.account.key if self.source else None
        return " ".join(filter(None, (key and digest(key), self.reader.variant)))


class _Moved(NamedTuple):
    path: str


def reader_for(url: str, context: CallContext) -> SiteReader | None:
    """Return the site reader for a URL, or None if the page is to be downloaded."""
    if not (reader := find_reader(url)):
        return None
    if not reader.source:
        return SiteReader(reader, None)
    source = context.settings.provider(reader.source)
    assert isinstance(source, Source)
    if (
        reader.downloadable
        and not source.account.key
        and source.account.base_url == source.default_url
    ):
        return None
    return SiteReader(reader, source)


def read_site(reader: SiteReader, url: str, context: CallContext) -> tuple[Document, list[Notice]]:
    """Read the page. Part of the time is held back, so that the HTML can still be tried."""
    from ..extract.build.compose import compose
    from ..extract.convert import to_document

    seconds = context.deadline.left() * _SHARE_OF_TIME
    limited = context.with_deadline(context.deadline.within(seconds))
    # A reader's failures must not make a batch rest the source that it searches with.
    limited.breaker = None
    # Readers of one page take turns, so the later ones find its replies cached.
    turn = digest("site", urldefrag(url).url, reader.cache_scope)
    with context.resources.in_use(), wait_for_identical_request(turn, reader.name, limited):
        page, notices = _read_with_or_without_key(reader, limited)
    check = context.deadline.check
    if isinstance(page, Download):
        return to_document(page, check=check), notices
    document = compose(page.title, page.parts, published=page.published, check=check)
    return document, [*notices, *page.notices]


def _read_with_or_without_key(
    reader: SiteReader, context: CallContext
) -> tuple[SitePage | Download, list[Notice]]:
    source = reader.source
    try:
        return _run(reader.reader, source, context), []
    except WsearchError as refusal:
        if refusal.code != "auth" or not source or not source.account.key:
            raise
        # An expired token is refused even for public pages, which need none.
        keyless = type(source)(source.account._replace(key=None))
        try:
            page = _run(reader.reader, keyless, context)
        except WsearchError:
            raise refusal from None
        return page, [Notice("auth", f"{refusal.message} The page was read without it.")]


def _run(reader: Reader, source: Source | None, context: CallContext) -> SitePage | Download:
    ttl = min(context.settings.page_ttl, _REPLY_TTL)
    steps, reply = reader.read(), None
    fresh: dict[str, bytes] = {}
    try:
        while True:
            get = steps.send(reply)
            key = _operation(get, reader.name, source).cache_key
            # The key does not tell one media type from another, so only JSON is kept.
            if not get.media_type and (body := context.load(key, ttl)):
                reply = json_or_none(HttpResponse(200, {}, body))
            else:
                reply, body, _ = _send(get, reader.name, source, context)
                if reply is not None and not get.media_type:
                    fresh[key] = body
    except StopIteration as finished:
        page: SitePage | Download = finished.value
        return page
    except ShapeError as error:
        fresh.clear()
        raise _malformed(reader.name, str(error)) from None
    finally:
        for key, body in fresh.items():
            context.store(key, "page", body, ttl)


def _send(get: Get, name: str, source: Source | None, context: CallContext) -> Outcome[Any]:
    for _ in range(_MAX_MOVES + 1):
        try:
            outcome = gateway.call(_operation(get, name, source), context)
        except WsearchError as error:
            # For a pause that another process met, the gateway suggests another provider.
            if source and error.code == "rate_limit":
                error.hint = source.limit_hint(error.retry_after)
            raise
        if not isinstance(outcome.value, _Moved):
            return outcome
        get = get._replace(path=outcome.value.path)
    raise WsearchError("provider", f"{name} keeps redirecting.", "Use the page's present URL.")


def _operation(get: Get, name: str, source: Source | None) -> Operation[Any]:
    parse = partial(_parse, get, name, source)
    if source:
        request = source.get(get.path, get.params, get.media_type)
        return Operation(request, parse, source, bucket=source.read_bucket)
    query = urlencode(present(get.params or {}))
    url = f"{get.path}?{query}" if query else get.path
    return Operation(HttpRequest(url, {"Accept": get.media_type or "application/json"}), parse)


def _parse(get: Get, name: str, source: Source | None, response: HttpResponse) -> Parsed[Any]:
    status = response.status
    if status == 200 and get.media_type:
        return Parsed(response.body)
    data = json_or_none(response)
    if status == 200:
        if data is None:
            raise _malformed(name, "it is not whole JSON")
        return Parsed(data)
    if status == 404 and get.optional:
        return Parsed(None)
    if status in (404, 410):
        hint = (source or Source).missing_hint
        raise WsearchError("rejected", f"{name} has no such page (HTTP {status}).", hint)
    if not source:
        code = "rate_limit" if status == 429 else "provider" if status >= 500 else "rejected"
        raise WsearchError(code, f"{name} answered HTTP {status}.", "Try again later.")
    if 300 <= status < 400 and (path := source.moved_path(response.headers.get("location", ""))):
        return Parsed(_Moved(path))
    raise source.refusal(response, data)


def _malformed(name: str, problem: str) -> WsearchError:
    message = f"{name} sent a reply that makes no sense: {problem}."
    return WsearchError("provider", message, "Try again later.")
