"""Finding the paths that a wrong one may have meant."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import chain
from typing import NamedTuple
from urllib.parse import unquote

from ...document import fold, rarity, stem, words_of

# What a word is worth if it is found in another part of the path, or in the title.
_ELSEWHERE = 0.7
# The share of the wrong name that a path must account for, and of the best path's score.
_LEAST_OF_NAME = 0.3
_LEAST_OF_BEST = 0.33
_LEAST_SCORE = 0.2
_OTHER_VERSION = 0.7
# Added to the number of paths, so that a word that most of a few paths hold still counts.
_SMALL_SITE = 1000
_TYPO_LIKENESS = 0.8
_MOST_WORDS = 12
_VERSION = r"(?<![^/])(?:v?\d{1,2}(?:\.[\dx]+)*|latest|stable)(?=[/-])"
# The page that stands for its folder.
_FOLDER_PAGE = r"(?i)(?<=\w)/(?:index|readme|overview|intro|introduction)$"


class _Words(NamedTuple):
    name: tuple[str, ...]
    folders: tuple[str, ...]

    @property
    def in_folder(self) -> float:
        """What a folder's word is worth. All together count no more than one word of the name."""
        return 1 / max(len(self.folders), 2)


def closest_paths(
    wanted: str, paths: Sequence[str], limit: int = 5, titles: Sequence[str] = ()
) -> list[str]:
    """Return the paths most like the wanted one, best first, or none if none is like it."""
    comparison, title_of = _Comparison(wanted, paths), dict(zip(paths, titles, strict=False))
    scores = {path: comparison.score(path, title_of.get(path, "")) for path in paths}
    least = max(_LEAST_SCORE, _LEAST_OF_BEST * max(scores.values(), default=0.0))
    good = (path for path in paths if scores[path] >= least)
    # Of a page's copies for several versions, the best stands for all.
    distinct: dict[_Words, str] = {}
    for path in sorted(good, key=lambda path: (-scores[path], len(path), path)):
        distinct.setdefault(_words(path), path)
    return list(distinct.values())[:limit]


class _Comparison:
    """Guesses drop or add a folder and reorder or misspell words, so their order is ignored."""

    def __init__(self, wanted: str, paths: Sequence[str]) -> None:
        self._wanted, self._versions = _words(wanted), set(re.findall(_VERSION, wanted))
        self._holding, self._count = Counter(words_of(fold(" ".join(paths)))), len(paths)
        self._likeness = cache(_likeness)
        ends = {end for word in self._wanted.name for end in (word[:3], word[-3:])}
        self._ends = re.compile("|".join(map(re.escape, ends)))

    def score(self, path: str, title: str) -> float:
        """Return how much of each path the other accounts for, from 0 to 1."""
        if not self._wanted.name or not self._ends.search(fold(f"{unquote(path)} {title}")):
            return 0.0
        wanted, other = self._wanted, _words(path)
        if "".join(other.name) == "".join(wanted.name):  # HashMap, hashmap and hash-map
            other = other._replace(name=wanted.name)
        elsewhere = other.folders + _split(title)
        of_name = self._covered(wanted.name, other.name, elsewhere)
        if not other.name or of_name < _LEAST_OF_NAME * self._weight(wanted.name):
            return 0.0
        recall = of_name + wanted.in_folder * self._covered(
            wanted.folders, other.folders, other.name
        )
        precision = self._covered(other.name, wanted.name, wanted.folders)
        precision += other.in_folder * self._covered(other.folders, wanted.folders, wanted.name)
        score = recall / self._whole(wanted) * (1 + precision / self._whole(other)) / 2
        versions = set(re.findall(_VERSION, path))
        return score * _OTHER_VERSION if versions - self._versions else score

    def _covered(self, words: Sequence[str], same: Sequence[str], other: Sequence[str]) -> float:
        """Return the weight of the words that the same part of a path has, or its other part."""
        total = 0.0
        for word in words:
            in_same = (self._likeness(word, each) for each in same)
            in_other = (_ELSEWHERE * self._likeness(word, each) for each in other)
            total += self._weight([word]) * max(chain(in_same, in_other), default=0.0)
        return total

    def _whole(self, words: _Words) -> float:
        return self._weight(words.name) + words.in_folder * self._weight(words.folders)

    def _weight(self, words: Sequence[str]) -> float:
        counts = (min(self._holding[word] or 1, self._count) for word in words)
        return sum(rarity(count, self._count + _SMALL_SITE) for count in counts)


def _words(path: str) -> _Words:
    path = re.sub(r"(?i)\.(?:s?html?|php|aspx?|mdx?|rst|txt)$", "", unquote(path).rstrip("/"))
    folders, _, name = re.sub(_FOLDER_PAGE, "", path).rpartition("/")
    return _Words(_split(name), _split(re.sub(_VERSION, "", folders + "/")))


def _split(text: str) -> tuple[str, ...]:
    words = words_of(fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)))
    return tuple(dict.fromkeys(word[:40] for word in words))[:_MOST_WORDS]


def _likeness(one: str, other: str) -> float:
    """Return 1 for the same word, less for another form, a shortening or a typo, and else 0."""
    if one == other:
        return 1.0
    shorter, longer = sorted((one, other), key=len)
    if len(shorter) < 3 or not shorter.isalpha():
        return 0.0
    if one[:2] == other[:2] and stem(one) == stem(other):
        return 0.9
    if longer.startswith(shorter) and len(shorter) > 3:
        return 0.7
    matcher = SequenceMatcher(None, one, other)
    is_typo = len(longer) > 4 and matcher.real_quick_ratio() >= _TYPO_LIKENESS
    return 0.7 if is_typo and matcher.ratio() >= _TYPO_LIKENESS else 0.0
