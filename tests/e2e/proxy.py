"""A reverse proxy on loopback, with the faults that real ones have."""

import select
import socket
import socketserver
import threading
from contextlib import suppress
from urllib.parse import urlsplit

_ERROR_PAGE = b"<html><body><h1>502 Bad Gateway</h1></body></html>"
_BAD_GATEWAY = b"HTTP/1.1 502 Bad Gateway\r\ncontent-type: text/html\r\nconnection: close\r\n\r\n" + _ERROR_PAGE


class Proxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.target = ("127.0.0.1", urlsplit(target).port)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.drops_upgrade = False
        # Requests for paths that begin like this get an HTML error page.
        self.fails_under = None
        self.clients = set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.cut()
        self.server_close()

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
