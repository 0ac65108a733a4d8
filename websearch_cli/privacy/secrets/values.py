"""Judge what a value is from how it looks: random, a placeholder, code or a word of prose."""

import re
from itertools import pairwise

from ..rule import Match, value_of

# No word is this long, and rejecting a long run again and again would take quadratic time.
SURELY_SECRET = 256

_QUALIFIER = (
    r"(?:my|your|the|new|old|current|some|strong|example|sample|dummy|test|db|database|mysql|user"
    r"|root|admin|api|access|auth|secret|private|personal)"
)
_PLACEHOLDER = (
    r"(?i)none|null|nil|true|false|undefined|yes|no|str|string|text|bytes|int|bool|required"
    r"|optional|empty|hidden|masked|redacted|value|include|same-origin|omit|example|placeholder"
    rf"|[:@]?(?:{_QUALIFIER}[ _-]){{0,3}}{_QUALIFIER}?(?:pass(?:word|wd)?|pwd?|token|key)"
    r"|(?:(?:client|app|api)[_-]?)secret|change[_-]?me"
    r"|(?:your|insert|enter|replace)[ _-].*|.*[_-]here|\W+"
    r"|[\w-]{0,12}(?:x{3,}|\*{3,}\w{0,4}|\.{3}|…)"
    r"|\$\{.*|\$\(.*|\$\d|\$env:\w+|\{\{.*|<.*>|<[a-z _-]+|<%.*|#\{.*|\[[a-z _]+\]|\{\d\}"
    r"|%\(\w+\)s|%[sdrv]|%~?\d|%[\w():]+%|![a-z_]+!|(?-i:__[A-Z_]+__|@[A-Z_]+@|ENC[\[(].*)"
)
# A variable may be followed by the rest of a URL or path.
_VARIABLE_REFERENCE = r"(?:\$([A-Za-z_]\w*)|\{([\w.]+)(?:![rs])?\}?)(?:[@/:][a-z$][\w./:${}-]*)?"
_PATH_OR_URL = (
    r"(?:~|\.{0,2})(?:/[a-z_.][\w.-]{0,30})+/?$|/(?:Users|Volumes|home)/|[A-Z]:\\|[a-z]{2,8}://"
)
_REGEX = r"(?:qr)?/[\^\[(]|\(\?[:P=!i]"
_GENERIC_TYPE = r"[A-Za-z]+<[A-Za-z]+(?:$|[<>,.:\[])"
_EXPRESSION = (
    r"[-+!&*@$(\[{]*+[A-Za-z_]\w*+(?:[(\[]|(?:[?!]?\.|::|->)[A-Za-z_(\[{$])"
    r"[\w.,:?(){}\[\]<>=+*/%&|$-]*+[!;]?"
)
# Things that mix letters and digits as passwords do.
_TECHNICAL_TERM = (
    r"(?i)[\w/-]+Padding|(?:[a-z]+-){0,2}"
    r"(?:base|(?:hmac)?sha|md|utf|aes|[hrep]s|rsa|x|pkcs|pbkdf|argon|oauth|tlsv?|sslv?|ipv|https?"
    r"|win(?:dows)?|u?int|float|python|java|latin|iso|cp|wpa|ed|v|(?:sec|brainpool)p|prime)"
    r"[_-]?\d[\d.]*(?:(?-i:[a-z]{1,3})\d?|with\w+|(?:[_-][a-z\d]{1,7}){1,2})?|\d+-[a-z-]+"
    r"|(?-i:[A-Z]{1,6}-?\d{3,7}(?:-\d+)?)|0x[\da-f]{1,16}|\d+(?:st|nd|rd|th|[kmg]b|bits?|chars?)"
    r"|[\w.+-]+@[\w-]+(?:\.[a-z]{2,})+|[\w./-]+\.(?-i:[a-z]{2,4})(?::\d+)*|[\d.:TZ+-]+"
    r"|(?-i:[a-z@][a-z\d@/.-]*(?::|@|==)v?\d[\w.-]*)"
)
# Before "pass", these make it no password.
OTHER_PASS = (
    r"(?:by|com|sur|tres|over|under|low|high|band|multi|last|kee|render|sub|ask|get|first|second"
    r"|one|two|forward|backward|proxy|cgi|wsgi|grpc|num|all|must|should|test|llvm)[ _-]?pass"
)
# Words that programmers join to a name: `python3-dev`, `DB2_HOST`.
_SLUG = r"(?:[a-z]+\d?[_-])+[a-z]*\d?|(?:[A-Z]+\d?_)+[A-Z]*\d?"
# For each letter, those that often follow it in English, German, French, Italian or Spanish.
_COMMON_FOLLOWERS = {
    "a": "bcdfghijklmnprstuvwxyz",
    "b": "abegijlorstuy",
    "c": "acehiklorstuy",
    "d": "abdegijlorsuvwy",
    "e": "abcdefghijklmnopqrstuvwxyz",
    "f": "aefilorstuy",
    "g": "aeghilnorstu",
    "h": "aeilmnorstu",
    "i": "abcdefgklmnopqrstuvxz",
    "j": "aeou",
    "k": "aeilorstu",
    "l": "abdefgilmnostuvy",
    "m": "abeimopstuy",
    "n": "abcdefghiklmnopstuvyz",
    "o": "abcdfgiklmnoprstuvwxyz",
    "p": "adefhiloprstuy",
    "q": "lu",
    "r": "abcdefghiklmnoprstuvwyz",
    "s": "acdeghiklmnopqstuwy",
    "t": "acdefhiloprstuwyz",
    "u": "abcdefgilmnoprstvxyz",
    "v": "aeiorv",
    "w": "aehinors",
    "x": "aceipt",
    "y": "aeimnoprst",
    "z": "aeituwz",
}
# Words that follow an option or a label in a question about it: `sshpass -p not working`.
_PROSE_WORDS = """
    a about access after against alternative alternatives always an and any are argument arguments
    as ask asking asks at auth authentication automatically bash be before best blank but by can
    can't cannot change changed characters check cli command config configuration connection
    contains correct default denied deprecated difference disable disabled docker docs
    documentation does doesn't don't empty encrypted encryption env environment equivalent error
    errors escape escaping example examples expired explained exposed fail failed failing fails
    failure field file flag flags for forgot forgotten format from generate generator gives has
    hash hashed help hide history how if ignored in incorrect input insecure instead interactive
    invalid is isn't issue it keeps length line linux list login lost mac macos manager may mean
    meaning means mismatch missing must need needed needs never new not of on only option options
    or parameter permission please plain plaintext policy problem prompt prompts protect protected
    protection python recover recovery rejected remove removed requirements requires reset returns
    safe same script secure security set setting settings shell should shows sorry special stdin
    still store stored switch syntax than that the this tips to too tutorial ubuntu unable unknown
    unrecognized update usage use used user username using validation variable versus via visible
    vs warning was what when where which why will windows with without won't work working works
    wrong
    ändern anzeigen falsch fehler funktioniert geht ist mit nicht oder ohne und ungültig vergessen
    wie zurücksetzen
    avec changer comment erreur est et incorrecte ne ou oublié pas perdu pour réinitialiser sans
    cambiare come con dimenticata errata errore non per recupero senza
    cambiar cómo como incorrecta olvidada olvidé para recuperar sin
"""
_PROSE = frozenset(_PROSE_WORDS.split())


