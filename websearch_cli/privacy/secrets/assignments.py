"""Values whose name says that they are secret, as in `password=...` or `"api_key": "..."`."""

import re

from ..rule import QUOTED, QUOTES, Match, Rule, after, before
from .names import NAME, NAME_CUES, NameClass, classify_name, follows_user
from .values import (
    SURELY_SECRET,
    count_rare_pairs,
    is_code,
    is_gibberish,
    is_identifier,
    is_placeholder,
    is_prose,
    is_random,
    looks_like_password,
)

_TYPE = r"(?:&?str(?:ing)?|SecretStr|Optional\[str\]|str \| None)\??"
_SIGN = (
    rf"(?P<sign>\\?[\"']?(?:\[\d{{0,3}}\]|\])?[ \t]{{0,40}}+"
    rf"(?:(?:: ?|As )?{_TYPE} ?=|=>|<-|%3[Dd]|[:?]?=(?!=)|: [|>]-?\n|:(?!:))[ \t]{{0,40}}+"
    # Or the name is itself a value, as in Kubernetes' lists of name and value.
    r"|[\"']?[\s,]{1,40}+[\"']?(?:Parameter)?value[\"']? ?[:=] ?)"
)
# `&`, `;` and `,` end a value only if another field or a space follows.
_BARE = r"(?P<value>(?:[^\s\"'`&;,\\]|\\(?![nr\"'])|[&;,](?![\w.-]{1,40}[=:]|[\s\"']|$))++)"

# The last word of a variable or a type that holds a password.
_VARIABLE_ENDING = (
    r"(?:Pass(?:word|wd)?|Pwd?|Token|Key|Secret|Hash|Str(?:ing)?|Bytes|Text|Field|Input|Type|Value"
    r"|Error|Exception|Encoder|Callback|Data|Control|Prompt|Function)$"
)


def _is_env_secret(match: Match) -> bool:
    """In `DB_PASSWORD=...` and `--password=...` the value is a literal, whatever it looks like."""
    value = match["value"]
    is_reference = re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+\W?", value) or (
        (value[0] in "/~._" or value[0].islower() or value.endswith(("(", "["))) and is_code(value)
    )
    return not (is_reference or is_placeholder(value) or is_placeholder(value.rstrip(",;)")))


def _is_quoted_secret(match: Match) -> bool:
    value, name_class = match["value"], classify_name(match)
    if not name_class or is_placeholder(value) or value[0] in " ,)+":
        return False
    # In `input("Password: ")` the quote closes a string. What follows it is code.
    if match["sign"].endswith(" ") and re.match(r"[.;\]}]\s|[.;\]}]?$|\.\w+\(", value):
        return False
    if _repeats_name(match) or re.match(
        r"r[\"'][\[(^\\]", match.string[match.end("sign") : match.end("sign") + 3]
    ):
        return False  # A constant for the name itself, or a regular expression.
    if name_class == "password":
        is_message = r"(?i)\b(?:required|invalid|incorrect|must|cannot|field|password)\b"
        return not (" " in value and re.search(is_message, value))
    if name_class == "short":
        return looks_like_password(value)
    if " " in value or is_code(value):
        return False
    if name_class == "unsure":
        return is_random(value, 20) and not _is_words(value)
    if match["name"].lower() == "token" and _is_words(value):
        return False  # Parsers and language models have tokens too.
    return len(value) >= 8


def _repeats_name(match: Match) -> bool:
    """Return True for `ACCESS_TOKEN = "accessToken"` and the like."""
    name = re.split(r"[^\w-]", before(match))[-1] + match["name"]
    name, value = (re.sub("[_-]", "", text.lower()) for text in (name, match["value"]))
    return name == value or (name != match["name"].lower() and value.endswith(name))


def _is_words(value: str) -> bool:
    """Return True for a name, slug or path that is made of words."""
    if len(value) >= SURELY_SECRET or re.search(r"[\da-f]{8}", value):
        return False
    parts = re.findall(r"[^\W_]+", value)
    return all(
        len(part) <= 3 or (is_identifier(part) and not is_gibberish(re.sub(r"\d", "", part)))
        for part in parts
    ) and bool(re.search(r"[A-Za-z]{3}", value))


def _is_bare_secret(match: Match) -> bool:
    whole, name_class = match["value"], classify_name(match)
    value = whole.rstrip(".:)]}") or whole
    if len(whole) >= SURELY_SECRET:
        return True
    if not name_class or is_placeholder(whole) or is_placeholder(value) or is_code(whole):
        return False
    if name_class == "unsure":
        return is_random(value, 12 if match["name"].isupper() else 20) and not _is_words(value)
    if name_class == "short":
        return looks_like_password(value)
    if re.fullmatch(r"[^\W\d]+(?:-[^\W\d]+)*", value):
        return _are_secret_letters(match, value, name_class)
    if _is_operand(match, value):
        return False
    if name_class == "password":
        return len(value) >= 4
    is_assigned = match["sign"] == "=" or match["name"].isupper()
    return len(value) >= 8 or (is_assigned and is_random(value, 6))


def _is_operand(match: Match, value: str) -> bool:
    """Return True for a variable with digits in its name, or the start of an expression."""
    if not _is_words(value):
        return False
    if re.fullmatch(r"[-!&*@$:(\[{]+[A-Za-z_]+|[A-Za-z_]+(?:[?|,+=][A-Za-z_]*)+", value):
        return True
    is_variable = re.fullmatch(r"[(\[]?(?:\w*(?:_[a-z]|token|key|secret)\w*|pass\w*\d)", value)
    return bool(is_variable) and (" =" in match["sign"] or match["value"].endswith(")"))


