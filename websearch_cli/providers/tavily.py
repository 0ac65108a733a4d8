"""Tavily, with a key or without."""

import re
from datetime import date, datetime, timedelta
from typing import NamedTuple

from ..errors import WsearchError
from ..models.http import HttpRequest, HttpResponse, Json
from ..models.service import ProviderQuery
from .base import stated_wait, try_again
from .filters import FILTERS, base_language, is_traditional_chinese, wants_safe_search
from .parsing import Reply, plain_results, text_at, value_at
from .places import country_names
from .reader import PageProvider, PageReply

_MAX_RESULTS = 20
_MAX_INCLUDED, _MAX_EXCLUDED = 300, 150
# Fields that some plans or values may be refused for.
_OPTIONAL_FIELDS = (
    "safe_search",
    "filter_by_published_date",
    "include_published_date",
    "include_domains",
    "exclude_domains",
    "language",
    "country",
)
# A keyless limit that lifts within this many seconds is waited out.
_SHORT_WAIT = 60
# Billed on every fifth page that is read; the other four report 0.
_EXTRACT_CREDITS = 2


class _SiteFilters(NamedTuple):
    """The query's text and domain lists, arranged so that Tavily accepts them."""

    text: str
    included: list[str]
    excluded: list[str]
    # False if the wanted sites fitted neither in the list nor in the text.
    sent: bool = True


class Tavily(PageProvider):
    name = "tavily"
    default_url = "https://api.tavily.com"
    needs_key = False
    default_price = 0.008
    default_rate = 1.6  # A development key allows 100 a minute.
    max_chars = 400
    filters = FILTERS - {"location"}
    # Never `error.message`: the keyless one urges an agent to make a payment.
    error_paths = ("detail.error", "detail.0.msg", "detail")

    def headers(self) -> dict[str, str]:
        return super().headers() or {"X-Tavily-Access-Mode": "keyless"}

    def request(self, query: ProviderQuery) -> HttpRequest:
        sites = _site_filters(query)
        filtered_here = (query.sites and not sites.included) or _some_not_excluded(query, sites)
        body = {
            # A query of one character is refused.
            "query": sites.text if len(sites.text) > 1 else f'"{sites.text}"',
            "max_results": _MAX_RESULTS if filtered_here else query.limit,
            "topic": "news" if query.news else None,
            "country": _country(query),
            "language": _language(query),
            "safe_search": wants_safe_search(query) or None,
            "time_range": query.period,
            "start_date": query.dates and str(query.dates[0]),
            "end_date": query.dates and str(_end_date(*query.dates)),
            "include_published_date": True,
            # Without this, undated pages pass any time range.
            "filter_by_published_date": bool(query.period or query.dates) or None,
            "include_domains": sites.included,
            "exclude_domains": sites.excluded,
        }
        return self.post("/search", body, query.refused)

    def unsupported(self, query: ProviderQuery) -> set[str]:
        sites, undated_pass = _site_filters(query), "filter_by_published_date" in query.refused
        left_out = {
            "country": not _country(query) or "country" in query.refused,
            "language": not _language(query) or "language" in query.refused,
            "safe": "safe_search" in query.refused,
            "period": undated_pass,
            "dates": undated_pass,
            "sites": not sites.sent,
            "excluded_sites": _some_not_excluded(query, sites),
        }
        return super().unsupported(query) | {name for name in left_out if left_out[name]}

    def read(self, data: Json, query: ProviderQuery, now: datetime) -> Reply:
        items = data.get("results")
        found = plain_results(items, now, url="url", snippet="content", date="published_date")
        return Reply(*found, answer=text_at(data, "answer"))

    def page_requests(self, url: str) -> list[HttpRequest]:
        # `advanced` runs the page's scripts, the usual reason not to download it directly.
        body = {
            "urls": [url],
            "format": "markdown",
            "extract_depth": "advanced",
            "include_usage": True,
        }
        return [self.post("/extract", body)]

    def max_page_cost(self) -> float:
        return _EXTRACT_CREDITS * self.price

    def read_page(self, data: Json, url: str) -> PageReply:
        page, cost = value_at(data, "results.0"), self.credits_cost(data, "usage.credits")
        if page is None and value_at(data, "failed_results.0"):
            problem = text_at(data, "failed_results.0.error") or "no reason was given"
            raise self.page_error(problem, cost or 0.0)
        return self.markdown_page(page, "raw_content", url, cost)

    def page_problem(self, status: int, data: object) -> str | None:
        if status == 434:
            return "it has no capacity for live pages on this plan"
        return text_at(data, "detail.failed_results.0.error") or None

    def refused_field(self, status: int, data: object) -> str | None:
        if status not in (400, 403, 422):
            return None
        reason = text_at(data, "detail.0.loc.1", *self.error_paths).lower().replace(" ", "_")
        return next((field for field in _OPTIONAL_FIELDS if field in reason), None)

    def classify(self, status: int, data: object) -> str:
        if status == 403 and self.explanation(data):  # The plan lacks something; a bad key is 401.
            return "rejected"
        return "quota" if status in (432, 433) else super().classify(status, data)

    def refusal(self, response: HttpResponse, data: object) -> WsearchError:
        # Only the limits on keyless use have a code. Not all of the codes are published.
        code = text_at(data, "error.code")
        keyless = not self.account.key or code.endswith("_cap_reached")
        if not (code and keyless and 400 <= response.status < 500):
            return super().refusal(response, data)
        wait = stated_wait(response, data, "error.retry_after_seconds")
        is_short = wait is not None and wait < _SHORT_WAIT
        window = re.match(r"(?:hour|dai|month)ly", code)
        return WsearchError(
            "rate_limit" if is_short else "quota",
            f"tavily's {window[0] + ' ' if window else ''}limit for use without a key is reached "
            f"(HTTP {response.status}).",
            f"{try_again(wait)}, or get a free key at tavily.com. {self.key_hint()}",
            temporary=is_short,
            retry_after=wait,
        )


