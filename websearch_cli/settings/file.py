"""Reading config.toml."""

import os
from collections.abc import Iterator, Mapping
from io import StringIO

import platformdirs

from ..errors import WsearchError
from ..text import decode_saved
from .table import normal_name

MAX_FILE_BYTES = 1024 * 1024


def config_path() -> str:
    if chosen := os.environ.get("WSEARCH_CONFIG"):
        return os.path.abspath(os.path.expanduser(chosen))
    return os.path.join(platformdirs.user_config_dir("wsearch"), "config.toml")


def read_text(path: str, errors: str = "strict") -> str:
    """A settings file's text, with line ends made uniform. A missing file is an empty one."""
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise WsearchError(
                "config", f"{path} is over 1 MB.", "Check that it is the right file."
            )
        return StringIO(decode_saved(data, errors), newline=None).read()
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise WsearchError(
            "config", f"{path}, line {line}, is not UTF-8.", "Save the file as UTF-8."
        ) from None
    except OSError as error:
        raise WsearchError(
            "config",
            f"Cannot read {path}: {error.strerror}.",
            "Check the path and its permissions.",
        ) from None


def parse_config(text: str, path: str) -> dict[str, object]:
    """The file's values by dotted name, not yet validated."""
    if not text:
        return {}
    import tomllib

    try:
        entries = list(_flatten(tomllib.loads(text)))
    except (ValueError, RecursionError) as error:
        last_line = f"line {len(text.splitlines())}"
        raise WsearchError(
            "config",
            f"{path} is not valid TOML: {str(error).replace('end of document', last_line)}.",
            'Correct that line; text needs quotes, as in country = "de". The file was not changed.',
        ) from None
    names = [name for name, _ in entries]
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise WsearchError(
            "config", f"{twice} is set twice{locate(text, twice, path)}.", "Remove one of the two."
        )
    return dict(entries)


def _flatten(table: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{normal_name(key)}.")
        else:
            yield prefix + normal_name(key), value


def locate(text: str, name: str, path: str) -> str:
    """Return where a setting stands, for an error message. tomllib keeps no positions."""
    section = ""
    for number, line in enumerate(text.split("\n"), 1):
        key = normal_name("".join(c for c in line.partition("=")[0] if c not in "\"' \t"))
        if key.startswith("["):
            section = key.lstrip("[").partition("]")[0] + "."
        elif key and f"{name}.".startswith(f"{section}{key}."):
            return f" in {path}, line {number}"
    return f" in {path}"
