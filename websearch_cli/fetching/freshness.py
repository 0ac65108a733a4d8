"""HTTP's caching rules: how long a stored reply is reused, and how it is then revalidated."""

import json
import re
import time
import zlib
from collections.abc import Mapping
from contextlib import suppress
from math import inf
from typing import NamedTuple

from ..gateway.context import CallContext

# Whatever the headers say, so that an outline, a section and an offset come from the same text.
LEAST_LIFETIME = 300.0
DEFAULT_LIFETIME = 3600.0
# How long an entry stays past its lifetime, if the site can confirm it with a 304.
_KEPT_TO_REVALIDATE = 7 * 86400.0
_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
_KEPT_HEADERS = ("cache-control", "expires", *_CONDITIONS)


class Stamp(NamedTuple):
    """When a reply was downloaded or last found unchanged, and what it says about reuse."""

    fetched_at: float
    lifetime: float
    headers: Mapping[str, str]

    @classmethod
    def of(cls, headers: Mapping[str, str], longest: float = inf) -> "Stamp":
        """Stamp a reply that has just arrived."""
        kept = {name: headers[name] for name in _KEPT_HEADERS if name in headers}
        return cls(time.time(), max(min(lifetime(headers), longest), LEAST_LIFETIME), kept)

    def renewed(self, headers: Mapping[str, str], longest: float = inf) -> "Stamp":
        """Return the stamp after a 304 with these headers."""
        return Stamp.of({**self.headers, **headers}, longest)

    def is_fresh(self, context: CallContext) -> bool:
        return time.time() - self.fetched_at < min(self.lifetime, context.settings.page_ttl)

    @property
    def conditions(self) -> dict[str, str]:
        """The request headers that ask for the reply only if it has changed."""
        if "no-store" in self.headers.get("cache-control", "").lower():
            return {}
        return {
            ask: self.headers[name] for name, ask in _CONDITIONS.items() if name in self.headers
        }

    @property
    def iso_time(self) -> str:
        return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(self.fetched_at))


def lifetime(headers: Mapping[str, str], default: float = DEFAULT_LIFETIME) -> float:
    """Return for how many more seconds the headers allow a reply to be reused."""
    directives = headers.get("cache-control", "").lower()
    # With a value, no-cache is only about the headers that it names.
    if re.search(r"\bno-store|\bno-cache(?!=)", directives):
        return 0.0
    age = re.match(r"[0-9]{1,10}", headers.get("age", ""))
    spent = int(age[0]) if age else 0
    if max_age := re.search(r'(?<![\w-])max-age\s*=\s*"?([0-9]{0,10})', directives):
        return int(max_age[1] or 0) - spent
    if "expires" in headers:
        # Measured from the server's own date, as its clock may differ from ours.
        sent = _unix_time(headers.get("date", "")) or time.time()
        return _unix_time(headers["expires"]) - sent - spent
    return default


def _unix_time(http_date: str) -> float:
    """An invalid date, such as `0`, is long past."""
    from email.utils import mktime_tz, parsedate_tz

    with suppress(ValueError, OverflowError):
        if parsed := parsedate_tz(http_date):
            return mktime_tz(parsed)
    return 0.0


def load_stamped(context: CallContext, key: str) -> tuple[Stamp, bytes] | None:
    """Return what `store_stamped` kept, fresh or not, unless the cache is off."""
    if context.no_cache or not context.settings.page_ttl:
        return None
    if entry := context.cache.get(key, inf):
        head, _, body = entry.body.partition(b"\n")
        with suppress(ValueError, TypeError):  # A damaged entry is only a miss.
            seconds, headers, checksum = json.loads(head)
            if checksum == zlib.crc32(body):
                return Stamp(entry.stored, float(seconds), dict(headers)), body
    return None


def store_stamped(context: CallContext, key: str, kind: str, stamp: Stamp, body: bytes) -> None:
    """Keep the body while it is of use. Of the kinds, `cache info` counts `page`."""
    if seconds := min(stamp.lifetime, context.settings.page_ttl):
        head = json.dumps([stamp.lifetime, stamp.headers, zlib.crc32(body)]).encode()
        context.cache.put(
            key,
            kind,
            head + b"\n" + body,
            ttl=seconds + _KEPT_TO_REVALIDATE if stamp.conditions else seconds,
            max_bytes=int(context.settings.cache_max_mb * 2**20),
            age=time.time() - stamp.fetched_at,
        )
