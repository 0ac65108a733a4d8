"""Rules of the `secrets` level for values that a name gives away, as in `password=...`."""

import re

from .heuristics import is_code, is_placeholder, is_random
from .rule import Match, Rule, after, before

PASSWORD = r"pass(?:word|wd|phrase|code|wort)?|pwd?|kennwort|contraseña|mot de passe"
QUOTED = (
    r"[bru]?(?P<quote>\"{3}|'{3}|\\?[\"'`])(?P<value>(?:(?!(?P=quote))(?:\\.|.))++)"
    r"(?:(?P=quote)|$|\n)"
)

_CUE = r"(?s)(?:pass|pw|kennwort|contrase|secret|token|credent|auth|sig|key|sess).{0,60}[=:(,0-9]"
_SECRET = (
    r"secret(?:[_-]?key)?(?:[_-]?base)?|token|credentials?|auth|signature|sig|key"
    r"|session[_-]?id|sessid|client-key-data"
)
# A name is matched by its telling word; `_weight` looks back for what precedes that.
_NAMED = rf"(?i)(?P<name>{PASSWORD}|{_SECRET})(?P<suffix>\d{{1,2}}|[_-][a-z\d]{{1,14}}+)??"
_TYPE = r"(?:&?str(?:ing)?|SecretStr|Optional\[str\]|str \| None)\??"
_ASSIGNS = (
    rf"(?P<sign>\\?[\"']?\]?[ \t]{{0,40}}+(?:: ?{_TYPE} ?=|=>|[:?]?=(?!=)|: [|>]-?\n|:(?!:))"
    # Or the name is itself a value, as in Kubernetes' lists of name and value.
    r"[ \t]{0,40}+|[\"']?[\s,]{1,40}+[\"']?value[\"']? ?[:=] ?)"
)
# `&`, `;` and `,` end a value only where another field or a gap follows.
_BARE = r"(?P<value>(?:[^\s\"'`&;,\\]|\\(?![nr\"'])|[&;,](?![\w.-]{1,40}[=:]|[\s\"']|$))++)"

_SENSITIVE_KEY = (
    r"(?i)(?:api|access|account|private|secret|auth|app|licen[cs]e|master|shared"
    r"|encryption|signing|subscription|service|client)[ _-]?key$"
)
_NEVER_SECRET = r"(?i)public|pub|primary|foreign|cache|sort|partition|page|next|continuation"
# After the telling word: `PASSWORD_PROD` is still one, and `PASSWORD_FILE` only points to one.
_VARIANT = r"(?i)[_-]?(?:\d+|prod\w*|dev\w*|test|stag\w+|live|old|new|confirm\w*|value)"
_ABOUT = r"(?i)[_-](?:ids?|file|path|dir|ur[li]|name|type|arn|ref|version|endpoint|algorithm)"
# Rejecting a long run again and again would take quadratic time, and none is an ordinary word.
_SURELY_SECRET = 256


def _weight(match: Match) -> str | None:
    """What a name says about its value: `password`, `secret`, `maybe`, or nothing."""
    lead = re.split(r"[^\w.-]", match.string[max(0, match.start() - 40) : match.start()])[-1]
    name, word, suffix = lead + match["name"], match["name"].lower(), match["suffix"]
    stands_alone = lead[-1:] in "_.-" or match["name"].istitle()
    if word in ("pass", "pw", "sig", "auth") and not stands_alone:
        return None  # bypass, oauth
    if suffix and not re.fullmatch(_VARIANT, suffix):
        return None if re.fullmatch(_ABOUT, suffix) else "maybe"
    if re.fullmatch(PASSWORD, word) and not re.fullmatch("(?:OLD)?PWD|(?i:pass|pw)", name):
        return "password"
    if re.search(_NEVER_SECRET, lead) and not re.search(_SENSITIVE_KEY, name):
        return None
    weak = word in ("sig", "signature", "auth", "pass", "pw", "pwd", "key")
    return "maybe" if weak and not re.search(_SENSITIVE_KEY, name) else "secret"


def _is_env_secret(match: Match) -> bool:
    """In `DB_PASSWORD=...` the value is a literal, whatever it looks like."""
    value = match["value"]
    refers = re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+\W?", value) or (
        (value[0] in "/~._" or value[0].islower()) and is_code(value)
    )
    return not (refers or is_placeholder(value) or is_placeholder(value.rstrip(",;)")))


