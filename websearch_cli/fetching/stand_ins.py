"""Deciding whether a reply is the page, or a stand-in that the site sent in its place.

Each kind of stand-in has signs: its title, its words, its markup, and a redirect to its address.
Code counts against them. The more signs are left, the more text it may have and still be refused.
"""

import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import parse_qs

from ..errors import WsearchError
from ..text import clip
from .errors import MissingPageError, NeedsBrowserError, RefusedError, SignInError
from .evidence import Evidence

# Amounts of text, in characters. A nearly empty page is no more than a frame, a form or a shell.
_ONE_SENTENCE, _NEARLY_EMPTY, _SHORT_TEXT = 60, 200, 500
_MOST_TEXT = 2500
# Where a redirect led, a form may have long terms or adverts beside it.
_MOST_TEXT_AFTER_REDIRECT = 10_000
_NEEDS_SCRIPT = (
    r"(?i)\b(?:enable|requires?|needs?|turn on|without|activ\w+|habilit\w+|abilit\w+)\b.{0,20}"
    r"(?:javascript|\bjs\b)|javascript.{0,20}(?:aktivier|erforderlich|requis|有効|启用)"
    r"|javascript (?:is (?:required|disabled|not|needed|turned)|to|must)"
    r"|^(?:\W|skip to \w+(?: content)?|loading|please wait)*+\Z"
)
# The element that an app's scripts are to fill.
_EMPTY_APP = (
    rb"<div id=[\"']?(?:root|app|__next|__nuxt|___gatsby|swagger-ui|redoc)[\"']?>\s*</div>"
    rb"|<(app-root|redoc)\b[^<>]{0,300}>\s*</\1>"
)
# What the challenge pages of Cloudflare, DataDome, PerimeterX, Imperva, Anubis and AWS hold.
_CHALLENGE_MARKS = (
    rb"window\._cf_chl_opt|captcha-delivery\.com/captcha|id=\"px-captcha\""
    rb"|Incapsula incident ID|id=\"anubis_challenge\"|window\.gokuProps"
)
# Ordinary pages load these too. The first is Fastly's.
_CAPTCHA_SCRIPTS = rb"/_fs-ch-|[hHe]-?[cC]aptcha|challenges\.cloudflare\.com"
_SECTION = r"docs?|documentation|manual|guides?|reference|api|learn|help|support|kb|blog|news"
# What a query may hold that does not name a page.
_REMARKS = r"utm_\w+|ref\w*|from|source|redirect\w*|lang|hl|err\w*|aspxerrorpath|404|notfound"
_MAJOR_VERSION = r"[0-9]{1,2}"
_RETURN_TO = r"(?i)(?:^|&)(?:next|continue|return\w*|redirect(?:_?(?:to|ur[il]))?|callback\w*)="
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
    # The most text that it has if it shows one sign, two, and three.
    most_text: tuple[int, int, int]
    error_type: type[WsearchError]
    hint: str = "Try another source."
    # How many signs the markup counts for.
    markup: Callable[[Evidence], int] = lambda _: 0
    # An error status says the same, and more.
    has_status: bool = False

    @property
    def own_path(self) -> str:
        return rf"(?<![a-z0-9])(?:{self.path})(?![a-z0-9])"

    def error(self, detail: str = "") -> WsearchError:
        code = "rejected" if self.error_type is MissingPageError else "blocked"
        what = f"{self.name} ({detail})" if detail else self.name
        return self.error_type(code, f"The site sent {what} in place of the page.", self.hint)


def _challenge_signs(reply: Evidence) -> int:
    if reply.source_has(_CHALLENGE_MARKS) and b"<code" not in reply.page.body:
        return 3
    says_so = reply.has_title(ROBOT_CHECK.title) or reply.has_words(ROBOT_CHECK.words)
    return 2 if says_so and reply.source_has(_CAPTCHA_SCRIPTS) else 0


