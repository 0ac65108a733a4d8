"""Opening a TCP connection. This is where the address guard checks what a name resolves to."""

import errno
import os
import selectors
import socket
from functools import partial

from .address import is_public_host, literal_address, require_public
from .deadline import POLL_SECONDS, Deadline
from .threads import BackgroundTask

# How long one of a host's addresses may take before the next is tried.
_SECONDS_PER_ADDRESS = 10.0


def open_socket(host: str, port: int, deadline: Deadline, *, public_only: bool) -> socket.socket:
    """Connect to the host. With `public_only`, no packet is sent to a private address.

    Raises OSError, TimeoutError, Cancelled, or a `blocked` WsearchError.
    """
    if public_only:
        require_public(host)
    resolve = partial(socket.getaddrinfo, host, port, type=socket.SOCK_STREAM)
    # A name look-up has no timeout of its own.
    found = resolve() if literal_address(host) else BackgroundTask(resolve).result(deadline)
    if public_only:
        allowed = [entry for entry in found if is_public_host(str(entry[4][0]))]
        if not allowed:
            require_public(host, str(found[0][4][0]))
        found = allowed
    failure = OSError("the name has no address")
    for family, _, _, _, address in found:
        try:
            return _connect(family, address, deadline.within(_SECONDS_PER_ADDRESS))
        except OSError as error:
            deadline.check()
            failure = error
    raise failure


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
