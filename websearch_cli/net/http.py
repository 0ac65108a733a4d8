"""One HTTP exchange, inside a deadline and a size limit.

It calls httpcore, the layer under httpx: only there can connections be made by our own backend.
So there are no cookies, no followed redirects and no surprises from the environment.
"""

import json
import os
import re
import ssl
import threading
import time
from base64 import b64encode
from collections.abc import Iterable
from contextlib import closing, nullcontext, suppress
from urllib.parse import SplitResult, unquote, urlsplit

import httpcore

from ..errors import TransferError, WsearchError
from ..models.http import HttpRequest, HttpResponse
from ..version import __version__
from . import tls
from .address import require_public
from .body import BodyError, read_body
from .deadline import Transfer
from .proxy import proxy_for
from .streams import Backend, current_transfer

_HEADERS = {"User-Agent": f"wsearch/{__version__}", "Accept-Encoding": "gzip"}
_NEEDS_ENCODING = r"""[^!-~]|["<>\\^`{|}]|/\.\.?(?:[/?#]|$)"""


class Connections:
    """Connection pools, kept open between requests. Safe across threads."""

    def __init__(self) -> None:
        self._pools: dict[object, httpcore.ConnectionPool] = {}
        self._lock = threading.Lock()

    def prepare(self, url: str, *, public_only: bool) -> None:
        """Do the slow set-up now, so that a paced request leaves as soon as its turn comes."""
        self._route(_parse(url), public_only)

    def close(self) -> None:
        with self._lock:
            while self._pools:
                self._pools.popitem()[1].close()

    def send(
        self, request: HttpRequest, transfer: Transfer, *, max_bytes: int, public_only: bool
    ) -> HttpResponse:
        """Send the request. Raises TransferError if no whole reply arrives."""
        url = _parse(request.url)
        host, started = url.hostname or "", time.monotonic()
        pool, proxy = self._route(url, public_only)
        previous = current_transfer.set(transfer)
        try:
            with closing(pool.handle_request(_wire_request(request, url))) as reply:
                headers = _decoded(reply.headers)
                body = b""
                # An error's status says more than the fault in its body would.
                with suppress(BodyError) if reply.status >= 300 else nullcontext():
                    body = read_body(reply.iter_stream(), headers, max_bytes)
            return HttpResponse(reply.status, headers, body, transfer.sent_at)
        except WsearchError:
            raise
        except BodyError as error:
            message = f"The reply from {host} {error}."
            raise TransferError("unreadable", message, "Try another source.") from None
        # Not httpcore's errors alone: those of socksio and ssl come through unwrapped.
        except Exception as error:
            kind = type(error).__name__
            transfer.unsent |= kind in ("ConnectError", "ConnectTimeout", "ProxyError")
            if isinstance(error, TimeoutError) or kind in ("ReadTimeout", "WriteTimeout"):
                message = f"{host} did not answer within {time.monotonic() - started:.1f} s."
                hint = "Try again, or allow more time with --timeout."
                raise TransferError("network", message, hint, sent=not transfer.unsent) from None
            cause = str(error).rstrip(".") or kind
            if transfer.unsent:
                raise _connect_error(host, proxy, cause) from None
            message = f"The reply from {host} broke off: {cause}."
            raise TransferError("network", message, "Try again.", temporary=True) from None
        finally:
            current_transfer.reset(previous)

    def _route(
        self, url: SplitResult, public_only: bool
    ) -> tuple[httpcore.ConnectionPool, str | None]:
        """Return the pool for a URL, and the proxy that it goes through."""
        secure, host = url.scheme == "https", url.hostname or ""
        if public_only:
            require_public(host)  # Behind a proxy, which resolves the name, this is the only check.
        proxy = proxy_for(url.scheme, host, url.port or (443 if secure else 80))
        context = tls.context() if secure else None
        # Guarded requests have their own pool, as a reused connection is not checked again.
        key = (context, proxy, public_only, os.getpid())
        with self._lock:
            if key not in self._pools:
                self._pools[key] = httpcore.ConnectionPool(
                    ssl_context=context or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
                    proxy=_wire_proxy(proxy) if proxy else None,
                    max_connections=None,
                    keepalive_expiry=60,
                    network_backend=Backend(public_only=public_only and not proxy),
                )
            return self._pools[key], proxy


def _parse(url: str) -> SplitResult:
    """Split a URL, first encoding an international host name or an unescaped path."""
    try:
        if re.search(_NEEDS_ENCODING, url):
            import httpx

            try:
                url = str(httpx.URL(url))
            except httpx.InvalidURL:
                raise ValueError from None
        parts = urlsplit(url)
        if parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    raise WsearchError("usage", "The URL is not valid.", "Check its host name and port.")


def _wire_url(url: SplitResult) -> httpcore.URL:
    target = (url.path or "/") + (f"?{url.query}" if url.query else "")
    return httpcore.URL(scheme=url.scheme, host=url.hostname or "", port=url.port, target=target)


def _login(url: SplitResult) -> tuple[bytes, bytes] | None:
    if url.username is None:
        return None
    return unquote(url.username).encode(), unquote(url.password or "").encode()


def _wire_proxy(proxy: str) -> httpcore.Proxy:
    url = _parse(proxy)
    context = tls.context() if url.scheme == "https" else None
    return httpcore.Proxy(_wire_url(url), auth=_login(url), ssl_context=context)


def _wire_request(request: HttpRequest, url: SplitResult) -> httpcore.Request:
    default_port = ":443" if url.scheme == "https" else ":80"
    host = url.netloc.rpartition("@")[2].lower().removesuffix(default_port)
    headers = {"Host": host, **_HEADERS}
    if login := _login(url):
        headers["Authorization"] = f"Basic {b64encode(b':'.join(login)).decode()}"
    content = b""
    if request.body is not None:
        content = json.dumps(request.body, ensure_ascii=False, separators=(",", ":")).encode()
        headers |= {"Content-Type": "application/json", "Content-Length": str(len(content))}
    headers |= request.headers
    return httpcore.Request(
        "GET" if request.body is None else "POST",
        _wire_url(url),
        headers=[(name.encode(), value.encode()) for name, value in headers.items()],
        content=content,
    )


def _decoded(headers: Iterable[tuple[bytes, bytes]]) -> dict[str, str]:
    """Lower-case the names and join repeats: with commas, but cookies with line breaks."""
    values: dict[str, list[str]] = {}
    for name, value in headers:
        values.setdefault(name.decode().lower(), []).append(value.decode(errors="replace"))
    return {
        name: ("\n" if name == "set-cookie" else ", ").join(repeats)
        for name, repeats in values.items()
    }


def _connect_error(host: str, proxy: str | None, cause: str) -> TransferError:
    via, hint, temporary = "", "Check the address and the network connection.", True
    if proxy:
        via = f" through the proxy {urlsplit(proxy).netloc.rpartition('@')[2]}"
        hint = "Check HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY."
    if "certificate" in cause.lower():
        hint = "If your network has its own CA, install it, or name it in SSL_CERT_FILE."
        temporary = False
    elif os.environ.get("CODEX_SANDBOX_NETWORK_DISABLED") == "1":
        cause, temporary = f"{cause} (the Codex sandbox blocks the network)", False
        hint = (
            "Approve this command outside the sandbox, or set "
            "sandbox_workspace_write.network_access = true in Codex's config."
        )
    message = f"Cannot connect to {host}{via}: {cause}."
    return TransferError("network", message, hint, sent=False, temporary=temporary)
