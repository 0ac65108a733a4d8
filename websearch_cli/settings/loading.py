"""The settings in force: flag, then environment, then config.toml, then the default."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from ..errors import WsearchError
from ..providers import PROVIDERS
from ..text import safe_to_quote
from . import values
from .file import config_path, locate, parse_config, read_dotenv, read_text
from .table import SETTINGS, Setting, find_setting

ARGUMENT = "argument"
DEFAULT = "default"
# A shorter key is a stand-in, and removing it from text would mangle ordinary words.
_SHORTEST_SECRET = 8


class Value(NamedTuple):
    value: Any
    source: str


def checked(parse: values.Parser, raw: Any, what: str, code: str = "usage") -> Any:
    """The parsed value, or an error that names `what` was wrong and what was expected."""
    try:
        return parse(raw)
    except values.Invalid as error:
        typed = ",".join(map(str, raw)) if isinstance(raw, list | tuple) else str(raw)
        hidden = parse in (values.api_key, values.base_url) or not safe_to_quote(typed)
        shown = "" if hidden else f": '{typed}'"
        raise WsearchError(code, f"Invalid {what}{shown}.", str(error)) from None


class Settings:
    def __init__(self, arguments: Mapping[str, Any] | None = None) -> None:
        """`arguments` are this call's own values; None among them means not given."""
        self._values: dict[str, Value] = {}
        self._secrets: set[str] = set()
        self._load_file()
        self._load_variables(os.environ)
        for name, raw in (arguments or {}).items():
            if raw is not None:
                self._put(SETTINGS[name], checked(SETTINGS[name].parse, raw, name), ARGUMENT)
        named = self["providers"] or ()
        candidates = named if self.enabled() else PROVIDERS
        if lacking := list(filter(self._lacks_key, candidates)):
            self._load_dotenv(lacking, named)

    def __getitem__(self, name: str) -> Any:
        return self.lookup(name).value

    def lookup(self, name: str) -> Value:
        if name in self._values:
            return self._values[name]
        setting = SETTINGS[name]
        return Value(None if setting.default is None else setting.parse(setting.default), DEFAULT)

    def enabled(self) -> list[str]:
        """Providers with a key or an instance, in default order."""
        return [
            name
            for name, provider in PROVIDERS.items()
            if self[f"{name}.api_key" if provider.default_url else f"{name}.base_url"]
        ]

    def secrets(self) -> list[str]:
        """Every key seen while loading, overridden ones too, longest first."""
        long_enough = (secret for secret in self._secrets if len(secret) >= _SHORTEST_SECRET)
        return sorted(long_enough, key=len, reverse=True)

    def _lacks_key(self, name: str) -> bool:
        return bool(PROVIDERS[name].key_variables) and not self[f"{name}.api_key"]

    def _put(self, setting: Setting, value: Any, source: str) -> None:
        self._values[setting.name] = Value(value, source)
        if setting.is_key:
            self._secrets.add(value)
        elif setting.name.endswith(".base_url"):
            self._secrets.add(unquote(urlsplit(value).password or ""))

    def _load_file(self) -> None:
        path = config_path()
        text = read_text(path)
        for name, raw in parse_config(text, path).items():
            where = locate(text, name, path)
            setting = find_setting(name, where)
            if raw not in ("", []):
                self._put(setting, checked(setting.parse, raw, name + where, "config"), path)

    def _load_variables(self, variables: Mapping[str, str]) -> None:
        names = set(variables)
        for setting in SETTINGS.values():
            for variable in reversed(setting.variables):
                if variable in names and (raw := variables[variable].strip()):
                    self._put(setting, checked(setting.parse, raw, variable, "config"), variable)

    def _load_dotenv(self, providers: Sequence[str], named: Sequence[str]) -> None:
        """Keys and nothing else: a repository's .env must not redirect or unprotect a search."""
        found = read_dotenv()
        for name in providers:
            setting = SETTINGS[f"{name}.api_key"]
            for variable in reversed(setting.variables):
                source = f"{variable} in ./.env"
                try:
                    if raw := found.get(variable, "").strip():
                        self._put(setting, checked(setting.parse, raw, source, "config"), source)
                except WsearchError:
                    if name in named:  # Otherwise it is some repository's "<your key here>".
                        raise
