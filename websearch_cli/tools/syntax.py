"""Reading arguments that a model wrote as a function call: `query='a b', count=2)`."""

import json
import re

from ..text import clip, one_line

_CLOSING_QUOTES = {"'": "'’", '"': '"”', "‘": "’‘'", "’": "’'", "“": '”“"', "”": '”"', "„": "“”"}
_NAME = r"[\s,]{0,40}(?:([A-Za-z_][\w-]{0,30})\s{0,8}[=:]\s{0,8})?"
_UNQUOTED = r"[^\s,()]{1,200}"
# An item of a list, with the comma or bracket that ends it.
_ITEM = r"""\s*+(?:["'‘“](.{0,500}?)["'’”]|([^][,()\n"']{0,200}))\s*+([],])"""
# What follows a value: another named argument, or a last number or domain and the parenthesis.
_DOMAIN = r"""["'][\w-]{1,63}(?:\.[\w-]{1,63}){1,5}["']"""
_AFTER_VALUE = (
    r"\s{0,40}(?:,\s{0,40}[\w-]{1,30}(?: ?=|: ?[\"'\d\[]|: ?[Tt]rue)"
    rf"|(?:,\s{{0,40}}(?:\d{{0,9}}|{_DOMAIN})\s{{0,40}})?\))"
)
_MOST_ARGUMENTS = 20

Value = str | tuple[str, ...]


def read_arguments(text: str) -> list[tuple[str | None, Value, bool]]:
    """Return the name, value and whether it was quoted, for each argument up to the `)`.

    A call that is never closed has no arguments.
    """
    if text.lstrip().startswith("{"):
        return _json_arguments(text.lstrip())
    arguments: list[tuple[str | None, Value, bool]] = []
    position = 0
    for _ in range(_MOST_ARGUMENTS):
        name = re.compile(_NAME).match(text, position)
        start = name.end() if name else position
        label, opening = name and name[1], text[start : start + 1]
        if opening == ")":
            return arguments
        if opening in _CLOSING_QUOTES:
            end = _closing_quote(text, start + 1, _CLOSING_QUOTES[opening])
            if end is None:
                break
            arguments.append((label, _unescaped(text[start + 1 : end]), True))
            position = end + 1
        elif opening == "[" and (listed := _read_list(text, start + 1)):
            arguments.append((label, listed[0], True))
            position = listed[1]
        elif bare := re.compile(_UNQUOTED).match(text, start):
            arguments.append((label, re.sub(r"[][‘’“”'\"]", "", bare[0]), False))
            position = bare.end()
        else:
            break
    return []


def _read_list(text: str, position: int) -> tuple[tuple[str, ...], int] | None:
    """Return the items up to the `]`, and the position after it."""
    items = []
    for _ in range(_MOST_ARGUMENTS):
        if not (item := re.compile(_ITEM).match(text, position)):
            break
        items.append(_unescaped(item[1] or item[2] or "").strip())
        position = item.end()
        if item[3] == "]":
            return tuple(filter(None, items)), position
    return None


def _unescaped(value: str) -> str:
    return re.sub(r"\\(['\"\\])", r"\1", value)


def _json_arguments(text: str) -> list[tuple[str | None, Value, bool]]:
    """Read arguments that are written as one JSON object."""
    try:
        fields, _ = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError):
        return []
    arguments: list[tuple[str | None, Value, bool]] = []
    for name, value in list(fields.items())[:_MOST_ARGUMENTS]:
        written = tuple(map(str, value)) if isinstance(value, list) else str(value)
        arguments.append((clip(one_line(name), 30), written, True))
    return arguments


def _closing_quote(text: str, start: int, quotes: str) -> int | None:
    """Find where a quoted value ends. Models leave inner quotes unescaped, as in `print('a')`."""
    depth, first = 0, None
    for token in re.compile(rf"\\.|[()\n]|[{quotes}](?={_AFTER_VALUE})").finditer(text, start):
        if token[0] == "\n" and first is not None:
            break
        depth += (token[0] == "(") - (token[0] == ")")
        if token[0] in quotes:
            if depth == 0:
                return token.start()
            first = token.start() if first is None else first
    return first
