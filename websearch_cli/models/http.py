"""HTTP messages, independent of the library that sends them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

Json = dict[str, Any]


class HttpRequest(NamedTuple):
    """A POST when it has a body, otherwise a GET."""

    url: str
    headers: Mapping[str, str]
    body: Json | None = None


class HttpResponse(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes
    sent_at: float = 0.0


class Download(NamedTuple):
    url: str
    content_type: str
    body: bytes
