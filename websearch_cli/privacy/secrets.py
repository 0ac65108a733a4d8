"""The `secrets` level, and its rules for the places where a protocol or a tool takes a secret."""

import re

from . import assignments, tokens
from .assignments import PASSWORD, QUOTED
from .heuristics import is_random, is_real
from .rule import Match, Rule, value_of

_SCHEME = r"(?:Bearer|Basic|Token|Bot|Api-?Key|Key|Negotiate|NTLM|OAuth|SSWS)"
_WORD = r"(?P<value>[^\s\"'`]++)"


def _is_credential(match: Match) -> bool:
    """The value after `Bearer` or `Basic`, which prose follows with ordinary words."""
    value = value_of(match)
    encoded = value.endswith("=") or len(re.findall(r"[a-z][A-Z]", value)) >= 2
    return is_real(match) and (encoded or is_random(value, 8) or len(value) >= 24)


def _is_argument(match: Match) -> bool:
    """Docker's `-p3306:3306` and `-u 1000:1000` look like other tools' password options."""
    return is_real(match) and not re.search(r"(?:-p|-u )\d+:\d+$|-password$", match[0][-40:])


_PLACES = (
    Rule(
        "password",
        ("://",),
        r"://[^\s:/@\[]{0,128}+(?:@[\w.-]{1,80}+)?(?P<glue>:)(?!\d{1,5}[/?])"
        r"(?P<value>[^\s/\"]{1,256}(?=@[\w-]{1,63}+[.:])|[^\s\"]{1,256})@[\w\[$<{]",
        is_real,
    ),
    Rule(
        "authorization",
        ("authorization",),
        rf"(?i)authorization\\?[\"']?\]?[ \t]?[:=,][ \t]{{0,4}}\\?[\"']?(?:{_SCHEME} {{1,4}})?+"
        r"(?P<value>[\w.~+/:|-]++=*+)",
        _is_credential,
    ),
    Rule(
        "authorization",
        ("bearer ",),
        r"(?i)\bbearer (?P<value>[\w.~+/|-]{16,}+=*+)",
        lambda match: _is_credential(match) and is_random(value_of(match), 16),
    ),
    Rule(
        "cookie",
        ("cookie", " -b "),
        r"(?i)(?:\bcookie[\"']?:?| -b) {1,4}[\"']?"
        r"(?P<value>[\w.-]{1,60}=[^\s;\"']++(?:; ?[\w.-]{1,60}=[^\s;\"']++)*+)",
        lambda match: len(match[0]) >= 256 or is_random(value_of(match).partition("=")[2], 10),
    ),
    Rule(
        "password",
        ("curl",),
        rf"(?<!\S)(?:-[sSLkfiv]{{0,5}}u|--user|--proxy-user)[ =]?"
        rf"[\"']?[^\s:\"']{{1,128}}+(?P<glue>:){_WORD}",
        _is_argument,
    ),
    Rule(
        "password",
        ("mysql", "mariadb", "sshpass", "docker login", "redis-cli", "mongo", "sqlcmd"),
        r"(?:(?:mysql|mariadb)\w{0,8} .{0,120}?(?<= )-p|sqlcmd.{0,120}? -P ?"
        r"|(?:sshpass|(?:docker login|mongo(?:sh|dump)? ).{0,120}?) -p ?"
        rf"|redis-cli.{{0,80}}? -a )[\"']?(?!-){_WORD}",
        _is_argument,
    ),
    Rule(
        "password",
        ("identified", "password '"),
        rf"(?i)(?:identified (?:with \w{{1,40}} )?by|(?:with|encrypted|login) password) {QUOTED}",
        is_real,
    ),
    Rule(
        "password",
        ("</",),
        rf"(?i)<\w{{0,20}}(?:{PASSWORD}|secret|token|api_?key)>(?P<value>[^<]++)</",
        is_real,
    ),
    Rule(
        "api_key",
        ("://",),
        r"://(?P<value>[\w.~-]{20,}+)@",
        lambda match: is_random(value_of(match), 20),
    ),
    Rule(
        "password",
        ("auth",),
        rf"(?i)auth(?: ?= ?)?\([\"'][^\"']{{0,80}}+[\"'], ?{QUOTED}",
        is_real,
    ),
    Rule(
        "password",
        ("--",),
        rf"(?<!\S)--(?:[a-z]{{1,12}}-)?(?:password|passwd|pass|token|secret|api-?key)"
        rf" [\"']?{_WORD}",
        lambda match: is_real(match) and is_random(value_of(match), 6),
    ),
)
RULES = (*tokens.RULES, *_PLACES, *assignments.RULES)
