"""Applying the rules."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from ..errors import WsearchError
from ..text import printable
from .rule import Rule
from .secrets import RULES as SECRET_RULES

MAX_QUERY_BYTES = 100_000
_HINT_LANGUAGES = ("en", "de", "fr", "it", "es")
_MAX_PASSES = 20

Span = tuple[int, int]


class Redaction(NamedTuple):
    text: str
    kinds: list[str]


def refuse_oversized(text: str) -> None:
    if len(text) > MAX_QUERY_BYTES or len(text.encode(errors="replace")) > MAX_QUERY_BYTES:
        raise WsearchError(
            "usage", "The query is over the limit of 100 KB.", "Search for the line that matters."
        )


def redact(
    text: str,
    level: str = "secrets",
    *,
    language: str | None = None,
    keep: Sequence[str] = (),
    own_keys: Sequence[str] = (),
) -> Redaction:
    """Remove what `level` covers, except strings in `keep`. `own_keys` go at every level."""
    # First, or dropping an invisible character later could put a secret back together.
    given, text = text, printable(text)
    rules = _rules(level, language)
    kinds: dict[str, None] = {}
    # A removal brings its neighbours together, and they may then match.
    for _ in range(_MAX_PASSES):
        original = text
        for key in own_keys:
            if key in text:
                text, kinds["api_key"] = _cut(text, list(_occurrences(text, key))), None
        lowered = text.lower()
        for rule in rules:
            if rule.is_cued(lowered) and (spans := list(_find(rule, text, keep))):
                text, kinds[rule.kind] = _cut(text, spans), None
        if text == original:
            return Redaction(text if kinds else given, list(kinds))
    return Redaction("", list(kinds))  # Only text built for the purpose never settles.


def took_most(original: str, redacted: Redaction) -> bool:
    """Return True if redaction removed more than half of the words. A token counts as one."""
    if not redacted.kinds:
        return False
    if "private_key" in redacted.kinds:
        from .tokens import PRIVATE_KEY

        original = re.sub(PRIVATE_KEY, "key", original)
    return 2 * _count_words(redacted.text) < _count_words(original)


def _count_words(text: str) -> int:
    return sum(any(map(str.isalnum, word)) for word in text.split())


def _rules(level: str, language: str | None) -> Sequence[Rule]:
    if level != "all":
        return () if level == "off" else SECRET_RULES
    from .identifiers import RULES as IDENTIFIER_RULES
    from .personal import RULES as PERSONAL_RULES

    hint = (language or "").partition("-")[0]
    languages = (hint, "en") if hint in _HINT_LANGUAGES else _HINT_LANGUAGES
    rules = (*SECRET_RULES, *IDENTIFIER_RULES, *PERSONAL_RULES)
    return [rule for rule in rules if rule.language in (None, *languages)]


def _occurrences(text: str, wanted: str) -> Iterator[Span]:
    return (match.span() for match in re.finditer(re.escape(wanted), text))


def _find(rule: Rule, text: str, keep: Sequence[str]) -> Iterator[Span]:
    pattern = re.compile(rule.pattern)
    value: int | str = "value" if "value" in pattern.groupindex else 0
    kept = sorted(span for wanted in keep if wanted for span in _occurrences(text, wanted))
    reach = list(accumulate((end for _, end in kept), max))
    position = 0
    while match := pattern.search(text, position):
        start, end = match.span(value)
        if rule.check and not rule.check(match):
            position = match.start() + 1  # A harmless match may hold a real one.
            continue
        position = match.end()
        opened = bisect_right(kept, (start, len(text)))
        if not (opened and reach[opened - 1] >= end):
            has_glue = "glue" in pattern.groupindex and match["glue"] is not None
            yield (match.start("glue") if has_glue else start), end


def _cut(text: str, spans: Sequence[Span]) -> str:
    pieces, position = [], 0
    for start, end in spans:
        pieces.append(text[position:start])
        between_spaces = text[start - 1 : start] == text[end : end + 1] == " "
        position = end + between_spaces
    return "".join([*pieces, text[position:]]).strip()
