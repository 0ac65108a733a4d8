"""Serper: Google results and People Also Ask."""

from datetime import datetime
from typing import Any

from ..models.http import HttpRequest, Json
from ..models.responses import Result
from ..models.service import ProviderQuery
from .base import Provider, base_language, present
from .parsing import Reply, iso_date, list_at, questions, result, results, text_at, texts_at


class Serper(Provider):
    name = "serper"
    roles = ("web", "questions")
    default_url = "https://google.serper.dev"
    key_variables = ("SERPER_API_KEY",)
    default_price = 0.001
    sites_in_query = True
    question_source = "paa"

    def request(self, query: ProviderQuery) -> HttpRequest:
        body = {
            "q": query.text,
            "num": 10,  # More may cost double or be refused.
            "page": query.page,
            "gl": query.country,
            "hl": base_language(query),
            "tbs": query.period and f"qdr:{query.period[0]}",
        }
        path = "/news" if query.news else "/search"
        return HttpRequest(self.url(path), {"X-API-KEY": self.account.key or ""}, present(body))

    def unsupported(self, query: ProviderQuery) -> set[str]:
        return {"dates", "safe"}

    def last_page(self, query: ProviderQuery) -> int:
        return 100

    def read(self, data: Json, query: ProviderQuery, now: datetime) -> Reply:
        def read_item(item: Json) -> Result | None:
            published = iso_date(text_at(item, "date"), now)
            return result(
                item.get("link"), text_at(item, "title"), text_at(item, "snippet"), published
            )

        answers = ("answerBox.answer", "answerBox.snippet", "knowledgeGraph.description")
        return Reply(
            *results(data.get("news" if query.news else "organic"), read_item),
            questions=questions(list_at(data, "peopleAlsoAsk"), "paa"),
            related_searches=texts_at(data, "relatedSearches", "query"),
            answer=text_at(data, *answers),
            cost=self.credits_cost(data, "credits"),
        )

    def classify(self, status: int, data: Any) -> str:
        if status == 400 and "credits" in text_at(data, "message").lower():
            return "quota"
        return super().classify(status, data)

    def key_hint(self) -> str:
        return f"{super().key_hint()} It must come from serper.dev; SerpApi is another company."
