"""httpcore's network backend, replaced so that every read and write obeys the call's deadline.

httpcore's own timeouts apply to each read, so a server that drips bytes could outlast them, and
nothing could interrupt a wait.
"""

import selectors
import socket
import ssl
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from contextvars import ContextVar
from typing import TypeVar

import httpcore

from .connect import open_socket
from .deadline import POLL_SECONDS, Transfer

T = TypeVar("T")

_READ_BYTES = 64 * 1024


current_transfer: ContextVar[Transfer] = ContextVar("current_transfer")


class Backend(httpcore.NetworkBackend):
    """The only source of a pool's connections, so a guarded pool holds no unchecked one."""

    def __init__(self, *, public_only: bool) -> None:
        self._public_only = public_only

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.NetworkStream:
        transfer = current_transfer.get()
        transfer.unsent = True
        connection = open_socket(
            host,
            port,
            transfer.deadline,
            public_only=self._public_only,
            allow_ranges=transfer.allow_ranges,
        )
        return _TcpStream(connection)


class _Stream(httpcore.NetworkStream):
    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        # Anything else is a handshake with a proxy or for TLS, or the rest of the request.
        if buffer.startswith((b"GET ", b"POST ")):
            transfer = current_transfer.get()
            transfer.unsent = True
            transfer.deadline.check()
            transfer.unsent, transfer.sent_at = False, time.time()
        self._send(buffer)

    def _send(self, data: bytes) -> None:
        raise NotImplementedError

    def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> httpcore.NetworkStream:
        try:
            return _TlsStream(self, ssl_context, server_hostname)
        except BaseException:
            self.close()
            raise


class _TcpStream(_Stream):
    def __init__(self, connection: socket.socket) -> None:
        self._socket = connection
        self._last_transfer: Transfer | None = None

    def _wait_for(self, operation: Callable[[], T]) -> T:
        transfer = self._last_transfer = current_transfer.get()
        self._socket.settimeout(POLL_SECONDS)
        while True:
            transfer.deadline.check()
            with suppress(TimeoutError):
                return operation()

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._wait_for(lambda: self._socket.recv(max_bytes))

    def _send(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            rest = rest[self._wait_for(lambda: self._socket.send(rest)) :]  # noqa: B023

    def close(self) -> None:
        self._socket.close()

    def get_extra_info(self, info: str) -> object:
        """httpcore asks whether an idle connection is readable, which means that it was closed."""
        if info != "is_readable":
            return None
        with suppress(OSError, ValueError), selectors.DefaultSelector() as selector:
            selector.register(self._socket, selectors.EVENT_READ)
            is_readable = bool(selector.select(0))
            # Another thread may have taken the connection since httpcore saw it idle. To close it
            # for that thread's reply would have the request sent, and paid for, twice.
            return is_readable and (not self._last_transfer or self._last_transfer.has_ended)
        return True


class _TlsStream(_Stream):
    """TLS over another stream, which may itself be TLS to a proxy."""

    def __init__(self, inner: _Stream, context: ssl.SSLContext, host: str | None) -> None:
        self._inner = inner
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        # A certificate names a host without the final dot that a URL may have.
        name = host and host.removesuffix(".")
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_hostname=name)
        self._pump(self._tls.do_handshake)

    def _pump(self, operation: Callable[[], T]) -> T:
        """Run a TLS operation, moving encrypted bytes both ways until it completes."""
        while True:
            try:
                result = operation()
            except ssl.SSLWantReadError:
                self._inner._send(self._outgoing.read())
                if received := self._inner.read(_READ_BYTES):
                    self._incoming.write(received)
                else:
                    self._incoming.write_eof()
            else:
                self._inner._send(self._outgoing.read())
                return result

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        try:
            return self._pump(lambda: self._tls.read(max_bytes))
        except (ssl.SSLEOFError, ssl.SSLZeroReturnError):
            return b""  # Many servers just hang up; HTTP's framing notices a short body.

    def _send(self, data: bytes) -> None:
        if data:
            self._pump(lambda: self._tls.write(data))

    def close(self) -> None:
        self._inner.close()

    def get_extra_info(self, info: str) -> object:
        return self._tls if info == "ssl_object" else self._inner.get_extra_info(info)
