"""Places whose syntax alone says that a value is a secret, even if it is a plain word.

A place needs a rule here only for that: `surroundings` finds values that look like secrets.
"""

import re

from ..plain import NAME_CUES
from ..rule import ARGUMENT, DIGITS, QUOTES, Match, Rule, before, contains_any, value_of
from .values import (
    SURELY_SECRET,
    is_code,
    is_literal,
    is_password_argument,
    is_prose,
    is_random,
    looks_like_password,
)

_AUTH_SCHEME = r"(?:Bearer|Basic|Token|Bot|Api-?Key|Key|Negotiate|NTLM|OAuth|SSWS|Splunk)"
# These stand before a colon and an address without being a user.
_NOT_A_USER = r"(?i)mailto|e?-?mail|from|to|b?cc|sips?|xmpp|acct|npm|jsr|username|author|id"
_ORACLE_PROGRAMS = ("sqlplus", "sqlldr", "expdp", "impdp", "rman", "dgmgrl", "sqlcl")
_READS_PASSWORD = (
    r"-(?:password|passphrase|token)-(?:stdin|fd)|--with-token|passwd\b|\bsudo -\w{0,3}S|\bkinit\b"
    r"|\bsu\b|\bcryptsetup\b|secret (?:create|set|put)|-pass\w{0,3} stdin|\bopenconnect\b"
    r"|ConvertTo-SecureString"
)
_XML_NAME = (
    r"[\w.:-]{0,60}?(?:(?P<password>(?<!by)(?<!com)pass(?:word|wd|phrase|wort)?|pwd|keyMaterial)"
    r"|secret|token|credentials?|(?:api|access|secret|private|account|shared)[_.-]?key)"
)
# What stands before a password in files, SQL and commands, and is no phrase of a question.
# Each line has the words that may start it, and a pattern for the rest.
_GAP = r"[ \t]{1,20}(?![=:])"
_BEFORE_PASSWORD = {
    ("requirepass", "masterauth", "bindpw", "rootpw", "auth_pass", "wpa-psk", "key-string"): _GAP,
    ("pre-shared-key", "storePassword", "keyPassword", "AuthLDAPBindPassword"): _GAP,
    ("snmp-server community",): _GAP,
    ("auth-pass ",): rf"\S{{1,40}}{_GAP}",
    ("ENV ",): r"\w{0,60}?(?:PASSWORD|PASSWD|_PASS|_PWD|SECRET|TOKEN|(?:API|SECRET|ACCESS)_KEY)"
    + _GAP,
    ("machine ",): r"(?:localhost|[\w-]{1,63}+\.[\w.-]{1,200}+)(?:\s{1,40}login \S{1,128}+)?"
    rf"\s{{1,40}}password{_GAP}",
    ("default login ",): rf"\S{{1,128}}+\s{{1,40}}password{_GAP}",
}
_IDENTIFIED_BY = (
    r"(?i:(?:create|alter|grant|connect to) [^;\n]{1,120}? identified by (?!values|random))"
)
_BEFORE_QUOTED_PASSWORD = (
    r"(?i:identified (?:(?:with|via) [\w']{1,40} )?(?:by|as|using)(?: password| values)?+[ (]"
    r"|(?:with|encrypted|login|superuser|createdb|(?:user|role) [\w\"]{1,64}+)"
    r" password(?: ?= ?N?| E?)|set password(?: for \S{1,128}+)? ?= ?(?:password\()?"
    r"|(?:nmcli|mysqladmin) [^\n|;]{0,160}?(?:password|psk) |wpa_passphrase \S{1,40} "
    r"|ConvertTo-SecureString(?: -(?:AsPlainText|Force|String)){0,3}+ )"
)
# Functions that take a user's name and a password, and what may come before those two.
_LOGIN_CALLS = {
    r"log[io]n|sign_?in\w*+|authenticat(?:e|ion)|(?<!o)auth|credentials?|username_pw_set|_bind"
    r"|oci_p?connect|wifi\.begin|softap|addap": "",
    r"login|sign_?in\w*+|auth|_bind|connect(?:ion)?|mysqli|pdo|sequelize|\bftp"
    r"|create_(?:super)?user": r"[^,()\n]{1,200}+,\s{0,40}+",
}
_USER_AND_PASSWORD = (
    r"(?P<user>\"[^\"\n]{1,80}+\"|[^,()\n]{1,80}+),\s{0,40}+"
    r"[bu@]?(?P<quote>\\?[\"'])(?P<value>(?:(?!(?P=quote)).){1,256}+)(?P=quote)"
)


def _is_credential(match: Match) -> bool:
    """Tell the value after `Bearer` or `Basic` from the next word of a sentence."""
    value = value_of(match)
    return (value.endswith("=") or len(value) >= 24 or is_random(value)) and _is_field(match)


def _is_login_without_scheme(match: Match) -> bool:
    """Tell `user:password@host` from addresses, image digests and package versions."""
    if match["driver"]:
        return is_literal(match)
    is_other = re.fullmatch(_NOT_A_USER, match["user"]) or re.search(r"//|;\w+=", match["value"])
    return not is_other and looks_like_password(match["value"])


