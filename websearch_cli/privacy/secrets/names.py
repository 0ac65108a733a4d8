"""Recognise the names that secrets go by, such as `DB_PASSWORD` and `apiKey`."""

import re
from typing import Literal

from ..rule import Match, before
from .values import is_code, is_placeholder

_PASSWORD_WORD = (
    r"pass(?:word|wd|phrase|code|wort)?|pwd?|psk|kennwort|contrase[ñn]a|clave|mot de passe|mdp"
)
_SECRET_WORD = (
    r"secret(?:[_-]?key)?(?:[_-]?base)?|token|cred(?:ential)?s?|auth|signature|sig|key|salt"
    r"|session[_-]?id|sessid|client-key-data"
)
NAME_CUES = (
    *("pass", "pw", "psk", "kennwort", "contrase", "clave", "mdp"),
    *("secret", "token", "cred", "auth", "sig", "key", "salt", "sess"),
)
# Only the word that matters is matched. `classify_name` looks back for the start of the name.
NAME = rf"(?i)(?P<name>{_PASSWORD_WORD}|{_SECRET_WORD})(?P<suffix>\d{{1,2}}|[_-][a-z\d]{{1,14}}+)??"

_SECRET_KEY = (
    r"(?i)(?:api|access|account|private|secret|auth|app|licen[cs]e|master|shared"
    r"|encryption|signing|subscription|service|client)[ _.-]?key$"
)
_PUBLIC_PREFIX = r"(?i)public|pub|primary|foreign|cache|sort|partition|page|next|continuation"
# Names that end in "pass" or "pw" and are no password.
_OTHER_PASS = (
    r"(?i)(?:by|com|sur|tres|over|under|low|high|band|multi|last|kee|render|sub|ask|get|first"
    r"|second|one|two|forward|backward|proxy|cgi|wsgi|grpc|num|all|must|should|test|old(?=pwd))[_-]?$"
)
# `PASSWORD_PROD` is still a password, but `PASSWORD_FILE` only says where one is.
_VARIANT_SUFFIX = r"(?i)[_-]?(?:\d+|prod\w*|dev\w*|test|stag\w+|live|old|new|confirm\w*|value)"
_METADATA_SUFFIX = (
    r"(?i)[_-](?:ids?|file|path|dir|ur[li]|name|type|arn|ref|version|endpoint|algorithms?)"
)
_USER_FIELD = (
    r"(?:user(?:[ _]?(?:name|id))?|uid|login|ssid|benutzer\w*|utilisateur|utente|usuario)"
    r"[\"']? ?(?:=>|[=:]) ?(?P<user>\S+)"
)

NameClass = Literal["password", "secret", "short", "unsure"]


def classify_name(match: Match) -> NameClass | None:
    """Classify the name. `short` is a word such as "pass", which has other meanings too."""
    lead = re.split(r"[^\w.-]", match.string[max(0, match.start() - 40) : match.start()])[-1]
    name, word, suffix = lead + match["name"], match["name"].lower(), match["suffix"]
    if re.search(r"\barn:aws\S*$|\barn:\*\S*$", before(match, 100)):
        return None  # The name of an AWS resource.
    starts_word = lead[-1:] in "_.-" or match["name"].istitle()
    if word in ("sig", "auth", "salt", "cred", "creds", "clave", "mdp") and not starts_word:
        return None  # oauth, basalt, enclave
    is_short = word in ("pass", "pw", "pwd", "psk", "clave", "mdp")
    if is_short and re.search(_OTHER_PASS, lead):
        return None
    if suffix and not re.fullmatch(_VARIANT_SUFFIX, suffix):
        return None if re.fullmatch(_METADATA_SUFFIX, suffix) else "unsure"
    if re.fullmatch(_PASSWORD_WORD, word):
        is_clear = not is_short or word == "psk" or (lead and starts_word) or follows_user(match)
        return "password" if is_clear else "short"
    if re.search(_SECRET_KEY, name) or before(match, 4) + word == "api key":
        return "secret"
    if re.search(_PUBLIC_PREFIX, lead):
        return None
    return "unsure" if word in ("sig", "signature", "auth", "key", "salt") else "secret"


def follows_user(match: Match) -> bool:
    """Return True if a user name is given just before, and not as a type or a variable."""
    field = re.search(_USER_FIELD, before(match, 80))
    user = field["user"].rstrip(",;") if field else ""
    return bool(user) and not (
        is_code(user) or is_placeholder(user) or re.fullmatch(r"\w*(?:user|name|login)", user)
    )
