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
    # Words, or a small pattern, sought in the lower-cased text first: compiling every rule's
    # pattern would slow each start.
    cue: tuple[str, ...] | str
    pattern: str
    check: Callable[[Match], bool] | None = None
    language: str | None = None

    def is_cued(self, lowered: str) -> bool:
        if isinstance(self.cue, tuple):
            return any(word in lowered for word in self.cue)
        return bool(re.search(self.cue, lowered))


def value_of(match: Match) -> str:
    return match["value"] if "value" in match.re.groupindex else match[0]


def before(match: Match, length: int = 40) -> str:
    return match.string[max(0, match.start() - length) : match.start()].lower()


def after(match: Match, length: int = 20) -> str:
    return match.string[match.end() : match.end() + length].lower()
