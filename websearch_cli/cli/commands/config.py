"""`wsearch config`."""

import os
import sys
from typing import Annotated

import typer

from ... import reports
from ...errors import WsearchError, combine
from ...output import terminal
from ...output.json import to_json
from ...output.reports import check_view, config_view, setting_text
from ...settings.file import config_path
from ...settings.table import find_setting
from ...text import printable
from .. import options as o
from ..printing import fail_if

app = o.new_app()

Name = Annotated[str, typer.Argument(metavar="SETTING")]
Everything = Annotated[bool, typer.Option("--all", help="Every default, each provider's too.")]


@app.callback(invoke_without_command=True)
def config(
    context: typer.Context, everything: Everything = False, as_json: o.AsJson = False
) -> None:
    """Show, change and check settings and keys.

    \b
    Examples:
      wsearch config set brave.api_key        (asks for the key, hidden)
      wsearch config set providers brave,searxng
      wsearch config set budget.daily 0.50
      wsearch config check
    """
    if context.invoked_subcommand is None:
        show(everything, as_json)


@app.command()
def show(everything: Everything = False, as_json: o.AsJson = False) -> None:
    """Show what you have set and where, then the defaults."""
    report = reports.configuration()
    if as_json:
        return terminal.write(to_json(report), utf8=True)
    for notice in report["warnings"]:
        terminal.tell(f"warning: {notice['message']}")
    view = config_view(report, everything=everything, drawn=terminal.is_terminal())
    return terminal.write(printable(view))


@app.command()
def get(name: Name, as_json: o.AsJson = False) -> None:
    """Print one setting's value. Keys are masked."""
    entry = reports.configuration()["settings"][find_setting(name).name]
    terminal.write(to_json(entry) if as_json else setting_text(entry["value"]) + "\n", utf8=as_json)


@app.command("set")
def set_(
    name: Name,
    value: Annotated[
        str | None,
        typer.Argument(metavar="[VALUE]", help="- reads stdin; a key left out is asked for."),
    ] = None,
) -> None:
    """Check a value and save it in the config file."""
    from ...settings.edit import set_value

    setting = find_setting(name)
    if value is None and setting.is_key and sys.stdin and sys.stdin.isatty():
        value = typer.prompt(setting.name, hide_input=True, err=True)
    elif value == "-":
        value = o.read_stdin()
    if value is None:
        raise WsearchError(
            "usage",
            f"No value was given for {setting.name}.",
            "Add it after the name, or pipe it in and write -.",
        )
    set_value(setting, value)
    terminal.tell(f"Saved {setting.name} in {config_path()}.")
    for variable in filter(os.environ.get, setting.variables):
        terminal.tell(f"warning: {variable} is set, and outranks the config file.")


@app.command()
def unset(name: Name) -> None:
    """Remove a setting from the config file."""
    from ...settings.edit import unset_value

    unset_value(name)
    terminal.tell(f"{name} is not set in {config_path()} now.")


@app.command()
def path() -> None:
    """Print where the config file is."""
    terminal.write_bytes(os.fsencode(config_path()) + b"\n")


@app.command()
def check(timeout: o.Timeout = None, verbose: o.Verbose = False, as_json: o.AsJson = False) -> None:
    """Try each enabled provider with one real search."""
    terminal.status("Checking...")
    report, failures = reports.check(timeout, terminal.tell if verbose else None)
    error = combine(failures, "Some providers failed") if failures else None
    failure = error.to_dict() if error else {}
    terminal.write(to_json({**report, **failure}) if as_json else check_view(report), utf8=as_json)
    fail_if(error)
