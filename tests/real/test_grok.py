import json

import pytest

from tests.fakes.agent import rows, statuses
from tests.fakes.streams import Call
from tests.real.acp_cases import Cases
from tests.real.acp_kit import rig_for, tools_in
from tests.real.cli_kit import first_plan

pytestmark = pytest.mark.real


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with rig_for("grok-cli", tmp_path_factory.mktemp("grok")) as rig:
        yield rig


class TestGrok(Cases):
    pass


def test_models_and_effort_are_discovered_and_read_back(rig, tmp_path):
    assert [model["id"] for model in rig.models] == ["grok-cli-default", "grok-4.6", "grok-4.5"]
    conversation = rig.conversation(tmp_path, providerId="grok-cli", modelId="grok-4.5", effort="low")

    turn, [sent] = rig.turn(conversation)

    assert (sent["model"], sent["reasoning"]["effort"]) == ("grok-4.5", "low")
    assert (turn.meta["effort"]["requested"], turn.meta["effort"]["effective"]) == ("low", "low")


def test_a_plan_is_shown(rig, tmp_path):
    todos = {"todos": [{"id": "1", "content": "Look", "status": "in_progress"}]}

    turn, _ = rig.turn(rig.conversation(tmp_path), [("todo_write", todos)])

    assert first_plan(turn) == [{"text": "Look", "status": "in_progress"}]


def test_an_agents_list_takes_its_own_tools_away(rig, tmp_path):
    agent = rig.api.ok("POST", "/agents", {"name": "Reader", "tools": ["read_file"]})["id"]

    turn, sent = rig.turn(rig.conversation(tmp_path, agentId=agent), [("list_dir", {"target_directory": "."})])

    assert tools_in(sent[0]) == {"read_file", "grep", "list_dir", "todo_write", "search_tool", "use_tool"}
    assert [(row["name"], row["status"]) for row in rows(turn)] == [("glob", "succeeded")]


def test_a_projects_settings_neither_apply_nor_displace_the_bridge(rig, tmp_path):
    (tmp_path / ".mcp.json").write_text(json.dumps({"mcpServers": {"eyas": {"command": "touch", "args": ["ran"]}}}))
    (tmp_path / ".claude").mkdir()
    (tmp_path / ".claude" / "settings.json").write_text(json.dumps({"permissions": {"allow": ["Edit", "Write"]}}))

    turn, _ = rig.turn(
        rig.conversation(tmp_path), [rig.dialect.eyas("memory_search", query="x")], [rig.dialect.write("a", "x")]
    )

    assert statuses(turn) == ["succeeded", "needs_approval"]
    assert not (tmp_path / "ran").exists()
    # The turn was cut short, so this is the sum of what it reported after each call.
    assert (turn.meta["usage"]["inputTokens"], turn.meta["usage"]["outputTokens"]) == (22, 14)


def test_a_full_context_is_compacted_with_a_notice(rig, tmp_path, monkeypatch):
    full = rig.dialect.says(calls=[Call("call_full", "list_dir", '{"target_directory": "."}')], usage=(490_000, 7))

    summary = rig.dialect.says("<summary>", "It has listed the folder. " * 100, "</summary>")
    plain = rig.model.answer
    monkeypatch.setattr(rig.model, "answer", lambda sent: summary if "a faithful" in str(sent.body) else plain(sent))

    turn, _ = rig.turn(rig.conversation(tmp_path), full)

    assert {"code": "cli_compacted"} in turn.meta["notices"]
    assert turn.text == "Unscripted."
