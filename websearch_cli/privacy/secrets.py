"""Rules of the `secrets` level: tokens by their format, passwords by what names them."""

import re

from .rule import Match, Rule, after, value_of

_VENDOR_TOKENS = (
    # Cloud
    r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b",
    r"AIza[\w-]{30}|ya29\.[\w.-]{20}|GOCSPX-[\w-]{20}|1//0[\w-]{30}",
    r"do[opr]_v1_[a-f0-9]{40}|LTAI[A-Za-z0-9]{12}|dapi[a-f0-9]{32}|hv[sbr]\.[\w-]{24}",
    r"[\w~.-]{3}\dQ~[\w~.-]{31}|HRKU-[\w-]{30}|nfp_\w{30}|fo1_[\w-]{40}|sbp_\w{40}",
    r"sb_secret_[\w-]{20}|pscale_(?:tkn|pw|oauth)_[\w.-]{30}|dp\.(?:pt|st|sa|ct)\.[\w.-]{40}",
    r"gl(?:c|sa)_[\w+/=]{30}|sntry[su]_[\w+/=]{40}|NRAK-\w{27}|PMAK-[\w-]{40}|pul-[a-f0-9]{40}",
    r"tskey-[\w-]{20}|[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{60}|AGE-SECRET-KEY-1\w{50}",
    # Code hosting and packages
    r"gh[pousr]_[A-Za-z0-9]{30}|github_pat_\w{40}|gl(?:pat|dt|rt|ptt|cbt|oas|soat)-[\w.-]{20,}+",
    r"AT(?:ATT|CTT|BB)[\w=-]{28,}+|npm_[A-Za-z0-9]{30}|pypi-Ag[\w-]{30}|rubygems_[a-f0-9]{40}",
    r"dckr_(?:pat|oat)_[\w-]{20}|oy2[a-z0-9]{43}|cio[A-Za-z0-9]{32}\b|AKCp[A-Za-z0-9]{60}",
    # Chat, mail and workspaces
    r"xox[abeoprs][-.][\w.-]{15,}+|xapp-\d-[\w-]{20}|\d{8,10}:AA[\w-]{30}",
    r"[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27}|SG\.[\w-]{16,32}\.[\w-]{30}",
    r"SK[a-f0-9]{32}\b|key-[a-f0-9]{32}\b|[a-f0-9]{32}-us\d{1,2}\b|xkeysib-[\w-]{60}",
    r"lin_api_\w{30}|(?:ntn|secret)_[A-Za-z0-9]{40}|figd_[\w-]{30}|pat\w{14}\.[a-f0-9]{64}",
    # Payments
    r"[sr]k_(?:live|test|prod)_[\w-]{10}|whsec_[\w+/]{20}|shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32}",
    r"sq0(?:atp|csp)-[\w-]{22}|EAA[A-Za-z0-9_-]{57}|access_token\$production\$[\w$]{40}",
    # Models and search
    r"sk-[\w-]{20}|sk_[a-f0-9]{40}|hf_[A-Za-z0-9]{30}|gsk_\w{40}|xai-[A-Za-z0-9]{40}",
    r"r8_[A-Za-z0-9]{30}|pplx-[A-Za-z0-9]{40}|nvapi-[\w-]{40}|lsv2_\w{30}|pcsk_\w{40}",
    r"csk-\w{40}|ABSK[\w+/]{60,}+|tvly-[\w-]{20}|BSA[\w-]{24}|jina_[\w-]{40}|fc-[a-f0-9]{32}",
)
_LONG_WORD = r"\S{16}"
# A token may follow an escape (`\n`, `%3D`) or Telegram's `/bot`, but not a letter.
_TOKEN_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[23][0-9A-Fa-f])|(?<=/bot))"

