"""Finding what a site offers for the pages under a URL: its indexes, and the page's own links."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from ...errors import WsearchError
from ...urls import page_key, without_login
from ..errors import RefusedError
from .entries import IndexEntry, SiteIndex, merged
from .files import IndexFiles, Parser
from .generators import PARSERS, with_folder_addresses, with_module_addresses
from .parsers import parse_llms_txt, parse_sitemap
from .scope import Scope, folder_of, folders_of, is_anchor, with_login_of

# How many of the folders between a page and the site's root are searched for indexes.
MAX_FOLDERS = 6
_PARSERS: dict[str, Parser] = {**PARSERS, "llms.txt": parse_llms_txt, "sitemap.xml": parse_sitemap}
_ROOT_SITEMAPS = ("sitemap.xml", "sitemap_index.xml", "sitemap-index.xml", "sitemap.xml.gz")
# What is looked for in a folder when the page does not show its generator.
_USUAL_FILES = ("objects.inv", "searchindex.js", "search/search_index.json", "search.json")


class Site(NamedTuple):
    # Where the URL's redirects end.
    url: str
    scope: Scope
    # The indexes' entries under the scope, and any others that its own llms.txt names.
    listed: SiteIndex
    # Only a documentation generator lists every page. Sitemaps and llms.txt often leave some out.
    is_whole: bool
    # The page's own links under the scope.
    links: list[IndexEntry]
    # All that the indexes or, without any, the links name.
    seen: Sequence[IndexEntry]
    # Why the page was not read. A folder need not have a page of its own.
    failure: WsearchError | None


def parser_for(url: str) -> Parser | None:
    """Return the parser of the index that the URL names, if it names one."""
    path = urlsplit(url).path
    if path.endswith((".xml", ".xml.gz")):
        return parse_sitemap
    return next((parse for name, parse in _PARSERS.items() if path.endswith(f"/{name}")), None)


def discover(url: str, files: IndexFiles, *, narrow: bool = False) -> Site:
    """With `narrow`, a redirect never widens the scope, and one into a manual narrows it."""
    asked = without_login(url)
    failure, final_url, page = None, asked, SiteIndex()
    try:
        final_url, page = files.page(url)
    except WsearchError as error:
        # `config` says that the HTML parser is missing, which an index does not need.
        is_fatal = error.code not in ("rejected", "unreadable", "config")
        if is_fatal and not isinstance(error, RefusedError):
            raise
        failure = error
    scope = Scope(_moved_folder(asked, final_url))
    if narrow and scope.holds(asked) and not Scope(folder_of(asked)).holds(scope.url):
        message = f"The URL leads to {final_url}, which is not under it."
        failure = WsearchError("rejected", message, "Check the URL, or search within that one.")
        scope, final_url, page = Scope(folder_of(asked)), asked, SiteIndex()
    links = [link for link in page.entries if not _is_place_in(link.url, final_url)]
    folders = folders_of(with_login_of(url, final_url), MAX_FOLDERS)

    found: list[SiteIndex] = []
    seen: list[IndexEntry] = []
    for root, names in _places_to_look(url, final_url, page, folders):
        curated, generated = read_indexes(files, root, names, links)
        seen += curated.entries + generated.entries
        # The folder's own llms.txt may send its readers to any host.
        found.append(curated if scope.holds(root) else _under(scope, curated))
        found.append(own := _under(scope, generated))
        # Some inventories hold API names but no pages.
        if any("#" not in entry.url for entry in own.entries):
            if narrow and scope.holds(root):
                scope = Scope(without_login(root))
            if Scope(root).holds(scope.url):
                index = merged(found)
                return Site(final_url, scope, index, True, scope.select(links), seen, failure)
    found += _sitemaps(files, folders, scope, seen)
    index = merged(found)._replace(has_text=False)
    return Site(final_url, scope, index, False, scope.select(links), seen or links, failure)


def _places_to_look(
    typed: str, url: str, page: SiteIndex, folders: Sequence[str]
) -> Iterator[tuple[str, Sequence[str]]]:
    """Yield folders with the names of the indexes that may be in each, the likeliest first."""
    if announced := announced_in(url, page):
        yield with_login_of(typed, announced[0]), announced[1]
    # Javadoc's folders have no page that could show the generator.
    names = _USUAL_FILES if page.entries else (*_USUAL_FILES, "package-search-index.js")
    for folder in folders:
        yield folder, names


def announced_in(url: str, page: SiteIndex) -> tuple[str, Sequence[str]] | None:
    """Return the folder and the names of the indexes of the page's generator, if it shows."""
    root, *names = page.announced or ("",)
    return (root, names) if names and Scope(root).holds(url) else None


def read_indexes(
    files: IndexFiles, root: str, names: Sequence[str], links: Sequence[IndexEntry]
) -> tuple[SiteIndex, SiteIndex]:
    """Return the folder's llms.txt, and its other indexes as one."""
    curated, *others = files.probe([(root + name, _PARSERS[name]) for name in ("llms.txt", *names)])
    generated = with_module_addresses(merged(others), without_login(root))
    return curated, with_folder_addresses(generated, links)


def _sitemaps(
    files: IndexFiles, folders: Sequence[str], scope: Scope, seen: list[IndexEntry]
) -> Iterator[SiteIndex]:
    """Yield the sitemaps' entries under the scope, until one covers it. `seen` gets all."""
    *subfolders, root = folders
    is_covered = False
    nearer = [f"{folder}sitemap.xml" for folder in subfolders]
    for url in nearer + [root + name for name in ("robots.txt", *_ROOT_SITEMAPS)]:
        is_robots = url.endswith("/robots.txt")
        if is_robots:
            listed = files.follow(files.sitemaps_in_robots(root), parse_sitemap)
        else:
            [listed] = files.probe([(url, parse_sitemap)])
        seen += listed.entries
        yield (own := _under(_canonical_scope(scope, listed.entries), listed))
        is_covered = is_covered or (bool(own.entries) and Scope(urljoin(url, ".")).holds(scope.url))
        # robots.txt may name only a sitemap of news or images, so the usual one is read too.
        if is_covered and not is_robots:
            return


def _under(scope: Scope, index: SiteIndex) -> SiteIndex:
    return index._replace(entries=tuple(scope.select(index.entries)))


def _moved_folder(asked: str, final: str) -> str:
    """Return the folder whose pages are wanted. A redirect moves it only by leaving it."""
    moved = urljoin(final, urlsplit(folder_of(asked)).path)
    if Scope(moved).holds(final):
        return moved
    return folder_of(final) if _name(asked) == _name(final) else urljoin(final, ".")


def _name(url: str) -> str:
    return urlsplit(url).path.rstrip("/").rpartition("/")[2]


def _canonical_scope(scope: Scope, listed: Sequence[IndexEntry]) -> Scope:
    """A mirror's sitemap names the main host throughout, so move the scope to that host."""
    site = Scope(urljoin(scope.url, "/"))
    if not listed or any(site.holds(entry.url) for entry in listed):
        return scope
    return Scope(urljoin(listed[0].url, urlsplit(scope.url).path))


def _is_place_in(url: str, page: str) -> bool:
    is_route = bool(url.partition("#")[2]) and not is_anchor(url)
    return not is_route and page_key(url) == page_key(page)
