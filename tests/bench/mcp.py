"""What EYAS adds to a call over stdio, and what 300 tools add to a prompt."""

import json
import time
from itertools import pairwise
from statistics import median

import trio
from mcp import Client, StdioServerParameters

from tests.fakes.agent import calling, statuses
from tests.fakes.mcp_admin import add
from tests.fakes.mcp_server import stdio
from tests.fakes.provider import FakeProvider, Response, chat_answer
from tests.harness import Daemon

STEPS = 20
ROUNDS = 10
# Fewer than any usual tokeniser takes for JSON, so the count errs high.
CHARACTERS_PER_TOKEN = 3


def measure(folder):
    """Every step also stores its call and asks the model, so one whose tool does nothing is taken off."""
    with Daemon(folder) as daemon, FakeProvider() as provider:
        api = daemon.api
        api.use(provider)
        without = _prompt_length(api, provider)
        many = add(api, stdio("many", many_tools=300))
        added = _prompt_length(api, provider) - without
        api.ok("DELETE", f"/mcp/servers/{many['id']}")
        add(api, stdio())
        served, idle = [], []
        for _ in range(ROUNDS):
            served += _steps(api, provider, ("mcp_fake_echo", {"text": "hi"}))
            idle += _steps(api, provider, ("read_resource", {}))
    bare, call = trio.run(_bare), (median(served) - median(idle)) * 1000
    return {
        "step_ms": median(served) * 1000,
        "call_ms": call,
        "bare_sdk_ms": bare,
        "over_sdk_ms": call - bare,
        "tokens_for_300_tools": added // CHARACTERS_PER_TOKEN,
    }


def _prompt_length(api, provider):
    provider.answer = lambda _: chat_answer("Done.")
    api.turn(api.new_conversation(title="Bench"))
    return len(json.dumps(provider.calls[-1], separators=(",", ":")))


def _steps(api, provider, call):
    answers = [Response([b"".join(calling(call).steps)]) for _ in range(STEPS)] + [chat_answer("Done.")]
    asked_at = []
    provider.answer = lambda _: asked_at.append(time.perf_counter()) or answers.pop(0)
    assert statuses(api.turn(api.new_conversation(title="Bench"))) == ["succeeded"] * STEPS
    return [later - earlier for earlier, later in pairwise(asked_at)]


async def _bare():
    server, times = stdio(), []
    async with Client(StdioServerParameters(command=server["command"], args=server["args"])) as client:
        for _ in range(STEPS * ROUNDS):
            began = time.perf_counter()
            await client.call_tool("echo", {"text": "hi"})
            times.append(time.perf_counter() - began)
    return median(times) * 1000
