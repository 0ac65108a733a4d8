"""Listing a site's pages under a URL, from its index files or else from the page's own links."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from urllib.parse import urldefrag, urljoin, urlsplit

from ...errors import WsearchError
from ...gateway.context import CallContext
from ...models.responses import Notice, SiteLink
from ...text import plural
from ...urls import page_key, without_login
from ..errors import RefusedError
from . import parsers as indexes
from .entries import IndexEntry
from .files import IndexFiles, Parser

# How many of the folders between a page and the site's root are searched for indexes.
MAX_FOLDERS = 6
_FILE_NAME = r"(?i).*\.(?:s?html?|php|aspx?|mdx?|txt)"
_ROOT_SITEMAPS = ("sitemap.xml", "sitemap_index.xml", "sitemap-index.xml", "sitemap.xml.gz")
_DOCS_INDEXES: dict[str, Parser] = {
    "llms.txt": indexes.parse_llms_txt,
    "search/search_index.json": indexes.parse_mkdocs_index,
    "objects.inv": indexes.parse_inventory,
}


class SiteMap(NamedTuple):
    links: list[SiteLink]
    cached: bool
    notices: list[Notice]
    final_url: str


def map_site(url: str, query: str | None, context: CallContext) -> SiteMap:
    """Return the pages under the URL or, with a query, the pages and anchors that match it."""
    url, query = urldefrag(url).url, (query or "").strip()
    files = IndexFiles(context, re.findall(r"\w{3,}", f"{urlsplit(url).path} {query}".lower()))
    entries, final_url, notices = _named_index(url, files), without_login(url), list[Notice]()
    if not entries:
        entries, final_url, notices = _discover(url, files)
    entries = _rank(entries, query, notices) if query and entries else _pages_only(entries)
    return SiteMap(_distinct(entries), files.cached, files.notices() + notices, final_url)


def _named_index(url: str, files: IndexFiles) -> list[IndexEntry]:
    """Return the entries of the file, if the URL is that of an index."""
    path = urlsplit(url).path
    parsers = [parse for name, parse in _DOCS_INDEXES.items() if path.endswith(f"/{name}")]
    if path.endswith((".xml", ".xml.gz")):
        parsers.append(indexes.parse_sitemap)
    return files.probe([(url, parsers[0])])[0] if parsers else []


def _discover(url: str, files: IndexFiles) -> tuple[list[IndexEntry], str, list[Notice]]:
    failure, final_url, own_links = None, without_login(url), list[IndexEntry]()
    try:
        final_url, page = files.page(url)
        own_links = list(page.entries)
    except WsearchError as error:
        if error.code not in ("rejected", "unreadable") and not isinstance(error, RefusedError):
            raise
        failure = error  # A folder need not have a page of its own.
    scope = _scope(without_login(url), final_url)
    # The user's login, if the URL has one, is for this host alone.
    same_origin = urljoin(without_login(url), "/") == urljoin(final_url, "/")
    folders = _folders(urljoin(url, urlsplit(final_url).path) if same_origin else final_url)
    entries, elsewhere, is_whole = _from_indexes(files, folders, scope)
    own_links = [link for link in own_links if not _is_anchor_of(link.url, final_url)]
    if entries:
        return entries + ([] if is_whole else _under(own_links, scope)), final_url, []
    if failure:
        raise failure
    entries = _under(own_links, scope)
    message = f"No index lists pages under {scope}, so these are only the page's own links."
    if not entries:
        message = f"Neither an index nor the page's own links name a page under {scope}"
        others = len(_pages_only(elsewhere or _under(own_links, urljoin(scope, "/"))))
        wider = f". {plural(others, 'page')} of the site may be found by mapping a shorter URL."
        message += wider if others else ". If scripts build the page, try --render without --map."
    return entries, final_url, [Notice("no_index", message + files.refusals())]


def _from_indexes(
    files: IndexFiles, folders: Sequence[str], scope: str
) -> tuple[list[IndexEntry], list[IndexEntry], bool]:
    """Return the entries under the scope, all that were seen, and whether no page can be missing.

    Only a documentation generator's index is whole. Sitemaps and llms.txt often leave pages out.
    """
    entries: list[IndexEntry] = []
    seen: list[IndexEntry] = []
    for folder in folders:
        curated, mkdocs, inventory = files.probe(
            [(folder + name, parse) for name, parse in _DOCS_INDEXES.items()]
        )
        seen += curated + mkdocs + inventory
        generated = _under(mkdocs + inventory, scope)
        # The folder's own llms.txt may send its readers to any host.
        entries += (curated if _is_under(folder, scope) else _under(curated, scope)) + generated
        # llms.txt is a selection, and some inventories hold API names but no pages.
        if _is_under(scope, folder) and any("#" not in entry.url for entry in generated):
            return entries, [], True
    *subfolders, root = folders
    guesses: list[tuple[str, Parser]] = [
        *((folder + "sitemap.xml", indexes.parse_sitemap) for folder in subfolders),
        (root + "robots.txt", indexes.parse_robots),
        *((root + name, indexes.parse_sitemap) for name in _ROOT_SITEMAPS),
    ]
    is_covered = False
    for url, parse in guesses:
        listed = [] if files.has_seen(url) else files.probe([(url, parse)])[0]
        seen += listed
        entries += (own := _under(listed, _canonical_scope(scope, listed)))
        is_covered = is_covered or (bool(own) and _is_under(scope, urljoin(url, ".")))
        # robots.txt may name only a sitemap of news or images, so the usual one is read too.
        if is_covered and parse is not indexes.parse_robots:
            break
    return entries, seen, False


def _scope(asked: str, final: str) -> str:
    """Return the folder whose pages are wanted. A redirect moves it only by leaving it."""
    moved = urljoin(final, urlsplit(_folder(asked)).path)
    if _is_under(final, moved):
        return moved
    return _folder(final) if _name(asked) == _name(final) else urljoin(final, ".")


def _name(url: str) -> str:
    return urlsplit(url).path.rstrip("/").rpartition("/")[2]


def _folder(url: str) -> str:
    """Return the URL as a folder or, if it names a file, the folder that holds it."""
    parts = urlsplit(url)
    path = parts.path.rpartition("/")[0] if re.fullmatch(_FILE_NAME, parts.path) else parts.path
    return f"{parts.scheme}://{parts.netloc}{path.rstrip('/')}/"


def _folders(url: str) -> list[str]:
    """Return the URL's folder and those above it, the root last."""
    parts = urlsplit(_folder(url))
    ends = [slash.end() for slash in re.finditer("/", parts.path)]
    ends = [*ends[:-1][: MAX_FOLDERS - 1], ends[-1]]
    return [f"{parts.scheme}://{parts.netloc}{parts.path[:end]}" for end in reversed(ends)]


