"""Options that several commands share. Values stay text here; the settings table checks them."""

import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer

from ..errors import WsearchError
from ..settings import values
from ..settings.loading import checked
from ..text import decode_saved

SAFE_FORM = 'wsearch search [OPTIONS] -- "QUERY"'
MAX_INPUT_BYTES = 20 * 1024 * 1024


def new_app(**settings: Any) -> typer.Typer:
    """Plain help, since drawing it would load Rich and spend an agent's tokens on borders."""
    return typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
        **settings,
    )


def valued(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False)


def one_of(choices: Sequence[str], typed: str, what: str) -> str:
    return str(checked(values.choice(*choices), typed, what))


def read_input(path: str, limit: int = MAX_INPUT_BYTES) -> str:
    """A file's text, or standard input's for `-`."""
    name = "Standard input" if path == "-" else path
    try:
        if path == "-":
            data = sys.stdin.buffer.read(limit + 1) if sys.stdin else b""
        else:
            with open(path, "rb") as file:
                data = file.read(limit + 1)
        if len(data) <= limit:
            return decode_saved(data)
        size = f"{limit // 1000} KB" if limit < 10**6 else f"{limit // 2**20} MB"
        problem, hint = f"is over the limit of {size}", "Send less at a time."
    except OSError as error:
        problem, hint = f"cannot be read: {error.strerror}", "Check the path."
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        problem, hint = f"is not UTF-8 at line {line}", 'Save it as UTF-8 ("CSV UTF-8" in Excel).'
    raise WsearchError("usage", f"{name} {problem}.", hint)


Words = Annotated[
    list[str] | None,
    typer.Argument(metavar="QUERY...", help="Words are joined; - reads stdin.", show_default=False),
]
Providers = Annotated[
    list[str] | None, valued("A,B", "Ask only these, in this order.", "-p", "--provider")
]
Country = Annotated[str | None, valued("CODE", "Country, such as de.")]
Language = Annotated[str | None, valued("CODE", "Language, such as de or pt-BR.")]
Safe = Annotated[str | None, valued("off|moderate|strict", "Safe search.")]
Sanitize = Annotated[
    bool | None,
    typer.Option(
        "--sanitize/--no-sanitize",
        help="Also remove personal data, or remove nothing. By default secrets are removed.",
        show_default=False,
    ),
]
Keep = Annotated[list[str] | None, valued("TEXT", "Never remove this string. Repeatable.")]
AllowPrivate = Annotated[
    bool, typer.Option("--allow-private", help="Allow pages on private addresses.")
]
MaxTokens = Annotated[str | None, valued("N", "Print at most 4N bytes; 0 is unbounded.")]
BatchFile = Annotated[
    str | None, valued("FILE", "One query a line, or a CSV with a query column; - is stdin.")
]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Show what would be sent and its cost; send nothing.")
]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Ask afresh.")]
Timeout = Annotated[str | None, valued("SECONDS", "Deadline. Default 60.")]
Verbose = Annotated[
    bool, typer.Option("-v", "--verbose", help="Log requests and timings to stderr.")
]
Format = Annotated[str | None, valued("table|text|json|csv", "Output format.", "--format")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
