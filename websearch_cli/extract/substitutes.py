"""Knowing by its words alone what a site sends in place of a page. Imports no parser."""

import re

from .errors import AccessWallError, NeedsBrowserError

_LONGEST_SHELL = 200
_LONGEST_ROBOT_CHECK = 500
_NEEDS_SCRIPT = (
    r"(?i)\b(?:enable|requires?|needs?|turn on|without|activ\w+|habilit\w+|abilit\w+)\b.{0,20}"
    r"(?:javascript|\bjs\b)|javascript.{0,20}(?:aktivier|erforderlich|requis|有効|启用)"
    r"|javascript (?:is (?:required|disabled|not|needed|turned)|to|must)"
    r"|^(?:\W|skip to \w+(?: content)?|loading|please wait)*+\Z"
)
_ROBOT_CHECK = (
    r"(?i)(?:verify|verifying|confirm|prove) (?:that )?you(?: are|.re) "
    r"(?:a )?(?:human|not a (?:ro)?bot)"
    r"|checking (?:if the site connection is secure|your browser before)"
)


def wall_error(wall: str) -> AccessWallError:
    message = f"The site sent {wall} in place of the page."
    return AccessWallError("blocked", message, "Try another source.")


def refuse_robot_check(text: str) -> None:
    if len(text) <= _LONGEST_ROBOT_CHECK and re.search(_ROBOT_CHECK, text):
        raise wall_error("a robot check")


def refuse_shell(text: str) -> None:
    """Raise if the text of a page with scripts is only what is shown until they have run."""
    if len(text) < _LONGEST_SHELL and re.search(_NEEDS_SCRIPT, text):
        raise NeedsBrowserError(
            "unreadable",
            "The page is empty without JavaScript.",
            "Try another source, such as the project's repository or its llms.txt.",
        )
