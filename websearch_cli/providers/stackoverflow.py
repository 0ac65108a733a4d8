"""Stack Overflow's search, and the rules of the Stack Exchange API."""

import re
from datetime import datetime
from typing import Any

from ..errors import WsearchError
from ..messages import Message, Option
from ..models.http import HttpRequest, HttpResponse, Json
from ..models.responses import Result
from ..models.service import ProviderQuery
from ..net.retry import retry_after
from ..text import clip, one_line
from .parsing import Reply, json_or_none, list_at, result
from .source_base import (
    SNIPPET_CHARS,
    Source,
    count_at,
    day_at,
    facts,
    html_to_line,
    integer_at,
    line_at,
    string_at,
    unix_bounds,
)

# The network's question-and-answer hosts. Its other hosts have no posts in the API.
HOSTS = (
    r"(?:www\.)?(?:(?:(?:ru|es|pt|ja)\.)?(?:meta\.)?stackoverflow\.com"
    r"|(?:meta\.)?(?:superuser\.com|serverfault\.com|askubuntu\.com|mathoverflow\.net)"
    r"|stackapps\.com"
    r"|(?!(?:api|area51|chat|data|www)\.)[a-z0-9-]+(?:\.meta)?\.stackexchange\.com)"
)
_THROTTLED = 502
# The docs give no time for a broken backoff or a burst, only "30 seconds to a few minutes".
_THROTTLE_WAIT = 30.0
_LONGEST_RATE_LIMIT = 600.0
_PAGES_WITHOUT_KEY = 25


class StackOverflow(Source):
    name = "stackoverflow"
    default_url = "https://api.stackexchange.com"
    max_chars = 240
    filters = frozenset({"period", "dates"})
    qualifiers = "user|is|score|answers|views|created|closed|hasaccepted|isaccepted|isanswered"
    tags_in_query = True
    default_rate = 15.0  # More than 30 a second from one address are dropped.
    error_paths = ("error_message", "error_name")

    def headers(self) -> dict[str, str]:
        return {}

    def get(self, path: str, params: Json | None = None, accept: str = "") -> HttpRequest:
        return super().get(f"/2.3{path}", {**(params or {}), "key": self.account.key}, accept)

    def request(self, query: ProviderQuery) -> HttpRequest:
        first, last = unix_bounds(query)
        params = {
            "q": query.text,
            "site": _site(query) or "stackoverflow",
            "sort": "relevance",
            "order": "desc",
            "filter": "withbody",
            "pagesize": query.limit,
            "page": query.page,
            "fromdate": first,
            "todate": last,
        }
        return self.get("/search/advanced", params)

    def unsupported(self, query: ProviderQuery) -> set[str]:
        return super().unsupported(query) | ({"sites"} if len(query.sites) > 1 else set())

    def last_page(self, query: ProviderQuery) -> int:
        return _PAGES_WITHOUT_KEY

    def read(self, data: Json, query: ProviderQuery, now: datetime) -> Reply:
        reply = self.keyword_reply(data.get("items"), _question, query)
        site = _site(query)
        if len(query.sites) == bool(site) and not re.search(r"(?<!\S)site:\S", query.text):
            return reply
        message = Message(
            f"Only {site or 'stackoverflow.com'} was searched. This source takes one Stack "
            "Exchange site at a time, named by ",
            Option("site"),
            ".",
        )
        return reply.with_notice("filter", message)

    def pause(self, response: HttpResponse) -> float | None:
        data = json_or_none(response)
        if integer_at(data, "error_id") == _THROTTLED or response.status == 429:
            stated = re.search(r"available in ([0-9]{1,9}) sec", line_at(data, "error_message"))
            wait = float(stated[1]) if stated else retry_after(response.status, response.headers)
            return wait or _THROTTLE_WAIT
        return max(integer_at(data, "backoff") or 0, 0) or None

    def classify(self, status: int, data: Any) -> str:
        # Every error comes as HTTP 400, with its real status in `error_id`.
        error_id = integer_at(data, "error_id")
        if error_id in (500, 503):
            return "provider"
        if self.account.key and re.search(r"`key`|\bapi key", line_at(data, "error_message")):
            return "auth"
        # A 403 is Cloudflare or a closed method, and no key would help.
        return "rejected" if status == 403 else super().classify(status, data)

    def refusal(self, response: HttpResponse, data: Any) -> WsearchError:
        if not (wait := self.pause(response)):
            return super().refusal(response, data)
        if wait > _LONGEST_RATE_LIMIT:
            return self.limit_error("quota", "Stack Exchange's daily quota is spent.", wait)
        return self.limit_error("rate_limit", "Stack Exchange is limiting requests.", wait)


def _site(query: ProviderQuery) -> str | None:
    hosts = (site.partition("/")[0] for site in query.sites)
    return next((host.removeprefix("www.") for host in hosts if re.fullmatch(HOSTS, host)), None)


def unescaped_at(data: Any, path: str) -> str:
    """Return a title or a name, which the API sends with HTML entities."""
    from html import unescape

    return one_line(unescape(string_at(data, path)))


def score(post: Any) -> str:
    value = integer_at(post, "score")
    return "" if value is None else f"score {value}"


def question_facts(question: Any) -> str:
    answers = count_at(question, "answer_count", "answer")
    if answers and integer_at(question, "accepted_answer_id"):
        answers += ", one accepted"
    reason = unescaped_at(question, "closed_reason")
    closed = f"closed: {reason}" if reason else "closed"
    tags = [f"[{one_line(tag)}]" for tag in list_at(question, "tags") if isinstance(tag, str)]
    return facts(answers, closed if day_at(question, "closed_date") else "", " ".join(tags))


def _question(item: Json) -> Result | None:
    body = clip(html_to_line(string_at(item, "body")), SNIPPET_CHARS)
    snippet = facts(score(item), question_facts(item), body)
    published = day_at(item, "creation_date")
    return result(item.get("link"), unescaped_at(item, "title"), snippet, published)
