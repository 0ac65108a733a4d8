"""What a short page's markup shows about whether it stands in for another: forms and frames."""

import re
from typing import NamedTuple

from turbohtml import Element, Text

from ...urls import absolute_url
from ..file import File
from .clean.reveal import unify_frames
from .clean.visible import visible_part
from .dom import parse, words_of
from .metadata import base_of, title_of

_LONGEST_LABEL = 60
_AROUND_THE_PAGE = "nav, header, footer, aside, [role=banner], [role=navigation]"
_ACCEPT = (
    r"(?i)\W*(?:(?:i |yes\W+i |alle[sn]? |tout )?(?:accept\w*|agree|allow|consent|akzeptieren|"
    r"zustimmen|einverstanden|acept\w+|accett\w+|aceit\w+|j.accepte)\b.{0,25})"
)
_CONSENT = r"(?i)cookie|consent|partner|privacy|personali[sz]|datenschutz|einwillig|données|datos"
_SPEAKER = r"(?i)\b(?:we|us|our|wir|nous|nos|usamos|utilizamos|utilizziamo|this \w*site)\b"
_WALL_WORDS = r"accept|agree|reject|continue|fortfahren|\b(?:ads?|advertis\w+|data|personal)\b"
_TEXT_BLOCKS = ":is(p, li, td, dd, div):not(:has(p, li, td, dd, div))"
_UNSEEN_FRAME = (
    "noscript *, template *, [hidden], [hidden] *, [aria-hidden=true], [style*='display:none' i], "
    "[style*='display: none' i], [width='0'], [width='1'], [height='0'], [height='1']"
)
# Players, adverts and captchas: a frame of these is never the page.
_WIDGET = r"(?i)youtube|vimeo|player|/embed\b|captcha|challenges\.|doubleclick|googletag|\bads?\b"


class Markup(NamedTuple):
    title: str = ""
    # A password field, outside the site's header and menus.
    asks_for_password: bool = False
    # The visible text that is outside forms, headings, links, and the site's header and menus.
    prose: str = ""
    # With a button that accepts cookies: the share of its sentences that are about them.
    consent_share: float = 0.0
    # The frames that a reader sees, the one most likely to hold the content first.
    frames: tuple[str, ...] = ()


def read_markup(file: File) -> Markup:
    page = parse(file.body, file.charset)
    title, base = title_of(page), base_of(page, file.url)
    unify_frames(page)
    # A frameset has its menu first.
    frames = page.select("frame[src]")[::-1] or page.select("iframe:not([src=''])")
    frames.sort(key=lambda frame: not re.search(r"(?i)main|content|body", frame.attr("name") or ""))
    sources = (absolute_url(base, f.attr("src")) for f in frames if not f.matches(_UNSEEN_FRAME))
    addresses = tuple(url for url in sources if url and not re.search(_WIDGET, url))
    body = visible_part(page, file.check).body
    consent_share = _consent_share(body)
    fields = body.select("input[type=password i]")
    asks_for_password = any(not field.closest(_AROUND_THE_PAGE) for field in fields)
    for element in body.select(f"{_AROUND_THE_PAGE}, form, label, button, a, h1, h2, h3"):
        # Some frameworks put the whole page in one form.
        if element.tag != "form" or len(words_of(element)) < 5 * _LONGEST_LABEL:
            element.extract()
    return Markup(title, asks_for_password, words_of(body), consent_share, addresses)


def _consent_share(body: Element) -> float:
    buttons = body.select("a, button, input[type=submit], [role=button]")
    accept = [b for b in buttons if re.fullmatch(_ACCEPT, words_of(b) or b.attr("value") or "")]
    text = " ".join(node.data for node in body.descendants if isinstance(node, Text))
    if not accept or not re.search(_CONSENT, text) or not re.search(_SPEAKER, text):
        return 0.0
    if any(
        words_of(article) and not set(accept) & set(article.descendants)
        for article in body.select("article")
    ):
        return 0.0
    # A banner has a page beside it, and so has sentences on some other subject.
    texts = [words_of(e) for e in body.select(_TEXT_BLOCKS) if not e.closest("nav, footer")]
    sentences = [text for text in texts if len(text) > _LONGEST_LABEL or text.endswith(".")]
    sentences += [words_of(title) for title in body.select("h1")]
    others = [text for text in sentences if not re.search(f"{_CONSENT}|{_WALL_WORDS}", text)]
    return 1 - len(others) / max(len(sentences), 1)