def _are_secret_letters(match: Match, value: str, name_class: NameClass) -> bool:
    """Tell a secret made only of letters from a word of prose, a variable or a type."""
    if is_prose(value) or len(value) < 4:
        return False
    is_argument = match["value"].endswith(")") or after(match, 2) in (",", ", ", ",\n")
    if name_class == "password" and not is_argument and follows_user(match):
        return True
    if re.search(_VARIABLE_ENDING, value) and not match["name"].isupper():
        return False
    if is_gibberish(value.replace("-", "")) and len(value) >= 8:
        return True
    if match["name"].isupper() and "=" in match["sign"]:
        return not value.isupper() and (match["sign"] == "=" or "_" not in value)
    if "_" in value or is_argument:
        return is_random(value, 20) and not _is_words(value)
    if name_class != "password":
        return len(value) >= 16 and value.isalpha() and value.islower()
    if match["sign"] == "=":
        return True
    if re.search(r"(?i)pass|pw", value):
        return False
    # A plain word counts if it ends a line of settings.
    ends_setting = ":" in match["sign"] and re.match(r"[ \t]*(?:\n|$|#|\w+: )", after(match))
    return bool(ends_setting) and len(value) >= 5


def _is_passed_secret(match: Match) -> bool:
    """Check a literal near the name, as in `put("api_key", "...")`. Most are only names."""
    value, name_class = match["value"], classify_name(match)
    if name_class == "password":
        return looks_like_password(value)
    is_long = len(value) >= (12 if name_class == "secret" else 20)
    return bool(name_class) and is_long and looks_like_password(value) and not _is_words(value)


def _is_secret_in_prose(match: Match) -> bool:
    """Check `password is hunter2!` and `api key 9f8e...`, where only the value's look can tell."""
    value, name_class = match["value"].rstrip(".?"), classify_name(match)
    if name_class == "password" and (
        match["verb"] or "\t" in match[0] or "|" in match[0] or follows_user(match)
    ):
        return looks_like_password(value)
    if name_class not in ("password", "secret") or is_placeholder(value) or is_code(value):
        return False
    if name_class == "password" and not match["suffix"] and not _is_words(value):
        return looks_like_password(value) and len(value) >= 8
    shortest = 10 if match["verb"] else 20
    parts = re.split(r"[./:(]", value)
    return any(is_random(part, shortest) and not _is_words(part) for part in parts)


def _has_sign_after_name(text: str) -> bool:
    last_sign = max(map(text.rfind, ("=", ":", "<-", "%3d")))
    return any(cue in text[: max(last_sign, 0)] for cue in NAME_CUES)


def _has_literal(text: str) -> bool:
    return sum(map(text.count, (*QUOTES, "“", "”", "‘", "’", "&quot;"))) >= 2


def _has_odd_word(text: str) -> bool:
    """Return True if a word could be a secret that stands in a sentence."""
    words = (word.strip(".,:?") for word in text.split())
    return any(
        len(word) >= 6 and (not word.isalpha() or count_rare_pairs(word) >= 2) for word in words
    )


_VERB = (
    r"(?:is|was|ist|lautet|est|es|è|provided|set to|changed to|is set to):? "
    r"|(?:\w{1,12} ){0,2}for (?:user )?\S{1,60}(?::| is) "
)
# Code that compares a name with a literal, types one into its field, or gives it as a default.
_LEADS_TO_LITERAL = (
    r"(?:[\"'”)\]:,.{=!|?@ \t]|&quot;){0,12}?"
    r"(?:(?:send_?keys|send|type|fill|settext|equals|default|or)[ (=]{1,4})?"
)

RULES = (
    Rule(
        "password",
        ("password=", "passwd=", "_pass=", "secret="),
        r"(?:PASSWORD|PASSWD|_PASS|SECRET|-password)(?P<separator>=)(?![bru]?['\\])"
        r"(?P<value>(?:[^\s\"'`;\\]|['`;](?=\w)(?![\w ]{1,30}=)|\\(?![nr\"']))++)",
        _is_env_secret,
    ),
    Rule(
        "password",
        NAME_CUES,
        NAME + _SIGN + QUOTED,
        _is_quoted_secret,
        precheck=_has_sign_after_name,
    ),
    Rule(
        "password",
        NAME_CUES,
        rf"{NAME}(?P<separator>{_SIGN})(?![bru][\"']){_BARE}",
        _is_bare_secret,
        precheck=_has_sign_after_name,
    ),
    Rule(
        "password",
        NAME_CUES,
        rf"{NAME}(?:[\"'], ?|\(){QUOTED}",
        _is_passed_secret,
        precheck=_has_literal,
    ),
    Rule(
        "password",
        NAME_CUES,
        rf"{NAME}{_LEADS_TO_LITERAL}(?:[\"'“‘]|&quot;)(?![)\],:])"
        r"(?P<value>(?:(?!&quot;|\\[rn])[^\s\"'”’]){6,128}+)(?:\\[rn])?(?:[\"'”’]|&quot;)(?!:)",
        _is_passed_secret,
        precheck=_has_literal,
    ),
    Rule(
        "password",
        NAME_CUES,
        rf"{NAME}(?: \| |[ \t])(?P<verb>{_VERB})?[\"']?(?P<value>[^\s\"'`,]{{6,512}}+)",
        _is_secret_in_prose,
        precheck=_has_odd_word,
    ),
    # Services that give their key a name that says nothing: OpenWeather, SonarQube, Azure.
    Rule(
        "api_key",
        ("appid=", "app_id=", "sonar.login=", "code="),
        r"(?i)(?:app_?id|sonar\.login|[?&]code)(?P<separator>=)"
        r"(?P<value>[\da-f]{32,40}\b|[\w/+-]{50,60}==)",
    ),
)
