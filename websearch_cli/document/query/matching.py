"""Scanning a document for a query's terms. Nothing is indexed: a page is searched only once."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ...models.selection import Scope
from ..index import Check, DocumentIndex
from .terms import Term
from .words import MARKS, fold, stem

# How well a hit matches its term.
EXACT = 1.0
_OTHER_CASE = 0.95
_OTHER_FORM = 0.85
_INSIDE_NAME = 0.7
# A name or lone word with few hits as typed must not be crowded out by its other forms.
_OTHER_FORM_OF_RARE = 0.2
_FEW_HITS = 3

_OPERATOR = r"<>=|&!$#@%^~+\-?:/"


class TermHits(NamedTuple):
    """Where a term is, in page order. Arrays keep a page of one repeated word small."""

    starts: "array[int]"
    ends: "array[int]"
    qualities: "array[float]"


Hit = tuple[int, int, float]


def literal_pattern(text: str) -> str:
    """A pattern for a flag, name or operator as written, but not inside a longer one."""
    if flag := re.fullmatch(r"--(no-?)?(\w.*)", text):
        # Manuals write both forms of a flag as --[no-]verify.
        prefix = r"(?:no-?|\[no-?\])" if flag[1] else r"(?:\[no-?\])?"
        return rf"--(?<![\w-]--){prefix}{re.escape(flag[2])}(?!-?\w)"
    # Markdown may put a backslash before punctuation.
    first = re.escape(text[0])
    rest = "".join(map(_maybe_escaped, re.findall(r"(?s)\\+|.", text[1:])))
    if not any(map(str.isalnum, text)):
        return rf"{first}(?<![{_OPERATOR}].){rest}(?![{_OPERATOR}])"
    if text[0] in "-+":
        return rf"{first}(?<![\w-].){rest}(?!-?\w)"
    before = r"(?<![a-zA-Z0-9_].)" if text[0].isalnum() or text[0] == "_" else ""
    after = r"(?![a-zA-Z0-9_])" if text[-1].isalnum() or text[-1] == "_" else ""
    return f"{first}{before}{rest}{after}"


def _maybe_escaped(piece: str) -> str:
    """A pattern for one character or a run of backslashes, each of which may be escaped."""
    if piece[0] == "\\":
        # As one count: an optional backslash before each would be tried in every combination.
        return rf"\\{{{len(piece)},{2 * len(piece)}}}"
    return piece if piece.isalnum() else rf"\\?{re.escape(piece)}"


class Scanner:
    """Finds terms in stretches of a document, and remembers where they are."""

    def __init__(self, doc: DocumentIndex, scopes: Sequence[Scope], check: Check) -> None:
        self.doc, self.scopes, self.check = doc, scopes, check
        self.text = doc.masked
        self.folded = fold(self.text)
        self._found: dict[tuple[str, str, bool], TermHits] = {}

    def scan(self, term: Term) -> TermHits:
        key = (term.text, term.kind, term.is_name)
        if key not in self._found:
            if term.kind == "word":
                hits = _packed(self._word(term))
            elif term.kind == "phrase":
                hits = _packed(self._phrase(term.text.split()))
            else:
                hits = _packed(self._literal(term))
            if not hits.starts or re.fullmatch(r"[A-Za-z]{2,}\d+", term.text):
                hits = _packed(sorted({*zip(*hits, strict=True), *self._respelled(term, hits)}))
            self._found[key] = hits
        return self._found[key]

    def _phrase(self, words: Sequence[str]) -> Iterator[Hit]:
        """The words in this order, with or without punctuation between them."""
        first, *rest = (re.escape(fold(word)) for word in words)
        pattern = rf"{first}(?<![^\W_]{first})" + "".join(rf"[\W_]{{0,3}}{word}" for word in rest)
        matches = self._matches(pattern + r"(?![^\W_])", self.folded)
        return ((*match.span(), EXACT) for match in matches)

    def _matches(self, pattern: str, text: str) -> Iterator[re.Match[str]]:
        found = (re.compile(pattern).finditer(text, *scope) for scope in self.scopes)
        for count, match in enumerate(chain.from_iterable(found)):
            if count % 4096 == 0:
                self.check()
            yield match

    def _forms(self, word: str) -> dict[str, "array[int]"]:
        """The words that start as this one does, with their places. A capital starts a word too."""
        if word.isascii():
            # A stem may end in a letter that its forms lack: copy gives copi, making gives make.
            prefix = stem(word)
            if prefix[-1] in "ei" and len(prefix) > 3:
                prefix = prefix[:-1]
            while not word.startswith(prefix):
                prefix = prefix[:-1]
        else:  # Other languages also inflect at the end.
            prefix = word[: max(4, len(word) - 2)]
        letters = r"[a-z0-9]" if word.isascii() else rf"(?:[^\W_]|[{MARKS}])"
        letters += "{0,100}+"
        if len(prefix) < 3:
            prefix, letters = word, r"s?(?![a-z0-9])"
        forms: dict[str, array[int]] = {}
        text, folded = self.text, self.folded
        for match in self._matches(re.escape(prefix) + letters, folded):
            start, end = match.span()
            before = text[start - 1 : start]
            # Chinese and Japanese put no space before a Latin word.
            if before.isalnum() and before < "\u0e00" and not _is_hump(text, start):
                continue
            forms.setdefault(match[0], array("q")).append(start)
            if not text[start + 1 : end].islower():
                humps = (at for at in range(start + len(prefix), end) if _is_hump(text, at))
                if hump := next(humps, 0):
                    forms.setdefault(folded[start:hump], array("q")).append(start)
        return forms

    def _word(self, term: Term) -> Iterator[Hit]:
        word, text = fold(term.text), self.text
        forms = self._forms(word)
        is_pinpointed = term.is_name and 0 < len(forms.get(word, ())) <= _FEW_HITS
        qualities = {}
        for form in forms:
            if form == word:
                qualities[form] = EXACT
            elif stem(form) == stem(word) or (not word.isascii() and len(word) > 4):
                qualities[form] = _OTHER_FORM_OF_RARE if is_pinpointed else _OTHER_FORM
        # Sorted as one number each, which takes far less memory than tuples.
        ranked = sorted(qualities, key=qualities.__getitem__, reverse=True)
        previous = -1
        codes = sorted(s * len(ranked) + n for n, f in enumerate(ranked) for s in forms[f])
        for count, code in enumerate(codes):
            if count % 4096 == 0:
                self.check()
            start, number = divmod(code, len(ranked))
            if start == previous:
                continue
            previous, end = start, start + len(ranked[number])
            quality = qualities[ranked[number]]
            if _joins(text, start - 1, -1) or _joins(text, end, 1):
                quality *= _INSIDE_NAME
            elif term.is_name and quality == EXACT and text[start:end] != term.text:
                quality = _OTHER_CASE
            yield start, end, quality

    def _literal(self, term: Term) -> Iterator[Hit]:
        if term.kind == "characters":
            pattern, text = re.escape(term.text), self.text
        elif term.text[0] in "-+":  # -c and -C are different flags.
            pattern, text = literal_pattern(term.text), self.text
        elif re.fullmatch(r"\d+(?:\.\d+)+", term.text):
            # What a release candidate changed, its release changed too.
            version = re.escape(term.text)
            pattern = rf"{version}(?<![\d.]{version})(?:(?:rc|a|b)\d+)?(?!\w|\.\d)"
            text = self.folded
        else:
            pattern, text = literal_pattern(fold(term.text)), self.folded
        for match in self._matches(pattern, text):
            start, end = match.span()
            same_case = text is self.text or self.text[start:end] == term.text
            yield start, end, EXACT if same_case else _OTHER_CASE

    def _respelled(self, term: Term, known: TermHits) -> Iterator[Hit]:
        """The same letters with other separators: utf8 for UTF-8, nomatch for NO_MATCH."""
        letters = re.sub(r"[\W_]", "", fold(term.text))
        if term.kind in ("characters", "phrase") or len(letters) < 4 or term.text[0] == "-":
            return
        pattern = rf"{letters[0]}(?<![^\W_].)" + "".join(f"[-_./ ]?{c}" for c in letters[1:])
        starts = set(known.starts)
        for match in self._matches(pattern + r"(?![^\W_])", self.folded):
            if match.start() not in starts:
                yield *match.span(), _OTHER_CASE


def _packed(hits: Iterable[Hit]) -> TermHits:
    packed = TermHits(array("q"), array("q"), array("d"))
    for start, end, quality in hits:
        packed.starts.append(start)
        packed.ends.append(end)
        packed.qualities.append(quality)
    return packed


def _is_hump(text: str, position: int) -> bool:
    """True at the M of fileMode and at the E of JSONEncoder."""
    after = text[position + 1 : position + 2]
    return text[position].isupper() and (text[position - 1].islower() or after.islower())


def _joins(text: str, position: int, step: int) -> bool:
    """True if the character here makes the word beside it part of a longer name."""
    character = text[position : position + 1]
    if character in ("_", "-"):
        return text[position + step : position + step + 1].isalnum()
    return character.isalnum() and character.isascii()
