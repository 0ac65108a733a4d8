"""Catch mistyped commands at a terminal, before they are paid for as searches."""

import os
import re
from collections.abc import Sequence

from ..errors import WsearchError
from ..urls import http_url
from .options import PATH, SAFE_FORM, search_hint
from .routing import COMMANDS, are_result_numbers, build, command_at, words_in

# How alike a word and a command must be: `confg` and `cahce` are, `pool` and `tool` are not.
_LIKENESS = 0.8
_MOST_RESULTS = 20


def intended(arguments: list[str]) -> list[str]:
    """Return the arguments that were meant. Raises if they may be a mistyped command."""
    if command_at(arguments) is not None:
        return arguments
    words = words_in(arguments)
    match arguments:
        case ["help" | "version" as word]:
            return [f"--{word}"]
        case ["help", command] if command in COMMANDS:
            return [command, "--help"]
    _refuse_result_numbers(words)
    if words and (is_url(words[0]) or _is_file(words[0])) and _suits_fetch(arguments):
        return ["fetch", *arguments]
    if len(words) > 1 and words[0] not in COMMANDS and (name := _near_miss(*words[:2])):
        # The rest is not quoted: after `confg set`, it is likely to be a key.
        meant = f"{name} {'URL' if is_url(words[1]) else words[1]}"
        meant += " ..." if len(words) > 2 else ""
        raise WsearchError(
            "usage",
            f"Nothing was sent: '{words[0]}' may be a slip for the command '{name}'.",
            f"For the command, use `wsearch {meant}`. To search for these words, use {SAFE_FORM}",
        )
    return arguments


def _refuse_result_numbers(words: Sequence[str]) -> None:
    """Refuse `wsearch 2` or `wsearch r 2` after a search that has such a result."""
    numbers = words[1:] if words and words[0] in ("o", "r", "read") else words
    if not are_result_numbers(numbers):
        return
    from .results import recall

    last = recall()
    # No search shows 404 results, so that is a query.
    if last and int(re.split(r"\D", numbers[0])[0]) <= max(len(last.urls), _MOST_RESULTS):
        typed = " ".join(numbers)
        raise WsearchError(
            "usage",
            f"Nothing was sent: '{' '.join(words)}' may mean a result of the last search.",
            f"Use `wsearch open {typed}` or `wsearch fetch {typed}`. {search_hint(words)}",
        )


def is_url(word: str) -> bool:
    """Return True for a whole URL. `node.js` and `https://example.org is down` are queries."""
    return len(word.split()) == 1 and http_url(word) is not None


def _is_file(word: str) -> bool:
    return bool(re.match(PATH, word)) and os.path.isfile(os.path.expanduser(word))


def _suits_fetch(arguments: Sequence[str]) -> bool:
    """Return True if there is one word, and `fetch` has each of the options."""
    known = {name for p in build("fetch").params for name in (*p.opts, *p.secondary_opts)}
    options = {word.partition("=")[0] for word in arguments if word.startswith("-")}
    return options <= known and len(words_in(arguments, "fetch")) == 1


def _near_miss(first: str, second: str) -> str | None:
    """Return the command that `first` resembles, if `second` could follow that command."""
    from difflib import get_close_matches

    candidates = [name for name in COMMANDS if len(first) <= len(name) + 1]
    for name in get_close_matches(first.lower(), candidates, 1, _LIKENESS):
        if name == "fetch" and (is_url(second) or are_result_numbers([second])):
            return name
        if second in getattr(build(name), "commands", ()):
            return name
    return None
