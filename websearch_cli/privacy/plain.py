"""Recognise a query of plain words. Most are, and they need no rule to be loaded."""

# Lower-case parts of the words that introduce a secret. Rules take their cues from here.
PASSWORD_CUES = ("pass", "pw", "psk", "kennwort", "contrase", "clave", "mdp")
NAME_CUES = (*PASSWORD_CUES, "secret", "token", "cred", "key", "sess")
# After one of these, even a plain word may be a secret.
LABEL_CUES = (*NAME_CUES, "auth", "login", "identified")
SHORTEST_TOKEN = 16
SHORTEST_PASSWORD = 6
_SHORTEST_ID = 6
_SEPARATORS = str.maketrans("-._", "///")


def is_plain(text: str) -> bool:
    """Return True for ordinary words and a few digits, with no word that introduces a secret."""
    has_cue = any(map(text.lower().__contains__, LABEL_CUES))
    if has_cue or sum(map(str.isdigit, text)) >= _SHORTEST_ID:
        return False
    return all(_is_word(word.rstrip(",.:?").replace("'", "", 1)) for word in text.split())


def is_plain_url(text: str) -> bool:
    """Return True for a URL that is only a host and a path of words and small numbers."""
    scheme, _, rest = text.partition("://")
    host, _, path = rest.partition("/")
    name, _, port = host.partition(":")
    parts = f"{name}/{path}".translate(_SEPARATORS).split("/")
    return (
        scheme in ("http", "https")
        and (port.isdigit() or not port)
        and all(_is_word(part) and (part.isalpha() or len(part) < 4) for part in parts if part)
    )


def _is_word(word: str) -> bool:
    if len(word) < SHORTEST_PASSWORD:
        return word.isalnum()
    has_word_case = word.isupper() or sum(map(str.isupper, word)) <= 2
    return len(word) < SHORTEST_TOKEN and word.isalpha() and has_word_case
