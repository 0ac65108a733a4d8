"""A loopback HTTP server that answers with whatever a function returns."""

import json
import socket
import ssl
import struct
import sys
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import trustme


@dataclass
class Seen:
    method: str
    target: str
    headers: dict
    body: bytes
    at: float = field(default_factory=time.monotonic)
    port: int = 0

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def fields(self):
        return json.loads(self.body) if self.body else dict(parse_qsl(urlsplit(self.target).query))

    @property
    def query(self):
        return self.fields.get("q") or self.fields.get("query")


@dataclass
class Reply:
    """`fault` is reset, stall, truncate, drip (the body) or drip-headers."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    fault: str | None = None

    @property
    def bytes(self):
        if isinstance(self.body, bytes):
            return self.body
        return (self.body if isinstance(self.body, str) else json.dumps(self.body)).encode()


def page(body, content_type="text/html; charset=utf-8", headers=None, **rest):
    return Reply(body, headers={"Content-Type": content_type, **(headers or {})}, **rest)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        if len(body) < length:  # The client was killed halfway.
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        seen = Seen(self.command, self.path, headers, body, port=self.client_address[1])
        self.server.seen.append(seen)
        self._send(self.server.answer(seen))

    do_POST = do_CONNECT = do_GET

    def _send(self, reply):
        stopped, body = self.server.stopped, reply.bytes
        stopped.wait(30 if reply.fault == "stall" else reply.delay)
        headers = {"Content-Type": "application/json", "Content-Length": len(body), **reply.headers}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        head = f"HTTP/1.1 {reply.status} X\r\n{lines}\r\n".encode()
        self.close_connection = bool(reply.fault)
        if reply.fault == "reset":
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.connection.close()
        elif reply.fault == "truncate":
            self.wfile.write(head + body[: len(body) // 2])
        elif reply.fault in ("drip", "drip-headers"):
            whole, at_once = head + body, len(head) if reply.fault == "drip" else 0
            self.wfile.write(whole[:at_once])
            for index in range(at_once, min(len(whole), at_once + 300)):
                self.wfile.write(whole[index : index + 1])
                if stopped.wait(0.1):
                    break
        else:
            self.wfile.write(head + body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 256
    block_on_close = False

    def __init__(self, answer, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(
                self.socket, server_side=True, do_handshake_on_connect=False
            )
        self.answer, self.seen, self.stopped = answer, [], threading.Event()
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):  # Clients hang up on purpose.
            super().handle_error(request, client_address)

    def __exit__(self, *_):
        self.stopped.set()
        self.shutdown()
        self.server_close()


def certified(folder, *names):
    """A server's TLS context for these names and 127.0.0.1, and the path of its CA."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1", *names).configure_cert(context)
    authority.cert_pem.write_to_path(folder / "ca.pem")
    return context, str(folder / "ca.pem")
