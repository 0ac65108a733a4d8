"""Keenable, the first choice when there is no key."""

import re
from collections.abc import Iterable
from datetime import datetime

from ..dates import iso_date
from ..errors import WsearchError
from ..models.http import HttpRequest, HttpResponse, Json
from ..models.responses import Notice, Result
from ..models.service import ProviderQuery
from .base import reported_number, stated_wait
from .filters import date_bounds
from .parsing import Reply, result, results, text_at, texts_at, value_at
from .reader import MAX_COPY_AGE_HOURS, PageError, PageProvider, PageReply

_SITE_NEEDS_KEY = "public_domain_requires_api_key"
_MAX_RESULTS = 50
# By default a page is cut at 50,000 characters, and may be a stored copy of any age.
_MAX_PAGE_CHARS = 1_000_000
_MAX_INCLUDED, _MAX_EXCLUDED = 50, 1000
# Fields that may be withdrawn, not yet released, or refused for one of their values.
_OPTIONAL_FIELDS = ("site", "include_domains", "exclude_domains", "disable_cards")
# `edu` or `co.uk`. A suffix that this misses is refused, and then filtered locally.
_PUBLIC_SUFFIX = r"[\w-]+|(?:ac|com?|edu|gov?|gouv|net|org?)\.[a-z]{2}"


class Keenable(PageProvider):
    name = "keenable"
    default_url = "https://api.keenable.ai"
    needs_key = False
    key_header = "X-API-Key"
    # Beyond a key's free 100,000 requests a month. Replies state what was really charged.
    default_price = 0.004
    default_rate = 10.0
    filters = frozenset({"period", "dates"})

    def headers(self) -> dict[str, str]:
        return super().headers() | {"X-Keenable-Title": "wsearch"}

    def _path(self, endpoint: str) -> str:
        return f"/v1/{endpoint}" if self.account.key else f"/v1/{endpoint}/public"

    def request(self, query: ProviderQuery) -> HttpRequest:
        first, last = date_bounds(query)
        # Either site field could be ignored without an error, which leaves the local filter.
        filtered_here = query.sites or "excluded_sites" in self.unsupported(query)
        body = {
            "query": query.text,
            "max_results": _MAX_RESULTS if filtered_here else query.limit,
            **_site_field(query),
            "exclude_domains": _excluded_hosts(query),
            "published_after": first and str(first),
            "published_before": last and str(last),
            "disable_cards": True,  # Cards are Keenable's own pages, and expire after a day.
        }
        return self.post(self._path("search"), body, query.refused)

    def unsupported(self, query: ProviderQuery) -> set[str]:
        left_out = super().unsupported(query)
        if not _site_field(query) or any("/" in site for site in query.sites):
            left_out.add("sites")
        if len(_excluded_hosts(query)) < len(query.excluded_sites):
            left_out.add("excluded_sites")
        return left_out

    def site_terms(self, query: ProviderQuery) -> list[str]:
        """Its filters take no path. As words of the query, a path still draws its pages."""
        path = query.sites[0].partition("/")[2] if len(query.sites) == 1 else ""
        return [path.replace("/", " ")] if path else []

    def read(self, data: Json, query: ProviderQuery, now: datetime) -> Reply:
        def read_item(item: Json) -> Result | None:
            snippet = text_at(item, "snippet", "description")
            published = iso_date(text_at(item, "published_at"), now)
            return result(item.get("url"), text_at(item, "title"), snippet, published)

        return Reply(
            *results(data.get("results"), read_item),
            cost=self._cost(data),
            remarks=texts_at(data, "warnings", "message", "code"),  # Of deprecated fields.
        )

    def page_requests(self, url: str) -> list[HttpRequest]:
        # The vendor's clients moved to POST, but only GET is known to work without a key.
        path, size = self._path("fetch"), {"max_chars": _MAX_PAGE_CHARS}
        body = {"urls": [url], "content": size, "retrieval": {"max_age_hours": MAX_COPY_AGE_HOURS}}
        return [self.post(path, body), self.get(path, {"url": url, **size, "live": "true"})]

    def read_page(self, data: Json, url: str) -> PageReply:
        page = data if "content" in data else value_at(data, "results.0")
        if isinstance(failure := value_at(page, "error"), dict):
            raise self._entry_error(failure)
        cost = self._cost(data if "usage" in data else page)
        warnings = {
            "truncated": f"keenable gave only the start of {url}.",
            "stale": f"keenable could not read {url} afresh, and gave an older copy.",
        }
        notices = [Notice("via", text) for flag, text in warnings.items() if value_at(page, flag)]
        download = self.markdown_page(page, "content", url, cost).download
        if value_at(page, "truncated"):  # In the text, so that a cached copy says it too.
            download = download._replace(body=download.body + b"\n\n[keenable cut the page here.]")
        return PageReply(download, cost, notices)

    def _entry_error(self, failure: Json) -> PageError:
        """The error for a failed entry in a 200, which may be about the page or the account."""
        status = int(reported_number(failure, "status", most=599) or 500)
        error = self.page_refusal(HttpResponse(max(status, 400), {}, b""), failure)
        # The request itself was accepted, so its other form would fare no better.
        code = "unreadable" if error.code == "rejected" else error.code
        return PageError(
            code,
            error.message,
            error.hint,
            temporary=error.temporary,
            retry_after=error.retry_after,
        )

    def page_problem(self, status: int, data: object) -> str | None:
        if not _is_about_the_page(data):
            return None
        return self.explanation(data) or text_at(data, "code") or f"HTTP {status}"

    def page_refusal(self, response: HttpResponse, data: object) -> WsearchError:
        error = super().page_refusal(response, data)
        if text_at(data, "code") == _SITE_NEEDS_KEY:
            return error.replace(code="unreadable")
        return error

    def _cost(self, data: object) -> float | None:
        """What a keyed reply says that it cost, in the newer form of `usage` or the older."""
        if value_at(data, "usage.paid") is False:  # The free allowance covered it.
            return 0.0
        amount = text_at(data, "usage.total.amount", "usage.cost.amount_decimal")
        if re.fullmatch(r"[0-9]{1,2}(?:\.[0-9]+)?", amount):
            return float(amount)
        return self.credits_cost(data, "usage.credits")

    def refused_field(self, status: int, data: object) -> str | None:
        # `param` may point into a list, as in `exclude_domains[2]`.
        named = re.findall(r"\w+", text_at(data, "param") or self.explanation(data))
        return next((n for n in named if n in _OPTIONAL_FIELDS), None) if status == 400 else None

    def classify(self, status: int, data: object) -> str:
        code = text_at(data, "code")
        if code == "search_failed_upstream":  # Its status is 422, but the request was fine.
            return "provider"
        # A query that is just a URL is fetched, so a search too can fail because of a page.
        if _is_about_the_page(data) or code == _SITE_NEEDS_KEY:
            return "rejected"
        return super().classify(status, data)

    def refusal(self, response: HttpResponse, data: object) -> WsearchError:
        error = super().refusal(response, data)
        wait = stated_wait(response, data, "retry_after_seconds")
        temporary = error.temporary and value_at(data, "retryable") is not False
        error = error.replace(retry_after=wait, temporary=temporary)
        code, status = text_at(data, "code"), f"HTTP {response.status}"
        if code == _SITE_NEEDS_KEY:
            return error.replace(
                message=f"keenable serves this site only with a key ({status}).",
                hint=f"Use another provider, or get a free key at keenable.ai. {self.key_hint()}",
            )
        if code == "public_rate_limit_hourly":
            return error.replace(
                message=f"keenable's hourly limit for use without a key is reached ({status}).",
                hint=self.limit_hint(wait),
            )
        return error


