"""Rules of the `secrets` level for values that are known by their own format."""

import re

from .heuristics import is_random
from .rule import Match, Rule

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

_PEM_EDGE = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
PRIVATE_KEY = (
    rf"(?s)-----BEGIN {_PEM_EDGE}(?:(?:(?!-----(?:BEGIN|END)).)*+-----END {_PEM_EDGE}"
    r"|(?:(?:\s|\\[nr]|[\w-]{1,20}: \S{1,80})*+[A-Za-z0-9+/=]{16,}+)++)"
)


def _is_token(match: Match) -> bool:
    token = match[0]
    if len(token) >= 256:  # Rejecting long runs again and again would take quadratic time.
        return True
    if not token.startswith(("sk-", "BSA")):
        return not re.search(r"(?i)x{12}|your[_-]", token)
    # These also start slugs, such as sk-learn-pipeline-tutorial-2024.
    words = [part for part in re.split("[-_]", token) if re.fullmatch("[A-Z]?[a-z]{5,}", part)]
    return len(words) < 2 and is_random(token[3:], 20)


RULES = (
    Rule(
        "private_key",
        ("private key",),
        PRIVATE_KEY,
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
)
