"""Resolving the targets of links."""

from urllib.parse import urljoin

from ...urls import http_url


def absolute_url(base: str, href: str | None) -> str | None:
    """The http(s) URL that `href` leads to from `base`, if it leads to one."""
    href = (href or "").strip()
    try:
        return http_url(href if href.startswith(("https://", "http://")) else urljoin(base, href))
    except ValueError:
        return None
