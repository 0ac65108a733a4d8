"""What a remote service is, and what it is asked."""

from collections.abc import Mapping
from datetime import date
from typing import Literal, NamedTuple

# `web` searches the web, `questions` gives People Also Ask, `source` searches one site, and
# `reader` reads pages for `fetch --via`. Only `web` puts a service in the default search order.
Role = Literal["web", "questions", "source", "reader"]


class Account(NamedTuple):
    """The user's settings for one provider."""

    base_url: str
    key: str | None = None
    key_source: str = ""
    price: float = 0.0
    # The values of the settings that its line in the registry declares.
    options: Mapping[str, object] = {}
    # A sentence, if the user has a key that is not being used.
    why_keyless: str = ""

    def __repr__(self) -> str:
        """Leave out the key, and the URL, which may hold a login."""
        return f"Account(key_source={self.key_source!r})"


class ProviderQuery(NamedTuple):
    """A validated, redacted search, in no provider's terms."""

    text: str
    limit: int = 5
    country: str | None = None
    language: str | None = None
    period: str | None = None
    dates: tuple[date, date] | None = None
    # Each is a domain, perhaps with a path: github.com/psf/requests.
    sites: tuple[str, ...] = ()
    excluded_sites: tuple[str, ...] = ()
    news: bool = False
    safe: str | None = None
    page: int | None = None
    reads_pages: bool = False
    location: str | None = None
    # True for `paa`, which needs the questions more than the ranking.
    wants_questions: bool = False
    # Parts of the request that the provider has refused, which the next attempt leaves out.
    refused: tuple[str, ...] = ()
