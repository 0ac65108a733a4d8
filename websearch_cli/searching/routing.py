"""Which providers are asked, and in what order."""

from ..errors import WsearchError
from ..gateway.session import Session
from ..models.service import ProviderQuery
from ..providers import KEYLESS_DEFAULT, PROVIDERS
from ..providers.base import Provider
from ..settings.loading import ARGUMENT


def search_order(session: Session) -> list[Provider]:
    names = session.settings["providers"] or session.settings.enabled() or KEYLESS_DEFAULT
    return [session.provider(name) for name in names]


def for_search(session: Session, query: ProviderQuery, *, raw: bool) -> list[Provider]:
    """Another provider's JSON, or its later page, would not be what was asked for."""
    providers = search_order(session)
    page = query.page or 1
    able = [provider for provider in providers if provider.last_page(query) >= page]
    if not able:
        raise WsearchError(
            "usage",
            f"{' and '.join(p.name for p in providers)} cannot give page {page} of this search.",
            "Raise -n, or use one that can page: searxng, brave (10 pages), scavio or serper.",
        )
    return able[:1] if raw or page > 1 else able


def for_questions(session: Session) -> list[Provider]:
    listed, source = session.settings.lookup("providers")
    names = [name for name in listed or () if PROVIDERS[name].question_source]
    if source != ARGUMENT:
        names = names or session.settings.enabled()
        # Brave seldom has questions, so it is the last resort.
        google, faq = (
            [name for name in names if PROVIDERS[name].question_source == kind]
            for kind in ("paa", "faq")
        )
        names = google or faq
    if not names:
        which = f"{', '.join(listed)} has no" if source == ARGUMENT else "No enabled provider has"
        raise WsearchError(
            "auth",
            f"{which} People Also Ask questions.",
            "Use scavio or serper: get a key at scavio.dev or serper.dev and put it in "
            "SCAVIO_API_KEY or SERPER_API_KEY.",
        )
    return [session.provider(name) for name in names]


def obstacle(
    session: Session, provider: Provider, *, check_budget: bool = True
) -> WsearchError | None:
    """Why a provider that is set up cannot be asked now: its key, its credit or the budget."""
    if known := session.exhausted.get(provider.name):
        return WsearchError(known.code, known.message, known.hint)
    try:
        if check_budget and provider.price and session.budget.is_set:
            session.ledger.check(provider.name, provider.price, session.budget)
    except WsearchError as error:
        return error
    return None


def setup_problem(provider: Provider) -> WsearchError | None:
    """Why nothing can be sent to a provider as it is set up."""
    name, account = provider.name, provider.account
    if not account.base_url:
        return WsearchError(
            "config",
            f"{name} has no address.",
            f"Set {provider.url_variables[0]}, or run `wsearch config set {name}.base_url URL`.",
        )
    if provider.needs_key and not account.key:
        return WsearchError("auth", f"{name} has no key.", provider.key_hint())
    if account.base_url.startswith("http:") and (account.key or "@" in account.base_url):
        from urllib.parse import urlsplit

        from ..net.address import is_loopback

        if not is_loopback(urlsplit(account.base_url).hostname or ""):
            return WsearchError(
                "config",
                f"{name}.base_url is plain HTTP, and a key is sent only over HTTPS or to loopback.",
                f"Use an https:// address for {name}.base_url.",
            )
    return None
