"""Personal data that has a format of its own, often with a checksum."""

import re
from ipaddress import ip_address

from ..rule import DIGITS, Match, Rule, after, before, value_of

_FILE_EXTENSIONS = "png|jpe?g|gif|svg|webp|js|ts|css|json|service|socket|timer|target"
_CARD_WORDS = r"card|\bcc\b|visa|amex|maestro|karte|carte|carta|tarjeta"
_PHONE_WORDS = (
    r"(?<!smart)(?<!head)(?<!micro)(?<!i)phone|\btel\b|\btel[eé][fp]"
    r"|\bmobile?\b|\bcell\b|\bfax|whatsapp|\b(?:call|text|reach) me"
    r"|\b(?:my number|m(?:on|io?) n[uú]m[eé]ro|meine nummer)|handy"
    r"|rufnummer|portable|cellulare|móvil"
)
# Programs call and send messages too, so these count only for a number written in groups.
_CALLING_WORDS = (
    r"\bcall|\bdial|\banswer|\breach|\bcontact|\bmessages?\b|\bsms\b|voicemail|\bdesk\b"
    r"|\boffice\b|anruf|\bruf|appel|chiama|ll[aá]m[ae]"
)
_SHARED_ACCOUNTS = "runner|user|username|public|shared|default|ubuntu|node|linuxbrew|jovyan|vagrant"
_LABEL_GAP = r"(?:\W{0,3}(?:number|no|nr|num[eé]ro|número|is|ist|est|es|è)\b){0,2}\W{1,4}"


def _digits(text: str) -> str:
    return "".join(filter(str.isdecimal, text))


def passes_luhn(digits: str) -> bool:
    doubled = (sum(divmod(int(digit) * 2, 10)) for digit in digits[-2::-2])
    return (sum(map(int, digits[::-2])) + sum(doubled)) % 10 == 0


def passes_mod97(iban: str) -> bool:
    return int("".join(str(int(char, 36)) for char in iban[4:] + iban[:4])) % 97 == 1


def _is_card(match: Match) -> bool:
    digits = _digits(match[0])
    if not (12 <= len(digits) <= 19 and passes_luhn(digits) and len(set(digits)) > 1):
        return False
    # One number in ten passes Luhn, so it also needs an issuer's prefix or a word such as "card".
    issued = len(digits) >= 14 and re.match(r"[3-6]|2[2-7]|2131|1800", digits)
    return bool(issued or re.search(_CARD_WORDS, before(match, 60) + " " + after(match)))


def _is_iban(match: Match) -> bool:
    iban = match[0].replace(" ", "")
    return 15 <= len(iban) <= 34 and (passes_mod97(iban) or "iban" in before(match, 16))


def _is_public_ip(match: Match) -> bool:
    try:
        address = ip_address(match[0])
    except ValueError:
        return False
    is_version = re.search(
        r"(?:version|\bver|\bv|build|release|kernel|==|[a-z][-_])\W{0,2}$", before(match)
    )
    # Four small numbers are far more often a version (3.1.0.2), unless a word says otherwise.
    is_small = address.version == 4 and max(address.packed) < 32
    is_labelled = re.search(
        r"\b(?:ip|address|host|server|ping|dns|ssh|connect\w*)\b|://", before(match, 24)
    )
    return (
        address.is_global
        and not address.is_multicast
        and not is_version
        and bool(is_labelled or not is_small)
    )


def _is_phone(match: Match) -> bool:
    number = re.split(r"(?i) ?(?:x|ext)", match[0])[0]
    groups = re.findall(r"\d+", number)
    if not 7 <= len(_digits(number)) <= 15:
        return False
    is_date = re.match(
        r"(?:19|20)\d\d([-./])\d\d?\1\d\d?\b|\d\d?([-./])\d\d?\2(?:19|20)\d\d\b", number
    )
    is_dotted = "." in number and (len(groups) in (2, 4) or min(map(len, groups[1:])) < 2)
    is_years = all(re.fullmatch(r"19\d\d|20[0-3]\d|365", group) for group in groups)
    if is_date or is_years or (is_dotted and number[0] not in "+("):
        return False
    if number.startswith("+"):
        return len(_digits(number)) >= 9 and number[1] != "0"
    north_american = r"(?:1[-. ])?(?:\(\d{3}\) ?|\d{3}[-.])\d{3}[-.]\d{4}"
    with_area_code = r"\(\d{2,5}\) ?\d{3,5}[- ]\d{3,5}|0[1-9](?:[ .]\d\d){4}"
    with_trunk_zero = r"0[1-9]\d{1,3}[ /-]\d{3,8}(?:[ -]\d{2,4}){0,2}"
    if re.fullmatch(f"{north_american}|{with_area_code}", number):
        return True
    if re.fullmatch(with_trunk_zero, number) and len(_digits(number)) >= 10:
        return not re.fullmatch(r"(?:0[0-7]{3} ?)+", number)  # Those are file modes.
    labelled_after = re.match(r"\W{1,2}(?:office|fax|mobile|home|work|cell)\b", after(match))
    words = _PHONE_WORDS if len(groups) == 1 else f"{_PHONE_WORDS}|{_CALLING_WORDS}"
    return bool(labelled_after or re.search(words, before(match)))


