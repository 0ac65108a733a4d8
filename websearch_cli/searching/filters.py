"""Checking results against the site and date filters, whatever the provider made of them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from urllib.parse import unquote, urlsplit

from ..errors import WsearchError
from ..messages import Message, Option
from ..models.responses import Notice, Result
from ..models.service import ProviderQuery
from ..providers.filters import date_bounds
from ..text import plural
from ..urls import on_site


def covers(sites: Iterable[str], place: str) -> bool:
    """Return True if `place` lies under one of the sites. Each is a host, and perhaps a path."""
    host, _, path = place.partition("/")
    return any(
        on_site(host, [domain]) and _is_under(path, folder)
        for domain, _, folder in (site.partition("/") for site in sites)
    )


def _is_under(path: str, folder: str) -> bool:
    """A `*` in the folder stands for anything, as in a search engine's `site:`."""
    pattern = re.sub(r"[\[?]", r"[\g<0>]", _as_folder(folder))
    return fnmatchcase(_as_folder(path), pattern + "*")


def _as_folder(path: str) -> str:
    """End the path with a slash, so that `requests` does not cover `requests-html`."""
    name = unquote(path).casefold().removesuffix(".html").strip("/")
    return f"{name}/" if name else ""


def _fits_sites(result: Result, query: ProviderQuery) -> bool:
    parts, wanted = urlsplit(result.url), query.sites
    place = result.domain + parts.path
    if (parts.hostname or "").rstrip(".") != result.domain:  # A redirect that hides the path.
        place, wanted = result.domain, tuple(site.partition("/")[0] for site in wanted)
    return (not wanted or covers(wanted, place)) and not covers(query.excluded_sites, place)


def _fits_dates(result: Result, query: ProviderQuery) -> bool:
    first, last = date_bounds(query)
    return not result.published or str(first or "") <= result.published <= str(last or "9999")


def apply_filters(
    found: Sequence[Result], query: ProviderQuery
) -> tuple[list[Result], list[Notice]]:
    """Return the results that pass, and a warning for each filter that dropped some."""
    on_sites = [result for result in found if _fits_sites(result, query)]
    wanted = [result for result in on_sites if _fits_dates(result, query)]
    notices = []
    if dropped := len(found) - len(on_sites):
        notices.append(Notice("dropped", f"The site filters dropped {plural(dropped, 'result')}."))
    if dropped := len(on_sites) - len(wanted):
        message = Message(f"Dropped {plural(dropped, 'result')} outside ", Option("freshness"), ".")
        notices.append(Notice("dropped", message))
    return wanted, notices


def require_survivor(provider: str, found: Sequence[Result], query: ProviderQuery) -> None:
    """Raise if the filters leave nothing of what was found. Matching pages may still exist."""
    if found and not apply_filters(found, query)[0]:
        kind = "date" if any(_fits_sites(result, query) for result in found) else "site"
        raise WsearchError(
            "rejected",
            f"{provider} gave {plural(len(found), 'result')}, but none within the {kind} filter.",
            "Matching pages may still exist. Try other words, a wider filter or another provider.",
        )


def filter_and_cut(
    found: Sequence[Result], query: ProviderQuery
) -> tuple[list[Result], list[Notice]]:
    """Enforce the filters and the limit, and number what remains."""
    wanted, notices = apply_filters(found, query)
    if query.page and len(wanted) > query.limit:
        hidden = f" hides {len(wanted) - query.limit} of this page's {len(wanted)} results"
        limit = Option("num_results", query.limit)
        message = Message(limit, hidden, ", and the next page starts after them.")
        notices.append(Notice("page", message))
    ranked = [replace(result, rank=rank) for rank, result in enumerate(wanted[: query.limit], 1)]
    return ranked, notices
