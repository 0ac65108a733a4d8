"""Every setting. This table drives loading, validation, `config`, completion and the docs."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..errors import WsearchError
from ..providers import PROVIDERS
from ..providers.base import Provider
from ..text import safe_to_quote, suggest
from . import values

SAFE_LEVELS = ("off", "moderate", "strict")
SCAVIO_FORMS = ("v2", "v1")


class Setting(NamedTuple):
    name: str
    parse: values.Parser
    default: Any
    help: str
    aliases: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()

    @property
    def variables(self) -> tuple[str, ...]:
        """The environment variables that set it, strongest first."""
        return (f"WSEARCH_{self.name.upper().replace('.', '_')}", *self.aliases)

    @property
    def is_key(self) -> bool:
        return self.name.endswith(".api_key")


def _one_of(name: str, choices: tuple[str, ...], default: str | None, help: str) -> Setting:
    return Setting(name, values.choice(*choices), default, help, choices=choices)


def _provider_settings(provider: type[Provider]) -> Iterator[Setting]:
    for setting in (
        Setting("api_key", values.api_key, None, "The key", provider.key_variables),
        Setting(
            "base_url",
            values.base_url,
            provider.default_url,
            "Scheme, host and optional prefix; the provider's path is appended",
            provider.url_variables,
        ),
        Setting("price", values.usd, provider.default_price, "US dollars a search"),
        Setting("rate", values.decimal(0.001, 1e5), None, "Requests a second; else it is learned"),
        Setting(
            "concurrency", values.whole(1, 1000), provider.default_concurrency, "Requests in flight"
        ),
        Setting(
            "cache_ttl",
            values.duration,
            provider.default_cache_ttl,
            "Replaces cache.ttl and cache.paa_ttl for this provider",
        ),
    ):
        yield setting._replace(name=f"{provider.name}.{setting.name}")


GENERAL = (
    Setting(
        "providers",
        values.providers,
        None,
        "Providers to ask, in fallback order; else every enabled one",
        choices=tuple(PROVIDERS),
    ),
    Setting("num_results", values.whole(1, 20), 5, "Most results to show, 1-20"),
    Setting("country", values.country, None, "Two-letter country code"),
    Setting("language", values.language, None, "Language code, such as de or pt-BR"),
    _one_of("safe", SAFE_LEVELS, None, "Safe search"),
    Setting("exclude_sites", values.sites, None, "Domains left out of every search"),
    Setting(
        "sanitize",
        values.sanitize_level,
        "secrets",
        "What is removed from queries",
        choices=values.SANITIZE_LEVELS,
    ),
    Setting("timeout", values.timeout, 60, "Seconds for each search, batch line or tool call"),
    Setting("max_tokens", values.whole(0, 100_000_000), None, "Output budget; 0 is unbounded"),
    Setting("cache.ttl", values.duration, "1h", "How long searches are reused; 0 is never"),
    Setting("cache.page_ttl", values.duration, "24h", "How long pages are reused"),
    Setting("cache.paa_ttl", values.duration, "7d", "How long People Also Ask replies are reused"),
    Setting("cache.max_mb", values.decimal(0, 1e6), 200, "Size limit of the cache"),
    Setting("state_dir", values.folder, None, "One folder for the ledger, pacing and the cache"),
    Setting("budget.daily", values.usd, None, "Most US dollars to spend in a UTC day"),
    Setting("budget.monthly", values.usd, None, "Most US dollars to spend in a UTC month"),
    Setting(
        "fetch.allow_private",
        values.boolean,
        False,
        "Allow pages on private addresses",
        choices=("true", "false"),
    ),
    _one_of("scavio.api", SCAVIO_FORMS, "v2", "Which of Scavio's request forms to send"),
)
SETTINGS = {
    setting.name: setting
    for setting in (*GENERAL, *(s for p in PROVIDERS.values() for s in _provider_settings(p)))
}


def normal_name(name: str) -> str:
    return name.strip().lower().replace("-", "_")


def find_setting(name: str, where: str = "") -> Setting:
    """Look a setting up, whatever its letter case. `where` places a mistake in a file."""
    wanted = normal_name(name)
    if wanted in SETTINGS:
        return SETTINGS[wanted]
    by_variable = {v.lower(): s.name for s in SETTINGS.values() for v in s.variables}
    # `name=value` is a common slip, and the value may be a key.
    shown = name.partition("=")[0]
    shown = shown if safe_to_quote(shown) else "..."
    raise WsearchError(
        "config",
        f"Unknown setting '{shown}'{where}.",
        suggest(
            by_variable.get(wanted, shown), SETTINGS, "`wsearch config show --all` lists them all."
        ),
    )