def _is_spanish_id(match: Match) -> bool:
    number = match[0][:-1].rstrip("-").translate(str.maketrans("XYZ", "012"))
    return "TRWAGMYFPDXBNJZSQVHLCKE"[int(number) % 23] == match[0][-1]


def _is_french_id(match: Match) -> bool:
    digits = _digits(match[0])
    return 97 - int(digits[:13]) % 97 == int(digits[13:])


def _is_personal_home(match: Match) -> bool:
    return not re.fullmatch(_SHARED_ACCOUNTS, value_of(match).lower())


RULES = (
    Rule(
        "email",
        ("@", "%40"),
        r"(?<![\w.+%'-])(?!git@)(?:[\w+'.-]|%(?!40)){1,64}+(?:@|%40)(?:[\w-]{1,63}+\.){1,8}"
        rf"(?!(?:{_FILE_EXTENSIONS})\b)[^\W\d_]{{2,24}}\b",
    ),
    # Try with a short last group, then without: the word after an IBAN can look like one.
    *(
        Rule(
            "iban",
            DIGITS,
            rf"(?ai)\b[A-Z]{{2}}\d\d(?: ?[A-Z0-9]{{4}}){{2,7}}{ending}\b",
            _is_iban,
        )
        for ending in (r"(?: ?[A-Z]?\d[A-Z0-9]{0,2})", "")
    ),
    *(
        Rule("card", DIGITS, rf"(?a)(?<![\w+])(?<!\d[.-])(?:{shape})(?!\w|[.-]\d)", _is_card)
        for shape in (
            r"\d{12,19}|\d{4}([ -])\d{6}\1\d{4,5}|\d{4}(?:[ -]\d{4}){3}[ -]\d{3}",
            r"\d{4}([ -])\d{4}\1\d{4}(?:\1\d{1,4})?",
        )
    ),
    Rule("national_id", DIGITS, r"(?<![\w-])(?!000|666)\d{3}-(?!00)\d\d-(?!0000)\d{4}(?![\w-])"),
    Rule("national_id", DIGITS, r"\b[A-CEGHJ-PR-TW-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]\b"),
    Rule("national_id", DIGITS, r"\b[A-Z]{6}\d\d[A-EHLMPR-T]\d\d[A-Z]\d{3}[A-Z]\b"),
    Rule("national_id", DIGITS, r"(?a)\b[\dXYZ]\d{7}-?[A-Z]\b", _is_spanish_id),
    Rule("national_id", DIGITS, r"\b[12](?: ?\d\d){3}(?: ?\d{3}){2} ?\d\d\b", _is_french_id),
    Rule("national_id", ("756.",), r"\b756\.\d{4}\.\d{4}\.\d\d\b"),
    Rule(
        "national_id",
        DIGITS,
        r"(?i)\b(?:ssn|social security|passport|driv(?:er'?s?|ing) licen[cs]e|national id|tax id"
        r"|steuer-?(?:id|nummer|identifikationsnummer)|(?:personal)?ausweis(?:nummer)?|reisepass"
        rf"|passeport|passaporto|pasaporte|dni|nie){_LABEL_GAP}"
        r"(?P<value>[A-Z]{0,4}\d(?:[A-Z]{0,4}[ /-]?\d){5,18}[A-Z]?)\b",
    ),
    Rule("ip_address", DIGITS, r"(?<![\w.])(?:\d{1,3}\.){3}\d{1,3}(?!\w|\.\d)", _is_public_ip),
    Rule(
        "ip_address",
        (":",),
        r"(?i)(?<![\w:])(?=[a-f]{0,3}\d)[\da-f]{4}:[\da-f]{1,4}(?::[\da-f]{0,4}){2,6}(?<![^:]:)(?!\w)",
        _is_public_ip,
    ),
    Rule(
        "phone",
        DIGITS,
        r"(?<![\w#/+])(?<!\w[.-])(?<!\d[:, ])(?:\+\d{1,3}[ .-]?)?(?:\(\d{1,5}\)[ .-]?)?"
        r"\d{1,13}+(?:[ ./-]\d{1,10}+){0,6}+(?: ?(?:x|ext\.? ?)\d{1,5})?(?!\w|:\d|,\d{3}\b)",
        _is_phone,
    ),
    Rule(
        "user_name",
        ("home", "users"),
        r"(?:(?<![\w.-])(?:/mnt/[a-z]|/[a-z]|/var|/usr)?/(?:home|Users)/"
        r"|(?i:\b[A-Z]:(\\{1,2}|/)Users\1))"
        r"(?P<value>\w[\w.-]{0,40}+(?: \w[\w.-]{0,40}+(?=\\))?)",
        _is_personal_home,
    ),
)
