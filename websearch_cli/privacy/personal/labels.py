"""Birth dates, serial numbers and case references, each known by the label before it."""

import re

from ..rule import DIGITS, Match, Rule

_BIRTH_LABELS = {
    "en": r"born(?: on)?|date of birth|birth ?date|birthday|dob",
    "de": r"geboren(?: am)?|geburtsdatum|geburtstag|geb\.",
    "fr": r"née? le|date de naissance",
    "it": r"nat[oa] il|data di nascita",
    "es": r"nacid[oa] el|nací el|fecha de nacimiento",
}
_SERIAL_LABELS = {
    "en": r"serial(?: (?:number|no)|(?=\"?:| (?-i:[A-Z])))|s/n|imei",
    "de": r"serien-?(?:nummer|nr)",
    "fr": r"n(?:uméro|°) de série",
    "it": r"numero di serie|numero seriale|matricola",
    "es": r"n(?:úmero|º) de serie",
}
_CASE_LABELS = {
    "en": r"(?:case|claim|customer|policy|invoice|order|reference|account|ticket)"
    r" (?:number|no|id|ref)|case reference",
    "de": r"aktenzeichen|az\.|(?:fall|kunden|vertrags|rechnungs|vorgangs|bestell)-?(?:nummer|nr)",
    "fr": r"(?:n(?:uméro|°) de )?dossier|n(?:uméro|°) de (?:client|commande|contrat)",
    "it": r"(?:numero (?:di )?)?(?:pratica|protocollo|fascicolo)|codice cliente",
    "es": r"(?:n(?:úmero|º) de )?expediente|n(?:úmero|º) de (?:caso|cliente|pedido)",
}
_DATE = (
    r"\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}\b"
    r"|\d\d?(?:\.|st|nd|rd|th|er)? (?:of |de )?[^\W\d]{3,10}\.?,? (?:de )?\d{4}\b"
    r"|[^\W\d]{3,10}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}\b"
)
# At least five characters, two of them digits. German case numbers have spaces: 12 O 345/24.
_CODE = (
    r"\d{1,3} [A-Z][A-Za-z]{0,3} \d{1,5}/\d{2,4}\b"
    r"|(?=[\w/.-]{5})(?=(?:[A-Za-z/.-]{0,12}\d){2})[A-Za-z\d](?:[\w/.-]{0,38}[A-Za-z\d])?\b"
)
AFTER_LABEL = r"(?: (?:is|was|ist|lautet|est|è|es|n°|nr|n))?[\"']?[.:#= ]\s{0,8}[:#]? ?[\"']?"


def _is_specific(match: Match) -> bool:
    """Return False for a span of years or a standard, as in `dossier 2025-2026`."""
    return not re.fullmatch(r"20\d\d[/-](?:20)?\d\d|RS-?\d{3}|(?i:covid)-?19", match["value"])


RULES = tuple(
    Rule(
        kind,
        DIGITS,
        # Labels are also field names, such as date_of_birth.
        rf"\b(?i:{label.replace(' ', '[ _]')}){AFTER_LABEL}(?P<value>{value})",
        _is_specific,
        language,
    )
    for kind, labels, value in (
        ("birth_date", _BIRTH_LABELS, _DATE),
        ("serial_number", _SERIAL_LABELS, _CODE),
        ("case_reference", _CASE_LABELS, _CODE),
    )
    for language, label in labels.items()
)
