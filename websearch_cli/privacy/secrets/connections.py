"""Secrets in URLs, database connection strings and HTTP headers."""

import re

from ..rule import Match, Rule, before, value_of
from .values import (
    SURELY_SECRET,
    is_code,
    is_literal,
    is_placeholder,
    is_random,
    looks_like_password,
)

_AUTH_SCHEME = r"(?:Bearer|Basic|Token|Bot|Api-?Key|Key|Negotiate|NTLM|OAuth|SSWS|Splunk)"
_USER = r"(?<![\w.:@-])(?<!//)(?P<user>[A-Za-z_][\w.$#-]{0,63}+)"
# These stand before a colon and an address without being a user.
_NOT_A_USER = r"(?i)mailto|e?-?mail|from|to|b?cc|sips?|xmpp|acct|npm|jsr|user(?:name)?|author|id"


def _is_credential(match: Match) -> bool:
    """Tell the value after `Bearer` or `Basic` from the next word of a sentence."""
    value = value_of(match)
    is_encoded = value.endswith("=") or len(re.findall(r"[a-z][A-Z]", value)) >= 2
    return is_literal(match) and (is_encoded or is_random(value, 8) or len(value) >= 24)


def _is_login_without_scheme(match: Match) -> bool:
    """Tell `user:password@host` from addresses, image digests and package versions."""
    if re.fullmatch(_NOT_A_USER, match["user"]) and match["user"] != "user":
        return False
    return not match["value"].startswith(":") and looks_like_password(match["value"])


def _is_oracle_login(match: Match) -> bool:
    """Tell `user/password@database` from `owner/repository@branch`."""
    if not is_literal(match):
        return False
    if re.search(r"(?::thin|:oci8?):$|\bconn(?:ect)? $", before(match, 10)):
        return True
    if re.match(r"//|\(DESC|[\w.-]+:\d{4}[/:]", match["target"]):
        return True
    return bool(re.search(r"oracle|\bora-\d", before(match, 80))) and looks_like_password(
        match["value"]
    )


def _is_one_time_code(match: Match) -> bool:
    """Publishers put a harmless `code` in their articles' URLs too."""
    path = (before(match, 200).split() or [""])[-1].partition("://")[2].partition("/")[2]
    is_login = re.search(r"callback|oauth|\bauth\b|login|signin|reset|confirm|verify", path)
    return bool(is_login) and looks_like_password(match["value"]) and is_random(match["value"], 20)


def _is_field_value(match: Match) -> bool:
    return is_literal(match) and not is_code(match["value"])


RULES = (
    Rule(
        "password",
        ("@",),
        r"://[^\s:/@\[]{0,128}+(?:@[\w.-]{1,80}+)?(?P<separator>:)(?!\d{1,5}[/?])"
        r"(?P<value>[^\s/\"]{1,256}(?=@[\w-]{1,63}+[.:])|[^\s\"]{1,256})@[\w\[$<{/]",
        is_literal,
    ),
    Rule(
        "api_key",
        ("@",),
        r"://(?P<value>[\w.~-]{20,}+)@",
        lambda match: is_random(value_of(match), 20),
    ),
    # OAuth's authorization code, and the code in a link that resets a password.
    Rule(
        "api_key",
        ("?code=", "&code="),
        r"[?&]code=(?P<value>[\w.~%/-]{20,}+)",
        _is_one_time_code,
    ),
    # A login given as bare words, as rclone takes it.
    Rule(
        "password",
        (" pass ",),
        r"(?i)\buser(?:name)? [\w.@-]{1,64}+ pass (?P<value>[^\s\"']{6,128}+)",
        lambda match: looks_like_password(value_of(match)),
        positional=True,
    ),
    # Go's MySQL driver: user:password@tcp(host)/database, or user:password@/database.
    Rule(
        "password",
        ("@tcp", "@unix(", "@cloudsql", "@/"),
        rf"{_USER}(?P<separator>:)(?!//)(?P<value>[^\s\"]{{1,128}}?)"
        r"@(?:(?:tcp[46]?|unix|cloudsql[\w-]{0,12})\(|/\w)",
        is_literal,
    ),
    Rule(
        "password",
        ("@",),
        rf"{_USER}(?P<separator>:)(?P<value>[^\s\"'/]{{6,128}})"
        r"@(?!sha\d|v?\d+(?:\.\d+){0,2}(?![\w.])|latest\b)[\w(\[]",
        _is_login_without_scheme,
    ),
    Rule(
        "password",
        ("@",),
        r"(?<![\w./@-])[A-Za-z][\w$#]{0,30}+(?P<separator>/)"
        r"(?P<value>\"[^\"\n]{1,64}+\"|[^\s\"'/]{1,64})@(?P<target>[\w/(][\w./:-]{0,80})",
        _is_oracle_login,
    ),
    # ODBC braces a value that holds special characters, and doubles a closing brace in it.
    Rule(
        "password",
        ("={",),
        r"(?i)(?:pwd|password)(?P<separator>=)(?P<value>\{(?:[^}\n]|\}\}){1,256}+\})(?=[;\"'\s]|$)",
        lambda match: (
            not is_placeholder(match["value"])
            and not is_code(match["value"][1:-1])
            and (";" in before(match) or looks_like_password(match["value"][1:-1]))
        ),
    ),
    # In ODBC, ADO.NET and JDBC strings, only a semicolon ends a value. It may hold spaces.
    Rule(
        "password",
        (";pwd", ";password", "; pwd=", "; password="),
        r"(?i); ?(?:pwd|password)(?P<separator> ?= ?)(?![\"'{])"
        r"(?P<value>[^;\s\"](?:[^;\n\"=]{0,40}+(?=;[\w ]{1,30}=)|[^;\s\"']*+))",
        _is_field_value,
    ),
    # The same, as the first field.
    Rule(
        "password",
        ("pwd=",),
        r"(?i)\bpwd(?P<separator>=)(?P<value>[^;\s\"'{]{1,256}+);(?:server|uid|user|dsn|data|driver)",
        _is_field_value,
    ),
    Rule(
        "authorization",
        ("authorization",),
        r"(?i)authorization\\?[\"']?\]?[ \t]?(?:=>|[:=]|,(?= ?\\?[\"']))[ \t]{0,4}\\?[\"']?"
        rf"(?:{_AUTH_SCHEME} {{1,4}})?+(?P<value>[\w.~+/:|-]++=*+)",
        lambda match: _is_credential(match) and not is_code(value_of(match)),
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
        lambda match: (
            len(match[0]) >= SURELY_SECRET
            or any(
                is_random(pair.partition("=")[2], 10) and "," not in pair
                for pair in value_of(match).split(";")
            )
        ),
    ),
)
