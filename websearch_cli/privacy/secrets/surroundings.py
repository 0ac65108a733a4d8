"""Secrets in any place, judged by how the value looks and by the words around it.

The less a value looks like anything else, the less its surroundings have to prove. A long random
string goes unless its label says that it is public, as `request id` and `sha256` do. Hex and UUIDs
are mostly ids, so they need a word such as "token" nearby. A password that a person made up needs
such a word too, and must be set off as a value.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..plain import LABEL_CUES, SHORTEST_PASSWORD, SHORTEST_TOKEN
from ..rule import ALWAYS, Finding, FunctionRule, has_long_word
from .values import (
    OTHER_PASS,
    count_rare_pairs,
    is_placeholder,
    is_random,
    looks_like_password,
    oddness,
)

# Labels besides those that `NAME_CUES` covers.
_SECRET_WORDS = ("bearer", "unseal", "appid", "jwt", "hmac")
_HINT_WORDS = ("login", "logon", "signin", "sig", "signature", "salt", "cookie", "header")
# Parts of the names of functions that take a secret. In a sentence they prove nothing.
_CALL_STEMS = ("client", "connect", "init", "bind", "crypt", "cipher", "aes", "fernet", "redis")
# Public, unless an error rejects the value as such a thing: then it was put in the wrong place.
_NAMED = (
    r"file|path|(?:user)?name|user|role|host|(?:data)?base|table|column|model|symbol|function|class"
)
_REJECTION = r"(?i)\b(?:not|no such|cannot|\w+n't|unable|denied)\b|unknown|invalid"
# Whole words, also as parts of a name such as `dbPassword`.
_LABELS = (
    r"(?P<password>\w*pass(?:word|wd|phrase|code|wort)s?|(?:db|key|store|user|root)?(?:pass|pwd?)"
    r"|passe|psk|kennwort|contrase\w+|clave|mdp)"
    rf"|(?P<secret>\w*(?:secrets?|token|apikey)|cred(?:ential)?s?|{'|'.join(_SECRET_WORDS)}"
    r"|(?:api|access|private|secret|signing|master|licen[cs]e|activation|encryption|auth) ?keys?"
    r"|secret id)"
    rf"|(?P<hint>key|keystore|auth(?!or$|ority)\w*|input value|(?:{'|'.join(_HINT_WORDS)})s?)"
    rf"|(?P<call>session|certificate|(?:en|de|b|s)?(?:{'|'.join(_CALL_STEMS)})\w*)"
    r"|(?P<public>\w*[ug]uid|ids?|[cks]id|clsid|sha|md|\w*hash\w*|digest|\w*sum|h|crc|etag|integrity"
    r"|fingerprint|thumbprint|serial|nonce|commit|rev\w*|ref|tree|version|build|trace\w*|span|ray"
    r"|request|req|correlation|tenant|subscription|account|identifier|application|project|job|task"
    r"|order|tx|transaction|address|contract|wallet|peer|node|pod|container|image|volume|device"
    r"|(?:public|pub|cache|primary|foreign|partition|idempotency|gpg|kms|host|socket|same|duplicate"
    r"|page|next|continuation|sync|recv|site|publishable|by) (?:keys?|token)|pubkey|sitekey|cursor"
    rf"|rsa|ed|ssh|boundary|accept|mint|{_NAMED}|{OTHER_PASS})"
)
_REACH = 120
# How many words may stand between a label and a short random string.
_NEAR = {"password": 3, "secret": 2, "hint": 0}
# `password Winter1990 was rejected` holds a password, and `password Outlook2016` a product.
_VERDICT = r" (?:is|was|(?:not )?accepted|rejected|refused|(?:does|did)(?:n't| not)|but)\b"
_QUOTE = r"(?:[\"'`“”‘’]|&quot;)"
# What sets a value off: a sign, a verb, or the user's name before it.
_SET_OFF = (
    r"(?i)(?:[:=|>\t]|:-|\b(?:is|was|ist|lautet|est|es|è|to|provided|using)"
    r"|\b(?:user(?:name)?|login|enable)\b.{1,60}\s(?:pass\w*|secret)(?: \d)?)\s*$"
)
# Commands and protocols that take a password among their next few words.
_COMMAND_WORDS = (
    *("passwd", "_user", "net use", "isql", "alias set", "secret set", "secrets set", "--secret"),
    *("http-basic", "cf auth", "obscure", "airportnetwork", "wifi connect", "SecureString"),
)
_COMMAND = (
    rf"(?:{'|'.join(_COMMAND_WORDS)}|[_-]pass\w+|connect to \w+ user|\b(?:AUTH|PASS|LOGIN)"
    r"|(?:setx|#define) \w*(?:PASS|KEY|TOKEN|SECRET))\S*(?: \S+){0,5} $| -[uU] ?\S+ -[pP] $"
)
_CUES = (*LABEL_CUES, *_SECRET_WORDS, *_HINT_WORDS, *_CALL_STEMS, *_COMMAND_WORDS)
_SYNTAX_CUES = ("input_value", " -u", "('", '("')
_IN_CALL = rf"(?:\w\((?:[^()]*, ?)?|\w ?= ?)\w?{_QUOTE}$"
# In a path, these come before a key. Anything else there is taken for the id of a page, unless
# the text says that the request was refused.
_REFUSAL = r"(?i)(?<!\S)\(?(?:401|403|unauthori[sz]ed|forbidden|invalid (?:api )?(?:key|token))\b"
_BEFORE_ID = r"(?:[a-z]s|/d|commit|blob|tree|raw|resolve|sha256)[/:]$"
_BEFORE_KEY_IN_PATH = (
    r"(?i)(?:(?://[\w.:-]+|/api|/ws)/v\d+"
    r"|/(?:(?:api)?-?key|token|secret|\w*hooks?|ping|push|reset\S*)"
    r"|//[\w.-]*(?:\b(?:api|rpc|hooks?|ping)\b|mainnet|testnet|quiknode)[\w.:-]*(?:/[a-z]*[^\Ws])?)/$"
    r"|/bot\d+:$"
)
# A constructor's first argument, or the one after an account's id.
_CREDENTIAL_ARGUMENT = rf"(?:\b[A-Z]\w+\(|\({_QUOTE}[A-Z][A-Z\da-f]+{_QUOTE}, ?)\w?{_QUOTE}$"
_DIGEST = r"(?i)(?:0x)?[\da-f-]+"
# Mangled symbols, ids that are prefixed with their kind, alphabets, SSH's public keys, IPFS's ids.
_OTHER_RANDOM = (
    r"_*_[ZR][A-Z\d]|[a-z]{2,8}[_-][A-Za-z\d]{14,29}$|(?:sha\d+|nonce)-"
    r"|.*(?i:abcdefg)|AAAA|Qm\w{44}$"
)


class _Label(NamedTuple):
    kind: str
    # How many words stand between it and the value.
    distance: int


def _labels(words: list[str]) -> Iterator[_Label]:
    """Yield the labels among the words, the last one first."""
    position = len(words)
    while position > 0:
        pair = " ".join(words[max(position - 2, 0) : position])
        match = re.fullmatch(_LABELS, pair) or re.fullmatch(_LABELS, words[position - 1])
        if match and match.lastgroup:
            yield _Label(match.lastgroup, len(words) - position)
        position -= 2 if match and " " in match[0] else 1


def _words(text: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-zà-ÿ]+|[A-Z]+(?![a-z])", text)]


def _labels_after(rest: str) -> Iterator[_Label]:
    """Yield the labels of a value that comes first, as in `"..." is not a valid token`."""
    words = _words(re.split(r"[\n,;]|\.\s", rest)[0])
    for label in _labels(words):
        if label.kind in ("password", "secret") and not re.search(r"\w[\"']? ?[=:]", rest):
            yield _Label(label.kind, max(len(words) - label.distance - 2, 2))


def _label_of(lead: str, rest: str) -> _Label:
    """Return the label that says most about a value between these two texts."""
    labels = list(_labels(_words(lead)))
    if labels and labels[0].kind == "public" and labels[0].distance == 0:
        return labels[0]
    is_in_call = bool(re.search(_IN_CALL, lead))
    labels = [
        label._replace(kind="hint") if label.kind == "call" else label
        for label in labels
        if label.kind != "call" or is_in_call
    ]
    if not any(label.kind == "public" and label.distance <= 2 for label in labels):
        labels += _labels_after(rest)
    # `KEYSTORE_PASSWORD` says more than the `key` after it, and any label more than none.
    ranks = ("password", "secret", "hint", "public")
    return min(labels, key=lambda it: ranks.index(it.kind), default=_Label("none", _REACH))


def _find_passwords(text: str) -> Iterator[Finding]:
    """Find words that may hold any symbol, and so must be judged whole."""
    for word in re.finditer(r"(?:(?!&quot;|\\[rn\"'])[^\s\"'`“”‘’]){6,}+", text):
        start, end = word.span()
        is_quoted = bool(re.search(rf"{_QUOTE} ?$", text[max(start - 7, 0) : start])) and bool(
            re.match(rf"(?:\\[rn]|\n)*\\?{_QUOTE}(?![:\w])", text[end : end + 12])
        )
        if not is_quoted:
            # Leave out `name=`, `user:` or `${NAME:-` before the value, and punctuation after it.
            head = re.match(
                r"(?:[$({\[-]*(?:[a-zA-Z_.-]{3,60}\d?\w?|[A-Z\d_]{3,60}|pw)(?:=|:-?|/))*[(\[]?",
                word[0],
            )
            end = start + len(word[0].rstrip(".,;:?)]}"))
            start += head.end() if head else 0
        value = text[start:end]
        lead, rest = text[max(start - _REACH, 0) : start], text[end : end + 60]
        if looks_like_password(value) and _is_password(value, lead, rest, is_quoted):
            yield Finding(start, end, start)


def _is_password(value: str, lead: str, rest: str, is_quoted: bool) -> bool:
    if re.fullmatch(_DIGEST, value) or re.search(
        r"//|^-|^\w\w=|(?:[a-z]{2}[./][a-z]{2}.*){2}", value
    ):
        return False
    has_symbol = re.search(r"\w[!#$%^&*@~]", value)
    is_scrambled = is_random(value) and not re.search(r"[a-z]{3}[-_./:=][a-z]{3}|^[^a-z]*$", value)
    is_made_up = bool(has_symbol or is_scrambled or re.search(r"^[^\W\d]{4,}\d{2,4}\W?$", value))
    if is_made_up and re.search(_COMMAND, lead):
        return True
    kind, distance = _label_of(lead, rest)
    is_set_off = is_quoted or bool(re.search(_SET_OFF, lead))
    if kind == "password" and distance <= 1 and is_set_off:
        return True
    if kind in ("password", "secret") and distance == 0 and (has_symbol or is_scrambled):
        return True
    if is_scrambled and value.isalnum() and oddness(value) >= 0.5 and kind != "public":
        is_credential = len(value) >= 12 and re.search(_CREDENTIAL_ARGUMENT, lead)
        if is_credential or distance <= _NEAR.get(kind, -1):
            return True
    # Small letters and a number, as in `server01`, are more often a name.
    if not is_made_up or (value.islower() and not has_symbol and not is_scrambled):
        return False
    if kind == "hint":
        # A call's first argument is a user, a host or a message, unless it is random.
        is_argument = is_quoted and (is_scrambled or re.search(r",\s*\w?.$", lead))
        return bool(is_argument or re.search(r"(?i)(?:auth|login)[=: ]+\w+[:/]$", lead))
    is_judged = distance == 0 and bool(re.match(_VERDICT, rest))
    return kind in ("password", "secret") and (is_set_off or is_judged)


def _find_keys(text: str) -> Iterator[Finding]:
    """Find random strings, hex and UUIDs, also inside longer words and URLs."""
    for word in re.finditer(rf"[^\s\"'`<>]{{{SHORTEST_TOKEN},}}+", text):
        is_path = re.search(r"://|\.[a-z]{2,4}/|^[.~]*/[a-z.]+/|/[a-z_-]{4,}/|\w\\\w{3}", word[0])
        characters = r"(?:[\w~-]|%(?:2[BbFf]|3[Dd]))" if is_path else r"[\w+/~-]"
        for run in re.finditer(rf"(?:\\[nrt])?+({characters}{{{SHORTEST_TOKEN},}}+=*+)", word[0]):
            start, end = word.start() + run.start(1), word.start() + run.end(1)
            lead, rest = text[max(start - _REACH, 0) : start], text[end : end + 60]
            is_key = _is_key_in_url if is_path else _is_key
            if _is_opaque(run[1]) and is_key(run[1], lead, rest):
                yield Finding(start, end, start)


def _is_opaque(value: str) -> bool:
    if re.fullmatch(_DIGEST, value):
        is_public = re.fullmatch(r"[\dA-F]{40}|0x\w{40}", value)  # GPG's, or Ethereum's address
        return is_random(value, 24) and len(set(value)) > 8 and not is_public
    is_joined = re.search(
        r"(?:\b|_)[A-Za-z][a-z]{3,}[-_/]|[A-Z][a-z]{6}$|^[A-Z]+_[A-Z\d_]+$", value
    )
    return not is_placeholder(value) and oddness(value) >= (0.55 if is_joined else 0.38)


def _is_key(value: str, lead: str, rest: str) -> bool:
    if re.search(_REJECTION, f"{lead} {rest}"):
        lead = re.sub(rf"(?:\b|(?=[A-Z]))(?i:{_NAMED})(?![a-z])", "", lead)
    kind, distance = _label_of(lead, rest)
    if (kind == "public" and distance <= 2) or re.match(r"\(|\.[a-z]{2,4}\b", rest):
        return False
    is_quoted = bool(re.search(rf"{_QUOTE} ?$", lead))
    if re.fullmatch(_DIGEST, value):
        # Code that needs a hash or an id seldom spells it out in a call.
        stands_alone = "-" not in value and bool(re.search(_CREDENTIAL_ARGUMENT, lead))
    else:
        stands_alone = value not in (value.lower(), value.upper()) and oddness(value) >= 0.5
    is_public = re.match(_OTHER_RANDOM, value) or re.search(
        r"(?i)hash|sum\b|digest|integrity", lead
    )
    if (stands_alone and not is_public) or re.search(_COMMAND, lead):
        return True
    if kind == "hint":
        if re.fullmatch(_DIGEST, value) and "-" in value:  # Clients and sessions have UUIDs too.
            return distance <= 1 and bool(re.search(r"(?i)(?:[(=]|key|login|auth)\W*$", lead))
        return distance <= (3 if is_quoted else 1)
    is_set_off = is_quoted or bool(re.search(r"(?::|\bis)\s*$", lead))
    return kind in ("password", "secret") and (distance <= 2 or is_set_off)


def _is_key_in_url(value: str, lead: str, rest: str) -> bool:
    """A URL with a secret is not fetched, and most random strings in URLs are ids. So be sure."""
    if not (field := re.search(r"([\w.-]+)(?:=|%3[Dd])$", lead)):
        is_refused = re.search(_REFUSAL, f"{lead} {rest}") and not re.search(_BEFORE_ID, lead)
        return bool(is_refused or re.search(_BEFORE_KEY_IN_PATH, lead)) and not rest.startswith(".")
    if field[1] == "app_id":  # Open Exchange Rates calls its key that.
        return True
    if field[1] == "code":  # Publishers put a harmless `code` in their articles' URLs too.
        return bool(
            re.search(r"\w/\S*(?:callback|auth\b|login|signin|reset|confirm|verify|api/)", lead)
        )
    kind, distance = _label_of(field[1], "")
    is_key = re.search(r"(?i)(?:key|sig|signature|auth)$", field[1])
    return (kind in ("password", "secret") and distance == 0) or bool(is_key and kind != "public")


def _has_odd_word(text: str) -> bool:
    words = (word.strip(".,:?") for word in text.split())
    long_words = (word for word in words if len(word) >= SHORTEST_PASSWORD)
    return any(not word.isalpha() or count_rare_pairs(word) >= 2 for word in long_words)


RULES = (
    FunctionRule(
        "password", (*map(str.lower, _CUES), *_SYNTAX_CUES), _find_passwords, precheck=_has_odd_word
    ),
    FunctionRule("api_key", ALWAYS, _find_keys, precheck=has_long_word),
)
