"""Passwords in configuration files, SQL and protocol logs that are not written as `name=value`."""

import re

from ..rule import ARGUMENT, DIGITS, QUOTED, QUOTES, Match, Rule, before, contains_any
from .values import is_code, is_literal, is_password_argument, looks_like_password

_SECRET_NAME = (
    r"[\w.:-]{0,60}?(?:pass(?:word|wd|phrase|wort)?|pwd|secret|token|credentials?"
    r"|(?:api|access|secret|private|account|shared)[_.-]?key|keyMaterial)"
)
_XML_VALUE = (
    r"\s{0,40}+(?:<!\[CDATA\[)?(?P<value>[^\s<][^\n]{0,255}?|[^\s<]++)(?:\]\]>)?\s{0,40}+</"
)
# Directives of Redis, OpenLDAP, keepalived, Gradle, MikroTik and others, which are no words.
_DIRECTIVE = (
    r"requirepass|masterauth|bindpw|rootpw|auth_pass|auth-pass \S{1,40}|wpa-psk|key-string"
    r"|pre-shared-key|(?:store|key)Password|AuthLDAPBindPassword|snmp-server community"
    r"|(?:enable|username \S{1,40}(?: privilege \d\d?)?) (?:secret|password)(?: \d(?= ))?+"
)


def _is_xml_secret(match: Match) -> bool:
    value = match["value"]
    if not is_literal(match) or "</" in value or re.search(r"(?i)(?:by|com)pass$", match["name"]):
        return False
    is_password = re.search(r"(?i)pass|pwd|material", match["name"])
    return not is_code(value) and bool(is_password or looks_like_password(value))


def _is_netrc_password(match: Match) -> bool:
    """Without `machine`, "login page password manager" would pass for a netrc line."""
    has_machine = re.search(
        r"\b(?:machine [\w-]+[.:][\w.-]+|machine localhost|default)\s+$", before(match, 120)
    )
    return is_password_argument(match) and bool(
        has_machine or match[0].startswith("machine") or looks_like_password(match["value"])
    )


def _is_sql_password(match: Match) -> bool:
    """Oracle takes a password without quotes, but prose also says "identified by"."""
    in_statement = re.search(r"\b(?:create|alter|grant|connect to)\b", before(match, 120))
    return (
        is_password_argument(match)
        and match["value"].lower() not in ("values", "random")
        and bool(match["quote"] or in_statement)
    )


def _is_directive_value(match: Match) -> bool:
    is_prose_too = re.match(r"(?i)enable|username", match[0])
    return is_password_argument(match) and (not is_prose_too or looks_like_password(match["value"]))


