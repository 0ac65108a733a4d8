"""Where GitHub serves a repository's files as they are, outside its API."""

import re

_BLOB = r"https?://(?:www\.)?github\.com/([^/?#]+/[^/?#]+)/blob/([^?#]+).*"
_RAW = r"https://raw\.githubusercontent\.com/([^/]+/[^/]+)/((?:refs/(?:heads|tags)/)?[^/]+)/.*"


def readable_url(url: str) -> str:
    """Return where the content is: for a file's page, its raw form."""
    blob = re.fullmatch(_BLOB, url)
    return f"https://raw.githubusercontent.com/{blob[1]}/{blob[2]}" if blob else url


def repository_root(url: str) -> str:
    """Return what a link that starts with "/" is relative to in a raw file, or else ""."""
    raw = re.fullmatch(_RAW, url)
    return f"https://github.com/{raw[1]}/blob/{raw[2]}/" if raw else ""
