"""Finding the command that was asked for, and building that one alone."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from typing import Any

from typer.main import get_command

from ..output import terminal
from .options import search_hint

COMMANDS = ("search", "paa", "fetch", "config", "usage", "cache", "tool", "skill", "mcp")
_ROOT_OPTIONS = ("--help", "-h", "--version", "--completion")


@cache
def build(name: str) -> Any:
    return get_command(import_module(f".commands.{name}", __package__).app)


def route(arguments: list[str]) -> tuple[str, Any, list[str]]:
    """The command's name, the command, and its arguments. Any other word starts a search."""
    if not arguments or arguments[0].partition("=")[0] in _ROOT_OPTIONS:
        return "", build("root"), arguments
    if arguments[0] == "open" and are_result_numbers(arguments[1:]) and terminal.is_terminal():
        from .results import recall

        if recall():
            return "open", build("open"), arguments[1:]
    if (first := command_at(arguments)) is None:
        return "search", build("search"), arguments
    # `wsearch -v config set ...` must not become a search for those words.
    name, leading, rest = arguments[first], arguments[:first], arguments[first + 1 :]
    end = rest.index("--") if "--" in rest else len(rest)
    return name, build(name), [*rest[:end], *leading, *rest[end:]]


def usage_hint(command: str, arguments: Sequence[str]) -> str:
    """Return the hint for arguments that did not parse, which may have been meant as a query."""
    see_help = f"See `{' '.join(filter(None, ('wsearch', command, '--help')))}`."
    if "--" in arguments or len(arguments) < 2:
        return see_help
    if command in ("", "search"):
        return f"{see_help} {search_hint(arguments[1:] if arguments[0] == command else arguments)}"
    rest = arguments[arguments.index(command) + 1 :]
    subcommands = getattr(build(command), "commands", ())
    was_meant = not rest or get_close_matches(rest[0], subcommands, cutoff=0.75)
    if was_meant or any(word.startswith("-") for word in rest):
        return see_help
    return f"{see_help} {search_hint([command, *rest])}"


def are_result_numbers(words: Sequence[str]) -> bool:
    """Return True for numbers of up to three digits, as in `2 4`, `1,3` or `1-3`.

    `open 2026` is a query.
    """
    pattern = r"(?:[0-9]{1,3}(?:-[0-9]{1,3})?(?:,|$))+"
    return bool(words) and all(word[:1].isdigit() and re.fullmatch(pattern, word) for word in words)


def words_in(arguments: Sequence[str], command: str = "search") -> list[str]:
    return [arguments[index] for index in _word_places(arguments, command)]


def command_at(arguments: Sequence[str]) -> int | None:
    first = next(_word_places(arguments, "search"), None)
    return first if first is not None and arguments[first] in COMMANDS else None


def _word_places(arguments: Sequence[str], command: str) -> Iterator[int]:
    """Where the words stand, before any `--`, that are neither options nor their values."""
    index = 0
    while index < len(arguments) and arguments[index] != "--":
        if not arguments[index].startswith("-") or arguments[index] == "-":
            yield index
        else:
            options = (p for p in build(command).params if arguments[index] in p.opts)
            index += any(not option.is_flag for option in options)
        index += 1
