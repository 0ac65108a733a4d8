"""Site readers: pages that are read through their site's API instead of as HTML. No I/O."""

import re
from importlib import import_module
from urllib.parse import urlsplit

from ..providers.stackoverflow import HOSTS as STACK_EXCHANGE_HOSTS
from .base import Reader

# Each module's hosts. A module is imported only when a URL on one of them is read.
SITES = {
    "github": r"(?:www\.|gist\.)?github\.com",
    "stackexchange": STACK_EXCHANGE_HOSTS,
    "hackernews": r"news\.ycombinator\.com",
    "reddit": r"(?:[a-z-]+\.)?reddit\.com|redd\.it",
}


def find_reader(url: str) -> Reader | None:
    """Return the reader for a URL, or None if the page has to be downloaded."""
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or parts.port not in (None, 80, 443):
            return None
    except ValueError:
        return None
    for module, hosts in SITES.items():
        if re.fullmatch(hosts, parts.hostname or ""):
            reader: Reader | None = import_module(f"{__name__}.{module}").reader(parts)
            return reader
    return None
