"""Scavio: Google results and People Also Ask."""

import re
from datetime import datetime
from urllib.parse import urlsplit

from ..dates import iso_date
from ..messages import Message, Option
from ..models.http import HttpRequest, Json
from ..models.responses import Notice, Result
from ..models.service import ProviderQuery
from ..urls import http_url
from .filters import FILTERS, base_language, wants_safe_search
from .parsing import Reply, list_at, questions, result, results, text_at, texts_at, value_at
from .places import google_location, location_country
from .reader import PageProvider, PageReply

_PAGE_SIZE = 10
_MAX_URL_CHARS = 2048
# Any block may be missing, so these keys tell an empty reply from a malformed one.
_SIGNATURE = ("search_information", "search_parameters", "credits_used", "credits_remaining")
_QUESTION_BLOCKS = ("related_questions", "people_also_ask")
_LINK_BLOCKS = ("ai_overview.references", "organic_results", "top_stories", "video_results")


class Scavio(PageProvider):
    name = "scavio"
    default_url = "https://api.scavio.dev"
    default_price = 0.005
    dearest_price = 0.01  # Its smallest pack is 2,500 searches for $25.
    default_rate = 1.0
    default_concurrency = 1
    max_chars = 500
    sites_in_query = True
    filters = FILTERS - {"dates"}
    drops_language_region = True
    question_source = "paa"

    @property
    def _uses_v1(self) -> bool:
        return self.account.options.get("api") == "v1"

    def request(self, query: ProviderQuery) -> HttpRequest:
        if self._uses_v1:
            body: Json = {"query": query.text, "country_code": query.country or "us"}
            headers = {"x-api-key": self.account.key or ""}
            return HttpRequest(self.url("/api/v1/search"), headers, body)
        body = {"query": query.text, "gl": query.country, "hl": base_language(query)}
        if not query.news:
            location = google_location(query)
            body |= {
                "gl": query.country or location_country(query),
                "location": location,
                # The ranking follows a location only in this mode, which drops the questions.
                "web_only": True if location and not query.wants_questions else None,
                "start": ((query.page or 1) - 1) * _PAGE_SIZE or None,
                "time_period": query.period and f"last_{query.period}",
                "safe": "active" if wants_safe_search(query) else None,
            }
        return self.post("/api/v2/google/news" if query.news else "/api/v2/google", body)

    def unsupported(self, query: ProviderQuery) -> set[str]:
        if self._uses_v1:
            return set(FILTERS - {"country"})
        not_for_news = {"location", "period", "safe"} if query.news else set()
        return super().unsupported(query) | not_for_news

    def filter_notices(self, query: ProviderQuery) -> list[Notice]:
        notices = super().filter_notices(query)
        if not query.location or "location" in self.unsupported(query):
            return notices
        consequence = (
            "these may be the whole country's questions"
            if query.wants_questions
            else "it gives no related questions or answer"
        )
        reason = f" only in a search without questions, so {consequence}."
        message = Message("scavio follows ", Option("location"), reason)
        return [*notices, Notice("location", message)]

    def last_page(self, query: ProviderQuery) -> int:
        return 1 if self._uses_v1 or query.news else 100

    def page_size(self, query: ProviderQuery) -> int:
        return _PAGE_SIZE

    def read(self, data: Json, query: ProviderQuery, now: datetime) -> Reply:
        def read_item(item: Json) -> Result | None:
            title, link, domain = text_at(item, "title"), item.get("link") or item.get("url"), None
            if _is_opaque(link):
                domain = _displayed_host(item)
                link = _true_link(data, title, domain) or link
            snippet = text_at(item, "snippet").removesuffix("Read more").rstrip()
            published = iso_date(text_at(item, "date"), now)
            lead, dash, rest = snippet.partition(" — ")
            if dash and len(lead) <= 18 and (dated := iso_date(lead, now)):
                snippet, published = rest, published or dated
            return result(link, title, snippet, published, domain=domain)

        is_news = query.news and not self._uses_v1
        items = data.get("news_results" if is_news else "organic_results")
        if items is None and any(name in data for name in _SIGNATURE + _QUESTION_BLOCKS):
            items = []
        asked = [item for block in _QUESTION_BLOCKS for item in list_at(data, block)]
        return Reply(
            *results(items, read_item),
            questions=questions(asked, "paa"),
            related_searches=texts_at(data, "related_searches", "query", "title"),
            answer=text_at(
                data, "ai_overview.text_blocks.0.snippet", "knowledge_graph.description"
            ),
            cost=self.credits_cost(data, "credits_used"),
        )

    def page_requests(self, url: str) -> list[HttpRequest]:
        if len(url) > _MAX_URL_CHARS:
            raise self.page_error(f"it takes URLs of up to {_MAX_URL_CHARS} characters")
        # `advanced` runs the page's scripts, at the same price as `normal`.
        body = {"url": url, "format": "markdown", "mode": "advanced"}
        return [self.post("/api/v1/extract", body)]

    def read_page(self, data: Json, url: str) -> PageReply:
        cost = self.credits_cost(data, "credits_used")
        return self.markdown_page(data.get("data"), "content", url, cost)

    def page_problem(self, status: int, data: object) -> str | None:
        # A 404 that is not Scavio's JSON comes from a wrong base URL.
        if status in (502, 503, 504) or (status in (400, 404) and isinstance(data, dict)):
            return f"{self.explanation(data) or 'no reason was given'} (HTTP {status})"
        return None


def _is_opaque(link: object) -> bool:
    """Return True for a Google redirect that hides the page's URL."""
    return bool(re.match(r"https?://(?:www\.)?google\.[a-z.]{2,6}/goto\?", str(link)))


def _displayed_host(item: Json) -> str | None:
    """The host at the start of the breadcrumb that Google shows."""
    shown = text_at(item, "displayed_link").lower()
    match = re.match(r"(?:https?://)?((?:[\w-]++\.)+[^\W\d][\w-]*+)(?:[ /›]|$)", shown[:300])
    return match[1] if match else None


def _true_link(data: Json, title: str, host: str | None) -> str | None:
    """The one real URL that the reply gives elsewhere for this title on this host."""
    stem = title.rstrip(". …")
    links = {
        link
        for block in _LINK_BLOCKS
        for other in list_at(data, block)[:100]
        if stem and text_at(other, "title").startswith(stem)
        if (link := http_url(value_at(other, "link"))) and not _is_opaque(link)
        if host
        and (urlsplit(link).hostname or "").removeprefix("www.") == host.removeprefix("www.")
    }
    return links.pop() if len(links) == 1 else None
