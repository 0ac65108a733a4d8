"""GitHub's search of issues and pull requests, and the rules of its REST API."""

import re
import time
from datetime import datetime
from typing import Any

from ..errors import WsearchError
from ..models.http import HttpRequest, HttpResponse, Json
from ..models.responses import Result
from ..models.service import ProviderQuery
from ..net.retry import retry_after
from ..text import clip, one_line
from ..urls import http_url
from .filters import date_bounds
from .parsing import Reply, ShapeError, json_or_none, list_at, result, value_at
from .source_base import (
    MAX_RESULTS,
    SNIPPET_CHARS,
    Source,
    count_at,
    day_at,
    facts,
    integer_at,
    line_at,
    string_at,
)

_NAMES_KIND = r"(?i)(?<![^\s(])-?(?:is|type):(?:issue|pr|pull-request)\b"
_ONLY_FOR_PULLS = (
    r"(?i)(?<![^\s(])-?(?:is:(?:merged|unmerged|draft|queued)\b"
    r"|(?:merged|draft|review|reviewed-by|review-requested|head|base):\S)"
)
_MOVED = r"https?://[^?#]*?(/(?:repositories/[0-9]+|repos/[\w-]+)(?:/[\w.%~:/-]*)?)(?:\?.*)?"
_DOT_SEGMENT = r"(?i)/(?:\.|%2e){1,2}(?:/|$)"
# GitHub asks for a minute's wait after a secondary limit that names no time.
_SECONDARY_WAIT = 60.0


class GithubApi(Source):
    default_url = "https://api.github.com"
    max_chars = 256
    filters = frozenset({"period", "dates"})
    qualifiers = (
        "repo|org|user|is|type|in|label|state|reason|author|assignee|mentions|involves|commenter"
        "|milestone|comments|reactions|created|updated|closed|merged|pushed|draft|review|linked|no"
        "|head|base|language|topic|stars|license|archived|fork|forks|size|sort"
    )
    qualifiers_count_toward_limits = False
    default_rate = 15.0  # Its secondary limit is 900 requests a minute.
    error_paths = ("errors.0.message", "message")
    read_bucket = "core"
    missing_hint = "Check the URL. A private repository needs a GITHUB_TOKEN that can read it."

    def headers(self) -> dict[str, str]:
        return super().headers() | {"X-GitHub-Api-Version": "2022-11-28"}

    def get(self, path: str, params: Json | None = None, accept: str = "") -> HttpRequest:
        return super().get(path, params, accept or "application/vnd.github+json")

    def search(self, kind: str, text: str, date_field: str, query: ProviderQuery) -> HttpRequest:
        first, last = date_bounds(query)
        if first:
            text += f" {date_field}:{first}..{last}" if last else f" {date_field}:>={first}"
        params = {"q": text, "per_page": query.limit, "page": query.page}
        return self.get(f"/search/{kind}", params, "application/vnd.github.text-match+json")

    def site_terms(self, query: ProviderQuery) -> list[str]:
        wanted = [term for site in query.sites if (term := _owner_or_repository(site))]
        unwanted = [site for site in query.excluded_sites if site.count("/") <= 2]
        return wanted + [f"-{term}" for site in unwanted if (term := _owner_or_repository(site))]

    def moved_path(self, location: str) -> str | None:
        # A renamed repository or a transferred issue. The host is dropped, never contacted.
        match = re.fullmatch(_MOVED, http_url(location) or "", re.ASCII)
        if not match or re.search(_DOT_SEGMENT, match[1]):
            return None
        return match[1]

    def last_page(self, query: ProviderQuery) -> int:
        return MAX_RESULTS // query.limit

    def check_complete(self, data: Json, reply: Reply) -> Reply:
        """Report a search that saw only part of GitHub, which is not the same as no results."""
        if not reply.results and self.account.why_keyless:
            reply = reply.with_notice("auth", self.account.why_keyless)
        if data.get("incomplete_results") is not True:
            return reply
        if not reply.results:
            raise ShapeError("its search timed out before it found anything")
        message = f"{self.name}'s search timed out; better matches may exist."
        return reply.with_notice("incomplete", message)

    def pause(self, response: HttpResponse) -> float | None:
        headers = response.headers
        refused = response.status in (403, 429)
        if refused and "retry-after" in headers:
            return retry_after(response.status, headers) or _SECONDARY_WAIT
        reset = headers.get("x-ratelimit-reset", "")
        if headers.get("x-ratelimit-remaining") == "0" and re.fullmatch("[0-9]{1,12}", reset):
            # No window is longer than an hour, whatever this machine's clock says.
            return min(max(int(reset) - time.time(), 0.0) + 1, 3600.0)
        limited = refused and (
            response.status == 429 or "rate limit" in line_at(json_or_none(response), "message")
        )
        return _SECONDARY_WAIT if limited else None

    def refusal(self, response: HttpResponse, data: Any) -> WsearchError:
        if response.status in (403, 429) and (wait := self.pause(response)):
            # GitHub's own message is left out, because it holds the caller's IP address.
            whose = "this token" if self.account.key else "requests without a token"
            cause = f"GitHub's rate limit for {whose} is reached (HTTP {response.status})."
            return self.limit_error("rate_limit", cause, wait)
        error = super().refusal(response, data)
        if response.status == 422:  # Among other causes, a repo: that cannot be seen.
            return error.replace(hint=f"{error.hint} {self.account.why_keyless}")
        return error

    def key_hint(self) -> str:
        source = self.account.key_source
        variable = source if source in self.key_variables else "GITHUB_TOKEN"
        advice = f"Put a valid token in {variable}, or unset it: public data needs none."
        return self.account.why_keyless or advice


