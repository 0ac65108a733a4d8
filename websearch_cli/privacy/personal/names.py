"""People's names after a label ("my name is") or a title ("Dr.").

A title alone proves little: in a search it mostly belongs to a brand, a work or a public figure,
and that is the topic. So a name after a title is removed only if it is a common one, or if the
text speaks to or of the person ("Dear", "with", "my landlord").
"""

import re
from collections.abc import Iterator
from functools import partial

from ..rule import ALWAYS, Finding, FunctionRule, Match, before
from .common_names import CAPITAL, GIVEN_NAMES, PARTICLE, PROPER_WORD, SURNAMES

_LABELS = {
    "en": r"my (?:full |last |first )?name(?: is|'s)|i am called|(?:full|last|first|patient) name:"
    r"|(?<![\w] )name:(?=\s{1,8}(?-i:[A-Z][a-z]+ [A-Z]))",
    "de": r"mein name ist|ich hei(?:ß|ss)e|(?:vor|nach)name:",
    "fr": r"je m['’]appelle|mon nom est|(?:pré)?nom ?:",
    "it": r"mi chiamo|il mio nome è|(?:cog)?nome:",
    "es": r"me llamo|mi nombre es|(?:nombre|apellidos?):",
}
_TITLES = {
    "en": r"Mrs?\.?|Ms\.?|Miss|Dr\.?|Prof\.",
    "de": r"Herrn?|Frau",
    "fr": r"Monsieur|Madame|Mme\.?|Mlle|M\.",
    "it": r"Signora?|Sig\.(?:ra)?|Dott\.(?:ssa)?",
    "es": r"Señora?|Sra?\.|Dra\.",
}
_DEGREES = r"(?:(?:Prof|Dr|med|dent|jur)\. ){0,3}+"
# Just before a title, these show that the writer deals with the person.
_PERSONAL_LEAD = (
    r"\b(?:dear|hello|hi|thanks?(?: you)?|with|to|from|ask|tell|call|contact|patient|client|signed"
    r"|geehrter?|lieber?|hallo|bei|mit|an|patientin|chère|cher|bonjour|avec|chez|gentile|egregio"
    r"|car[oa]|con|estimad[oa]|querid[oa]|hola|(?:my|our|meine?[mnr]?|unsere?[mnr]?|mon|ma|notre"
    r"|mi[oa]?|nostr[oa]|nuestr[oa]) \w+),? (?:(?:el|la|il) )?$"
)
_GERMAN_WORD = r"(?i)\b(?:herrn?|frau|ich|meine?|bei|mit|für|und|der|die|das|termin)\b"
_NAME_WORD = rf"(?:{CAPITAL}\. ){{0,2}}{PARTICLE}{{0,2}}(?P<word>{PROPER_WORD})"
_MAX_WORDS = 4


def _name_words(text: str, position: int) -> list[Match]:
    """Return the capitalised words from this position, each with its initials or particles."""
    words: list[Match] = []
    while len(words) < _MAX_WORDS and (word := re.compile(_NAME_WORD).match(text, position)):
        words.append(word)
        if not text.startswith(" ", word.end()):
            break
        position = word.end() + 1
    return words


def _is_among(word: Match, names: frozenset[str]) -> bool:
    return any(part in names for part in re.split(r"-|['’]s$", word["word"].lower()))


def _name_length(words: list[Match], *, is_german: bool) -> int:
    """Return how many of the words are the name. The rest may be the topic."""
    length = 1
    while length < len(words) and (
        _is_among(words[length - 1], GIVEN_NAMES) or _is_among(words[length], SURNAMES)
    ):
        length += 1
    if length > 1 or _is_among(words[0], SURNAMES) or is_german:
        return length
    # German capitalises every noun. Elsewhere a second capital is most likely the surname.
    return min(len(words), 2)


def _find_names(language: str, text: str) -> Iterator[Finding]:
    pattern = rf"\b(?:(?P<label>(?i:{_LABELS[language]}))|{_TITLES[language]})\s{{1,8}}{_DEGREES}"
    for lead in re.finditer(pattern, text):
        if not (words := _name_words(text, lead.end())):
            continue
        is_personal = lead["label"] or re.search(_PERSONAL_LEAD, before(lead))
        if not (is_personal or _is_among(words[0], GIVEN_NAMES) or _is_among(words[0], SURNAMES)):
            continue
        is_german = bool(re.search(_GERMAN_WORD, before(lead) + lead[0]))
        length = _name_length(words, is_german=is_german)
        start, end = words[0].start(), words[length - 1].end()
        # If the title stayed, the next capitalised word would follow it and be taken for a name.
        takes_title = is_personal and length < len(words)
        yield Finding(start, end, lead.start() if takes_title else start)


RULES = tuple(FunctionRule("name", ALWAYS, partial(_find_names, code), code) for code in _LABELS)
