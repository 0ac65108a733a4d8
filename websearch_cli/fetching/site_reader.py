"""Running a site reader: each request that it yields goes through the cache and the gateway."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urldefrag, urlencode

from ..errors import WsearchError
from ..gateway import gateway
from ..gateway.context import CallContext
from ..gateway.operation import Operation, Parsed, digest
from ..models.document import Document
from ..models.http import Download, HttpRequest, HttpResponse
from ..models.responses import Notice
from ..providers.base import present
from ..providers.parsing import ShapeError, json_or_none
from ..providers.source_base import Source
from ..sites.base import Get, SitePage, SiteReader, Steps
from .errors import MissingPageError
from .freshness import Stamp, load_stamped, store_stamped
from .reply import MAX_PAGE_BYTES

T = TypeVar("T")

_MAX_MOVES = 2
_SHARE_OF_TIME = 0.75


class _Moved(NamedTuple):
    path: str


class SiteSession:
    """The requests for one page of a site. Part of the time is held back, to try its HTML."""

    def __init__(self, reader: SiteReader, context: CallContext) -> None:
        self.reader, self._check = reader, context.deadline.check
        self._context = context.with_deadline(context.deadline.share(_SHARE_OF_TIME))
        # A reader's failures must not make a batch pause the source that it searches with.
        self._context.breaker, self._context.waits_outside_deadline = None, False
        source = context.settings.provider(reader.source) if reader.source else None
        assert source is None or isinstance(source, Source)
        self._source = source
        self._public_only = source is not None and not context.may_read_private(source)
        self._stamps: list[Stamp] = []
        # True while no reply had to be downloaded again.
        self.cached = True

    @property
    def downloads_first(self) -> bool:
        if self._source and self.reader.download_first == "without_key":
            account = self._source.account
            return not account.key and account.base_url == self._source.default_url
        return self.reader.download_first == "always"

    def cache_key(self, url: str) -> str:
        """What a key reads may be private, so the document is kept apart for each."""
        account = self._source and (self._source.account.base_url, self._source.account.key)
        scope = (account, self._public_only, self.reader.variant)
        return self._key(self.reader.name, urldefrag(url).url, scope)

    @property
    def stamp(self) -> Stamp:
        """A document is as old as its oldest reply, and stale with the first of them."""
        stamps = self._stamps or [Stamp.of({})]
        oldest = min(stamp.fetched_at for stamp in stamps)
        stale_at = min(stamp.fetched_at + stamp.lifetime for stamp in stamps)
        return Stamp(oldest, stale_at - oldest, {})

    def read(self, url: str) -> tuple[Document, list[Notice]]:
        from ..extract.build.compose import compose
        from ..extract.convert import to_document
        from ..gateway.waiting import wait_for_identical_request

        # Readers of one page take turns, so the later ones find its replies cached.
        turn = wait_for_identical_request(self.cache_key(url), self.reader.name, self._context)
        with self._context.resources.in_use(), turn:
            page, notices = self.run(self.reader.read)
        if isinstance(page, SitePage):
            document = compose(page.title, page.parts, published=page.published, check=self._check)
            return document, [*notices, *page.notices]
        assert isinstance(page, Download)
        return to_document(page, check=self._check), notices

    def run(self, steps: Callable[[], Steps[T]]) -> tuple[T, list[Notice]]:
        """Run the steps with the user's key, unless it may not be used or is refused."""
        source = self._source
        if not source or not source.account.key:
            return self._run(steps(), source), []
        if self._public_only and not self._is_public():
            try:
                return self._run(steps(), _without_key(source)), []
            except MissingPageError as error:
                hint = (
                    "Check the URL. If the page is private, only the user can let a model read it: "
                    f"wsearch config set {self.reader.source}.private true"
                )
                raise error.replace(hint=hint) from None
        try:
            return self._run(steps(), source), []
        except WsearchError as refusal:
            # An expired token is refused even for public pages, which need none.
            if refusal.code == "auth":
                notice = Notice("auth", refusal.message + " The page was read without it.")
                with suppress(WsearchError):
                    return self._run(steps(), _without_key(source)), [notice]
            raise

    def _is_public(self) -> bool:
        with suppress(WsearchError):
            return bool(self.reader.is_public and self._run(self.reader.is_public(), self._source))
        return False

    def _run(self, steps: Steps[T], source: Source | None) -> T:
        new: dict[str, tuple[Stamp, bytes]] = {}
        try:
            get = next(steps)
            while True:
                try:
                    reply = self._reply(get, source, new)
                except WsearchError as error:
                    # What is made in spite of a failure is kept only briefly.
                    self._stamps.append(Stamp.of({}, longest=0))
                    get = steps.throw(error)
                else:
                    get = steps.send(reply)
        except StopIteration as finished:
            value: T = finished.value
            return value
        except ShapeError as error:
            new.clear()
            raise _malformed(self.reader.name, str(error)) from None
        finally:
            # Even after a failure half-way, so that a second try does not spend the quota again.
            for key, (stamp, body) in new.items():
                store_stamped(self._context, key, "download", stamp, body)

    def _reply(self, get: Get, source: Source | None, new: dict[str, tuple[Stamp, bytes]]) -> Any:
        """Return what the reader is to be sent. A reply that is to be stored goes into `new`."""
        key = self._key(_request(get, source).url, get.media_type, source and source.account.key)
        stamp, body = load_stamped(self._context, key) or (None, b"")
        if not stamp or not stamp.is_fresh(self._context):
            response = self._send(get, source, stamp.conditions if stamp else {})
            if stamp and response.status == 304:
                stamp = stamp.renewed(response.headers)
            else:
                stamp, self.cached = Stamp.of(response.headers), False
                body = response.body if response.status == 200 else b"null"
            new[key] = stamp, body
        self._stamps.append(stamp)
        return body if get.media_type else json_or_none(HttpResponse(200, {}, body))

    def _send(self, get: Get, source: Source | None, conditions: dict[str, str]) -> HttpResponse:
        for _ in range(_MAX_MOVES + 1):
            url, headers, _ = _request(get, source)
            operation = Operation(
                HttpRequest(url, {**headers, **conditions}),
                partial(self._parse, get, source, bool(conditions)),
                source,
                max_bytes=MAX_PAGE_BYTES,
                bucket=source.read_bucket if source else "",
            )
            try:
                outcome = gateway.call(operation, self._context).value
            except WsearchError as error:
                # For a pause that another process met, the gateway suggests another provider.
                if source and error.code == "rate_limit":
                    raise error.replace(hint=source.limit_hint(error.retry_after)) from None
                raise
            if not isinstance(outcome, _Moved):
                return outcome
            get = get._replace(path=outcome.path)
            if source and self._public_only:  # An issue may have moved to a private repository.
                source = _without_key(source)
        message = f"{self.reader.name} keeps redirecting."
        raise WsearchError("provider", message, "Use the page's present URL.")

    def _parse(
        self, get: Get, source: Source | None, is_conditional: bool, response: HttpResponse
    ) -> Parsed[HttpResponse | _Moved]:
        name, status, data = self.reader.name, response.status, json_or_none(response)
        is_whole = status == 200 and (get.media_type or data is not None)
        if is_whole or (status == 304 and is_conditional) or (status == 404 and get.optional):
            return Parsed(response)
        from .http_errors import explanation, require_success

        url = _request(get, source).url
        if status in (200, 403) and data is None:
            explanation(url, response, self._context)  # It may be a robot check or a sign-in form.
        if status in (404, 410):
            hint = (source or Source).missing_hint
            raise MissingPageError("rejected", f"{name} has no such page (HTTP {status}).", hint)
        if not source:
            require_success(url, response, self._context)
        if not source or status == 200:
            raise _malformed(name, "it is not whole JSON")
        location = response.headers.get("location", "")
        if 300 <= status < 400 and (path := source.moved_path(location)):
            return Parsed(_Moved(path))
        raise source.refusal(response, data)

    def _key(self, *parts: object) -> str:
        settings = self._context.settings
        # A reader without a source asks the page's own host, which the address guard judges.
        permission = None if self._source else (settings.allow_private, settings.allow_ranges)
        return digest("site", permission, *parts)


def _request(get: Get, source: Source | None) -> HttpRequest:
    if source:
        return source.get(get.path, get.params, get.media_type)
    query = urlencode(present(get.params or {}))
    url = f"{get.path}?{query}" if query else get.path
    return HttpRequest(url, {"Accept": get.media_type or "application/json"})


def _without_key(source: Source) -> Source:
    return type(source)(source.account._replace(key=None))


def _malformed(name: str, problem: str) -> WsearchError:
    message = f"{name} sent a reply that makes no sense: {problem}."
    return WsearchError("provider", message, "Try again later.")
