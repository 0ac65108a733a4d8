"""Which providers are asked, and in what order."""

from collections.abc import Sequence
from contextlib import suppress

from ..errors import WsearchError
from ..gateway.context import CallContext
from ..messages import Message, Option
from ..models.service import ProviderQuery
from ..providers import PROVIDERS
from ..providers.base import Provider
from ..providers.filters import wants_safe_search
from ..providers.registry import KEYLESS_DEFAULT, enabling_setting, with_role
from ..settings.loading import ARGUMENT, Settings
from ..storage.ledger import days_ago

_DAYS_REMEMBERED = 30


def uses_keyless_default(settings: Settings) -> bool:
    return not (settings.providers or settings.enabled())


def search_order(settings: Settings) -> list[Provider]:
    names = settings.providers or settings.enabled() or KEYLESS_DEFAULT
    return [settings.provider(name) for name in names]


def missing_filters(provider: Provider, query: ProviderQuery) -> list[Option]:
    """Return the filters that the provider lacks, of those that make it be passed over."""
    unsupported, missing = provider.unsupported(query), []
    if wants_safe_search(query) and "safe" in unsupported:
        missing.append(Option("safe"))
    if (query.period and "period" in unsupported) or (query.dates and "dates" in unsupported):
        missing.append(Option("freshness"))
    return missing


def for_search(settings: Settings, query: ProviderQuery, *, raw: bool = False) -> list[Provider]:
    """Return the providers for a search, in fallback order."""
    providers = search_order(settings)
    if not any(provider.name in settings.enabled() for provider in providers):
        settings.require_usable_dotenv(settings.providers or with_role("web"))
    if uses_keyless_default(settings):
        wanted = {name for name in ("news", "country") if query._asdict()[name]}
        providers.sort(key=lambda provider: len(wanted & provider.unsupported(query)))
    providers.sort(key=lambda provider: len(missing_filters(provider, query)))
    page = query.page or 1
    able = [provider for provider in providers if provider.last_page(query) >= page]
    if not able:
        others = [n for n in with_role("web") if settings.provider(n).last_page(query) >= page]
        raise WsearchError(
            "usage",
            f"{' and '.join(p.name for p in providers)} cannot give page {page} of this search.",
            Message("Raise ", Option("num_results"), f", or use {' or '.join(others)}."),
        )
    # Another provider's JSON, or its later page, would not be what was asked for.
    return able[:1] if raw or page > 1 else able


def require_usual_provider(context: CallContext) -> None:
    """Refuse to go keyless if the user lately had a provider. An MCP client may have hidden it."""
    if not uses_keyless_default(context.settings):
        return
    recent = []
    with suppress(WsearchError):  # Without a budget, an unusable ledger stops no search.
        recent = context.ledger.since(days_ago(_DAYS_REMEMBERED))
    for row in reversed(recent):
        was_set_up = row.cost_usd or row.provider not in KEYLESS_DEFAULT
        if was_set_up and row.provider in with_role("web"):
            raise WsearchError(
                "config",
                f"Nothing was sent: the user last used {row.provider} on {row.day}, but this MCP "
                "server cannot see it. MCP clients do not pass on the shell's variables.",
                f"The user can run `wsearch config set {enabling_setting(row.provider)} VALUE`, or "
                f"choose the keyless services: `wsearch config set providers "
                f"{','.join(KEYLESS_DEFAULT)}`.",
            )


def _giving(source: str, names: Sequence[str]) -> list[str]:
    """Return those of the providers whose questions come from this source."""
    return [name for name in names if PROVIDERS[name].question_source == source]


def for_questions(settings: Settings) -> list[Provider]:
    """Return the providers for `paa`, in fallback order. This may take a key from ./.env."""
    listed, named = settings.providers or (), settings.lookup("providers").source == ARGUMENT
    names = [name for name in listed if name in with_role("questions")]
    if not listed and not _giving("paa", settings.enabled()):
        settings.take_dotenv_keys(_giving("paa", with_role("questions")))
    if not named:
        names = names or settings.enabled()
        # Pages' own FAQs are rare, so they are the last resort.
        names = _giving("paa", names) or _giving("faq", names)
    if not (listed or _giving("paa", names)):
        settings.require_usable_dotenv(_giving("paa", with_role("questions")))
    if not names:
        which = f"{', '.join(listed)} has no" if named else "No enabled provider has"
        ignored = (notice.message for notice in settings.dotenv_notices())
        message = " ".join([f"{which} People Also Ask questions.", *ignored])
        raise WsearchError("auth", message, questions_hint())
    return [settings.provider(name) for name in names]


def questions_hint() -> str:
    able = [PROVIDERS[name] for name in _giving("paa", with_role("questions"))]
    return (
        f"Use {' or '.join(p.name for p in able)}: "
        f"get a key at {' or '.join(p.website() for p in able)} "
        f"and put it in {' or '.join(p.key_variables[0] for p in able)}."
    )
