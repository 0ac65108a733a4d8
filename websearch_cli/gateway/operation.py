"""An outbound call described as data, and what comes of it."""

import json
from collections.abc import Callable
from hashlib import blake2b
from typing import Generic, NamedTuple, TypeVar

from ..models.http import HttpRequest, HttpResponse
from ..providers.base import Provider
from ..providers.registry import account_name
from ..urls import host_of

T = TypeVar("T")

MAX_REPLY_BYTES = 10 * 1024 * 1024


def digest(*parts: object) -> str:
    """Return a key for the cache or a queue, from which the parts cannot be read back."""
    return blake2b(json.dumps(parts).encode(), digest_size=16).hexdigest()


class Parsed(NamedTuple, Generic[T]):
    value: T
    # What the reply says that it cost. None keeps the operation's `max_cost`.
    cost: float | None = None


class Operation(NamedTuple, Generic[T]):
    request: HttpRequest
    # Reads a reply of any status, or raises the WsearchError that it stands for.
    parse: Callable[[HttpResponse], Parsed[T]]
    # None for a page: its address is guarded, it is paced by host, and it costs nothing.
    provider: Provider | None = None
    max_cost: float = 0.0
    # How long a reply may be reused. Only its body is kept, and it is parsed as a 200.
    cache_ttl: float = 0.0
    max_bytes: int = MAX_REPLY_BYTES
    # Names a limit that the service counts apart from its others, as GitHub does for search.
    bucket: str = ""
    # The page that a provider is asked to read. It must be public and hold no secret.
    page_url: str | None = None
    # Replaces the HTTP sender, for a browser. It must guard its own connections.
    send: Callable[[], HttpResponse] | None = None

    @property
    def name(self) -> str:
        """The provider's name, or the page's host."""
        if self.provider:
            return self.provider.name
        return host_of(self.request.url)

    @property
    def cache_key(self) -> str:
        parts = [self.name, self.request.url, self.request.body]
        return digest(*parts, *(self.provider.cache_scope(self.request) if self.provider else ()))

    @property
    def queue_key(self) -> str:
        if not self.provider:
            return digest("host", self.name)
        account = self.provider.account
        bucket = [self.bucket] if self.bucket else []
        return digest(account_name(self.name), account.base_url, account.key, *bucket)


class Outcome(NamedTuple, Generic[T]):
    value: T
    body: bytes
    cached: bool