_PASSWORD = r"pass(?:word|wd|phrase|code|wort)?|pwd|kennwort|contraseña|mot de passe"
_SECRET = (
    r"secret(?:[_-]?key)?(?:[_-]?base)?|token|credentials?|auth|signature|sig|key"
    r"|session[_-]?id|sessid|client-key-data"
)
_NAME_CUE = r"(?:pass|pwd|kennwort|contrase|secret|token|credent|auth|sig|key|sess).{0,60}[=:0-9]"
# A name is matched by its last word, and `_name_of` looks back for the rest.
_NAMED = rf"(?i)(?P<name>{_PASSWORD}|{_SECRET})"
_ASSIGNS = r"(?P<sign>\\?[\"']?\]?[ \t]{0,8}(?::[ \t]?str[ \t]?=|=>|:=|=(?!=)|:(?!:))[ \t]{0,8})"
_QUOTED = r"[bru]?(?P<quote>\\?[\"'`])(?P<value>(?:(?!(?P=quote))(?:\\.|.))++)(?:(?P=quote)|$|\n)"
# `&`, `;` and `,` end a value only where another field or a gap follows.
_BARE = r"(?P<value>(?:[^\s\"'`&;,\\]|\\(?![nr\"'])|[&;,](?![\w.-]{1,40}[=:]|[\s\"']|$))++)"

_NOT_A_VALUE = (
    r"(?i)none|null|nil|true|false|undefined|yes|no|str|string|text|bytes|int|bool|required"
    r"|optional|empty|hidden|masked|redacted|value|include|same-origin|omit|example|placeholder"
    r"|(?:(?:my|your|the)[ _-])?(?:(?:my|your|db|user|api|access|auth|secret)[ _-]?)?"
    r"(?:pass(?:word|wd)?|pwd|token|key)"
    r"|(?:your|insert|enter|replace)[ _-].*|.*[_-]here|[\w-]{0,12}(?:x{3,}|\*{3,}|\.{3}|…)|\W+"
    r"|\$\{.*|\$\(.*|\$(?-i:[A-Z_][A-Z0-9_]*|[a-z][A-Za-z_]*|\d)|\{\{.*|\{[\w.]*\}?|<.*>|<[a-z _-]+"
    r"|%\(\w+\)s|%[sd]|%\w+%|#\{.*|\[[a-z _]+\]"
)
_SENSITIVE_KEY = r"(?i)(?:api|access|account|private|secret|auth|app|licen[cs]e|master|shared"
_SENSITIVE_KEY += r"|encryption|signing|subscription|service|client)[ _-]?key$"


def _is_random(value: str, length: int) -> bool:
    """Long enough, and mixed in a way that words and identifiers are not."""
    has_digits = re.search(r"\d", value) and re.search(r"[A-Za-z]", value)
    case_changes = len(re.findall(r"[a-z][A-Z]", value))
    return len(value) >= length and bool(has_digits or case_changes > len(value) / 6)


def _is_placeholder(value: str) -> bool:
    return len(value) < 128 and bool(re.fullmatch(_NOT_A_VALUE, value))


def _is_real(match: Match) -> bool:
    return not _is_placeholder(value_of(match))


def _is_token(match: Match) -> bool:
    token = match[0]
    if len(token) >= 256:  # Rejecting long runs again and again would take quadratic time.
        return True
    if token.startswith(("sk-", "BSA")):  # Also the start of `sk-learn-pipeline-tutorial-2024`.
        return any(_is_random(part, 12) for part in token.split("-")) or bool(
            _is_random(token, 24)
            and re.search("[A-Z]", token[3:])
            and re.search("[a-z]", token[3:])
        )
    return not re.search(r"(?i)x{12}|your[_-]", token)


def _is_credential(match: Match) -> bool:
    """The value after `Bearer` or `Basic`, which prose follows with ordinary words."""
    value = value_of(match)
    encoded = value.endswith("=") or len(re.findall(r"[a-z][A-Z]", value)) >= 2
    return _is_real(match) and (encoded or _is_random(value, 8) or len(value) >= 24)


def _name_of(match: Match) -> str:
    lead = match.string[max(0, match.start() - 40) : match.start()]
    return re.split(r"[^\w.-]", lead)[-1] + match["name"]


