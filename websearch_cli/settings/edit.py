"""Changing config.toml under a lock and atomically, so that nothing in it can be lost."""

import os
from collections.abc import Callable, MutableMapping
from typing import Any

import tomlkit
from filelock import FileLock

from .. import validate
from ..errors import WsearchError
from ..storage.files import replace_file
from .file import config_path, parse_config, read_text
from .table import Setting, find_setting, normal_name

Table = MutableMapping[str, Any]


def set_value(setting: Setting[object], typed: str) -> None:
    value = setting.checked(typed, f"value for {setting.name}")
    if setting.parse is validate.duration:
        value = typed.strip()  # "7d" reads better than 604800.0

    def assign(document: Table) -> None:
        table, key = _find(document, setting.name) or _table_for(document, setting.name)
        table[key] = list(value) if isinstance(value, tuple) else value

    _rewrite(assign)


def unset_value(name: str) -> None:
    """Remove a name from the file, even an unknown one, so that a typing mistake can be undone."""

    def remove(document: Table) -> None:
        found = _find(document, normal_name(name))
        if found and not isinstance(found[0][found[1]], MutableMapping):
            del found[0][found[1]]
        else:
            find_setting(name)

    _rewrite(remove)


def _find(table: Table, name: str) -> tuple[Table, str] | None:
    """The table and key that hold a setting, however the file spells it."""
    for key, value in table.items():
        spelled = normal_name(key)
        if spelled == name:
            return table, key
        inside = isinstance(value, MutableMapping) and name.startswith(f"{spelled}.")
        if inside and (found := _find(value, name[len(spelled) + 1 :])):
            return found
    return None


def _table_for(document: Table, name: str) -> tuple[Table, str]:
    section, _, key = name.rpartition(".")
    if not section:
        return document, key
    spelled = next((known for known in document if normal_name(known) == section), section)
    if spelled not in document:
        document[spelled] = tomlkit.table()
    if not isinstance(document[spelled], MutableMapping):
        raise WsearchError(
            "config",
            f"{section} in {config_path()} is a value, where a [{section}] table belongs.",
            f"Run `wsearch config unset {section}` first.",
        )
    return document[spelled], key


def _rewrite(change: Callable[[Table], None]) -> None:
    path = os.path.realpath(config_path())  # Dotfile managers link the file.
    try:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with FileLock(f"{path}.lock", timeout=30, mode=0o600):
            text = read_text(path)
            parse_config(text, path)
            document = tomlkit.parse(text)
            change(document)
            text = tomlkit.dumps(document)
            parse_config(text, path)
            replace_file(path, text.encode(), 0o600)
    except OSError as error:
        raise WsearchError(
            "config",
            f"Cannot write {path}: {error.strerror or error}.",
            "Check its permissions and the free space, or name another file in WSEARCH_CONFIG.",
        ) from None
