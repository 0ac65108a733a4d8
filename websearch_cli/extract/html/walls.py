"""Telling a page from what a site sends in its place."""

import re

from turbohtml import Element

from ..substitutes import refuse_robot_check, wall_error
from .dom import words_of

_LONGEST_LABEL = 60
_LONGEST_WALL = 2500
_ACCEPT = (
    r"(?i)\W*(?:(?:i |yes\W+i |alle[sn]? |tout )?(?:accept\w*|agree|allow|consent|akzeptieren|"
    r"zustimmen|einverstanden|acept\w+|accett\w+|aceit\w+|j.accepte)\b.{0,25})"
)
_CONSENT = r"(?i)cookie|consent|partner|privacy|personali[sz]|datenschutz|einwillig|données|datos"
_SPEAKER = r"(?i)\b(?:we|our|wir|nous|nos|usamos|utilizamos|utilizziamo|this \w*site)\b"
_WALL_WORDS = r"accept|agree|reject|continue|fortfahren|\b(?:ads?|advertis\w+|data|personal)\b"
_TEXT_BLOCKS = ":is(p, li, td, dd, div):not(:has(p, li, td, dd, div))"


def refuse_wall(body: Element) -> None:
    """Raise if the visible page is only a consent form or a robot check."""
    if body.select_one("pre, code, article"):
        return
    text = " ".join(body.text.split(maxsplit=_LONGEST_WALL // 2))
    if len(text) > _LONGEST_WALL:
        return
    refuse_robot_check(text)
    if _is_consent_wall(body):
        raise wall_error("a cookie consent form")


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