RULES = (
    Rule(
        "password",
        ("</",),
        rf"(?i)<(?P<name>{_SECRET_NAME})(?: [^<>]{{0,200}}+)?>{_XML_VALUE}",
        _is_xml_secret,
    ),
    # The name is an attribute, or the element before: Hibernate, Hadoop, property lists.
    Rule(
        "password",
        ("</",),
        rf"(?i)(?:\b(?:name|key)=[\"']|<(?:[\w-]{{0,12}}name|key)>)(?P<name>{_SECRET_NAME})"
        rf"(?:[\"'][^<>]{{0,80}}+>|</[\w-]{{1,20}}>)"
        rf"(?:\s{{0,80}}+<(?:[\w-]{{0,12}}value|string)>)?{_XML_VALUE}",
        _is_xml_secret,
    ),
    # netrc, and the mail programs that copy its style.
    Rule(
        "password",
        ("password ", "password\t"),
        r"\b(?:(?:login|user)[ \t]{1,20}\S{1,128}+(?: there with)?"
        r"|machine [\w-]{1,63}+\.[\w.-]{1,200}+)"
        rf"\s{{1,40}}password[ \t]{{1,20}}{ARGUMENT}",
        _is_netrc_password,
        precheck=contains_any(("login", "user", "machine")),
        positional=True,
    ),
    # pgpass: host:port:database:user:password.
    Rule(
        "password",
        ("*:", *(f"{digit}:" for digit in DIGITS)),
        r"(?<![^\s\"'])(?!arn:)(?:[A-Za-z][\w.-]{0,200}+|\d{1,3}(?:\.\d{1,3}){3}|\*):(?:\d{4,5}|\*)"
        r":(?:[A-Za-z_][\w-]{0,62}+|\*):(?:[A-Za-z_][\w.@-]{0,62}+|\*)"
        r"(?P<separator>:)(?P<value>[^\s\"']{1,256}+)",
        lambda match: (
            is_literal(match) and not re.fullmatch(r"(?:[\da-f]{0,4}:)+[\da-f]{1,4}", match[0])
        ),
    ),
    # Postfix's sasl_passwd: [host]:port user:password. A tag such as [vue.js] is no mail host.
    Rule(
        "password",
        ("]:", "] ", ":25", ":465", ":587"),
        r"(?:\[[\w.-]{1,200}+\]:\d{2,4}|\w:(?:25|465|587)"
        r"|\[(?=[\w.-]{0,200}(?:smtp|mail|relay|\d\.\d+\.\d+\.\d))[\w-]{1,63}+\.[\w.-]{1,200}+\])"
        r"[ \t]{1,20}"
        r"[\w.@+-]{1,128}+(?P<separator>:)(?P<value>[^\s\"']{6,256}+)",
        is_literal,
    ),
    # Hashes in htpasswd and shadow files can be cracked, so they count as passwords.
    Rule(
        "password",
        ("$1$", "$2", "$5$", "$6$", "$y$", "$apr1$", "$argon2"),
        r"\$(?:[156y]|2[abxy]|apr1|argon2(?:id|i|d))\$"
        r"(?P<value>(?:[\w./=,+]{0,21}+\$){0,6}+[\w./+]{22}[\w./+$]*+)",
    ),
    Rule(
        "password",
        ("identified",),
        rf"(?i)\bidentified (?:(?:with|via) [\w']{{1,40}} )?(?:by|as|using)"
        rf"(?: password| values)?+[ (]{ARGUMENT}",
        _is_sql_password,
        positional=True,
    ),
    Rule(
        "password",
        ("password",),
        r"(?i)(?:\b(?:with|encrypted|login|superuser|createdb|(?:user|role) [\w\"]{1,64}+)"
        r" password(?: ?= ?N?| E?)"
        rf"|\bset password(?: for \S{{1,128}}+)? ?= ?(?:password\()?)(?=[\"']){QUOTED}",
        is_literal,
        precheck=contains_any(QUOTES),
    ),
    Rule(
        "password",
        (
            *("requirepass", "masterauth", "bindpw", "rootpw", "_pass", "-pass", "-psk"),
            *("key-string", "shared-key", "storepassword", "keypassword", "bindpassword"),
            *("snmp-server", "enable secret", "enable password", "username "),
        ),
        rf"\b(?:{_DIRECTIVE})[ \t]{{1,20}}(?![=:]){ARGUMENT}",
        _is_directive_value,
        positional=True,
    ),
    # Commands of Redis, IMAP, FTP and Db2.
    Rule(
        "password",
        ("auth ", "login ", "pass ", "connect to"),
        r"(?:\b(?:AUTH(?: default| PLAIN)?|LOGIN \S{1,80}+|PASS)"
        rf"|(?i:connect to \w{{1,30}} user \w{{1,30}} using)) {ARGUMENT}",
        lambda match: looks_like_password(match["value"]) and "_" not in match["value"],
        precheck=contains_any(DIGITS),
    ),
    # A login written as a pair: `credentials admin:...`, `NEO4J_AUTH=neo4j/...`.
    Rule(
        "password",
        ("cred", "login", "auth", "/pass", ":pass"),
        r"(?i)(?:cred(?:ential)?s|login|auth|user(?:name)?[/:]pass(?:word)?)(?:[=:] ?| )[\"']?"
        r"[a-z][\w.@-]{1,63}+(?P<separator>[:/]| / )(?P<value>[^\s\"'/:]{6,128}+)(?![/:])",
        lambda match: looks_like_password(match["value"]) and "=" not in match["value"],
        precheck=contains_any((":", "/")),
    ),
    # A name and a quoted value with no sign between: Gradle, nginx, Chef, Dockerfiles.
    Rule(
        "password",
        ("pass", "secret", "psk"),
        rf"(?i)(?:password|passwd|passphrase|secret|\bpsk)[ \t]{{1,20}}(?=[\"']){QUOTED}",
        lambda match: looks_like_password(match["value"]),
        precheck=contains_any(QUOTES),
    ),
    Rule(
        "password",
        ("env ",),
        rf"\bENV \w{{0,60}}?(?:PASSWORD|PASSWD|_PASS|_PWD|SECRET|TOKEN"
        rf"|(?:API|SECRET|ACCESS)_KEY) {ARGUMENT}",
        is_password_argument,
        positional=True,
    ),
)
