"""Deciding whether a reply is the page, or a stand-in that the site sent in its place.

Each kind of stand-in has signs: its title, its words, its markup, and a redirect to its address.
The more signs a reply shows, the more text it may have and still be refused.
"""

import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import parse_qs, unquote

from ..errors import WsearchError
from ..text import clip
from .errors import MissingPageError, NeedsBrowserError, RefusedError, SignInError
from .evidence import Evidence

# The most text, in characters, of a stand-in with two signs, and with more.
_MOST_WITH_TWO_SIGNS = 1000
_MOST_TEXT = 2500
_SHORT_TEXT = 500
# A page with less than this is no more than a frame, a form or a shell.
_NEARLY_EMPTY = 200
_ONE_SENTENCE = 60
_NEEDS_SCRIPT = (
    r"(?i)\b(?:enable|requires?|needs?|turn on|without|activ\w+|habilit\w+|abilit\w+)\b.{0,20}"
    r"(?:javascript|\bjs\b)|javascript.{0,20}(?:aktivier|erforderlich|requis|有効|启用)"
    r"|javascript (?:is (?:required|disabled|not|needed|turned)|to|must)"
    r"|^(?:\W|skip to \w+(?: content)?|loading|please wait)*+\Z"
)
# What the challenge pages of Cloudflare, DataDome, PerimeterX, Imperva, Anubis and AWS hold.
_CHALLENGE_MARKS = (
    rb"window\._cf_chl_opt|captcha-delivery\.com/captcha|id=\"px-captcha\""
    rb"|Incapsula incident ID|id=\"anubis_challenge\"|window\.gokuProps"
)
# Ordinary pages load these too. The first is Fastly's.
_CAPTCHA_SCRIPTS = rb"/_fs-ch-|[hHe]-?[cC]aptcha|challenges\.cloudflare\.com"
_SECTION = r"docs?|documentation|manual|guides?|reference|api|learn|help|support|kb|blog|news"
_ACCOUNT = r"users?|accounts?|auth\w*|sessions?|admin|app|my"
_SENTENCE_START = r"(?:^|[\n.!:,] ?|sorry,? (?:but )?|(?:looks like|seems) )"
_LOGIN = r"(?:log|sign)[-_ ]?(?:in|on)"


class StandIn(NamedTuple):
    """A kind of stand-in. The patterns are in lower case."""

    name: str
    # The whole of a title, or of one of its parts.
    title: str
    words: str
    # A word of its own address. A page that was asked for by such an address is read.
    path: str
    # The most text that it has if it shows one sign alone.
    most_with_one_sign: int
    error_type: type[WsearchError]
    hint: str = "Try another source."
    # How many signs the markup counts for.
    markup: Callable[[Evidence], int] = lambda _: 0

    def error(self, detail: str = "") -> WsearchError:
        code = "rejected" if self.error_type is MissingPageError else "blocked"
        what = f"{self.name} ({detail})" if detail else self.name
        return self.error_type(code, f"The site sent {what} in place of the page.", self.hint)


def _challenge_signs(reply: Evidence) -> int:
    if reply.source_has(_CHALLENGE_MARKS) and b"<code" not in reply.page.body:
        return 3
    has_title = any(re.fullmatch(ROBOT_CHECK.title, title.lower()) for title in reply.titles)
    return 1 if has_title and reply.source_has(_CAPTCHA_SCRIPTS) else 0


def _password_signs(reply: Evidence) -> int:
    if (
        not reply.source_has(rb"(?i)type\s*=\s*[\"']?password")
        or not reply.markup.asks_for_password
    ):
        return 0
    most_beside = _NEARLY_EMPTY if reply.has_moved else _ONE_SENTENCE
    is_all_there_is = len(reply.markup.prose) < most_beside and reply.size < _SHORT_TEXT
    return 2 if is_all_there_is else 1


def _consent_signs(reply: Evidence) -> int:
    # Only a page of which nothing else was kept is worth a closer look.
    if reply.size > _NEARLY_EMPTY and not re.search(r"(?i)cookie|consent|privacy", reply.text):
        return 0
    if (share := reply.markup.consent_share) == 1:
        return 3
    return 1 if share >= 0.5 and reply.has_moved else 0


