"""Checking and comparing URLs."""

from typing import Any
from urllib.parse import quote, urlsplit

_MAX_URL = 4096


def http_url(value: Any) -> str | None:
    """The value if it is an http(s) URL, with spaces and unprintable characters escaped."""
    if not isinstance(value, str) or len(value) > _MAX_URL:
        return None
    try:
        url = value.strip().replace(" ", "%20")
        if not url.isprintable():
            url = "".join(char if char.isprintable() else quote(char) for char in url)
        parts = urlsplit(url)
        return url if parts.scheme in ("http", "https") and parts.hostname else None
    except ValueError:
        return None
