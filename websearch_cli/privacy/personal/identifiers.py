"""Personal data that goes by default: cards, IBANs, ids, home folders and pasted addresses."""

import re
from collections.abc import Callable

from ..rule import DIGITS, Match, Rule, after, before, value_of

_FILE_EXTENSIONS = "png|jpe?g|gif|svg|webp|js|ts|css|json|service|socket|timer|target"
_CARD_WORDS = r"card|\bcc\b|visa|amex|maestro|karte|carte|carta|tarjeta"
EMAIL = (
    r"(?<![\w.+%-])(?<!\w')(?!git@|')(?:[\w+'.-]|%(?!40)){1,64}+(?:@|%40)(?:[\w-]{1,63}+\.){1,8}"
    rf"(?!(?:{_FILE_EXTENSIONS})\b)[^\W\d_]{{2,24}}\b"
)
# Written like an address, but nobody's: placeholders, senders of robots' mail, SSH's algorithms,
# Kotlin's labels and package versions.
_IMPERSONAL_ADDRESS = (
    r"(?i)(?:user(?:name)?|you|your\w*|name|e?mail|someone|test|foo|example|(?:do-?not|no)-?reply"
    r"|this|super|return)@|.*@(?:(?:open|lib)ssh\.|v?\d+\.\d)"
)
# What programs print and people seldom type in a question about an address.
_PASTED = (
    r"(?i)[\n=(){}\[\]<>|`]|:\s|(?<!\w)'|\s--?[a-z]+\s|\b[45]\d\d\b|\w\.e?mail\b|error|exception"
    r"|\b(?:fail\w*|invalid|denied|rejected|refused|unknown|unable|cannot|duplicate|already|exists?"
    r"|unauthori[sz]ed|forbidden|(?:does|could|did) not|not (?:found|author|allowed|verified|have))"
)
_LONGEST_QUESTION = 14
# Accounts of machines and examples.
_SHARED_ACCOUNTS = (
    r"runner\w*|user(?:name)?|public|shared|default|all|ubuntu|debian|ec2-user|node|app(?:user)?|pi"
    r"|linuxbrew|jovyan|vagrant|jenkins|circleci|travis|vsts|vscode|codespace|docker|git|site|www"
    r"|admin(?:istrator)?|me|you|your\w+|name|foo|x+|\d+|.*\.(?:html?|php|aspx?|jsp|[jt]sx?|vue)"
)
_ISSUED_CARD = r"(?:4\d|5[1-5]|2[2-7]|35|6[025])\d{14}|3[47]\d{13}|3[068]\d{12}"
# Most of the vendors' test numbers repeat their digits, as real ones almost never do.
_TEST_CARD = (
    r"(\d)\1{4}|(\d\d)\2{3}|(\d{3,4})\3\3|^(?:378282246310005|371449635398431|378734493671000"
    r"|343434343434343|6011000990139424|30569309025904|38520000023237|3056930009020004|36227206271667"
    r"|3566002020360505|4000056655665556|2223003122003222|2223000048400011|5425233430109903"
    r"|4263982640269299|4988438843884305|5577000055770004|4005519200000004|4009348888881881)$"
)
_IBAN_COUNTRIES = (
    "AD AE AL AT AZ BA BE BG BH BR BY CH CR CY CZ DE DK DO EE EG ES FI FO FR GB GE GI GL GR GT HR "
    "HU IE IL IQ IS IT JO KW KZ LB LC LI LT LU LV LY MC MD ME MK MN MR MT MU NI NL NO OM PK PL PS "
    "PT QA RO RS RU SA SC SD SE SI SK SM SO ST SV TL TN TR UA VA VG XK"
)
_LABEL_GAP = r"(?:\W{0,3}(?:number|no|nr|num[eé]ro|número|is|ist|est|es|è)\b){0,2}\W{1,4}"


def digits_of(text: str) -> str:
    return "".join(filter(str.isdecimal, text))


def passes_luhn(digits: str) -> bool:
    doubled = (sum(divmod(int(digit) * 2, 10)) for digit in digits[-2::-2])
    return (sum(map(int, digits[::-2])) + sum(doubled)) % 10 == 0


def passes_mod97(iban: str) -> bool:
    return int("".join(str(int(char, 36)) for char in iban[4:] + iban[:4])) % 97 == 1


def may_be_card(match: Match) -> bool:
    digits = digits_of(match[0])
    if not (12 <= len(digits) <= 19 and passes_luhn(digits) and len(set(digits)) > 1):
        return False
    # One number in ten passes Luhn, so it also needs an issuer's prefix or a word such as "card".
    issued = len(digits) >= 14 and re.match(r"[3-6]|2[2-7]|2131|1800", digits)
    return bool(issued or re.search(_CARD_WORDS, before(match, 60) + " " + after(match)))


def _is_real_card(match: Match) -> bool:
    """Order numbers and ids pass Luhn too, so a number needs an issuer's length or a label."""
    digits = digits_of(match[0])
    if not may_be_card(match) or re.search(_TEST_CARD, digits):
        return False
    if re.search(_CARD_WORDS, before(match, 60) + " " + after(match)):
        return True
    is_id = re.search(r"(?:id|order|ref|seed|offset|trace|serial)\W{0,4}$|[/_-]$", before(match))
    return bool(re.fullmatch(_ISSUED_CARD, digits)) and not is_id


