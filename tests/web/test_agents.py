"""Agents, projects and folders."""

import pytest

from eyas.agents.built_in import FIRST_AGENTS
from tests.fakes.agent import calling, read, results_in, rows, statuses
from tests.fakes.provider import chat_answer, json_response
from tests.harness import FAKE_KEY, eventually
from tests.web.conftest import id_of

CAPTURED = '[{"title": "Tomatoes", "text": "The greenhouse tomatoes are Brandywine.", "replaces": null}]'


def test_a_conversation_follows_its_agents_model_and_effort(api, provider):
    provider.models = ["kimi-k3"]
    api.use(provider, "kimi")
    api.ok("PUT", "/model/defaults", {"providerId": "vllm", "modelId": "fake-small"})
    fields = {"name": "Thinker", "modelId": "kimi-k3"}
    assert api.post("/agents", json=fields | {"effort": "medium"}).json()["code"] == "EFFORT_UNSUPPORTED"
    agent = api.ok("POST", "/agents", fields | {"effort": "low"})
    conversation = api.new_conversation(agentId=agent["id"])
    meta = api.turn(conversation).meta
    assert (meta["model"], meta["binding"], meta["effort"]["source"]) == ("kimi-k3", "agent", "agent")
    assert api.patch(f"/conversations/{conversation}", json={"agentId": None}).json()["code"] == "agent_locked"

    api.ok("PATCH", "/model/providers/kimi", {"enabled": False})
    meta = api.turn(conversation).meta
    assert (meta["model"], meta["notices"]) == ("fake-small", [{"code": "agent-binding-unavailable"}])


@pytest.mark.parametrize(
    "wrong, field", [({"name": " "}, "name"), ({"tools": ["red_file"]}, "tools"), ({"maxTurns": 0}, "maxTurns")]
)
def test_a_wrong_agent_is_refused(daemon, wrong, field):
    assert daemon.api.post("/agents", json={"name": "A", **wrong}).json()["field"] == field
    assert len(daemon.api.ok("GET", "/agents")["agents"]) == len(FIRST_AGENTS)


def test_a_project_hands_its_folders_and_agent_to_its_conversations(api, daemon, project):
    agent = api.ok("POST", "/agents", {"name": "Coder"})["id"]
    folders = [{"name": "Code", "path": f"{project}/"}]
    made = api.ok("POST", "/projects", {"name": "Site", "workingDirectories": folders, "agentId": agent})["id"]
    inside = api.ok("POST", "/conversations", {"projectId": made, "workingDirectories": []})
    assert (inside["workingDirectories"], inside["agentId"]) == ([{"name": "Code", "path": str(project)}], agent)
    assert daemon.add_user("ada", "admin").post("/conversations", json={"projectId": made}).status_code == 404
    assert api.delete(f"/projects/{made}").json()["code"] == "project_in_use"
    assert api.ok("PATCH", f"/conversations/{inside['id']}", {"projectId": None})["inWorkspace"]
    api.ok("DELETE", f"/projects/{made}")
    assert api.ok("GET", "/projects") == {"projects": []}


def test_a_refused_folder_is_named_and_nothing_is_made(api, daemon, project):
    (project / "notes" / ".obsidian").mkdir(parents=True)
    other = daemon.add_user("ada", "admin").ok("POST", "/conversations", {})["workingDirectories"][0]["path"]
    for path, code in [
        (project, "containsVault"),
        (project.parent, "home"),
        (daemon.home / "data", "eyasData"),
        (other, "otherWorkspace"),
        ("src", "notAbsolute"),
    ]:
        refused = api.post("/conversations", json={"workingDirectories": [str(path)]})
        assert (refused.status_code, refused.json()["code"], refused.json()["path"]) == (400, code, str(path))
    assert api.ok("GET", "/conversations")["conversations"] == []
    own = api.ok("POST", "/conversations", {})["workingDirectories"]
    assert api.ok("POST", "/conversations", {"workingDirectories": own})["workingDirectories"] == own