def _is_quoted_secret(match: Match) -> bool:
    value, weight = match["value"], _weight(match)
    if not weight or is_placeholder(value) or value[0] in " ,)+":
        return False
    if weight == "password":
        return not re.search(r"(?i)\b(?:required|invalid|incorrect|must|cannot|field)\b", value)
    if " " in value or is_code(value):
        return False
    if weight == "maybe":
        return is_random(value, 20)
    return is_random(value, 8) or len(value) >= (16 if match["name"] == "token" else 8)


def _is_bare_secret(match: Match) -> bool:
    whole, weight = match["value"], _weight(match)
    value = whole.rstrip(".:)]}") or whole
    if len(whole) >= _SURELY_SECRET:
        return True
    if not weight or is_placeholder(whole) or is_placeholder(value) or is_code(whole):
        return False
    if weight == "maybe":
        return is_random(value, 20) and not re.search(r"[a-z]{3}[_/.-][a-z]{3}.*[a-z]{5}", value)
    assigned = match["sign"] == "=" or match["name"].isupper()
    if not re.fullmatch(r"[^\W\d]+(?:-[^\W\d]+)*", value):
        if weight == "password":
            return len(value) >= 4
        return len(value) >= 8 or (assigned and is_random(value, 6))
    # Only letters are left: a word of prose, a variable's name, a type, or a weak secret.
    if match["name"].isupper():
        return "=" in match["sign"] and len(value) >= 4 and not value.isupper()
    is_variable = "_" in value or re.search(r"(?:Pass(?:word)?|Token|Key|Secret)$", value)
    if is_variable or whole.endswith(")") or after(match, 1) == ",":
        return is_random(value, 20)
    if weight == "password" and assigned:
        return len(value) >= 4
    is_type = re.fullmatch(r"[a-z]*+(?:[A-Z]{1,5}+[a-z]{2,}+)++", value)
    return len(value) >= 16 and not is_type and (weight == "password" or "-" not in value)


def _is_passed_secret(match: Match) -> bool:
    """`setPassword("...")`, `Set("X-Api-Key", "...")`: in a list or a call, most are not."""
    value, weight = match["value"], _weight(match)
    if not weight or " " in value or is_placeholder(value) or is_code(value):
        return False
    is_name = value.isupper() or re.fullmatch(r"[a-z]+\d?(?:_[a-z]+\d?)+", value)
    return is_random(value, 7 if weight == "password" else 20) and not is_name


def _is_spoken_secret(match: Match) -> bool:
    """`password is hunter2!`, `api key 9f8e...`: no sign, so the value must look the part."""
    value = match["value"].rstrip(".")
    if is_placeholder(value) or is_code(value) or not (weight := _weight(match)):
        return False
    if weight == "password" and match["verb"]:
        return is_random(value, 7) and not re.match(r"(?i)(?:base|sha|md|utf|aes|\d+-)", value)
    named = weight != "maybe" or before(match, 4) == "api "
    return named and any(is_random(part, 20) for part in re.split(r"[./:(]", value))


RULES = (
    Rule(
        "password",
        ("password=", "passwd=", "_pass=", "secret="),
        r"(?:PASSWORD|PASSWD|_PASS|SECRET)(?P<glue>=)(?![bru]?['\\])"
        r"(?P<value>(?:[^\s\"'`;\\]|['`;](?=\w)(?![\w ]{1,30}=)|\\(?![nr\"']))++)",
        _is_env_secret,
    ),
    Rule("password", _CUE, _NAMED + _ASSIGNS + QUOTED, _is_quoted_secret),
    Rule("password", _CUE, rf"{_NAMED}(?P<glue>{_ASSIGNS})(?![bru][\"']){_BARE}", _is_bare_secret),
    Rule("password", _CUE, rf"{_NAMED}(?:[\"'], ?|\(){QUOTED}", _is_passed_secret),
    Rule(
        "password",
        _CUE,
        rf"{_NAMED} (?P<verb>(?:is|ist|est|es|provided):? )?[\"']?"
        r"(?P<value>[^\s\"'`,]{7,512}+)",
        _is_spoken_secret,
    ),
)
