"""A model hub on loopback that has only the given repositories, and refuses all others."""

import json
import shutil
from http.server import BaseHTTPRequestHandler

from tests.fakes.loopback import LoopbackServer

COMMIT = "0" * 40


class FakeHub(LoopbackServer):
    def __init__(self, repositories):
        super().__init__(_Handler)
        self.repositories = repositories
        self.url = self.origin


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        for repository, files in self.server.repositories.items():
            if self.path.startswith(f"/api/models/{repository}/tree/"):
                rows = [
                    {"type": "file", "path": name, "size": f.stat().st_size, "oid": COMMIT} for name, f in files.items()
                ]
                self._head(200, len(body := json.dumps(rows).encode()))
                return self.wfile.write(body)
            if self.path.startswith(f"/{repository}/resolve/") and (file := files.get(self.path.rpartition("/")[2])):
                self._head(200, file.stat().st_size)
                with file.open("rb") as content:
                    return self.command == "HEAD" or shutil.copyfileobj(content, self.wfile)
        return self._head(403, 0)

    do_HEAD = do_GET

    def _head(self, status, length):
        self.send_response(status)
        for name, value in {"content-length": length, "etag": f'"{COMMIT}"', "x-repo-commit": COMMIT}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass
