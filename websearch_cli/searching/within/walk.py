"""Reading the pages of a site that most likely answer a query, and ranking their sections."""

from collections.abc import Sequence
from typing import NamedTuple

from ...document.across import RankedSections, rank_sections
from ...errors import WsearchError
from ...fetching.errors import MissingPageError
from ...fetching.loading import Loaded, load, load_links
from ...fetching.parallel import read_all, with_grace
from ...fetching.sitemap.discovery import discover
from ...fetching.sitemap.entries import IndexEntry
from ...fetching.sitemap.files import IndexFiles
from ...fetching.sitemap.ranking import named_entries
from ...fetching.sitemap.robots import Robots
from ...fetching.sitemap.scope import with_login_of
from ...gateway.context import CallContext
from ...models.progress import Totals, Update
from ...urls import page_key
from .frontier import Frontier

# How many pages are read when an index of the text has ranked them, and in how many requests.
_BEST_PAGES, _FEWEST_BEST_PAGES = 8, 4
_REQUESTS_WITH_TEXT_INDEX = 25
# A large manual's pages are long, so after the first few only close seconds are worth the time.
_LARGE_MANUAL_PAGES, _CLOSE_SHARE = 100, 0.8
# A walk reads this many pages and then chooses again. Some are the nearest, not the best.
_ROUND, _NEAREST_IN_ROUND = 12, 4
# A walk that cannot read every page ends when this many rounds bring no better answer.
_PATIENCE = 3
# A stalled page holds up its round for this long, or for a quarter of a long timeout.
_ROUND_SECONDS = 15.0
# The share of the time that reading may take. The rest is for ranking.
_FOR_READING = 0.85
# A walk keeps the pages of this many sections from one round to the next.
_KEPT_SECTIONS = 20
# So many characters on each side of a link may say where it leads.
_BESIDE_LINK = 120


class Question(NamedTuple):
    query: str
    also: Sequence[str]
    # The most sections to find, and the most pages to read.
    limit: int
    max_pages: int


