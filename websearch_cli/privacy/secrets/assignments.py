"""Values whose name says that they are secret, as in `password=...` or `"api_key": "..."`."""

import re

from ..plain import NAME_CUES
from ..rule import QUOTED, QUOTES, Match, Rule, after, before, contains_any
from .values import OTHER_PASS, SURELY_SECRET, is_code, is_placeholder, is_prose, is_random

# Names that surely hold a secret. Those with other meanings too, such as `pass` and `key`, are left
# to `surroundings`. `PASSWORD_PROD` is a password, but `PASSWORD_FILE` only says where one is.
_NAME = (
    r"(?i)(?P<name>(?P<password>pass(?:word|wd|phrase|code|wort)|psk|kennwort|contrase[ñn]a"
    r"|mot de passe)|(?P<short>pass|pwd?|\bclave|\bmdp)"
    r"|secret(?:[_-]?key)?(?:[_-]?base)?|token|cred(?:ential)?s?|sess(?:ion)?[_-]?id|client-key-data"
    r"|(?:api|access|account|private|auth|app|licen[cs]e|master|shared|encryption|subscription"
    r"|service|client)[ _.-]?key)"
    r"(?:[_-]?(?:\d{1,2}|prod\w{0,6}|dev|test|stag\w{1,3}|live|old|new|confirm\w{0,5}|value))?"
)
# The start of a name that makes it no secret: `low_pass`, `nextPageToken`, `${PASSWORD:?unset}`.
_OTHER_NAME = (
    rf"{OTHER_PASS}$|oldpwd$"
    r"|(?:pub(?:lic)?(?:key)?|page|next|continuation|sync|existing)[_-]?(?:token|secret)$"
    r"|\barn:(?:aws|\*)\S*$|\$\{\w*$"
)
_TYPE = r"(?:&?str(?:ing)?|SecretStr|Optional\[str\]|str \| None)\??"
_SIGN = (
    rf"(?P<sign>\\?[\"']?(?:\[\d{{0,3}}\]|\])?[ \t]{{0,40}}+"
    rf"(?:(?:: ?|As )?{_TYPE} ?=|=>|<-|%3[Dd]|[:?]?=(?!=)|: [|>]-?\n|:(?!:))[ \t]{{0,40}}+"
    # Or the name is itself a value, as in Kubernetes' lists of name and value.
    r"|[\"']?[\s,]{1,40}+[\"']?(?:Parameter)?value[\"']? ?[:=] ?)"
)
# A default for a setting: `env.JWT_SECRET || "..."`, `getenv("DB_PASSWORD", "...")`.
_DEFAULT = r"(?P<sign>(?:[\"'][)\]])? ?(?:\|\||\?\?|\?:) ?|(?P<as_argument>[\"'], ?))"
# `&`, `;` and `,` end a value only if another field or a space follows.
_BARE = (
    r"(?P<value>(?:[^\s\"'`&;,\\]|\\(?![nr\"'])|'(?=\w)"
    r"|[&;,](?![A-Za-z_][\w.-]{2,40}[=:]|(?<=&)\w{1,2}=|[\s\"']|$))++)"
)
_USER_FIELD = (
    r"(?:user(?:[ _]?(?:name|id))?|uid|login|ssid|benutzer\w*|utilisateur|utente|usuario)"
    r"[\"']? ?(?:=>|[=:]) ?(?P<user>\S+)"
)
# The last word of a variable or a type that holds a password.
_VARIABLE_ENDING = (
    r"(?:Pass(?:word|wd)?|Pwd?|Token|Key|Secret|Hash|Str(?:ing)?|Bytes|Text|Field|Input|Type|Value"
    r"|Error|Exception|Encoder|Callback|Data|Control|Prompt|Function|Credentials?)$"
)


def _whole_name(match: Match) -> str:
    return re.split(r"[^\w-]", before(match))[-1] + match["name"].lower()


def _names_secret(match: Match) -> bool:
    if re.search(_OTHER_NAME, before(match, 100) + match["name"].lower()):
        return False
    is_compound = before(match, 1) in ("_", "-", ".") or (
        before(match, 1).isalpha() and not match["name"].islower()
    )
    return not match["short"] or is_compound or _follows_user(match)


def _follows_user(match: Match) -> bool:
    """Return True if a user name is given just before, and not as a type or a variable."""
    field = re.search(_USER_FIELD, before(match, 80))
    user = field["user"].rstrip(",;") if field else ""
    return bool(user) and not (
        is_code(user) or is_placeholder(user) or re.fullmatch(r"\w*(?:user|name|login)", user)
    )


