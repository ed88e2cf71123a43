import pytest

from tests.fakes.agent import allow, statuses
from tests.fakes.streams import Call
from tests.real.acp_cases import Cases
from tests.real.acp_kit import rig_for, tools_in
from tests.real.cli_kit import first_plan

pytestmark = pytest.mark.real


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with rig_for("opencode", tmp_path_factory.mktemp("opencode")) as rig:
        yield rig


class TestOpenCode(Cases):
    pass


def test_a_model_that_would_patch_gets_our_tools_instead(rig, tmp_path):
    rig.model.models.append("gpt-5")
    rig.api.ok("POST", "/model/providers/opencode/models/refresh")
    conversation = rig.conversation(tmp_path, providerId="opencode", modelId="gpt-5", effort="low")
    todos = {"todos": [{"content": "Look", "status": "pending", "priority": "high"}]}

    turn, sent = rig.turn(conversation, [("todowrite", todos)])

    assert (sent[0]["model"], sent[0]["reasoning_effort"]) == ("gpt-5", "low")
    assert "eyas_edit_file" in tools_in(sent[0]) and "apply_patch" not in tools_in(sent[0])
    assert first_plan(turn) == [{"text": "Look", "status": "pending"}]


def test_a_second_folder_takes_one_decision(rig, tmp_path):
    folders = [tmp_path / "first", tmp_path / "second"]
    for folder in folders:
        folder.mkdir()
    conversation = rig.api.new_conversation(title="Titled", workingDirectories=list(map(str, folders)))
    allow(rig.api, "write_file", conversationId=conversation)

    turn, sent = rig.turn(conversation, [rig.dialect.write(f"{folders[1]}/a.txt", "there")])

    assert (statuses(turn), (folders[1] / "a.txt").read_text()) == (["succeeded"], "there")
    assert "reasoning_effort" not in sent[0]


def test_an_edit_tells_nothing_of_a_file_out_of_reach(rig, tmp_path):
    (tmp_path / "environment").symlink_to("/proc/self/environ")
    guesses = [{"filePath": "environment", "oldString": guess, "newString": "x"} for guess in ("HOME=/", "HOME=?")]

    turn, sent = rig.turn(rig.conversation(tmp_path), [("edit", guess) for guess in guesses])

    right, wrong = (message["content"] for message in sent[-1]["messages"] if message["role"] == "tool")
    assert right == wrong and "edit" not in tools_in(sent[0]) and "succeeded" not in statuses(turn)


def test_it_makes_no_summary_of_its_own(rig, tmp_path):
    full = rig.dialect.says(calls=[Call("call_full", "glob", '{"pattern": "*"}')], usage=(127_000, 7))

    turn, sent = rig.turn(rig.conversation(tmp_path), full)

    assert (turn.text, len(sent)) == ("Unscripted.", 2)
