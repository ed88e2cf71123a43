"""What is left, and who can reach it, once something has been moved, removed or deleted."""

import json
from pathlib import Path

from tests.fakes.agent import allow, calling, one_call, read, write
from tests.fakes.crew import Crew, children, specialist
from tests.fakes.provider import Gate
from tests.harness import Daemon, eventually
from tests.web.conftest import id_of
from tests.web.thread_kit import refusal


def workspace_of(api, conversation):
    return Path(api.conversation(conversation)["workingDirectories"][0]["path"])


def test_a_conversation_moves_between_turns_and_leaves_its_projects_prompt_behind(api, provider, shop):
    Crew(provider, boss=[calling(specialist("helper"))], helper=[calling(("run_command", {"command": "sudo ls"}))])
    running = api.start_turn(shop.card, "boss")
    eventually(lambda: api.conversation(shop.card)["status"] == "waiting_approval")
    assert refusal(api.patch(shop.one, json={"projectId": None})) == (409, "busy_while_sharing")
    api.ok("POST", f"{shop.one}/stop")
    running.finish()
    api.ok("PATCH", shop.one, {"projectId": None})
    assert shop.ada.get(f"/conversations/{children(api, shop.card)[0]['conversationId']}").status_code == 404

    secret = api.ok("POST", "/projects", {"name": "Merger", "prompt": "We buy Acme. " * 100})["id"]
    one = f"/conversations/{(moved := api.new_conversation(projectId=secret, title='Terms'))}"
    api.turn(moved)
    assert "Acme" in api.get(f"{one}/context").text
    api.ok("PATCH", one, {"projectId": shop.id})
    assert "Acme" not in json.dumps(shop.ada.ok("GET", f"{one}/context")["composition"]["sections"])


def test_a_workspace_is_reached_by_those_who_see_it_and_goes_with_its_last_user(api, provider, shop):
    ada, workspace = shop.ada, workspace_of(api, shop.card)
    (workspace / "a").write_text("text")
    hers = ada.new_conversation(title="Hers", workingDirectories=[str(workspace)])
    assert one_call(ada, provider, hers, read(workspace / "a"))["status"] == "succeeded"
    api.ok("PATCH", shop.path, {"members": []})
    assert one_call(ada, provider, hers, read(workspace / "a"))["status"] == "denied"
    api.ok("DELETE", shop.one)
    assert not workspace.exists()


def test_forks_keep_a_deleted_sources_workspace_until_the_last_has_gone(api, provider, project):
    api.turn(source := api.new_conversation(title="Source"))
    workspace = workspace_of(api, source)
    (workspace / "a").write_text("text")
    first = api.ok("POST", f"/conversations/{source}/fork", {})["id"]
    api.ok("DELETE", f"/conversations/{source}")
    api.ok("PATCH", f"/conversations/{first}", {"workingDirectories": [str(workspace), str(project)]})
    second = api.ok("POST", f"/conversations/{first}/fork", {})["id"]
    api.ok("DELETE", f"/conversations/{first}")
    assert one_call(api, provider, second, read("a"))["status"] == "succeeded"
    api.ok("DELETE", f"/conversations/{second}")
    assert not workspace.exists() and project.exists()


def test_a_locked_out_users_message_is_not_answered_and_a_compaction_is_its_askers(api, daemon, provider, shop):
    ada, ada_id = shop.ada, id_of(shop.ada)
    api.turn(shop.card)
    api.turn(shop.card)
    ada.ok("POST", f"{shop.one}/compact")
    provider.say(gate := Gate())
    running = api.start_turn(shop.card)
    gate.wait_until_reached()
    ada.start_turn(shop.card, "mine").close()
    api.ok("PATCH", f"/users/{ada_id}", {"disabled": True})
    gate.open()
    running.finish()
    assert api.sse("GET", f"{shop.one}/stream").finish().meta["outcome"] == "stopped"
    daemon.stop()
    assert daemon.query("SELECT purpose FROM calls WHERE user_id = ?", ada_id) == [("summary",)]


