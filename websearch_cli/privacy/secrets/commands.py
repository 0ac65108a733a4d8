"""Passwords on command lines, also inside strings and in lists of arguments."""

import re
from collections.abc import Iterator

from ..rule import ARGUMENT, Finding, Match, Rule, Scanner, argument_finding, contains_any
from .programs import (
    ORACLE_PROGRAMS,
    OTHER_PROGRAMS,
    PASSWORD_ARGUMENTS,
    PASSWORD_OPTIONS,
    STDIN_READERS,
)
from .values import (
    is_code,
    is_literal,
    is_password_argument,
    is_placeholder,
    is_prose,
    is_random,
    looks_like_password,
)

# Between arguments: spaces, a continued line, or the quotes and comma of a list.
_GAP = r"(?:(?:[ \t]|\\\n){1,40}+|[\"'],\s{0,40}+)"
_WORD = r"&&|[|;]|(?<!\\)\n(?![ \t]*+-)|[^\s\"'`|;,()\[\]]++"
_COMMAND_ENDS = ("&&", "|", ";", "\n")
_PORT_MAPPING = r"(?:[\d.]+:)?\d+:\d+(?:/\w+)?"

_PASSWORD_OPTION = (
    r"(?i)(?<![^\s\"'\[])--?(?P<name>(?:[a-z][a-z.-]{0,30}?)?"
    r"(?:pass(?:word|wd|phrase|code)?|pwd?|psk|secret|token|key|auth))"
)
_NO_VALUE = (
    r"(?:no|ask|prompt|skip|with|without|show|use|force|reset|remove|disable|allow|generate)-?\w*-?pass"
    r"|.*(?:by|com|one|two|first|second|multi|single|-at-|print-|run-)pass$"
)


def _program_name(word: str) -> str:
    return (
        word.rpartition("/")[2].rpartition("\\")[2].rpartition("=")[2].lower().removesuffix(".exe")
    )


def _find_program_options(text: str) -> Iterator[Finding]:
    """Find the values of short options, which mean a password only to certain programs."""
    options: dict[str, None] = {}
    words, position, previous = re.compile(_WORD), 0, ""
    while word := words.search(text, position):
        position = word.end()
        name = _program_name(word[0])
        if word[0] in _COMMAND_ENDS or (name in OTHER_PROGRAMS and previous not in ("-h", "-u")):
            options.clear()
        elif finding := _option_value(word, options):
            position = max(position, finding.end)
            yield finding
        elif name in PASSWORD_OPTIONS and previous != "--name":
            options.update(dict.fromkeys(PASSWORD_OPTIONS[name]))
        previous = word[0]


def _option_value(word: Match, options: dict[str, None]) -> Finding | None:
    """Return the password that this word introduces, if it is one of the options."""
    if word[0][0] not in "-/":
        return None
    # Single letters can be bundled, as in `curl -sSu`.
    bundled = f"-{word[0][-1]}" if re.fullmatch(r"-[sSLkfivx]{1,5}[A-Za-z]", word[0]) else None
    for option in options:
        flag = option if option[0] == "/" else option.rstrip("+:%,")
        if not (word[0].startswith(flag) or bundled == flag):
            continue
        end = word.start() + len(flag) if word[0].startswith(flag) else word.end()
        mark = option[len(flag) :]
        if mark in ("", "+"):
            finding = _password_after(word.string, end, flag, joined_only=mark == "+")
        else:
            finding = _password_after_user(word.string, end, mark)
        if finding:
            return finding
    return None


def _password_after(text: str, position: int, flag: str, *, joined_only: bool) -> Finding | None:
    match = re.compile(rf"(?P<gap>{_GAP}|=)?+{ARGUMENT}").match(text, position)
    if not match or not is_password_argument(match) or re.fullmatch(_PORT_MAPPING, match["value"]):
        return None
    value = match["value"]
    if flag == "-c" and value in ("public", "private"):
        return None  # SNMP's default communities are no secret.
    if not match["gap"]:
        if match["quote"] and not text.startswith(match["quote"], match.end()):
            return None  # The quote closes a string around the command.
        # `-port` and `-password` are other options, not `-p` with a value.
        is_other_option = re.fullmatch(r"assword.*|ort(?:=.*)?|rotocol.*", value) or (
            not (joined_only or match["quote"] or flag.endswith(":") or looks_like_password(value))
        )
        if is_other_option:
            return None
    elif joined_only and (value.islower() or not looks_like_password(value)):
        return None  # `mysql -p shop` names a database, though some type a password there.
    return argument_finding(text, *match.span("value"))


def _password_after_user(text: str, position: int, mark: str) -> Finding | None:
    pattern = (
        rf"(?:{_GAP}|=)?+(?P<outer>[\"'])?(?P<user>[^\s\"'{mark}]{{0,128}}+)[\"']?(?P<mark>{mark})"
        rf"(?(outer)(?P<enclosed>(?:(?!(?P=outer)).){{1,256}}+)|{ARGUMENT})"
    )
    if not (match := re.compile(pattern).match(text, position)):
        return None
    group = "enclosed" if match["enclosed"] else "value"
    is_user_and_group = match["user"].isdigit() and match[group].isdigit()
    if is_user_and_group or is_placeholder(match[group]) or match[group].startswith("//"):
        return None
    start, end = match.span(group)
    return Finding(start, end, start if match["quote"] else match.start("mark"))