def card_rules(check: Callable[[Match], bool]) -> list[Rule]:
    shapes = (
        r"\d{12,19}|\d{4}([ -])\d{6}\1\d{4,5}|\d{4}(?:[ -]\d{4}){3}[ -]\d{3}",
        r"\d{4}([ -])\d{4}\1\d{4}(?:\1\d{1,4})?",
    )
    return [
        _numbered("card", rf"(?a)(?<![\w+])(?<!\d[.-])(?:{shape})(?!\w|[.-]\d)", check, digits=12)
        for shape in shapes
    ]


def _numbered(
    kind: str, pattern: str, check: Callable[[Match], bool] | None = None, *, digits: int
) -> Rule:
    """Return a rule that is tried only on a text with this many digits."""
    return Rule(kind, DIGITS, pattern, check, precheck=lambda text: len(digits_of(text)) >= digits)


def _is_iban(match: Match) -> bool:
    iban = match[0].replace(" ", "")
    is_valid = iban[:2].upper() in _IBAN_COUNTRIES.split() and passes_mod97(iban)
    return 15 <= len(iban) <= 34 and (is_valid or "iban" in before(match, 16))


def _is_pasted_address(match: Match) -> bool:
    """An address in a short question is its topic. One in a program's output is incidental."""
    lead, rest = before(match, 200), after(match, 200)
    is_login = re.search(r"//$|\b(?:ssh|scp|sftp|rsync|mosh)\b[^\n:]*$", lead) or re.match(
        r":[\w/~]|\(", rest
    )
    if is_login or re.match(_IMPERSONAL_ADDRESS, match[0]):
        return False
    around = f"{lead}address{rest}"
    return bool(re.search(_PASTED, around)) or len(around.split()) > _LONGEST_QUESTION


def _is_spanish_id(match: Match) -> bool:
    number = match[0][:-1].rstrip("-").translate(str.maketrans("XYZ", "012"))
    return "TRWAGMYFPDXBNJZSQVHLCKE"[int(number) % 23] == match[0][-1]


def _is_french_id(match: Match) -> bool:
    digits = digits_of(match[0])
    return 97 - int(digits[:13]) % 97 == int(digits[13:])


def _is_personal_home(match: Match) -> bool:
    return not re.fullmatch(_SHARED_ACCOUNTS, value_of(match).lower())


RULES = (
    Rule("email", ("@", "%40"), EMAIL, _is_pasted_address),
    # Try with a short last group, then without: the word after an IBAN can look like one.
    *(
        _numbered(
            "iban",
            rf"(?ai)\b[A-Z]{{2}}\d\d(?: ?[A-Z0-9]{{4}}){{2,7}}{ending}\b",
            _is_iban,
            digits=10,
        )
        for ending in (r"(?: ?[A-Z]?\d[A-Z0-9]{0,2})", "")
    ),
    *card_rules(_is_real_card),
    # The United States, the United Kingdom, Italy and Switzerland; Spain; France; any with a label.
    _numbered(
        "national_id",
        r"(?<![\w-])(?!000|666)\d{3}-(?!00)\d\d-(?!0000)\d{4}(?![\w-])"
        r"|\b[A-CEGHJ-PR-TW-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]\b"
        r"|\b[A-Z]{6}\d\d[A-EHLMPR-T]\d\d[A-Z]\d{3}[A-Z]\b|\b756\.\d{4}\.\d{4}\.\d\d\b",
        digits=6,
    ),
    _numbered("national_id", r"(?a)\b[\dXYZ]\d{7}-?[A-Z]\b", _is_spanish_id, digits=7),
    _numbered(
        "national_id", r"\b[12](?: ?\d\d){3}(?: ?\d{3}){2} ?\d\d\b", _is_french_id, digits=15
    ),
    _numbered(
        "national_id",
        r"(?i)\b(?:ssn|social security|passport|driv(?:er'?s?|ing) licen[cs]e|national id|tax id"
        r"|steuer-?(?:id|nummer|identifikationsnummer)|(?:personal)?ausweis(?:nummer)?|reisepass"
        rf"|passeport|passaporto|pasaporte|dni|nie){_LABEL_GAP}(?!20\d\d[ /-])"
        r"(?P<value>[A-Z]{0,4}\d(?:[A-Z]{0,4}[ /-]?\d){5,18}[A-Z]?)\b",
        digits=6,
    ),
    Rule(
        "user_name",
        ("/home/", "/users/", "\\users\\"),
        r"(?:(?<![\w.-])(?:/mnt/[a-z]|/[a-z]|/var|/usr)?/(?:home|Users)/"
        r"|(?i:\b[A-Z]:(\\{1,2}|/)Users\1))"
        r"(?P<value>\w[\w.-]{0,40}+(?: \w[\w.-]{0,40}+(?=\\))?)",
        _is_personal_home,
    ),
)
