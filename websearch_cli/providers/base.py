"""The base class of providers. A subclass declares its facts and overrides what differs."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from typing import ClassVar, TypeVar
from urllib.parse import urlencode, urlsplit

from ..errors import WsearchError
from ..models.http import HttpRequest, HttpResponse, Json
from ..models.responses import Notice
from ..models.service import Account, ProviderQuery, Role
from ..net.retry import advertised_rate, retry_after
from ..text import clip
from .parsing import Reply, ShapeError, text_at, value_at
from .registry import REGISTRY

T = TypeVar("T")

PERIOD_DAYS = {"day": 1, "week": 7, "month": 31, "year": 365}
# For each field of ProviderQuery, how the warning "PROVIDER cannot apply ..." goes on.
FILTER_FLAGS = {
    "country": "--country; it was left out",
    "language": "--language; it was left out",
    "location": "--location; it was left out",
    "period": "--freshness; results may be older",
    "dates": "a --freshness date range; results may be from any date",
    "news": "--news; these are web results",
    "safe": "--safe; results are as it gives them",
    "sites": "--site; its results were filtered here",
    "excluded_sites": "--exclude-site; its results were filtered here",
}


class FieldRefused(WsearchError):
    """A request was rejected for one part, `field`, that the search can do without."""

    field = ""


class Provider(ABC):
    """Builds requests for one service and parses its replies. It does no I/O."""

    name: ClassVar[str]
    # These four are filled in from the provider's entry in the registry.
    roles: ClassVar[tuple[Role, ...]]
    key_variables: ClassVar[tuple[str, ...]]
    url_variables: ClassVar[tuple[str, ...]]
    shares_account_with: ClassVar[str | None]
    default_url: ClassVar[str | None] = None
    needs_key: ClassVar[bool] = True
    default_price: ClassVar[float] = 0.0
    # Requests a second, used when no header states the limit.
    default_rate: ClassVar[float] = 5.0
    default_concurrency: ClassVar[int] = 8
    default_cache_ttl: ClassVar[str | None] = None
    max_chars: ClassVar[int] = 2000
    max_words: ClassVar[int] = 2000
    # True when site filters are sent as `site:` in the query, and so count toward its limits.
    sites_in_query: ClassVar[bool] = False
    # True when `[name]` in the query restricts it to a tag.
    tags_in_query: ClassVar[bool] = False
    takes_location: ClassVar[bool] = False
    question_source: ClassVar[str | None] = None
    # Where an error body keeps its explanation.
    error_paths: ClassVar[tuple[str, ...]] = ("error.message", "message", "error")

    def __init_subclass__(cls) -> None:
        if entry := REGISTRY.get(getattr(cls, "name", "")):
            _, cls.roles, cls.key_variables, cls.url_variables, cls.shares_account_with = entry

    def __init__(self, account: Account) -> None:
        self.account = account

    @abstractmethod
    def request(self, query: ProviderQuery) -> HttpRequest:
        """Build the search request."""

    @abstractmethod
    def unsupported(self, query: ProviderQuery) -> set[str]:
        """The filters that the request leaves out, named as in `FILTER_FLAGS`."""

    @abstractmethod
    def read(self, data: Json, query: ProviderQuery, now: datetime) -> Reply:
        """Parse a successful reply that arrived at `now`. Raise ShapeError if it is malformed."""

    def last_page(self, query: ProviderQuery) -> int:
        """The highest page number that this search can ask for."""
        return 1

    def page_size(self, query: ProviderQuery) -> int | None:
        """How far each page moves through the ranking, or None if that varies or is unknown."""
        return None

    def max_cost(self, query: ProviderQuery) -> float:
        """The most that this search can be billed, which the budget reserves."""
        return self.price

    def refused_field(self, status: int, data: object) -> str | None:
        """The optional part of the request that an error reply blames, if any."""
        return None

    def simpler_query(self, query: ProviderQuery, error: WsearchError) -> ProviderQuery | None:
        """A query to try once more after this refusal, without the filter that caused it."""
        if not isinstance(error, FieldRefused):
            return None
        simpler = query._replace(refused=(*query.refused, error.field))
        return simpler if self.request(simpler) != self.request(query) else None

    def pause(self, response: HttpResponse) -> float | None:
        """Seconds for which a reply, even a successful one, asks every caller to stop."""
        return None

    @property
    def price(self) -> float:
        """US dollars a search. A hosted service that is used without a key is free."""
        return self.account.price if self.account.key or not self.default_url else 0.0

    @property
    def host(self) -> str:
        return urlsplit(self.account.base_url).netloc.rpartition("@")[2]

    def url(self, path: str, params: Json | None = None) -> str:
        return self.account.base_url + path + (f"?{urlencode(present(params))}" if params else "")

    def rate(self, headers: Mapping[str, str]) -> float | None:
        """The requests a second that a reply's headers allow, if they say."""
        return advertised_rate(headers)

    def filter_notices(self, query: ProviderQuery) -> list[Notice]:
        """A warning for each filter that was asked for and is not applied as asked."""
        # No provider takes a location unless it says so, so that none ignores one silently.
        unsupported = self.unsupported(query) | (set() if self.takes_location else {"location"})
        return [
            Notice("filter", f"{self.name} cannot apply {consequence}.")
            for name, consequence in FILTER_FLAGS.items()
            if name in unsupported and getattr(query, name)
        ]

    def interpret(self, response: HttpResponse, query: ProviderQuery, received: float) -> Reply:
        """Parse the reply to a search, or raise the error that it reports."""
        now = datetime.fromtimestamp(received, UTC)
        reply = self.parse(response, lambda data: self.read(data, query, now), self.refusal)
        earlier_pages, size = (query.page or 1) - 1, self.page_size(query)
        if not earlier_pages:
            return reply
        numbered_on = [
            replace(r, position=r.position + earlier_pages * size if r.position and size else None)
            for r in reply.results
        ]
        return reply._replace(results=numbered_on)

    def parse(
        self,
        response: HttpResponse,
        read: Callable[[Json], T],
        refusal: Callable[[HttpResponse, object], WsearchError],
    ) -> T:
        """Pass a successful reply's JSON object to `read`; raise `refusal` for any other status."""
        try:
            data = json.loads(response.body)
        except (ValueError, RecursionError):
            data = None
        if not 200 <= response.status < 300:
            raise refusal(response, data)
        try:
            if not isinstance(data, dict):
                page = response.body.lstrip().startswith(b"<")
                raise ShapeError("it is a web page" if page else "it is not a whole JSON object")
            if data.get("error"):
                raise ShapeError(f"it reports an error: {self.explanation(data) or 'no details'}")
            return read(data)
        except ShapeError as error:
            raise WsearchError(
                "provider",
                f"{self.name} sent a reply that makes no sense: {error}.",
                f"Try again or use another provider. If it lasts, check {self.name}.base_url "
                "and any proxy.",
            ) from None

    def explanation(self, data: object) -> str:
        """The provider's own words from an error body."""
        return clip(text_at(data, *self.error_paths), 200).rstrip(".")

    def classify(self, status: int, data: object) -> str:
        """The error code for a refusal."""
        if status in (401, 403):
            return "auth"
        by_status = {402: "quota", 408: "provider", 429: "rate_limit"}
        return by_status.get(status, "rejected" if 400 <= status < 500 else "provider")

    def refusal(self, response: HttpResponse, data: object) -> WsearchError:
        """The error for a reply whose status is not a success."""
        status, name = response.status, self.name
        field = self.refused_field(status, data)
        code = "rejected" if field else self.classify(status, data)
        wait = retry_after(status, response.headers)
        cause, hint = {
            "auth": (f"{name} refused the key from {self.account.key_source}", self.key_hint()),
            "quota": (
                f"{name} is out of credit",
                f"Add credit at {name}, or use another provider.",
            ),
            "rate_limit": (
                f"{name} is limiting requests",
                f"{try_again(wait)}, or lower {name}.rate.",
            ),
            "rejected": (f"{name} rejected the request", "Change the query or its filters."),
            "provider": (f"{name} failed", f"{try_again(wait)}, or use another provider."),
        }[code]
        if code == "auth" and not self.account.key:
            cause = f"{name} refused a request without a key"
        elif 300 <= status < 400:
            cause = f"{name} answered with a redirect, which is never followed"
        if 300 <= status < 400 or status in (404, 405, 410):
            hint = f"Check {name}.base_url: the provider's own path is added to it."
        detail = self.explanation(data)
        message = f"{cause} (HTTP {status}{': ' + detail if detail else ''})."
        if field:
            error = FieldRefused(code, message, hint)
            error.field = field
            return error
        temporary = code == "rate_limit" or (code == "provider" and status >= 400)
        return WsearchError(code, message, hint, temporary=temporary, retry_after=wait)

    def key_hint(self) -> str:
        variable = (*self.key_variables, f"WSEARCH_{self.name.upper()}_API_KEY")[0]
        return f"Put a valid key in {variable}, or run `wsearch config set {self.name}.api_key`."

    def credits_cost(self, data: Json, field: str) -> float | None:
        """The cost of the credits that a reply says it used."""
        credits = reported_number(data, field)
        return None if credits is None else credits * self.price


