"""Reading a query as the words, names and symbols to look for."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from .prompts import questions_in
from .words import STOP_WORDS, UNSPACED, words_of

_MOST_TERMS = 48
_LONGEST_TERM = 200
_WIDE_TOKEN = rf"[{UNSPACED}]+|[^\s{UNSPACED}\u3000-\u303f\uff01\uff0c\uff1f]+"
# Common in what people ask and rare in manuals, where their rarity would make them look telling.
_FILLER_WORDS = (
    "again already also anymore get give got happen happens just keep let like make many mean "
    "means much need never please possible really something still thing things try very want way"
)
# They help to rank, but a page that lacks one lacks nothing that was asked for.
_LINKING_WORDS = (
    "above across after against all along among another around because before below between both "
    "difference differences during each either else every example instead inside more most other "
    "over own same since such through under unless until upon use used using versus via vs whether "
    "while within without describe exact explain extract find give list mentioned relevant "
    "show specific tell"
)
# A need put in the user's own words. Names, symbols and pasted messages are meant literally.
_PLAIN_WORDS = r"[A-Za-z][A-Za-z0-9'’,-]*+(?:\s++[A-Za-z0-9][A-Za-z0-9'’,-]*+)++[?.]?"

# Timestamps, addresses, paths and ids differ each time that an error is logged, so no page is
# said to lack them.
_INSTANCE = r"\d+(?:[-:./T+,]\d+)+\w*|(?=\w*\d)(?:0x)?[0-9a-f]{7,}|\S*(?:/\S+/|\\\S+\\|@\S+\.)\S*"


class Term(NamedTuple):
    text: str
    # A word also matches its other forms, and a literal only as written. Characters match inside
    # any word. A phrase is the whole query, with any punctuation between its words.
    kind: Literal["word", "literal", "characters", "phrase"]
    weight: float = 1.0
    # An identifier, flag or operator: something that a page may define.
    is_name: bool = False
    # The term that it is a part of. It counts for more if the page does not hold that one.
    part_of: str | None = None

    @property
    def key(self) -> str:
        """What two terms share if they are the same one."""
        return self.text if self.kind == "literal" else self.text.lower()

    @property
    def is_linking(self) -> bool:
        return not self.is_name and self.text.lower() in _LINKING_WORDS.split()

    @property
    def is_significant(self) -> bool:
        """True if a page that lacks it lacks something that was asked for."""
        return self.part_of is None and self.weight == 1.0 and not self.is_linking


def is_plain_words(query: str) -> bool:
    return bool(re.fullmatch(_PLAIN_WORDS, query.strip()))


def parse_query(query: str) -> list[Term]:
    """The query's terms in order, each followed by its parts."""
    query = " ".join(questions_in(query)) or query
    query = re.sub(r"(?<!\S)-?(?:site|filetype|inurl):\S+", " ", query).replace("’", "'")
    tokens = re.findall(_WIDE_TOKEN if _is_wide(query) else r"\S+", query)
    tokens = [token[:_LONGEST_TERM] for token in tokens if token not in ("OR", "AND")] or tokens
    terms = [term for token in tokens for term in _terms(token, in_sentence=len(tokens) > 3)]
    if len(tokens) == 1 and re.match(r"[(\[{<*]", tokens[0]):
        terms = _as_written(tokens[0], terms)
    # Alone or in capitals, "with" and "IN" are keywords.
    telling = [
        term
        for term in terms
        if term.text.lower() not in STOP_WORDS or (term.text.isupper() and len(term.text) > 1)
    ]
    unique: dict[str, Term] = {}
    for term in telling or terms:
        if term.key not in unique or term.weight > unique[term.key].weight:
            unique[term.key] = term
    found = list(unique.values())
    if len(found) > _MOST_TERMS:  # Names and long words are the likeliest to be rare.
        kept = sorted(found, key=lambda term: (-term.weight - term.is_name, -len(term.text)))
        found = [term for term in found if term in kept[:_MOST_TERMS]]
    if len(tokens) == 1 and found:
        found[0] = found[0]._replace(is_name=True)
    elif 1 < len(words := words_of(query)) <= 6 and all(term.kind == "word" for term in found):
        # A title, or a name typed without its underscores.
        found.append(Term(" ".join(words), "phrase", 0.5, is_name=True))
    return found


def _as_written(token: str, terms: list[Term]) -> list[Term]:
    """Alone, `(?P<name>...)` or `*args` is meant with its brackets and stars."""
    parts = [term._replace(part_of=term.part_of or token) for term in terms if term.text != token]
    return [Term(token, "literal", is_name=True), *parts]


