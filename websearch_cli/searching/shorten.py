"""Fitting a query into a provider's limits without changing what it is restricted to."""

import re
from typing import NamedTuple

from ..errors import WsearchError
from ..messages import Message, Option
from ..models.responses import Notice
from ..models.service import ProviderQuery
from ..providers.base import Provider

_TAG = r"-?\[[a-z.][a-z\d.#+-]{0,34}\]"
_TOKEN = r'-?(?:[a-z]{1,10}:)?"[^"\n]{1,120}"(?!\S)|\S+'
_EXCEPTION = (
    r"(?m)(?<![\w.])(?:[\w.]{0,80}(?:Error|Exception|Interrupt|Exit|Timeout|NotExist|NotFound)"
    r"(?::|$)|panic:)"
)
# Python's last unindented line, whatever the exception is called.
_AFTER_FRAMES = r'(?m)^ +File ".*\n(?: .*\n){0,6}(?=\S)'
_EXCEPTION_WORDS = 25
_MOST_TAGS = 5
_FRAME = r'\s+(?:File "|at |\^|~)|\s{4}'


class Fitted(NamedTuple):
    text: str
    # The text as it is sent: with site filters, for providers that take them there.
    sent: str
    notices: list[Notice]


class _Allowance:
    """The characters and words that a query may still use. Terms that match `free` use none."""

    def __init__(self, chars: int, words: int, free: str | None = None) -> None:
        self.chars, self.words, self._free = chars + 1, words, free

    def take(self, text: str) -> bool:
        """Subtract the text if it fits, and return whether it did."""
        if self._free:
            counted = (word for word in re.findall(_TOKEN, text) if not re.match(self._free, word))
            text = " ".join(counted)
        chars, words = (len(text) + 1, text.count(" ") + 1) if text else (0, 0)
        fits = chars <= self.chars and words <= self.words
        if fits:
            self.chars, self.words = self.chars - chars, self.words - words
        return fits


def _operator_pattern(provider: Provider) -> str:
    return rf"[-(]?(?:{provider.qualifiers}):(?!//)[^\s:].*"


def _allowance(provider: Provider, share: float = 1) -> _Allowance:
    free = None if provider.qualifiers_count_toward_limits else _operator_pattern(provider)
    return _Allowance(int(provider.max_chars * share), int(provider.max_words * share), free)


def fit_query(provider: Provider, query: ProviderQuery) -> Fitted:
    room = _allowance(provider)
    operators, notices = _site_operators(provider, query)
    room.take(operators)
    text = " ".join(query.text.split())
    if not room.take(text):
        text = _shorten(query.text, room, provider)
        message = f"The query was shortened to fit {provider.name}'s limits."
        notices.append(Notice("shortened", message))
    return Fitted(text, f"{text} {operators}".rstrip(), notices)


def _site_operators(provider: Provider, query: ProviderQuery) -> tuple[str, list[Notice]]:
    """Return as many site operators as fit in two thirds of the provider's limits."""
    wanted = provider.site_terms(query)
    sent = list(filter(_allowance(provider, 2 / 3).take, wanted))
    message = (
        f"Not all site filters fit in a {provider.name} query; its results were filtered here."
    )
    return " ".join(sent), [] if sent == wanted else [Notice("filter", message)]


def _exception_span(text: str) -> tuple[int, int]:
    starts = [match.end() for match in re.finditer(_AFTER_FRAMES, text)]
    starts = starts or [match.start() for match in re.finditer(_EXCEPTION, text)]
    if not starts:
        return 0, 0
    end = text.find("\n", starts[-1])
    return starts[-1], len(text) if end < 0 else end


def _shorten(text: str, room: _Allowance, provider: Provider) -> str:
    """Keep operators, then the exception line, then exclusions and phrases, then the start."""
    matches = list(re.finditer(_TOKEN, text))
    tokens = [" ".join(match[0].split()) for match in matches]
    kept: dict[int, str] = {}

    def keep_in_order(indexes: list[int]) -> None:
        for index in indexes:
            if index in kept:
                continue
            if not room.take(tokens[index]):
                # One endless word, or a script without spaces.
                if room.chars > 40 and room.take(piece := tokens[index][: room.chars - 1]):
                    kept[index] = piece
                return
            kept[index] = tokens[index]

    pattern = _operator_pattern(provider)
    is_operator = [bool(re.fullmatch(pattern, token)) for token in tokens] + [False]
    operators = [
        index
        for index, token in enumerate(tokens)
        if is_operator[index] or (token in ("OR", "AND", "NOT") and is_operator[index + 1])
    ]
    operators_fit = all(room.take(tokens[index]) for index in operators)
    if not operators_fit or room.chars < 10 or not room.words:
        message = f"The query's operators alone fill {provider.name}'s limits."
        options = Message(Option("site"), " and ", Option("exclude_site"))
        raise WsearchError("usage", message, Message("Use fewer, or move sites to ", options, "."))
    kept |= {index: tokens[index] for index in operators}
    start, end = _exception_span(text)
    frames = {
        position
        for line in re.finditer(r"[^\n]+", text)
        if end and re.match(_FRAME, line[0])
        for position in range(*line.span())
    }
    useful = [n for n, match in enumerate(matches) if match.start() not in frames]
    exception = [n for n, match in enumerate(matches) if start <= match.start() < end]
    if provider.tags_in_query:
        tags = {token: n for n, token in enumerate(tokens) if re.fullmatch(_TAG, token)}
        keep_in_order(list(tags.values())[:_MOST_TAGS])
    keep_in_order(exception[:_EXCEPTION_WORDS])
    keep_in_order([n for n in useful if re.fullmatch(r'-?".+"|-\w\S+', tokens[n])])
    keep_in_order(exception)
    keep_in_order(useful)
    return " ".join(kept[index] for index in sorted(kept))
