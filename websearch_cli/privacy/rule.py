"""The two types of redaction rule, and helpers for their checks."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from .plain import SHORTEST_TOKEN

Match = re.Match[str]

# A string literal, whose quotes may be escaped. A pasted line may end before the closing quote.
QUOTED = (
    r"[bru]?(?P<quote>\"{3}|'{3}|\\?[\"'`])(?P<value>(?:(?!(?P=quote))(?:\\.|.))++)"
    r"(?:(?P=quote)|$|\n)"
)
# A string literal or a bare word, as a shell or a configuration file takes a value.
ARGUMENT = (
    r"(?P<quote>\\?[\"'])?(?P<value>(?(quote)(?:(?!(?P=quote))(?:\\.|.))++"
    r"|[^\s\"'`](?:[^\s\"'`]|[\"'`](?=\w))*+))"
)


class Finding(NamedTuple):
    """A sensitive value at `start:end`. The text from `cut_from` to `end` becomes `filler`."""

    start: int
    end: int
    cut_from: int
    filler: str = ""


class Rule(NamedTuple):
    """A pattern that finds candidates, and a check that confirms them.

    The group `value` is the sensitive part; without one, the whole match is. If there is a group
    `separator`, the cut starts there. Every pattern must take linear time: anchor its start, and
    make its repeats bounded or possessive.
    """

    kind: str
    # Lower-case strings, one of which must be in the text. Otherwise the pattern is not compiled.
    cues: tuple[str, ...]
    pattern: str
    check: Callable[[Match], bool] | None = None
    language: str | None = None
    # A further test of the lower-cased text, without a regex, for rules whose cues are common.
    precheck: Callable[[str], bool] | None = None
    # The value is known only by its place among words: see `argument_finding`.
    positional: bool = False

    def find(self, text: str) -> Iterator[Finding]:
        pattern = re.compile(self.pattern)
        group: int | str = "value" if "value" in pattern.groupindex else 0
        position = 0
        while match := pattern.search(text, position):
            if self.check and not self.check(match):
                position = match.start() + 1  # A rejected match may overlap a real one.
                continue
            position = match.end()
            start, end = match.span(group)
            if self.positional:
                yield argument_finding(text, start, end)
            elif match.groupdict().get("separator") is not None:
                yield Finding(start, end, match.start("separator"))
            else:
                yield Finding(start, end, start)


class FunctionRule(NamedTuple):
    """A rule that needs a function, not a single pattern, to find its values."""

    kind: str
    cues: tuple[str, ...]
    find: Callable[[str], Iterator[Finding]]
    language: str | None = None
    precheck: Callable[[str], bool] | None = None


Rules = tuple[Rule | FunctionRule, ...]

ALWAYS = ("",)
QUOTES = ('"', "'", "`")
DIGITS = tuple("0123456789")


def contains_any(cues: tuple[str, ...]) -> Callable[[str], bool]:
    """Return a precheck for a second set of cues."""
    return lambda text: any(cue in text for cue in cues)


def has_long_word(text: str) -> bool:
    return any(len(word) >= SHORTEST_TOKEN for word in text.split())


def argument_finding(text: str, start: int, end: int) -> Finding:
    """Leave `''` for a bare argument, if the next word would take its place and be removed too."""
    is_bare = text[start - 1 : start].isspace()
    following = text[end : end + 80].lstrip(" \t\\\n")
    is_needed = is_bare and following[:1] not in ("", "-", "|", '"', "'")
    return Finding(start, end, start, "''" if is_needed else "")


def value_of(match: Match) -> str:
    return match["value"] if "value" in match.re.groupindex else match[0]


def before(match: Match, length: int = 40) -> str:
    """Return the text before the match, in lower case."""
    return match.string[max(0, match.start() - length) : match.start()].lower()


def after(match: Match, length: int = 20) -> str:
    """Return the text after the match, in lower case."""
    return match.string[match.end() : match.end() + length].lower()