def test_a_user_picks_only_within_what_is_granted_and_loses_it_with_the_grant(api, provider, daemon, project):
    user = daemon.add_user("bob", "user")
    (project / "sub").mkdir()
    (project / "sub" / "a").write_text("mine")
    wanted, path = {"workingDirectories": [str(project / "sub")]}, f"/users/{id_of(user)}"
    for asked in (wanted, {"workingDirectories": [str(project / "absent")]}):
        assert user.post("/conversations", json=asked).json()["code"] == "folder_not_granted"
    api.ok("PATCH", path, {"folderGrants": [str(project)]})
    conversation = user.new_conversation(**wanted)
    for grants, status in (([str(project)], "succeeded"), ([], "denied")):
        api.ok("PATCH", path, {"folderGrants": grants})
        provider.script(calling(read(project / "sub" / "a")))
        turn = user.turn(conversation)
        assert statuses(turn) == [status]
    assert turn.meta["notices"][0].items() >= {"code": "folder_skipped", "path": str(project / "sub")}.items()


def test_a_folder_that_has_been_swapped_for_a_link_is_left_out(api, provider, project, working):
    (elsewhere := project.with_name("elsewhere")).mkdir()
    (elsewhere / "a").write_text("not granted")
    project.rmdir()
    project.symlink_to(elsewhere)
    provider.script(calling(read(project / "a")))
    assert statuses(api.turn(working)) == ["denied"]


def test_web_search_is_offered_once_an_endpoint_is_set(api, provider, daemon):
    api.turn(api.new_conversation())
    assert "web_search" not in str(provider.calls[-1]["tools"])
    set_to = api.put("/tools/web-search", json={"kind": "brave", "url": provider.origin, "apiKey": FAKE_KEY})
    assert set_to.json()["hasApiKey"] and FAKE_KEY not in set_to.text + str(daemon.query("SELECT * FROM settings"))
    daemon.stop()
    api = daemon.start().api
    hit = {"title": "Trio", "url": "https://trio.example/", "description": "Structured concurrency"}
    provider.listing = lambda request: json_response({"web": {"results": [hit]}})
    provider.script(calling(("web_search", {"query": "trio"})))
    assert "https://trio.example/" in rows(api.turn(api.new_conversation()))[0]["output"]
    assert api.ok("PUT", "/tools/web-search/key", {"apiKey": None})["kind"] is None
    assert api.put("/tools/web-search/key", json={"apiKey": FAKE_KEY}).json()["field"] == "apiKey"


def test_a_fact_is_captured_recalled_in_its_project_alone_and_drilled_into_three_times(api, provider):
    made = api.ok("POST", "/projects", {"name": "Garden"})["id"]
    api.ok("PUT", "/routing/tiers/heartbeat", {"model": {"providerId": "vllm", "modelId": "fake-large"}})
    provider.answer = lambda request: chat_answer(CAPTURED if request.body["model"] == "fake-large" else "Noted.")
    api.turn(
        api.new_conversation(projectId=made, title="Given"), "My greenhouse tomatoes are of the Brandywine variety"
    )
    eventually(lambda: api.ok("GET", "/memory/notes")["notes"])
    api.ok("PUT", "/routing/tiers/heartbeat", {})

    question = "Which variety are my greenhouse tomatoes?"
    api.turn(api.new_conversation(), question)
    assert "Brandywine" not in str(provider.calls[-1])
    provider.script(calling(*[("memory_search", {"query": "tomatoes"})] * 4))
    turn = api.turn(conversation := api.new_conversation(projectId=made), question)
    system, asked = provider.calls[-1]["messages"][:2]
    assert "Brandywine" in asked["content"] and "Brandywine" not in system["content"]
    assert sorted(statuses(turn)) == ["failed"] + ["succeeded"] * 3 and "Brandywine" in "".join(
        results_in(provider.calls[-1])
    )
    assert api.conversation(conversation)["messages"][0]["content"] == question
