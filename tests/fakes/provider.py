"""A model provider on loopback that plays scripted responses, in whatever protocol the script is written."""

import json
import select
import socket
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler

from tests.fakes.loopback import LoopbackServer

PATIENCE = 30
# As a step of a response: drop the connection there.
CUT = object()


class Gate:
    """As a step of a response: hold it there until opened, or until the client hangs up."""

    def __init__(self):
        self._reached, self._opened, self._hung_up = (threading.Event() for _ in range(3))

    def open(self):
        self._opened.set()

    def wait_until_reached(self):
        assert self._reached.wait(PATIENCE), "the response never got this far"

    def wait_for_hang_up(self):
        assert self._hung_up.wait(PATIENCE), "the client kept the connection open"

    def hold(self, connection):
        self._reached.set()
        while not self._opened.wait(0.005):
            if select.select([connection], [], [], 0)[0]:
                self._hung_up.set()
                raise ConnectionError


@dataclass
class Response:
    steps: list
    status: int = 200
    headers: dict = field(default_factory=lambda: {"content-type": "text/event-stream"})


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: dict | None
    connection: int


def json_response(body, status=200, **headers):
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return Response([json.dumps(body).encode()], status, {"content-type": "application/json", **named})


def event(data):
    return b"data: " + json.dumps(data, ensure_ascii=False).encode() + b"\n\n"


def delta(finish=None, **fields):
    return event({"choices": [{"index": 0, "delta": fields, "finish_reason": finish}]})


def usage(prompt=11, completion=7, **more):
    return event({"choices": [], "usage": {"prompt_tokens": prompt, "completion_tokens": completion, **more}})


DONE = b"data: [DONE]\n\n"


def chat_answer(*steps):
    """A whole Chat Completions answer. A string among the steps is a piece of its text."""
    pieces = [delta(content=step) if isinstance(step, str) else step for step in steps]
    return Response([*pieces, delta("stop"), usage(), DONE])


class FakeProvider(LoopbackServer):
    """POSTs get the scripted responses in order, and after those whatever `answer` makes of the request."""

    def __init__(self, tls=None):
        self.models = ["fake-small", "fake-large"]
        self.answer = lambda request: chat_answer("Hello", " there.")
        self.listing = lambda request: json_response({"data": [{"id": name} for name in self.models]})
        self.requests = []
        self._script = deque()
        super().__init__(_Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
            self.origin = self.origin.replace("http", "https")
        self.url = f"{self.origin}/v1"

    def script(self, *responses):
        self._script.extend(responses)

    def say(self, *steps):
        self.script(chat_answer(*steps))

    @property
    def calls(self):
        """The bodies of the POSTs so far."""
        return [request.body for request in self.requests if request.method == "POST"]

    def respond_to(self, request):
        self.requests.append(request)
        if request.method == "GET":
            return self.listing(request)
        return self._script.popleft() if self._script else self.answer(request)

    def handle_error(self, request, client_address):
        pass  # Clients hang up on purpose.


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        raw = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, self.path, headers, json.loads(raw) if raw else None, self.client_address[1])
        response = self.server.respond_to(request)
        self.send_response(response.status)
        for name, value in {**response.headers, "transfer-encoding": "chunked"}.items():
            self.send_header(name, value)
        self.end_headers()
        for step in response.steps:
            if step is CUT:
                self.connection.shutdown(socket.SHUT_RDWR)
                raise ConnectionError
            if isinstance(step, Gate):
                step.hold(self.connection)
            elif step:
                self.wfile.write(b"%x\r\n%b\r\n" % (len(step), step))
        self.wfile.write(b"0\r\n\r\n")

    do_POST = do_GET

    def log_message(self, *_):
        pass
