"""An HTTP or SOCKS proxy on loopback."""

import socket
import socketserver
import threading
from contextlib import contextmanager


@contextmanager
def tunnel(kind, port):
    """A proxy that sends every name to one loopback port, and notes the names."""
    names = []

    def pump(source, target):
        try:
            while data := source.recv(65536):
                target.sendall(data)
        except OSError:
            pass

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            client = self.request
            greeting = client.recv(4096)
            if kind == "socks":
                client.sendall(b"\x05\x00")
                names.append(client.recv(4096)[5:-2].decode())
                client.sendall(b"\x05\x00\x00\x01" + bytes(6))
            else:
                names.append(greeting.split()[1].decode().partition(":")[0])
                client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            with socket.create_connection(("127.0.0.1", port)) as upstream:
                threading.Thread(target=pump, args=(upstream, client), daemon=True).start()
                pump(client, upstream)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads, server.block_on_close = True, False
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"{kind}://127.0.0.1:{server.server_address[1]}/", names
        server.shutdown()
