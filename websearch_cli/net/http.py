"""One HTTP exchange, inside a deadline and a size limit.

It uses httpx's transport and not its client, so there are no cookies, no followed redirects
and no surprises from the environment.
"""

import os
import ssl
import threading
import time
import zlib
from base64 import b64encode
from contextlib import closing
from typing import Any
from urllib.parse import urlsplit

import httpx

from ..errors import TransferError, WsearchError
from ..models.http import HttpRequest, HttpResponse
from ..version import __version__
from . import tls
from .address import require_public
from .deadline import Deadline
from .proxy import proxy_for
from .threads import BackgroundTask

MEGABYTE = 1024 * 1024
_CONNECT_SECONDS = 10.0
_HEADERS = {"User-Agent": f"wsearch/{__version__}", "Accept-Encoding": "gzip"}

_transports: dict[object, httpx.HTTPTransport] = {}
_creating = threading.Lock()


def prepare(url: str) -> None:
    _route(_parse(url), public_only=False)


def send(
    request: HttpRequest, deadline: Deadline, *, max_bytes: int, public_only: bool = False
) -> HttpResponse:
    exchange = _Exchange(request, deadline, max_bytes, public_only)
    started = time.monotonic()
    try:
        return BackgroundTask(exchange.run).result(deadline)
    except (TimeoutError, httpx.ReadTimeout, httpx.WriteTimeout):
        raise TransferError(
            f"{exchange.host} did not answer within {time.monotonic() - started:.1f} s.",
            "Try again, or allow more time with --timeout.",
            sent=not exchange.connecting,
        ) from None
    except WsearchError:
        raise
    # Not httpx's errors alone: those of socksio, ssl and idna come through unwrapped.
    except Exception as error:
        raise exchange.explain(error) from None


def _parse(url: str) -> httpx.URL:
    try:
        parsed = httpx.URL(url)
        if parsed.host and (parsed.port or 0) < 65536:
            return parsed
    except (httpx.InvalidURL, ValueError):
        pass
    raise WsearchError("usage", "The URL is not valid.", "Check its host name and port.")


def _route(url: httpx.URL, public_only: bool) -> tuple[httpx.HTTPTransport, str | None]:
    """The connection pool for a URL, and the proxy that it goes through."""
    secure = url.scheme == "https"
    proxy = proxy_for(url.scheme, url.host, url.port or (443 if secure else 80))
    # Guarded requests get their own pool: a reused connection is not checked again.
    key = (secure, proxy, public_only, os.getpid())
    with _creating:
        if key not in _transports:
            import httpcore  # noqa: F401  Loaded while the certificates are still being read.

            proxy_tls = tls.context() if proxy and proxy.startswith("https:") else None
            _transports[key] = httpx.HTTPTransport(
                verify=tls.context() if secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
                proxy=httpx.Proxy(proxy, ssl_context=proxy_tls) if proxy else None,
                limits=httpx.Limits(max_connections=None, keepalive_expiry=60),
            )
        return _transports[key], proxy


class _Exchange:
    def __init__(
        self, request: HttpRequest, deadline: Deadline, max_bytes: int, public_only: bool
    ) -> None:
        self._request = request
        self._deadline = deadline
        self._max_bytes = max_bytes
        self._public_only = public_only
        self._url = _parse(request.url)
        self._sent_at = time.time()
        self.host = self._url.raw_host.decode()
        self.connecting = False
        if public_only:
            require_public(self.host)
        self._transport, self._proxy = _route(self._url, public_only)

    def run(self) -> HttpResponse:
        headers = {**_HEADERS, **self._request.headers}
        if self._url.userinfo:
            login = f"{self._url.username}:{self._url.password}".encode()
            headers.setdefault("Authorization", f"Basic {b64encode(login).decode()}")
        left = self._deadline.left() + 0.1
        timeout = httpx.Timeout(left, connect=min(left, _CONNECT_SECONDS))
        request = httpx.Request(
            "GET" if self._request.body is None else "POST",
            self._url,
            headers=headers,
            json=self._request.body,
            extensions={"timeout": timeout.as_dict(), "trace": self._trace},
        )
        with closing(self._transport.handle_request(request)) as reply:
            body = self._read(reply)
        return HttpResponse(reply.status_code, dict(reply.headers), body, self._sent_at)

    def _trace(self, event: str, info: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.started"):
            self.connecting = True
        elif event.endswith("connect_tcp.complete") and self._public_only and not self._proxy:
            stream = info["return_value"]
            try:
                require_public(self.host, stream.get_extra_info("server_addr")[0])
            except WsearchError:
                stream.close()
                raise
        elif event.endswith("send_request_headers.started"):
            # An abandoned thread must not send what its caller has counted as unsent.
            if not self._deadline.left():
                raise TimeoutError
            self.connecting = info["request"].method == b"CONNECT"
            self._sent_at = time.time()

    def _read(self, reply: httpx.Response) -> bytes:
        """Inflate here, in bounded steps: httpx would turn one chunk into 64 MB."""
        packed = reply.headers.get("content-encoding", "").lower() in ("gzip", "x-gzip", "deflate")
        inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
        declared = reply.headers.get("content-length", "")
        self._check_size(int(declared) if declared.isdecimal() else 0)
        body = bytearray()
        for chunk in reply.iter_raw():
            if not self._deadline.left():
                raise TimeoutError
            body += inflater.decompress(chunk, self._max_bytes + 1 - len(body)) if packed else chunk
            self._check_size(max(len(body), reply.num_bytes_downloaded))
        if packed and reply.num_bytes_downloaded and not inflater.eof:
            raise zlib.error("the compressed data ends early")
        return bytes(body)

    def _check_size(self, size: int) -> None:
        if size > self._max_bytes:
            raise TransferError(
                f"The reply from {self.host} is over the limit of "
                f"{self._max_bytes // MEGABYTE} MB.",
                "Try another source.",
                code="provider",
            )

    def explain(self, error: Exception) -> TransferError:
        cause = str(error).rstrip(".") or type(error).__name__
        unsent = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError)
        if not (self.connecting or isinstance(error, unsent)):
            return TransferError(
                f"The reply from {self.host} broke off: {cause}.", "Try again.", temporary=True
            )
        via, hint, temporary = "", "Check the address and the network connection.", True
        if self._proxy:
            via = f" through the proxy {urlsplit(self._proxy).netloc.rpartition('@')[2]}"
            hint = "Check HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY."
        if "CERTIFICATE_VERIFY_FAILED" in cause:
            hint, temporary = "If your network has its own CA, name it in SSL_CERT_FILE.", False
        elif os.environ.get("CODEX_SANDBOX_NETWORK_DISABLED") == "1":
            cause, temporary = f"{cause} (the Codex sandbox blocks the network)", False
            hint = (
                "Approve this command outside the sandbox, or set "
                "sandbox_workspace_write.network_access = true in Codex's config."
            )
        return TransferError(
            f"Cannot connect to {self.host}{via}: {cause}.", hint, sent=False, temporary=temporary
        )
