"""Getting a page's bytes. No key is sent, and every hop passes through the gateway."""

import re
from collections.abc import Mapping
from functools import partial
from math import inf
from urllib.parse import urldefrag, urlsplit

from ..errors import WsearchError
from ..gateway import gateway
from ..gateway.context import CallContext
from ..gateway.operation import Operation, Parsed
from ..models.http import Download, HttpRequest, HttpResponse
from ..sites.raw_files import readable_url
from ..urls import absolute_url, on_site, without_login
from .freshness import DEFAULT_LIFETIME, lifetime
from .http_errors import require_success
from .reply import MayFollow, Reply, require_followed

MAX_REDIRECTS = 10
_ANY_TEXT = "text/markdown, text/html;q=0.9, text/plain;q=0.8, */*;q=0.5"
_HTML = "text/html, application/xhtml+xml;q=0.9, */*;q=0.5"
# It sends a request that does not prefer HTML to a metadata service.
_HTML_ONLY_SITES = ("doi.org",)
_REFRESH = r"(?i)\s*([0-9]{1,9})[0-9.]*\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)"
_META_REFRESH = rb"""http-equiv\s*=\s*["']?refresh"""
# After a longer wait, or beside more text, a refresh follows a page that is meant to be read.
_LONGEST_REFRESH_DELAY = 10
_LONGEST_REDIRECT_NOTICE = 1000


def request_page(
    url: str,
    context: CallContext,
    max_bytes: int,
    conditions: Mapping[str, Mapping[str, str]],
    may_follow: MayFollow | None,
) -> Reply:
    """Download the page, following redirects. `conditions` has revalidation headers by URL."""
    # Some sites redirect until they get their cookie back. Cookies last for this chain only.
    cookies, redirect_lifetime = None, inf
    for _ in range(MAX_REDIRECTS + 1):
        headers = dict(conditions.get(without_login(url), {}))
        if cookies:
            headers |= cookies.headers(url)
        reply = _get(urldefrag(url).url, headers, context, max_bytes)
        content_type, link = reply.headers.get("content-type", ""), reply.headers.get("link", "")
        page = Download(url, content_type, reply.body, link)
        if not (target := _redirect_target(reply, page)):
            return Reply(page, reply.headers, (), redirect_lifetime, reply.status == 304)
        # A temporary redirect, such as from /latest, holds only for as long as it says.
        unstated = DEFAULT_LIFETIME if reply.status in (200, 301, 308) else 0
        redirect_lifetime = min(redirect_lifetime, lifetime(reply.headers, unstated))
        if "set-cookie" in reply.headers:
            from ..net.cookies import Cookies

            cookies = cookies or Cookies()
            cookies.accept(url, reply.headers)
        url = readable_url(target)
        require_followed(url, may_follow)
    raise WsearchError(
        "unreadable", f"The page redirects more than {MAX_REDIRECTS} times.", "Try another source."
    )


def _get(url: str, headers: dict[str, str], context: CallContext, max_bytes: int) -> HttpResponse:
    def send(accept: str) -> HttpResponse:
        request = HttpRequest(url, {"Accept": accept, **headers})
        operation = Operation(request, partial(_parse, request, context), max_bytes=max_bytes)
        return gateway.call(operation, context).value

    wants_html = on_site(urlsplit(url).hostname or "", _HTML_ONLY_SITES)
    if not wants_html and (reply := send(_ANY_TEXT)).status != 406:
        return reply
    return send(_HTML)


def _parse(request: HttpRequest, context: CallContext, reply: HttpResponse) -> Parsed[HttpResponse]:
    is_conditional = any(name.startswith("If-") for name in request.headers)
    is_unchanged = reply.status == 304 and is_conditional
    may_ask_again = reply.status == 406 and request.headers["Accept"] != _HTML
    if not (_is_redirect(reply) or is_unchanged or may_ask_again):
        require_success(request.url, reply, context)
    return Parsed(reply)


def _is_redirect(reply: HttpResponse) -> bool:
    return reply.status in (301, 302, 303, 307, 308) and bool(reply.headers.get("location"))


def _redirect_target(reply: HttpResponse, page: Download) -> str | None:
    if not _is_redirect(reply):
        return refresh_target(page, reply.headers.get("refresh", ""))
    if target := absolute_url(page.url, reply.headers["location"]):
        return target
    raise WsearchError(
        "blocked", "The page redirects to something other than http(s).", "Try another source."
    )


def refresh_target(page: Download, header: str = "") -> str | None:
    """Return where a Refresh header or meta element leads, if it serves as a redirect."""
    instruction, base, text_size = header, page.url, len(page.body)
    if not header and re.search(_META_REFRESH, page.body[:65536].replace(b"\0", b"").lower()):
        from ..extract.file import File

        if "html" in (file := File(page)).media_type:
            from ..extract.html.metadata import meta_refresh

            instruction, base, text_size = meta_refresh(file)
    if not instruction or not (refresh := re.match(_REFRESH, instruction)):
        return None
    longest_delay = _LONGEST_REFRESH_DELAY if text_size <= _LONGEST_REDIRECT_NOTICE else 1
    target = absolute_url(base, refresh[2])
    # A refresh that reloads the page, or opens an app, leaves the page as it is.
    reloads = urldefrag(target or base).url in (urldefrag(page.url).url, base)
    return None if reloads or int(refresh[1]) > longest_delay else target
