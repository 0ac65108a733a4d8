"""An HTTP proxy on loopback that puts a browser's connections through the address guard.

A browser leaves name resolution to its proxy, so the address that is checked here is the one that
is connected to. Behind the user's own proxy, a host is judged by its spelling.
"""

import socket
import socketserver
import ssl
import threading
from base64 import b64encode
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from http.client import HTTPException, HTTPResponse, parse_headers
from io import BufferedIOBase
from typing import Any, NamedTuple
from urllib.parse import SplitResult, urlsplit

from ..errors import WsearchError
from ..net.address import require_public
from ..net.connect import open_socket
from ..net.deadline import Deadline
from ..net.proxy import default_port, proxy_for
from ..net.tls import verified
from ..urls import login_of

_CONNECT_SECONDS = 10.0
_MAX_LINE_BYTES = 256 * 1024
_CHUNK_BYTES = 64 * 1024
_HOP_HEADERS = ("connection", "keep-alive", "proxy-connection", "proxy-authorization")


class _Request(NamedTuple):
    method: str
    target: str
    headers: list[str]
    host: str
    port: int
    body_size: int

    @property
    def is_tunnel(self) -> bool:
        return self.method == "CONNECT"


class GuardProxy(socketserver.ThreadingTCPServer):
    """Serves at `url` inside a `with` block."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, *, public_only: bool, allow_ranges: Sequence[str] = ()) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.public_only, self.allow_ranges = public_only, allow_ranges
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        # Every host asked for, and why a connection to a host and port was not made.
        self.hosts: set[str] = set()
        self.failures: dict[tuple[str, int], WsearchError] = {}
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(socketserver.StreamRequestHandler):
    server: GuardProxy

    def handle(self) -> None:
        # A refusal closes the connection. An error page would be rendered as the site's content.
        with suppress(OSError, ValueError, HTTPException), ExitStack() as sockets:
            request = _read_request(self.rfile)
            self.server.hosts.add(request.host)
            try:
                remote = self._connect(request, sockets)
            except (WsearchError, OSError) as error:
                self.server.failures[request.host, request.port] = _explain(error, request.host)
                return
            if request.is_tunnel:
                self.wfile.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
            upload = threading.Thread(target=self._upload, args=(request, remote), daemon=True)
            upload.start()
            with suppress(OSError):
                while chunk := remote.recv(_CHUNK_BYTES):
                    self.wfile.write(chunk)
            _hang_up(self.connection)
            upload.join()

    def _connect(self, request: _Request, sockets: ExitStack) -> socket.socket:
        """Return a connection that leads to the host, with a plain request's head sent on it."""
        public_only, deadline = self.server.public_only, Deadline(_CONNECT_SECONDS)
        if public_only:
            require_public(request.host)
        upstream = proxy_for("https" if request.is_tunnel else "http", request.host, request.port)
        if upstream:
            remote = _connect_through(urlsplit(upstream), request, deadline, sockets)
        else:
            remote = open_socket(
                request.host,
                request.port,
                deadline,
                public_only=public_only,
                allow_ranges=self.server.allow_ranges,
            )
            sockets.enter_context(remote)
            _send_to_origin(remote, request)
        remote.settimeout(None)
        return remote

    def _upload(self, request: _Request, remote: socket.socket) -> None:
        """Pass on what the browser sends: all of a tunnel, or the body of one plain request."""
        left = request.body_size
        with suppress(OSError):
            while chunk := self.rfile.read1(_CHUNK_BYTES):
                left -= len(chunk)
                # A second request on this connection would not be checked. The browser retries it.
                if left < 0 and not request.is_tunnel:
                    break
                remote.sendall(chunk)
        _hang_up(remote)


def _explain(error: Exception, host: str) -> WsearchError:
    if isinstance(error, WsearchError):
        return error
    message = f"Cannot connect to {host}: {str(error) or 'timed out'}."
    return WsearchError("network", message, "Check the address and the network connection.")


def _hang_up(connection: socket.socket) -> None:
    """Wake the thread that is reading from the connection."""
    with suppress(OSError):
        socket.socket.shutdown(connection, socket.SHUT_RDWR)