ROBOT_CHECK = StandIn(
    "a robot check",
    r"client challenge|just a moment|one moment,? please|attention required|are you a (?:ro)?bot"
    r"|(?:security|robot|bot|human|browser) (?:check\w*|verification)|pardon our interruption"
    r"|(?:checking|verifying) your (?:browser|connection)|ddos-guard|captcha",
    r"(?:verify|verifying|confirm|prove|making sure) (?:that )?you(?: are|.re) "
    r"(?:a )?(?:human|not a (?:ro)?bot)|detected unusual traffic|press (?:&|and) hold to confirm"
    r"|checking (?:if the site connection is secure|your browser before)",
    r"(?:re|h)?captchas?|challenges?|bots?",
    _SHORT_TEXT,
    NeedsBrowserError,
    markup=_challenge_signs,
)
SIGN_IN = StandIn(
    "a sign-in form",
    rf"(?:please )?{_LOGIN}(?: (?:to|with|required|page)\b.*)?|\w+ login|single sign-on"
    r"|(?:authentication|password) required|password[- ]protected|anmeld\w+|connexion|se connecter"
    r"|iniciar sesión|ログイン|登录",
    rf"{_LOGIN} to (?:continue|view|see|read|access|your account)|forgot(?:ten)? (?:your )?password"
    r"|you (?:must|need to|have to) (?:be )?(?:log|sign)(?:ged|ed)? in|is password[- ]protected",
    rf"{_LOGIN}|sso|saml2?|authorize|sign[-_]?up|register|password",
    _ONE_SENTENCE,
    SignInError,
    "It needs a login, which wsearch does not have. Try another source.",
    _password_signs,
)
NOT_FOUND = StandIn(
    'a "not found" page',
    r"(?:(?:oops|sorry|error|http|404|410)\W*)*(?:404(?: error| page)?"
    r"|(?:(?:this|that|the) )?(?:(?:page|file|document|article|content) )?"
    r"(?:(?:was )?not found|(?:could ?n.?t|can.?t|cannot|could not) be found|does ?n.?t exist)"
    r"(?: \W?404\W?)?|seite nicht gefunden|page (?:introuvable|non trouvée)"
    r"|página (?:no|não) encontrada"
    r"|страница не найдена|ページが見つかりません|页面(?:不存在|未找到))",
    _SENTENCE_START + r"(?:(?:the|this|that) (?:requested )?(?:page|url|article)"
    r"(?: (?:that )?you.{0,30}?)? (?:does ?n.?t exist|no longer exists|was not found"
    r"|(?:could ?n.?t|can.?t|cannot) be found)"
    r"|we (?:could ?n.?t|can.?t|cannot) (?:seem to )?find (?:the page|th\w+ page|what you))",
    r"(?:error|http)?404|not[-_]?found",
    _MOST_WITH_TWO_SIGNS,
    MissingPageError,
    "Check the URL, or search for the page.",
)
_KINDS = (
    ROBOT_CHECK,
    SIGN_IN,
    NOT_FOUND,
    StandIn(
        "a cookie consent form",
        r"before you continue.*|(?:cookie )?consent(?: required)?|we value your privacy"
        r"|your privacy(?: choices)?|bevor sie .* weitergehen",
        r"(?s)we (?:and our partners )?use cookies.*\b(?:accept all|i agree)"
        r"|you (?:agree|consent) to .{0,80}\b(?:cookies|data)\b",
        r"(?:collect)?consent|cookies?|cookie-?wall|gdpr|privacy",
        -1,
        RefusedError,
        markup=_consent_signs,
    ),
    StandIn(
        "a waiting room",
        r"(?:virtual )?waiting room(?: powered by .*)?|queue-it|you are (?:now )?in line",
        r"you(?: are|.re) (?:now )?in (?:line|(?:the|a) (?:virtual )?(?:queue|waiting room))"
        r"|your (?:estimated wait(?:ing)? time|(?:place|position|number) in (?:line|the queue))",
        r"waiting[-_]?rooms?|queue-it",
        _SHORT_TEXT,
        WsearchError,
        "Try again later.",
    ),
)


