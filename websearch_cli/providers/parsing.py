"""Turning untrusted JSON into clean results."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from ..dates import iso_date
from ..models.http import HttpResponse, Json
from ..models.responses import Notice, Question, Result
from ..text import one_line, plural
from ..urls import http_url


class ShapeError(Exception):
    """The reply is not what the provider's API returns."""


class Reply(NamedTuple):
    """A parsed search reply. `cost` is None if the provider did not state it."""

    results: list[Result]
    notices: Sequence[Notice] = ()
    questions: Sequence[Question] = ()
    related_searches: Sequence[str] = ()
    answer: str = ""
    corrected_query: str = ""
    cost: float | None = None
    # What the provider has to say to wsearch's maintainers, for the log.
    remarks: Sequence[str] = ()

    def with_notice(self, code: str, message: str) -> "Reply":
        return self._replace(notices=[*self.notices, Notice(code, message)])


def json_or_none(response: HttpResponse) -> Any:
    try:
        return json.loads(response.body)
    except (ValueError, RecursionError):
        return None


def value_at(data: object, path: str) -> Any:
    """The value at a dotted path such as `infobox.results.0.title`, or None."""
    for step in path.split("."):
        if isinstance(data, list) and step.isdigit():
            data = data[int(step)] if int(step) < len(data) else None
        else:
            data = data.get(step) if isinstance(data, dict) else None
    return data


def strip_highlighting(value: object) -> str:
    """One line without highlighting. Only paired tags go, so `Vec<T>` and `<b>` survive."""
    if not isinstance(value, str):
        return ""
    text = one_line(value)
    for _ in range(3):  # Tags may be nested.
        if "</" in text:
            text = re.sub(r"(?i)<(strong|b|em|mark)>((?:[^<]|<(?!/?\1>))*+)</\1>", r"\2", text)
    return one_line(text)


def text_at(data: object, *paths: str) -> str:
    """The first text found at one of the paths."""
    return next((text for path in paths if (text := strip_highlighting(value_at(data, path)))), "")


def list_at(data: object, path: str) -> list[Any]:
    """The list at a path, or an empty list if anything else is there."""
    value = value_at(data, path)
    return value if isinstance(value, list) else []


def texts_at(data: object, path: str, *fields: str) -> list[str]:
    """The distinct texts of a list whose items are strings, or objects with one of `fields`."""
    found = (strip_highlighting(item) or text_at(item, *fields) for item in list_at(data, path))
    return list(dict.fromkeys(filter(None, found)))


def result(
    url: object,
    title: str,
    snippet: str = "",
    published: str | None = None,
    extra: Iterable[str] = (),
    domain: str | None = None,
) -> Result | None:
    """A result, or None when there is no usable link."""
    if not (link := http_url(url)):
        return None
    domain = domain or (urlsplit(link).hostname or "").rstrip(".")
    extra = [text for text in extra if text != snippet]
    return Result(0, title or domain, link, domain, snippet, extra, published)


def results(
    items: object, read_item: Callable[[Json], Result | None]
) -> tuple[list[Result], list[Notice]]:
    """Read a list of results, skipping invalid items. Raise ShapeError if every item is invalid.

    Each result's `position` is its place in this list, skipped items included.
    """
    if not isinstance(items, list):
        raise ShapeError("it has no list of results")
    good = [
        replace(found, position=position)
        for position, item in enumerate(items, 1)
        if isinstance(item, dict) and (found := read_item(item))
    ]
    if items and not good:
        raise ShapeError("none of its results has a web address")
    skipped = len(items) - len(good)
    notice = Notice("skipped", f"Skipped {plural(skipped, 'result')} with no web address.")
    return good, [notice] if skipped else []


def plain_results(
    items: object, now: datetime, *, url: str, snippet: str, date: str
) -> tuple[list[Result], list[Notice]]:
    """Read results that need no special care. Each keyword names the field that holds that part."""

    def read_item(item: Json) -> Result | None:
        published = iso_date(text_at(item, date), now)
        return result(item.get(url), text_at(item, "title"), text_at(item, snippet), published)

    return results(items, read_item)


def questions(
    items: Iterable[object], source: str, clean: Callable[[str], str] = str
) -> list[Question]:
    """Read questions that are given as strings, or as objects with an answer and a link."""
    return [
        Question(
            clean(text),
            clean(text_at(item, "answer", "snippet")) or None,
            http_url(value_at(item, "url")) or http_url(value_at(item, "link")),
            source,
        )
        for item in items
        if (text := strip_highlighting(item) or text_at(item, "question", "title"))
    ]
