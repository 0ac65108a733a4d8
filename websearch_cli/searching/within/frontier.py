"""The pages of a site that are known, and which of them to read next."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain

from ...fetching.sitemap.discovery import Site
from ...fetching.sitemap.entries import IndexEntry
from ...fetching.sitemap.ranking import Ranking, rank_entries
from ...fetching.sitemap.scope import may_be_page
from ...urls import page_key

# More links than this add nothing but work.
_MAX_LINKS = 50_000
# What a link's words are worth beside an index that lists every page.
_LINK_BESIDE_INDEX = 0.5
# The link to a page that lists the others.
_LIST = r"(?i)(?:\w+ )?index|(?:table of )?contents|site ?map"


class Frontier:
    """Pages go by their `page_key`. `allows` says whether robots.txt lets one be read."""

    def __init__(
        self, site: Site, query: str, also: Sequence[str], allows: Callable[[str], bool]
    ) -> None:
        self._site, self._query, self._also, self._allows = site, query, also, allows
        self._key = cache(page_key)
        # The URL of each page that has not been tried, in the order found.
        self._waiting: dict[str, str] = {}
        self._met: set[str] = set()
        self._links: dict[IndexEntry, None] = {}
        self._lists: set[str] = set()
        self.disallowed = 0
        self._meet(entry.url for entry in site.listed.entries)
        self.ranking = rank_entries(site.listed.entries, query, also, site.listed.words)
        self._listed = self._page_scores(self.ranking)

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @property
    def matching(self) -> int:
        """How many of the pages that the index has for the query are still waiting."""
        return len(self._listed.keys() & self._waiting.keys())

    def add_links(self, links: Iterable[IndexEntry]) -> None:
        own = self._site.scope.select(links)[: max(_MAX_LINKS - len(self._links), 0)]
        self._links.update(dict.fromkeys(own))
        self._meet(link.url for link in own)
        self._lists.update(self._key(link.url) for link in own if re.fullmatch(_LIST, link.title))

    def mark_read(self, url: str) -> None:
        self._met.add(self._key(url))
        self._waiting.pop(self._key(url), None)

    def take_listed(self, count: int, least_share: float = 0.0) -> list[str]:
        """Return the pages that the index ranks highest, if they have this share of the best."""
        least = least_share * max(self._listed.values(), default=0.0)
        return self._take((page for page, score in self._listed.items() if score >= least), count)

    def take_named(self, count: int) -> list[str]:
        """Return the pages that define what the query names."""
        named = self.ranking.entries[: self.ranking.named]
        return self._take((self._key(entry.url) for entry in named), count)

    def take_promising(self, count: int, nearest: int) -> list[str]:
        """Return the best pages by index and links, and last those that were found first.

        A table of contents often holds no word of the query, but leads to a page that does.
        """
        scores = self._page_scores(rank_entries(list(self._links), self._query, self._also))
        weight = _LINK_BESIDE_INDEX if self._site.is_whole else 1.0
        for page in chain(self._listed, scores.keys() - self._listed.keys()):
            scores[page] = max(self._listed.get(page, 0.0), weight * scores.get(page, 0.0))
        best = self._take(sorted(scores, key=lambda page: (-scores[page], page)), count - nearest)
        # A URL with parameters is often one of endless views of the same content.
        found_first = sorted(
            self._waiting, key=lambda p: (p not in self._lists, not p.endswith("?"))
        )
        return best + self._take(found_first, count - len(best))

    def _take(self, pages: Iterable[str], count: int) -> list[str]:
        urls: list[str] = []
        for page in pages:
            if len(urls) >= count:
                break
            if url := self._waiting.pop(page, None):
                if self._allows(url):
                    urls.append(url)
                else:
                    self.disallowed += 1
        return urls

    def _meet(self, urls: Iterable[str]) -> None:
        for url in dict.fromkeys(url.partition("#")[0] for url in urls):
            page = self._key(url)
            if page not in self._met and self._site.scope.holds(url) and may_be_page(url):
                self._met.add(page)
                self._waiting[page] = url

    def _page_scores(self, ranking: Ranking) -> dict[str, float]:
        """Return each page's best score, the best first. A page that the query names leads."""
        scores: dict[str, float] = {}
        best = max(ranking.scores, default=0.0)
        for place, (entry, score) in enumerate(zip(ranking.entries, ranking.scores, strict=True)):
            bonus = best + 1 / (place + 1) if place < ranking.named else 0.0
            scores.setdefault(self._key(entry.url.partition("#")[0]), score + bonus)
        return scores