def _end_date(first: date, last: date) -> date:
    """Equal dates are refused. The extra day's results are dropped afterwards, by their dates."""
    return last + timedelta(1) if first == last < date.max else last


def _site_filters(query: ProviderQuery) -> _SiteFilters:
    text, wanted, unwanted = query.text, list(query.sites), list(query.excluded_sites)
    words = [word.strip("()") for word in text.split() if word not in ("OR", "AND")]
    typed = [word[5:] for word in words if re.fullmatch(r"(?i)site:\S+", word)]
    typed_unwanted = [word[6:] for word in words if re.fullmatch(r"(?i)-site:\S+", word)]
    if typed and len(typed) + len(typed_unwanted) == len(words):
        # A query of nothing but `site:` terms is refused, so the sites' names become its words.
        wanted = [re.sub(r"^(?:https?://)?\*?\.?", "", site) or site for site in typed]
        text, unwanted = " ".join(wanted), unwanted + typed_unwanted
    # The lists do not take a bare suffix such as `edu`, but `site:edu` beside other words works.
    # Only the list of wanted sites is known to take a path.
    excluded = [site for site in unwanted if "." in site and "/" not in site][:_MAX_EXCLUDED]
    if "exclude_domains" in query.refused:
        excluded = []
    listable = len(wanted) <= _MAX_INCLUDED and all("." in site for site in wanted)
    if not wanted or (listable and "include_domains" not in query.refused):
        return _SiteFilters(text, wanted, excluded)
    with_operators = f"{text} {' OR '.join(f'site:{site}' for site in wanted)}"
    fits = len(with_operators) <= Tavily.max_chars
    return _SiteFilters(with_operators if fits else text, [], excluded, sent=fits)


def _some_not_excluded(query: ProviderQuery, sites: _SiteFilters) -> bool:
    return not set(query.excluded_sites) <= set(sites.excluded)


def _country(query: ProviderQuery) -> str | None:
    """Tavily takes a country's name, not its code, and not for news."""
    return country_names().get(query.country) if query.country and not query.news else None


def _language(query: ProviderQuery) -> str | None:
    """A two-letter code, with a region only for Chinese."""
    base = base_language(query)
    if base == "zh":
        return "zh-tw" if is_traditional_chinese(query) else "zh-cn"
    return base if base and len(base) == 2 else None
