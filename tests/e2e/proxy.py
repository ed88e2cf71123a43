"""A reverse proxy on loopback, with the faults that real ones have."""

import select
import socket
import socketserver
from contextlib import suppress
from urllib.parse import urlsplit

from tests.fakes.loopback import LoopbackServer

_ERROR_PAGE = b"<html><body><h1>502 Bad Gateway</h1></body></html>"
_BAD_GATEWAY = b"HTTP/1.1 502 Bad Gateway\r\ncontent-type: text/html\r\nconnection: close\r\n\r\n" + _ERROR_PAGE


class Proxy(LoopbackServer):
    def __init__(self, target):
        super().__init__(_Relay)
        self.target = ("127.0.0.1", urlsplit(target).port)
        self.url = self.origin
        self.drops_upgrade = False
        # Requests for paths that begin like this get an HTML error page.
        self.fails_under = None
        self.clients = set()

    def server_close(self):
        self.cut()
        super().server_close()

    def cut(self):
        for client in list(self.clients):
            with suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        proxy, client = self.server, self.request
        proxy.clients.add(client)
        with suppress(OSError), socket.create_connection(proxy.target) as daemon:
            while True:
                source = select.select([client, daemon], [], [])[0][0]
                if not (data := source.recv(65536)):
                    break
                if source is daemon:
                    client.sendall(data)
                elif proxy.fails_under and data.partition(b" ")[2].startswith(proxy.fails_under.encode()):
                    client.sendall(_BAD_GATEWAY)
                    break
                else:
                    daemon.sendall(data.replace(b"Upgrade: websocket\r\n", b"") if proxy.drops_upgrade else data)
        proxy.clients.discard(client)