def _site_field(query: ProviderQuery) -> Json:
    """The field that carries the wanted sites, if one can.

    `site` takes one host and may be withdrawn. Its successor `include_domains` may not be released.
    """
    sites = _domain_list(dict.fromkeys(site.partition("/")[0] for site in query.sites))
    if len(sites) == 1 and not sites[0].startswith(".") and "site" not in query.refused:
        return {"site": sites[0]}
    if 0 < len(sites) <= _MAX_INCLUDED and "include_domains" not in query.refused:
        return {"include_domains": sites}
    return {}


def _excluded_hosts(query: ProviderQuery) -> list[str]:
    hosts = [site for site in query.excluded_sites if "/" not in site][:_MAX_EXCLUDED]
    return [] if "exclude_domains" in query.refused else _domain_list(hosts)


def _domain_list(sites: Iterable[str]) -> list[str]:
    """Keenable refuses a public suffix without a leading dot, and a host with one."""
    return [f".{site}" if re.fullmatch(_PUBLIC_SUFFIX, site) else site for site in sites]


def _is_about_the_page(error: object) -> bool:
    code = text_at(error, "code")
    return (
        text_at(error, "type") == "target_error"
        or code.startswith("target_")
        or code in ("private_url_not_allowed", "page_not_found", "content_not_extracted")
    )
