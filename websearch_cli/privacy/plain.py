"""Recognise a query of plain words. Most are, and they need no rule to be loaded."""

# Lower-case parts of the words that introduce a secret. Rules take their cues from here.
PASSWORD_CUES = ("pass", "pw", "psk", "kennwort", "contrase", "clave", "mdp")
NAME_CUES = (*PASSWORD_CUES, "secret", "token", "cred", "key", "sess")
LABEL_CUES = (*NAME_CUES, "auth", "login", "bearer", "identified")
# Commands that take a password, and have none of those words in their name.
COMMAND_CUES = ("isql ", "net use", "alias set", "rclone obscure", "connect to ")
SHORTEST_TOKEN = 16
_SHORTEST_ID = 6


def is_plain(text: str) -> bool:
    """Return True for ordinary words and a few digits, with no word that introduces a secret."""
    has_cue = any(map(text.lower().__contains__, (*LABEL_CUES, *COMMAND_CUES)))
    if has_cue or sum(map(str.isdigit, text)) >= _SHORTEST_ID:
        return False
    words = (word.rstrip(",.:?").replace("'", "", 1) for word in text.split())
    return all(len(word) < SHORTEST_TOKEN and word.isalnum() for word in words)
