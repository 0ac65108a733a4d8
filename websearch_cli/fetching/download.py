"""Getting a page's bytes. No key or cookie is sent, and every hop passes the address guard."""

import re
from collections.abc import Callable
from urllib.parse import urldefrag, urljoin

from ..errors import TransferError, WsearchError
from ..models.http import Download, HttpRequest, HttpResponse
from ..net.deadline import Deadline
from ..urls import http_url

MAX_PAGE_BYTES = 20 * 1024 * 1024
MAX_REDIRECTS = 10
_ACCEPT = "text/markdown, text/html;q=0.9, text/plain;q=0.8, */*;q=0.5"
_GITHUB_BLOB = r"https?://(?:www\.)?github\.com/([^/?#]+/[^/?#]+)/blob/([^?#]+).*"
# What the challenge pages of Cloudflare, DataDome, PerimeterX, Imperva and Anubis load.
_CHALLENGE_MARKS = (
    rb"window\._cf_chl_opt|captcha-delivery\.com/captcha|id=\"px-captcha\""
    rb"|Incapsula incident ID|id=\"anubis_challenge\""
)
_SMALL_PAGE = 100_000


def readable_url(url: str) -> str:
    """Where the content is: without the fragment, and a GitHub file's raw form."""
    if blob := re.fullmatch(_GITHUB_BLOB, url):
        return f"https://raw.githubusercontent.com/{blob[1]}/{blob[2]}"
    return urldefrag(url).url


def download(
    url: str, deadline: Deadline, *, allow_private: bool, log: Callable[[str], None]
) -> Download:
    from ..net.http import send

    for _ in range(MAX_REDIRECTS + 1):
        request = HttpRequest(url, {"Accept": _ACCEPT})
        try:
            reply = send(request, deadline, max_bytes=MAX_PAGE_BYTES, public_only=not allow_private)
        except TransferError as error:
            if error.code == "provider":  # Too large, which is the page's fault.
                raise WsearchError("unreadable", error.message, error.hint) from None
            raise
        log(f"GET {url} -> {reply.status}, {len(reply.body)} bytes")
        if reply.status in (301, 302, 303, 307, 308) and "location" in reply.headers:
            url = _follow(url, reply.headers["location"])
            continue
        _require_page(url, reply)
        return Download(url, reply.headers.get("content-type", ""), reply.body)
    raise WsearchError(
        "unreadable", f"The page redirects more than {MAX_REDIRECTS} times.", "Try another source."
    )


def _follow(url: str, location: str) -> str:
    try:
        target = http_url(urljoin(url, location))
    except ValueError:
        target = None
    if not target:
        raise WsearchError(
            "blocked", "The page redirects to something other than http(s).", "Try another source."
        )
    return readable_url(target)


def _is_challenge(reply: HttpResponse) -> bool:
    if reply.headers.get("cf-mitigated") == "challenge" or "x-amzn-waf-action" in reply.headers:
        return True
    if "html" not in reply.headers.get("content-type", "") or len(reply.body) > _SMALL_PAGE:
        return False
    # An article about challenges quotes these marks, but in a code element.
    return bool(re.search(_CHALLENGE_MARKS, reply.body)) and b"<code" not in reply.body


def _require_page(url: str, reply: HttpResponse) -> None:
    status = reply.status
    if _is_challenge(reply):
        raise WsearchError(
            "blocked",
            f"The site answered with a bot challenge, not the page (HTTP {status}).",
            "Open it in a browser, or try another source.",
        )
    if 200 <= status < 300:
        return
    code, hint = "rejected", "Check the URL, or search for the page."
    if status == 404 and url.startswith("https://raw.githubusercontent.com/"):
        hint = "Check the path. For a private repository, use `gh api` or `gh repo clone`."
    elif status in (401, 403):
        hint = "The page needs a login or refuses programs. Try another source."
    elif status == 429 or status >= 500:
        code, hint = "rate_limit" if status == 429 else "provider", "Try again later."
    raise WsearchError(code, f"The site answered HTTP {status}.", hint)
