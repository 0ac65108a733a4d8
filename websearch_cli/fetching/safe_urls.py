"""Checking a URL that is to be read, and showing one without its secrets."""

from urllib.parse import unquote

from ..errors import WsearchError
from ..gateway.checks import secrets_in_url
from ..gateway.context import CallContext
from ..messages import Message, Option
from ..text import clip, one_line
from ..urls import http_url, with_scheme, without_login


def checked_url(context: CallContext, typed: str) -> str:
    """Return the http(s) URL that was typed. Raises if it is none, or holds a secret."""
    if not (url := http_url(with_scheme(typed))):
        hint = "Give a whole one, such as https://example.org/page"
        raise WsearchError("usage", "That is not an http(s) URL.", hint)
    level = "off" if context.settings.sanitize == "off" else "credentials"
    if kinds := secrets_in_url(context, url, level):
        raise WsearchError(
            "blocked",
            f"The URL holds a secret ({', '.join(kinds)}), so it was not fetched.",
            Message(
                "Remove it. The user can pass ",
                Option("sanitize", False),
                ", for anything but wsearch's own keys.",
            ),
        )
    return url


def shown_url(context: CallContext, url: str) -> str:
    """Return the URL as it may be printed or stored."""
    url = without_login(url[:10_000])
    typed, decoded = (context.redact(form, "credentials") for form in (url, unquote(url)))
    return clip(one_line((decoded if decoded.kinds else typed).text), 4096)
