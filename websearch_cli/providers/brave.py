"""Brave Search API."""

import re
import unicodedata
from collections.abc import Mapping
from datetime import datetime

from ..dates import iso_date
from ..errors import WsearchError
from ..messages import Message, Option
from ..models.http import HttpRequest, HttpResponse, Json
from ..models.responses import Notice, Result
from ..models.service import ProviderQuery
from ..text import one_line
from .base import Provider, present
from .filters import FILTERS, is_traditional_chinese
from .parsing import Reply, list_at, questions, result, results, text_at, texts_at, value_at
from .places import location_country, location_parts

# Brave answers 422 to anything outside these lists.
_COUNTRIES = (
    "ar at au be br ca ch cl cn de dk es fi fr gb hk id in it jp kr mx my nl no nz ph pl pt ru sa "
    "se tr tw us za"
)
_LANGUAGES = (
    "ar bg bn ca cs da de en en-gb es et eu fi fr gl gu he hi hr hu is it jp kn ko lt lv ml mr ms "
    "nb nl pa pl pt-br pt-pt ro ru sk sl sr sv ta te th tr uk vi zh-hans zh-hant"
)
_ERROR_CODES = {
    "SUBSCRIPTION_TOKEN_INVALID": "auth",
    "OPTION_NOT_IN_PLAN": "auth",
    "USAGE_LIMIT_EXCEEDED": "quota",
    "QUOTA_LIMITED": "quota",
    "RATE_LIMITED": "rate_limit",
}
# Characters of place names that Unicode does not decompose into ASCII and an accent.
_UNDECOMPOSED = ("øØłŁđĐðÐı’‘–", "oOlLdDdDi''-")
_LIGATURES = {"ß": "ss", "æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "þ": "th", "Þ": "Th"}


class Brave(Provider):
    name = "brave"
    default_url = "https://api.search.brave.com"
    key_header = "X-Subscription-Token"
    default_price = 0.005
    default_rate = 1.0
    default_concurrency = 32
    default_cache_ttl = "0"  # Its terms reportedly forbid storing results.
    max_chars = 400
    max_words = 50
    sites_in_query = True
    filters = FILTERS
    question_source = "faq"
    error_paths = ("error.meta.errors.0.msg", "error.detail")

    def request(self, query: ProviderQuery) -> HttpRequest:
        freshness = query.period and f"p{query.period[0]}"
        if query.dates:
            freshness = f"{query.dates[0]}to{query.dates[1]}"
        country = query.country or location_country(query)
        params = {
            "q": query.text,
            "count": query.limit,
            "offset": (query.page or 1) - 1 or None,
            "country": country and (_listed_country(country) or "ALL"),
            "search_lang": _language(query),
            "freshness": freshness,
            "safesearch": query.safe or "moderate",
            "extra_snippets": None if query.reads_pages else "true",
            "text_decorations": None if query.news else "false",
        }
        # Brave's own docs give the base URL with this prefix.
        prefix = "" if self.account.base_url.endswith("/res/v1") else "/res/v1"
        request = self.get(f"{prefix}/{'news' if query.news else 'web'}/search", params)
        return request._replace(headers={**request.headers, **_location_headers(query)})

    def unsupported(self, query: ProviderQuery) -> set[str]:
        mapped = {
            "country": _listed_country(query.country),
            "language": _language(query),
            "location": _location_headers(query),
        }
        return {name for name, value in mapped.items() if not value}

    def filter_notices(self, query: ProviderQuery) -> list[Notice]:
        notices = super().filter_notices(query)
        if query.location and not (query.news or _location_headers(query)):
            message = Message("brave takes a ", Option("location"), " in Latin letters only.")
            notices.append(Notice("location", message))
        return notices

    def cache_scope(self, request: HttpRequest) -> list[str]:
        return [value for name, value in request.headers.items() if name.startswith("X-Loc-")]

    def last_page(self, query: ProviderQuery) -> int:
        return 10

    def page_size(self, query: ProviderQuery) -> int:
        return query.limit

    def rate(self, headers: Mapping[str, str]) -> float | None:
        first = re.match(r"[1-9][0-9]{0,5}\b", headers.get("x-ratelimit-limit", ""))
        return super().rate(headers) or (float(first[0]) if first else None)

    def read(self, data: Json, query: ProviderQuery, now: datetime) -> Reply:
        def read_item(item: Json) -> Result | None:
            return result(
                item.get("url"),
                _decoded(text_at(item, "title")),
                _decoded(text_at(item, "description")),
                iso_date(text_at(item, "page_age", "age"), now),
                map(_decoded, texts_at(item, "extra_snippets")),
            )

        block = "results" if query.news else "web"
        items = data.get(block) if query.news else value_at(data, "web.results")
        # With nothing found the block is absent, but the query is still echoed.
        if data.get(block) is None and isinstance(data.get("query"), dict):
            items = []
        return Reply(
            *results(items, read_item),
            questions=questions(list_at(data, "faq.results"), "faq", _decoded),
            related_searches=texts_at(data, "query.related_queries"),
            answer=_decoded(text_at(data, "infobox.results.0.long_desc")),
            corrected_query=text_at(data, "query.altered"),
        )

    def classify(self, status: int, data: object) -> str:
        if text_at(data, "error.meta.errors.0.loc.1") == "x-subscription-token":
            return "auth"
        return _ERROR_CODES.get(text_at(data, "error.code")) or super().classify(status, data)

    def refusal(self, response: HttpResponse, data: object) -> WsearchError:
        error = super().refusal(response, data)
        if text_at(data, "error.code") == "OPTION_NOT_IN_PLAN":
            return error.replace(hint=f"The key must belong to Brave's Search plan. {error.hint}")
        return error


def _decoded(text: str) -> str:
    """Decode whole entities only: `?a=1&copy=2` is not one."""
    if "&" not in text:
        return text
    from html import unescape

    return one_line(re.sub(r"&#?\w{1,10};", lambda entity: unescape(entity[0]), text))


def _listed_country(code: str | None) -> str | None:
    return code.upper() if code and code in _COUNTRIES.split() else None


def _location_headers(query: ProviderQuery) -> dict[str, str]:
    """The headers that carry the location, or none if it cannot be sent."""
    names = [_without_accents(part) for part in location_parts(query)]
    # A header value must be ASCII, and the news endpoint takes no location.
    if query.news or not names or not all(n and n.isascii() and n.isprintable() for n in names):
        return {}
    if country := location_country(query):
        names.pop()
    country = country or query.country
    region = names[1] if len(names) > 1 else None
    headers = {
        "X-Loc-City": names[0] if names else None,
        # X-Loc-State takes a code of up to three characters.
        "X-Loc-State" if region and len(region) <= 3 else "X-Loc-State-Name": region,
        "X-Loc-Country": country and country.upper(),
    }
    return present(headers)


def _without_accents(name: str) -> str:
    letters = "".join(
        _LIGATURES.get(char, char)
        for char in unicodedata.normalize("NFKD", name)
        if not unicodedata.combining(char)
    )
    return letters.translate(str.maketrans(*_UNDECOMPOSED)).strip()


def _language(query: ProviderQuery) -> str | None:
    """Brave's name for the language, or None if it has none."""
    base, *rest = (query.language or "").lower().split("-")
    if base == "zh":
        return "zh-hant" if is_traditional_chinese(query) else "zh-hans"
    if base == "pt":
        return "pt-pt" if (rest[-1] if rest else query.country) == "pt" else "pt-br"
    known = _LANGUAGES.split()
    names = ("-".join([base, *rest]), {"ja": "jp", "no": "nb", "nn": "nb"}.get(base, base))
    return next((name for name in names if name in known), None)