class Github(GithubApi):
    name = "github"

    def request(self, query: ProviderQuery) -> HttpRequest:
        # GitHub refuses some kinds of token unless the query names issues or pull requests.
        text = " ".join(filter(None, (query.text, _implied_kind(query.text))))
        return self.search("issues", text, "created", query)

    def read(self, data: Json, query: ProviderQuery, now: datetime) -> Reply:
        reply = self.check_complete(data, self.keyword_reply(data.get("items"), _issue, query))
        if reply.results or _implied_kind(query.text) != "is:issue":
            return reply
        message = "Only issues were searched. Add is:pr for pull requests."
        return reply.with_notice("filter", message)


def issue_state(issue: Any) -> str:
    """Describe an issue or a pull request, such as "closed as not planned" or "merged"."""
    state = line_at(issue, "state")
    if value_at(issue, "merged_at") or value_at(issue, "pull_request.merged_at"):
        return "merged"
    if state == "open":
        return "draft" if value_at(issue, "draft") is True else state
    if state == "closed" and is_pull(issue):
        return "closed without merging"
    reason = line_at(issue, "state_reason").replace("_", " ")
    return f"{state} as {reason}" if state == "closed" and reason else state


def is_pull(issue: Any) -> bool:
    """Return True for a pull request, from either the issues or the pulls endpoint."""
    return value_at(issue, "pull_request") is not None or value_at(issue, "head") is not None


def _owner_or_repository(site: str) -> str | None:
    """Return the qualifier for a site filter such as github.com/psf/requests."""
    match = re.match(r"(?:www\.)?github\.com/([\w-]+(/[\w.-]+)?)", site)
    return match and f"{'repo' if match[2] else 'user'}:{match[1]}"


def _implied_kind(text: str) -> str:
    if re.search(_NAMES_KIND, text):
        return ""
    return "is:pull-request" if re.search(_ONLY_FOR_PULLS, text) else "is:issue"


def _issue(item: Json) -> Result | None:
    # Issue templates open with instructions inside HTML comments.
    start = string_at(item, "body")[: 20 * SNIPPET_CHARS]
    body = clip(one_line(re.sub(r"(?s)<!--.*?(?:-->|$)", " ", start)), SNIPPET_CHARS)
    has_reactions = integer_at(item, "reactions.total_count")
    snippet = facts(
        f"{'pull request' if is_pull(item) else 'issue'}, {issue_state(item)}".rstrip(", "),
        count_at(item, "comments", "comment"),
        count_at(item, "reactions.total_count", "reaction") if has_reactions else "",
        body,
    )
    fragments = (
        clip(line_at(match, "fragment"), SNIPPET_CHARS)
        for match in list_at(item, "text_matches")
        if value_at(match, "property") != "title"
    )
    extra = [text for text in dict.fromkeys(fragments) if text not in body]
    published = day_at(item, "created_at")
    return result(item.get("html_url"), line_at(item, "title"), snippet, published, extra[:2])
