"""What every provider shares. A subclass states its facts and writes only what differs."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta
from typing import Any, ClassVar
from urllib.parse import urlencode, urlsplit

from ..errors import WsearchError
from ..models.http import HttpRequest, HttpResponse, Json
from ..models.responses import Notice
from ..models.service import Account, ProviderQuery, Role
from ..net.retry import advertised_rate, retry_after
from ..text import clip
from .parsing import Reply, ShapeError, text_at, value_at

PERIOD_DAYS = {"day": 1, "week": 7, "month": 31, "year": 365}


class Provider(ABC):
    name: ClassVar[str]
    roles: ClassVar[tuple[Role, ...]] = ("web",)
    # The provider whose key, address and rate this one uses, if it has none of its own.
    shares_account_with: ClassVar[str | None] = None
    default_url: ClassVar[str | None] = None
    url_variables: ClassVar[tuple[str, ...]] = ()
    key_variables: ClassVar[tuple[str, ...]] = ()
    needs_key: ClassVar[bool] = True
    default_price: ClassVar[float] = 0.0
    # Requests a second, where no header tells it, and requests in flight.
    default_rate: ClassVar[float] = 5.0
    default_concurrency: ClassVar[int] = 8
    default_cache_ttl: ClassVar[str | None] = None
    max_chars: ClassVar[int] = 2000
    max_words: ClassVar[int] = 2000
    # True when site filters travel as `site:` in the query, and so count toward its limits.
    sites_in_query: ClassVar[bool] = False
    question_source: ClassVar[str | None] = None
    # Where an error body keeps its explanation.
    error_paths: ClassVar[tuple[str, ...]] = ("error.message", "message", "error")

    def __init__(self, account: Account) -> None:
        self.account = account

    @abstractmethod
    def request(self, query: ProviderQuery) -> HttpRequest: ...

    @abstractmethod
    def unsupported(self, query: ProviderQuery) -> set[str]:
        """The filters that the request leaves out, named as in `FILTER_FLAGS`."""

    @abstractmethod
    def read(self, data: Json, query: ProviderQuery, now: datetime) -> Reply:
        """Read a successful reply that arrived at `now`. Raises ShapeError on nonsense."""

    def last_page(self, query: ProviderQuery) -> int:
        return 1

    def max_cost(self, query: ProviderQuery) -> float:
        """The most that this search can be billed, which the budget reserves."""
        return self.price

    def simpler_query(self, query: ProviderQuery, error: WsearchError) -> ProviderQuery | None:
        """A query to try once more after this refusal, without the filter that caused it."""
        return None

    def pause(self, response: HttpResponse) -> float | None:
        """Seconds for which a reply, even a successful one, asks every caller to stop."""
        return None

    @property
    def price(self) -> float:
        return self.account.price if self.account.key or not self.default_url else 0.0

    @property
    def host(self) -> str:
        return urlsplit(self.account.base_url).netloc.rpartition("@")[2]

    def url(self, path: str, params: Json | None = None) -> str:
        return self.account.base_url + path + (f"?{urlencode(present(params))}" if params else "")

    def rate(self, headers: Mapping[str, str]) -> float | None:
        return advertised_rate(headers)

    def filter_notices(self, query: ProviderQuery) -> list[Notice]:
        return [
            Notice("filter", f"{self.name} cannot apply {FILTER_FLAGS[name]}.")
            for name in FILTER_FLAGS
            if name in self.unsupported(query) and getattr(query, name)
        ]

    def interpret(self, response: HttpResponse, query: ProviderQuery, received: float) -> Reply:
        """A reply's content, or the error that it stands for."""
        try:
            data = json.loads(response.body)
        except (ValueError, RecursionError):
            data = None
        if not 200 <= response.status < 300:
            raise self.refusal(response, data)
        try:
            if not isinstance(data, dict):
                page = response.body.lstrip().startswith(b"<")
                raise ShapeError("it is a web page" if page else "it is not a whole JSON object")
            if data.get("error"):
                raise ShapeError(f"it reports an error: {self.explanation(data) or 'no details'}")
            return self.read(data, query, datetime.fromtimestamp(received, UTC))
        except ShapeError as error:
            raise WsearchError(
                "provider",
                f"{self.name} sent a reply that makes no sense: {error}.",
                f"Try again or use another provider. If it lasts, check {self.name}.base_url "
                "and any proxy.",
            ) from None

    def explanation(self, data: Any) -> str:
        return clip(text_at(data, *self.error_paths), 200).rstrip(".")

    def classify(self, status: int, data: Any) -> str:
        """The error code for a refusal."""
        if status in (401, 403):
            return "auth"
        by_status = {402: "quota", 408: "provider", 429: "rate_limit"}
        return by_status.get(status, "rejected" if 400 <= status < 500 else "provider")

    def refusal(self, response: HttpResponse, data: Any) -> WsearchError:
        status, name = response.status, self.name
        code = self.classify(status, data)
        wait = retry_after(status, response.headers)
        later = f"in {wait:.0f} s" if wait else "later"
        cause, hint = {
            "auth": (f"{name} refused the key from {self.account.key_source}", self.key_hint()),
            "quota": (
                f"{name} is out of credit",
                f"Add credit at {name}, or use another provider.",
            ),
            "rate_limit": (
                f"{name} is limiting requests",
                f"Try again {later}, or lower {name}.rate.",
            ),
            "rejected": (f"{name} rejected the request", "Change the query or its filters."),
            "provider": (f"{name} failed", f"Try again {later}, or use another provider."),
        }[code]
        if code == "auth" and not self.account.key:
            cause = f"{name} refused a request without a key"
        elif 300 <= status < 400:
            cause = f"{name} answered with a redirect, which a search never follows"
        if 300 <= status < 400 or status in (404, 405, 410):
            hint = f"Check {name}.base_url: the provider's own path is added to it."
        detail = self.explanation(data)
        return WsearchError(
            code,
            f"{cause} (HTTP {status}{': ' + detail if detail else ''}).",
            hint,
            temporary=code == "rate_limit" or (code == "provider" and status >= 400),
            retry_after=wait,
        )

    def key_hint(self) -> str:
        variable = (*self.key_variables, f"WSEARCH_{self.name.upper()}_API_KEY")[0]
        return f"Put a valid key in {variable}, or run `wsearch config set {self.name}.api_key`."

    def credits_cost(self, data: Json, field: str) -> float | None:
        credits = reported_number(data, field)
        return None if credits is None else credits * self.price


FILTER_FLAGS = {
    "country": "--country; it was left out",
    "language": "--language; it was left out",
    "period": "--freshness; results may be older",
    "dates": "a --freshness date range; results may be from any date",
    "news": "--news; these are web results",
    "safe": "--safe; results are as it gives them",
    "sites": "--site to several sites; its results were filtered here",
    "excluded_sites": "--exclude-site; its results were filtered here",
}


def present(fields: Json) -> Json:
    """The fields that have a value."""
    return {name: value for name, value in fields.items() if value not in (None, [])}


def reported_number(data: Json, path: str) -> float | None:
    """A plausible cost or credit count; a wild one must not wreck the ledger."""
    value = value_at(data, path)
    return float(value) if type(value) in (int, float) and 0 <= value <= 100 else None


def date_bounds(query: ProviderQuery) -> tuple[date | None, date | None]:
    if query.period:
        return datetime.now(UTC).date() - timedelta(PERIOD_DAYS[query.period]), None
    return query.dates or (None, None)


def base_language(query: ProviderQuery) -> str | None:
    return query.language and query.language.partition("-")[0]
