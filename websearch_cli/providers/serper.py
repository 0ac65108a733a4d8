"""Serper: Google results and People Also Ask."""

import re
from datetime import datetime

from ..errors import WsearchError
from ..models.http import HttpRequest, Json
from ..models.responses import Notice
from ..models.service import ProviderQuery
from .base import FieldRefused, Provider
from .filters import base_language
from .parsing import Reply, list_at, plain_results, questions, text_at, texts_at
from .places import google_location, location_country

# Asking for more may cost double or be refused.
_PAGE_SIZE = 10
_OPERATOR_NAMES = "site|filetype|ext|(?:all)?in(?:title|url|text|anchor)"


class Serper(Provider):
    name = "serper"
    default_url = "https://google.serper.dev"
    key_header = "X-API-KEY"
    default_price = 0.001
    sites_in_query = True
    filters = frozenset({"country", "language", "location", "period", "news"})
    drops_language_region = True
    question_source = "paa"

    def request(self, query: ProviderQuery) -> HttpRequest:
        body = {
            "q": query.text,
            "num": _PAGE_SIZE,
            "page": query.page,
            "gl": query.country or location_country(query),
            "location": google_location(query),
            "hl": base_language(query),
            "tbs": query.period and f"qdr:{query.period[0]}",
        }
        return self.post("/news" if query.news else "/search", body)

    def filter_notices(self, query: ProviderQuery) -> list[Notice]:
        refusals = {
            "sites": "site filters; its results were filtered here",
            "operators": "the query's quotes or operators; it was sent as plain words, "
            "so results may not obey them",
        }
        return super().filter_notices(query) + [
            Notice("filter", f"serper's free plan refused {refusals[r]}.") for r in query.refused
        ]

    def refused_field(self, status: int, data: object) -> str | None:
        refused = status == 400 and "query pattern not allowed" in text_at(data, "message").lower()
        return "q" if refused else None

    def simpler_query(self, query: ProviderQuery, error: WsearchError) -> ProviderQuery | None:
        """Drop the operators that stand for site filters first, then those that were typed."""
        if not isinstance(error, FieldRefused):
            return None
        if query.sites or query.excluded_sites:
            # As plain words, the sites' names still draw results from them.
            text = " ".join([query.text, *query.sites])
            return query._replace(text=text, sites=(), excluded_sites=(), refused=("sites",))
        words = _plain_words(query.text)
        if not words or words == query.text.split():
            return None
        return query._replace(text=" ".join(words), refused=(*query.refused, "operators"))

    def last_page(self, query: ProviderQuery) -> int:
        return 100

    def page_size(self, query: ProviderQuery) -> int:
        return _PAGE_SIZE

    def read(self, data: Json, query: ProviderQuery, now: datetime) -> Reply:
        items = data.get("news" if query.news else "organic")
        answers = ("answerBox.answer", "answerBox.snippet", "knowledgeGraph.description")
        return Reply(
            *plain_results(items, now, url="link", snippet="snippet", date="date"),
            questions=questions(list_at(data, "peopleAlsoAsk"), "paa"),
            related_searches=texts_at(data, "relatedSearches", "query"),
            answer=text_at(data, *answers),
            cost=self.credits_cost(data, "credits"),
        )

    def classify(self, status: int, data: object) -> str:
        if status == 400 and "credits" in text_at(data, "message").lower():
            return "quota"
        return super().classify(status, data)

    def key_hint(self) -> str:
        return f"{super().key_hint()} It must come from serper.dev; SerpApi is another company."


def _plain_words(text: str) -> list[str]:
    """The query's words without Google's syntax. Exclusions go: as words they would attract."""
    text = re.sub(r'(?<!\S)(?:-(?:\w+:)?"[^"]*"|-\w\S*|(?:before|after):\S+)', " ", text)
    text = re.sub(rf'(?<![^\s(])(?:{_OPERATOR_NAMES}):|["()]', " ", text)
    return [word for word in text.split() if word not in ("OR", "AND", "|")]
