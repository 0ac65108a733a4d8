"""What only the level `all` removes by its format: phones, IP addresses, any e-mail or card."""

import re
from ipaddress import ip_address

from ..rule import DIGITS, Match, Rule, after, before
from .identifiers import EMAIL, card_rules, digits_of, may_be_card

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
    if not 7 <= len(digits_of(number)) <= 15:
        return False
    is_date = re.match(
        r"(?:19|20)\d\d([-./])\d\d?\1\d\d?\b|\d\d?([-./])\d\d?\2(?:19|20)\d\d\b", number
    )
    is_dotted = "." in number and (len(groups) in (2, 4) or min(map(len, groups[1:])) < 2)
    is_years = all(re.fullmatch(r"19\d\d|20[0-3]\d|365", group) for group in groups)
    if is_date or is_years or (is_dotted and number[0] not in "+("):
        return False
    if number.startswith("+"):
        return len(digits_of(number)) >= 9 and number[1] != "0"
    north_american = r"(?:1[-. ])?(?:\(\d{3}\) ?|\d{3}[-.])\d{3}[-.]\d{4}"
    with_area_code = r"\(\d{2,5}\) ?\d{3,5}[- ]\d{3,5}|0[1-9](?:[ .]\d\d){4}"
    with_trunk_zero = r"0[1-9]\d{1,3}[ /-]\d{3,8}(?:[ -]\d{2,4}){0,2}"
    if re.fullmatch(f"{north_american}|{with_area_code}", number):
        return True
    if re.fullmatch(with_trunk_zero, number) and len(digits_of(number)) >= 10:
        return not re.fullmatch(r"(?:0[0-7]{3} ?)+", number)  # Those are file modes.
    labelled_after = re.match(r"\W{1,2}(?:office|fax|mobile|home|work|cell)\b", after(match))
    words = _PHONE_WORDS if len(groups) == 1 else f"{_PHONE_WORDS}|{_CALLING_WORDS}"
    return bool(labelled_after or re.search(words, before(match)))


RULES = (
    Rule("email", ("@", "%40"), EMAIL),
    *card_rules(may_be_card),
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
)
