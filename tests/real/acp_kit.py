"""Drives the real Grok, Kimi and OpenCode through a daemon, each against a scripted model in its own dialect."""

import base64
import select
import socket
from contextlib import contextmanager
from dataclasses import dataclass

from tests.fakes import streams
from tests.fakes.agent import calling
from tests.fakes.provider import FakeProvider, Response, json_response
from tests.real.cli_kit import cli_daemon, loopback_only, programs, use

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAEAAAABAAQMAAACQp+OdAAAAA1BMVEX/AAAZ4gk3AAAAD0lEQVQoz2NgGAWjgHwAAAJAAAGMxat3AAAAAElFTkSuQmCC"
)
# Grok takes a Responses stream only with these fields, which the real service always sends.
_DETAILS = b'"input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}, '
_COMPLETED = (
    (b'"total_tokens"', _DETAILS + b'"total_tokens"'),
    (b'{"type": "message", "id"', b'{"status": "in_progress", "type": "message", "id"'),
)


@dataclass(frozen=True)
class Dialect:
    """How a CLI's model calls each tool."""

    protocol: str
    edit: object
    write: object
    read: object
    grep: str
    shell: str
    eyas: object

    def says(self, *pieces, **options):
        return self._fitted(streams.answer(self.protocol, list(pieces), **options))

    def calls(self, *calls):
        return self._fitted(calling(*calls, protocol=self.protocol))

    def _fitted(self, response):
        if self.protocol != "responses":
            return response
        return Response([_completed(step) for step in response.steps], headers=response.headers)


def _completed(step):
    for old, new in _COMPLETED:
        step = step.replace(old, new)
    return step


DIALECTS = {
    "claude-code": Dialect(
        "anthropic",
        lambda path, old, new: ("Edit", {"file_path": path, "old_string": old, "new_string": new}),
        lambda path, text: ("Write", {"file_path": path, "content": text}),
        lambda path: ("Read", {"file_path": path}),
        "Grep",
        "Bash",
        lambda name, /, **arguments: (f"mcp__eyas__{name}", arguments),
    ),
    "grok-cli": Dialect(
        "responses",
        lambda path, old, new: ("search_replace", {"file_path": path, "old_string": old, "new_string": new}),
        lambda path, text: ("write", {"file_path": path, "content": text}),
        lambda path: ("read_file", {"target_file": path}),
        "grep",
        "run_terminal_command",
        lambda name, /, **arguments: ("use_tool", {"tool_name": f"eyas__{name}", "tool_input": arguments}),
    ),
    "kimi-cli": Dialect(
        "chat",
        lambda path, old, new: ("Edit", {"path": path, "old_string": old, "new_string": new}),
        lambda path, text: ("Write", {"path": path, "content": text}),
        lambda path: ("Read", {"path": path}),
        "Grep",
        "Bash",
        lambda name, /, **arguments: (f"mcp__eyas__{name}", arguments),
    ),
    "opencode": Dialect(
        "chat",
        lambda path, old, new: ("eyas_edit_file", {"path": path, "old_string": old, "new_string": new}),
        lambda path, text: ("eyas_write_file", {"path": path, "content": text}),
        lambda path: ("eyas_read_file", {"path": path}),
        "grep",
        "bash",
        lambda name, /, **arguments: (f"eyas_{name}", arguments),
    ),
}
# So that no spare starts behind a test's back.
CONFIG = "model: {cli: {spareMemoryMb: 0}}\n"


def model_for(fake, provider_id):
    dialect = DIALECTS[provider_id]
    fake.answer = lambda request: dialect.says("Unscripted.")
    if provider_id == "grok-cli":
        # It then offers the models that it knows.
        fake.listing = lambda request: json_response({}, 404)
    return fake


@dataclass
class Rig:
    provider_id: str
    daemon: object
    model: FakeProvider
    models: list

    @property
    def api(self):
        return self.daemon.api

    @property
    def dialect(self):
        return DIALECTS[self.provider_id]

    def conversation(self, folder, **fields):
        return self.api.new_conversation(title="Titled", workingDirectories=[str(folder)], **fields)

    def turn(self, conversation, *steps, content="hi", **fields):
        """Each step is a list of calls, or a whole response. Gives the turn and what the model was sent."""
        before = len(self.model.calls)
        self.model.script(*(self.dialect.calls(*step) if isinstance(step, list) else step for step in steps))
        turn = self.api.turn(conversation, content, **fields)
        return turn, self.model.calls[before:]

    @property
    def left_behind(self):
        return list((self.daemon.home / "data" / "cli-homes" / self.provider_id / "runs").iterdir())


@contextmanager
def rig_for(provider_id, folder):
    paths = programs(provider_id)
    with loopback_only(), FakeProvider() as model, socket.create_server(("127.0.0.1", 0)) as proxy:
        proxies = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), f"http://127.0.0.1:{proxy.getsockname()[1]}")
        with cli_daemon(folder, paths, CONFIG, **proxies) as daemon:
            models = use(daemon.api, provider_id, model_for(model, provider_id).url)
            no_notes(daemon.api)
            yield Rig(provider_id, daemon, model, models)
        assert not select.select([proxy], [], [], 0)[0], f"It called out: {proxy.accept()[0].recv(100)}"


def no_notes(api):
    api.ok("PUT", "/memory/settings", {"capture": False})


def tools_in(call):
    return {tool.get("function", tool)["name"] for tool in call.get("tools", [])}
