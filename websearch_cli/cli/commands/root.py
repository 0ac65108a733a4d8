"""`wsearch --help`, `--version` and `--completion`."""

from importlib import import_module
from typing import Annotated

import typer

from ...output.terminal import write
from ...version import __version__
from ..options import SAFE_FORM, new_app, one_of
from ..printing import AlreadyShown
from ..routing import COMMANDS, build

SHELLS = ("bash", "zsh", "fish")

app = new_app()
for _name in COMMANDS:
    _command = import_module(f".{_name}", __package__).app
    if len(_command.registered_commands) > 1:
        app.add_typer(_command, name=_name)
    else:
        app.add_typer(_command)


@app.callback(invoke_without_command=True, subcommand_metavar="QUERY... | COMMAND [ARGS]...")
def root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
    completion: Annotated[
        str | None, typer.Option(metavar="|".join(SHELLS), help="Print a completion script.")
    ] = None,
) -> None:
    """Web search for people in a terminal and for agents in a shell.

    Words that are not a command are searched for; `wsearch search --help` lists the options.

    \b
    Examples:
      wsearch fastapi async
      wsearch "uv workspaces" --site docs.astral.sh --content
      wsearch --json rust lifetimes | jq -r '.results[].url'
      wsearch paa "heat pump" --depth 2
      wsearch fetch https://peps.python.org/pep-0008/ --query imports
      wsearch config set brave.api_key

    \b
    At a terminal, after a search:
      wsearch open 2     open result 2 in the browser
      wsearch fetch 2    read it here
      wsearch --next     show the following results
      wsearch -i         do all of this at a prompt
    """
    if version:
        write(f"wsearch {__version__}\n")
    elif completion:
        from ..completion import script

        write(script(one_of(SHELLS, completion, "shell"), build("root")), utf8=True)
    else:
        write(context.get_help() + "\n")
        raise AlreadyShown("usage", "No query or command was given.", f"To search: {SAFE_FORM}")
    raise typer.Exit
