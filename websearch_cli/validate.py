"""Parsers that turn what was typed, or read from TOML or JSON, into a checked value."""

import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from typing import TypeVar
from urllib.parse import urlsplit

from .errors import WsearchError
from .text import safe_to_quote, suggest

T = TypeVar("T")
Parser = Callable[[object], T]

SAFE_LEVELS = ("off", "moderate", "strict")
SANITIZE_LEVELS = ("secrets", "all", "off")


class Invalid(ValueError):
    """Says what was expected. It never repeats a value that could be a secret."""


def checked(parse: Parser[T], value: object, what: str, code: str = "usage") -> T:
    """Return the parsed value, or raise an error that names `what` and says what was expected."""
    try:
        return parse(value)
    except Invalid as error:
        typed = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        hidden = parse in (api_key, base_url) or not safe_to_quote(typed)
        shown = "" if hidden else f": '{typed}'"
        raise WsearchError(code, f"Invalid {what}{shown}.", str(error)) from None


def _text(value: object, expected: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise Invalid(f"Expected {expected}.")
    return str(value).strip()


def _matching(value: object, pattern: str, expected: str) -> re.Match[str]:
    if match := re.fullmatch(pattern, _text(value, expected).lower(), re.ASCII):
        return match
    raise Invalid(f"Expected {expected}.")


def _number(value: object, low: float, high: float, expected: str) -> float:
    try:
        number = float(_text(value, expected))
    except ValueError:
        number = math.nan
    if not low <= number <= high:
        raise Invalid(f"Expected {expected}.")
    return number


def integer(low: int, high: int) -> Parser[int]:
    def parse(value: object) -> int:
        expected = f"a whole number from {low} to {high}"
        if not (number := _number(value, low, high, expected)).is_integer():
            raise Invalid(f"Expected {expected}.")
        return int(number)

    return parse


def decimal(low: float, high: float) -> Parser[float]:
    return lambda value: _number(value, low, high, f"a number from {low:g} to {high:g}")


def usd(value: object) -> float:
    expected = "US dollars, such as 0.50"
    return _number(_text(value, expected).removeprefix("$"), 0, 1e6, expected)


def duration(value: object) -> float:
    expected = "seconds, or a time such as 30m, 12h or 7d"
    typed = _text(value, expected).lower()
    unit = {"s": 1, "m": 60, "h": 3600, "d": 86400}.get(typed[-1:])
    seconds = _number(typed[:-1] if unit else typed, 0, 1e9, expected) * (unit or 1)
    return min(seconds, 1e9)


def timeout(value: object) -> float:
    return _number(duration(value), 0.001, 86400, "more than 0 seconds and at most a day")


def boolean(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise Invalid("Expected true or false.")
    return word in ("true", "yes", "on", "1")


def choice(*names: str) -> Parser[str]:
    def parse(value: object) -> str:
        name = _text(value, f"one of {', '.join(names)}").lower()
        if name not in names:
            raise Invalid(suggest(name, names, f"Expected one of {', '.join(names)}."))
        return name

    return parse


def sanitize_level(value: object) -> str:
    """True and False stand for --sanitize and --no-sanitize."""
    named = ("all" if value else "off") if isinstance(value, bool) else value
    return choice(*SANITIZE_LEVELS)(named)


def _entries(value: object) -> list[object]:
    """Return a collection's items, or any other value as the only item."""
    is_single = isinstance(value, str | bytes | Mapping)
    return list(value) if isinstance(value, Iterable) and not is_single else [value]


def _items(value: object, expected: str) -> list[str]:
    return [
        item
        for entry in _entries(value)
        for item in re.findall(r"[^\s,;]+", _text(entry, expected))
    ]


def words(value: object) -> tuple[str, ...]:
    """A list, or one string with commas or spaces between its items."""
    return tuple(_items(value, "names with commas between them"))


def several_of(*names: str) -> Parser[tuple[str, ...]]:
    def parse(value: object) -> tuple[str, ...]:
        if chosen := tuple(dict.fromkeys(map(choice(*names), words(value)))):
            return chosen
        raise Invalid(f"Expected one or more of {', '.join(names)}.")

    return parse


def country(value: object) -> str:
    code = _matching(value, "[a-z]{2}", "a two-letter country code, such as de")[0]
    return "gb" if code == "uk" else code


def language(value: object) -> str:
    pattern = r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?"
    base, script, region = _matching(value, pattern, "a code such as de or pt-BR").groups("")
    return "-".join(filter(None, (base, script.title(), region.upper().replace("UK", "GB"))))


def freshness(value: object) -> str | tuple[date, date]:
    """A period's name, or the first and last day of a range."""
    expected = "day, week, month, year, or a range such as 2026-01-01..2026-06-30"
    typed = _text(value, expected).lower()
    for period in ("day", "week", "month", "year"):
        if typed in (period, period[0], f"p{period[0]}"):
            return period
    try:
        first, last = map(date.fromisoformat, re.split(r" ?(?:\.\.|to) ?", typed))
    except ValueError:
        raise Invalid(f"Expected {expected}.") from None
    if first > last:
        raise Invalid("The range ends before it starts.")
    return first, last


def text(value: object) -> str:
    return value if isinstance(value, str) else _text(value, "text")


def texts(value: object) -> tuple[str, ...]:
    """One string or a list of them, each exactly as given."""
    entries = _entries(value)
    if not all(isinstance(entry, str | int | float) for entry in entries):
        raise Invalid("Expected text, or a list of texts.")
    return tuple(map(str, entries))


def location(value: object) -> str:
    place = " ".join(_text(value, "a town or region").split())
    if not (0 < len(place) <= 200 and place.isprintable()):
        raise Invalid('Expected a town or region, such as "Austin, Texas, United States".')
    return place


def api_key(value: object) -> str:
    expected = "a key of printable ASCII characters, without spaces"
    key = _text(value, expected).lstrip("\ufeff").strip("\"'")
    if not (0 < len(key) <= 4096 and key.isascii() and key.isprintable() and " " not in key):
        raise Invalid(f"Expected {expected}.")
    return key


def base_url(value: object) -> str:
    expected = "an http:// or https:// address with no query, such as http://localhost:8888"
    url = _text(value, expected).rstrip("/")
    try:
        parts = urlsplit(url)
        well_formed = parts.hostname and parts.port != 0 and url.isprintable()
        if parts.scheme in ("http", "https") and well_formed and not set(url) & set("?# "):
            return parts.geturl()
    except ValueError:
        pass
    raise Invalid(f"Expected {expected}.")


def path(value: object) -> str:
    typed = _text(os.fspath(value) if isinstance(value, os.PathLike) else value, "a path")
    if not typed or not typed.isprintable():
        raise Invalid("Expected a path.")
    return os.path.expanduser(typed)


def folder(value: object) -> str:
    return os.path.abspath(path(value))
