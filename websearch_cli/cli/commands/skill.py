"""`wsearch skill`."""

from typing import Annotated

import typer

from ...errors import WsearchError
from ...output import terminal
from ...tools import skill
from .. import options as o

app = o.new_app(help="The skill that teaches coding agents to use wsearch.")


@app.command()
def show() -> None:
    """Print SKILL.md."""
    terminal.write(skill.skill_text(), utf8=True)


@app.command()
def install(
    project: Annotated[
        bool, typer.Option("--project", help="Install in this folder, not in your home.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Overwrite an edited copy.")] = False,
) -> None:
    """Install it in .agents/skills and .claude/skills."""
    edited = []
    for target in skill.targets(project=project):
        if skill.install(target, force=force):
            terminal.write(f"Installed {target}\n")
        else:
            edited.append(str(target))
    if edited:
        raise WsearchError(
            "usage", f"Kept the edited {' and '.join(edited)}.", "To overwrite it, add --force."
        )
