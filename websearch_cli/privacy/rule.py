"""The shape of one redaction rule."""

import re
from collections.abc import Callable
from typing import NamedTuple

Match = re.Match[str]


class Rule(NamedTuple):
    """`pattern` finds a candidate and `check` confirms it.

    The group `value` is the sensitive part, or else the whole match is. It is removed along with
    the group `glue`, if there is one. Every pattern must take linear time: anchor its start, and
    make its repeats bounded or possessive.
    """

    kind: str
    # Searched for in the lower-cased text first. Compiling every pattern would slow each start.
    cue: str
    pattern: str
    check: Callable[[Match], bool] | None = None
    language: str | None = None


def value_of(match: Match) -> str:
    return match["value"] if "value" in match.re.groupindex else match[0]


def before(match: Match, length: int = 40) -> str:
    return match.string[max(0, match.start() - length) : match.start()].lower()


def after(match: Match, length: int = 20) -> str:
    return match.string[match.end() : match.end() + length].lower()
