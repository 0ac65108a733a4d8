"""Street addresses: a street word, a name and a house number, in the order of each language.

Many everyday phrases have that shape too. So a candidate is an address if a postcode or a flat
follows or a phrase such as "I live at" precedes it. Otherwise its number must be no year or
quantity, and its words must pass the check of their language. A town goes only with its postcode.
"""

import re
from collections.abc import Callable

from ..rule import DIGITS, Match, Rule, after, before
from .common_names import CAPITAL, GIVEN_NAMES, PARTICLE, PROPER_WORD
from .labels import AFTER_LABEL

_WORD = r"[^\W\d_][\w'’-]{0,30}+"
_NAME = rf"{PARTICLE}{{0,2}}{PROPER_WORD}(?:\.? {PARTICLE}{{0,2}}{PROPER_WORD}){{0,3}}"
_ANY_CASE_NAME = rf"(?:{_NAME}|{PARTICLE}{{0,2}}{_WORD})"
_HOUSE = r"\d{1,6}[A-Za-z]?(?:-\d{1,3}|/[A-Za-z])?\b(?![.,:]\d|%)"
# A flat or building number may stand before the house number.
_NUMBERS = rf"(?:{_HOUSE}(?: bis| ter)?,?[ /-]){{1,2}}"
# The parts of an address may be on the quoted lines of a mail.
_BREAK = r"(?:[ ,.]{0,3}\n[\s>,]{0,12}|\.?, {1,2})"
_GAP = rf"(?:{_BREAK}|\.? {{1,2}})"
_FLAT = (
    r"(?i:apt|apartment|suite|ste|flat|unit|floor|wohnung|appartement|piso)\.? #?\d{1,5}[A-Z]?\b"
)
_POSTCODE = (
    r"(?:(?!19\d\d\b|20[0-3]\d\b)\d{4,6}(?:-\d{4})?|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}"
    r"|[A-Z]\d[A-Z] ?\d[A-Z]\d)\b"
)
_TOWN = (
    rf"(?:(?:Bad|Sankt|San|Santa|La|Le|Las|Los) )?{PROPER_WORD}(?: (?:am|de|di|sur) {PROPER_WORD})?"
)
_POSTAL_PLACE = (
    rf"(?:{_GAP}{_POSTCODE} {_TOWN}|(?:{_BREAK}{_NAME}){{1,3}}{_GAP}{_POSTCODE}"
    rf"|(?: {PROPER_WORD}){{1,2}},? [A-Z]{{2}} \d{{5}}\b|{_BREAK}{_POSTCODE}| \d{{5}}(?=$|[,.\n]))"
)
_DETAILS = rf"(?P<details>(?:{_GAP}{_FLAT})*+{_POSTAL_PLACE}?)"

_ADDRESS_LABELS = {
    "en": r"address(?: is)?|li(?:ves?|ved|ving) (?:at|in|on)|located at|(?:deliver|ship)(?:ed)? to",
    "de": r"adresse|anschrift|wohn(?:e|t|haft) (?:in(?: der)?|am)",
    "fr": r"adresse|habite(?: au| à)?",
    "it": r"indirizzo|abit[oa] in|residente in",
    "es": r"dirección|domicilio|viv[oe] en(?: la| el)?",
}
_ADDRESS_LEAD = rf"\b(?:{'|'.join(_ADDRESS_LABELS.values())})\W{{1,3}}$"
# After a number, these make it a quantity.
_UNIT = (
    r" ?(?:[€$£%°]|(?:k?m|cm|mm|kg|[gmt]b|ps|cv|min|x|euros?|dollars?|mil[ae]?|mill?i\w+|miles?"
    r"|met(?:er|re|r[io])[ns]?|mètres?|kil[oó]m\w+|(?:minut|second|se[gk]und|person)\w*|hours?"
    r"|days?|weeks?|months?|years?|stars?|stunden?|tagen?|wochen?|monaten?|jahren?|uhr|sterne"
    r"|zimmer|etappen|heures?|jours?|semaines?|mois|ans|ore|giorni|settimane|mesi|anni|tappe|volte"
    r"|cfu|crediti|horas?|días?|semanas?|meses|años|etapas|veces|estrellas)\b)"
)
# Words of lists and sentences, which no street is named after.
_NOT_A_STREET_NAME = (
    r"(?i)\b(?:best|top|cheap\w*|worst|greatest|most|easy|free|fun|famous|popular|scenic|amazing"
    r"|lanes?|way|wheel|days?|miles?|km|inch|speed|[gt]b|hard|flash|usb|ssd|google|network|shared"
    r"|external|disk|test|supreme|the|an?|and|or|of|to|in|on|for|with|per|is|off|ou|et|pour|y|o"
    r"|para|con|en|sin|e|per|und|oder)\b"
)
# Nouns that a street word forms a compound with, as in "street food" or "road trip".
_ENGLISH_COMPOUND = (
    r" (?:view|maps?|food|art|fighter|style|lights?|signs?|names?|bikes?|trips?|tax|tests?|race"
    r"|journal|cases?|orders?|running|shoes|switch|f(?:ee|oo)t|met(?:er|re)s?|value|roots?)\b"
)
# German nouns that end in a street word and are no street.
_GERMAN_NOUN = (
    r"(?i)(?:park|stell|arbeits|sitz|steh|spiel|camping|zelt|speicher|studien|ausbildungs|kita"
    r"|kindergarten|krippen|pflege|therapie|start|steck|golf|tennis|sport|liege|tabellen|listen"
    r"|flug|schrott|fenster|rad|wander|fuß|geh|pilger|jakobs|fern|rund|höhen|schul|heim|rück|hin"
    r"|um|aus|brems|anhalte|feder|lösungs|rechen|rechts|flucht|rettungs|bildungs|bundes|land"
    r"|landes|kreis|staats|einbahn|schnell|wasch|milch|seiden|sack|fahrrad|vor)(?:platz|weg|gasse|stra\w+)"
)
# After these, most Italian towns have named a street.
_ITALIAN_STREETS = (
    r"(?i)\b(?:roma|milano|torino|napoli|venezia|firenze|genova|bologna|trieste|trento|italia|europa"
    r"|garibaldi|mazzini|dante|verdi|cavour|marconi|matteotti|manzoni|gramsci|umberto|emanuele"
    r"|nazionale|duomo|repubblica|libertà|san|sant[ao]?|buenos)\b"
)


