"""Words as they are compared: without case and accents, and by their stems."""

import re
from functools import lru_cache

# Scripts written without spaces, where pairs of characters stand in for words.
UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# The vowel signs of Indic scripts, Hebrew and Arabic, which \w leaves out.
MARKS = r"\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_STOP_WORDS = (
    "a about am an and any are as at be been being but by can could did do does for from had has "
    "have how i if in into is it its me my of on or our should so some than that the their them "
    "then there these they this those to us was we were what when where which who whom whose why "
    "will with would you your"
)
STOP_WORDS = frozenset(_STOP_WORDS.split())
_FOLDED_AT_ONCE = 1024


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+" if text.isascii() else rf"(?:[^\W_]|[{MARKS}])+", text)


def fold(text: str) -> str:
    """Lower case without accents, with every position unchanged."""
    if text.isascii():
        return text.lower()
    if len(text) > _FOLDED_AT_ONCE:
        # Most slices of a page are ASCII, which is many times quicker and needs less memory.
        starts = range(0, len(text), _FOLDED_AT_ONCE)
        return "".join(fold(text[start : start + _FOLDED_AT_ONCE]) for start in starts)
    text = text.replace("İ", "i").lower().replace("’", "'").replace("\xa0", " ").replace("ς", "σ")
    if accented := set(re.findall("[à-ɏḁ-ỹά-ίό-ώё]", text)):
        from unicodedata import normalize

        for letter in accented:
            text = text.replace(letter, normalize("NFD", letter)[0])
    return text


@lru_cache(maxsize=10_000)
def stem(word: str) -> str:
    """The stem of a folded English word. Any other word is its own stem."""
    if not (word.isascii() and word.isalpha()):
        return word
    import snowballstemmer  # type: ignore[import-untyped,unused-ignore]

    # A stemmer has state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))
