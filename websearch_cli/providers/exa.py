"""Exa."""

from datetime import datetime

from ..dates import iso_date
from ..errors import WsearchError
from ..models.http import HttpRequest, HttpResponse, Json
from ..models.responses import Notice, Result
from ..models.service import ProviderQuery
from ..text import clip
from .base import reported_number
from .filters import date_bounds, wants_safe_search
from .parsing import Reply, result, results, text_at, texts_at, value_at
from .reader import MAX_COPY_AGE_HOURS, PageProvider, PageReply

_RESULTS_INCLUDED = 10
# A further result, or a page, costs $0.001 where a search costs $0.007.
_ITEM_SHARE_OF_PRICE = 1 / 7


class Exa(PageProvider):
    name = "exa"
    default_url = "https://api.exa.ai"
    key_header = "x-api-key"
    default_price = 0.007
    filters = frozenset({"country", "period", "dates", "news", "safe"})

    def request(self, query: ProviderQuery) -> HttpRequest:
        first, last = date_bounds(query)
        body = {
            "query": query.text,
            "numResults": query.limit,
            "contents": {"highlights": True},  # Without this there are no snippets.
            "userLocation": query.country and query.country.upper(),
            "startPublishedDate": first and f"{first}T00:00:00.000Z",
            "endPublishedDate": last and f"{last}T23:59:59.999Z",
            "includeDomains": list(query.sites),
            "excludeDomains": list(query.excluded_sites),
            "category": "news" if query.news else None,
            "moderation": wants_safe_search(query) or None,
        }
        return self.post("/search", body)

    def max_cost(self, query: ProviderQuery) -> float:
        extra = max(0, query.limit - _RESULTS_INCLUDED)
        return round(self.price * (1 + extra * _ITEM_SHARE_OF_PRICE), 6)

    def read(self, data: Json, query: ProviderQuery, now: datetime) -> Reply:
        def read_item(item: Json) -> Result | None:
            snippet, *extra = texts_at(item, "highlights") or [text_at(item, "text")]
            published = iso_date(text_at(item, "publishedDate"), now)
            return result(item.get("url"), text_at(item, "title"), snippet, published, extra)

        cost = reported_number(data, "costDollars.total")
        return Reply(*results(data.get("results"), read_item), cost=cost)

    def page_requests(self, url: str) -> list[HttpRequest]:
        body = {"urls": [url], "text": True, "maxAgeHours": MAX_COPY_AGE_HOURS}
        return [self.post("/contents", body)]

    def max_page_cost(self) -> float:
        return round(self.price * _ITEM_SHARE_OF_PRICE, 6)

    def read_page(self, data: Json, url: str) -> PageReply:
        # One URL was asked for, so each list has at most one entry.
        page, cost = value_at(data, "results.0"), reported_number(data, "costDollars.total")
        if text_at(data, "statuses.0.status") != "error":
            return self.markdown_page(page, "text", url, cost)
        problem = text_at(data, "statuses.0.error.tag") or "no reason was given"
        if status := reported_number(data, "statuses.0.error.httpStatusCode", most=599):
            problem += f" (HTTP {status:.0f})"
        if not text_at(page, "text"):
            raise self.page_error(problem, cost or 0.0)
        stale = Notice("via", f"exa could not read {url} afresh, and gave an older copy.")
        return self.markdown_page(page, "text", url, cost)._replace(notices=[stale])

    def page_problem(self, status: int, data: object) -> str | None:
        return (self.explanation(data) or f"HTTP {status}") if status in (403, 422) else None

    def classify(self, status: int, data: object) -> str:
        if text_at(data, "tag") == "X402_PAYMENT_REQUIRED":  # No key arrived.
            return "auth"
        # A bad key is 401. 403 is blocked content, or an option that the plan lacks.
        return "rejected" if status == 403 else super().classify(status, data)

    def refusal(self, response: HttpResponse, data: object) -> WsearchError:
        error = super().refusal(response, data)
        if response.status == 403 and data is not None:
            return error.replace(
                hint="Exa's content policy or your plan does not allow this request. "
                "Reword it, or use another provider."
            )
        return error

    def explanation(self, data: object) -> str:
        # The text of a 402 offers an agent a way to pay, so only its tag is shown.
        tag = clip(text_at(data, "tag"), 60)
        return tag if tag.startswith("X402") else super().explanation(data) or tag