def _find_plain_arguments(text: str) -> Iterator[Finding]:
    """Find passwords that no option marks. Only an argument that looks like one is taken."""
    commands = "|".join(PASSWORD_ARGUMENTS)
    for command in re.finditer(rf"(?i)(?<![\w.])({commands})(?:\.\S{{1,80}}+)?(?= )", text):
        to_skip, position = PASSWORD_ARGUMENTS[command[1].lower()], command.end()
        for _ in range(8):
            match = re.compile(rf" {{1,8}}(?![|>&]){ARGUMENT}\\?[\"']?").match(
                text, position, position + 300
            )
            if not match:
                break
            value, position = match["value"], match.end()
            if is_prose(value):
                break
            if re.match(r"[a-z_]+=|\w+://|-[A-Za-z-]|/[A-Za-z]+(?::|$)|\\\\|[.~]?/[a-z.]", value):
                continue
            is_passphrase = match["quote"] and match["value"].count(" ") >= 2
            if to_skip <= 0 and (looks_like_password(value) or is_passphrase):
                yield Finding(*match.span("value"), match.start("value"))
            to_skip -= 1


def _is_named_option_value(match: Match) -> bool:
    """Check the value of an option that says what it takes, such as `--db-password`."""
    name, value = match["name"].lower(), match["value"]
    if re.match(_NO_VALUE, name) or not is_password_argument(match):
        return False
    if (
        "  " in match[0]
        and "\n" not in match[0]
        and not (match["quote"] or looks_like_password(value))
    ):
        return False  # A column of help text.
    if re.match(r"(?:env|file|fd|pass):", value):  # OpenSSL's sources have their own rule.
        return False
    if re.search(r"pass(?:word|wd|phrase|code)$|(?:store|key|require)pass$", name):
        return True
    if re.search(r"(?:pass|pwd?|psk)$", name):
        return looks_like_password(value)
    if re.search(r"(?:secret|token|(?:api|access|account|auth|license|master)-?key)$", name):
        return not re.match(r"id=|(?:[a-z]+\d?-)+[a-z]+\d?$", value) and (
            looks_like_password(value) or (is_random(value, 20) and not is_code(value))
        )
    return len(value) >= 20 and looks_like_password(value) and not re.search(r"[/.:=]\w", value)


def _is_piped_password(match: Match) -> bool:
    value = match["value"]
    return is_literal(match) and bool(match["quote"] or not is_code(value)) and len(value) > 1


_HAS_OPTION = (" -", "\t-", "\n-", '"-', "'-", " /")
_ECHO = r"\b(?:echo|printf)(?: -[neE]{1,2}| [\"']%s(?:\\n)?[\"'])?+ "

RULES = (
    # OpenSSL's form, which apksigner and others share.
    Rule(
        "password",
        ("pass:",),
        rf"-[\w-]{{0,12}}(?:pass|pwd)\w{{0,4}}[ =][\"']?pass:{ARGUMENT}",
        is_literal,
    ),
    Scanner(
        "password",
        tuple(PASSWORD_OPTIONS),
        _find_program_options,
        precheck=contains_any(_HAS_OPTION),
    ),
    Rule(
        "password",
        ("pass", "pw", "psk", "secret", "token", "key", "auth"),
        rf"{_PASSWORD_OPTION}{_GAP}{ARGUMENT}",
        _is_named_option_value,
        precheck=contains_any((*_HAS_OPTION, "--")),
        positional=True,
    ),
    Scanner("password", tuple(PASSWORD_ARGUMENTS), _find_plain_arguments),
    Rule(
        "password",
        ORACLE_PROGRAMS,
        rf"(?i)\b(?:{'|'.join(ORACLE_PROGRAMS)})(?:\.exe)?(?: -\w{{1,12}}| target){{0,4}}"
        r" (?:userid=)?"
        r"\\?[\"']?[\w$#]{1,30}+(?P<separator>/)"
        r"(?P<value>\"[^\"\n]{1,64}+\"|[^\s\"']{1,64}(?=@)|[^\s\"'@]++)",
        lambda match: is_literal(match) and not match["value"].startswith("@"),
    ),
    Rule(
        "password",
        ("echo ", "printf "),
        rf"{_ECHO}(?=[^\n]{{1,300}}?\|[^|\n]{{0,160}}?(?:{STDIN_READERS})){ARGUMENT}[\"']? ?\|",
        _is_piped_password,
        precheck=contains_any(("|",)),
    ),
    Rule(
        "password",
        ("<<<",),
        rf"(?:{STDIN_READERS})[^\n<]{{0,120}}+<<< ?{ARGUMENT}",
        _is_piped_password,
        positional=True,
    ),
    Rule(
        "password",
        ("| base64", "|base64"),
        rf"{_ECHO}[\"']?[\w.@-]{{1,64}}+(?P<separator>:)"
        r"(?P<value>[^\s\"']{1,128}+)[\"']? ?\| ?base64",
        is_literal,
    ),
    Rule(
        "password",
        ("securestring",),
        rf"(?i)ConvertTo-SecureString(?: -(?:AsPlainText|Force|String)){{0,3}}+ {ARGUMENT}",
        lambda match: (
            is_password_argument(match)
            and bool(match["quote"] or looks_like_password(match["value"]))
        ),
        positional=True,
    ),
    Rule(
        "password",
        ("securestring",),
        r"(?i)([\"'])(?P<value>[^\"'\n]{1,128}+)\1 ?\| ?ConvertTo-SecureString",
        is_literal,
    ),
    # The setting's name, then its value: `nmcli ... password X`, `npm config set _authToken X`.
    Rule(
        "password",
        ("nmcli", "mysqladmin", "config set ", "configure set ", "setx "),
        r"(?i)(?:\b(?:nmcli|mysqladmin) [^\n|;]{0,160}?|\b(?:config\w{0,3} set|setx) \S{0,80}?)"
        rf"(?:password|psk|secret|token|(?:api|access)[_-]?key) {ARGUMENT}",
        lambda match: (
            is_password_argument(match)
            and bool(match["quote"] or looks_like_password(match["value"]))
        ),
        positional=True,
    ),
)
