"""Downloading a site's index files, within limits and through the cache."""

import json
from collections.abc import Callable, Sequence
from functools import partial

from ...errors import WsearchError
from ...gateway.context import CallContext
from ...models.http import Download
from ...models.responses import Notice
from ...net.threads import BackgroundTask
from ...text import plural
from ...version import __version__
from ..errors import RefusedError
from ..page_cache import CachedPage, Form
from ..safe_urls import shown_url
from . import parsers as indexes
from .entries import IndexEntry, SiteIndex

# Limits on the files that other index files list.
MAX_LISTED_FILES = 20
MAX_DEPTH = 3
MAX_TOTAL_ENTRIES = 200_000
_AT_ONCE = 4
_MOST_PROBLEMS_NAMED = 3

Parser = Callable[[bytes, str], SiteIndex | None]


class IndexFiles:
    """Reads the files for one map, and records whatever it could not read."""

    def __init__(self, context: CallContext, wanted_words: Sequence[str]) -> None:
        self._context = context
        self._wanted_words = wanted_words
        self._seen: set[str] = set()
        self._listed_files = 0
        self._entries = 0
        self._problems: list[str] = []
        self._skipped: list[str] = []
        self._refused: list[str] = []
        self.cached = True

    def page(self, url: str) -> tuple[str, SiteIndex]:
        """Return where the page's redirects end, and its links."""
        page = CachedPage(url)
        index = page.read(_form("links and indexes", _links), self._context)
        self.cached = self.cached and page.cached
        return page.final_url, index

    def probe(self, guesses: Sequence[tuple[str, Parser]]) -> list[list[IndexEntry]]:
        """Return the entries of each file that may exist, with those of the files that it lists."""
        self._seen.update(url for url, _ in guesses)
        found = []
        for (_, parse), index in zip(guesses, self._read_all(guesses), strict=True):
            parse_listed = indexes.parse_sitemap if parse is indexes.parse_robots else parse
            listed = self._follow(index.children, parse_listed) if index else []
            found.append([*(index.entries if index else ()), *listed])
        return found

    def has_seen(self, url: str) -> bool:
        return url in self._seen

    def refusals(self) -> str:
        """Return a sentence to append about the files that the site refused, if there are any."""
        if not self._refused:
            return ""
        first, *others = sorted(self._refused)
        more = f" and {plural(len(others), 'other file')}" if others else ""
        return (
            f" The site refused {shown_url(self._context, first)}{more}, so it may have an index."
        )

    def notices(self) -> list[Notice]:
        reasons = sorted(self._problems)[:_MOST_PROBLEMS_NAMED]
        if (others := len(self._problems) - len(reasons)) > 0:
            reasons.append(f"{plural(others, 'other file')} failed too.")
        if self._skipped:
            first = shown_url(self._context, self._skipped[0])
            reasons.append(
                f"The limits of {MAX_LISTED_FILES} listed files, {MAX_DEPTH} levels and "
                f"{MAX_TOTAL_ENTRIES:,} entries left {plural(len(self._skipped), 'file')} unread, "
                f"such as {first} (--map takes that URL too)."
            )
        message = " ".join(["Pages may be missing.", *reasons])
        return [Notice("map_incomplete", message)] if reasons else []

    def _follow(self, urls: Sequence[str], parse: Parser) -> list[IndexEntry]:
        entries: list[IndexEntry] = []
        for _ in range(MAX_DEPTH):
            waiting = [url for url in dict.fromkeys(urls) if url not in self._seen]
            self._seen.update(waiting)
            # If not all can be read, a file named after the wanted pages is the one to have.
            waiting.sort(key=lambda url: -sum(word in url.lower() for word in self._wanted_words))
            listed: list[str] = []
            while waiting and (count := self._allowance()):
                batch, waiting = waiting[:count], waiting[count:]
                self._listed_files += len(batch)
                for index in filter(None, self._read_all([(url, parse) for url in batch], True)):
                    entries += index.entries
                    listed += index.children
            self._skipped += waiting
            urls = listed
        self._skipped += [url for url in urls if url not in self._seen]
        return entries

    def _allowance(self) -> int:
        """Return how many listed files may be read next."""
        is_full = self._entries >= MAX_TOTAL_ENTRIES
        return 0 if is_full else min(_AT_ONCE, MAX_LISTED_FILES - self._listed_files)

    def _read_all(
        self, files: Sequence[tuple[str, Parser]], must_exist: bool = False
    ) -> list[SiteIndex | None]:
        tasks = [BackgroundTask(partial(self._read, url, parse)) for url, parse in files]
        found = []
        for (url, _), task in zip(files, tasks, strict=True):
            try:
                index = task.result(self._context.deadline)
                missing = "it is missing, or not an index" if must_exist else None
                problem = index.problem if index else missing
            except WsearchError as error:
                index, problem = None, error.message.rstrip(".")
            if problem:
                verb = "was read only in part" if index and index.entries else "was not read"
                self._problems.append(f"{shown_url(self._context, url)} {verb}: {problem}.")
            self._entries += len(index.entries) if index else 0
            found.append(index)
        return found

    def _read(self, url: str, parse: Parser) -> SiteIndex | None:
        """Return the file's index, or None if there is no such file."""
        file = CachedPage(url)
        form = _form(parse.__name__, lambda reply: parse(reply.body, reply.url) or SiteIndex())
        # One stalled file must leave time for the others, and for the answer.
        deadline = self._context.deadline.within(self._context.deadline.left() / 2)
        try:
            index = file.read_if_exists(form, self._context.with_deadline(deadline))
        except RefusedError:  # Some hosts answer 403 for a missing file.
            self._refused.append(url)
            index = None
        self.cached = self.cached and file.cached
        return index if index and any(index) else None


def _form(name: str, make: Callable[[Download], SiteIndex]) -> Form[SiteIndex]:
    return Form(f"{name} {__version__}", make, lambda index: json.dumps(index).encode(), _loads)


def _loads(data: bytes) -> SiteIndex:
    entries, children, problem = json.loads(data)
    return SiteIndex(tuple(map(IndexEntry._make, entries)), tuple(children), problem)


def _links(page: Download) -> SiteIndex:
    from ...extract.convert import page_links

    return indexes.index_of((IndexEntry(*link) for link in page_links(page)), page.url)
