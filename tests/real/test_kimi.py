import json

import pytest

from tests.fakes.streams import Call, refusal
from tests.real.acp_cases import Cases
from tests.real.acp_kit import rig_for
from tests.real.cli_kit import first_plan

pytestmark = pytest.mark.real


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with rig_for("kimi-cli", tmp_path_factory.mktemp("kimi")) as rig:
        yield rig


class TestKimi(Cases):
    pass


def test_a_gateways_models_are_offered_with_thinking_as_a_switch(rig, tmp_path):
    assert [model["id"] for model in rig.models] == ["kimi-cli-default", "fake-small", "fake-large"]
    conversation = rig.conversation(tmp_path, providerId="kimi-cli", modelId="fake-large", effort="none")

    turn, [sent] = rig.turn(conversation)

    assert (sent["model"], sent["thinking"]["type"]) == ("fake-large", "disabled")
    assert turn.meta["effort"]["effective"] == "none"


def test_its_own_words_are_notices_and_not_the_answer(rig, tmp_path):
    todos = json.dumps({"todos": [{"title": "Look", "status": "done"}]})
    full = rig.dialect.says(calls=[Call("call_full", "TodoList", todos)], usage=(127_000, 7))
    busy = refusal("chat", 500, "busy")

    turn, _ = rig.turn(rig.conversation(tmp_path), busy, full, rig.dialect.says("It planned."))

    assert first_plan(turn) == [{"text": "Look", "status": "completed"}]
    assert {"code": "cli_compacted"} in turn.meta["notices"]
    assert turn.text == "Unscripted."


def test_a_refused_key_asks_for_a_sign_in(rig, tmp_path):
    turn, _ = rig.turn(rig.conversation(tmp_path), refusal("chat", 401, "no"))

    assert (turn.meta["error"]["kind"], turn.meta["error"]["code"]) == ("auth", "cliSignIn")