class Walk:
    """After `run`, `found` holds the best sections of `pages`, and the rest tells how it went."""

    def __init__(self, url: str, question: Question, context: CallContext) -> None:
        self._url, self._question, self._context = url, question, context
        self._reading = context.with_deadline(context.deadline.share(_FOR_READING))
        self.robots = Robots(self._reading)
        self.files = IndexFiles(self._reading, self.robots, may_request=self._may_read_index)
        self.site = discover(url, self.files, narrow=True)
        self.frontier = Frontier(self.site, question.query, question.also, self._may_read)
        self.pages: list[Loaded] = []
        self.found = RankedSections([], [], is_weak=True)
        self.failures: dict[str, WsearchError] = {}
        self.cached = self.files.cached
        # True if an index of the whole text chose the pages, so that the others need no reading.
        self.by_text_index = False
        self._is_index_stale = False
        self.tried = 0
        self._read: set[str] = set()
        self._absent: list[str] | None = None

    @property
    def read(self) -> int:
        return len(self._read)

    @property
    def known(self) -> int:
        return self.read + len(self.failures) + self.frontier.disallowed + self.frontier.waiting

    @property
    def absent(self) -> list[str]:
        """The query's words that neither the pages read nor the index holds."""
        listed = self.frontier.ranking.absent
        if self._absent is None:
            return listed
        return [word for word in self._absent if word in listed or self._is_unlisted_name(word)]

    def _is_unlisted_name(self, word: str) -> bool:
        """An index of words may have each part of a dotted name, so only its names can tell."""
        index = self.site.listed
        return bool(index.words) and "." in word and not named_entries(index.entries, word)

    @property
    def is_out_of_time(self) -> bool:
        return not self._reading.deadline.left()

    def run(self) -> None:
        if self.site.listed.has_text and not self._is_beyond_index():
            self._follow_text_index()
        if not self.by_text_index and not self._find_name():
            self._absent = None  # Only the name's last part was looked for.
            self._follow_links()
            self._rank(self._question.limit)

    def _is_beyond_index(self) -> bool:
        """Sphinx's index holds no symbols, and some versions leave out numbers."""
        query, also, *_ = self._question
        has_words = any(map(str.isalpha, "".join([query, *also])))
        return bool(self.site.listed.words) and not has_words and not self.frontier.matching

    def _follow_text_index(self) -> None:
        limit, take = self._question.limit, self.frontier.take_listed
        most = min(max(_BEST_PAGES, limit), self._pages_left())
        least_share = _CLOSE_SHARE if self.frontier.waiting > _LARGE_MANUAL_PAGES else 0
        urls = take(min(max(_FEWEST_BEST_PAGES, limit - 1), most))
        urls += take(most - len(urls), least_share)
        self._read_pages(urls, with_links=False)
        self._rank(limit)
        if self.found.is_weak and (urls := take(min(_BEST_PAGES, self._pages_left()))):
            self._read_pages(urls, with_links=False)
            self._rank(limit)
        self._is_index_stale = bool(self.tried) and not self._read and not self.failures
        self.by_text_index = not self._is_index_stale

    def _find_name(self) -> bool:
        """If the query is a name that the index lists, read only its pages."""
        query, _, limit, _ = self._question
        if self.site.is_whole and len(query.split()) == 1:
            urls = self.frontier.take_named(min(_FEWEST_BEST_PAGES, self._pages_left()))
            self._read_pages(urls, with_links=True)
            # A Rust item's own page does not spell out its path.
            self._rank(limit, query.rpartition("::")[2])
        return bool(self.found.sections)

    def _follow_links(self) -> None:
        is_listed = self.site.is_whole and self.frontier.ranking.named
        self.frontier.add_links(self.site.links)
        if not self.site.failure and self._pages_left():
            self.frontier.mark_read(self.site.url)
            self._read_pages([self.site.url], with_links=True)
        idle_rounds = 0
        while count := min(_ROUND, self._pages_left()):
            urls = self.frontier.take_promising(count, count * _NEAREST_IN_ROUND // _ROUND)
            earlier = len(self.pages)
            self._read_pages(urls, with_links=True)
            failures = [self.failures[url] for url in urls if url in self.failures]
            if len(failures) == len(urls) or any(e.code == "rate_limit" for e in failures):
                return
            if self.frontier.waiting > self._pages_left() > 0:
                self._rank(max(_KEPT_SECTIONS, self._question.limit))
                sections, _, is_weak = self.found
                idle_rounds = 0 if is_weak or sections[0].document >= earlier else idle_rounds + 1
                self.pages = [self.pages[n] for n in sorted({s.document for s in sections})]
                if idle_rounds == _PATIENCE or (is_listed and not is_weak):
                    return

    def _pages_left(self) -> int:
        most = self._question.max_pages
        if self.site.listed.has_text and not self._is_index_stale:
            room = _REQUESTS_WITH_TEXT_INDEX - self.files.count - 2  # The page and robots.txt.
            most = min(most, max(room, _FEWEST_BEST_PAGES))
        return 0 if self.is_out_of_time else most - self.tried

    def _read_pages(self, urls: Sequence[str], *, with_links: bool) -> None:
        def read(url: str, context: CallContext) -> tuple[Loaded, list[IndexEntry]]:
            page = load(with_login_of(self._url, url), context, may_follow=self._may_follow)
            return page, _links_of(page, context) if with_links else []

        totals = Totals(self.tried + len(urls), self.tried - len(self.failures), len(self.failures))
        self._context.report(Update(totals, "pages"))
        self.tried += len(urls)
        seconds = max(_ROUND_SECONDS, self._context.settings.timeout / 4)
        context = self._context.with_deadline(self._reading.deadline.within(seconds))
        for url, outcome in zip(urls, read_all(urls, context, read), strict=True):
            if isinstance(outcome, WsearchError):
                # A dead link, or one that leaves the site, is not a page that was missed.
                if not isinstance(outcome, MissingPageError | LeavesScopeError):
                    self.failures[url] = outcome
                    self.cached = False
                continue
            page, links = outcome
            self.cached = self.cached and page.cached
            if (key := page_key(page.final_url)) not in self._read:
                self._read.add(key)
                self.frontier.mark_read(page.final_url)
                self.pages.append(page)
                self.frontier.add_links(links)

    def _rank(self, limit: int, query: str = "") -> None:
        query, also = query or self._question.query, self._question.also
        documents = [page.document for page in self.pages]
        check = with_grace(self._context.deadline, 1.0).check
        self.found = rank_sections(documents, query, also, limit=limit, check=check)
        if documents:
            still_absent = self.found.absent if self._absent is None else self._absent
            self._absent = [word for word in still_absent if word in self.found.absent]

    def _may_read(self, url: str) -> bool:
        return self.robots.allows(with_login_of(self._url, url))

    def _may_follow(self, url: str) -> bool:
        if not self.site.scope.holds(url):
            raise LeavesScopeError(
                "blocked", "The page leads out of the URL.", "Fetch it by itself."
            )
        return url == self.site.url or self._may_read(url)

    def _may_read_index(self, url: str) -> bool:
        return any(site.holds(url) for site in self.files.sites) and self._may_read(url)


def _links_of(page: Loaded, context: CallContext) -> list[IndexEntry]:
    """Return the page's links, each with the words beside it, which often say where it leads."""
    text, links, beside = page.document.text, page.document.links, []
    ends = [0, *(link.end for link in links)]
    starts = [*(link.start for link in links[1:]), len(text)]
    for link, earlier, later in zip(links, ends, starts, strict=False):
        before = text[max(earlier, link.start - _BESIDE_LINK) : link.start].rpartition("\n")[2]
        words = before + text[link.end : min(later, link.end + _BESIDE_LINK)]
        beside.append(IndexEntry(link.url, text[link.label_start : link.label_end], text=words))
    in_text = {link.url for link in links}
    return [
        IndexEntry(*link) for link in load_links(page, context) if link[0] not in in_text
    ] + beside


class LeavesScopeError(WsearchError):
    """A link redirects to a page that is not under the URL."""
