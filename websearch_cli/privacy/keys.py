"""Secrets whose values are known: wsearch's own keys, and those in the environment.

Every search runs this, so no pattern is compiled unless a key may be in the text.
"""

import re
from collections.abc import Iterable, Mapping

_SECRET_ENDINGS = ("PASSWORD", "PASSWD", "PASSPHRASE", "SECRET", "TOKEN", "APIKEY", "CREDENTIALS")
_SECRET_WORDS = {"PASS", "PW", "PWD", "PAT", "PSK"}
# Many variables with these words hold a setting, such as GIT_CONFIG_KEY_0=safe.directory.
_UNSURE_WORDS = {"KEY", "AUTH", "SALT"}
# A name that ends so says something about a secret, and does not hold one.
_METADATA_WORDS = {"FILE", "PATH", "DIR", "SOCK", "URL", "URI", "ENDPOINT", "HOST", "DOMAIN", "ID"}
_METADATA_WORDS |= {"NAME", "USER", "USERNAME", "TYPE", "ALGORITHM", "COMMAND", "CMD", "VERSION"}
_SHORTEST_SECRET = 8
_LONGEST_WORD = 11


def environment_secrets(environment: Mapping[str, str]) -> set[str]:
    """Return the values of the variables that are named like secrets."""
    return {value.strip() for name, value in environment.items() if _is_secret(name, value.strip())}


def _is_secret(name: str, value: str) -> bool:
    words = name.upper().split("_")
    if len(value) < _SHORTEST_SECRET or words[-1] in _METADATA_WORDS or "PUBLIC" in words:
        return False
    is_named = any(word in _SECRET_WORDS or word.endswith(_SECRET_ENDINGS) for word in words)
    is_likely = _UNSURE_WORDS.intersection(words) and any(map(str.isdigit, value))
    if name == "PWD" or not (is_named or is_likely):
        return False
    is_path = value[1:3] == ":\\" or (value[0] in "/~." and "/" in value and value[1:5].islower())
    # With POSTGRES_PASSWORD=postgres, no query could name that database any more.
    is_word = len(value) <= _LONGEST_WORD and (value.isdigit() or value.isalpha())
    return not (is_path or is_word)


def find_key(text: str, key: str) -> list[tuple[int, int]]:
    """Return where the key stands in the text: as it is, or escaped for a URL, JSON or HTML."""
    plain_runs = "".join(char if _is_plain(char) else " " for char in key).split()
    if not key or not all(run in text for run in plain_runs):
        return []
    return [match.span() for match in re.finditer("".join(map(_spellings, key)), text)]


def mask_keys(text: str, keys: Iterable[str]) -> str:
    """Replace each key, in any spelling that `find_key` knows, with `***`."""
    for key in keys:
        pieces, position = [], 0
        for start, end in find_key(text, key):
            pieces.append(text[position:start])
            position = end
        text = "***".join([*pieces, text[position:]])
    return text


def _is_plain(char: str) -> bool:
    return char.isascii() and char.isalnum()


def _spellings(char: str) -> str:
    if _is_plain(char):
        return char
    percent = "".join(f"%(?:25)?{byte:02x}" for byte in char.encode(errors="replace"))
    plus = r"|\+" if char == " " else ""
    entity = rf"&(?:amp;)?(?:#0*{ord(char)}|#x0*{ord(char):x}|[a-z]{{2,8}});"
    return rf"(?i:{percent}|{entity}|\\{{1,2}}u{ord(char):04x}|\\{{0,3}}{re.escape(char)}{plus})"
