"""Checking a search's options and text, and building the ProviderQuery."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import WsearchError
from ..gateway.session import Session
from ..models.responses import Notice
from ..models.service import ProviderQuery
from ..privacy import Redaction, refuse_oversized
from ..settings import values
from ..settings.loading import checked
from ..text import printable


class Options(NamedTuple):
    """What a caller can ask for beyond the settings, as it was typed."""

    freshness: str | None = None
    site: str | Sequence[str] = ()
    exclude_site: str | Sequence[str] = ()
    news: bool = False
    page: int | str | None = None
    merge: bool = False
    content: bool = False
    raw: bool = False


def clean_text(session: Session, text: str) -> Redaction:
    refuse_oversized(text)
    redacted = session.redact(printable(text))
    if redacted.kinds and not any(map(str.isalnum, redacted.text)):
        raise WsearchError(
            "usage",
            f"Nothing was sent: the query is empty without its {', '.join(redacted.kinds)}.",
            "Describe the problem in words. The user can exempt a string with --keep TEXT.",
        )
    if not redacted.text.strip():
        raise WsearchError(
            "usage", "The query is empty.", 'Say what to search for: wsearch "fastapi async"'
        )
    return redacted


def build_query(
    session: Session, options: Options, text: str = ""
) -> tuple[ProviderQuery, list[Notice]]:
    settings = session.settings
    freshness = options.freshness and checked(values.freshness, options.freshness, "freshness")
    page = None if options.page is None else checked(values.whole(1, 1000), options.page, "page")
    sites = checked(values.sites, options.site, "site")
    excluded = checked(values.sites, options.exclude_site, "exclude_site")
    if both := set(sites) & set(excluded):
        raise WsearchError(
            "usage", f"{min(both)} is both wanted and excluded.", "Drop one of the two filters."
        )
    typed_sites = f"{options.site} {options.exclude_site}" if sites or excluded else ""
    if typed_sites and session.redact(typed_sites, "secrets").kinds:
        raise WsearchError("usage", "A site filter holds a secret.", "Give a domain alone.")
    if options.merge and (options.raw or (page or 1) > 1):
        raise WsearchError(
            "usage",
            "--merge cannot be used with --raw or with --page above 1.",
            "Those come from a single provider; choose it with -p.",
        )
    # Asking for a site by name outranks the standing list of exclusions.
    standing = [
        domain
        for domain in settings["exclude_sites"] or ()
        if not any(on_site(site, [domain]) for site in sites)
    ]
    query = ProviderQuery(
        text,
        limit=settings["num_results"],
        country=settings["country"],
        language=settings["language"],
        period=freshness if freshness and isinstance(freshness, str) else None,
        dates=freshness if isinstance(freshness, tuple) else None,
        sites=sites,
        excluded_sites=tuple(dict.fromkeys([*excluded, *standing])),
        news=options.news,
        safe=settings["safe"],
        page=page,
        reads_pages=options.content,
    )
    has_path = typed_sites and re.search(r"[^/:]/\w", typed_sites)
    path_notice = Notice("filter", "Site filters go by domain; the path was ignored.")
    return query, [path_notice] if has_path else []


def on_site(host: str, domains: Sequence[str]) -> bool:
    return any(f".{_ascii(host)}".endswith(f".{_ascii(domain)}") for domain in domains)


def _ascii(host: str) -> str:
    try:
        return host if host.isascii() else host.encode("idna").decode()
    except UnicodeError:
        return host
