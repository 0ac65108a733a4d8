"""What a name may resolve to, and racing its addresses. The resolver is a stand-in."""

import socket
from contextlib import ExitStack

import pytest

from tests.support.server import page
from websearch_cli.errors import WsearchError
from websearch_cli.net import connect
from websearch_cli.net.address import name_may_lead_to
from websearch_cli.net.deadline import Deadline

EVERYTHING = ("0.0.0.0/0", "::/0")


@pytest.fixture
def resolving(monkeypatch, env):
    """Make every name resolve to these (host, port) pairs, with no proxy in between."""

    def resolve_to(*addresses):
        found = [
            (
                socket.AF_INET6 if ":" in address[0] else socket.AF_INET,
                socket.SOCK_STREAM,
                0,
                "",
                address,
            )
            for address in addresses
        ]
        monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: found)
        env(ALL_PROXY=None)

    return resolve_to


@pytest.fixture
def listening():
    """Return the address of a new socket on loopback. A `dead` one drops every packet."""
    with ExitStack() as sockets:

        def listen(host, *, dead=False):
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            try:
                server = sockets.enter_context(
                    socket.create_server((host, 0), family=family, backlog=0)
                )
            except OSError:
                pytest.skip("needs IPv6 on loopback")
            for _ in range(3 if dead else 0):  # Linux ignores a SYN once the backlog is full.
                filler = sockets.enter_context(socket.socket(family))
                filler.setblocking(False)
                filler.connect_ex(server.getsockname())
            return server.getsockname()[:2]

        yield listen


@pytest.mark.parametrize(
    ("peer", "ranges", "allowed"),
    [
        ("198.18.0.7", (), False),
        ("198.19.255.1", ("198.18.0.0/15",), True),
        ("::ffff:198.18.0.7", ("198.18.0.0/15",), True),
        ("fc00::7", ("198.18.0.0/15", "fc00::/18"), True),
        ("10.0.0.1", ("198.18.0.0/15",), False),
        ("169.254.7.7", EVERYTHING, False),
        ("::ffff:169.254.7.7", EVERYTHING, False),
        ("fe80::1%eth0", EVERYTHING, False),
    ],
)
def test_an_allowed_range_opens_itself_alone_and_never_link_local(peer, ranges, allowed):
    assert name_may_lead_to(peer, ranges) == allowed


def test_an_allowed_range_is_open_to_names_and_not_to_addresses(wsearch, web, env, resolving):
    port = int(web.url.rpartition(":")[2])
    web.pages["/a"] = page("Behind the VPN.", "text/plain")
    resolving(("127.0.0.1", port))
    assert wsearch("fetch", "http://docs.example.org/a").code == 1
    env(WSEARCH_FETCH_ALLOW_RANGES="127.0.0.0/8")
    assert "Behind the VPN." in wsearch("fetch", "http://docs.example.org/a").out
    for host in ("127.0.0.1", "0x7f.1", "localhost"):
        assert wsearch("fetch", "--json", f"http://{host}:{port}/a").json["code"] == "blocked"
    assert len(web.seen) == 1


@pytest.mark.parametrize(
    ("peer", "said"),
    [
        ("198.18.0.7", "fetch.allow_ranges 198.18.0.0/15"),
        ("fc00::7", "fetch.allow_ranges fc00::/18"),
        ("10.0.0.7", "fetch.allow_private"),
    ],
)
def test_the_hint_for_a_vpns_stand_in_address_names_its_range(resolving, monkeypatch, peer, said):
    resolving((peer, 80))
    monkeypatch.setattr(connect, "_start", lambda peer: pytest.fail("it connected"))
    with pytest.raises(WsearchError) as raised:
        connect.open_socket("docs.example.org", 80, Deadline(5), public_only=True)
    assert said in raised.value.hint


@pytest.mark.parametrize(("dead", "alive"), [("::1", "127.0.0.1"), ("127.0.0.1", "::1")])
def test_the_other_family_is_tried_second_while_the_first_hangs(
    resolving, listening, monkeypatch, dead, alive
):
    start, tried = connect._start, []
    monkeypatch.setattr(connect, "_start", lambda peer: tried.append(peer.ip) or start(peer))
    working = listening(alive)
    resolving(*(listening(dead, dead=True) for _ in range(3)), working)
    with connect.open_socket("a.example", 0, Deadline(5), public_only=False) as connection:
        assert (connection.getpeername()[:2], tried) == (working, [dead, alive])


def test_when_no_address_answers_the_wait_ends(resolving, listening, monkeypatch):
    monkeypatch.setattr(connect, "_CONNECT_SECONDS", 0.3)
    resolving(listening("127.0.0.1", dead=True), listening("127.0.0.1", dead=True))
    with pytest.raises(OSError, match="timed out"):
        connect.open_socket("a.example", 0, Deadline(5), public_only=False)