def is_prose(value: str) -> bool:
    """Return True for a word that is far more likely part of a question than a password."""
    return value.lower().rstrip(".,:;?)") in _PROSE


def count_rare_pairs(word: str) -> int:
    """Count the neighbouring letters, in a lower-case word, that words seldom have together."""
    return sum(
        second not in _COMMON_FOLLOWERS.get(first, second) for first, second in pairwise(word)
    )


def oddness(value: str) -> float:
    """Return the share of neighbouring characters that a name would seldom have together.

    Those are rare pairs of letters, and changes of case or between letters and digits that start
    no word. Names score near 0, hex and random small letters 0.5, and base64 0.7.
    """
    odd = pairs = 0
    for run in re.findall(r"[A-Za-z0-9]+", value):
        pairs += len(run) - 1
        for place, part in enumerate(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", run)):
            rare = count_rare_pairs(part.lower())
            starts_word = part.istitle() and len(part) > 2 and not rare
            odd += rare + (place > 0 and not starts_word)
    return odd / max(pairs, 1)


def is_random(value: str, length: int = 8) -> bool:
    """Return True if the value has this length, and is not made of words."""
    if len(value) < length:
        return False
    is_hex = re.fullmatch(r"(?i)[\da-f-]{16,}", value) and re.search(r"[a-fA-F]\d", value)
    return bool(is_hex) or oddness(value) >= (0.22 if value.isalpha() else 0.33)


def is_placeholder(value: str) -> bool:
    """Return True for what stands in for a secret: `None`, `$TOKEN`, `<password>`, `****`."""
    if len(value) >= 128:
        return False
    if value[:1] in "${" and (reference := re.fullmatch(_VARIABLE_REFERENCE, value)):
        name = reference[1] or reference[2]
        return name.isupper() or not (is_random(name, 6) or re.search(r"\d\d$", name))
    return bool(re.fullmatch(_PLACEHOLDER, value))


def is_code(value: str) -> bool:
    """Return True for a call, index, attribute, type, regex, path or URL, or the start of one."""
    if len(value) >= SURELY_SECRET:
        return False
    if re.match(f"{_PATH_OR_URL}|{_REGEX}|{_GENERIC_TYPE}", value):
        return True
    value = re.split(r"(?<=[(\[,=])[\"']", value)[0]  # A string argument may hold anything.
    # Programmers put no word straight after a bracket, and spaces around `$`, `%` and `&`.
    if not re.fullmatch(_EXPRESSION, value) or re.search(r"[)\]]\w|\w[$%&]\w", value):
        return False
    if "(" not in value and "[" not in value and re.search(r"(?<!256)(?<=\d\d)\W*$", value):
        return False  # `Blue.Sky42` is more likely a password than an attribute.
    return not (re.search(r"\d", value) and is_random(value, 12))


def looks_like_password(value: str) -> bool:
    """Return True if the value could hardly be a word or a name. For places that prove little."""
    if len(value) >= SURELY_SECRET:
        return " " not in value
    if len(value) < 6 or " " in value or is_placeholder(value) or is_code(value):
        return False
    if re.fullmatch(_TECHNICAL_TERM, value) or re.fullmatch(_SLUG, value):
        return False
    has_symbol = re.search(r"[A-Za-z][!#$%^&*@~]+[A-Za-z]", value)
    has_digit = re.search(r"\d", value) and re.search(r"[A-Za-z]", value)
    return bool(has_digit or has_symbol or is_random(value))


def is_literal(match: Match) -> bool:
    """Return True unless the matched value is a placeholder."""
    return not is_placeholder(value_of(match))


def is_password_argument(match: Match) -> bool:
    """Return True unless an `ARGUMENT`, in a place that takes a password, is clearly none."""
    value = match["value"]
    if is_placeholder(value) or value[0] in " ,":
        return False
    if match["quote"]:
        return True
    is_syntax = re.match(r"--?[A-Za-z][a-z-]*(?:=|$)|[A-Z]+(?:_[A-Z]+)+$|\d?[<>]+[&/]", value)
    return not (
        is_syntax or is_prose(value) or is_code(value) or is_placeholder(value.rstrip(",;.)"))
    )
