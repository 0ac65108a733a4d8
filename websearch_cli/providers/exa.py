"""Exa."""

from datetime import datetime

from ..models.http import HttpRequest, Json
from ..models.responses import Result
from ..models.service import ProviderQuery
from .base import Provider, date_bounds, present, reported_number
from .parsing import Reply, iso_date, result, results, text_at, texts_at


class Exa(Provider):
    name = "exa"
    default_url = "https://api.exa.ai"
    key_variables = ("EXA_API_KEY",)
    default_price = 0.007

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
            "moderation": query.safe in ("moderate", "strict") or None,
        }
        return HttpRequest(
            self.url("/search"), {"x-api-key": self.account.key or ""}, present(body)
        )

    def unsupported(self, query: ProviderQuery) -> set[str]:
        return {"language"}

    def read(self, data: Json, query: ProviderQuery, now: datetime) -> Reply:
        def read_item(item: Json) -> Result | None:
            snippet, *extra = texts_at(item, "highlights") or [text_at(item, "text")]
            published = iso_date(text_at(item, "publishedDate"), now)
            return result(item.get("url"), text_at(item, "title"), snippet, published, extra)

        cost = reported_number(data, "costDollars.total")
        return Reply(*results(data.get("results"), read_item), cost=cost)

    def classify(self, status: int, data: object) -> str:
        no_key_arrived = text_at(data, "tag") == "X402_PAYMENT_REQUIRED"
        return "auth" if no_key_arrived else super().classify(status, data)

    def explanation(self, data: object) -> str:
        # The tag, since the text of a 402 offers an agent a way to pay.
        tag = text_at(data, "tag")
        return tag if tag.startswith("X402") else super().explanation(data)
