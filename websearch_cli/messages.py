"""Warnings, errors and hints as data, so that each caller is told of the options that it has."""

import json
from collections.abc import Callable, Container, Iterator
from itertools import groupby
from typing import Literal, NamedTuple, Self

from .text import one_line

# "tool" is a model's tool call or marker, and "mcp" the same through the MCP server.
Caller = Literal["shell", "python", "tool", "mcp"]


class Option(NamedTuple):
    """An option, by its Python name. A `value` makes it ready to paste."""

    name: str
    value: str | int | bool | None = None


class Quote(NamedTuple):
    """Text that the caller looked for in a page. It is shown in quotes, and is not redacted."""

    text: str


class Advice:
    """Parts that are left out, or replaced by `otherwise`, if the caller lacks their options."""

    def __init__(self, *parts: "Part", otherwise: str = "") -> None:
        self.parts, self.otherwise = tuple(_flatten(parts)), otherwise


Part = str | Option | Quote | Advice


class Message(str):
    """A string, worded for the shell, that keeps its parts.

    `+` and `Message(...)` keep the parts of a message in a longer one; an f-string does not.
    """

    parts: tuple[Part, ...]

    def __new__(cls, *parts: Part) -> Self:
        flat = tuple(_flatten(parts))
        message = super().__new__(cls, _render(flat, "shell", None, _unchanged))
        message.parts = flat
        return message

    def __add__(self, other: str) -> "Message":
        return Message(self, other)

    def __radd__(self, other: str) -> "Message":
        return Message(other, self)

    def removesuffix(self, suffix: str, /) -> "Message":
        *first, last = self.parts or ("",)
        return Message(*first, last.removesuffix(suffix) if isinstance(last, str) else last)

    def __getnewargs__(self) -> tuple[Part, ...]:  # type: ignore[override]
        return self.parts


def _unchanged(text: str, _is_quote: bool) -> str:
    return text


def render(
    message: str,
    caller: Caller,
    available: Container[str] | None = None,
    clean: Callable[[str, bool], str] = _unchanged,
) -> str:
    """Word a message for a caller, who has the `available` options, or all of them.

    `clean` may rewrite each piece of text, and is told whether that piece is a quote.
    """
    return _render(tuple(_flatten((message,))), caller, available, clean)


def _flatten(parts: tuple[Part, ...]) -> Iterator[Part]:
    """Open up nested messages, and join neighbouring strings."""
    opened = (p for part in parts for p in (part.parts if isinstance(part, Message) else (part,)))
    for is_text, run in groupby(opened, lambda part: isinstance(part, str)):
        neighbours = list(run)
        yield from ["".join(map(str, neighbours))] if is_text else neighbours


def _render(
    parts: tuple[Part, ...],
    caller: Caller,
    available: Container[str] | None,
    clean: Callable[[str, bool], str],
) -> str:
    def has(part: Part) -> bool:
        return not isinstance(part, Option) or available is None or part.name in available

    def words(part: Part) -> str:
        if isinstance(part, Advice):
            return "".join(map(words, part.parts)) if all(map(has, part.parts)) else part.otherwise
        if isinstance(part, Option):
            return clean(_spell(part, caller if has(part) else "shell"), True)
        return f'"{clean(part.text, True)}"' if isinstance(part, Quote) else clean(part, False)

    return one_line("".join(map(words, parts)))


def _spell(option: Option, caller: Caller) -> str:
    name, value = option
    if caller == "python":
        return f"{name}=" if value is None else f"{name}={value!r}"
    if caller != "shell":
        return f"`{name}`" if value is None else f"{name}={json.dumps(value, ensure_ascii=False)}"
    flag = name.replace("_", "-")
    if value is None or isinstance(value, bool):
        return f"--no-{flag}" if value is False else f"--{flag}"
    from shlex import quote

    # After a space, a value that starts with a dash would read as another option.
    separator = "=" if str(value).startswith("-") else " "
    return f"--{flag}{separator}{quote(str(value))}"
