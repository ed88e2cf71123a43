import pytest

from eyas.conversations.blocks import Image
from eyas.mcp.call_window import CallWindow
from eyas.mcp.serving import Routing, ToolReply, UnknownTool, respond
from eyas.providers.request import ToolDefinition

NOW = "2026-07-28"
VERSION = "io.modelcontextprotocol/protocolVersion"
ENVELOPE = {VERSION: NOW, "io.modelcontextprotocol/clientCapabilities": {}}


class Host:
    instructions = "Be brief."

    def __init__(self):
        self.calls = []

    async def list_tools(self):
        return [ToolDefinition("look", "Looks.", {"type": "object"})]

    async def call_tool(self, name, arguments, meta):
        self.calls.append((name, arguments, meta))
        if name == "crash":
            raise KeyError("a secret")
        if name != "look":
            raise UnknownTool
        return ToolReply("seen", (Image("image/png", data="AAAA"),), is_error=True)


def message(method, **params):
    return {"jsonrpc": "2.0", "id": 0, "method": method, "params": params}


@pytest.mark.parametrize(
    ("wanted", "agreed"),
    [("2024-11-05", "2024-11-05"), ("2025-06-18", "2025-06-18"), (NOW, "2025-11-25"), ([], "2025-11-25")],
)
async def test_initialize_agrees_on_a_revision_that_has_it(wanted, agreed):
    result = (await respond(message("initialize", protocolVersion=wanted), Host())).message["result"]
    assert (result["protocolVersion"], result["capabilities"]) == (agreed, {"tools": {}})
    assert result["instructions"] == "Be brief." and "resultType" not in result


@pytest.mark.parametrize("envelope", [{}, ENVELOPE])
async def test_a_call_reaches_the_host_with_its_meta_and_returns_text_and_images(envelope):
    host, meta = Host(), {**envelope, "toolUseId": "t1"}
    answer = await respond(message("tools/call", name="look", arguments={"at": 1}, _meta=meta), host)
    assert host.calls == [("look", {"at": 1}, meta)] and answer.message["id"] == 0
    result = answer.message["result"]
    image = {"type": "image", "data": "AAAA", "mimeType": "image/png"}
    assert result["content"] == [{"type": "text", "text": "seen"}, image] and result["isError"]
    assert ("resultType" in result) == bool(envelope)


async def test_notifications_and_responses_get_no_answer_and_run_nothing():
    host = Host()
    assert await respond(b'{"jsonrpc": "2.0", "method": "tools/call", "params": {"name": "look"}}', host) is None
    assert await respond({"jsonrpc": "2.0", "id": 1, "result": {}}, host) is None
    assert host.calls == []


@pytest.mark.parametrize(
    ("sent", "routing", "code", "status"),
    [
        (b"{", None, -32700, 400),
        (b'"\xff"', None, -32700, 400),
        pytest.param(b"[" * 100_000, None, -32700, 400, id="deep"),
        ([message("ping")], None, -32600, 400),
        ({"id": 1, "method": "ping"}, None, -32600, 400),
        (message("ping") | {"id": True}, None, -32600, 400),
        (message("ping") | {"params": []}, None, -32602, 400),
        (message("tools/call"), None, -32602, 200),
        (message("tools/call", name="look", arguments=[]), None, -32602, 200),
        (message("tools/call", name="other"), None, -32602, 200),
        (message("tools/call", name="crash"), None, -32603, 200),
        (message("prompts/list"), None, -32601, 200),
        (message("ping", _meta=ENVELOPE), None, -32601, 404),
        (message("tools/list"), Routing(NOW, "tools/list", None), -32602, 400),
        (message("tools/list", _meta=ENVELOPE), Routing(None, "tools/list", None), -32020, 400),
        (message("tools/call", name="look", _meta=ENVELOPE), Routing(NOW, "tools/call", "other"), -32020, 400),
        (message("tools/list", _meta=ENVELOPE | {VERSION: "2030-01-01"}), None, -32022, 400),
    ],
)
async def test_each_bad_message_has_its_error(sent, routing, code, status):
    answer = await respond(sent, Host(), routing)
    assert (answer.message["error"]["code"], answer.status) == (code, status)
    assert "secret" not in str(answer.message)


def test_the_window_slides_and_refused_calls_do_not_count():
    window = CallWindow()
    assert [window.admit("ada", now) for now in (0, 10, 20, 30, 89.5, 90, 91, 100)] == [0, 0, 0, 60, 1, 0, 9, 0]
    assert window.admit("bob", 100) == 0
