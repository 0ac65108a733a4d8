"""Downloading a site's index files, within limits and through the cache."""

from collections.abc import Callable, Sequence
from functools import partial
from urllib.parse import urljoin

from ...errors import WsearchError, as_failure
from ...gateway.context import CallContext
from ...messages import Advice, Message, Option
from ...models.http import Download
from ...net.threads import BackgroundTask
from ...text import plural
from ...version import __version__
from ..errors import RefusedError
from ..page_cache import CachedPage, Form
from ..reply import MayFollow
from ..safe_urls import shown_url
from .entries import (
    MAX_ENTRIES,
    MAX_INDEX_MB,
    MEGABYTE,
    IndexEntry,
    SiteIndex,
    dumps,
    index_of,
    loads,
    merged,
)
from .generators import announced_files
from .robots import Robots
from .scope import Scope

# Limits on the files that other index files list.
MAX_LISTED_FILES = 20
MAX_DEPTH = 3
_AT_ONCE = 4
_MOST_PROBLEMS_NAMED = 3

Parser = Callable[[bytes, str], SiteIndex | None]


class IndexFiles:
    """Reads the index files of one site, and records whatever it could not read.

    `may_request` is asked before each file and each of its redirects.
    """

    def __init__(
        self,
        context: CallContext,
        robots: Robots,
        wanted_words: Sequence[str] = (),
        may_request: MayFollow | None = None,
    ) -> None:
        self._context, self._robots = context, robots
        self._wanted_words, self._may_request = wanted_words, may_request
        self._seen: set[str] = set()
        self._listed_files = self._entries = 0
        self._problems: list[str] = []
        self._skipped: list[str] = []
        self._refused: list[str] = []
        self._cached = True
        # The roots of the pages that were read, before and after their redirects.
        self.sites: list[Scope] = []

    @property
    def cached(self) -> bool:
        return self._cached and self._robots.cached

    @property
    def count(self) -> int:
        """How many files have been looked for."""
        return len(self._seen)

    def page(self, url: str, may_follow: MayFollow | None = None) -> tuple[str, SiteIndex]:
        """Return where the page's redirects end, and its links and its generator's files."""
        page = CachedPage(url, may_follow=may_follow)
        self.sites.append(Scope(urljoin(url, "/")))
        try:
            index = page.read(_form("links and indexes", _links), self._context)
        except (WsearchError, ModuleNotFoundError) as error:
            self._cached = False
            raise as_failure(error) from None
        self._cached = self._cached and page.cached
        self.sites.append(Scope(urljoin(page.final_url, "/")))
        return page.final_url, index

    def probe(self, guesses: Sequence[tuple[str, Parser]]) -> list[SiteIndex]:
        """Read each file that may exist, with the files that it lists. None is read twice."""
        new = {url: parse for url, parse in guesses if url not in self._seen}
        self._seen.update(new)
        found = dict(zip(new, self._read_all(list(new.items())), strict=True))
        indexes = [(found.get(url) or SiteIndex(), parse) for url, parse in guesses]
        return [merged([index, self.follow(index.children, parse)]) for index, parse in indexes]

    def follow(self, urls: Sequence[str], parse: Parser) -> SiteIndex:
        """Read files that another one lists, and those that they list."""
        found: list[SiteIndex] = []
        for _ in range(MAX_DEPTH):
            waiting = [url for url in dict.fromkeys(urls) if url not in self._seen]
            self._seen.update(waiting)
            # If not all can be read, a file named after the wanted pages is the one to have.
            waiting.sort(key=lambda url: -sum(word in url.lower() for word in self._wanted_words))
            level: list[SiteIndex] = []
            while waiting and (count := self._allowance()):
                batch, waiting = waiting[:count], waiting[count:]
                self._listed_files += len(batch)
                level += filter(None, self._read_all([(url, parse) for url in batch], True))
            self._skipped += waiting
            found += level
            urls = [url for index in level for url in index.children]
        self._skipped += [url for url in urls if url not in self._seen]
        return merged(found)

    def sitemaps_in_robots(self, url: str) -> list[str]:
        sitemaps = self._robots.sitemaps(url)
        if failure := self._robots.failure:
            self.report("robots.txt was not read: " + failure.message)
        return sitemaps

    def report(self, problem: str) -> None:
        self._problems.append(problem)

    def refusals(self) -> str:
        """Return a sentence to append about the files that the site refused, if there are any."""
        if not self._refused:
            return ""
        first, *others = sorted(self._refused)
        more = f" and {plural(len(others), 'other file')}" if others else ""
        return (
            f" The site refused {shown_url(self._context, first)}{more}, so it may have an index."
        )

    def problems(self) -> Message:
        """Return sentences to append about the files that were not read, if there are any."""
        reasons = [" " + problem for problem in sorted(self._problems)[:_MOST_PROBLEMS_NAMED]]
        if (others := len(self._problems) - len(reasons)) > 0:
            reasons.append(f" {plural(others, 'other file')} failed too.")
        if self._skipped:
            first = shown_url(self._context, self._skipped[0])
            limits = (
                f" The limits of {MAX_LISTED_FILES} listed files, {MAX_DEPTH} levels and "
                f"{MAX_ENTRIES:,} entries left {plural(len(self._skipped), 'file')} unread, "
                f"such as {first}"
            )
            way_on = Advice(" (", Option("map"), " takes that URL too)")
            reasons.append(Message(limits, way_on, "."))
        return Message(*reasons)

    def _allowance(self) -> int:
        """Return how many listed files may be read next."""
        is_full = self._entries >= MAX_ENTRIES
        return 0 if is_full else min(_AT_ONCE, MAX_LISTED_FILES - self._listed_files)

    def _read_all(
        self, files: Sequence[tuple[str, Parser]], must_exist: bool = False
    ) -> list[SiteIndex | None]:
        allowed = (file for file in files if not self._may_request or self._may_request(file[0]))
        tasks = {url: BackgroundTask(partial(self._read, url, parse)) for url, parse in allowed}
        found: dict[str, SiteIndex | None] = {url: None for url, _ in files}
        for url, task in tasks.items():
            try:
                index = found[url] = task.result(self._context.deadline)
                missing = "it is missing, or not an index" if must_exist else None
                problem = index.problem if index else missing
            except WsearchError as error:
                index, problem = None, error.message.removesuffix(".")
            except TimeoutError:
                index, problem = None, "the time ran out"
            if problem:
                verb = "was read only in part" if index and index.entries else "was not read"
                self.report(Message(f"{shown_url(self._context, url)} {verb}: ", problem, "."))
            self._entries += len(index.entries) if index else 0
        return list(found.values())

    def _read(self, url: str, parse: Parser) -> SiteIndex | None:
        """Return the file's index, or None if there is no such file."""
        file = CachedPage(url, max_bytes=MAX_INDEX_MB * MEGABYTE, may_follow=self._may_request)
        form = _form(parse.__name__, lambda reply: parse(reply.body, reply.url) or SiteIndex())
        # One stalled file must leave time for the others, and for the answer.
        deadline = self._context.deadline.share(0.5)
        try:
            index = file.read_if_exists(form, self._context.with_deadline(deadline))
        except RefusedError:  # Some hosts answer 403 for a missing file.
            self._refused.append(url)
            index = None
        self._cached = self._cached and file.cached
        return index if index and any(index) else None


def _form(name: str, make: Callable[[Download], SiteIndex]) -> Form[SiteIndex]:
    return Form(f"{name} {__version__}", make, dumps, loads)


def _links(page: Download) -> SiteIndex:
    from ...extract.convert import page_links

    index = index_of((IndexEntry(*link) for link in page_links(page)), page.url)
    return index._replace(announced=announced_files(page.body, page.url))