def try_again(wait: float | None) -> str:
    return f"Try again in {wait:.0f} s" if wait else "Try again later"


def present(fields: Json, refused: tuple[str, ...] = ()) -> Json:
    """The fields that have a value and have not been refused."""
    return {
        name: value
        for name, value in fields.items()
        if value not in (None, []) and name not in refused
    }


def reported_number(data: object, path: str, most: float = 100) -> float | None:
    """The number at a path, or None if it is missing or implausible."""
    value = value_at(data, path)
    return float(value) if type(value) in (int, float) and 0 <= value <= most else None


def stated_wait(response: HttpResponse, data: object, path: str) -> float | None:
    """The seconds to wait that a refusal gives in its headers, else at `path` in its body."""
    wait = retry_after(response.status, response.headers)
    return reported_number(data, path, most=PERIOD_DAYS["month"] * 86400) if wait is None else wait


def date_bounds(query: ProviderQuery) -> tuple[date | None, date | None]:
    """The first and last day that the query's period or date range allows."""
    if query.period:
        return datetime.now(UTC).date() - timedelta(PERIOD_DAYS[query.period]), None
    return query.dates or (None, None)


def base_language(query: ProviderQuery) -> str | None:
    """The language without its script or region: `pt` for `pt-BR`."""
    return query.language and query.language.partition("-")[0]


def is_traditional_chinese(query: ProviderQuery) -> bool:
    subtags = set((query.language or "").lower().split("-"))
    return "hans" not in subtags and bool({"hant", "tw", "hk", "mo"} & subtags)
