"""Apply the rules of a level to a text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from ..errors import WsearchError
from ..text import count_words, printable
from .keys import find_key
from .plain import is_plain, is_plain_url

if TYPE_CHECKING:
    from .rule import Finding, FunctionRule, Rule, Rules

MAX_QUERY_BYTES = 100_000
_MAX_PASSES = 20


class Redaction(NamedTuple):
    """The text after redaction, and the kinds of value that were removed from it."""

    text: str
    kinds: list[str]


def refuse_oversized(text: str) -> None:
    """Raise a usage error if the text is too long to be a query."""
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
    """Remove what `level` covers, except strings in `keep`. `own_keys` go at every level.

    Besides the levels of the `sanitize` setting there is `credentials`, which leaves all personal
    data. It is for errors, logs and URLs, which are wrong without their paths and addresses.
    """
    # Drop invisible characters first: dropping them later could put a secret back together.
    original, text = text, printable(text)
    kinds: dict[str, None] = {}
    # A removal joins the text on both sides, which may then match, so repeat until nothing does.
    for _ in range(_MAX_PASSES):
        previous = text
        for key in own_keys:
            if spans := find_key(text, key):
                text = _cut(text, ((start, end, "") for start, end in spans))
                kinds["api_key"] = None
        lowered = text.lower()
        for rule in _rules(text, level, language):
            if not rule_applies(rule, lowered):
                continue
            if findings := _without_kept(list(rule.find(text)), text, keep):
                text = _cut(text, ((f.cut_from, f.end, f.filler) for f in findings))
                kinds[rule.kind] = None
        if text == previous:
            return Redaction(text if kinds else original, list(kinds))
    # Only text crafted to defeat the rules gets here, so none of it is safe to send.
    return Redaction("", list(kinds))


def rule_applies(rule: "Rule | FunctionRule", lowered: str) -> bool:
    """Return False if the rule can find nothing, so that its pattern need not be compiled."""
    has_cue = any(map(lowered.__contains__, rule.cues))
    return has_cue and (not rule.precheck or rule.precheck(lowered))


def took_most(original: str, redacted: Redaction) -> bool:
    """Return True if redaction removed more than half of the words. A token counts as one."""
    if not redacted.kinds:
        return False
    if "private_key" in redacted.kinds:
        from .secrets.tokens import PRIVATE_KEY

        original = re.sub(PRIVATE_KEY, "key", original)
    return 2 * count_words(redacted.text) < count_words(original)


def _rules(text: str, level: str, language: str | None) -> Iterator["Rule | FunctionRule"]:
    """Yield the rules of the level, importing only those that the text may need."""
    if level == "off" or (level == "credentials" and is_plain_url(text)):
        return
    if not is_plain(text):
        from . import secrets

        yield from secrets.RULES
        if level != "credentials":
            from .personal import identifiers

            yield from identifiers.RULES
    if level == "all":
        from .personal import contacts, labels, names, streets

        rules: Rules = (*contacts.RULES, *streets.RULES, *labels.RULES, *names.RULES)
        wanted = (language or "").partition("-")[0]
        is_known = any(rule.language == wanted for rule in rules)
        yield from (rule for rule in rules if not is_known or rule.language in (None, "en", wanted))


def _occurrences(text: str, wanted: str) -> Iterator[tuple[int, int]]:
    start = text.find(wanted)
    while start >= 0:
        yield start, start + len(wanted)
        start = text.find(wanted, start + len(wanted))


def _without_kept(findings: list["Finding"], text: str, keep: Sequence[str]) -> list["Finding"]:
    """Drop the findings that lie wholly inside a string that the user keeps."""
    if not (findings and keep):
        return findings
    from bisect import bisect_right

    kept = sorted(span for wanted in keep if wanted for span in _occurrences(text, wanted))
    furthest_end = [0, *accumulate((end for _, end in kept), max)]
    return [f for f in findings if furthest_end[bisect_right(kept, (f.start, len(text)))] < f.end]


def _cut(text: str, cuts: Iterable[tuple[int, int, str]]) -> str:
    """Replace each range with its filler, and leave no double space behind."""
    pieces, position = [], 0
    for start, end, filler in sorted(cuts):
        if start >= position:
            pieces += [text[position:start], filler]
        between_spaces = not filler and text[start - 1 : start] == text[end : end + 1] == " "
        position = max(position, end + between_spaces)
    return "".join([*pieces, text[position:]]).strip()
