"""What a value looks like: random, a placeholder, or code."""

import re

from .rule import Match, value_of

_NOT_A_VALUE = (
    r"(?i)none|null|nil|true|false|undefined|yes|no|str|string|text|bytes|int|bool|required"
    r"|optional|empty|hidden|masked|redacted|value|include|same-origin|omit|example|placeholder"
    r"|(?:(?:my|your|the)[ _-])?(?:(?:my|your|db|user|api|access|auth|secret)[ _-]?)?"
    r"(?:pass(?:word|wd)?|pwd|token|key)"
    r"|(?:your|insert|enter|replace)[ _-].*|.*[_-]here|[\w-]{0,12}(?:x{3,}|\*{3,}|\.{3}|…)|\W+"
    r"|\$\{.*|\$\(.*|\$(?-i:[A-Z_][A-Z0-9_]*|[a-z][A-Za-z_]*|\d)|\{\{.*|\{[\w.]*\}?|<.*>|<[a-z _-]+"
    r"|%\(\w+\)s|%[sd]|%\w+%|#\{.*|\[[a-z _]+\]"
)
# Calls, indexes, generics, attributes, paths and URLs.
_CODE = (
    r"[A-Za-z_][\w.?]*[(\[](?:$|'|[A-Za-z_.]*+(?:[)\],=]|$)|\d{1,4}[)\]]\W*$)"
    r"|[A-Za-z]+<[A-Za-z].*|[A-Za-z_]\w{0,20}(?:(?:\??\.|::|->)[A-Za-z_]{1,40})+\W*$"
    r"|(?:~|\.{0,2})(?:/[a-z_.][\w.-]{0,30})+/?$|https?://|[{\[(]+$"
)


def is_random(value: str, length: int) -> bool:
    """Long enough, and mixed in a way that words and identifiers are not."""
    has_digits = re.search(r"\d", value) and re.search(r"[A-Za-z]", value)
    case_changes = len(re.findall(r"[a-z][A-Z]", value))
    return len(value) >= length and bool(has_digits or case_changes > len(value) / 6)


def is_placeholder(value: str) -> bool:
    return len(value) < 128 and bool(re.fullmatch(_NOT_A_VALUE, value))


def is_code(value: str) -> bool:
    return len(value) < 256 and bool(re.match(_CODE, value))


def is_real(match: Match) -> bool:
    return not is_placeholder(value_of(match))
