"""The pool drops a connection that the server has closed, and never one that is in use."""

import socket

import pytest

from websearch_cli.net.deadline import Deadline, Transfer
from websearch_cli.net.streams import Backend, current_transfer


@pytest.fixture
def asked():
    """A stream that has sent a request, its transfer, and the server's end of it."""
    transfer = Transfer(Deadline(30))
    previous = current_transfer.set(transfer)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        stream = Backend(public_only=False).connect_tcp(*listener.getsockname())
        stream.write(b"GET ")
        with listener.accept()[0] as server:
            yield stream, transfer, server
    stream.close()
    current_transfer.reset(previous)


def test_a_waiting_reply_is_not_taken_for_a_closed_connection(asked):
    stream, _, server = asked
    server.sendall(b"ab")
    assert stream.read(1) == b"a"
    assert (stream.get_extra_info("is_readable"), stream.read(1)) == (False, b"b")


def test_an_idle_connection_is_kept_until_the_server_closes_it(asked):
    stream, transfer, server = asked
    transfer.has_ended = True
    assert stream.get_extra_info("is_readable") is False
    server.shutdown(socket.SHUT_WR)
    assert stream.read(1) == b""
    assert stream.get_extra_info("is_readable") is True