def _form_signs(reply: Evidence) -> int:
    if reply.source_has(rb"<input[^<>]{0,80}name=[\"']?SAMLRequest"):
        return 2
    has_field = reply.source_has(rb"(?i)type\s*=\s*[\"']?password")
    if not has_field or not reply.markup.asks_for_password:
        return 0
    # Beside more text, it may be a login box that the site has on every page.
    if reply.leads_elsewhere:
        return 2 if len(reply.markup.prose) < 2 * _SHORT_TEXT else 1
    return 2 if len(reply.markup.prose) < _ONE_SENTENCE and reply.size < _SHORT_TEXT else 1


def _consent_signs(reply: Evidence) -> int:
    # Only a page of which nothing else was kept is worth a closer look.
    if reply.size > _NEARLY_EMPTY and not re.search(r"(?i)cookie|consent|privacy", reply.text):
        return 0
    if (share := reply.markup.consent_share) == 1:
        return 3
    return 1 if share >= 0.5 and reply.has_moved else 0


ROBOT_CHECK = StandIn(
    "a robot check",
    r"client challenge|just a moment|one moment,? please|attention required|request rejected"
    r"|(?:\w+ )?(?:security|robot|bot|human|browser) (?:check|checkpoint|verification)"
    r"|pardon our interruption|ddos-guard|captcha",
    r"(?:verify|verifying|confirm|prove|mak\w+ sure) (?:that )?you(?: are|.re) "
    r"(?:a )?(?:human|not a (?:ro)?bot)|are you (?:not )?a (?:ro)?bot"
    r"|think (?:that )?you \w+ a (?:ro)?bot"
    r"|detected unusual traffic|press (?:&|and) hold to confirm|complete the security check"
    r"|(?:checking|verifying) (?:if the site connection is secure|your (?:browser|connection))"
    r"|part of this site couldn.t load|the requested url was rejected",
    r"(?:re|h|show)?captchas?|challenges?",
    (_SHORT_TEXT, 1000, _MOST_TEXT),
    NeedsBrowserError,
    markup=_challenge_signs,
)
SIGN_IN = StandIn(
    "a sign-in form",
    rf"(?:please )?{_LOGIN}(?: (?:to|with|required|page)\b.*)?|\w+ login|single sign-on"
    r"|(?:authentication|password) required|password[- ]protected|anmeld\w+|connexion|se connecter"
    r"|iniciar sesión|ログイン|登录",
    rf"(?:{_SENTENCE_START}|please |must |need to |or ){_LOGIN}"
    r" to (?:continue|view|see|read|access|your account)|forgot(?:ten)? (?:your )?password"
    r"|you (?:must|need to|have to) (?:be )?(?:log|sign)(?:ged|ed)? in|is password[- ]protected"
    r"|continue with (?:google|github|microsoft|sso)",
    rf"{_LOGIN}|sso|saml2?|authorize|sign[-_]?up|register|password",
    (_ONE_SENTENCE, 1000, _MOST_TEXT),
    SignInError,
    "It needs a login, which wsearch does not have. Try another source.",
    _form_signs,
)
NOT_FOUND = StandIn(
    'a "not found" page',
    r"(?:(?:(?:wh)?o+ps|uh.oh|sorry|error|http|404|410)\W*)*"
    r"(?:404(?: error| page)?|nothing found(?: for .*)?"
    r"|(?:(?:this|that|the) )?(?:(?:page|file|document|article|content) )?"
    r"(?:(?:was )?not found|(?:could ?n.?t|can.?t|cannot|could not) be found"
    r"|does ?n.?t exist|does not exist|no longer exists|is (?:gone|missing))"
    r"(?: \W?404\W?)?|(?:diese? )?seite (?:(?:wurde )?nicht gefunden|(?:existiert|gibt es) nicht)"
    r"|page (?:introuvable|non trouvée)|(?:cette|esta) (?:page n.existe pas|página n\w+ existe)"
    r"|página (?:no|não) encontrada|pagina (?:non trovata|niet gevonden)"
    r"|страница не найдена|ページが見つかりません|页面(?:不存在|未找到))",
    _SENTENCE_START + r"(?:(?:the|this|that) (?:requested )?"
    r"(?:page|url|article|(?<=requested )file|file(?= you))"
    r"(?: (?:that )?you.{0,30}?)? (?:does ?n.?t exist|no longer exists|was not found"
    r"|(?:could ?n.?t|can.?t|cannot) be found|is(?:n.t| not| no longer) available)"
    r"|we (?:could ?n.?t|can.?t|cannot) (?:seem to )?find (?:the page|th\w+ page|what you))",
    r"(?:error|http)?404|not[-_]?found",
    (1000, _MOST_TEXT, _MOST_TEXT),
    MissingPageError,
    "Check the URL, or search for the page.",
    has_status=True,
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
        (-1, 1000, _MOST_TEXT),
        RefusedError,
        markup=_consent_signs,
    ),
    StandIn(
        "a waiting room",
        r"(?:virtual )?waiting room(?: powered by .*)?|queue-it|you are (?:now )?in line",
        r"you(?: are|.re) (?:now )?in (?:line|(?:the|a) (?:virtual )?(?:queue|waiting room))"
        r"|your (?:estimated wait(?:ing)? time|(?:place|position|number) in (?:line|the queue))"
        r"(?: is)?\W*(?:[0-9]|less|more|about|$)",
        r"waiting[-_]?rooms?|queue-it",
        (_SHORT_TEXT, 1000, _MOST_TEXT),
        WsearchError,
        "Try again later.",
    ),
    StandIn(
        "a refusal",
        r"access (?:is )?denied|(?:403 )?forbidden|(?:sorry, )?you have been blocked",
        r"you (?:don.t|do not) have (?:permission|access) to (?:access|view|this)|reference #\w+\.",
        r"(?:access[-_]?)?denied|forbidden|403",
        (_ONE_SENTENCE, _SHORT_TEXT, _SHORT_TEXT),
        NeedsBrowserError,
        has_status=True,
    ),
    StandIn(
        "a maintenance notice",
        r"(?:(?:web)?site|down for|under) maintenance|(?:service|temporarily) unavailable",
        r"we(?:.ll| will) be (?:right back|back (?:\w+ )?(?:soon|shortly))"
        r"|(?:is|are|.re) (?:\w+ly )?(?:down for|under(?:going)?|performing) (?:\w+ )?maintenance",
        r"maintenance|503",
        (_NEARLY_EMPTY, _SHORT_TEXT, _SHORT_TEXT),
        WsearchError,
        "Try again later.",
        has_status=True,
    ),
    # Any other gate, in any language, is known by its redirect alone.
    StandIn(
        "a form that visitors must pass first",
        title="(?!)",
        words="(?!)",
        path="(?!)",
        most_text=(-1, 1000, 1000),
        error_type=RefusedError,
        markup=lambda reply: bool(re.search(_RETURN_TO, reply.final.query)),
    ),
)


