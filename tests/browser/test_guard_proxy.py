"""The proxy that carries a browser's traffic."""

import socket
import socketserver
import threading
from base64 import b64encode
from contextlib import suppress

import pytest

from tests.support.server import Reply, Server, certified, page
from websearch_cli.browser.guard_proxy import GuardProxy

GET = "GET http://{0}/a?b HTTP/1.1\r\nHost: {0}\r\nProxy-Connection: keep-alive\r\n\r\n"
CONNECT = "CONNECT {0} HTTP/1.1\r\nHost: {0}\r\n\r\n"
PLAIN_GET = "GET /a?b HTTP/1.1\r\nHost: x\r\n\r\n"


@pytest.fixture
def site():
    with Server(lambda seen: page("" if seen.method == "CONNECT" else "hello")) as server:
        server.address = server.url.removeprefix("http://")
        yield server


def exchange(guard, *messages):
    """Send each message after the reply to the one before. Return all that came back."""
    received = b""
    with (
        socket.create_connection(guard.server_address, timeout=30) as client,
        suppress(ConnectionError),
    ):
        for message in messages:
            client.sendall(message.encode())
            received += client.recv(65536)
    return received.decode()


def test_a_request_reaches_the_site_with_its_body(site):
    post = GET.format(site.address).replace("GET", "POST")[:-2] + "Content-Length: 4\r\n\r\ndata"
    with GuardProxy(public_only=False) as guard:
        assert exchange(guard, post).endswith("hello")
    (seen,) = site.seen
    assert (seen.target, seen.body) == ("/a?b", b"data")
    assert "proxy-connection" not in seen.headers


@pytest.mark.parametrize("messages", [[GET], [CONNECT, PLAIN_GET]], ids=["plain", "tunnel"])
@pytest.mark.parametrize("host", ["127.0.0.1", "0x7f.1", "rebinding.example.org"])
def test_the_address_connected_to_is_checked(site, env, monkeypatch, messages, host):
    env(ALL_PROXY=None)
    resolve = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *a, **k: resolve("127.0.0.1", *a, **k))
    messages = [message.format(f"{host}:{site.server_port}") for message in messages]
    with GuardProxy(public_only=True) as guard:
        assert exchange(guard, *messages) == ""
    assert guard.failures[host, site.server_port].code == "blocked"
    assert not site.seen
    with GuardProxy(public_only=False) as guard:
        assert exchange(guard, *messages).endswith("hello")


def test_a_second_request_cannot_ride_on_a_checked_connection(env, site):
    env(ALL_PROXY=site.url)  # It keeps the connection open, whatever the request says.
    with GuardProxy(public_only=True) as guard:
        replies = exchange(guard, GET.format("example.org"), GET.format(site.address))
    assert replies.count("hello") == 1
    assert [seen.target for seen in site.seen] == ["http://example.org/a?b"]


@pytest.mark.parametrize("secure", [False, True], ids=["http", "https"])
def test_the_users_proxy_gets_the_traffic_and_its_login(env, tmp_path, site, secure):
    tls, authority = certified(tmp_path)
    with Server(site.answer, tls if secure else None) as upstream:
        env(ALL_PROXY=upstream.url.replace("//", "//me:p%40ss@"), SSL_CERT_FILE=authority)
        with GuardProxy(public_only=True) as guard:
            assert exchange(guard, GET.format("example.org")).endswith("hello")
            assert exchange(guard, CONNECT.format("example.org:443"), PLAIN_GET).endswith("hello")
            assert exchange(guard, GET.format("printer.local")) == ""
    login = f"Basic {b64encode(b'me:p@ss').decode()}"
    assert [(seen.target, seen.headers.get("proxy-authorization")) for seen in upstream.seen] == [
        ("http://example.org/a?b", login),
        ("example.org:443", login),
        ("/a?b", None),
    ]


def test_a_refusal_by_the_users_proxy_is_explained_without_its_password(env):
    with Server(lambda _: Reply(status=407)) as upstream:
        env(ALL_PROXY=upstream.url.replace("//", "//me:hunter2@"))
        with GuardProxy(public_only=True) as guard:
            assert exchange(guard, CONNECT.format("example.org:443")) == ""
    message = guard.failures["example.org", 443].message
    assert "through the proxy" in message
    assert "407" in message
    assert "hunter2" not in message


def test_a_socks_proxy_resolves_the_name_itself(env):
    heard = []

    class Socks(socketserver.BaseRequestHandler):
        def handle(self):
            for reply in (b"\5\2", b"\1\0", b"\5\0\0\1" + bytes(6), b"hello"):
                heard.append(self.request.recv(65536))
                self.request.sendall(reply)

    with socketserver.TCPServer(("127.0.0.1", 0), Socks) as upstream:
        threading.Thread(target=upstream.handle_request, daemon=True).start()
        env(ALL_PROXY=f"socks5://me:pw@127.0.0.1:{upstream.server_address[1]}")
        with GuardProxy(public_only=True) as guard:
            assert exchange(guard, GET.format("example.org")) == "hello"
    assert heard[:3] == [b"\5\1\2", b"\1\2me\2pw", b"\5\1\0\3\x0bexample.org\0\x50"]
    assert heard[3].startswith(b"GET /a?b HTTP/1.1\r\n")


@pytest.mark.parametrize("message", ["\r\n", PLAIN_GET, "CONNECT x:99999 HTTP/1.1\r\n\r\n"])
def test_anything_but_a_proxy_request_is_dropped(capsys, message):
    with GuardProxy(public_only=False) as guard:
        assert exchange(guard, message) == ""
    assert (guard.hosts, capsys.readouterr().err) == (set(), "")