def test_a_deleted_agent_hands_its_project_no_tools(api, provider):
    agent = api.ok("POST", "/agents", {"name": "Reader", "tools": ["read_file"]})["id"]
    fields = {"name": "Docs", "agentId": agent}
    path = f"/projects/{(project := api.ok('POST', '/projects', fields)['id'])}"
    conversation = api.new_conversation(projectId=project, agentId=None, title="Plain")
    allow(api, "write_file")
    assert one_call(api, provider, conversation, write("a"))["status"] == "denied"
    api.ok("DELETE", f"/agents/{agent}")
    assert one_call(api, provider, conversation, write("a"))["status"] == "denied"
    assert api.conversation(api.new_conversation(projectId=project))["agentId"] == agent
    api.ok("PATCH", path, {"agentId": None})
    assert one_call(api, provider, conversation, write("a"))["status"] == "succeeded"


def test_a_deleted_note_leaves_the_compositions(api, daemon):
    note = api.ok("POST", "/memory/notes", {"text": "The safe's code is tangerine. " * 30, "pinned": True})["id"]
    api.turn(conversation := api.new_conversation(title="Safe"))
    assert "tangerine" in api.get(f"/conversations/{conversation}/context").text
    api.ok("DELETE", f"/memory/notes/{note}")
    assert "tangerine" not in json.dumps(api.ok("GET", f"/conversations/{conversation}/context")["composition"])
    assert "tangerine" not in str(daemon.query("SELECT text FROM section_texts"))


def test_a_member_who_goes_and_those_who_stay_keep_copies_of_each_others_designs(api, provider, shop):
    ada = shop.ada
    hers, his = (one.ok("POST", "/designs", {"name": "Look", "markup": "<p>before</p>"})["id"] for one in (ada, api))
    ada.ok("PATCH", shop.one, {"designIds": [hers]})
    api.ok("PATCH", shop.path, {"designIds": [hers, his]})
    private = ada.new_conversation(title="Hers", designIds=[his])
    api.ok("PATCH", shop.path, {"members": []})
    for author, design, other, conversation in ((ada, hers, api, shop.card), (api, his, ada, private)):
        author.ok("PATCH", f"/designs/{design}", {"markup": "<p>after</p>"})
        assert other.get(f"/designs/{design}").status_code == 404
        other.turn(conversation)
        assert "<p>before</p>" in provider.calls[-1]["messages"][0]["content"]
    assert api.ok("GET", shop.path)["designIds"] == [*api.conversation(shop.card)["designIds"], his]


def test_a_shared_conversation_has_no_placeholder_for_a_note_and_takes_none_from_anothers_words(tmp_path, provider):
    def captures():
        eventually(lambda: not any("/memory/" in path for path in api.actors()))
        return sum("You keep notes" in call["messages"][0]["content"] for call in provider.calls)

    with Daemon(tmp_path, "privacy.loopbackIsLocal: false") as daemon:
        api, ada = daemon.api, daemon.add_user("ada", "user")
        api.use(provider)
        api.ok("PUT", "/routing/tiers/heartbeat", {"model": {"providerId": "vllm", "modelId": "fake-large"}})
        api.ok("POST", "/memory/notes", {"text": "My lawyer is anna@firma.de.", "pinned": True})
        project = api.ok("POST", "/projects", {"name": "Shop", "members": [id_of(ada)]})["id"]
        one = f"/conversations/{(conversation := api.new_conversation(title='Terms'))}"
        api.turn(conversation, "The buyer is bob@firma.de")
        assert captures() == 1
        api.ok("PATCH", one, {"projectId": project})
        reply = api.turn(conversation, "Ask my lawyer").frames[-1]["message"]["id"]
        assert captures() == 2
        assert "anna" not in str(daemon.query("SELECT value FROM placeholders"))

        ada.sse("POST", f"{one}/thread/{reply}/regenerate").finish()
        assert captures() == 2
        roster = [{"providerId": "vllm", "modelId": model} for model in provider.models]
        api.ok("PUT", "/god-mode/roster", {"models": roster, "chair": roster[0]})
        api.ok("PATCH", one, {"godMode": True, "raceConfirmed": True})
        assert ada.sse("POST", f"{one}/thread/{reply}/regenerate").finish().meta["outcome"] == "completed"
        assert captures() == 2
        api.ok("PATCH", one, {"godMode": False})
        allow(ada, "write_file")
        one_call(ada, provider, conversation, write("a", "[EMAIL_1] [EMAIL_2]"), content="Write addresses")
        written = (workspace_of(api, conversation) / "a").read_text()
        assert "bob@firma.de" in written and "anna" not in written
