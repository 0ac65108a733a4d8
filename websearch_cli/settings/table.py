"""Every setting. This table drives loading, validation, `config`, completion and the docs."""

from collections.abc import Iterator
from typing import Generic, NamedTuple, TypeVar, cast

from .. import validate
from ..errors import WsearchError
from ..providers import PROVIDERS
from ..providers.registry import REGISTRY, with_role
from ..text import safe_to_quote, suggest
from ..validate import Parser
from . import parsers

T = TypeVar("T", covariant=True)

DEFAULT = "default"
READERS = with_role("reader")


class Value(NamedTuple):
    value: object
    # DEFAULT, a variable's name, the config file's path, or how the program gave it.
    source: str


class Setting(Generic[T]):
    """One setting. As an attribute of `SettingValues`, it reads as its typed value."""

    def __init__(
        self,
        name: str,
        parse: Parser[T],
        default: object,
        help: str,
        *,
        aliases: tuple[str, ...] = (),
        choices: tuple[str, ...] = (),
    ) -> None:
        self.name, self.parse, self._default, self.help = name, parse, default, help
        self.aliases, self.choices = aliases, choices
        # The environment variables that set it, strongest first.
        self.variables = (f"WSEARCH_{name.upper().replace('.', '_')}", *aliases)
        self.is_key = name.endswith(".api_key")

    @property
    def default(self) -> object:
        """A provider's defaults are given as functions, so that it is imported only if needed."""
        return self._default() if callable(self._default) else self._default

    def __get__(self, values: "SettingValues", _owner: type) -> T:
        return cast(T, values.lookup(self.name).value)

    def checked(self, value: object, what: str, code: str = "config") -> T:
        return validate.checked(self.parse, value, what, code)


def _one_of(name: str, choices: tuple[str, ...], default: str | None, help: str) -> Setting[str]:
    return Setting(name, validate.choice(*choices), default, help, choices=choices)


def _switch(name: str, default: bool, help: str) -> Setting[bool]:
    return Setting(name, validate.boolean, default, help, choices=("true", "false"))


def _list_of(name: str, choices: tuple[str, ...], help: str) -> Setting[tuple[str, ...] | None]:
    return Setting(name, validate.several_of(*choices), None, help, choices=choices)


class SettingValues:
    """The general settings, as typed attributes."""

    providers = _list_of(
        "providers", tuple(PROVIDERS), "Providers to ask, in fallback order; else every enabled one"
    )
    num_results = Setting("num_results", validate.integer(1, 20), 5, "Most results to show, 1-20")
    country: "Setting[str | None]" = Setting(
        "country", validate.country, None, "Two-letter country code"
    )
    language: "Setting[str | None]" = Setting(
        "language", validate.language, None, "Language code, such as de or pt-BR"
    )
    safe: "Setting[str | None]" = _one_of("safe", validate.SAFE_LEVELS, None, "Safe search")
    exclude_sites: "Setting[tuple[str, ...] | None]" = Setting(
        "exclude_sites", parsers.sites, None, "Sites left out of every search"
    )
    sanitize = Setting(
        "sanitize",
        validate.sanitize_level,
        "secrets",
        "What is removed from queries",
        choices=validate.SANITIZE_LEVELS,
    )
    timeout = Setting(
        "timeout", validate.timeout, 60, "Seconds for each search, batch line or tool call"
    )
    max_tokens: "Setting[int | None]" = Setting(
        "max_tokens", validate.integer(0, 100_000_000), None, "Output limit; 0 is unbounded"
    )
    contact: "Setting[str | None]" = Setting(
        "contact", parsers.contact, None, "Your URL or e-mail address, for the User-Agent"
    )
    cache_ttl = Setting(
        "cache.ttl", validate.duration, "1h", "How long searches are reused; 0 is never"
    )
    page_ttl = Setting(
        "cache.page_ttl", validate.duration, "24h", "The longest that a page is reused"
    )
    paa_ttl = Setting(
        "cache.paa_ttl", validate.duration, "7d", "How long People Also Ask replies are reused"
    )
    cache_max_mb = Setting("cache.max_mb", validate.decimal(0, 1e6), 200, "Size limit of the cache")
    state_dir: "Setting[str | None]" = Setting(
        "state_dir", validate.folder, None, "One folder for the ledger, pacing and the cache"
    )
    daily_budget: "Setting[float | None]" = Setting(
        "budget.daily", validate.usd, None, "Most US dollars to spend in a UTC day"
    )
    monthly_budget: "Setting[float | None]" = Setting(
        "budget.monthly", validate.usd, None, "Most US dollars to spend in a UTC month"
    )
    allow_private = _switch("fetch.allow_private", False, "Allow pages on private addresses")
    allow_ranges: "Setting[tuple[str, ...] | None]" = Setting(
        "fetch.allow_ranges",
        parsers.address_ranges,
        None,
        "Private ranges that a page's host name may resolve to",
    )
    fetch_fallback = _list_of(
        "fetch.fallback",
        ("browser", *READERS),
        "What may read a page that needs JavaScript or refuses plain clients",
    )
    browser: "Setting[str | None]" = Setting(
        "fetch.browser", validate.path, None, "Chrome, Edge or Chromium; else it is looked for"
    )
    browser_sandbox = _switch("fetch.browser_sandbox", True, "Run the browser in its sandbox")

    def __init__(self) -> None:
        self._values: dict[str, Value] = {}

    def lookup(self, name: str) -> Value:
        """Return any setting's value with its source."""
        if name in self._values:
            return self._values[name]
        setting = SETTINGS[name]
        return Value(None if setting.default is None else setting.parse(setting.default), DEFAULT)


def _provider_settings(name: str) -> Iterator[Setting[object]]:
    yield Setting(
        f"{name}.api_key", validate.api_key, None, "The key", aliases=REGISTRY[name].key_variables
    )
    yield Setting(
        f"{name}.base_url",
        validate.base_url,
        lambda: PROVIDERS[name].default_url,
        "Scheme, host and optional prefix; the provider's path is appended",
        aliases=REGISTRY[name].url_variables,
    )
    yield Setting(
        f"{name}.price", validate.usd, lambda: PROVIDERS[name].default_price, "US dollars a search"
    )
    yield Setting(
        f"{name}.rate", validate.decimal(0.001, 1e5), None, "Requests a second; else it is learned"
    )
    yield Setting(
        f"{name}.concurrency",
        validate.integer(1, 1000),
        lambda: PROVIDERS[name].default_concurrency,
        "Requests in flight",
    )
    yield Setting(
        f"{name}.cache_ttl",
        validate.duration,
        lambda: PROVIDERS[name].default_cache_ttl,
        "Replaces cache.ttl and cache.paa_ttl for this provider",
    )


GENERAL: tuple[Setting[object], ...] = (
    *(entry for entry in vars(SettingValues).values() if isinstance(entry, Setting)),
    *(
        _switch(f"{name}.{own.name}", own.default, own.help)
        if isinstance(own.default, bool)
        else _one_of(f"{name}.{own.name}", own.choices, own.default, own.help)
        for name, entry in REGISTRY.items()
        for own in entry.settings
    ),
)
SETTINGS = {setting.name: setting for setting in GENERAL} | {
    setting.name: setting
    for name, entry in REGISTRY.items()
    if not entry.shares_account_with
    for setting in _provider_settings(name)
}


def normal_name(name: str) -> str:
    return name.strip().lower().replace("-", "_")


def find_setting(name: str, where: str = "") -> Setting[object]:
    """Look a setting up, whatever its letter case. `where` locates a mistake in a file."""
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
