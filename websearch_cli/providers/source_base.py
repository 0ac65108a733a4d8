"""What the sources share, with each other and with the site readers that use their accounts."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime, time
from typing import Any, ClassVar

from ..errors import WsearchError
from ..models.http import HttpRequest, Json
from ..models.responses import Notice, Result
from ..models.service import ProviderQuery
from ..text import one_line, plural
from .base import Provider, try_again
from .filters import date_bounds
from .parsing import Reply, results, value_at

SNIPPET_CHARS = 400
# The most results that GitHub and Algolia let a client page through.
MAX_RESULTS = 1000
_MANY_WORDS = 5


class Source(Provider):
    """A provider that searches one site, free and without a key."""

    needs_key = False
    # Names the limit on a site reader's requests, if the service counts them apart from searches.
    read_bucket: ClassVar[str] = ""
    # The remedy when a site reader's request is answered with 404.
    missing_hint: ClassVar[str] = "Check the URL, or search for the page."

    def page_size(self, query: ProviderQuery) -> int | None:
        return query.limit

    def cache_scope(self, request: HttpRequest) -> list[str]:
        return [self.account.key] if self.account.key else []  # A key may show private data.

    def moved_path(self, location: str) -> str | None:
        """Return the API path that a redirect names, if it is safe to ask `base_url` for it."""
        return None

    def limit_error(self, code: str, cause: str, wait: float | None) -> WsearchError:
        """Return the error for a limit that lifts in `wait` seconds."""
        hint = self.limit_hint(wait)
        return WsearchError(code, cause, hint, temporary=code == "rate_limit", retry_after=wait)

    def limit_hint(self, wait: float | None) -> str:
        if self.account.key or not self.key_variables:
            return f"{try_again(wait)}."
        remedy = f"A key in {' or '.join(self.key_variables)} raises the limit."
        return f"{try_again(wait)}. {self.account.why_keyless or remedy}"

    def keyword_reply(
        self, items: Any, read_item: Callable[[Json], Result | None], query: ProviderQuery
    ) -> Reply:
        """Read one page from a search engine that requires every word of the query to match."""
        found, notices = results(items, read_item)
        if not found and len(query.text.split()) >= _MANY_WORDS:
            advice = f"{self.name} requires every word to match. Try two to four keywords."
            notices.append(Notice("keywords", advice))
        return Reply(found, notices)


def string_at(data: Any, path: str) -> str:
    """Return the string at a path as it is, or "" if there is none."""
    value = value_at(data, path)
    return value if isinstance(value, str) else ""


def line_at(data: Any, path: str) -> str:
    """Return the string at a path as one line. Unlike `text_at`, it keeps a literal `<b>x</b>`."""
    return one_line(string_at(data, path))


def integer_at(data: Any, path: str) -> int | None:
    value = value_at(data, path)
    return value if type(value) is int and abs(value) < 2**63 else None


def count_at(data: Any, path: str, noun: str) -> str:
    """Return "3 comments" for the count at a path, or "" if there is none."""
    count = integer_at(data, path)
    return "" if count is None else plural(count, noun)


def day_at(data: Any, path: str) -> str | None:
    """Return YYYY-MM-DD for the ISO time or Unix time at a path."""
    try:
        if (seconds := integer_at(data, path)) is not None:
            return datetime.fromtimestamp(seconds, UTC).date().isoformat()
        return date.fromisoformat(string_at(data, path)[:10]).isoformat()
    except (ValueError, OverflowError, OSError):
        return None


def facts(*parts: str | None) -> str:
    """Join the parts that are not empty into one line."""
    return " · ".join(filter(None, parts))


def html_to_line(markup: str) -> str:
    """Return the start of a post's text. The site has sanitized it, so every `<` opens a tag."""
    from html import unescape

    spaced = re.sub(r"<(?:p|br|li|pre)\b", r" \g<0>", markup[: 20 * SNIPPET_CHARS])
    return one_line(unescape(re.sub(r"<[^<>]*+(?:>|$)", "", spaced)))


def unix_bounds(query: ProviderQuery) -> tuple[int | None, int | None]:
    """Return the first and last second that --freshness allows."""
    first, last = date_bounds(query)
    return (
        max(0, int(datetime.combine(first, time.min, UTC).timestamp())) if first else None,
        max(0, int(datetime.combine(last, time(23, 59, 59), UTC).timestamp())) if last else None,
    )
