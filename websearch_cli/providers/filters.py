"""Reading a query's filters, and saying which of them a provider cannot apply."""

from datetime import UTC, date, datetime, timedelta

from ..messages import Message, Option
from ..models.responses import Notice
from ..models.service import ProviderQuery

# The fields of ProviderQuery that depend on the provider. Sites can also be enforced afterwards.
FILTERS = frozenset({"country", "language", "location", "period", "dates", "news", "safe"})
_PERIOD_DAYS = {"day": 1, "week": 7, "month": 31, "year": 365}
# For each field of ProviderQuery: its option, and what follows if a provider lacks it.
_CONSEQUENCES = {
    "country": ("country", "it was left out"),
    "language": ("language", "it was left out"),
    "location": ("location", "it was left out"),
    "period": ("freshness", "results without a date may be older"),
    "dates": ("freshness", "results without a date may be outside the range"),
    "news": ("news", "these are web results"),
    "safe": ("safe", "results are as it gives them"),
    "sites": ("site", "its results were filtered here"),
    "excluded_sites": ("exclude_site", "its results were filtered here"),
}


def unapplied_notices(provider: str, query: ProviderQuery, unsupported: set[str]) -> list[Notice]:
    """Warn of each of the `unsupported` fields that the query sets."""
    asked = query._asdict()
    return [
        Notice("filter", Message(f"{provider} cannot apply ", Option(option), f"; {consequence}."))
        for name, (option, consequence) in _CONSEQUENCES.items()
        if name in unsupported and asked[name]
    ]


def date_bounds(query: ProviderQuery) -> tuple[date | None, date | None]:
    """The first and last day that the query's period or date range allows."""
    if query.period:
        return datetime.now(UTC).date() - timedelta(_PERIOD_DAYS[query.period]), None
    return query.dates or (None, None)


def wants_safe_search(query: ProviderQuery) -> bool:
    return query.safe in ("moderate", "strict")


def base_language(query: ProviderQuery) -> str | None:
    """The language without its script or region: `pt` for `pt-BR`."""
    return query.language and query.language.partition("-")[0]


def is_traditional_chinese(query: ProviderQuery) -> bool:
    subtags = set((query.language or "").lower().split("-"))
    return "hans" not in subtags and bool({"hant", "tw", "hk", "mo"} & subtags)


def base_language_notices(provider: str, query: ProviderQuery) -> list[Notice]:
    """Warn that the language's script or region is lost, unless the country carries it."""
    base, _, variant = (query.language or "").partition("-")
    if not variant or (variant.lower() == query.country and not is_traditional_chinese(query)):
        return []
    lost = Option("language", query.language)
    return [Notice("filter", Message(f"{provider} takes only {base} of ", lost, "."))]
