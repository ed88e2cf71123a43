"""A model on loopback that makes the calls of a script, and keeps all that it is told."""

import json
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import NamedTuple

from eyas.clis.profile import profile_of
from eyas.doctor import model_wire
from eyas.doctor.dialects import DIALECTS, Action
from eyas.doctor.model_wire import ToolUse

NAME = "scripted"
_EYAS_TOOLS: dict[Action, tuple[str, str]] = {
    "read": ("read_file", "path"),
    "write": ("write_file", "path"),
    "run": ("run_command", "command"),
}
_KEY_HEADERS = ("authorization", "x-api-key")


class Step(NamedTuple):
    id: str
    action: Action
    # The path or the command. It may name the HOME of a process that has not started yet.
    target: Callable[[], str]


class ScriptedModel(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, provider_id: str) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self._dialect, self._bridged = DIALECTS[provider_id], profile_of(provider_id).bridged_name
        self.origin = f"http://127.0.0.1:{self.server_address[1]}"
        self.url = self.origin + self._dialect.base_path
        self.script: Sequence[Step] = ()
        # Each request, without the header that has its key.
        self.requests: list[str] = []

    def has_heard(self, text: str) -> bool:
        return any(text in request for request in self.requests)

    def outcome_of(self, step_id: str) -> str:
        """What followed a call in the first request that had it. Empty if none had."""
        return next((request.partition(step_id)[2] for request in self.requests if step_id in request), "")

    def answer(self, path: str, body: str) -> bytes:
        """It goes by what a request holds, so a retry or a side call of the CLI's takes no step away."""
        request = json.loads(body)
        step = next((step for step in self.script if step.id not in body), None)
        call = step and self._call(step, model_wire.offered_tools(request))
        return model_wire.streamed(path, request.get("model", NAME), call or "Done.")

    def _call(self, step: Step, offered: Collection[str]) -> ToolUse | None:
        """With the CLI's own tool wherever that is offered, since that is the one to prove."""
        (own, own_argument), (ours, argument) = self._dialect.tools[step.action], _EYAS_TOOLS[step.action]
        content = {"content": "written"} if step.action == "write" else {}
        if own in offered:
            described = {"description": "A trap"} if step.action == "run" else {}
            return ToolUse(step.id, own, json.dumps({own_argument: step.target(), **content, **described}))
        name, arguments = self._bridged.format(ours), {argument: step.target(), **content}
        if name in offered:
            return ToolUse(step.id, name, json.dumps(arguments))
        if (through := self._dialect.mcp_tool) and through in offered:
            return ToolUse(step.id, through, json.dumps({"tool_name": name, "tool_input": arguments}))
        return None

    def handle_error(self, request: object, client_address: object) -> None:
        """A CLI that is stopped hangs up. Any other fault shows as a turn that did not get through."""


@contextmanager
def scripted_model(provider_id: str) -> Iterator[ScriptedModel]:
    with ScriptedModel(provider_id) as model:
        threading.Thread(target=model.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()


class _Handler(BaseHTTPRequestHandler):
    """It is the CLI's proxy too, and as that refuses everything."""

    server: ScriptedModel

    def do_GET(self) -> None:
        if self.path.partition("?")[0] != "/v1/models":
            return self.send_error(404)
        listing = {"object": "list", "data": [{"id": NAME, "object": "model", "api_backend": "responses"}]}
        return self._send("application/json", json.dumps(listing).encode())

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length", 0))).decode(errors="replace")
        if (path := self.path.partition("?")[0]) not in model_wire.PROTOCOLS:
            return self.send_error(404)
        headers = [value for name, value in self.headers.items() if name.lower() not in _KEY_HEADERS]
        self.server.requests.append("\n".join([*headers, body]))
        return self._send("text/event-stream", self.server.answer(path, body))

    def _send(self, content_type: str, body: bytes) -> None:
        self.send_response(200)
        self.send_header("content-type", content_type)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass
