"""What a terminal remembers of its last search."""

from typing import NamedTuple

from .service import ProviderQuery


class LastSearch(NamedTuple):
    # As it was sent, with the page that was read last. Its text is empty if it was not kept.
    query: ProviderQuery
    # Those that answered.
    providers: tuple[str, ...]
    # Result N is `urls[N - 1]`.
    urls: tuple[str, ...] = ()
    # True if the query's page holds nothing that was not shown.
    page_is_spent: bool = False
    # True once a page has come back empty, so that no further one is paid for.
    ended: bool = False
    merged: bool = False
    allow_private: bool = False
    # The level at which the query is redacted before it is kept, if it was sent with less.
    exempt_from: str | None = None
    also: tuple[str, ...] = ()
    within: str | None = None
