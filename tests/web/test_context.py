"""The recorded composition is what the model was really sent."""

import pytest

from tests.expiring import delete_expired
from tests.fakes.agent import calling
from tests.fakes.provider import DONE, Gate, Response, delta, usage
from tests.harness import FAKE_IS_REMOTE
from tests.web.clis.kit import play, with_fake_cli
from tests.web.conftest import id_of

NOTE = "The accountant is Anna, anna@firma.de"

pytestmark = pytest.mark.config(FAKE_IS_REMOTE)


def composition(api, conversation, **query):
    return api.ok("GET", f"/conversations/{conversation}/context", params=query)["composition"]


def sections(made):
    return {section["name"]: section for section in made["sections"]}


def as_sent(made, zone):
    return [section["sent"] or section["assembled"] for section in made["sections"] if section["zone"] == zone]


def set_window(api, model, window):
    api.ok("PATCH", f"/model/providers/vllm/models/{model}", {"contextWindow": window})


def test_each_section_is_recorded_as_sent_with_the_memory_that_was_delivered(api, provider, daemon):
    set_window(api, "fake-small", 40_000)
    api.ok("POST", "/memory/notes", {"text": NOTE, "pinned": True})
    agent = api.ok("POST", "/agents", {"name": "Clerk", "systemPrompt": "Copy in bob@firma.de."})["id"]
    project = api.ok("POST", "/projects", {"name": "Books", "prompt": "ledger " * 10_000})["id"]
    conversation = api.new_conversation(agentId=agent, projectId=project)
    assert composition(api, conversation) is None and api.conversation(conversation)["contextFill"] is None

    daemon.query("UPDATE conversations SET created_at = '2026-01-01T00:00:00.000000Z'")
    gate = Gate()
    provider.script(calling(("memory_search", {"query": "accountant"})))
    provider.script(Response([delta(content="Anna."), gate, delta("stop"), usage(prompt=20_000), DONE]))
    turn = api.start_turn(conversation, "Who keeps the books?")
    gate.wait_until_reached()
    running = composition(api, conversation)
    gate.open()
    turn.finish()

    made, (system, question, *_) = composition(api, conversation), provider.calls[1]["messages"]
    assert running["sections"] == made["sections"] and not running["measured"]
    assert "\n\n".join(as_sent(made, "system")) == system["content"]
    assert all(text in question["content"] for text in as_sent(made, "turn"))
    assert made["tools"] == [tool["function"]["name"] for tool in provider.calls[1]["tools"]]
    found = sections(made)
    assert list(found)[-2:] == ["turn-time", "memory-recall"]
    assert (found["agent"]["assembled"], found["agent"]["sent"]) == ("Copy in bob@firma.de.", "Copy in [EMAIL_1].")
    assert found["memory-recall"]["masked"] == {"email": 1} and "[EMAIL_2]" in found["memory-recall"]["sent"]
    assert [name for name, section in found.items() if section["cutFrom"]] == ["project"]
    assert found["project"]["tokens"] < 40_000 / 3 < found["project"]["cutFrom"]
    assert (made["screening"], made["maskedResults"]) == ("scanned", {"memory_search": 1})
    delivered = {"sizedFor": 40_000, "recall": "delivered", "notes": 1, "whole": 1, "drillCalls": 1, "drilledNotes": 1}
    assert made["memory"].items() >= delivered.items()
    (figures,) = api.ok("GET", "/memory-delivery")["providers"]
    assert figures.items() >= {"provider": "vllm", "turns": 1, "delivered": 1, "drillCalls": 1}.items()

    # The last call's count, not the sum of both, and the next model's window at once.
    assert api.conversation(conversation)["contextFill"] == {"tokens": 20_000, "measured": True, "window": 40_000}
    set_window(api, "fake-large", 40_001)
    changed = api.ok("PATCH", f"/conversations/{conversation}", {"providerId": "vllm", "modelId": "fake-large"})
    assert changed["contextFill"]["window"] == 40_001

    api.ok("PATCH", f"/conversations/{conversation}", {"providerId": "vllm", "modelId": "fake-small"})
    provider.script(Response([delta(content="No count."), delta("stop"), DONE]))
    api.turn(conversation, "And again")
    assert provider.calls[-1]["messages"][0] == system
    assert not api.conversation(conversation)["contextFill"]["measured"]
    assert composition(api, conversation, turnId=made["turnId"]) == made != composition(api, conversation)
    kept = "SELECT count(*) FROM section_texts WHERE instr(text, 'ledger')"
    assert daemon.query(kept) == [(1,)]

    for turn_id, texts in ((made["turnId"], 1), (composition(api, conversation)["turnId"], 0)):
        daemon.query("UPDATE compositions SET at = '2020' WHERE turn_id = ?", turn_id)
        with daemon.database() as db:
            delete_expired(db)
        assert composition(api, conversation, turnId=turn_id) is None
        assert daemon.query(kept) == daemon.query("SELECT count(*) FROM compositions") == [(texts,)]


def test_recalled_notes_stay_their_owners_when_the_conversation_is_shared(api, daemon):
    api.ok("POST", "/memory/notes", {"text": NOTE, "pinned": True})
    project = api.ok("POST", "/projects", {"name": "Books"})["id"]
    conversation = api.new_conversation(projectId=project)
    api.turn(conversation)
    with daemon.add_user("mia", "user") as mia:
        assert mia.get(f"/conversations/{conversation}/context").status_code == 404
        assert mia.ok("GET", "/memory-delivery")["providers"] == []
        api.ok("PATCH", f"/projects/{project}", {"members": [id_of(mia)]})
        seen = composition(mia, conversation)
    assert "memory-recall" in sections(seen) and "accountant" not in str(seen)
    assert NOTE in sections(composition(api, conversation))["memory-recall"]["assembled"]

    api.ok("PUT", "/privacy/policy", {"enabled": False})
    api.turn(conversation)
    made = composition(api, conversation)
    assert (made["memory"]["recall"], made["screening"], made["policyVersion"]) == ("shared", "off", None)


def test_claude_code_is_measured_by_its_last_round_trip_in_the_window_that_it_names(tmp_path):
    def round_trip(**counts):
        event = {"type": "message_start", "message": {"id": "m", "usage": counts}}
        return ["line", {"type": "stream_event", "event": event}]

    result = {"type": "result", "subtype": "success", "modelUsage": {"opus": {"contextWindow": 1_000_000}}}
    with with_fake_cli(tmp_path) as daemon:
        api = daemon.api
        api.ok("POST", "/memory/notes", {"text": NOTE})
        conversation = api.new_conversation()
        steps = [round_trip(input_tokens=500), round_trip(input_tokens=40, cache_read_input_tokens=600)]
        play(api, conversation, *steps, ["bridged", "memory_search", {"query": "accountant"}], ["line", result])
        assert api.conversation(conversation)["contextFill"] == {"tokens": 640, "measured": True, "window": 1_000_000}
        made = composition(api, conversation)
        assert made["memory"]["throughCli"] and made["maskedResults"] == {"memory_search": 1}
