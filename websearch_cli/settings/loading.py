"""The settings in force: argument, then program, environment, config.toml and the default."""

import os
from collections.abc import Mapping, Sequence
from copy import copy
from typing import TYPE_CHECKING, NamedTuple, cast
from urllib.parse import unquote, urlsplit

from ..errors import WsearchError
from ..models.responses import Notice
from ..models.service import Account
from ..privacy import environment_secrets
from ..providers import PROVIDERS
from ..providers.base import Provider
from ..providers.registry import (
    REGISTRY,
    account_name,
    enabling_setting,
    with_role,
)
from .file import config_path, locate, parse_config, read_text
from .table import DEFAULT, SETTINGS, Setting, SettingValues, Value, find_setting

if TYPE_CHECKING:
    from .dotenv import Line

ARGUMENT = "argument"
_PROGRAM = "the Client's settings"
_WEB_PROVIDERS = with_role("web")
# A shorter key is a placeholder, and removing it from text would mangle ordinary words.
_SHORTEST_SECRET = 8


class ServiceLimits(NamedTuple):
    rate: float | None
    concurrency: int
    cache_ttl: float | None


class Settings(SettingValues):
    """Read once, when it is made. `isolated` leaves out the environment and all files."""

    def __init__(self, own: Mapping[str, object] | None = None, *, isolated: bool = False) -> None:
        super().__init__()
        self._secrets: frozenset[str] = frozenset()
        self._isolated = isolated
        self._dotenv: Sequence[Line] = ()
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
        if not self._isolated and os.path.isfile(".env"):
            from .dotenv import read_dotenv

            settings._dotenv = read_dotenv(settings.providers or ())
            named = [*(settings.providers or ()), *also_named]
            settings.take_dotenv_keys(named if settings.enabled() else _WEB_PROVIDERS)
        return settings

    def take_dotenv_keys(self, providers: Sequence[str]) -> None:
        """Give these providers their keys from ./.env, if they have none."""
        for line in self._dotenv:
            if line.provider in providers and not line.problem and line.setting not in self._values:
                setting = SETTINGS[line.setting]
                self._put(setting, setting.parse(line.value), line.source)

    def require_usable_dotenv(self, providers: Sequence[str]) -> None:
        """Raise if the user's own ./.env tries, and fails, to enable one of these providers."""
        for line in self._dotenv:
            if line.provider in providers and line.is_own and line.setting not in self._values:
                value = "" if SETTINGS[line.setting].is_key else " URL"  # A key is asked for.
                raise WsearchError(
                    "config",
                    f"Nothing was sent, as {line.source} cannot be used: {line.problem}.",
                    f"Fix or remove that line, or run `wsearch config set {line.setting}{value}`.",
                )

    def dotenv_notices(self) -> list[Notice]:
        """Warn of wsearch's lines in ./.env that have no effect, once for each reason."""
        unused: dict[str, list[str]] = {}
        for line in self._dotenv:
            current = self._values.get(line.setting)
            if current and (current.source == line.source or current.value == line.value):
                continue
            if line.value is None or line.value != os.environ.get(line.variable):
                rival = (
                    f"{current.source} comes first" if current else "another provider is enabled"
                )
                unused.setdefault(line.problem or rival, []).append(line.variable)
        return [
            Notice("dotenv", f"Ignored {', '.join(variables)} in ./.env: {reason}.")
            for reason, variables in unused.items()
        ]

    def lookup(self, name: str) -> Value:
        found = super().lookup(name)
        provider, _, field = name.partition(".")
        # A cap must hold whatever the user really pays.
        is_guessed_price = field == "price" and found.source == DEFAULT
        if is_guessed_price and (self.daily_budget, self.monthly_budget) != (None, None):
            return Value(PROVIDERS[provider].dearest_price or found.value, DEFAULT)
        return found

    def enabled(self) -> list[str]:
        """Return the web providers that have a key or an instance, in default order."""
        return [name for name in _WEB_PROVIDERS if enabling_setting(name) in self._values]

    def provider(self, name: str) -> Provider:
        """Return the provider, set up with the user's account."""
        key, own_settings = self._field(name, "api_key"), REGISTRY[account_name(name)].settings
        ignored = [line for line in self._dotenv if line.provider == name and line.problem]
        account = Account(
            base_url=cast(str, self._field(name, "base_url").value or ""),
            key=cast("str | None", key.value),
            key_source=key.source,
            price=cast(float, self._field(name, "price").value),
            options={own.name: self._field(name, own.name).value for own in own_settings},
            why_keyless=" ".join(f"Ignored {line.source}: {line.problem}." for line in ignored),
        )
        return PROVIDERS[name](account)

    def has_key_from_environment(self, provider: str) -> bool:
        setting = SETTINGS[f"{account_name(provider)}.api_key"]
        return self.lookup(setting.name).source in setting.variables

    def limits(self, provider: str) -> ServiceLimits:
        return ServiceLimits._make(
            self._field(provider, name).value for name in ServiceLimits._fields
        )

    def secrets(self) -> list[str]:
        """Return the environment's secrets and every key seen while loading, longest first."""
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
                        # A malformed token that was set for other tools must not stop a search.
                        if not _is_source_token(setting, variable):
                            raise


def _is_source_token(setting: Setting[object], variable: str) -> bool:
    return variable in setting.aliases and setting.name.partition(".")[0] not in _WEB_PROVIDERS
