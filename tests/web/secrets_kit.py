"""Plants made-up keys, and looks for them in all that a daemon answers and writes."""

import hashlib
import re
from contextlib import suppress

import httpx2

from tests.harness import Api

# So much of a key counts as the key, since a quotation may be cut or escaped anywhere.
PIECE = 16


class Hunt:
    def __init__(self, daemon):
        self.daemon, self.api = daemon, Api(daemon.url, daemon.token)
        self.planted, self.heard = {}, []
        self.api.event_hooks["response"].append(self._listen)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.api.close()

    def _listen(self, response):
        response.stream = _Copied(response.stream, copy := bytearray(str(response.headers.raw).encode()))
        self.heard.append((f"{response.request.method} {response.url.path}", copy))

    def plant(self, place, key=None):
        digest = hashlib.sha512(place.encode()).hexdigest()
        self.planted[place] = key or f"{digest[:20]}/{digest[20:40]}+{digest[40:60]}"
        return self.planted[place]

    def read_everything(self, **ids):
        """The metrics, and every GET of the description that these ids complete: exports and traces too."""
        for path, methods in self.api.ok("GET", "/openapi.json")["paths"].items():
            if "get" in methods and len(names := re.findall(r"{(\w+)}", path)) <= 1:
                for value in ids.get(names[0], ()) if names else [""]:
                    address = re.sub(r"{\w+}", value, path.removeprefix("/api/v1"))
                    for query in ("", "?format=json")[: 1 + path.endswith("/export")]:
                        self.api.get(address + query)
        assert self.api.get(f"{self.daemon.url}/metrics").is_success

    def leaks(self):
        """Which key, and where."""
        texts = list(self.heard)
        for file in (self.daemon.log_file, *self.daemon.home.rglob("*")):
            with suppress(OSError):
                texts.append((file.name, file.read_bytes()))
        place_of = {piece: place for place, key in self.planted.items() for piece in _pieces(key.encode())}
        return {
            (place_of[piece], where)
            for where, content in texts
            for word in set(re.findall(rb"[\w/+-]{%d,}" % PIECE, bytes(content)))
            for piece in _pieces(word)
            if piece in place_of
        }


def _pieces(word):
    return (word[at : at + PIECE] for at in range(len(word) - PIECE + 1))


class _Copied(httpx2.SyncByteStream):
    def __init__(self, stream, copy):
        self._stream, self._copy = stream, copy

    def __iter__(self):
        for data in self._stream:
            self._copy += data
            yield data

    def close(self):
        self._stream.close()
