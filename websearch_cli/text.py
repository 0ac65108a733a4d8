"""Making untrusted text safe to print, and other small jobs on strings."""

import json
import re
from collections.abc import Iterable
from unicodedata import category, east_asian_width

BYTES_PER_TOKEN = 4
# Terminal escape sequences, then control, bidirectional and invisible characters.
# The joiners U+200C and U+200D stay: Persian and emoji need them.
_UNSAFE = (
    r"\x1b\[[0-?]*+[ -/]*+[@-~]|\x1b\][^\x07\x1b\n]*+(?:\x07|\x1b\\)"
    r"|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    r"\ufeff\ud800-\udfff\U000e0000-\U000e007f]"
)
_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
# One variation selector picks a form of the emoji or ideograph before it. More only hide text.
_STRAY_SELECTOR = rf"[{_SELECTORS}](?<![^\x00-\x7f{_SELECTORS}].)(?!\u20e3)"


def printable(text: str) -> str:
    """Remove escape sequences, control and invisible characters. Newlines and tabs stay."""
    if not text.isprintable():
        text = re.sub(_UNSAFE, "", re.sub(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]", "\n", text))
    return text if text.isascii() else re.sub(_STRAY_SELECTOR, "", text)


def one_line(text: str) -> str:
    line = " ".join(text.split())
    cleaned = printable(line)
    return line if cleaned == line else " ".join(cleaned.split())


def clip(text: str, length: int) -> str:
    """Cut to at most `length` characters, at a word where there is one, and mark the cut."""
    if len(text) <= length:
        return text
    if length < 2:
        return ""
    head = text[: length - 1]
    space = head.rfind(" ")
    return (head[:space] if space > length // 2 else head).rstrip() + "…"


def cell_width(char: str) -> int:
    """Return the most columns that a terminal or a fixed-width font gives the character."""
    if char == "\ufe0f":  # It widens the character before it to an emoji.
        return 1
    if category(char) in ("Mn", "Me") or char in "\u200c\u200d":
        return 0
    return 2 if east_asian_width(char) in "WF" else 1


def decode_saved(data: bytes, errors: str = "strict") -> str:
    """Decode a file saved as UTF-8 or, as PowerShell and Excel do, UTF-16."""
    return data.decode(json.detect_encoding(data), errors)


def safe_to_quote(typed: str) -> bool:
    """Return False if the text could be an API key and must not appear in an error."""
    return len(typed) <= 40 and not re.search(r"(?=[\w-]*\d)[\w-]{16}", typed)


def suggest(name: str, choices: Iterable[str], otherwise: str) -> str:
    """Return the hint `otherwise`, preceded by "Did you mean ...?" if a choice is close."""
    from difflib import get_close_matches

    nearest = get_close_matches(name.lower(), list(choices), n=1)
    return f"Did you mean '{nearest[0]}'? {otherwise}" if nearest else otherwise


def dollars(amount: float) -> str:
    """Format an amount with two to six decimals, as in $12.50 and $0.005."""
    whole, _, fraction = f"{amount:.6f}".partition(".")
    return f"${whole}.{fraction.rstrip('0'):0<2}"


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def count_words(text: str) -> int:
    return sum(any(map(str.isalnum, word)) for word in text.split())


def size_of(text: str) -> int:
    """Return the text's size in UTF-8 bytes."""
    return len(text.encode(errors="replace"))


def tokens_in(size: int) -> int:
    """Return the tokens that this many bytes count as, rounded up."""
    return -(-size // BYTES_PER_TOKEN)
