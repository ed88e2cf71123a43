"""EYAS's tools for one CLI session. All that a call may do follows from its secret, and none of it from the request."""

import hashlib
import logging
import secrets
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import trio

from actors.clis.table import Clis
from eyas.mcp import serving
from eyas.mcp.serving import ToolReply
from eyas.providers.failures import ProviderError
from eyas.providers.http.client import HttpClient
from eyas.providers.http.messages import HttpRequest
from eyas.providers.request import ToolDefinition

SELF_TEST_TIMEOUT = 10.0

log = logging.getLogger(__name__)


class ToolBridge:
    instructions = "These are EYAS's tools. Its memory is the only memory."

    def __init__(self, url: str, tools: Sequence[ToolDefinition]) -> None:
        self.url, self.secret, self._tools = url, secrets.token_urlsafe(24), tools
        # Set while the session answers. A spare has no turn to act for.
        self.run: Callable[[str, dict[str, Any]], Awaitable[ToolReply]] | None = None

    async def serve(self, message: dict[str, Any]) -> dict[str, Any] | None:
        answer = await serving.respond(message, self)
        return answer.message if answer else None

    async def list_tools(self) -> Sequence[ToolDefinition]:
        return self._tools

    async def call_tool(self, name: str, arguments: dict[str, Any], meta: Mapping[str, Any]) -> ToolReply:
        if self.run is None:
            return ToolReply("No turn is running.", is_error=True)
        return await self.run(name, arguments)


@contextmanager
def opened(clis: Clis, tools: Sequence[ToolDefinition]) -> Iterator[ToolBridge]:
    bridge = ToolBridge(clis.bridge_url, tools)
    clis.bridges[_key(bridge.secret)] = bridge
    try:
        yield bridge
    finally:
        del clis.bridges[_key(bridge.secret)]


def find(clis: Clis, secret: str) -> ToolBridge | None:
    return clis.bridges.get(_key(secret))


async def self_test(clis: Clis, http: HttpClient) -> bool:
    """Lists a tool through the whole web stack, as a CLI will."""
    probe = ToolDefinition("probe", "", {"type": "object"})
    problem = f"No answer within {SELF_TEST_TIMEOUT:.0f} s."
    with opened(clis, [probe]) as bridge, trio.move_on_after(SELF_TEST_TIMEOUT):
        body = b'{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}'
        request = HttpRequest(bridge.url, {"authorization": f"Bearer {bridge.secret}"}, body)
        try:
            if (await http.json(request, dict[str, Any])).get("result") == await serving.listed(bridge):
                log.info("cli_bridge_self_test_passed")
                return True
            problem = "It listed other tools."
        except ProviderError as error:
            problem = error.detail
    log.warning("cli_bridge_self_test_failed", extra={"cause": problem})
    return False


def _key(secret: str) -> bytes:
    """So that the time of a look-up tells nothing of a secret."""
    return hashlib.sha256(secret.encode(errors="replace")).digest()
