"""Passwords that code passes to a function by position, as in `login("me", "...")`."""

import re
from collections.abc import Iterator

from ..rule import QUOTES, Finding, Match, Rule, Scanner
from .values import is_placeholder, is_prose, looks_like_password

# Patterns for the end of a function's name, in lower case and without underscores, and the
# position of its password. Any string there is one.
_PASSWORD_POSITIONS = (
    (
        r"(?:log[io]n|signin|authenticate|(?<!o)auth|authentication|credentials?)(?:async|user|provider)?",
        1,
    ),
    (
        r"(?:withemailandpassword|(?:password|plaintext)auth\w*|(?:simple|sasl)binds?|usernamepwset)",
        1,
    ),
    (r"oci(?:new|p)?connect|oracle(?:db)?\.connect|wifi\.begin|softap|addap|wlan\.connect", 1),
    (r"mysqli?p?connect|mysqli|odbcconnect|db2connect|ldapbind|ftplogin|imapopen", 2),
    (r"getconnection|pdo|sequelize|(?:dbi|mysql|mysqldb|mssql)\.connect|datasource", 2),
    (r"\bftp(?:tls)?|create(?:super)?user|addpassword", 2),
    (r"redis", 3),
)
# Functions that may take a secret anywhere. A string counts only if it looks like one.
_MAY_TAKE_SECRET = (
    r"connect|login|auth|credential|bind|password|secret|jwt\.|hmac|crypt|cipher|fernet|keyspec"
    r"|aes\.new|keystore|x509certificate|pkcs12|client$|session$|signingkey"
)
_SECRET_COMES_FIRST = (
    r"(?:crypt\.(?:hash|compare|check|verify)\w*|aes\.new|fernet|keyspec|signingkey|auth)$"
)
_CALL = (
    r"(?<!\w)(?<!\w\.)(?P<name>[A-Za-z_](?:[\w.]|->|::){0,80}+)"
    r"(?:(?: ?= ?| )?\(|(?<=auth)(?:: ?| ?=>? ?)\[)"
)
_ARGUMENT = (
    r"\s{0,40}+(?:[bu@]?(?P<quote>\\?[\"'])(?P<value>(?:(?!(?P=quote))(?:\\.|.)){0,256}+)(?P=quote))?"
    r"(?P<rest>(?:[^,()\]\n]|(?<!['\"])\]|\([^()\n]{0,80}+\)){0,160}+)(?P<end>[,)\]\n]|$)"
)
_MAX_ARGUMENTS = 6


def _arguments(call: Match) -> Iterator[Match]:
    position = call.end()
    for _ in range(_MAX_ARGUMENTS):
        if not (argument := re.compile(_ARGUMENT).match(call.string, position)):
            return
        yield argument
        if argument["end"] != ",":
            return
        position = argument.end()


def _password_positions(name: str) -> list[int]:
    positions = [
        place for ending, place in _PASSWORD_POSITIONS if re.search(f"(?:{ending})$", name)
    ]
    # The later rows are the more specific: `ftp_login` takes a connection first.
    return positions[-1:]


def _is_password_in_place(value: str, previous: Match) -> bool:
    """A plain word counts only after a user name, as other functions share these names."""
    follows_user = previous["quote"] or re.search(
        r"(?i)user|name|mail|login|addr|from|send|ssid|dn", previous["rest"]
    )
    return looks_like_password(value) or bool(
        follows_user and not is_prose(value) and not re.match(r"https?://|/", value)
    )


def _is_secret_anywhere(value: str) -> bool:
    """Exclude what else such functions take: addresses, algorithms, signals and templates."""
    is_other = re.search(
        r"://|[;=]\w|[(){}]|:\d+$|^[\w-]+(?:[./:-][A-Za-z][\w-]*)+$|(?i:sha|aes|pkcs)-?\d", value
    )
    return len(value) >= 7 and looks_like_password(value) and not is_other


def _find_in_calls(text: str) -> Iterator[Finding]:
    for call in re.finditer(_CALL, text):
        name = re.sub("->|::", ".", call["name"]).lower().replace("_", "")
        positions = _password_positions(name)
        if name.endswith(("error", "exception")) or not (
            positions or re.search(_MAY_TAKE_SECRET, name)
        ):
            continue
        # The first argument is a user, host or message, unless the function is about a secret.
        first = 0 if re.search(_SECRET_COMES_FIRST, name) else 1
        arguments = list(_arguments(call))
        for place, argument in enumerate(arguments):
            value, previous = argument["value"], arguments[place - 1]
            if not value or is_placeholder(value):
                continue
            if place in positions:
                is_secret = _is_password_in_place(value, previous)
            else:
                is_secret = place >= first and _is_secret_anywhere(value)
            if is_secret:
                yield Finding(*argument.span("value"), argument.start("value"))


RULES = (
    Scanner("password", QUOTES, _find_in_calls),
    # Java keeps passwords in character arrays.
    Rule(
        "password",
        (".tochararray",),
        r"\"(?P<value>[^\s\"]{6,128}+)\"\.toCharArray\(",
        lambda match: looks_like_password(match["value"]),
    ),
    # A login that is about to be encoded for Basic authentication.
    Rule(
        "password",
        ("btoa", "64", "buffer.from", "userpwd", "getbytes"),
        r"(?i)(?:(?:btoa|64_?encode\w{0,8}|encode64|buffer\.from|getbytes)\(b?|userpwd(?:,| ?=>) ?)"
        r"([\"'])[\w.@-]{1,64}+(?P<separator>:)(?!//)(?P<value>[^\s\"']{1,128}+)\1",
        lambda match: not is_placeholder(match["value"]),
    ),
)