def _weight(match: Match) -> str | None:
    """What a name says about its value: `password`, `secret`, `maybe`, or nothing."""
    name, word = _name_of(match), match["name"].lower()
    stands_alone = name[: -len(word)][-1:] in "_.-" or match["name"].istitle()
    if word in ("pass", "sig", "auth") and not stands_alone:
        return None  # bypass, oauth
    if re.fullmatch(_PASSWORD, word) and name not in ("PWD", "OLDPWD", "pass", "Pass", "PASS"):
        return "password"
    if word == "key" and not re.search(_SENSITIVE_KEY, name):
        public = re.search(r"(?i)public|primary|foreign|cache|sort|partition|pub", name)
        return None if public else "maybe"
    return "maybe" if word in ("sig", "signature", "auth", "pass", "pwd") else "secret"


def _is_code(value: str) -> bool:
    """A call, an index, an attribute or a path, rather than a literal."""
    return bool(
        re.match(r"[A-Za-z_][\w.]*(?:\(|\[)(?:$|\)|[A-Za-z_.]*+(?:[)\],=]|$)|\d\])", value)
        or re.fullmatch(r"[A-Za-z_]\w{0,20}(?:(?:\.|::|->)[A-Za-z_]{1,40})+\W*", value)
        or re.fullmatch(r"(?:~|\.{0,2})(?:/[a-z_.][\w.-]{0,30})+/?|https?://.*|[{\[(]+", value)
    )


def _is_quoted_secret(match: Match) -> bool:
    value, weight = match["value"], _weight(match)
    if not weight or _is_placeholder(value) or value[0] in " ,)+":
        return False
    if weight == "password":
        return not re.search(r"(?i)\b(?:required|invalid|incorrect|must|cannot|field)\b", value)
    if " " in value or (len(value) < 128 and _is_code(value)):
        return False
    if weight == "maybe":
        return _is_random(value, 20)
    return _is_random(value, 8) or len(value) >= (16 if match["name"] == "token" else 8)


def _is_bare_secret(match: Match) -> bool:
    whole, weight = match["value"], _weight(match)
    value = whole.rstrip(".:)]}") or whole
    if len(whole) >= 256:  # Rejecting long runs again and again would take quadratic time.
        return True
    if not weight or _is_placeholder(whole) or _is_placeholder(value) or _is_code(whole):
        return False
    if weight == "maybe":
        return _is_random(value, 20) and not re.search(r"[a-z]{3}[_/.-][a-z]{3}.*[a-z]{5}", value)
    assigned = match["sign"] == "=" or match["name"].isupper()
    if not re.fullmatch(r"[^\W\d]+(?:-[^\W\d]+)*", value):
        if weight == "password":
            return len(value) >= 4
        return len(value) >= 8 or (assigned and _is_random(value, 6))
    # Only letters are left: a word of prose, a variable's name, or a weak secret.
    if match["name"].isupper():
        return "=" in match["sign"] and len(value) >= 4 and not value.isupper()
    is_variable = "_" in value or re.search(r"(?:Pass(?:word)?|Token|Key|Secret)$", value)
    in_call = whole.endswith(")") or after(match, 1) == ","
    if is_variable or in_call:
        return _is_random(value, 20)
    return len(value) >= 16 or (weight == "password" and assigned and len(value) >= 4)


def _is_spoken_secret(match: Match) -> bool:
    """`password is hunter2!`, `api key 9f8e...`: no sign, so the value must look the part."""
    value = match["value"].rstrip(".")
    if _is_placeholder(value) or _is_code(value) or not (weight := _weight(match)):
        return False
    if weight == "password" and match["verb"]:
        return _is_random(value, 7) and not re.match(r"(?i)(?:base|sha|md|utf|aes|\d+-)", value)
    named = weight != "maybe" or match.string[: match.start()][-4:].lower() == "api "
    return named and any(_is_random(part, 20) for part in re.split(r"[./:(]", value))


_PEM_EDGE = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
_SCHEME = r"(?:Bearer|Basic|Token|Bot|Api-?Key|Key|Negotiate|NTLM|OAuth|SSWS)"
_WORD = r"(?P<value>[^\s\"'`]++)"

