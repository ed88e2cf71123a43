"""What was said to a local model reaches no remote one by way of another conversation."""

import json
from types import SimpleNamespace

import pytest

from tests.fakes.agent import calling, rows
from tests.fakes.crew import Crew, specialist
from tests.fakes.provider import FakeProvider, chat_answer, json_response
from tests.fakes.teams import with_background_model
from tests.harness import eventually
from tests.web.run_kit import reaches

REMOTE = {"providerId": "ollama", "modelId": "big:cloud"}


@pytest.fixture
def cloud(api, provider):
    """A remote model that makes the calls in `script`. The default model is local."""
    script = []

    def answer(request):
        calls = script.pop(0) if script and "messages" in request.body else []
        made = [{"function": {"name": name, "arguments": arguments}} for name, arguments in calls]
        return json_response({"message": {"role": "assistant", "content": "Yes.", "tool_calls": made}, "done": True})

    with FakeProvider() as fake:
        fake.listing, fake.answer = lambda _: json_response({"models": [{"name": "big:cloud"}]}), answer
        api.use(fake, "ollama", fake.origin)
        api.use(provider)
        yield SimpleNamespace(script=script, heard=lambda: json.dumps(fake.calls).lower())


def last_meta(api, card):
    reaches(api, card, "completed")
    return api.conversation(card)["messages"][-1]["turnMeta"]


def test_local_cards_and_threads_are_closed_to_a_remote_model(daemon, api, provider, cloud):
    stages = [{"id": "new", "name": "New"}, {"id": "a", "name": "A", "agentId": "engineer"}]
    shop = api.ok("POST", "/projects", {"name": "Shop", "stages": stages})["id"]
    Crew(provider, walnut=[calling(("board_create", {"title": "Walnut two"}))], look=[calling(("board_list", {}))])
    api.turn(local := api.new_conversation(projectId=shop), "the walnut")
    api.turn(home := api.ok("POST", "/agents/engineer/home-thread")["conversationId"], "a walnut")
    api.new_conversation(projectId=shop, title="Hazel")
    api.ok("PATCH", "/agents/engineer", REMOTE)

    cloud.script.append(
        [
            ("board_list", {}),
            ("board_list", {"query": "waln"}),
            ("board_read", {"card": local}),
            ("board_move", {"card": local, "stage": "A"}),
            ("handoff_to_colleague", {"agent": "Engineer", "task": "go on"}),
        ]
    )
    listed, searched, read, moved, _ = rows(api.turn(api.new_conversation(projectId=shop, **REMOTE)))
    assert "Hazel" in listed["output"] and searched["output"].startswith("New (0 cards)")
    assert (read["code"], moved["code"]) == ("card_is_local", "card_is_local")
    # As a turn is stored that was stopped before it had a model.
    api.turn(local, "more walnut")
    daemon.query("UPDATE messages SET meta = '{}' WHERE id = ?", api.conversation(local)["messages"][-1]["id"])
    api.ok("POST", f"/conversations/{local}/move", {"stageId": "a"})
    for card in (home, local):
        meta = last_meta(api, card)
        assert meta["provider"] == "vllm" and {"code": "kept_local"} in meta["notices"]
    assert "walnut" not in cloud.heard()
    assert "Walnut two" in rows(api.turn(api.new_conversation(projectId=shop), "look"))[0]["output"]


def test_a_note_from_a_local_conversation_stays_local_until_its_user_lets_it_go(api, provider, cloud):
    with_background_model(api)
    provider.answer = lambda _: chat_answer('[{"title": "Allergy", "text": "Ada has an allergy to walnut."}]')
    api.turn(api.new_conversation(title="Health"), "I have an allergy")
    [note] = eventually(lambda: api.ok("GET", "/memory/notes")["notes"])
    api.ok("PUT", "/memory/settings", {"capture": False})
    api.ok("PATCH", f"/memory/notes/{note['id']}", {"pinned": True})
    api.ok("PATCH", "/agents/researcher", {"providerId": "vllm", "modelId": "fake-small"})
    search = ("memory_search", {"query": "allergy"})
    crew = Crew(provider, below=[calling(search)], own=[calling(search)])

    cloud.script.append([search, ("memory_expand", {"id": note["id"]}), specialist("allergy below", "Researcher")])
    api.turn(remote := api.new_conversation(title="Far", **REMOTE), "My allergy?")
    assert len(crew.requests["below"]) == 2 and "walnut" not in cloud.heard() + json.dumps(crew.requests)
    assert "walnut" in rows(api.turn(api.new_conversation(title="Near"), "my own"))[0]["output"]
    assert "walnut" in json.dumps(crew.requests["own"][0])
    api.ok("PATCH", f"/memory/notes/{note['id']}", {"localOnly": False})
    api.turn(remote, "My allergy?")
    assert "walnut" in cloud.heard()
