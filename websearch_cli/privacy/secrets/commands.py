"""Passwords that are the value of an option, also inside strings and in lists of arguments."""

import re
from collections.abc import Iterator

from ..plain import PASSWORD_CUES
from ..rule import ARGUMENT, Finding, FunctionRule, Match, Rule, argument_finding, contains_any
from .programs import OTHER_PROGRAMS, PASSWORD_OPTIONS
from .values import is_password_argument, is_placeholder, looks_like_password

# Between arguments: spaces, a continued line, or the quotes and comma of a list.
_GAP = r"(?:(?:[ \t]|\\\n){1,40}+|[\"'],\s{0,40}+)"
_WORD = r"&&|[|;]|(?<!\\)\n(?![ \t]*+-)|[^\s\"'`|;,()\[\]]++"
_COMMAND_ENDS = ("&&", "|", ";", "\n")
_PORT_MAPPING = r"(?:[\d.]+:)?\d+:\d+(?:/\w+)?"
_HAS_OPTION = (" -", "\t-", "\n-", '"-', "'-", " /", "--")
# Options such as --ask-pass take no value.
_SWITCH = r"(?:no|ask|prompt|skip|with|without|show|use|force|reset|remove|disable|allow|generate)-"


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


def _is_named_option_value(match: Match) -> bool:
    """Check the value of an option that says what it takes, such as `--db-password`."""
    value = match["value"]
    if not is_password_argument(match) or re.match(r"(?:env|file|fd|pass):", value):
        return False  # Those are OpenSSL's sources of a password.
    is_help_text = "  " in match[0] and "\n" not in match[0]
    is_sure = match["sure"] and not is_help_text
    return bool(is_sure or looks_like_password(value))


RULES = (
    FunctionRule(
        "password",
        tuple(PASSWORD_OPTIONS),
        _find_program_options,
        precheck=contains_any(_HAS_OPTION),
    ),
    Rule(
        "password",
        PASSWORD_CUES,
        rf"(?i)(?<![^\s\"'\[])--?+(?!{_SWITCH})[a-z.-]{{0,30}}?"
        r"(?:(?P<sure>pass(?:word|wd|phrase|code)|(?:store|key|require)pass)|(?<!by)pass|pwd?|psk)"
        rf"{_GAP}{ARGUMENT}",
        _is_named_option_value,
        precheck=contains_any(_HAS_OPTION),
        positional=True,
    ),
)
