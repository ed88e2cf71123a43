"""Who sees a conversation, and whose rights a turn in a shared one has."""

import json
import re

import pytest

from tests.fakes.agent import allow, calling, one_call, read, statuses, write
from tests.fakes.provider import Gate
from tests.web.conftest import id_of
from tests.web.test_websocket import open_tab


def test_members_work_guests_read_and_nobody_else_knows_of_it(api, daemon, shop):
    ada, guest, stranger = shop.ada, daemon.add_user("gil", "guest"), daemon.add_user("eve", "admin")
    api.ok("PATCH", shop.path, {"members": [id_of(ada), id_of(guest)]})
    private = api.new_conversation(title="Diary")
    api.turn(shop.card, "pineapple")
    ada.turn(shop.card)
    assert [one["authorId"] for one in guest.conversation(shop.card)["messages"]] == [
        id_of(api),
        None,
        id_of(ada),
        None,
    ]
    for client, seen in ((ada, [shop.card]), (guest, [shop.card]), (stranger, [])):
        for query in ("", "?q=pineapple"):
            assert [one["id"] for one in client.ok("GET", f"/conversations{query}")["conversations"]] == seen
        assert client.get(f"/conversations/{private}").status_code == 404
    assert guest.post(f"{shop.one}/move", json={"stageId": "done"}).status_code == 403
    assert stranger.post(f"{shop.one}/move", json={"stageId": "done"}).status_code == 404
    assert {stranger.get(path).status_code for path in (shop.one, shop.path, f"/board?projectId={shop.id}")} == {404}

    assert ada.ok("PATCH", shop.one, {"assignees": [id_of(ada)]})["assignees"] == [id_of(ada)]
    assert ada.patch(shop.one, json={"assignees": [id_of(stranger)]}).json()["code"] == "assignee_not_member"
    assert ada.patch(shop.one, json={"projectId": None}).json()["code"] == "not_yours_to_move"
    assert ada.delete(shop.one).json()["code"] == "not_yours_to_delete"
    assert ada.patch(shop.path, json={"members": []}).json()["code"] == "not_project_owner"
    assert ada.delete(f"{shop.path}/members/{id_of(guest)}").json()["code"] == "not_project_owner"
    assert api.ok("PATCH", shop.one, {"projectId": None})["assignees"] == []
    assert ada.get(shop.one).status_code == 404

    hers = f"/conversations/{ada.new_conversation(projectId=shop.id)}"
    ada.ok("DELETE", f"{shop.path}/members/{id_of(ada)}")
    assert (ada.get(hers).status_code, ada.patch(hers, json={"title": "x"}).status_code) == (404, 404)
    api.ok("DELETE", hers)


def test_every_view_of_a_conversation_is_open_to_a_member_and_none_to_a_stranger(api, daemon, shop):
    stranger, reply = daemon.add_user("eve", "admin"), api.turn(shop.card).frames[-1]["message"]["id"]
    api.ok("PATCH", f"/users/{id_of(shop.ada)}", {"role": "admin"})
    paths = api.ok("GET", "/openapi.json")["paths"]
    views = [path for path, methods in paths.items() if "get" in methods and "{conversation_id}" in path]
    assert len(views) > 10
    for view in views:
        path = re.sub(r"\{\w+\}", reply, view.removeprefix("/api/v1").replace("{conversation_id}", shop.card))
        path += "?racer=a&change=0"  # All that any of them requires.
        assert stranger.get(path).json()["code"] == "conversation_not_found", view
        assert shop.ada.get(path).status_code == api.get(path).status_code, view