def _is_quoted_secret(match: Match) -> bool:
    value = match["value"]
    if not _names_secret(match) or is_placeholder(value) or value[0] in " ,)+":
        return False
    # In `input("Password: ")` the quote closes a string. What follows it is code.
    if match["sign"].endswith(" ") and re.match(r"[.;\]}]\s|[.;\]}]?$|\.\w+\(", value):
        return False
    name, bare = (re.sub("[_-]", "", text) for text in (_whole_name(match), value.lower()))
    is_regex = re.match(r"r[\"'][\[(^\\]", match.string[match.end("sign") :][:3])
    if is_regex or name == bare or (name != match["name"].lower() and bare.endswith(name)):
        return False  # The second is a constant for the name: ACCESS_TOKEN = "accessToken".
    if match["password"] or match["short"]:
        is_message = r"(?i)\b(?:required|invalid|incorrect|must|cannot|not|too|field|password)\b"
        return not (" " in value and re.search(is_message, value))
    # Parsers and language models have tokens too.
    is_word = name.endswith("token") and not (is_random(value) or re.search(r"\d{3}", value))
    is_phrase = " " in value and not (name.endswith("secret") and value.islower())
    return len(value) >= 8 and not (is_word or is_phrase or is_code(value))


def _is_default_secret(match: Match) -> bool:
    """A list of names has commas too, so an argument must follow a call's first."""
    is_first = re.search(
        r"(?:env\w*|define|get\w*|fetch|put|set\w*)\([\"'][\w.]+$", before(match, 80)
    )
    return bool(is_first or not match["as_argument"]) and _is_quoted_secret(match)


def _is_bare_secret(match: Match) -> bool:
    """Tell a secret from a word of prose, a variable or a type."""
    whole = match["value"]
    value = whole.rstrip(".:)]}") or whole
    if len(whole) >= SURELY_SECRET:
        return True
    if not _names_secret(match) or is_placeholder(whole) or is_placeholder(value):
        return False
    if re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+|[a-z_]+\)\.[a-z_].*", value):  # A constant or a variable
        return False
    is_password = bool(match["password"] or match["short"])
    # In a shell, `DB_PASSWORD=...` and `--password=...` take a literal, whatever it looks like.
    is_shell = match["sign"] == "=" and (match["name"].isupper() or before(match, 1) == "-")
    if is_code(whole) and not (is_shell and whole[0].isupper() and whole[-1] not in "(["):
        return False
    if is_shell and (is_password or match["name"] == "SECRET"):
        return True
    if len(value) < (4 if is_password else 8) or is_prose(value):
        return False
    if is_random(value):
        return True
    is_argument = whole.endswith(")") or after(match, 2) in (",", ", ", ",\n")
    if re.fullmatch(r"[^\W\d]+(?:-[^\W\d]+)*", value):
        return not is_argument and _is_secret_word(match, value, is_password)
    is_operand = re.fullmatch(r"[-!&*@$:(\[{]+[A-Za-z_]+|[A-Za-z_]+(?:[?|,+=][A-Za-z_]*)+", value)
    is_variable = re.fullmatch(r"[(\[]?(?:\w*(?:_[a-z]|token|key|secret)\w*|pass\w*\d)", value)
    return not (is_operand or (is_variable and (" =" in match["sign"] or is_argument)))


def _is_secret_word(match: Match, value: str, is_password: bool) -> bool:
    """Decide for a value made only of words, where the line's syntax is all there is to go by."""
    if is_password and _follows_user(match):
        return True
    if match["name"].isupper() and match["sign"] == "=":
        return True
    if re.search(_VARIABLE_ENDING, value) or "_" in value:
        return False
    if not is_password:
        return len(value) >= 16 and value.isalpha() and value.islower()
    ends_setting = ":" in match["sign"] and re.match(r"[ \t]*(?:\n|$|#|\w+: )", after(match))
    return match["sign"] == "=" or (bool(ends_setting) and not re.search(r"(?i)pass|pw", value))


def _has_sign_after_name(text: str) -> bool:
    last_sign = max(map(text.rfind, ("=", ":", "<-", "%3d")))
    return any(cue in text[: max(last_sign, 0)] for cue in NAME_CUES)


RULES = tuple(
    Rule("password", NAME_CUES, _NAME + rest, check, precheck=precheck)
    for rest, check, precheck in (
        (_SIGN + QUOTED, _is_quoted_secret, _has_sign_after_name),
        (_DEFAULT + QUOTED, _is_default_secret, contains_any(QUOTES)),
        (rf"(?P<separator>{_SIGN})(?![bru]?[\"']){_BARE}", _is_bare_secret, _has_sign_after_name),
    )
)