def _is_ordinary_name(match: Match) -> bool:
    return not re.search(_NOT_A_STREET_NAME, match["name"])


def _is_english(match: Match) -> bool:
    if not _is_ordinary_name(match) or re.match(_ENGLISH_COMPOUND, after(match)):
        return False
    if before(match).endswith(("top ", "best ")):
        return False
    if re.fullmatch(r"street|st|avenue|ave|boulevard|blvd|rd|crescent", match["type"].lower()):
        return True
    if match["type"].istitle():
        return True
    # In lower case, "road" or "drive" needs the place of an address in the sentence.
    return bool(re.search(r"\b(?:at|near|to|from) $", before(match))) and len(match["name"]) > 3


def _is_german(match: Match) -> bool:
    return not re.fullmatch(_GERMAN_NOUN, match["name"].split()[-1])


def _is_french(match: Match) -> bool:
    if re.fullmatch(r"rue|avenue|av\.|boulevard|bd|impasse|quai", match["type"].lower()):
        return not re.match(_NOT_A_STREET_NAME, match["name"])
    return not match["name"].islower() and (
        match["type"].lower() != "cours" or match["name"].split()[0].lower() in GIVEN_NAMES
    )


def _is_italian(match: Match) -> bool:
    """`via` is also English and French, `corso` a course, `largo` wide and `strada` any road."""
    name, street_type = match["name"], match["type"].lower()
    first = name.split()[0].lower()
    if re.search(_ITALIAN_STREETS, name) or first in GIVEN_NAMES:
        return True
    if name.islower():
        return street_type in ("viale", "piazzale")
    if street_type not in ("via", "corso", "largo", "strada") or re.match(r"de(?:i|gli|ll)", first):
        return True
    if street_type == "via":
        is_italian_word = re.fullmatch(r"[^\Wjkwxy\dA-Z]{2,}[aeioàù]", name.split()[-1][1:])
        in_italian_text = re.search(r"(?:^|[aeioà,:\n]|\b(?:in|bar|hotel)) ?$", before(match))
        return bool(is_italian_word and (match["type"] == "Via" or in_italian_text))
    return name.endswith("i")  # as most surnames do


def _is_spanish(match: Match) -> bool:
    if re.fullmatch(r"calle|c/|avenida|avda\.|av\.|rua", match["type"].lower()):
        return not re.match(_NOT_A_STREET_NAME, match["name"])
    return not match["name"].islower() and len(match["name"]) > 2


def _street_rule(language: str | None, street: str, check: Callable[[Match], bool]) -> Rule:
    def is_address(match: Match) -> bool:
        if match["details"] and not re.match(_UNIT, after(match)):
            return bool(re.search(_POSTCODE, match["details"]) or check(match))
        number = re.findall(r"\d+", match["number"])[-1]
        rest = match.string[match.end("number") : match.end("number") + 20].lower()
        if re.match(_UNIT, rest):
            return False
        if re.search(_ADDRESS_LEAD, before(match)):
            return True
        return not 1900 <= int(number) <= 2039 and check(match)

    return Rule("address", DIGITS, rf"(?<![\w.]){street}{_DETAILS}", is_address, language)


