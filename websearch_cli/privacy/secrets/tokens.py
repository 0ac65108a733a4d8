"""Secrets that have a format of their own: vendors' tokens, JWTs, private keys and webhooks."""

import re

from ..rule import Match, Rule, has_long_word
from .values import SURELY_SECRET, is_random

# Literal prefixes, and a pattern for the least that must follow one.
_VENDOR_TOKENS = {
    # Cloud
    "AKIA ASIA ABIA ACCA": r"[A-Z0-9]{16}\b",
    "AIza 1//0 HRKU- nfp_": r"[\w-]{30}",
    "ya29.": r"[\w.-]{20}",
    "GOCSPX- sb_secret_ tskey-": r"[\w-]{20}",
    "doo_v1_ dop_v1_ dor_v1_ pul-": r"[a-f0-9]{40}",
    "LTAI": r"[A-Za-z0-9]{12}",
    "dapi": r"[a-f0-9]{32}",
    "hvs. hvb. hvr.": r"[\w-]{24}",
    "fo1_ sbp_ PMAK-": r"[\w-]{40}",
    "pscale_tkn_ pscale_pw_ pscale_oauth_": r"[\w.-]{30}",
    "dp.pt. dp.st. dp.sa. dp.ct.": r"[\w.-]{40}",
    "glc_ glsa_": r"[\w+/=]{30}",
    "sntrys_ sntryu_": r"[\w+/=]{40}",
    "NRAK-": r"\w{27}",
    "AGE-SECRET-KEY-1": r"\w{50}",
    # Code hosting and packages
    "ghp_ gho_ ghu_ ghs_ ghr_ npm_": r"[A-Za-z0-9]{30}",
    "github_pat_": r"\w{40}",
    "glpat- gldt- glrt- glptt- glcbt- gloas- glsoat-": r"[\w.-]{20,}+",
    "ATATT ATCTT ATBB": r"[\w=-]{28,}+",
    "pypi-Ag": r"[\w-]{30}",
    "rubygems_ sqp_ squ_ sqa_": r"[a-f0-9]{40}",
    "dckr_pat_ dckr_oat_": r"[\w-]{20}",
    "oy2": r"[a-z0-9]{43}",
    "cio": r"[A-Za-z0-9]{32}\b",
    "AKCp": r"[A-Za-z0-9]{60}",
    # Chat, mail and workspaces
    "xoxa xoxb xoxe xoxo xoxp xoxr xoxs": r"[-.][\w.-]{15,}+",
    "live_": r"\d{6,12}_[A-Za-z0-9]{10}",
    "xapp-": r"\d-[\w-]{20}",
    "SG.": r"[\w-]{16,32}\.[\w-]{30}",
    "SK key-": r"[a-f0-9]{32}\b",
    "xkeysib-": r"[\w-]{60}",
    "lin_api_ figd_": r"[\w-]{30}",
    "ntn_ secret_": r"[A-Za-z0-9]{40}",
    "pat": r"\w{14}\.[a-f0-9]{64}",
    # Payments
    "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_": r"[\w-]{10}",
    "whsec_": r"[\w+/]{20}",
    "shpat_ shpca_ shppa_ shpss_": r"[a-fA-F0-9]{32}",
    "sq0atp- sq0csp-": r"[\w-]{22}",
    "EAA": r"[\w-]{57}",
    "access_token$production$": r"[\w$]{40}",
    # Models and search
    "sk- tvly-": r"[\w-]{20}",
    "sk_": r"[a-f0-9]{40}",
    "hf_ r8_": r"[A-Za-z0-9]{30}",
    "gsk_ pcsk_ csk-": r"\w{40}",
    "xai- pplx-": r"[A-Za-z0-9]{40}",
    "nvapi- jina_": r"[\w-]{40}",
    "lsv2_": r"\w{30}",
    "ABSK": r"[\w+/]{60,}+",
    "BSA": r"[\w-]{24}",
    "fc-": r"[a-f0-9]{32}",
}
# Tokens without a prefix, each with cues from its middle.
_UNPREFIXED_TOKENS = {
    "q~": r"[\w~.-]{3}\dQ~[\w~.-]{31}",  # Microsoft Entra
    ".atlasv1.": r"[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{60}",  # Terraform
    ":aa": r"\d{8,10}:AA[\w-]{30}",  # Telegram
    "-us": r"[a-f0-9]{32}-us\d{1,2}\b",  # Mailchimp
    ":fx": r"[a-f0-9-]{36}:fx\b",  # DeepL
    ".": r"[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27}",  # Discord
}

# A token may follow an escape (`\n`, `%3D`) or Telegram's `/bot`, but not a letter.
_TOKEN_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[23][0-9A-Fa-f])|(?<=/bot))"
_PEM_LABEL = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
PRIVATE_KEY = (
    rf"(?s)-----BEGIN {_PEM_LABEL}(?:(?:(?!-----(?:BEGIN|END)).)*+-----END {_PEM_LABEL}"
    r"|(?:(?:\s|\\[nr]|[\w-]{1,20}: \S{1,80})*+[A-Za-z0-9+/=]{16,}+)++)"
)


def _is_token(match: Match) -> bool:
    token = match[0]
    if len(token) >= SURELY_SECRET:
        return True
    if not token.startswith(("sk-", "BSA")):
        return not re.search(r"(?i)x{12}|your[_-]", token)
    # These prefixes also start slugs, such as sk-learn-pipeline-tutorial-2024.
    return is_random(token[3:], 20)


def _token_rule(cues: str, pattern: str) -> Rule:
    whole = rf"(?a){_TOKEN_START}{pattern}[\w~+-]*+=*+"
    return Rule("api_key", tuple(cues.lower().split()), whole, _is_token, precheck=has_long_word)


RULES = (
    Rule("private_key", ("-----begin",), PRIVATE_KEY),
    Rule("jwt", ("eyj",), rf"{_TOKEN_START}(?<![-_])eyJ[\w-]{{8,}}+(?:\.[\w-]*+){{2,4}}"),
    *(_token_rule(cues, pattern) for cues, pattern in _UNPREFIXED_TOKENS.items()),
    *(
        _token_rule(prefixes, f"(?:{'|'.join(map(re.escape, prefixes.split()))}){rest}")
        for prefixes, rest in _VENDOR_TOKENS.items()
    ),
    Rule(
        "api_key",
        ("hook",),
        r"(?:hooks\.slack\.com/\w{1,12}|discord(?:app)?\.com/api/webhooks"
        r"|webhook\.office\.com/webhookb2)/(?P<value>[\w/@-]{20,}+)",
    ),
)
