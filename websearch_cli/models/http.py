"""HTTP messages, independent of the library that sends them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..urls import without_login

# A JSON object from or for a remote service, which may hold anything.
Json = dict[str, Any]


class HttpRequest(NamedTuple):
    """A POST when it has a body, otherwise a GET."""

    url: str
    headers: Mapping[str, str]
    body: Json | None = None

    def __repr__(self) -> str:
        """Leave out what may hold a key: header values, the body and the URL's login."""
        return f"HttpRequest({without_login(self.url)!r}, headers={list(self.headers)})"


class HttpResponse(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes
    # When the request left, as Unix time.
    sent_at: float = 0.0


class Download(NamedTuple):
    url: str
    content_type: str
    body: bytes
    # The reply's `Link` header.
    link_header: str = ""
    # What a link that starts with "/" is relative to, if not the host: a repository's top folder.
    root_url: str = ""
