"""Options that several commands share. Values stay text here; the requests check them."""

import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer

from .. import validate
from ..errors import WsearchError
from ..privacy import MAX_QUERY_BYTES, redact
from ..text import decode_saved, safe_to_quote

SAFE_FORM = 'wsearch search [OPTIONS] -- "QUERY"'
MAX_INPUT_BYTES = 20 * 1024 * 1024
# A path says that it is one, so `example.org/a.md` is never read from the disk.
PATH = r"-$|\.{1,2}[/\\]|~/|/(?!/)|[A-Za-z]:\\"


def search_hint(words: Sequence[str]) -> str:
    """Return a hint with the command that searches for the words, ready to paste."""
    from shlex import quote

    query = " ".join(words)
    if not all(map(safe_to_quote, words)) or redact(query).kinds:
        return f"To search for these words, use {SAFE_FORM}"
    return f"To search for these words, use wsearch search -- {quote(query)}"


def new_app(**settings: Any) -> typer.Typer:
    """Return an app with plain help: drawing it would load Rich and waste an agent's tokens."""
    return typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
        **settings,
    )


def value_option(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False)


def one_of(choices: Sequence[str], typed: str, what: str) -> str:
    return validate.checked(validate.choice(*choices), typed, what)


def read_bytes(path: str, limit: int = MAX_INPUT_BYTES) -> bytes:
    """Return a file's bytes, or standard input's for `-`."""
    name = "Standard input" if path == "-" else path
    try:
        if path == "-":
            data = sys.stdin.buffer.read(limit + 1) if sys.stdin else b""
        else:
            with open(path, "rb") as file:
                data = file.read(limit + 1)
        if len(data) <= limit:
            return data
        size = f"{limit // 1000} KB" if limit < 10**6 else f"{limit // 2**20} MB"
        problem, hint = f"is over the limit of {size}", "Send less at a time."
    except OSError as error:
        problem, hint = f"cannot be read: {error.strerror}", "Check the path."
    raise WsearchError("usage", f"{name} {problem}.", hint)


def read_stdin(limit: int = MAX_INPUT_BYTES) -> str:
    try:
        return decode_saved(read_bytes("-", limit))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        message = f"Standard input is not UTF-8 at line {line}."
        raise WsearchError("usage", message, "Send it as UTF-8.") from None


def query_text(words: Sequence[str] | None) -> str:
    return read_stdin(MAX_QUERY_BYTES) if words == ["-"] else " ".join(words or ())


Words = Annotated[
    list[str] | None,
    typer.Argument(metavar="QUERY...", help="Words are joined; - reads stdin.", show_default=False),
]
Providers = Annotated[
    list[str] | None, value_option("A,B", "Ask only these, in this order.", "-p", "--provider")
]
Country = Annotated[str | None, value_option("CODE", "Country, such as de.")]
Language = Annotated[str | None, value_option("CODE", "Language, such as de or pt-BR.")]
Safe = Annotated[str | None, value_option("off|moderate|strict", "Safe search.")]
Sanitize = Annotated[
    bool | None,
    typer.Option(
        "--sanitize/--no-sanitize",
        help="Also remove personal data, or remove nothing. By default secrets are removed.",
        show_default=False,
    ),
]
Also = Annotated[
    list[str] | None,
    value_option("TEXT", "Other words that the page may use. Repeatable; never sent."),
]
Keep = Annotated[list[str] | None, value_option("TEXT", "Never remove this string. Repeatable.")]
AllowPrivate = Annotated[
    bool | None,
    typer.Option("--allow-private", help="Allow pages on private addresses.", show_default=False),
]
MaxTokens = Annotated[str | None, value_option("N", "Print at most 4N bytes; 0 is unbounded.")]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Show what would be sent and its cost; send nothing.")
]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Ask afresh.")]
Timeout = Annotated[str | None, value_option("SECONDS", "Deadline. Default 60.")]
Verbose = Annotated[
    bool, typer.Option("-v", "--verbose", help="Log requests and timings to stderr.")
]
Format = Annotated[
    str | None, value_option("table|text|json|csv|markdown", "Output format.", "--format")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Location = Annotated[str | None, value_option("PLACE", "The searcher's town or region.")]