def _identity(url: str) -> str:
    return f"{page_key(url)}#{url.partition('#')[2]}"


def _is_under(url: str, scope: str) -> bool:
    return _identity(url).startswith(_identity(scope).removesuffix("?#"))


def _under(entries: Iterable[IndexEntry], scope: str) -> list[IndexEntry]:
    prefix = _identity(scope).removesuffix("?#")
    return [entry for entry in entries if _identity(entry.url).startswith(prefix)]


def _canonical_scope(scope: str, listed: Sequence[IndexEntry]) -> str:
    """A mirror's sitemap names the main host throughout, so move the scope to that host."""
    if not listed or _under(listed, urljoin(scope, "/")):
        return scope
    return urljoin(listed[0].url, urlsplit(scope).path)


def _is_anchor(url: str) -> bool:
    """Return False for a page, even one that an app routes by `#/path`."""
    return url.partition("#")[2][:1] not in ("", "/", "!")


def _is_anchor_of(url: str, page: str) -> bool:
    return _identity(url.partition("#")[0] if _is_anchor(url) else url) == _identity(page)


def _pages_only(entries: Sequence[IndexEntry]) -> list[IndexEntry]:
    """Replace each anchor with its page, unless that is listed itself."""
    pages = {_identity(entry.url) for entry in entries if not _is_anchor(entry.url)}
    kept = []
    for entry in entries:
        if not _is_anchor(entry.url):
            kept.append(entry)
        elif _identity(page := entry.url.partition("#")[0]) not in pages:
            kept.append(IndexEntry(page) if entry.name else entry)
    return kept


def _rank(entries: Sequence[IndexEntry], query: str, notices: list[Notice]) -> list[IndexEntry]:
    from .ranking import rank_links

    ranked, absent = rank_links(entries, query)
    if not ranked:
        message = (
            f"None of the {len(entries):,} titles and addresses listed matches the query. "
            "Leave out --query to see the pages, or search with --site."
        )
        notices.append(Notice("no_match", message))
    elif absent:
        notices.append(Notice("terms_absent", f"No entry holds: {', '.join(absent)}."))
    return ranked


def _distinct(entries: Iterable[IndexEntry]) -> list[SiteLink]:
    """Keep the first entry for each place, with the first title that any gives it."""
    links: dict[str, SiteLink] = {}
    for entry in entries:
        first = links.setdefault(key := _identity(entry.url), SiteLink(entry.url, entry.title))
        if not first.title:
            links[key] = first._replace(title=entry.title)
    return list(links.values())