_NUMBER_LAST = rf",? (?:n[º°o.]\.? ?)?(?P<number>{_HOUSE})"
_STREET_RULES = (
    _street_rule(
        "en",
        rf"(?P<number>{_NUMBERS})(?P<name>(?:(?:{PROPER_WORD}\.?|\d{{1,3}}(?:st|nd|rd|th)) ){{1,4}}"
        rf"|(?:{_WORD} ){{1,2}})"
        r"(?P<type>(?i:street|avenue|ave|road|rd|boulevard|blvd|lane|drive|crescent|st)|Str|Ln|Dr"
        r"|Court|Ct|Way|Place|Pl|Terrace|Close|Square|Sq|Highway|Hwy|Parkway|Pkwy|Circle|Trail"
        r"|Gardens|Mews)\b(?: [NS][EW]\b)?",
        _is_english,
    ),
    _street_rule(
        "de",
        rf"(?P<name>(?:{CAPITAL}\w{{2,30}}er |(?:Alte|Neue|Lange|Breite|Hohe|Große|Kleine) )"
        r"(?:(?:Lands|S)tra(?:ß|ss)e|Str\.?|Weg|Gasse|Platz|Allee|Damm|Ufer|Ring|Chaussee)"
        r"|[^\W\d_][\w-]{1,40}(?i:stra(?:ß|ss)e|str\.|weg|gasse|platz|allee|damm|ufer|graben))"
        rf" ?(?P<number>{_HOUSE})",
        _is_german,
    ),
    _street_rule(
        "fr",
        rf"(?P<number>{_NUMBERS})"
        r"(?P<type>(?i:rue|avenue|av\.|boulevard|bd|chemin|impasse|allée|quai|place|route|cours)) "
        rf"(?P<name>du \d\d? {_WORD}(?: \d{{4}})?|{_ANY_CASE_NAME})",
        _is_french,
    ),
    _street_rule(
        "fr",
        rf"(?P<type>Rue|Avenue|Boulevard|Chemin) (?P<name>{_NAME}) (?P<number>{_HOUSE})",
        _is_french,
    ),
    _street_rule(
        "it",
        r"(?P<type>(?i:via|viale|piazza(?:le)?|piazzetta|corso|vicolo|largo|strada)) "
        rf"(?P<name>{_ANY_CASE_NAME}){_NUMBER_LAST}",
        _is_italian,
    ),
    _street_rule(
        "es",
        r"(?P<type>(?i:calle|c/|avenida|avda\.|av\.|plaza|paseo|camino|carretera|rua)) "
        rf"(?P<name>{_ANY_CASE_NAME}){_NUMBER_LAST}",
        _is_spanish,
    ),
    # Northern and eastern Europe: street words that mean nothing else in the five languages.
    _street_rule(
        None,
        rf"(?P<name>{CAPITAL}[\w-]{{1,40}}(?:straat|laan|gatan?|(?<!ri|ne)gade|vägen|vej|veien|katu)"
        rf"|ul\. {_NAME}|{_NAME} (?:u\.|utca|út)) (?P<number>{_HOUSE})",
        _is_ordinary_name,
    ),
)
# Without a known street word, other parts of an address must vouch for it.
_OTHER_ADDRESSES = (
    # 12 Orchard Green, Apt. 4
    rf"{_NUMBERS}{_NAME}(?: {_HOUSE})?{_GAP}"
    rf"(?i:apt\.?|suite|ste\.|flat) #?\d{{1,5}}[A-Z]?\b{_DETAILS}",
    # Am Markt 5, 28195 Bremen
    rf"(?:(?:Am|Im|An der|Auf dem|Zum|Zur) )?{PROPER_WORD} \d{{1,3}}[a-z]?{_BREAK}\d{{5}} {_TOWN}",
    rf"(?:(?i:p\.? ?o\.? box|postbox|postfach) \d{{1,6}}|Apt\. #?\d{{1,5}}[A-Z]?)\b{_DETAILS}",
    r"(?i:(?:psc|unit) \d{1,5},? box \d{1,5}\s{1,3})?(?i:[adf]po a[aep]) \d{5}\b",
)

RULES = (
    *_STREET_RULES,
    *(Rule("address", DIGITS, rf"(?<![\w.]){pattern}") for pattern in _OTHER_ADDRESSES),
    *(
        Rule(
            "address",
            DIGITS,
            rf"\b(?i:{label}){AFTER_LABEL}(?P<value>{_NUMBERS}{_NAME}(?: {_HOUSE})?{_DETAILS})",
            language=language,
        )
        for language, label in _ADDRESS_LABELS.items()
    ),
)
