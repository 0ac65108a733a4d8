"""The base class of providers. A subclass declares its facts and overrides what differs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import ClassVar, Self, TypeVar
from urllib.parse import urlencode

from ..errors import WsearchError
from ..models.http import HttpRequest, HttpResponse, Json
from ..models.responses import Notice
from ..models.service import Account, ProviderQuery, Role
from ..net.retry import advertised_rate, retry_after
from ..text import clip, one_line
from ..urls import host_of
from .filters import FILTERS, base_language_notices, unapplied_notices
from .parsing import Reply, ShapeError, json_or_none, text_at, value_at
from .places import missing_country_notices
from .registry import REGISTRY, account_name

T = TypeVar("T")

_LONGEST_WAIT = 31 * 86400


class FieldRefused(WsearchError):
    """A request was rejected for one part, `field`, that the search can do without."""

    field = ""


class Provider(ABC):
    """Builds requests for one service and parses its replies. It does no I/O."""

    name: ClassVar[str]
    # These three are filled in from the provider's entry in the registry.
    roles: ClassVar[tuple[Role, ...]]
    key_variables: ClassVar[tuple[str, ...]]
    url_variables: ClassVar[tuple[str, ...]]
    default_url: ClassVar[str | None] = None
    needs_key: ClassVar[bool] = True
    default_price: ClassVar[float] = 0.0
    # What a budget assumes until the user sets a price, if some plans cost more than the default.
    dearest_price: ClassVar[float | None] = None
    # Requests a second, used when no header states the limit.
    default_rate: ClassVar[float] = 5.0
    default_concurrency: ClassVar[int] = 8
    default_cache_ttl: ClassVar[str | None] = None
    max_chars: ClassVar[int] = 2000
    max_words: ClassVar[int] = 2000
    # True when site filters are sent as `site:` in the query, and so count toward its limits.
    sites_in_query: ClassVar[bool] = False
    # The NAMEs of the query's NAME:VALUE terms. Shortening keeps those terms.
    qualifiers: ClassVar[str] = "site|filetype|ext|in(?:title|url|text|body)|before|after|lang|loc"
    qualifiers_count_toward_limits: ClassVar[bool] = True
    # True when `[name]` in the query restricts it to a tag.
    tags_in_query: ClassVar[bool] = False
    # Those of `FILTERS` that `request` sends. The user is warned of any other.
    filters: ClassVar[frozenset[str]] = frozenset()
    # True when only `pt` of `pt-BR` can be sent.
    drops_language_region: ClassVar[bool] = False
    # The header that carries the key as it is. None sends it as a bearer token.
    key_header: ClassVar[str | None] = None
    # "paa" for Google's People Also Ask, "faq" for pages' own lists of questions.
    question_source: ClassVar[str | None] = None
    # Where an error body keeps its explanation.
    error_paths: ClassVar[tuple[str, ...]] = ("error.message", "message", "error")

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            cls.roles, account = REGISTRY[cls.name].roles, REGISTRY[account_name(cls.name)]
            cls.key_variables, cls.url_variables = account.key_variables, account.url_variables

    def __init__(self, account: Account) -> None:
        self.account = account

    @abstractmethod
    def request(self, query: ProviderQuery) -> HttpRequest:
        """Build the search request."""

    @abstractmethod
    def read(self, data: Json, query: ProviderQuery, now: datetime) -> Reply:
        """Parse a successful reply that arrived at `now`. Raise ShapeError if it is malformed."""

    def unsupported(self, query: ProviderQuery) -> set[str]:
        """The fields of this query that the request leaves out. Add to them if that varies."""
        return set(FILTERS - self.filters)

    def site_terms(self, query: ProviderQuery) -> list[str]:
        """What is added to the query's text to stand for its site filters."""
        if not self.sites_in_query:
            return []
        wanted = [" OR ".join(f"site:{site}" for site in query.sites)] if query.sites else []
        return wanted + [f"-site:{site}" for site in query.excluded_sites]

    def cache_scope(self, request: HttpRequest) -> list[str]:
        """What a reply depends on besides the request's URL and body."""
        return []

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

    def without_token(self) -> Self:
        """A copy without the key, for a tool call that may not read private data."""
        why = (
            "In tool calls, only public data is read. The user can change that with "
            f"`wsearch config set {account_name(self.name)}.private true`."
        )
        return type(self)(self.account._replace(key=None, why_keyless=why))

    @property
    def price(self) -> float:
        """US dollars a search. A hosted service that is used without a key is free."""
        return self.account.price if self.account.key or not self.default_url else 0.0

    @property
    def host(self) -> str:
        return host_of(self.account.base_url)

    def url(self, path: str, params: Json | None = None) -> str:
        return self.account.base_url + path + (f"?{urlencode(present(params))}" if params else "")

    def headers(self) -> dict[str, str]:
        """The headers that every request has."""
        if not (key := self.account.key):
            return {}
        return {self.key_header: key} if self.key_header else {"Authorization": f"Bearer {key}"}

    def get(self, path: str, params: Json | None = None, accept: str = "") -> HttpRequest:
        """Build a GET request. Parameters without a value are left out."""
        headers = self.headers() | {"Accept": accept or "application/json"}
        return HttpRequest(self.url(path, params), headers)

    def post(self, path: str, body: Json, refused: tuple[str, ...] = ()) -> HttpRequest:
        """Build a POST request. Fields without a value, and `refused` ones, are left out."""
        return HttpRequest(self.url(path), self.headers(), present(body, refused))

    def rate(self, headers: Mapping[str, str]) -> float | None:
        """The requests a second that a reply's headers allow, if they say."""
        return advertised_rate(headers)

    def filter_notices(self, query: ProviderQuery) -> list[Notice]:
        """A warning for each filter that was asked for and is not applied as asked."""
        unsupported = self.unsupported(query)
        notices = unapplied_notices(self.name, query, unsupported)
        if self.drops_language_region and "language" not in unsupported:
            notices += base_language_notices(self.name, query)
        if "location" not in unsupported:
            notices += missing_country_notices(self.name, query)
        return notices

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
        data = json_or_none(response)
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
        # A provider refuses in JSON. Anything else comes from a firewall or a proxy before it.
        if status == 403 and data is None and response.body.strip():
            return self._firewall_error(response.body)
        field = self.refused_field(status, data)
        code = "rejected" if field else self.classify(status, data)
        wait = retry_after(status, response.headers)
        cause, hint = {
            "auth": (f"{name} refused the key from {self.account.key_source}", self.key_hint()),
            "quota": (
                f"{name} is out of credit",
                f"Add credit at {name}, or use another provider.",
            ),
            "rate_limit": (f"{name} is limiting requests", self.limit_hint(wait)),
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
            return FieldRefused(code, message, hint).replace(field=field)
        temporary = code == "rate_limit" or (code == "provider" and status >= 400)
        return WsearchError(code, message, hint, temporary=temporary, retry_after=wait)

    def _firewall_error(self, body: bytes) -> WsearchError:
        text = one_line(body[:1000].decode(errors="replace"))
        reason = "" if text.startswith("<") else f": {clip(text, 200).rstrip('.')}"
        return WsearchError(
            "rejected",
            f"A firewall or proxy refused the request to {self.name} (HTTP 403{reason}).",
            f"Check that this network may reach {self.host}, or use another provider.",
        )

    def limit_hint(self, wait: float | None) -> str:
        """The remedy for a limit that lifts in `wait` seconds."""
        if self.account.key or not self.key_variables:
            return f"{try_again(wait)}, or use another provider. See also {self.name}.rate."
        return f"{try_again(wait)}, or get a free key at {self.website()}. {self.key_hint()}"

    @classmethod
    def website(cls) -> str:
        return ".".join(host_of(cls.default_url or "").split(".")[-2:])

    def key_hint(self) -> str:
        variable = (*self.key_variables, f"WSEARCH_{self.name.upper()}_API_KEY")[0]
        return f"Put a valid key in {variable}, or run `wsearch config set {self.name}.api_key`."

    def credits_cost(self, data: object, field: str) -> float | None:
        """The cost of the credits that a reply says it used."""
        credits = reported_number(data, field)
        return None if credits is None else credits * self.price


def try_again(wait: float | None) -> str:
    if not wait:
        return "Try again later"
    if wait < 120:
        return f"Try again in {wait:.0f} s"
    if wait < 7200:
        return f"Try again in {wait / 60:.0f} minutes"
    return f"Try again in {wait / 3600:.0f} hours"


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
    return reported_number(data, path, most=_LONGEST_WAIT) if wait is None else wait
