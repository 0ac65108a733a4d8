"""wsearch's lines in ./.env. It may be someone else's file, so it can supply only keys."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from ..providers.registry import account_name, enabling_setting, with_role
from ..validate import Invalid, api_key
from .file import read_text
from .table import SETTINGS

_ASSIGNMENT = r"(?m)^[ \t]*(?:EXPORT[ \t]+|SET[ \t]+|\$ENV:)?(\w+)[ \t]*[=:]"
_TRACKED = "git tracks the file, so it may be someone else's"


class Line(NamedTuple):
    variable: str
    # The name of its setting, or "" if it has none.
    setting: str
    # None if the line cannot be parsed.
    value: str | None
    # Why nothing in the file can be used, if so.
    distrust: str | None

    @property
    def source(self) -> str:
        return f"{self.variable} in ./.env"

    @property
    def is_own(self) -> bool:
        return self.distrust != _TRACKED

    @property
    def provider(self) -> str | None:
        """The web provider that this line would enable if it stood in the environment."""
        return {enabling_setting(name): name for name in with_role("web")}.get(self.setting)

    @property
    def problem(self) -> str | None:
        """Why the line cannot be used, or None if it holds a usable key."""
        if self.distrust:
            return self.distrust
        if not (self.provider and SETTINGS[self.setting].is_key):
            return "only web providers' keys are read from there"
        if self.value is None:
            return "it is not written NAME=VALUE, or a quote is not closed"
        try:
            api_key(self.value)
        except Invalid:
            return "its value is not a key"
        return None


def read_dotenv(named: Sequence[str]) -> list[Line]:
    """Return the lines that have a value. Variables in them are not expanded.

    A source's token, such as GITHUB_TOKEN, is taken for another program's unless it is `named`.
    """
    accounts = {*with_role("web"), *map(account_name, named)}
    settings = {
        variable: name
        for name, setting in SETTINGS.items()
        for variable in setting.variables
        if variable not in setting.aliases or name.partition(".")[0] in accounts
    }
    text = read_text(".env", errors="replace")
    assigned = set(re.findall(_ASSIGNMENT, text.upper()))
    ours = [name for name in settings if name in assigned]
    ours += sorted(name for name in assigned - set(ours) if name.startswith("WSEARCH_"))
    if not ours:
        return []
    from io import StringIO

    from dotenv.parser import parse_stream

    values = {line.key.upper(): line.value for line in parse_stream(StringIO(text)) if line.key}
    blank = {name for name, value in values.items() if (value or "").strip()[:1] in ("", "#")}
    distrust = _distrust()
    return [
        Line(name, settings.get(name, ""), values.get(name), distrust)
        for name in ours
        if name not in blank
    ]


def _distrust() -> str | None:
    from pathlib import Path

    here = Path.cwd()
    if not any(os.path.exists(folder / ".git") for folder in (here, *here.parents)):
        return None
    if (listed := _ask_git()) is None:
        return "git could not be asked whether it tracks the file"
    return _TRACKED if listed else None


def _ask_git() -> bytes | None:
    """Return what git lists for the file, or None if git cannot be run here."""
    import shutil
    import subprocess

    # Windows looks in the current folder first, where a repository could keep its own `git`.
    git = shutil.which("git")
    if not (git and os.path.isabs(git)):
        return None
    # A repository's own configuration may name a monitor program to run. With that off, it is
    # safe to read one that belongs to another user, as one that a container mounts does.
    options = ["-c", "core.fsmonitor=", "-c", "safe.directory=*"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        return subprocess.check_output(
            [git, *options, "ls-files", "--", ":(icase).env"],
            env=environment,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=5,
        )
    except (OSError, subprocess.SubprocessError):
        return None
