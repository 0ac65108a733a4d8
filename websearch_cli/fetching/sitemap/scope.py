"""Which URLs lie under another, and which name the same place."""

import re
from collections.abc import Iterable
from functools import cache
from urllib.parse import urlsplit

from ...urls import page_key, place_key
from .entries import IndexEntry

_FILE_NAME = r"(?i).*\.(?:s?html?|php|aspx?|mdx?|txt)"
# Files that links lead to, but that hold no text to search.
_NOT_A_PAGE = (
    r"(?i)\.(?:png|jpe?g|gif|svg|webp|ico|css|woff2?|ttf|mp[34]|webm|"
    r"zip|t?gz|bz2|xz|zst|7z|tar|jar|whl|deb|rpm|exe|msi|dmg|pkg|iso|inv)(?:[?#]|$)"
)


class Scope:
    """The pages under a folder's URL."""

    def __init__(self, url: str) -> None:
        self.url = url
        self._prefix = page_key(url).partition("?")[0]

    def holds(self, url: str) -> bool:
        page = page_key(url).partition("?")[0]
        # A server resolves dot segments, even escaped ones, and some take \ for /.
        return page.startswith(self._prefix) and not re.search(r"[/\\]\.\.[/\\;]", page)

    def select(self, entries: Iterable[IndexEntry]) -> list[IndexEntry]:
        holds = cache(self.holds)  # Most entries are places in a few pages.
        return [entry for entry in entries if holds(entry.url.partition("#")[0])]


def folder_of(url: str) -> str:
    """Return the URL as a folder or, if it names a file, the folder that holds it."""
    parts = urlsplit(url)
    path = parts.path.rpartition("/")[0] if re.fullmatch(_FILE_NAME, parts.path) else parts.path
    return f"{parts.scheme}://{parts.netloc}{path.rstrip('/')}/"


def folders_of(url: str, most: int) -> list[str]:
    """Return the URL's folder and then those nearest the root, the root last."""
    parts = urlsplit(folder_of(url))
    ends = [slash.end() for slash in re.finditer("/", parts.path)]
    ends = [*ends[:-1][: most - 1], ends[-1]]
    return [f"{parts.scheme}://{parts.netloc}{parts.path[:end]}" for end in reversed(ends)]


def with_login_of(typed: str, url: str) -> str:
    """Give the URL the user's login, which is for the typed URL's origin alone."""
    own, other = urlsplit(typed), urlsplit(url)
    is_same = (own.scheme, own.netloc.rpartition("@")[2]) == (other.scheme, other.netloc)
    return url.replace(other.netloc, own.netloc, 1) if is_same else url


def is_anchor(url: str) -> bool:
    """Return False for a page, even one that an app routes by `#/path`."""
    return url.partition("#")[2][:1] not in ("", "/", "!")


def may_be_page(url: str) -> bool:
    return not re.search(_NOT_A_PAGE, url)


def pages_of(entries: Iterable[IndexEntry]) -> list[IndexEntry]:
    """Return each page once, with its first title. An anchor stands in for an unlisted page."""
    pages: dict[tuple[str, str], IndexEntry] = {}
    anchors: dict[str, IndexEntry] = {}
    for entry in entries:
        if is_anchor(entry.url):
            anchors.setdefault(entry.url.partition("#")[0], entry)
        elif not (first := pages.setdefault(key := place_key(entry.url), entry)).title:
            pages[key] = first._replace(title=entry.title)
    for page, entry in anchors.items():
        pages.setdefault(place_key(page), IndexEntry(page) if entry.name else entry)
    return list(pages.values())
