"""Which providers are asked, and in what order."""

from ..errors import WsearchError
from ..models.service import ProviderQuery
from ..providers import KEYLESS_DEFAULT, PROVIDERS
from ..providers.base import Provider
from ..settings.loading import ARGUMENT, Settings

QUESTIONS_HINT = (
    "Use scavio or serper: get a key at scavio.dev or serper.dev and put it in "
    "SCAVIO_API_KEY or SERPER_API_KEY."
)


def uses_keyless_default(settings: Settings) -> bool:
    return not (settings.providers or settings.enabled())


def search_order(settings: Settings) -> list[Provider]:
    names = settings.providers or settings.enabled() or KEYLESS_DEFAULT
    return [settings.provider(name) for name in names]


def for_search(settings: Settings, query: ProviderQuery, *, raw: bool = False) -> list[Provider]:
    """Return the providers for a search, in fallback order."""
    providers = search_order(settings)
    if uses_keyless_default(settings):
        wanted = [name for name in ("news", "country") if getattr(query, name)]
        providers.sort(
            key=lambda provider: [name in provider.unsupported(query) for name in wanted]
        )
    page = query.page or 1
    able = [provider for provider in providers if provider.last_page(query) >= page]
    if not able:
        raise WsearchError(
            "usage",
            f"{' and '.join(p.name for p in providers)} cannot give page {page} of this search.",
            "Raise -n, or use one that can page: searxng, brave (10 pages), scavio or serper.",
        )
    # Another provider's JSON, or its later page, would not be what was asked for.
    return able[:1] if raw or page > 1 else able


def for_questions(settings: Settings) -> list[Provider]:
    """Return the providers for `paa`, in fallback order."""
    listed, named = settings.providers or (), settings.lookup("providers").source == ARGUMENT
    names = [name for name in listed if "questions" in PROVIDERS[name].roles]
    if not named:
        names = names or settings.enabled()
        # Brave seldom has questions, so it is the last resort.
        google, faq = (
            [name for name in names if PROVIDERS[name].question_source == kind]
            for kind in ("paa", "faq")
        )
        names = google or faq
    if not names:
        which = f"{', '.join(listed)} has no" if named else "No enabled provider has"
        raise WsearchError("auth", f"{which} People Also Ask questions.", QUESTIONS_HINT)
    return [settings.provider(name) for name in names]