def _is_oracle_login(match: Match) -> bool:
    """Tell `user/password@database` from `owner/repository@branch`."""
    lead = before(match, 80)
    is_sure = re.search(r"(?::thin|:oci8?):$|\bconn(?:ect)? $", lead) or re.match(
        r"//|\(DESC|[\w.-]+:\d{4}[/:]", match["target"]
    )
    is_likely = re.search(r"oracle|\bora-\d", lead) and looks_like_password(match["value"])
    return bool(is_sure or is_likely) and is_literal(match)


def _is_field(match: Match) -> bool:
    return is_literal(match) and not is_code(match["value"])


def _is_xml_secret(match: Match) -> bool:
    is_secret = match["password"] or looks_like_password(match["value"])
    return bool(is_secret) and "</" not in match["value"] and _is_field(match)


def _is_login_argument(match: Match) -> bool:
    """Other functions share these names, so the argument before must be a user's name."""
    is_user = re.search(
        r"(?i)^.[\w@.=,\\ -]+[\"']$|user|name|mail|login|addr|from|send", match["user"]
    )
    return bool(is_user) and _is_field(match) and not is_prose(match["value"])


def _has_session_cookie(match: Match) -> bool:
    values = (pair.partition("=")[2] for pair in value_of(match).split(";"))
    return len(match[0]) >= SURELY_SECRET or any(is_random(value, 10) for value in values)


def _rule_after(words: tuple[str, ...], start: str) -> Rule:
    cues, pattern = tuple(map(str.lower, words)), rf"\b{start}{ARGUMENT}"
    return Rule("password", cues, pattern, is_password_argument, positional=True)