def _read_request(stream: BufferedIOBase) -> _Request:
    """Raise ValueError for anything but a proxy request."""
    method, target, _ = stream.readline(_MAX_LINE_BYTES).decode("latin-1").split(" ")
    url = urlsplit(f"https://{target}" if method == "CONNECT" else target)
    if not url.hostname or (method != "CONNECT" and url.scheme != "http"):
        raise ValueError(target)
    fields = parse_headers(stream)
    headers = [f"{k}: {value}" for k, value in fields.items() if k.lower() not in _HOP_HEADERS]
    if method != "CONNECT":
        headers.append("Connection: close")
    port, body_size = url.port or default_port(url.scheme), int(fields.get("content-length", 0))
    return _Request(method, target, headers, url.hostname, port, body_size)


def _send_head(remote: socket.socket, method: str, target: str, headers: list[str]) -> None:
    remote.sendall("\r\n".join([f"{method} {target} HTTP/1.1", *headers, "", ""]).encode("latin-1"))


def _send_to_origin(remote: socket.socket, request: _Request) -> None:
    if not request.is_tunnel:
        path = "/" + request.target.removeprefix("http://").partition("/")[2]
        _send_head(remote, request.method, path, request.headers)


def _connect_through(
    proxy: SplitResult, request: _Request, deadline: Deadline, sockets: ExitStack
) -> socket.socket:
    from socksio import ProtocolError

    host, port = proxy.hostname or "", proxy.port or default_port(proxy.scheme)
    user, password = login_of(proxy) or (b"", b"")

    def connect(context: ssl.SSLContext | None = None) -> socket.socket:
        remote = sockets.enter_context(open_socket(host, port, deadline, public_only=False))
        remote.settimeout(_CONNECT_SECONDS)
        if context:
            return sockets.enter_context(context.wrap_socket(remote, server_hostname=host))
        return remote

    try:
        remote = verified(host, connect) if proxy.scheme == "https" else connect()
        if proxy.scheme == "socks5h":
            _socks_handshake(remote, request, user, password)
            _send_to_origin(remote, request)
            return remote
        login = f"Proxy-Authorization: Basic {b64encode(user + b':' + password).decode()}"
        headers = [*request.headers, login] if user else request.headers
        _send_head(remote, request.method, request.target, headers)
        if request.is_tunnel:
            _require_tunnel(remote)
        return remote
    except (OSError, HTTPException, ProtocolError, WsearchError) as error:
        raise WsearchError(
            "network",
            f"Cannot connect to {request.host} through the proxy {host}:{port}: "
            f"{str(error).rstrip('.')}.",
            "Check HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY.",
        ) from None


def _require_tunnel(remote: socket.socket) -> None:
    # Nothing follows the head until the browser has spoken, so the reader's buffer takes no more.
    with HTTPResponse(remote, method="CONNECT") as reply:
        reply.begin()
    if not 200 <= reply.status < 300:
        raise ConnectionError(f"it answered HTTP {reply.status}")


def _socks_handshake(
    remote: socket.socket, request: _Request, user: bytes, password: bytes
) -> None:
    from socksio import socks5

    state = socks5.SOCKS5Connection()

    def exchange(message: Any) -> object:
        state.send(message)
        remote.sendall(state.data_to_send())
        return state.receive_data(remote.recv(_CHUNK_BYTES))

    methods = socks5.SOCKS5AuthMethod
    method = methods.USERNAME_PASSWORD if user else methods.NO_AUTH_REQUIRED
    if exchange(socks5.SOCKS5AuthMethodsRequest([method])) != socks5.SOCKS5AuthReply(method):
        raise ConnectionError("it asks for another kind of login")
    if user:
        reply = exchange(socks5.SOCKS5UsernamePasswordRequest(user, password))
        if reply != socks5.SOCKS5UsernamePasswordReply(success=True):
            raise ConnectionError("it refused the login")
    address = (request.host, request.port)
    reply = exchange(
        socks5.SOCKS5CommandRequest.from_address(socks5.SOCKS5Command.CONNECT, address)
    )
    succeeded = socks5.SOCKS5ReplyCode.SUCCEEDED
    if not isinstance(reply, socks5.SOCKS5Reply) or reply.reply_code != succeeded:
        raise ConnectionError("it refused the connection")
