"""Opening a TCP connection. This is where the address guard checks what a name resolves to."""

import errno
import os
import selectors
import socket
import time
from collections import deque
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import partial
from itertools import zip_longest
from typing import NamedTuple, cast
from urllib.parse import urlsplit

from .address import (
    blocked_error,
    is_public_host,
    literal_address,
    name_may_lead_to,
    require_public,
)
from .deadline import POLL_SECONDS, Deadline
from .proxy import default_port, proxy_for
from .threads import BackgroundTask

# How long an address has to itself before the next one is tried beside it (RFC 8305).
_HEAD_START = 0.25
# How long the last address is given.
_CONNECT_SECONDS = 10.0


class _Peer(NamedTuple):
    family: int
    address: tuple[object, ...]

    @property
    def ip(self) -> str:
        return str(self.address[0])


def open_socket(
    host: str, port: int, deadline: Deadline, *, public_only: bool, allow_ranges: Sequence[str] = ()
) -> socket.socket:
    """Connect to the host. With `public_only`, no packet is sent to a private address.

    A host name, but not a literal address, may still lead into `allow_ranges`.
    Raises OSError, TimeoutError, Cancelled, or a `blocked` WsearchError.
    """
    if public_only:
        require_public(host)
    found = _resolve(host, port, deadline)
    allowed = [peer for peer in found if not public_only or name_may_lead_to(peer.ip, allow_ranges)]
    if found and not allowed:
        raise blocked_error(host, found[0].ip)
    return _race(_alternating(allowed), deadline)


def is_private(url: str, deadline: Deadline, allow_ranges: Sequence[str] = ()) -> bool:
    """Return True if the URL's host is private by its name, or resolves to a private address."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    if not is_public_host(host):
        return True
    # Behind a proxy, this machine's resolver says nothing about where the name leads.
    if not proxy_for(parts.scheme, host, default_port(parts.scheme)):
        with suppress(OSError, UnicodeError):
            peers = _resolve(host, 0, deadline)
            return not all(name_may_lead_to(peer.ip, allow_ranges) for peer in peers)
    return False


def _resolve(host: str, port: int, deadline: Deadline) -> list[_Peer]:
    resolve = partial(socket.getaddrinfo, host, port, type=socket.SOCK_STREAM)
    # A name look-up has no timeout of its own.
    found = resolve() if literal_address(host) else BackgroundTask(resolve).result(deadline)
    return [_Peer(family, address) for family, _, _, _, address in found]


def _alternating(peers: Sequence[_Peer]) -> deque[_Peer]:
    """Take IPv6 and IPv4 in turn, starting with the one that the resolver prefers."""
    preferred = [peer for peer in peers if peer.family == peers[0].family]
    others = [peer for peer in peers if peer.family != peers[0].family]
    return deque(peer for pair in zip_longest(preferred, others) for peer in pair if peer)


def _race(untried: deque[_Peer], deadline: Deadline) -> socket.socket:
    """Return the first connection that is made, and close the others."""
    failure = OSError("the name has no address")
    next_start = give_up = 0.0
    with selectors.DefaultSelector() as pending:
        try:
            while untried or pending.get_map():
                deadline.check()
                now = time.monotonic()
                if untried and now >= next_start:
                    try:
                        pending.register(_start(untried.popleft()), selectors.EVENT_WRITE)
                    except OSError as error:
                        failure = error
                        continue
                    next_start, give_up = now + _HEAD_START, now + _CONNECT_SECONDS
                elif now > give_up:
                    raise OSError("timed out")
                for key, _ in pending.select(POLL_SECONDS):
                    connection = cast(socket.socket, pending.unregister(key.fd).fileobj)
                    if not (code := connection.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR)):
                        connection.setblocking(True)
                        return connection
                    connection.close()
                    failure, next_start = OSError(code, os.strerror(code)), 0.0
        finally:
            for key in pending.get_map().values():
                cast(socket.socket, key.fileobj).close()
    raise failure


def _start(peer: _Peer) -> socket.socket:
    """Begin to connect, without waiting."""
    with ExitStack() as on_failure:
        connection = on_failure.enter_context(socket.socket(peer.family, socket.SOCK_STREAM))
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.setblocking(False)
        code = connection.connect_ex(peer.address)
        if code not in (0, errno.EINPROGRESS, errno.EWOULDBLOCK):
            raise OSError(code, os.strerror(code))
        on_failure.pop_all()
    return connection