def test_a_turn_has_its_senders_folders_rules_approvals_and_costs(api, daemon, provider, project, shop):
    ada = shop.ada
    (project / "a").write_text("the owner's")
    api.ok("PATCH", shop.one, {"workingDirectories": [str(project)]})
    assert one_call(api, provider, shop.card, read(project / "a"))["status"] == "succeeded"
    assert one_call(ada, provider, shop.card, read(project / "a"))["status"] == "denied"

    api.ok("PATCH", f"/users/{id_of(ada)}", {"folderGrants": [str(project)]})
    asked = one_call(api, provider, shop.card, write("b"))["approvalId"]
    assert [one["id"] for one in ada.ok("GET", f"/autonomy/approvals?conversationId={shop.card}")["approvals"]] == [
        asked
    ]
    assert ada.post(f"/autonomy/approvals/{asked}/approve").json()["code"] == "approval_not_yours"
    api.ok("POST", f"/autonomy/approvals/{asked}/approve")
    allow(api, "write_file")
    hers = one_call(ada, provider, shop.card, write("b"))
    assert hers["status"] == "needs_approval" and not (project / "b").exists()

    api.ok("PATCH", shop.path, {"members": []})
    assert api.post(f"/autonomy/approvals/{hers['approvalId']}/approve").is_client_error
    ada_id = id_of(ada)
    daemon.stop()
    assert daemon.query("SELECT count(*) FROM calls WHERE purpose = 'chat' AND user_id = ?", ada_id) == [(3,)]


def test_personal_notes_stay_out_of_a_shared_conversation_and_leave_one_that_becomes_so(api, daemon, provider, shop):
    api.ok("POST", "/memory/notes", {"text": "The safe's code is tangerine.", "pinned": True})
    search = ("memory_search", {"query": "safe code"})
    assert one_call(api, provider, shop.card, search, content="The safe's code?")["status"] == "denied"
    assert "tangerine" not in json.dumps(provider.calls)

    solo = api.ok("POST", "/projects", {"name": "Solo"})["id"]
    moved, opened = api.new_conversation(title="a"), api.new_conversation(title="b", projectId=solo)
    for conversation, path, change in (
        (moved, f"/conversations/{moved}", {"projectId": shop.id}),
        (opened, f"/projects/{solo}", {"members": [id_of(shop.ada)]}),
    ):
        assert "tangerine" in one_call(api, provider, conversation, search)["output"]
        provider.say(gate := Gate())
        running = api.start_turn(conversation)
        gate.wait_until_reached()
        assert api.patch(path, json=change).json()["code"] == "busy_while_sharing"
        gate.open()
        running.finish()
        api.ok("PATCH", path, change)
        assert "tangerine" not in json.dumps(shop.ada.conversation(conversation))
        shop.ada.turn(conversation, "What did the search find?")
        asked = [call for call in provider.calls if "tools" in call][-1]
        assert "tangerine" not in json.dumps(asked)


def test_sub_conversations_go_with_their_parent(api, provider, shop):
    parent = api.new_conversation(title="Plan")
    provider.script(calling(("run_specialist", {"task": "Count."})))
    assert statuses(api.turn(parent)) == ["succeeded"]
    (child,) = api.ok("GET", f"/conversations/{parent}/children")["children"]
    for project, status in ((shop.id, 200), (None, 404)):
        api.ok("PATCH", f"/conversations/{parent}", {"projectId": project})
        assert shop.ada.get(f"/conversations/{child['conversationId']}").status_code == status


async def test_a_removed_member_hears_no_more_and_their_waiting_turn_never_runs(api, daemon, provider, shop):
    ada = shop.ada
    provider.say("one ", gate := Gate(), "secret")
    async with open_tab(daemon, ada) as tab:
        await tab.send(type="watch", conversationId=shop.card)
        running = api.start_turn(shop.card)
        assert (await tab.until("message"))["message"]["authorId"] == id_of(api)
        if not tab.text:
            await tab.until("frames", "text")
        following = ada.sse("GET", f"{shop.one}/stream")
        following.until_text("one ")
        queued = ada.start_turn(shop.card, "mine")
        last = api.conversation(shop.card)["messages"][-1]["id"]
        assert api.delete(f"{shop.one}/thread/{last}").json()["code"] == "not_your_turn"

        api.ok("PATCH", shop.path, {"members": []})
        await tab.until("resync")
        gate.open()
        assert running.finish().text == "one secret"
        assert api.sse("GET", f"{shop.one}/stream").finish().meta["outcome"] == "stopped"
        api.ok("PATCH", shop.one, {"title": "secret"})
        ada.new_conversation(title="marker")
        while (await tab.until("conversation"))["conversation"]["title"] != "marker":
            pass
    assert "secret" not in json.dumps(tab.items)
    for stream in (following, queued):
        with pytest.raises(StopIteration):
            stream.until("done")
    assert following.text == "one " and len(provider.calls) == 1
