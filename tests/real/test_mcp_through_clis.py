"""The protocol's reference servers, called by each real CLI over the bridge."""

import json

import pytest

from tests.fakes import streams
from tests.fakes.agent import allow, rows, statuses
from tests.fakes.mcp_admin import add
from tests.fakes.mcp_server import stdio
from tests.fakes.provider import FakeProvider
from tests.real.acp_kit import CONFIG, DIALECTS, model_for, no_notes, tools_in
from tests.real.cli_kit import cli_daemon, loopback_only, programs, use
from tests.real.mcp_reference import EVERYTHING, FILESYSTEM, everything_over
from tests.real.npm import npm_command

pytestmark = pytest.mark.real


def step(dialect, are_many, tool, **arguments):
    name, arguments = ("tool_call", {"name": tool, "arguments": arguments}) if are_many else (tool, arguments)
    return dialect.calls(dialect.eyas(name, **arguments))


@pytest.mark.parametrize("are_many", [False, True])
def test_every_cli_uses_the_servers_under_the_gate(tmp_path, are_many):
    paths = programs(*DIALECTS)
    (node, everything), (_, filesystem) = npm_command(EVERYTHING), npm_command(FILESYSTEM)
    (folder := tmp_path / "files").mkdir()
    (note := folder / "note.txt").write_text("Grüße")
    with (
        loopback_only() as variables,
        everything_over("http", tmp_path) as (url, _),
        cli_daemon(tmp_path / "eyas", paths, CONFIG, **variables) as daemon,
    ):
        no_notes(api := daemon.api)
        add(api, {"name": "near", "command": node, "args": [everything, "stdio"]})
        add(api, {"name": "far", "transport": "http", "url": url})
        add(api, {"name": "files", "command": node, "args": [filesystem, str(folder)]})
        if are_many:
            add(api, stdio("many", many_tools=300))
        allow(api, "mcp_near_get-sum", "mcp_far_echo", "mcp_files_read_text_file")

        for provider_id, dialect in DIALECTS.items():
            with FakeProvider() as model:
                model_for(model, provider_id)
                if dialect.protocol == "anthropic":
                    streams.speak(model, "anthropic")
                use(api, provider_id, model.origin if dialect.protocol == "anthropic" else model.url)
                model.script(
                    *[dialect.calls(dialect.eyas("tool_search", query="sum of two numbers"))] * are_many,
                    step(dialect, are_many, "mcp_near_get-sum", a=4000, b=242),
                    step(dialect, are_many, "mcp_far_echo", message="walnut"),
                    step(dialect, are_many, "mcp_files_read_text_file", path=str(note)),
                    step(dialect, are_many, "mcp_files_write_file", path=str(note), content="gone"),
                )
                chat = api.new_conversation(title="MCP")

                turn = api.turn(chat, provider=provider_id, model=f"{provider_id}-default")

                assert statuses(turn) == ["succeeded"] * (3 + are_many) + ["needs_approval"], provider_id
                offered = tools_in(model.calls[0])
                assert len(offered) < (32 if are_many else 64) and max(map(len, offered)) <= 64
                assert not are_many or '"required":["a","b"]' in rows(turn)[0]["output"]
                sent = json.dumps(model.calls[-1], ensure_ascii=False)
                assert all(result in sent for result in ("4242", "Echo: walnut", "Grüße")), provider_id
                assert (turn.meta["provider"], note.read_text()) == (provider_id, "Grüße")
