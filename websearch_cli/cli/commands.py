"""Finding the command that was asked for, and building that one alone."""

from functools import cache
from importlib import import_module
from typing import Any

from typer.main import get_command

COMMANDS = ("search", "paa", "fetch", "config", "usage", "cache", "tool", "skill", "mcp")
_ROOT_OPTIONS = ("--help", "-h", "--version", "--completion")


@cache
def build(name: str) -> Any:
    return get_command(import_module(f".{name}", __package__).app)


def route(arguments: list[str]) -> tuple[str, Any, list[str]]:
    """The command's name, the command, and its arguments. Any other word starts a search."""
    if not arguments or arguments[0].partition("=")[0] in _ROOT_OPTIONS:
        return "", build("root"), arguments
    first = _first_word(arguments)
    if first is None or arguments[first] not in COMMANDS:
        return "search", build("search"), arguments
    # `wsearch -v config set ...` must not become a search for those words.
    name, leading, rest = arguments[first], arguments[:first], arguments[first + 1 :]
    end = rest.index("--") if "--" in rest else len(rest)
    return name, build(name), [*rest[:end], *leading, *rest[end:]]


def _first_word(arguments: list[str]) -> int | None:
    """Where the first word stands that is neither an option nor an option's value."""
    index = 0
    while index < len(arguments) and arguments[index] != "--":
        if not arguments[index].startswith("-") or arguments[index] == "-":
            return index
        options = (p for p in build("search").params if arguments[index] in p.opts)
        index += 1 + any(not option.is_flag for option in options)
    return None