RULES = (
    # scheme://user:password@host
    Rule(
        "password",
        ("@",),
        r"://[^\s:/@\[]{0,128}+(?:@[\w.-]{1,80}+)?(?P<separator>:)(?!\d{1,5}[/?;])"
        r"(?P<value>[^\s/\"]{1,256}(?=@[\w-]{1,63}+[.:])|[^\s\"]{1,256})@[\w\[$<{/]",
        is_literal,
    ),
    Rule("api_key", ("@",), r"://(?P<value>[\w.~-]{20,}+)@", lambda it: is_random(it["value"])),
    # user:password@host, and Go's user:password@tcp(host)/database
    Rule(
        "password",
        ("@",),
        r"(?<![\w.:@-])(?<!://)(?P<user>[A-Za-z_][\w.$#-]{0,63}+)(?P<separator>:)(?!//|:)"
        r"(?P<value>[^\s\"']{1,128})@(?:(?P<driver>(?:tcp[46]?|unix|cloudsql[\w-]{0,12})\(|/\w)"
        r"|(?!sha\d|v?\d+(?:\.\d+){0,2}(?![\w.])|latest\b)[\w(\[])",
        _is_login_without_scheme,
    ),
    # Oracle's user/password@database, and user/password after one of its programs
    Rule(
        "password",
        ("@",),
        r"(?<![\w./@-])[A-Za-z][\w$#]{0,30}+(?P<separator>/)"
        r"(?P<value>\"[^\"\n]{1,64}+\"|[^\s\"'/]{1,64})@(?P<target>[\w/(][\w./:-]{0,80})",
        _is_oracle_login,
    ),
    Rule(
        "password",
        _ORACLE_PROGRAMS,
        rf"(?i)\b(?:{'|'.join(_ORACLE_PROGRAMS)})(?:\.exe)?(?: -\w{{1,12}}| target){{0,4}}"
        r" (?:userid=)?\\?[\"']?[\w$#]{1,30}+(?P<separator>/)(?!@)"
        r"(?P<value>\"[^\"\n]{1,64}+\"|[^\s\"']{1,64}(?=@)|[^\s\"'@]++)",
        is_literal,
        precheck=contains_any(("/",)),
    ),
    # ODBC, ADO.NET and JDBC: only a semicolon ends a value, unless it is in braces.
    Rule(
        "password",
        ("pwd", "password"),
        r"(?i)(?:; ?(?:pwd|password)|\bpwd(?==[^;\s]{1,256};\w))(?P<separator> ?= ?)(?![\"'])"
        r"(?P<value>\{(?:[^}\n]|\}\}){1,256}+\}"
        r"|[^;\s\"](?:[^;\n\"=]{0,40}+(?=;[\w ]{1,30}=)|[^;\s\"']*+))",
        _is_field,
        precheck=contains_any((";",)),
    ),
    Rule(
        "authorization",
        ("authorization",),
        r"(?i)authorization\\?[\"']?\]?[ \t]?(?:=>|[:=]|,(?= ?\\?[\"']))[ \t]{0,4}\\?[\"']?"
        rf"(?:{_AUTH_SCHEME} {{1,4}})?+(?P<value>[\w.~+/:|-]++=*+)",
        _is_credential,
    ),
    Rule(
        "authorization",
        ("bearer ",),
        r"(?i)\bbearer (?P<value>[\w.~+/|-]{16,}+=*+)",
        _is_credential,
    ),
    Rule(
        "cookie",
        ("cookie", " -b "),
        r"(?i)(?:\bcookie[\"']?:?| -b) {1,4}[\"']?"
        r"(?P<value>[\w.-]{1,60}=[^\s;,\"']++(?:; ?[\w.-]{1,60}=[^\s;\"']++)*+)",
        _has_session_cookie,
        precheck=contains_any(("=",)),
    ),
    # The name is the element, its attribute, or the element before.
    Rule(
        "password",
        NAME_CUES,
        rf"(?i)(?:<|\b(?:name|key)=[\"']|(?:name|key)>){_XML_NAME}"
        r"(?:(?:[\"' ][^<>]{0,200}+)?>|</[\w-]{1,20}>)(?:\s{0,80}+<(?:[\w-]{0,12}value|string)>)?"
        r"\s{0,40}+(?:<!\[CDATA\[)?(?P<value>[^\s<][^\n]{0,255}?|[^\s<]++)(?:\]\]>)?\s{0,40}+</",
        _is_xml_secret,
        precheck=contains_any(("</",)),
    ),
    # pgpass: host:port:database:user:password
    Rule(
        "password",
        ("*:", *(f"{digit}:" for digit in DIGITS)),
        r"(?<![^\s\"'])(?!arn:|(?:[\da-f]{1,4}:){4})"
        r"(?:[A-Za-z][\w.-]{0,200}+|\d{1,3}(?:\.\d{1,3}){3}|\*)"
        r":(?:\d{4,5}|\*):(?:[A-Za-z_][\w-]{0,62}+|\*):(?:[A-Za-z_][\w.@-]{0,62}+|\*)"
        r"(?P<separator>:)(?P<value>[^\s\"']{1,256}+)",
        is_literal,
    ),
    # user:password after a mail relay, or about to be encoded for Basic authentication
    Rule(
        "password",
        ("]", ":25", ":465", ":587", "btoa", "64", "buffer.from", "userpwd", "getbytes"),
        r"(?i)(?:(?:\]:\d{2,4}|\w:(?:25|465|587)|\[(?:smtp|mail|relay)[\w.-]{1,200}+\])\s{1,9}"
        r"|(?:(?:btoa|64_?encode\w{0,8}|encode64|buffer\.from|getbytes)\(b?"
        r"|userpwd(?:,| ?=>) ?)[\"']"
        r"|\b(?:echo|printf)(?: -n)? [\"']?(?=[^\n|]{1,200}+\| ?base64))"
        r"[\w.@+-]{1,128}+(?P<separator>:)(?!//)(?P<value>[^\s\"']{4,256}+)",
        is_literal,
        precheck=contains_any((":",)),
    ),
    # Hashes in htpasswd and shadow files can be cracked, so they count as passwords.
    Rule(
        "password",
        ("$1$", "$2", "$5$", "$6$", "$y$", "$apr1$", "$argon2"),
        r"\$(?:[156y]|2[abxy]|apr1|argon2(?:id|i|d))\$"
        r"(?P<value>(?:[\w./=,+]{0,21}+\$){0,6}+[\w./+]{22}[\w./+$]*+)",
    ),
    *(
        _rule_after(words, f"(?:{'|'.join(words)}){rest}")
        for words, rest in _BEFORE_PASSWORD.items()
    ),
    _rule_after(("identified by",), _IDENTIFIED_BY),
    _rule_after(("pass:",), r"pass\w{0,4}[ =][\"']?pass:"),
    Rule(
        "password",
        ("pass", "psk", "identified", "securestring"),
        rf"\b{_BEFORE_QUOTED_PASSWORD}(?=\\?[\"']){ARGUMENT}",
        is_password_argument,
        precheck=contains_any(QUOTES),
    ),
    # What is piped or redirected into a program that reads a password.
    Rule(
        "password",
        ("|",),
        r"(?:\b(?:echo|printf)(?: -[neE]{1,2}| [\"']%s(?:\\n)?[\"'])?+ |(?<!\S)(?=[\"'](?!%s)))"
        rf"(?=[^\n]{{1,300}}?\|[^|\n]{{0,160}}?(?:{_READS_PASSWORD})){ARGUMENT}[\"']? ?\|",
        _is_field,
    ),
    Rule(
        "password",
        ("<<<",),
        rf"(?:{_READS_PASSWORD})[^\n<]{{0,120}}+<<< ?{ARGUMENT}",
        _is_field,
        positional=True,
    ),
    *(
        Rule(
            "password",
            ("(", "["),
            rf"(?i)(?:{names})(?:async|user|_s)?(?: ?[=:]>? ?)?[(\[]\s{{0,40}}+"
            + first_argument
            + _USER_AND_PASSWORD,
            _is_login_argument,
            precheck=contains_any(QUOTES),
        )
        for names, first_argument in _LOGIN_CALLS.items()
    ),
)
