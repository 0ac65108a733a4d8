"""Listing the pages under a URL or, with a query, the pages and anchors that match it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from urllib.parse import urldefrag, urljoin, urlsplit

from ...errors import WsearchError
from ...gateway.context import CallContext
from ...messages import Advice, Message, Option
from ...models.requests import FetchRequest
from ...models.responses import Notice, Page, SiteLink
from ...text import plural
from ...urls import page_key, place_key, with_scheme, without_login
from ..parallel import read_all
from ..safe_urls import shown_url
from .discovery import Site, discover, parser_for
from .entries import IndexEntry, SiteIndex
from .files import IndexFiles
from .robots import Robots
from .scope import Scope, is_anchor, pages_of

# An entry that scores under this share of the best is noise.
_RELEVANT_SHARE = 0.3
_MOST_MATCHES = 30
# Every member of a class matches the words of its name.
_MOST_IN_PAGE = 5
# Without one of the query's words, the rest of it matches too much.
_MOST_PARTIAL_MATCHES = 5


def map_pages(context: CallContext, request: FetchRequest) -> list[tuple[Page, list[Notice]]]:
    """Return a page of links for each URL, with its warnings."""
    outcomes = read_all(request.urls, context, partial(_map_site, request))
    urls = [shown_url(context, with_scheme(typed)) for typed in request.urls]
    return [
        (Page(url, error=outcome), [])
        if isinstance(outcome, WsearchError)
        else (replace(outcome[0], url=url), outcome[1])
        for url, outcome in zip(urls, outcomes, strict=True)
    ]


def _map_site(request: FetchRequest, url: str, context: CallContext) -> tuple[Page, list[Notice]]:
    url, queries = urldefrag(url).url, [text for text in request.query if text.strip()]
    wanted_words = re.findall(r"\w{3,}", " ".join([urlsplit(url).path, *queries]).lower())
    files = IndexFiles(context, Robots(context), wanted_words)
    final_url, index, notices = without_login(url), SiteIndex(), list[Notice]()
    if parse := parser_for(url):
        [index] = files.probe([(url, parse)])
    if not index.entries:
        site = discover(url, files)
        final_url, index = site.url, _listed(site, files, notices)
    if queries and index.entries:
        ranked = [_matches(index, query, request.also, url, notices) for query in queries]
        # Several queries take turns, so that a cut leaves each its best.
        turns = sorted((n, entry) for own in ranked for n, entry in enumerate(own))
        entries = list(dict.fromkeys(entry for _, entry in turns))
    else:
        entries = pages_of(index.entries)
    if problems := files.problems():
        notices.insert(0, Notice("map_incomplete", "Pages may be missing." + problems))
    offset = request.offset or 0
    links = [SiteLink(entry.url, entry.title) for entry in entries[offset:]]
    page = Page(url, shown_url(context, final_url), content="", cached=files.cached, via="http")
    return replace(page, links=links, first_link=offset), notices


def _listed(site: Site, files: IndexFiles, notices: list[Notice]) -> SiteIndex:
    """Return the site's index, with the page's own links if it may lack pages."""
    if site.is_whole:
        return site.listed
    if not site.listed.entries:
        if site.failure:
            raise site.failure
        notices.append(Notice("no_index", _without_index(site) + files.refusals()))
    elif site.failure and site.failure.code == "config":
        files.report("The page's own links were not read: " + site.failure.message)
    return site.listed._replace(entries=(*site.listed.entries, *site.links))


def _without_index(site: Site) -> str:
    if site.links:
        return (
            f"No index lists pages under {site.scope.url}, so these are only the page's own links."
        )
    message = f"Neither an index nor the page's own links name a page under {site.scope.url}."
    if others := len(pages_of(Scope(urljoin(site.scope.url, "/")).select(site.seen))):
        return (
            f"{message} {plural(others, 'page')} of the site may be found by mapping a shorter URL."
        )
    rendering = Message(Option("render"), " without ", Option("map"))
    return Message(message, Advice(" If scripts build the page, try ", rendering, "."))


def _matches(
    index: SiteIndex, query: str, also: Sequence[str], url: str, notices: list[Notice]
) -> list[IndexEntry]:
    from ...document.query.notices import quoted
    from .ranking import rank_entries

    ranked, scores, absent, named = rank_entries(index.entries, query, also, index.words)
    least = _RELEVANT_SHARE * max(scores, default=0.0)
    relevant = [entry for n, entry in enumerate(ranked) if n < named or scores[n] >= least]
    way_on: str = Message(
        " To search the pages' text, use ", Option("within", without_login(url)), "."
    )
    if index.has_text:
        way_on = "" if also else Message(" Give other wordings with ", Option("also"), ".")
    if not ranked:
        message = f"None of the {len(index.entries):,} entries listed matches the query."
        notices.append(Notice("no_match", message + way_on))
    elif absent:
        message = Message("No entry holds ", quoted(absent), ".", way_on)
        notices.append(Notice("terms_absent", message))
    most = _MOST_PARTIAL_MATCHES if absent and not also else _MOST_MATCHES
    return _distinct(relevant, most, named)


def _distinct(entries: Sequence[IndexEntry], most: int, named: int) -> list[IndexEntry]:
    """Return the first entry for each place. A section may have several anchors, but one title."""
    kept: list[IndexEntry] = []
    places, titles, in_page = set[tuple[str, str]](), set[tuple[str, str]](), Counter[str]()
    for number, entry in enumerate(entries):
        page = page_key(entry.url)
        place, title = place_key(entry.url), (page, entry.title)
        has_room = number < named or not is_anchor(entry.url) or in_page[page] < _MOST_IN_PAGE
        if has_room and place not in places and not (entry.title and title in titles):
            kept.append(entry)
            in_page[page] += 1
        if len(kept) == max(most, named):
            break
        places.add(place)
        titles.add(title)
    return kept
