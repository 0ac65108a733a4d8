"""A URL's content, through the cache.

A URL has a small record, with its stamp, and an entry for each form that was made of its reply,
such as its document or its links. So a hit parses nothing, and a 304 rewrites only the record.
"""

import json
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, NamedTuple, TypeVar
from urllib.parse import urldefrag

from ..errors import WsearchError
from ..gateway.context import CallContext
from ..gateway.operation import digest
from ..models.http import Download
from ..models.responses import Notice
from ..urls import without_login
from .errors import MissingPageError, RefusedError, SignInError
from .freshness import Stamp, load_stamped, store_stamped
from .reply import MAX_PAGE_BYTES, MayFollow, Reply, require_followed
from .safe_urls import shown_url

T = TypeVar("T")

# A page with one of these warnings may come out whole the next time.
_PASSING_FAULTS = ("still_loading", "requests_failed")


class Form(NamedTuple, Generic[T]):
    """One way to parse a reply and to cache the result. If `make` raises, nothing is stored."""

    name: str
    make: Callable[[Download], T]
    dumps: Callable[[T], bytes]
    # Raises ValueError for bytes of another version.
    loads: Callable[[bytes], T]
    # Whether the reply holds more than this value, and so is kept too. An HTML page always is.
    is_partial: Callable[[T], bool] = lambda _: False


def json_form(name: str, make: Callable[[Download], Any]) -> Form[Any]:
    return Form(name, make, lambda value: json.dumps(value).encode(), json.loads)


class _Record(NamedTuple):
    final_url: str
    content_type: str
    link_header: str
    # Tells the entries that were made of this reply from those of a different one.
    version: str
    notices: list[Notice]


class CachedPage:
    """After a `read`, `final_url`, `fetched_at`, `cached` and `notices` describe the reply.

    `via` is `http`, `browser` or the name of a provider.
    """

    def __init__(
        self,
        url: str,
        via: str = "http",
        *,
        max_bytes: int = MAX_PAGE_BYTES,
        may_follow: MayFollow | None = None,
    ) -> None:
        self.url, self.via, self.cached = url, via, True
        self._max_bytes, self._may_follow = max_bytes, may_follow
        self.stamp = Stamp(0.0, 0.0, {})
        self._record = _Record(without_login(url), "", "", "", [])
        self._download: Download | None = None

    @property
    def final_url(self) -> str:
        url = self._record.final_url
        return url if self.via == "browser" else urldefrag(url).url  # An app may route by it.

    @property
    def fetched_at(self) -> str:
        return self.stamp.iso_time

    @property
    def notices(self) -> list[Notice]:
        return self._record.notices

    def read(self, form: Form[T], context: CallContext) -> T:
        """Return the form of the page as it is now, asking the site only if the copy is stale."""
        stored = None
        if found := load_stamped(context, self._key(context, "record")):
            self.stamp, record = found[0], _Record(*json.loads(found[1]))
            self._record = record._replace(notices=[Notice(*each) for each in record.notices])
            # A reply that was kept for its links may be a stand-in, so ask the site again.
            with suppress(WsearchError):
                stored = self.read_stored(form, context)
        if stored is not None and self.stamp.is_fresh(context):
            if self._may_follow and self.final_url != self.url:
                require_followed(self.final_url, self._may_follow)
            return stored
        try:
            reply = self._request(context, {} if stored is None else self.stamp.conditions)
            if stored is None or not reply.is_unchanged:
                return self._read_new(reply, form, context)
        except (MissingPageError, SignInError):
            # After `no_cache` has shown that the page is gone, its copy must not come back.
            if context.no_cache and context.settings.page_ttl:
                context.cache.delete(self._key(context, "record"))
            raise
        self.stamp = self.stamp.renewed(reply.headers, reply.redirect_lifetime)
        self._store_record(context)
        return stored

    def read_if_exists(self, form: Form[T], context: CallContext) -> T | None:
        """Like `read`, but return None if the site has no such file, and remember that."""
        key = self._key(context, "absent")
        if (absent := load_stamped(context, key)) and absent[0].is_fresh(context):
            return None
        if context.no_cache and context.settings.page_ttl:
            context.cache.delete(key)
        try:
            return self.read(form, context)
        except WsearchError as error:
            if error.code != "rejected" or isinstance(error, RefusedError):
                raise
        self.cached = False
        store_stamped(context, key, "download", Stamp.of({}), b"")
        return None

    def read_stored(self, form: Form[T], context: CallContext) -> T | None:
        """Return a form of the reply that was last read, with no request. None if it is gone."""
        if data := self._load(context, form.name):
            with suppress(ValueError):
                return form.loads(data)
        if not self._download and (data := self._load(context, "reply")):
            url, content_type, link_header, *_ = self._record
            self._download = Download(url, content_type, zlib.decompress(data), link_header)
        if not self._download:
            return None
        value = form.make(self._download)
        self._store(context, form.name, form.dumps(value))
        return value

    def _request(self, context: CallContext, conditions: dict[str, str]) -> Reply:
        if self.via == "http":
            from .download import request_page

            by_url = {self._record.final_url: conditions}
            return request_page(self.url, context, self._max_bytes, by_url, self._may_follow)
        if self.via == "browser":
            from .browser import render

            return render(self.url, context)
        from .via import read_via

        return read_via(self.via, self.url, context)

    def _read_new(self, reply: Reply, form: Form[T], context: CallContext) -> T:
        page = self._download = reply.page._replace(url=without_login(reply.page.url))
        self.cached, self.stamp = False, Stamp.of(reply.headers, reply.redirect_lifetime)
        final_url = shown_url(context, page.url)
        version = digest(final_url, page.content_type, len(page.body), zlib.crc32(page.body))
        self._record = _Record(
            final_url, page.content_type, page.link_header, version, list(reply.notices)
        )
        value = form.make(page)
        self._store(context, form.name, form.dumps(value))
        if "html" in page.content_type.lower() or form.is_partial(value):
            self._store(context, "reply", zlib.compress(page.body, 1))
        self._store_record(context)
        return value

    def _key(self, context: CallContext, name: str) -> str:
        # The key holds the permissions, or the cache would be a way around the address guard.
        settings = context.settings
        return digest(name, self.via, self.url, settings.allow_private, settings.allow_ranges)

    def _load(self, context: CallContext, name: str) -> bytes | None:
        _, data = load_stamped(context, self._key(context, name)) or (None, b"")
        version, _, body = data.partition(b"\n")
        return body if version.decode() == self._record.version else None

    def _store(self, context: CallContext, name: str, body: bytes) -> None:
        self._put(context, name, "download", f"{self._record.version}\n".encode() + body)

    def _store_record(self, context: CallContext) -> None:
        self._put(context, "record", "page", json.dumps(self._record).encode())

    def _put(self, context: CallContext, name: str, kind: str, data: bytes) -> None:
        if not any(notice.code in _PASSING_FAULTS for notice in self.notices):
            store_stamped(context, self._key(context, name), kind, self.stamp, data)
