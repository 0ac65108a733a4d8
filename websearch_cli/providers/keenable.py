"""Keenable, the first choice when there is no key."""

from datetime import datetime

from ..models.http import HttpRequest, Json
from ..models.responses import Result
from ..models.service import ProviderQuery
from .base import Provider, date_bounds, present
from .parsing import Reply, iso_date, result, results, text_at


class Keenable(Provider):
    name = "keenable"
    default_url = "https://api.keenable.ai"
    key_variables = ("KEENABLE_API_KEY",)
    needs_key = False
    default_price = 0.005  # No price is confirmed; a guess keeps keyed calls under the budget.
    default_rate = 10.0

    def request(self, query: ProviderQuery) -> HttpRequest:
        first, last = date_bounds(query)
        filtered_here = len(query.sites) > 1 or query.excluded_sites
        body = {
            "query": query.text,
            "max_results": 50 if filtered_here else query.limit,
            "site": query.sites[0] if len(query.sites) == 1 else None,
            "published_after": first and str(first),
            "published_before": last and str(last),
        }
        key = self.account.key
        headers = {"X-Keenable-Title": "wsearch"} | ({"X-API-Key": key} if key else {})
        path = "/v1/search" if key else "/v1/search/public"
        return HttpRequest(self.url(path), headers, present(body))

    def unsupported(self, query: ProviderQuery) -> set[str]:
        always = {"country", "language", "news", "safe", "excluded_sites"}
        return always | ({"sites"} if len(query.sites) > 1 else set())

    def read(self, data: Json, query: ProviderQuery, now: datetime) -> Reply:
        def read_item(item: Json) -> Result | None:
            snippet = text_at(item, "snippet", "description")
            published = iso_date(text_at(item, "published_at"), now)
            return result(item.get("url"), text_at(item, "title"), snippet, published)

        return Reply(*results(data.get("results"), read_item))