def _is_wide(text: str) -> bool:
    # Saves compiling large character classes for most queries.
    return max(text, default="") >= "\u0e00"


def _terms(token: str, *, in_sentence: bool) -> Iterator[Term]:
    if _is_wide(token) and re.match(f"[{UNSPACED}]", token):
        yield from _character_pairs(token)
    elif not any(map(str.isalnum, token)):
        symbol = token[1:-1] if len(token) > 2 and token[0] == token[-1] in "`'\"" else token
        is_prose = in_sentence and (len(symbol) == 1 or symbol in ("--", "..."))
        yield Term(symbol, "literal", 0.3 if is_prose else 1.0, is_name=not is_prose)
    else:
        is_value = in_sentence and re.fullmatch(r"""(["'])\w+\1[.,:;]?""", token)
        is_call = token.rstrip("`'\".,:;?").endswith("()")
        token = re.sub(r"^[(\[{<\"'`“‘«*¿¡]+|(?:'s)?[()\]}>\"'`”».,:;?!*]*$", "", token)
        for term in _written_terms(token, is_call=is_call, in_sentence=in_sentence):
            # In a message, a quoted word is mostly the user's own table, file or variable.
            yield term._replace(weight=term.weight * 0.6) if is_value else term


def _character_pairs(run: str) -> Iterator[Term]:
    if len(run) <= 2:
        yield Term(run, "characters", 0.2 if _is_hiragana(run[-1]) else 1.0)
        return
    yield Term(run, "characters", 0.5)
    for pair in map(str.__add__, run, run[1:]):
        # Hiragana mostly spells particles and endings.
        weight = (1.0, 0.4, 0.2)[sum(map(_is_hiragana, pair))]
        yield Term(pair, "characters", weight, part_of=run)


def _is_hiragana(character: str) -> bool:
    return "\u3040" <= character <= "\u309f"


def _written_terms(token: str, *, is_call: bool, in_sentence: bool) -> Iterator[Term]:
    words = words_of(token)
    if not words:
        return
    if re.fullmatch(r"(?i)\w+'(?:t|m|re|ve|ll|d)", token):
        yield Term(token, "literal", 0.3)
    elif in_sentence and re.fullmatch(_INSTANCE, token):
        yield Term(token, "literal", 0.4)
    elif flag := re.match(r"--?[A-Za-z][\w.-]*|--?\d$", token):
        yield Term(flag[0], "literal", is_name=True)
        if re.fullmatch("-[A-Za-z]{2,4}", flag[0]):  # Perhaps several flags, as in rm -rf.
            yield from (Term(f"-{c}", "literal", 0.7, True, flag[0]) for c in flag[0][1:])
        parts = [word for word in words if len(word) > 2]
        yield from (Term(word, "word", 0.4, part_of=flag[0]) for word in parts)
    elif words == [token]:
        humps = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", token) if token.isascii() else []
        is_camel = bool(re.search(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}", token))
        is_name = is_call or is_camel or (token.isupper() and len(token) > 3)
        is_minor = (token.isdigit() and len(token) < 3) or token in _FILLER_WORDS.split()
        weight = 0.4 if in_sentence and is_minor else 1.0
        yield Term(token, "word", weight, is_name)
        if is_camel:
            yield from (Term(hump, "word", 0.4, part_of=token) for hump in humps if len(hump) > 2)
    elif re.fullmatch(r"[^\W_]+(?:[-/'][^\W_]+)+", token):
        yield Term(token, "literal", 0.5 if in_sentence else 1.0, is_name=not in_sentence)
        yield from (Term(word, "word", 0.8, part_of=token) for word in words)
    else:
        yield Term(token, "literal", is_name=True)
        yield from _components(token)


def _components(name: str) -> Iterator[Term]:
    """The names in a qualified one such as `os.path.is_dir`, or the words in a plain one."""
    components = re.findall(r"\w+", name)
    if components == [name]:
        yield from (Term(word, "word", 0.4, part_of=name) for word in words_of(name))
        return
    for place, component in enumerate(components, 1):
        is_last = place == len(components)
        kind: Literal["word", "literal"] = "literal" if "_" in component else "word"
        if len(component) > 1:
            is_name = is_last or kind == "literal"
            yield Term(component, kind, 0.9 if is_name else 0.5, is_name, part_of=name)
