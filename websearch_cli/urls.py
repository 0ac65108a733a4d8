"""Checking and comparing URLs."""

import re
from collections.abc import Sequence
from urllib.parse import quote, urlsplit

_MAX_URL = 4096


def http_url(value: object) -> str | None:
    """Return the value if it is an http(s) URL, with spaces and unprintable characters escaped."""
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


def without_login(url: str) -> str:
    """Remove the user name and password from a URL."""
    return re.sub(r"^(\w+://)[^/?#]*@", r"\1", url) if "@" in url else url


def with_scheme(typed: str) -> str:
    """Add https:// to an address typed without a scheme, as a browser does."""
    bare_host = re.match(r"(?:[\w-]++\.)++[\w-]++(?::\d+)?(?:[/?#]|$)", typed.strip()[:300])
    return f"https://{typed.strip()}" if bare_host else typed


def on_site(host: str, domains: Sequence[str]) -> bool:
    """Return True if the host is one of the domains or a subdomain of one."""
    return any(f".{_ascii(host)}".endswith(f".{_ascii(domain)}") for domain in domains)


def _ascii(host: str) -> str:
    try:
        return host if host.isascii() else host.encode("idna").decode()
    except UnicodeError:
        return host
