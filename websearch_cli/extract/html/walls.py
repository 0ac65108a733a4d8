"""Telling a page from what a site sends in its place."""

import re

from turbohtml import Element

from ..errors import AccessWallError, NeedsBrowserError
from .dom import words_of

_LONGEST_SHELL = 200
_LONGEST_LABEL = 60
_LONGEST_WALL = 2500
_LONGEST_ROBOT_CHECK = 500
_NEEDS_SCRIPT = (
    r"(?i)\b(?:enable|requires?|needs?|turn on|without|activ\w+|habilit\w+|abilit\w+)\b.{0,20}"
    r"(?:javascript|\bjs\b)|javascript.{0,20}(?:aktivier|erforderlich|requis|有効|启用)"
    r"|javascript (?:is (?:required|disabled|not|needed|turned)|to|must)"
    r"|^(?:\W|skip to \w+(?: content)?|loading|please wait)*+\Z"
)
_ACCEPT = (
    r"(?i)\W*(?:(?:i |yes\W+i |alle[sn]? |tout )?(?:accept\w*|agree|allow|consent|akzeptieren|"
    r"zustimmen|einverstanden|acept\w+|accett\w+|aceit\w+|j.accepte)\b.{0,25})"
)
_CONSENT = r"(?i)cookie|consent|partner|privacy|personali[sz]|datenschutz|einwillig|données|datos"
_SPEAKER = r"(?i)\b(?:we|our|wir|nous|nos|usamos|utilizamos|utilizziamo|this \w*site)\b"
_WALL_WORDS = r"accept|agree|reject|continue|fortfahren|\b(?:ads?|advertis\w+|data|personal)\b"
_TEXT_BLOCKS = ":is(p, li, td, dd, div):not(:has(p, li, td, dd, div))"
_ROBOT_CHECK = (
    r"(?i)(?:verify|verifying|confirm|prove) (?:that )?you(?: are|.re) "
    r"(?:a )?(?:human|not a (?:ro)?bot)"
    r"|checking (?:if the site connection is secure|your browser before)"
)


def refuse_wall(body: Element) -> None:
    """Raise if the visible page is only a consent form or a robot check."""
    if body.select_one("pre, code, article"):
        return
    text = " ".join(body.text.split(maxsplit=_LONGEST_WALL // 2))
    if len(text) > _LONGEST_WALL:
        return
    if len(text) <= _LONGEST_ROBOT_CHECK and re.search(_ROBOT_CHECK, text):
        wall = "a robot check"
    elif _is_consent_wall(body):
        wall = "a cookie consent form"
    else:
        return
    raise AccessWallError(
        "blocked", f"The site sent {wall} in place of the page.", "Try another source."
    )


def _is_consent_wall(body: Element) -> bool:
    buttons = body.select("button, input[type=submit], [role=button]")
    accept = [b for b in buttons if re.fullmatch(_ACCEPT, words_of(b) or b.attr("value") or "")]
    if not accept or not re.search(_CONSENT, body.text) or not re.search(_SPEAKER, body.text):
        return False
    # A banner has a page beside it, and so has sentences on some other subject.
    texts = [words_of(e) for e in body.select(_TEXT_BLOCKS) if not e.closest("nav, footer")]
    sentences = [text for text in texts if len(text) > _LONGEST_LABEL or text.endswith(".")]
    titles = [words_of(title) for title in body.select("h1")]
    return all(re.search(f"{_CONSENT}|{_WALL_WORDS}", text) for text in sentences + titles)


def refuse_shell(text: str) -> None:
    """Raise if the text of a page with scripts is only what is shown until they have run."""
    if len(text) < _LONGEST_SHELL and re.search(_NEEDS_SCRIPT, text):
        raise NeedsBrowserError(
            "unreadable",
            "The page is empty without JavaScript.",
            "Try another source, such as the project's repository or its llms.txt.",
        )