def compile_patterns() -> None:
    """Fill `re`'s cache during a download. It takes as long as converting a small page."""
    for kind in _KINDS:
        for pattern in (kind.title, kind.words, kind.own_path):
            re.compile(pattern)


def refuse_stand_in(reply: Evidence, status: int = 200) -> None:
    """Raise an error that names the stand-in, if the reply is one."""
    if not reply.is_web_page:
        return
    redirect = "at " + clip(reply.final._replace(query="", fragment="").geturl(), 200)
    detail = f"HTTP {status}" if status != 200 else redirect if reply.has_moved else ""
    most = _MOST_TEXT_AFTER_REDIRECT if reply.leads_elsewhere else _MOST_TEXT
    if not reply.has_posts and reply.size <= most:
        signs = {kind: _signs(kind, reply, status) - reply.code_signs for kind in _KINDS}
        for kind in sorted(_KINDS, key=lambda kind: -signs[kind]):
            count = signs[kind]
            if count > 3 or (count > 0 and reply.size <= kind.most_text[count - 1]):
                raise kind.error(detail)
    if status == 200 and _is_front_page(reply):
        raise NOT_FOUND._replace(name="a front page").error(redirect)


def _signs(kind: StandIn, reply: Evidence, status: int) -> int:
    # A 404 says more than any kind.
    if status != 200 and (kind.has_status or status in (404, 410)):
        return 0
    markup = kind.markup(reply)
    is_proven = kind is ROBOT_CHECK and markup
    if status == 200 and not is_proven and _was_asked_for(kind, reply):
        return 0
    has_title = reply.has_title(kind.title) or bool(re.match(kind.words, reply.titles[0]))
    has_words = reply.has_words(kind.words)
    final = f"{reply.final.hostname}{reply.final.path}".lower()
    leads_to_it = reply.leads_elsewhere and bool(re.search(kind.own_path, final))
    signs = markup + has_title + has_words + leads_to_it
    if reply.has_return_address:
        return signs + bool(signs)
    # With nothing to fill in or press, a longer text is about signing in.
    is_only_text = kind is SIGN_IN and not leads_to_it and reply.size > _NEARLY_EMPTY
    if signs and is_only_text and not reply.source_has(rb"(?i)<(?:input|button|form)\b"):
        return 0
    # Its name alone says little, as a page may be about such things.
    is_only_named = signs == 1 and (leads_to_it or (has_title and not _names_no_topic(kind, reply)))
    return 0 if is_only_named and reply.size > _ONE_SENTENCE else signs


