"""Site readers: pages that are read through their site's API instead of as HTML. No I/O.

A reader is a module with `reader(url: SplitResult) -> SiteReader | None`, and a line here.
It is imported only when one of its pages is read.
"""

import re
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

from ..models.http import Download

if TYPE_CHECKING:
    from .base import SiteReader


class Site(NamedTuple):
    module: str
    hosts: str = "(?!)"
    # For software that runs on any host: what the start of its pages holds.
    marker: bytes = b""


SITES = (
    Site("github", r"(?:www\.|gist\.)?github\.com|raw\.githubusercontent\.com"),
    Site(
        "stackexchange", r"(?:.*\.)?(?:stack\w+|mathoverflow|superuser|serverfault|askubuntu)\.\w+"
    ),
    Site("hackernews", r"news\.ycombinator\.com"),
    Site("reddit", r"(?:[a-z-]+\.)?reddit\.com|redd\.it"),
    Site("discourse", marker=rb"[dD]iscourse"),
)


def find_reader(url: str) -> "SiteReader | None":
    """Return the reader for a URL on a known host, or None if the page has to be downloaded."""
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or parts.port not in (None, 80, 443):
            return None
    except ValueError:
        return None
    site = next((site for site in SITES if re.fullmatch(site.hosts, parts.hostname or "")), None)
    return reader_of(site.module, url) if site else None


def recognize(page: Download) -> str:
    """Return the module that can give more of a downloaded page than its reply has, or else ""."""
    # A Markdown version has no markup to know the software by, so its URL alone decides.
    is_markdown, start = "markdown" in page.content_type, page.body[:65536]
    marked = (s.module for s in SITES if s.marker and (is_markdown or re.search(s.marker, start)))
    return next((module for module in marked if reader_of(module, page.url)), "")


def reader_of(module: str, url: str) -> "SiteReader | None":
    reader: SiteReader | None = import_module(f"{__name__}.{module}").reader(urlsplit(url))
    return reader
