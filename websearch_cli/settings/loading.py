"""The settings in force: argument, then program, environment, config.toml and the default."""

import os
from collections.abc import Mapping, Sequence
from copy import copy
from typing import NamedTuple, cast
from urllib.parse import unquote, urlsplit

from ..errors import WsearchError
from ..models.service import Account
from ..privacy import environment_secrets
from ..providers.base import Provider
from ..providers.registry import PROVIDERS, REGISTRY, with_role
from .file import config_path, locate, parse_config, read_dotenv, read_text
from .table import SETTINGS, Setting, SettingValues, Value, find_setting

ARGUMENT = "argument"
_PROGRAM = "the Client's settings"
_WEB_PROVIDERS = with_role("web")
# A shorter key is a placeholder, and removing it from text would mangle ordinary words.
_SHORTEST_SECRET = 8


class ServiceLimits(NamedTuple):
    rate: float | None
    concurrency: int
    cache_ttl: float | None


def account_name(provider: str) -> str:
    """Return the name under which a provider's settings are kept."""
    return REGISTRY[provider].shares_account_with or provider


class Settings(SettingValues):
    """Read once, when it is made. `isolated` leaves out the environment and all files."""

    def __init__(self, own: Mapping[str, object] | None = None, *, isolated: bool = False) -> None:
        super().__init__()
        self._secrets: frozenset[str] = frozenset()
        self._isolated = isolated
        if not isolated:
            self._load_file()
            self._load_variables(os.environ)
            self._secrets |= environment_secrets(os.environ)
        for name, raw in (own or {}).items():
            setting = find_setting(str(name))
            if raw not in (None, "", [], ()):
                self._put(setting, setting.checked(raw, setting.name), _PROGRAM)

    def for_call(
        self, arguments: Mapping[str, object], also_named: Sequence[str] = ()
    ) -> "Settings":
        """Return a copy with one call's arguments applied, and keys from ./.env if it needs any."""
        settings = copy(self)
        settings._values = dict(self._values)
        for name, raw in arguments.items():
            if raw is not None:
                settings._put(SETTINGS[name], SETTINGS[name].checked(raw, name, "usage"), ARGUMENT)
        if not self._isolated:
            settings._load_dotenv([*(settings.providers or ()), *also_named])
        return settings

    def enabled(self) -> list[str]:
        """Return the web providers that have a key or an instance, in default order."""
        return [
            name
            for name in _WEB_PROVIDERS
            if f"{name}.{'base_url' if REGISTRY[name].url_variables else 'api_key'}" in self._values
        ]

    def provider(self, name: str) -> Provider:
        """Return the provider, set up with the user's account."""
        key = self._field(name, "api_key")
        account = Account(
            base_url=cast(str, self._field(name, "base_url").value or ""),
            key=cast("str | None", key.value),
            key_source=key.source,
            price=cast(float, self._field(name, "price").value),
            api=self.scavio_api if name == "scavio" else None,
        )
        return PROVIDERS[name](account)

    def limits(self, provider: str) -> ServiceLimits:
        return ServiceLimits._make(
            self._field(provider, name).value for name in ServiceLimits._fields
        )

    def secrets(self) -> list[str]:
        """Return every key seen while loading, overridden ones too, longest first."""
        long_enough = (secret for secret in self._secrets if len(secret) >= _SHORTEST_SECRET)
        return sorted(long_enough, key=len, reverse=True)

    def _field(self, provider: str, field: str) -> Value:
        return self.lookup(f"{account_name(provider)}.{field}")

    def _put(self, setting: Setting[object], value: object, source: str) -> None:
        self._values[setting.name] = Value(value, source)
        if setting.is_key:
            self._secrets |= {str(value)}
        elif setting.name.endswith(".base_url"):
            self._secrets |= {unquote(urlsplit(str(value)).password or "")}

    def _load_file(self) -> None:
        path = config_path()
        text = read_text(path)
        for name, raw in parse_config(text, path).items():
            where = locate(text, name, path)
            setting = find_setting(name, where)
            if raw not in ("", []):
                self._put(setting, setting.checked(raw, name + where), path)

    def _load_variables(self, variables: Mapping[str, str]) -> None:
        names = set(variables)
        for setting in SETTINGS.values():
            for variable in reversed(setting.variables):
                if variable in names and (raw := variables[variable].strip()):
                    try:
                        self._put(setting, setting.checked(raw, variable), variable)
                    except WsearchError:
                        # A malformed GITHUB_TOKEN, set for other tools, must not stop a search.
                        if not _is_source_token(setting, variable):
                            raise

    def _load_dotenv(self, named: Sequence[str]) -> None:
        """Load keys only: a repository's .env must not redirect or unprotect a search."""
        any_enabled = bool(self.enabled())
        lacking = [
            name
            for name in _WEB_PROVIDERS
            if name in named or not any_enabled
            if REGISTRY[name].key_variables and not self._field(name, "api_key").value
        ]
        found = read_dotenv() if lacking else {}
        for name in lacking:
            setting = SETTINGS[f"{name}.api_key"]
            for variable in reversed(setting.variables):
                source = f"{variable} in ./.env"
                try:
                    if raw := found.get(variable, "").strip():
                        self._put(setting, setting.checked(raw, source), source)
                except WsearchError:
                    if name in named:  # Otherwise it is some repository's "<your key here>".
                        raise


def _is_source_token(setting: Setting[object], variable: str) -> bool:
    return variable in setting.aliases and setting.name.partition(".")[0] not in _WEB_PROVIDERS