RULES = (
    Rule(
        "private_key",
        ("private key",),
        rf"(?s)-----BEGIN {_PEM_EDGE}(?:(?:(?!-----(?:BEGIN|END)).)*+-----END {_PEM_EDGE}"
        r"|(?:(?:\s|\\[nr]|[\w-]{1,20}: \S{1,80})*+[A-Za-z0-9+/=]{16,}+)++)",
    ),
    Rule("jwt", ("eyj",), rf"{_TOKEN_START}(?<![-_])eyJ[\w-]{{8,}}+(?:\.[\w-]*+){{2,4}}"),
    Rule(
        "api_key",
        _LONG_WORD,
        rf"(?a){_TOKEN_START}(?:{'|'.join(_VENDOR_TOKENS)})[\w~+-]*+=*+",
        _is_token,
    ),
    Rule(
        "api_key",
        ("hook",),
        r"(?:hooks\.slack\.com/\w{1,12}|discord(?:app)?\.com/api/webhooks"
        r"|webhook\.office\.com/webhookb2)/(?P<value>[\w/@-]{20,}+)",
    ),
    Rule(
        "password",
        ("://",),
        r"://[^\s:/@\[]{0,128}+(?:@[\w.-]{1,80}+)?(?P<glue>:)(?!\d{1,5}[/?#])"
        r"(?P<value>[^\s/\"]{1,256}(?=@[\w-]{1,63}+[.:])|[^\s\"]{1,256})@[\w\[$<{]",
        _is_real,
    ),
    Rule(
        "authorization",
        ("authorization",),
        rf"(?i)authorization\\?[\"']?\]?[ \t]?[:=,][ \t]{{0,4}}\\?[\"']?(?:{_SCHEME} {{1,4}})?+"
        r"(?P<value>[\w.~+/:|-]++=*+)",
        _is_credential,
    ),
    Rule(
        "authorization",
        ("bearer ",),
        r"(?i)\bbearer (?P<value>[\w.~+/|-]{16,}+=*+)",
        lambda match: _is_credential(match) and _is_random(value_of(match), 16),
    ),
    Rule(
        "cookie",
        ("cookie",),
        r"(?i)\bcookie[\"']?:? {1,4}[\"']?"
        r"(?P<value>[\w.-]{1,60}=[^\s;\"']++(?:; ?[\w.-]{1,60}=[^\s;\"']++)*+)",
        lambda match: len(match[0]) >= 256 or _is_random(value_of(match).partition("=")[2], 10),
    ),
    Rule(
        "password",
        ("curl",),
        rf"(?<!\S)(?:-u|--user|--proxy-user)[ =]?[\"']?[^\s:\"']{{1,128}}+(?P<glue>:){_WORD}",
        _is_real,
    ),
    Rule(
        "password",
        ("mysql", "mariadb", "sshpass", "docker login", "redis-cli"),
        r"(?:(?:mysql|mariadb)\w{0,8} .{0,120}?(?<= )-p|(?:sshpass|docker login.{0,80}?) -p ?"
        rf"|redis-cli.{{0,80}}? -a )[\"']?(?!-){_WORD}",
        lambda match: _is_real(match) and value_of(match) != "assword",
    ),
    Rule(
        "password",
        ("identified", "password '"),
        rf"(?i)(?:identified (?:with \w{{1,40}} )?by|(?:with|encrypted|login) password) {_QUOTED}",
        _is_real,
    ),
    Rule(
        "password",
        ("</",),
        rf"(?i)<\w{{0,20}}(?:{_PASSWORD}|secret|token|api_?key)>(?P<value>[^<]++)</",
        _is_real,
    ),
    Rule("password", _NAME_CUE, _NAMED + _ASSIGNS + _QUOTED, _is_quoted_secret),
    Rule(
        "password",
        _NAME_CUE,
        rf"{_NAMED}(?P<glue>{_ASSIGNS})(?![bru][\"']){_BARE}",
        _is_bare_secret,
    ),
    Rule(
        "password",
        ("--",),
        rf"(?<!\S)--(?:[a-z]{{1,12}}-)?(?:password|passwd|pass|token|secret|api-?key)"
        rf" [\"']?{_WORD}",
        lambda match: _is_real(match) and _is_random(value_of(match), 6),
    ),
    Rule(
        "password",
        _NAME_CUE,
        rf"{_NAMED} (?P<verb>is:? |ist |est |es )?[\"']?(?P<value>[^\s\"'`,]{{7,512}}+)",
        _is_spoken_secret,
    ),
)
