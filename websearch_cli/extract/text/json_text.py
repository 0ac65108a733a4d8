"""JSON, kept as it is, by key. Comments and broken syntax are read as far as the brackets allow."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from ...models.document import Document
from ...models.responses import Notice
from ...text import printable
from ..build.check import Check, checked
from ..file import File
from .keys import DEEPEST_KEY, KeyTree

_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
# A short list of plain values is one value.
_SHORT_LIST = rf'\[(?:{_STRING}|[^"\[\]{{}}/]++){{0,40}}+\]'
_MEMBER = (
    r"(?:\s++|//.*+|/\*(?s:.*?)(?:\*/|\Z))*+"
    rf"(?:(?P<key>{_STRING})\s*+:\s*+)?"
    rf'(?:(?P<value>{_STRING}|{_SHORT_LIST}|\{{\}}|[^\s"\[\]{{}},]++)|(?P<sign>[\[\]{{}},])|\Z)'
    r"(?:[ \t]*+,)?(?:[ \t]*+//.*+)?"
)
_ESCAPES = r"\\[\\/]|(?:\\u[0-9a-fA-F]{4})++"
_JSON_LINES = r"\s*[\[{].*[\]}] *\n\s*[\[{]"
_OPENAPI = r'"(?:openapi|swagger)"\s*:\s*"?\d'
# About 150 MB of blocks.
_MOST_MEMBERS = 400_000


def convert(file: File) -> Document:
    if file.full or not re.search(_OPENAPI, file.text):
        return by_key(file)
    from .openapi import from_openapi

    try:
        data = json.loads(file.text, parse_int=str, parse_float=str)
    except (ValueError, RecursionError) as error:
        return by_key(file, not_parsed(error))
    return from_openapi(data, file) or by_key(file)


def not_parsed(error: Exception) -> Notice:
    is_syntax = isinstance(error, json.JSONDecodeError)
    cause = f"is not valid ({error})" if is_syntax else "is nested too deeply"
    return Notice("invalid_file", f"The JSON {cause}, so it is shown as it is.")


def by_key(file: File, *notices: Notice) -> Document:
    # Escaped, "café" could not be found, and would cost more tokens.
    text = file.text if file.full else re.sub(_ESCAPES, _unescaped, file.text)
    deepest = _deepest_level(text, file.check)
    if deepest < DEEPEST_KEY:
        message = f"The file has so many keys that only {deepest} levels of them are sections."
        notices += (Notice("keys_limited", message),)
    keys = KeyTree(text, file.check, deepest)
    if re.match(_JSON_LINES, text):
        keys.open(None, 0)
    for member in _members(text, file.check):
        key, value, sign = member.groups()
        key = key and _unquoted(key)
        if value:
            keys.value(key, member.end(), value.strip('"'))
        elif sign in ("[", "{"):
            keys.open(key, member.end())
        elif sign in ("]", "}"):
            keys.close(member.end())
    return keys.document("json")._replace(notices=notices, is_abridged=text != file.text)


def _unescaped(escapes: re.Match[str]) -> str:
    """The characters, unless JSON needs them escaped or they could not be seen."""
    characters: str = json.loads(f'"{escapes[0]}"')
    is_plain = characters.isprintable() and printable(characters) == characters
    return characters if is_plain and not re.search(r'["\\]', characters) else escapes[0]


def _members(text: str, check: Check) -> Iterator[re.Match[str]]:
    return checked(re.finditer(_MEMBER, text), check)


def _deepest_level(text: str, check: Check) -> int:
    """How many levels can be read by key without making too many blocks."""
    if sum(map(text.count, ",[{")) <= _MOST_MEMBERS:
        return DEEPEST_KEY
    counts, depth = Counter[int](), 0
    for member in _members(text, check):
        key, _, sign = member.groups()
        counts[depth] += bool(key or sign)
        depth += (sign in ("[", "{")) - (sign in ("]", "}"))
    totals = accumulate(counts[level] for level in range(1, DEEPEST_KEY + 1))
    return sum(total <= _MOST_MEMBERS for total in totals)


def _unquoted(key: str) -> str:
    try:
        return str(json.loads(key)) if "\\" in key else key[1:-1]
    except ValueError:
        return key[1:-1]
