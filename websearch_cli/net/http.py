"""One HTTP exchange, inside a deadline and a size limit.

It calls httpcore, the layer under httpx: only there can connections be made by our own backend.
So there are no cookies, no followed redirects and no surprises from the environment.
"""

import json
import os
import re
import socket
import ssl
import threading
import time
from base64 import b64encode
from collections.abc import Iterable
from contextlib import closing, nullcontext, suppress
from string import punctuation
from urllib.parse import SplitResult, quote, urlsplit

import httpcore

from ..errors import TransferError, WsearchError
from ..models.http import HttpRequest, HttpResponse
from ..urls import host_of, login_of
from ..version import __version__
from . import tls
from .address import require_public
from .body import BodyError, read_body
from .deadline import RETRY_WITH_MORE_TIME, Transfer
from .proxy import default_port, proxy_for
from .streams import Backend, current_transfer

_NOT_CONNECTED = (httpcore.ConnectError, httpcore.ConnectTimeout, httpcore.ProxyError)
_TIMED_OUT = (TimeoutError, httpcore.ReadTimeout, httpcore.WriteTimeout)
_NEEDS_ENCODING = r"""[^!-~]|["<>\\^`{|}]|/\.\.?(?:[/?#]|$)"""


class Connections:
    """Connection pools, kept open between requests. Safe across threads."""

    def __init__(self) -> None:
        self._pools: dict[object, httpcore.ConnectionPool] = {}
        self._lock = threading.Lock()

    def prepare(self, url: str, *, public_only: bool) -> None:
        """Do the slow set-up now, so that a paced request leaves as soon as its turn comes."""
        parts = _parse(url)
        proxy = _route(parts, public_only)
        self._pool(proxy, public_only, tls.context() if _uses_tls(parts, proxy) else None)

    def close(self) -> None:
        with self._lock:
            while self._pools:
                self._pools.popitem()[1].close()

    def send(
        self,
        request: HttpRequest,
        transfer: Transfer,
        *,
        max_bytes: int,
        public_only: bool,
        contact: str | None = None,
    ) -> HttpResponse:
        """Send the request. Raises TransferError if no whole reply arrives."""
        url = _parse(request.url)
        host, started = url.hostname or "", time.monotonic()
        proxy = _route(url, public_only)
        server = f"{host} through the proxy {host_of(proxy)}" if proxy else host

        def exchange(context: ssl.SSLContext | None) -> httpcore.Response:
            pool = self._pool(proxy, public_only, context)
            return pool.handle_request(_wire_request(request, url, contact))

        previous = current_transfer.set(transfer)
        try:
            reply = tls.verified(server, exchange) if _uses_tls(url, proxy) else exchange(None)
            with closing(reply):
                headers = decode_headers(reply.headers)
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
            transfer.unsent |= isinstance(error, _NOT_CONNECTED)
            if isinstance(error, _TIMED_OUT):
                message = f"{host} did not answer within {time.monotonic() - started:.1f} s."
                sent = not transfer.unsent
                raise TransferError("network", message, RETRY_WITH_MORE_TIME, sent=sent) from None
            if transfer.unsent:
                raise _connect_error(server, proxy, error) from None
            message = f"The reply from {host} broke off: {_cause(error)}."
            raise TransferError("network", message, "Try again.", temporary=True) from None
        finally:
            transfer.has_ended = True
            current_transfer.reset(previous)

    def _pool(
        self, proxy: str | None, public_only: bool, context: ssl.SSLContext | None
    ) -> httpcore.ConnectionPool:
        # Guarded requests have their own pool, as a reused connection is not checked again.
        key = (context, proxy, public_only, os.getpid())
        with self._lock:
            if key not in self._pools:
                self._pools[key] = httpcore.ConnectionPool(
                    ssl_context=context or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
                    proxy=_wire_proxy(proxy, context) if proxy else None,
                    max_connections=None,
                    keepalive_expiry=60,
                    network_backend=Backend(public_only=public_only and not proxy),
                )
            return self._pools[key]


def _route(url: SplitResult, public_only: bool) -> str | None:
    """Return the proxy that a URL goes through, if any."""
    host = url.hostname or ""
    if public_only:
        require_public(host)  # Behind a proxy, which resolves the name, this is the only check.
    return proxy_for(url.scheme, host, url.port or default_port(url.scheme))


def _uses_tls(url: SplitResult, proxy: str | None) -> bool:
    return url.scheme == "https" or (proxy or "").startswith("https:")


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


def _wire_proxy(proxy: str, context: ssl.SSLContext | None) -> httpcore.Proxy:
    url = _parse(proxy)
    context = context if url.scheme == "https" else None
    return httpcore.Proxy(_wire_url(url), auth=login_of(url), ssl_context=context)


def _wire_request(request: HttpRequest, url: SplitResult, contact: str | None) -> httpcore.Request:
    headers = {
        "Host": host_of(url.geturl()).removesuffix(f":{default_port(url.scheme)}"),
        "User-Agent": f"wsearch/{__version__}" + (f" ({contact})" if contact else ""),
        "Accept-Encoding": "gzip",
    }
    if login := login_of(url):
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


def decode_headers(headers: Iterable[tuple[bytes, bytes]]) -> dict[str, str]:
    """Lower-case the names, and join differing repeats with commas, or cookies with newlines."""
    values: dict[str, list[str]] = {}
    for name, value in headers:
        try:
            text = value.decode()
        except UnicodeDecodeError:  # As a browser does, so that a Location keeps its bytes.
            text = quote(value, safe=f" {punctuation}")
        values.setdefault(name.decode().lower(), []).append(text)
    return {
        name: ("\n" if name == "set-cookie" else ", ").join(dict.fromkeys(repeats))
        for name, repeats in values.items()
    }


def _cause(error: Exception) -> str:
    return str(error).rstrip(".") or type(error).__name__


def _connect_error(server: str, proxy: str | None, error: Exception) -> TransferError:
    cause, hint, temporary = _cause(error), "Check the address and the network connection.", True
    if isinstance(error, socket.gaierror):
        cause = f"the name was not found ({error.strerror})"
        hint = "Check its spelling. If it is right, DNS is down or a sandbox blocks the network."
    if proxy:
        hint = "Check HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY."
    if os.environ.get("CODEX_SANDBOX_NETWORK_DISABLED") == "1":
        cause, temporary = f"{cause} (the Codex sandbox blocks the network)", False
        hint = (
            "Approve this command outside the sandbox, or set "
            "sandbox_workspace_write.network_access = true in Codex's config."
        )
    message = f"Cannot connect to {server}: {cause}."
    return TransferError("network", message, hint, sent=False, temporary=temporary)
