"""Judge what a value is from how it looks: random, a placeholder, code or a word of prose."""

import re
from itertools import pairwise

from ..rule import Match, value_of

# No word is this long, and rejecting a long run again and again would take quadratic time.
SURELY_SECRET = 256

_PLACEHOLDER = (
    r"(?i)none|null|nil|true|false|undefined|yes|no|str|string|text|bytes|int|bool|required"
    r"|optional|empty|hidden|masked|redacted|value|include|same-origin|omit|example|placeholder"
    r"|(?:(?:my|your|the)[ _-])?(?:(?:my|your|db|user|api|access|auth|secret)[ _-]?)?"
    r"(?:pass(?:word|wd)?|pwd?|token|key)"
    r"|(?:your|insert|enter|replace)[ _-].*|.*[_-]here|[\w-]{0,12}(?:x{3,}|\*{3,}|\.{3}|…)|\W+"
    r"|\$\{.*|\$\(.*|\$(?-i:[A-Z_][A-Z0-9_]*|\d)|\$env:\w+|\{\{.*|<.*>|<[a-z _-]+|<%.*"
    r"|%\(\w+\)s|%[sdrv]|%\w+%|#\{.*|\[[a-z _]+\]|\{\d\}"
)
_VARIABLE_REFERENCE = r"\$([A-Za-z_]+)|\{([\w.]+)(?:![rs])?\}?"
_PATH_OR_URL = (
    r"(?:~|\.{0,2})(?:/[a-z_.][\w.-]{0,30})+/?$|/(?:Users|Volumes|home)/|[A-Z]:\\|https?://"
)
_REGEX = r"(?:qr)?/[\^\[(]|\(\?[:P=!i]"
_GENERIC_TYPE = r"[A-Za-z]+<[A-Za-z]+(?:$|[<>,.:\[])"
_EXPRESSION = (
    r"[-+!&*@$(\[{]*+[A-Za-z_]\w*+(?:[(\[]|(?:[?!]?\.|::|->)[A-Za-z_(\[{$])"
    r"[\w.,:?(){}\[\]<>=+*/%&|$-]*+[!;]?"
)
_NAME_PARTS = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"
# Things that mix letters and digits as passwords do.
_TECHNICAL_TERM = (
    r"(?i)(?:base|sha|md|utf|aes|[hrep]s|rsa|x|pkcs|pbkdf|argon|oauth|tlsv?|sslv?|ipv|https?|win(?:dows)?"
    r"|u?int|float|python|java|latin|iso|cp|wpa|ed|v)[_-]?\d[\d.]*(?:(?-i:[a-z]{1,3})\d?|(?:[_-][a-z\d]{1,7}){1,2})?"
    r"|\d+-[a-z-]+"
    r"|(?-i:[A-Z]{1,5}-\d{3,6}(?:-\d+)?)|0x[\da-f]{1,8}|\d+(?:st|nd|rd|th|[kmg]b|bits?|chars?)"
    r"|[\w.+-]+@[\w-]+(?:\.[a-z]{2,})+|[\w./-]+\.(?-i:[a-z]{2,4})(?::\d+)?"
)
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


def is_gibberish(letters: str) -> bool:
    """Return True for ASCII letters that make up no word, and no name joined from words."""
    if not (len(letters) >= 6 and letters.isascii() and letters.isalpha()):
        return False
    parts = re.findall(_NAME_PARTS, letters)
    if len(parts) >= 4 and len(letters) < 2.8 * len(parts):
        return True
    if len(re.findall("[a-z][A-Z]", letters)) >= 2 and sum(map(str.isupper, letters)) > 0.45 * len(
        letters
    ):
        return True
    # Capitals among small letters may be an acronym, so they need not be pronounceable.
    words = [part.lower() for part in parts if not part.isupper() or len(part) > 5]
    pairs = sum(len(word) - 1 for word in words)
    return sum(map(count_rare_pairs, words)) >= max(2, pairs / 5)


def is_identifier(word: str) -> bool:
    """Return True for a name that a programmer might choose, such as `b64encode` or `_get_key`."""
    for chunk in word.split("_"):
        parts = re.findall(_NAME_PARTS, chunk)
        if len(parts) > 2 and len(chunk) < 2.5 * len(parts):
            return False
        if not chunk.isdigit() and re.search(r"\d{4}", chunk):
            return False
    return True


def is_random(value: str, length: int) -> bool:
    """Return True if the value has this length and is mixed in a way that words are not."""
    if len(value) < length:
        return False
    has_both = re.search(r"\d", value) and re.search(r"[A-Za-z]", value)
    case_changes = len(re.findall(r"[a-z][A-Z]", value))
    return bool(has_both or case_changes > len(value) / 6)


def is_placeholder(value: str) -> bool:
    """Return True for what stands in for a secret: `None`, `$TOKEN`, `<password>`, `****`."""
    if len(value) >= 128:
        return False
    if value[:1] in "${" and (reference := re.fullmatch(_VARIABLE_REFERENCE, value)):
        name = reference[1] or reference[2]
        return all(is_identifier(part) and not is_gibberish(part) for part in name.split("."))
    return bool(re.fullmatch(_PLACEHOLDER, value))


def is_code(value: str) -> bool:
    """Return True for a call, index, attribute, type, regex, path or URL, or the start of one."""
    if len(value) >= SURELY_SECRET:
        return False
    if re.match(f"{_PATH_OR_URL}|{_REGEX}|{_GENERIC_TYPE}", value):
        return True
    value = re.split(r"(?<=[(\[,=])[\"']", value)[0]  # A string argument may hold anything.
    if not re.fullmatch(_EXPRESSION, value) or re.search(r"[)\]]\w", value):
        return False
    words = re.findall(r"\w+", value)
    if "(" not in value and "[" not in value and re.search(r"(?<!256)(?<=\d\d)\W*$", value):
        return False  # `Blue.Sky42` is more likely a password than an attribute.
    if re.search(r"[A-Za-z][$%&][A-Za-z]", value):
        return False  # Programmers put spaces around these operators.
    odd = [word for word in words if not is_identifier(word) or re.match(r"\d+[A-Za-z]\w", word)]
    return 5 * len("".join(odd)) <= len("".join(words))


def looks_like_password(value: str) -> bool:
    """Return True if the value could hardly be anything else. For places that prove little."""
    if len(value) >= SURELY_SECRET:
        return " " not in value
    if len(value) < 6 or " " in value or is_placeholder(value) or is_code(value):
        return False
    if re.fullmatch(_TECHNICAL_TERM, value):
        return False
    if re.fullmatch(r"(?:[a-z]+\d?[_-])+[a-z]*\d?|(?:[A-Z]+\d?_)+[A-Z]*\d?", value):
        return False
    has_symbol = re.search(r"[A-Za-z][!#$%^&*@~]+[A-Za-z]", value)
    has_digit = re.search(r"\d", value) and re.search(r"[A-Za-z]", value)
    return bool(has_digit or has_symbol or is_gibberish(value))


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
