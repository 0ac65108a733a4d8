"""Rules of the `all` level that depend on language: addresses and labelled details."""

from collections.abc import Iterator

from .rule import Rule

_CAPITAL = r"[^\W\d_a-zß-ÿ]"
_WORD = r"[^\W\d_][\w'’-]{0,30}+"
_PROPER = rf"(?![A-Z]{{1,2}}\d){_CAPITAL}[\w'’-]{{0,30}}+"
_PARTICLE = r"(?:(?:d[aeiou]s?|del(?:l[aeo]?)?|l[aeo]s?|v[ao]n|der|den|am|of|el) |[dl]['’])"
_NAME = rf"{_PARTICLE}{{0,2}}{_PROPER}(?:\.? {_PARTICLE}{{0,2}}{_PROPER}){{0,3}}"
_PERSON = rf"{_PROPER}(?: (?:{_CAPITAL}\. |{_PARTICLE})?{_PROPER}){{0,3}}"
_HOUSE = r"\d{1,6}[A-Za-z]?(?:-\d{1,3})?\b"
# A flat or building number may stand before the house number.
_NUMBERS = rf"(?:{_HOUSE}(?: bis| ter)?,?[ /-]){{1,2}}"
# Between the parts of an address, which may be the quoted lines of a mail.
_GAP = r"(?:[ ,.]{0,3}\n[\s>,]{0,12}|,? {1,2}|\.,? )"
_BREAK = r"(?:[ ,.]{0,3}\n[\s>,]{0,12}|, {1,2})"
_UNIT = (
    r"(?i:apt|apartment|suite|ste|flat|unit|floor|wohnung|appartement|piso)\.? #?\d{1,5}[A-Z]?\b"
)
_POSTCODE = r"(?:\d{4,6}(?:-\d{4})?|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d)\b"
_PLACE = rf"(?:{_POSTCODE} )?{_NAME}(?![\w']*[:@])"
# What follows the street: units, then towns and regions, then a postcode.
_REST = (
    rf"(?:{_GAP}{_UNIT})*+(?:(?:{_BREAK}| (?={_POSTCODE} )){_PLACE}){{0,4}}"
    rf"(?:{_GAP}{_POSTCODE})?"
)

_STREETS = {
    "en": (
        rf"{_NUMBERS}(?:(?:{_PROPER}\.?|\d{{1,3}}(?:st|nd|rd|th)) ){{1,4}}"
        r"(?:Street|St|Str|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Ln|Dr|Court|Ct|Way|Place|Pl"
        r"|Terrace|Close|Square|Sq|Crescent|Highway|Hwy|Parkway|Pkwy|Circle|Trail|Gardens|Mews"
        r"|(?<!Google )(?<!Hard )(?<!Flash )(?<!USB )(?<!Network )(?<!Shared )Drive)"
        r"\b(?: [NS][EW]\b)?"
        rf"|{_NUMBERS}(?:{_WORD} ){{1,2}}(?:street|avenue|boulevard|road)\b(?! (?:map|view))"
        rf"|{_NUMBERS}(?:{_WORD}\.? ){{1,5}}(?:{_HOUSE})?[ ,.]?\s{{0,6}}(?<![Tt]est ){_UNIT}"
        r"|(?i:p\.? ?o\.? box|postbox) \d{1,6}\b|(?i:apt\.?|apartment) #?\d{1,5}[A-Z]?\b"
        r"|(?i:(?:psc|unit) \d{1,5},? box \d{1,5}\s{1,3})?(?i:[adf]po a[aep]) \d{5}\b"
    ),
    "de": (
        rf"(?:{_NUMBERS})?(?:(?:{_PROPER} )?(?:Stra(?:ß|ss)e|Str\.|Weg|Gasse|Platz|Allee|Damm|Ufer)"
        r"|[^\W\d_][\w-]{1,40}(?i:stra(?:ß|ss)e|str\.|weg|gasse|platz|allee|damm|ufer|graben)"
        rf"(?<!eicherplatz)) ?{_HOUSE}|Postfach \d{{1,6}}\b"
    ),
    "fr": (
        rf"{_NUMBERS}(?i:rue|avenue|av\.|boulevard|bd|chemin|impasse|allée|quai) "
        rf"(?:du \d\d? {_WORD}(?: \d{{4}})?|{_NAME}|{_PARTICLE}{{0,2}}{_WORD})"
        rf"|{_NUMBERS}(?i:place|route|cours) {_NAME}"
        rf"|(?:Rue|Avenue|Boulevard|Chemin) {_NAME} {_HOUSE}"
    ),
    "it": (
        rf"(?:{_NUMBERS})?(?:Via|(?i:viale|piazza(?:le)?|piazzetta|corso|vicolo|largo|strada)) "
        rf"{_NAME},? {_HOUSE}(?!\.\d)|via {_NAME},? {_HOUSE}(?=,? \d{{5}}\b)"
    ),
    "es": (
        rf"(?:{_NUMBERS})?(?i:calle|c/|avenida|avda\.|plaza|paseo|camino|carretera|rua) "
        rf"(?:{_NAME}|{_PARTICLE}{{0,2}}{_WORD}),? (?:n[º°o]\.? ?)?{_HOUSE}"
    ),
    # Northern and eastern Europe: street words that mean nothing else in the five languages.
    None: (
        rf"(?:{_NUMBERS})?(?:{_CAPITAL}[\w-]{{1,40}}(?:straat|laan|gatan?|gade|vägen|vej|veien|katu)"
        rf"|ul\. {_NAME}|{_NAME} (?:u\.|utca|út)) {_HOUSE}"
    ),
}

