"""Suggesting the pages that a wrong URL may have meant."""

from contextlib import suppress
from functools import partial
from itertools import count
from urllib.parse import urldefrag, urljoin, urlsplit

from ...errors import Suggestion, WsearchError
from ...gateway.context import CallContext
from ...net.threads import BackgroundTask
from ..safe_urls import shown_url
from .discovery import announced_in, read_indexes
from .entries import IndexEntry, SiteIndex
from .files import IndexFiles
from .parsers import parse_llms_txt, parse_sitemap
from .paths import closest_paths
from .robots import Robots
from .scope import Scope, may_be_page, pages_of, with_login_of

MAX_SECONDS = 3.0
MAX_REQUESTS = 15
# The share of the time that downloads may take. The rest is for comparing paths.
_FOR_DOWNLOADS = 0.8
_MAX_FOLDERS = 3
_USUAL_FILES = ("objects.inv", "search/search_index.json", "sitemap.xml")


def suggest_pages(url: str, context: CallContext) -> list[Suggestion]:
    """Return up to five pages of the URL's site, the likeliest first. A failure gives none."""
    deadline = context.deadline.within(MAX_SECONDS)
    reading = context.with_own_notices().with_deadline(deadline.share(_FOR_DOWNLOADS))
    with suppress(WsearchError, TimeoutError):
        return BackgroundTask(partial(_suggest, urldefrag(url).url, reading)).result(deadline)
    return []


def _suggest(url: str, context: CallContext) -> list[Suggestion]:
    site, wrong = Scope(urljoin(url, "/")), urlsplit(url).path
    pages = {
        urlsplit(page.url).path: page
        for page in reversed(pages_of(site.select(_known_pages(url, site, context))))
        if may_be_page(page.url)
    }
    pages.pop(wrong, None)  # A stale index may list it.
    titles = [page.title for page in pages.values()]
    best = (pages[path] for path in closest_paths(wrong, list(pages), titles=titles))
    return [Suggestion(shown_url(context, page.url.partition("#")[0]), page.title) for page in best]


def _known_pages(url: str, site: Scope, context: CallContext) -> list[IndexEntry]:
    """Return what the site's indexes list, and the links of the folders nearest the URL."""
    robots, requests = Robots(context), count(2)  # The first is for robots.txt.

    def may_request(target: str) -> bool:
        return site.holds(target) and robots.allows(target) and next(requests) <= MAX_REQUESTS

    def read_folder(folder: str) -> tuple[str, SiteIndex] | None:
        with suppress(WsearchError):
            return files.page(folder, may_request) if may_request(folder) else None
        return None

    files = IndexFiles(context, robots, urlsplit(url).path.lower().split("/")[1:-1], may_request)
    folders = _folders_above(url)
    tasks = [BackgroundTask(partial(read_folder, folder)) for folder in folders]
    at_root = [(site.url + "llms.txt", parse_llms_txt), (site.url + "sitemap.xml", parse_sitemap)]
    indexes = files.probe(at_root)
    pages = list(filter(None, (task.result() for task in tasks)))
    links = [link for _, page in pages for link in page.entries]
    for root, names in filter(None, (announced_in(*page) for page in pages)):
        # The index of words is large, and names no other pages than the inventory.
        small = [name for name in names if name != "searchindex.js"]
        indexes += read_indexes(files, with_login_of(url, root), small, links)
    indexes.append(files.follow(robots.sitemaps(url), parse_sitemap))
    # An index that lists no neighbour of the URL may be that of another part of the site.
    for folder in reversed(folders):
        nearby = Scope(folder)
        if not any(nearby.holds(entry.url) for index in indexes for entry in index.entries):
            indexes += read_indexes(files, folder, _USUAL_FILES, links)
    return [*(entry for index in indexes for entry in index.entries), *links]


def _folders_above(url: str) -> list[str]:
    """Return the folders that lead to the URL, the nearest first."""
    parts = urlsplit(url)
    segments = parts.path.removesuffix("index.html").rstrip("/").split("/")[:-1] or [""]
    paths = ("/".join(segments[:length]) for length in range(len(segments), 0, -1))
    return [f"{parts.scheme}://{parts.netloc}{path}/" for path in paths][:_MAX_FOLDERS]
