"""Opening a TCP connection. This is where the address guard checks what a name resolves to."""

import errno
import os
import selectors
import socket
from contextlib import suppress
from functools import partial
from urllib.parse import urlsplit

from .address import is_public_host, literal_address, require_public
from .deadline import POLL_SECONDS, Deadline
from .proxy import proxy_for
from .threads import BackgroundTask

# How long one of a host's addresses may take before the next is tried.
_SECONDS_PER_ADDRESS = 10.0


def open_socket(host: str, port: int, deadline: Deadline, *, public_only: bool) -> socket.socket:
    """Connect to the host. With `public_only`, no packet is sent to a private address.

    Raises OSError, TimeoutError, Cancelled, or a `blocked` WsearchError.
    """
    if public_only:
        require_public(host)
    found = _resolve(host, port, deadline)
    if public_only:
        allowed = [entry for entry in found if is_public_host(str(entry[1][0]))]
        if not allowed:
            require_public(host, str(found[0][1][0]))
        found = allowed
    failure = OSError("the name has no address")
    for family, address in found:
        try:
            return _connect(family, address, deadline.within(_SECONDS_PER_ADDRESS))
        except OSError as error:
            deadline.check()
            failure = error
    raise failure


def is_private(url: str, deadline: Deadline) -> bool:
    """Return True if the URL's host is private by its name, or resolves to a private address."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    if not is_public_host(host):
        return True
    # Behind a proxy, this machine's resolver says nothing about the name.
    if not proxy_for(parts.scheme, host, 443 if parts.scheme == "https" else 80):
        with suppress(OSError, UnicodeError):
            return not all(is_public_host(str(at[0])) for _, at in _resolve(host, 0, deadline))
    return False


def _resolve(host: str, port: int, deadline: Deadline) -> list[tuple[int, tuple[object, ...]]]:
    """Return each address with its family."""
    resolve = partial(socket.getaddrinfo, host, port, type=socket.SOCK_STREAM)
    # A name look-up has no timeout of its own.
    found = resolve() if literal_address(host) else BackgroundTask(resolve).result(deadline)
    return [(family, address) for family, _, _, _, address in found]


def _connect(family: int, address: tuple[object, ...], deadline: Deadline) -> socket.socket:
    deadline.check()
    connection = socket.socket(family, socket.SOCK_STREAM)
    try:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.setblocking(False)
        code = connection.connect_ex(address)
        if code in (errno.EINPROGRESS, errno.EWOULDBLOCK):
            with selectors.DefaultSelector() as selector:
                selector.register(connection, selectors.EVENT_WRITE)
                while not selector.select(POLL_SECONDS):
                    deadline.raise_if_cancelled()
                    if not deadline.left():
                        raise OSError("timed out")
            code = connection.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR)
        if code:
            raise OSError(code, os.strerror(code))
        connection.setblocking(True)
    except BaseException:
        connection.close()
        raise
    return connection
