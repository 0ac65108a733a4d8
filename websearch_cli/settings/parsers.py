"""Parsers for site filters, and for the values that only settings take."""

import re

from .. import validate
from ..validate import Invalid


def sites(value: object) -> tuple[str, ...]:
    """Domains, each perhaps with a path. A pasted URL stands for its host and path."""
    pattern = (
        r"(?i)(?:site:)?(?:https?://)?(?:\*?\.)?([\w-]+(?:\.[\w-]+)*)\.?(?::\d+)?"
        r"(/[^?#]*)?(?:[?#].*)?"
    )
    found = []
    for item in validate.words(value):
        match = re.fullmatch(pattern, item)
        if not (match and len(match[1]) <= 253 and len(item) <= 2048 and item.isprintable()):
            raise Invalid("Expected sites such as docs.python.org or github.com/psf/requests.")
        found.append(match[1].lower() + (match[2] or "").rstrip("/*"))
    return tuple(dict.fromkeys(found))


def contact(value: object) -> str:
    """A URL or an e-mail address that can stand in a User-Agent header's brackets."""
    text = validate.text(value).strip()
    is_address = re.fullmatch(r"https?://[^\s()\\@]+|[^\s()\\@/]+@[\w.-]+", text)
    if not (is_address and text.isascii() and text.isprintable() and len(text) <= 200):
        raise Invalid("Expected a URL or an e-mail address, in ASCII.")
    return text


def address_ranges(value: object) -> tuple[str, ...]:
    from ipaddress import ip_network

    try:
        return tuple(str(ip_network(item, strict=False)) for item in validate.words(value))
    except ValueError:
        raise Invalid("Expected address ranges, such as 198.18.0.0/15.") from None
