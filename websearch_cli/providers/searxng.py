"""SearXNG, and searx before it: a self-hosted metasearch server."""

import re
import sys
from datetime import datetime
from typing import Any

from ..errors import WsearchError
from ..models.http import HttpRequest, HttpResponse, Json
from ..models.responses import Notice, Result
from ..models.service import ProviderQuery
from ..text import clip
from .base import Provider
from .parsing import (
    Reply,
    iso_date,
    list_at,
    result,
    results,
    strip_highlighting,
    text_at,
    texts_at,
)


class Searxng(Provider):
    name = "searxng"
    url_variables = ("SEARXNG_URL",)
    needs_key = False
    default_rate = 20.0
    sites_in_query = True

    def request(self, query: ProviderQuery) -> HttpRequest:
        params = {
            # The server obeys words like !bang, :lang and <3 unless they are quoted.
            "q": re.sub(r'(?<!\S)(?:!!|[!:?]\w|<\d)[^\s"]*', r'"\g<0>"', query.text),
            "format": "json",
            "pageno": query.page,
            "language": _locale(query),
            "time_range": query.period,
            "safesearch": query.safe and ("off", "moderate", "strict").index(query.safe),
            "categories": "news" if query.news else None,
        }
        # Its limiter takes a client that omits these for a bot.
        headers = {
            "Accept": "application/json, text/html;q=0.1",
            "Accept-Language": _locale(query) or "en",
        }
        if self.account.key:
            headers["Authorization"] = f"Bearer {self.account.key}"
        return HttpRequest(self.url("/search", params), headers)

    def unsupported(self, query: ProviderQuery) -> set[str]:
        # A country can only be sent as the region of a language.
        carried = (_locale(query) or "").lower().endswith(f"-{query.country}")
        return {"dates"} if carried else {"dates", "country"}

    def last_page(self, query: ProviderQuery) -> int:
        return sys.maxsize

    def read(self, data: Json, query: ProviderQuery, now: datetime) -> Reply:
        def read_item(item: Json) -> Result | None:
            published = iso_date(text_at(item, "publishedDate"), now)
            return result(
                item.get("url"), text_at(item, "title"), text_at(item, "content"), published
            )

        found, notices = results(data.get("results"), read_item)
        if failed := clip(", ".join(map(_engine, list_at(data, "unresponsive_engines"))), 300):
            if not found:
                raise WsearchError(
                    "provider",
                    f"searxng has no results, and these engines failed: {failed}.",
                    "Try again or reword the query; the instance's log has the details.",
                )
            notices.append(Notice("engines", f"Some searxng engines failed: {failed}."))
        return Reply(
            found,
            notices,
            related_searches=texts_at(data, "suggestions"),
            answer=text_at(data, "answers.0.answer", "answers.0", "infoboxes.0.content"),
            corrected_query=text_at(data, "corrections.0"),
        )

    def refusal(self, response: HttpResponse, data: Any) -> WsearchError:
        if response.status == 403:
            return WsearchError(
                "rejected",
                "searxng does not allow JSON replies (HTTP 403).",
                "Add json to search.formats in the instance's settings.yml. "
                "Public instances usually refuse it.",
            )
        error = super().refusal(response, data)
        if response.status == 429:
            error.hint = "Turn off server.limiter on your instance: it allows few JSON requests."
        return error


def _engine(failure: Any) -> str:
    name, reason = (
        text_at(failure, "0") or strip_highlighting(failure) or "unnamed",
        text_at(failure, "1"),
    )
    return f"{name} ({reason})" if reason else name


def _locale(query: ProviderQuery) -> str | None:
    """`de` or `pt-BR`; a script, as in `zh-Hans`, would be refused."""
    if not query.language:
        return None
    base, *rest = query.language.split("-")
    regions = [part for part in rest if len(part) == 2]
    by_script = [{"Hans": "CN", "Hant": "TW"}.get(part) for part in rest]
    region = next(filter(None, [*regions, *by_script, query.country]), None)
    return f"{base}-{region.upper()}" if region else base