def refuse_stand_in(reply: Evidence, status: int = 200) -> None:
    """Raise an error that names the stand-in, if the reply is one."""
    if not reply.is_web_page:
        return
    redirect = "at " + clip(reply.final._replace(query="", fragment="").geturl(), 200)
    detail = f"HTTP {status}" if status != 200 else redirect if reply.has_moved else ""
    if not reply.is_article and reply.size <= _MOST_TEXT:
        signs = {kind: _signs(kind, reply, status) for kind in _KINDS}
        for kind in sorted(_KINDS, key=lambda kind: -signs[kind]):
            limits = (-1, kind.most_with_one_sign, _MOST_WITH_TWO_SIGNS, _MOST_TEXT)
            if reply.size <= limits[min(signs[kind], 3)]:
                raise kind.error(detail)
    if status == 200 and _is_front_page(reply):
        raise NOT_FOUND._replace(name="a front page").error(redirect)


def _signs(kind: StandIn, reply: Evidence, status: int) -> int:
    # An error status says more than "not found" would, and a 404 more than any other kind.
    if status != 200 and (kind is NOT_FOUND or status in (404, 410)):
        return 0
    own_path = rf"(?<![a-z0-9])(?:{kind.path})(?![a-z0-9])"
    markup = kind.markup(reply)
    is_proven = kind is ROBOT_CHECK and markup > 1
    if status == 200 and not is_proven and _was_asked_for(kind, reply, own_path):
        return 0
    titles = [title.lower() for title in reply.titles]
    final = f"{reply.final.hostname}{reply.final.path}".lower()
    has_title = any(re.fullmatch(kind.title, t) for t in titles) or re.match(kind.words, titles[0])
    has_words = re.search(kind.words, "\n".join([*titles, reply.prose.lower()]))
    leads_to_it = reply.has_moved and re.search(own_path, final)
    signs = markup + sum(map(bool, (has_title, has_words, leads_to_it)))
    # A gate is told where to send the visitor afterwards.
    if (
        signs
        and reply.has_moved
        and reply.asked_path
        and reply.asked.path in unquote(reply.final.query)
    ):
        signs += 1
    # An address alone says nothing: a page may have moved to one about such things.
    return 0 if signs == 1 and leads_to_it and reply.size > _ONE_SENTENCE else signs


def _was_asked_for(kind: StandIn, reply: Evidence, own_path: str) -> bool:
    if kind is not SIGN_IN:
        return bool(re.search(own_path, "/".join(reply.asked_path)))
    if not reply.has_moved:  # A site's front page may well be its sign-in form.
        return not reply.asked_path or bool(re.search(own_path, "/".join(reply.asked_path)))
    # /login may lead to another form, but /docs/login is a page that the form stands in for.
    return bool(re.fullmatch(rf"(?:(?:{_ACCOUNT})/)*(?:{kind.path})", "/".join(reply.asked_path)))


def _is_front_page(reply: Evidence) -> bool:
    """Return True if a redirect led up to the start of the site, or of one of its sections."""
    asked, final = reply.asked_path, reply.final_path
    if len(final) >= len(asked) or asked[: len(final)] != final:
        return False
    # A query or a fragment may name the page, unless it only tells where the visitor came from.
    notes = r"utm_\w+|ref\w*|from|source|redirect\w*|lang|hl|err\w*|aspxerrorpath|404|notfound"
    if reply.final.fragment or not all(re.fullmatch(notes, k) for k in parse_qs(reply.final.query)):
        return False
    hosts = [(url.hostname or "").removeprefix("www.") for url in (reply.asked, reply.final)]
    # A short link, or a folder that became a site of its own.
    if hosts[0] != hosts[1] and (len(asked) == 1 or asked[-1] in hosts[1]):
        return False
    return all(re.fullmatch(_SECTION, name) for name in final)


def content_frames(reply: Evidence) -> tuple[str, ...]:
    """Return the addresses of the frames, the likeliest first, if the page has little else."""
    # Beside a sentence or two, a frame is an embed, and the document links to it.
    is_bare = reply.size <= _NEARLY_EMPTY and len(reply.prose) <= _ONE_SENTENCE
    if is_bare and not reply.is_article and reply.source_has(rb"(?i)<i?frame\b"):
        return reply.markup.frames
    return ()


def is_shell(reply: Evidence, *, from_provider: bool) -> bool:
    """Return True if the text is only what a page shows until its scripts have run."""
    may_have_scripts = reply.source_has(rb"(?i)<script") or from_provider
    is_short = len(reply.text) < _NEARLY_EMPTY
    return is_short and may_have_scripts and bool(re.search(_NEEDS_SCRIPT, reply.text))
