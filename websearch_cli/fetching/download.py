"""Getting a page's bytes. No key is sent, and every hop passes through the gateway."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from urllib.parse import urldefrag, urljoin, urlsplit

from ..errors import WsearchError
from ..gateway import gateway
from ..gateway.context import CallContext
from ..gateway.operation import Operation, Parsed
from ..models.http import Download, HttpRequest, HttpResponse
from ..net.retry import retry_after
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
# A later refresh is a page that reloads itself or times out, not a redirect.
_MOST_REFRESH_SECONDS = 10
_LONGEST_REDIRECT_NOTICE = 1000


class RefusedError(WsearchError):
    """The site turns plain clients away. A browser or a provider may still get the page."""


def readable_url(url: str) -> str:
    """Return where the content is: without the fragment, and for a GitHub file its raw form."""
    if blob := re.fullmatch(_GITHUB_BLOB, url):
        return f"https://raw.githubusercontent.com/{blob[1]}/{blob[2]}"
    return urldefrag(url).url


def download(url: str, context: CallContext, *, max_bytes: int = MAX_PAGE_BYTES) -> Download:
    """Download the page, following redirects. Nothing is cached here."""
    # Some sites redirect until they get their cookie back. Cookies last for this chain only.
    cookies: dict[tuple[str, str], dict[str, str]] = {}
    for _ in range(MAX_REDIRECTS + 1):
        jar = cookies.setdefault(urlsplit(url)[:2], {})
        headers = {"Accept": _ACCEPT} | ({"Cookie": "; ".join(jar.values())} if jar else {})
        operation = Operation(HttpRequest(url, headers), partial(_parse, url), max_bytes=max_bytes)
        reply = gateway.call(operation, context).value
        page = Download(url, reply.headers.get("content-type", ""), reply.body)
        if not (target := _redirect_target(reply, page)):
            return page
        jar |= _cookies(reply.headers)
        url = _follow(url, target)
    raise WsearchError(
        "unreadable", f"The page redirects more than {MAX_REDIRECTS} times.", "Try another source."
    )


def _parse(url: str, reply: HttpResponse) -> Parsed[HttpResponse]:
    if not _is_redirect(reply):
        require_page(url, reply)
    return Parsed(reply)


def _is_redirect(reply: HttpResponse) -> bool:
    return reply.status in (301, 302, 303, 307, 308) and bool(reply.headers.get("location"))


def _redirect_target(reply: HttpResponse, page: Download) -> str | None:
    if _is_redirect(reply):
        return reply.headers["location"]
    from ..extract.convert import refresh_target

    header = reply.headers.get("refresh", "")
    refresh = re.match(r"(?i)\s*(\d{1,9})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", header)
    is_notice = len(page.body) < _LONGEST_REDIRECT_NOTICE
    if refresh and int(refresh[1]) <= (_MOST_REFRESH_SECONDS if is_notice else 0):
        target: str | None = refresh[2].strip()
    else:
        target = refresh_target(page)
    # A refresh that reloads the page, or opens an app, leaves the page as it is.
    with suppress(WsearchError):
        return target if target and _follow(page.url, target) != page.url else None
    return None


def _cookies(headers: Mapping[str, str]) -> dict[str, str]:
    """Return each cookie's `name=value` pair, by name."""
    pairs = (line.partition(";")[0].strip() for line in headers.get("set-cookie", "").split("\n"))
    return {pair.partition("=")[0]: pair for pair in pairs if "=" in pair and pair.isprintable()}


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


def require_page(url: str, reply: HttpResponse) -> None:
    """Raise the error that the reply stands for, if it is a challenge or not a success."""
    status = reply.status
    if _is_challenge(reply):
        message = f"The site answered with a bot challenge, not the page (HTTP {status})."
        raise RefusedError("blocked", message, "Open it in a browser, or try another source.")
    if 200 <= status < 300:
        return
    message = f"The site answered HTTP {status}."
    if status in (401, 403):
        kind = RefusedError if status == 403 else WsearchError
        raise kind("rejected", message, "The page needs a login or refuses programs.")
    if status in (408, 429) or status >= 500:
        wait = retry_after(status, reply.headers) if status in (429, 503) else None
        raise WsearchError(
            "rate_limit" if status == 429 else "provider",
            message,
            f"Try again in {wait:.0f} s." if wait else "Try again later.",
            temporary=wait is not None,
            retry_after=wait,
        )
    hint = "Check the URL, or search for the page."
    if status == 404 and url.startswith("https://raw.githubusercontent.com/"):
        hint = "Check the path. For a private repository, use `gh api` or `gh repo clone`."
    raise WsearchError("rejected", message, hint)