def _names_no_topic(kind: StandIn, reply: Evidence) -> bool:
    """True for "Page not found". Programs say "File not found" too, so manuals explain it."""
    return kind is NOT_FOUND and not reply.has_title("(?:file|document) not found")


def _was_asked_for(kind: StandIn, reply: Evidence) -> bool:
    asked = "/".join(reply.asked_path)
    if kind is SIGN_IN and reply.has_moved:
        # /login may lead to another form, but /docs/login is a page that the form stands in for.
        return bool(re.fullmatch(rf"(?:(?:{_ACCOUNT})/)*(?:{kind.path})", asked))
    # A site's front page may well be its sign-in form.
    return (kind is SIGN_IN and not asked) or bool(re.search(kind.own_path, asked))


def _is_front_page(reply: Evidence) -> bool:
    """Return True if a redirect led up to the start of the site, or of one of its sections."""
    asked, final = reply.asked_path, reply.final_path
    if len(final) >= len(asked) or re.fullmatch(_SECTION, asked[-1]):
        return False
    # A query or a fragment may name the page.
    query = parse_qs(reply.final.query)
    if reply.final.fragment or not all(re.fullmatch(_REMARKS, name) for name in query):
        return False
    old, new = ((url.hostname or "").removeprefix("www.") for url in (reply.asked, reply.final))
    is_short_link = len(asked) == 1 and not old.endswith(new)
    became_a_site = old != new and asked[-1] in new
    # A bare number is a version only if the old address had one too. Otherwise it is a page's id.
    is_versioned = any(re.fullmatch(_MAJOR_VERSION, name) for name in asked[:-1])
    start = f"{_SECTION}|{_MAJOR_VERSION}" if is_versioned else _SECTION
    return not (is_short_link or became_a_site) and all(re.fullmatch(start, n) for n in final)


def _is_bare(reply: Evidence) -> bool:
    """Return True if the page has no more than headings, a few links and a sentence."""
    is_short = reply.size <= _NEARLY_EMPTY and len(reply.prose) <= _ONE_SENTENCE
    return is_short and not any(block.kind in ("code", "post") for block in reply.blocks)


def content_frames(reply: Evidence) -> tuple[str, ...]:
    """Return the addresses of the frames, the likeliest first, if the page has little else."""
    # Beside a sentence or two, a frame is an embed, and the document links to it.
    has_frames = _is_bare(reply) and reply.source_has(rb"(?i)<(?:i?frame|embed|object)\b")
    return reply.markup.frames if has_frames else ()


def is_shell(reply: Evidence, via: str) -> bool:
    """Return True if the text is only what a page shows until its scripts have run."""
    is_from_provider = via not in ("http", "browser", "file")
    if not is_from_provider and not reply.source_has(rb"(?i)<script"):
        return False
    if via != "browser" and _is_bare(reply) and reply.source_has(_EMPTY_APP):
        return True
    return len(reply.text) < _NEARLY_EMPTY and bool(re.search(_NEEDS_SCRIPT, reply.text))
