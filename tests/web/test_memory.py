"""The notes' routes, and the embedding model's life in the real daemon."""

import os
import signal

import psutil

from tests.fakes.hub import FakeHub
from tests.harness import Daemon, eventually
from tests.web.conftest import id_of

NOTES = "/memory/notes"
MODEL_NODE = "root/backends/embedder/model"


def write(api, text, **fields):
    return api.ok("POST", NOTES, {"text": text, **fields})


def texts(api, **query):
    return [note["text"] for note in api.ok("GET", NOTES, params=query)["notes"]]


def status(api):
    return api.ok("GET", "/memory/status")


def reaches(api, state):
    return eventually(lambda: (now := status(api))["embedding"]["state"] == state and now)


def caught_up(api):
    eventually(lambda: status(api)["unembedded"] == 0)


def add_project(daemon, api, name):
    user_id = id_of(api)
    sql = "INSERT INTO projects (id, user_id, name, folders, created_at) VALUES (?, ?, ?, '[]', '')"
    daemon.query(sql, name, user_id, name)
    return name


def test_a_note_is_written_edited_moved_and_deleted(daemon):
    api, project = daemon.api, add_project(daemon, daemon.api, "shop")
    note = write(api, "  Deploys go out on Tuesdays.\nNever on Fridays. ")
    assert (note["title"], note["author"], note["projectId"]) == ("Deploys go out on Tuesdays.", "user", None)
    one = f"{NOTES}/{note['id']}"
    assert api.ok("GET", one) == note == api.ok("PATCH", one, {})

    change = {"title": "Releases", "text": "Only on Mondays.", "pinned": True, "projectId": project}
    changed = api.ok("PATCH", one, change)
    assert changed == note | change | {"updatedAt": changed["updatedAt"]} and changed["updatedAt"] > note["updatedAt"]
    assert (texts(api, q="tuesday deploy"), texts(api, q="monday release")) == ([], ["Only on Mondays."])
    assert api.ok("PATCH", one, {"projectId": None})["projectId"] is None

    for wrong, field in [({"text": " \n\0"}, "text"), ({"text": "x" * 20_001}, "text"), ({"title": 1}, "title")]:
        assert api.patch(one, json=wrong).json()["field"] == field
    api.ok("DELETE", one)
    assert api.get(one).json()["code"] == api.delete(one).json()["code"] == "note_not_found"
    assert daemon.query("SELECT * FROM note_terms") == []


def test_the_list_is_searched_filtered_and_paged(daemon):
    api, project = daemon.api, add_project(daemon, daemon.api, "shop")
    german, french, chinese, code = all_texts = [
        "Die Straße in München ist gesperrt.",
        "L'équipe se réunit à l'hôtel.",
        "我的猫叫小白",
        'Run `make -j "all"` at 100% NEAR(the end)',
    ]
    for text in all_texts:
        write(api, text, projectId=project if text == code else None, pinned=text == french)
    found = {"STRASSE munchen": german, "gesp": german, "hotel equipes": french, "猫": chinese, '"all': code, "%": code}
    for query, text in found.items():
        assert texts(api, q=query) == [text], query
    for query in ("a OR", "*", "terms:x", "^(", "\0", "-münchen paris"):
        assert texts(api, q=query) == [], query
    assert (texts(api, scope=project), texts(api, scope="global")) == ([code], [chinese, french, german])
    assert texts(api, pinned="true") == [french]

    first = api.ok("GET", NOTES, params={"limit": 3})
    rest = api.ok("GET", NOTES, params={"limit": 3, "cursor": first["nextCursor"]})
    assert [note["text"] for note in first["notes"] + rest["notes"]] == all_texts[::-1] and not rest["nextCursor"]


def test_notes_projects_and_the_capture_switch_are_each_users_own(daemon):
    owner, ada = daemon.api, daemon.add_user("ada", "user")
    one = f"{NOTES}/{write(ada, 'My cat is Miso.')['id']}"
    assert texts(owner) == texts(owner, q="cat") == [] and status(owner)["notes"] == 0
    assert {owner.request(method, one, json={}).status_code for method in ("GET", "PATCH", "DELETE")} == {404}
    theirs = {"text": "x", "projectId": add_project(daemon, owner, "shop")}
    assert ada.post(NOTES, json=theirs).json()["code"] == ada.patch(one, json=theirs).json()["code"]
    assert ada.patch(one, json=theirs).json()["code"] == "project_not_found"

    ada.ok("PUT", "/memory/settings", {"capture": False})
    daemon.stop()
    daemon.start()
    assert status(ada)["capture"] == {"enabled": False, "hasModel": False, "hasLocalModel": False}
    assert status(daemon.api)["capture"]["enabled"] and status(daemon.api)["embedding"]["state"] == "off"
    assert texts(ada) == ["My cat is Miso."]


def test_the_model_comes_with_the_first_note_and_returns_when_it_is_killed(tmp_path, provider):
    with Daemon(tmp_path, EYAS_EMBEDDING_MODEL=None) as daemon:
        api = daemon.api
        api.use(provider)
        api.turn(api.new_conversation(), "What is my cat called?")
        assert status(api)["embedding"]["state"] == "idle" and psutil.Process(daemon.process.pid).children() == []

        note = write(api, "My cat is Miso.")
        caught_up(api)
        before = daemon.query("SELECT vector FROM note_vectors")
        os.kill(pid := api.actors()[MODEL_NODE]["process"]["pid"], signal.SIGKILL)
        eventually(lambda: (api.actors().get(MODEL_NODE, {}).get("process") or {}).get("pid") not in (None, pid))
        api.ok("PATCH", f"{NOTES}/{note['id']}", {"text": "The boiler needs a service."})
        caught_up(api)
        after = daemon.query("SELECT vector FROM note_vectors")
        assert len(after) == 1 and after != before and status(api)["embedding"]["state"] == "ready"
        loaded = [region.path for region in psutil.Process(daemon.process.pid).memory_maps()] if psutil.LINUX else []
        assert not any("numpy" in path or "onnx" in path for path in loaded)
    assert '"actor_crashed"' not in daemon.log


def test_a_failed_download_says_why_and_is_not_tried_again_with_each_note(tmp_path):
    with FakeHub({}) as hub:
        offline = {"EYAS_EMBEDDING_MODEL": None, "HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path / "cache")}
        with Daemon(tmp_path, **offline) as daemon:
            write(daemon.api, "My cat is Miso.")
            failed = reaches(daemon.api, "unavailable")["embedding"]
            assert "all-MiniLM-L6-v2" in failed["detail"] and failed["retryAt"]
            write(daemon.api, "My dog is Rex.")
            assert status(daemon.api)["embedding"] == failed and MODEL_NODE not in daemon.api.actors()
            assert texts(daemon.api, q="dogs") == ["My dog is Rex."]
