"""The protocol's reference servers, in turns through the daemon."""

import json

import pytest

from tests.fakes.agent import allow, calling, rows
from tests.fakes.mcp_admin import add, awaited, called, question_in
from tests.real.mcp_reference import EVERYTHING, FILESYSTEM, everything_over
from tests.real.npm import npm_command

pytestmark = pytest.mark.real


@pytest.fixture(params=["stdio", "http", "sse"])
def everything(request, api, tmp_path):
    node, script = npm_command(EVERYTHING)
    if request.param == "stdio":
        yield add(api, {"name": "all", "command": node, "args": [script, "stdio"]})
        return
    with everything_over(request.param, tmp_path) as (url, process):
        yield add(api, {"name": "all", "transport": request.param, "url": url})
        process.kill()
        process.wait()
        (server,) = api.ok("GET", "/mcp/servers")["servers"]
        assert not api.ok("POST", f"/mcp/servers/{server['id']}/test")["ok"]
        awaited(api, server, "error")


def test_server_everything(api, provider, everything):
    assert everything["toolCount"] >= 12 and everything["resourceCount"] and everything["promptCount"]
    assert everything["leftOut"] == []
    assert "42" in called(api, provider, "mcp_all_get-sum", {"a": 40, "b": 2})["output"]
    assert len(called(api, provider, "mcp_all_get-tiny-image")["images"]) == 1
    assert "data:image/png;base64,iVBOR" in json.dumps(provider.calls[-1])
    uri = api.ok("GET", f"/mcp/servers/{everything['id']}")["resources"][0]["uri"]
    assert "Everything" in called(api, provider, "read_resource", {"uri": uri})["output"]
    assert api.ok("POST", f"/mcp/servers/{everything['id']}/prompts/get", {"name": "simple-prompt"})["text"]

    chat = api.new_conversation(title="MCP")
    provider.script(calling(("mcp_all_trigger-long-running-operation", {"duration": 100, "steps": 1000})))
    turn = api.start_turn(chat)
    while (progress := turn.until("notice"))["code"] != "tool_progress":
        pass
    api.ok("POST", f"/conversations/{chat}/stop")
    assert (progress["total"], turn.finish().meta["outcome"]) == (1000, "stopped")

    allow(api, "mcp_all_trigger-elicitation-request")
    provider.script(calling(("mcp_all_trigger-elicitation-request", {})))
    question = question_in(turn := api.start_turn(chat))
    assert {"text", "boolean", "integer", "number", "choice", "choices"} == {one["kind"] for one in question["fields"]}
    api.ok(
        "POST", f"/conversations/{chat}/questions/{question['id']}", {"action": "accept", "content": {"name": "Ada"}}
    )
    assert "Ada" in rows(turn.finish())[0]["output"]


def test_server_filesystem(api, provider, daemon):
    (folder := daemon.folder / "home" / "my files").mkdir()
    node, script = npm_command(FILESYSTEM)
    add(api, {"name": "files", "command": node, "args": f'"{script}" "~/my files"'})
    chat, path = api.new_conversation(title="MCP"), str(folder / "note.txt")
    row = called(api, provider, "mcp_files_write_file", {"path": path, "content": "Grüße"}, chat)
    assert (row["status"], list(folder.iterdir())) == ("needs_approval", [])
    api.ok("POST", f"/autonomy/approvals/{row['approvalId']}/approve", {"continue": True})
    api.sse("GET", f"/conversations/{chat}/stream").finish()
    assert called(api, provider, "mcp_files_read_text_file", {"path": path})["output"] == "Grüße"
    outside = called(api, provider, "mcp_files_read_text_file", {"path": str(daemon.log_file)})
    assert outside["status"] == "failed" and "Access denied" in outside["output"]
