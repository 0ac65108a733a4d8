"""Hacker News stories, through Algolia's API."""

from datetime import datetime

from ..models.http import HttpRequest, Json
from ..models.responses import Result
from ..models.service import ProviderQuery
from ..text import clip
from ..urls import http_url
from .parsing import Reply, result
from .source_base import (
    MAX_RESULTS,
    SNIPPET_CHARS,
    Source,
    count_at,
    day_at,
    facts,
    html_to_line,
    line_at,
    string_at,
    unix_bounds,
)

ITEM_URL = "https://news.ycombinator.com/item?id="


class HackerNews(Source):
    name = "hackernews"
    default_url = "https://hn.algolia.com"
    max_chars = 128  # Algolia takes 512 bytes, and a character has up to four.
    filters = frozenset({"period", "dates", "news"})

    def get(self, path: str, params: Json | None = None, accept: str = "") -> HttpRequest:
        return super().get(f"/api/v1{path}", params, accept)

    def request(self, query: ProviderQuery) -> HttpRequest:
        bounds = zip((">=", "<="), unix_bounds(query), strict=True)
        filters = [f"created_at_i{sign}{bound}" for sign, bound in bounds if bound is not None]
        params = {
            "query": query.text,
            "tags": "story",
            "hitsPerPage": query.limit,
            "page": query.page and query.page - 1,
            "numericFilters": ",".join(filters) or None,
        }
        return self.get("/search", params)

    def last_page(self, query: ProviderQuery) -> int:
        return MAX_RESULTS // query.limit

    def read(self, data: Json, query: ProviderQuery, now: datetime) -> Reply:
        return self.keyword_reply(data.get("hits"), _story, query)


def _story(item: Json) -> Result | None:
    if not (item_id := line_at(item, "objectID")).isdecimal():
        return None
    snippet = facts(
        count_at(item, "points", "point"),
        count_at(item, "num_comments", "comment"),
        http_url(item.get("url")),
        clip(html_to_line(string_at(item, "story_text")), SNIPPET_CHARS),
    )
    return result(ITEM_URL + item_id, line_at(item, "title"), snippet, day_at(item, "created_at"))
