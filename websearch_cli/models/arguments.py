"""The keyword arguments of the Python API, for type checkers and editors."""

from collections.abc import Sequence
from typing import TypedDict


class _CommonOptions(TypedDict, total=False):
    sanitize: bool | str | None
    keep: str | Sequence[str]
    max_tokens: int | None
    no_cache: bool
    timeout: float | None


class _QueryOptions(_CommonOptions, total=False):
    provider: str | Sequence[str] | None
    country: str | None
    language: str | None
    location: str | None
    safe: str | None


class SearchOptions(_QueryOptions, total=False):
    num_results: int | None
    freshness: str | None
    site: str | Sequence[str]
    exclude_site: str | Sequence[str]
    news: bool
    page: int | None
    merge: bool
    content: bool
    also: str | Sequence[str]
    within: str | None
    max_requests: int | None
    allow_private: bool | None


class QuestionsOptions(_QueryOptions, total=False):
    depth: int
    max_requests: int


class FetchOptions(_CommonOptions, total=False):
    query: str | Sequence[str] | None
    also: str | Sequence[str]
    offset: int | None
    find: str | Sequence[str] | None
    outline: bool
    section: str | Sequence[str] | None
    full: bool
    links: bool | None
    map: bool
    render: bool
    via: str | None
    allow_private: bool | None