# For each language: what introduces an address, a birth date, a serial number, a case and a name.
_LABELS = {
    "en": (
        r"address(?: is)?|li(?:ves?|ved|ving) (?:at|in)|located at|(?:deliver|ship)(?:ed)? to",
        r"born(?: on)?|date of birth|birth ?date|birthday|dob",
        r"serial(?: (?:number|no)|(?=\"?:| (?-i:[A-Z])))|s/n|imei",
        r"(?:case|claim|customer|policy|invoice|order|reference|account|ticket)"
        r" (?:number|no|id|ref)|case reference",
        r"my (?:full |last |first )?name(?: is|'s)|i am called|(?:full|last|first|patient) name:"
        r"|(?<![\w] )name:(?=\s{1,8}(?-i:[A-Z][a-z]+ [A-Z]))|(?-i:Mrs?\.?|Ms\.|Miss|Dr\.|Prof\.)",
    ),
    "de": (
        r"adresse|anschrift|wohn(?:e|t|haft) in",
        r"geboren(?: am)?|geburtsdatum|geburtstag|geb\.",
        r"serien-?(?:nummer|nr)",
        r"aktenzeichen|az\.|(?:fall|kunden|vertrags|rechnungs|vorgangs|bestell)-?(?:nummer|nr)",
        r"mein name ist|ich hei(?:ß|ss)e|(?:vor|nach)name:|(?-i:Herrn?|Frau)",
    ),
    "fr": (
        r"adresse|habite (?:au|à)",
        r"née? le|date de naissance",
        r"n(?:uméro|°) de série",
        r"(?:n(?:uméro|°) de )?dossier|n(?:uméro|°) de (?:client|commande|contrat)",
        r"je m['’]appelle|mon nom est|(?:pré)?nom ?:|(?-i:Monsieur|Madame|Mme\.?|Mlle)",
    ),
    "it": (
        r"indirizzo|abit[oa] in|residente in",
        r"nat[oa] il|data di nascita",
        r"numero di serie|numero seriale|matricola",
        r"(?:numero (?:di )?)?(?:pratica|protocollo|fascicolo)|codice cliente",
        r"mi chiamo|il mio nome è|(?:cog)?nome:|(?-i:Signora?|Sig\.(?:ra)?|Dott\.)",
    ),
    "es": (
        r"dirección|domicilio|viv[oe] en",
        r"nacid[oa] el|nací el|fecha de nacimiento",
        r"n(?:úmero|º) de serie",
        r"(?:n(?:úmero|º) de )?expediente|n(?:úmero|º) de (?:caso|cliente|pedido)",
        r"me llamo|mi nombre es|(?:nombre|apellidos?):|(?-i:Señora?|Sra?\.)",
    ),
}
_DATE = (
    r"\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}\b"
    r"|\d\d?(?:\.|st|nd|rd|th|er)? (?:of |de )?[^\W\d]{3,10}\.?,? (?:de )?\d{4}\b"
    r"|[^\W\d]{3,10}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}\b"
)
# At least five characters, two of them digits; German case numbers have spaces (12 O 345/24).
_CODE = (
    r"\d{1,3} [A-Z][A-Za-z]{0,3} \d{1,5}/\d{2,4}\b"
    r"|(?=[\w/.-]{5})(?=(?:[A-Za-z/.-]{0,12}\d){2})[A-Za-z\d](?:[\w/.-]{0,38}[A-Za-z\d])?\b"
)
_LEADS_TO = r"(?: (?:is|was|ist|lautet|est|è|es|n°|nr|n))?[\"']?[.:#= ]\s{0,8}[:#]? ?[\"']?"


def _rules() -> Iterator[Rule]:
    for language, street in _STREETS.items():
        yield Rule("address", r"\d", rf"(?<![\w.])(?:{street}){_REST}", language=language)
    for language, (address, born, serial, case, name) in _LABELS.items():
        unmarked_street = rf"{_NUMBERS}{_NAME}(?: {_HOUSE})?{_REST}"
        for kind, label, value in (
            ("address", address, unmarked_street),
            ("birth_date", born, _DATE),
            ("serial_number", serial, _CODE),
            ("case_reference", case, _CODE),
        ):
            spaced = label.replace(" ", "[ _]")  # date_of_birth
            pattern = rf"\b(?i:{spaced}){_LEADS_TO}(?P<value>{value})"
            yield Rule(kind, "", pattern, language=language)
        yield Rule("name", "", rf"\b(?i:{name})\s{{1,8}}(?P<value>{_PERSON})", language=language)


RULES = tuple(_rules())
