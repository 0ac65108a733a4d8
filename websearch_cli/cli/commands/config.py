"""`wsearch config`."""

import os
import re
import sys
from contextlib import suppress
from typing import Annotated

import typer

from ... import validate
from ...errors import WsearchError, combine
from ...models.reports import ConfigReport, SettingReport
from ...models.requests import SearchRequest, parse_request
from ...output import reports, terminal
from ...output.json import to_json
from ...searching.routing import search_order
from ...settings.file import config_path
from ...settings.loading import Settings
from ...settings.table import DEFAULT, GENERAL, SETTINGS, Setting, find_setting
from ...text import printable
from .. import options as o
from ..calls import open_call
from ..printing import fail_if

app = o.new_app()

Name = Annotated[str, typer.Argument(metavar="SETTING")]
Everything = Annotated[bool, typer.Option("--all", help="Also each provider's defaults.")]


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
    """Show each setting and where its value comes from."""
    settings = Settings().for_call({})
    entries = {name: _entry(settings, setting) for name, setting in SETTINGS.items()}
    order = [provider.name for provider in search_order(settings)]
    report = ConfigReport(path=config_path(), providers=order, settings=entries)
    if as_json:
        return terminal.write(to_json(report), utf8=True)
    names = [
        name
        for name, setting in SETTINGS.items()
        if everything or setting in GENERAL or setting.aliases or entries[name]["source"] != DEFAULT
    ]
    return terminal.write(
        printable(reports.config_view(report, names, drawn=terminal.is_terminal()))
    )


@app.command()
def get(name: Name, as_json: o.AsJson = False) -> None:
    """Print one setting's value. Keys are masked."""
    entry = _entry(Settings().for_call({}), find_setting(name))
    terminal.write(
        to_json(entry) if as_json else reports.setting_text(entry["value"]) + "\n", utf8=as_json
    )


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
    if setting.name.startswith(("budget.", "scavio.")):
        # The file may hold another mistake, which the user is about to correct.
        with suppress(WsearchError), open_call() as context:
            for notice in context.price_notices(context.settings.enabled()):
                terminal.tell(f"warning: {notice.message}")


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
    from ...usage.check import check as run_check

    terminal.status("Checking...")
    request = parse_request(SearchRequest, {"query": "", "timeout": timeout})
    with open_call(request, verbose=verbose) as context:
        report, failures = run_check(context)
    error = combine(failures, "Some providers failed") if failures else None
    failure = error.to_dict() if error else {}
    terminal.write(
        to_json({**report, **failure}) if as_json else reports.check_view(report), utf8=as_json
    )
    fail_if(error)


def _entry(settings: Settings, setting: Setting[object]) -> SettingReport:
    """Return a setting's value and source, with a key or a login masked."""
    value, source = settings.lookup(setting.name)
    if isinstance(value, str) and setting.is_key:
        value = "****" + (value[-4:] if len(value) >= 24 else "")
    elif isinstance(value, str) and setting.parse is validate.base_url:
        value = re.sub(r"//[^/]*@", "//****@", value)
    return {"value": value, "source": source}
