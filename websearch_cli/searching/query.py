"""From a request to a query: redacting its text and applying the settings."""

from .. import validate
from ..errors import WsearchError
from ..gateway.context import CallContext
from ..messages import Advice, Message, Option
from ..models.requests import SearchRequest
from ..models.responses import Notice
from ..models.service import ProviderQuery
from ..privacy import Redaction, refuse_oversized, took_most
from ..settings import parsers
from ..text import printable
from .filters import covers

_KEEP_ADVICE = Message(Advice(" To send a string as it is, give it to ", Option("keep"), "."))


def clean_text(context: CallContext, text: str) -> Redaction:
    """Redact a query. Raises if nothing is left of it, and warns if little is."""
    refuse_oversized(text)
    text = printable(text)
    redacted = context.redact(text)
    kinds = ", ".join(redacted.kinds)
    if kinds and not any(map(str.isalnum, redacted.text)):
        raise WsearchError(
            "usage",
            f"Nothing was sent: the query is empty without its {kinds}.",
            "Describe the problem in words." + _KEEP_ADVICE,
        )
    if not redacted.text.strip():
        raise WsearchError(
            "usage", "The query is empty.", 'Say what to search for: wsearch "fastapi async"'
        )
    if took_most(text, redacted):
        message = f"Redaction ({kinds}) took most of the query." + _KEEP_ADVICE
        context.notices.append(Notice("redacted", message))
    return redacted


def build_query(context: CallContext, request: SearchRequest, text: str = "") -> ProviderQuery:
    """Check the request's filters together, and combine them with the settings."""
    settings, freshness = context.settings, request.freshness
    typed = " ".join([*request.site, *request.exclude_site, request.location or ""]).strip()
    if typed and context.redact(typed, "credentials").kinds:
        raise WsearchError(
            "usage", "A site filter or location holds a secret.", "Give a domain or a place alone."
        )
    sites = validate.checked(parsers.sites, request.site, "site")
    excluded = validate.checked(parsers.sites, request.exclude_site, "exclude_site")
    if both := [site for site in sites if covers(excluded, site)]:
        raise WsearchError(
            "usage", f"{both[0]} is both wanted and excluded.", "Drop one of the two filters."
        )
    if request.merge and (request.raw or (request.page or 1) > 1):
        raise WsearchError(
            "usage",
            Message(Option("merge"), " cannot be used with ", Option("raw"), " or a later page."),
            Message("Those come from a single provider; choose it with ", Option("provider"), "."),
        )
    context.notices.extend(settings.dotenv_notices())
    # Asking for a site by name outranks the exclusions in the settings.
    always_excluded = [
        unwanted
        for unwanted in settings.exclude_sites or ()
        if not any(covers([unwanted], site) for site in sites)
    ]
    return ProviderQuery(
        text,
        limit=settings.num_results,
        country=settings.country,
        language=settings.language,
        period=freshness if isinstance(freshness, str) else None,
        dates=freshness if isinstance(freshness, tuple) else None,
        sites=sites,
        excluded_sites=tuple(dict.fromkeys([*excluded, *always_excluded])),
        news=request.news,
        safe=settings.safe,
        page=request.page,
        reads_pages=request.content,
        location=request.location,
    )
