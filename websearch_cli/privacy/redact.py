"""Choose the rules that a text needs, and apply them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from ..errors import WsearchError
from ..text import printable
from .keys import find_key

if TYPE_CHECKING:
    from .rule import Finding, Rule, Scanner

MAX_QUERY_BYTES = 100_000
_LANGUAGES = ("en", "de", "fr", "it", "es")
_MAX_PASSES = 20
_SHORTEST_TOKEN = 16

# The modules of the `secrets` level, in the order applied, after `tokens`. Most searches need
# none, so each is imported only if one of its cues is in the lower-cased text.
_SECRET_MODULES = {
    "commands": (
        *(" -", '"-', "'-", "\t-", " /", "|", "<<<", "--", "passwd", "-pass", "_pass", "authtoken"),
        *("sqlplus", "sqlldr", "sqlcl", "expdp", "impdp", "rman ", "dgmgrl", "_user ", "net use"),
        *(
            " set ",
            "setx ",
            "mysqladmin",
            "isql ",
            "http-basic",
            "vault ",
            "unseal ",
            "cf auth",
            "rclone ",
            "nmcli",
            "securestring",
        ),
    ),
    "connections": (
        *("@", ";", "{", "authorization", "bearer ", "cookie", " -b ", "code=", " pass "),
    ),
    "config_files": (
        *(":", "<", "$", "pass", "pw", "psk", "auth", "secret", "key", "token"),
        *("identified", "login", "cred", "connect to", "community"),
    ),
    "calls": ("(", "["),
    "assignments": (
        *("pass", "pw", "psk", "kennwort", "contrase", "clave", "mdp", "secret", "token"),
        *("cred", "auth", "sig", "key", "sess", "salt", "="),
    ),
}
_PERSONAL_MODULES = ("identifiers", "streets", "labels", "names")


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
    """Remove what `level` covers, except strings in `keep`. `own_keys` go at every level."""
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
        for rule in _rules(lowered, level, language):
            if not _has_any(lowered, rule.cues) or (rule.precheck and not rule.precheck(lowered)):
                continue
            if findings := _without_kept(list(rule.find(text)), text, keep):
                text = _cut(text, ((f.cut_from, f.end, f.filler) for f in findings))
                kinds[rule.kind] = None
        if text == previous:
            return Redaction(text if kinds else original, list(kinds))
    # Only text crafted to defeat the rules gets here, so none of it is safe to send.
    return Redaction("", list(kinds))


def took_most(original: str, redacted: Redaction) -> bool:
    """Return True if redaction removed more than half of the words. A token counts as one."""
    if not redacted.kinds:
        return False
    if "private_key" in redacted.kinds:
        from .secrets.tokens import PRIVATE_KEY

        original = re.sub(PRIVATE_KEY, "key", original)
    return 2 * _count_words(redacted.text) < _count_words(original)


def _count_words(text: str) -> int:
    return sum(any(map(str.isalnum, word)) for word in text.split())


def _rules(lowered: str, level: str, language: str | None) -> Iterator["Rule | Scanner"]:
    """Yield the rules of this level and language that the text might need."""
    if level == "off":
        return
    has_long_word = any(len(word) >= _SHORTEST_TOKEN for word in lowered.split())
    modules = ["tokens"] if has_long_word else []
    modules += [name for name, cues in _SECRET_MODULES.items() if _has_any(lowered, cues)]
    modules = [f"secrets.{name}" for name in modules]
    if level == "all":
        modules += [f"personal.{name}" for name in _PERSONAL_MODULES]
    hint = (language or "").partition("-")[0]
    languages = (None, hint, "en") if hint in _LANGUAGES else (None, *_LANGUAGES)
    for name in modules:
        rules = import_module(f".{name}", __package__).RULES
        yield from (rule for rule in rules if rule.language in languages)


def _has_any(text: str, cues: Sequence[str]) -> bool:
    return any(map(text.__contains__, cues))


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
