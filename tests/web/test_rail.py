"""A conversation's history, activities and files."""

from tests.fakes.agent import allow, one_call, write
from tests.harness import Daemon
from tests.web.conftest import id_of


def changes(api, one, **query):
    entries = api.ok("GET", f"{one}/history", params={"kind": "change", **query})["entries"]
    return [(entry["field"], entry["old"], entry["new"], entry["author"]) for entry in reversed(entries)]


def test_changes_are_tracked_and_notes_reach_no_model(api, provider, daemon):
    mia = daemon.add_user("mia", "user")
    me, mia_id = api.ok("GET", "/auth/me")["user"]["username"], id_of(mia)
    secret = api.ok("POST", "/projects", {"name": "Secret"})["id"]
    shared = api.ok("POST", "/projects", {"name": "Shop", "members": [mia_id]})["id"]
    conversation = api.new_conversation(projectId=secret)
    one = f"/conversations/{conversation}"
    assert mia.get(f"{one}/history").status_code == mia.post(f"{one}/history", json={"text": "x"}).status_code == 404

    api.ok("PATCH", one, {"projectId": shared, "title": "Not tracked"})
    mia.ok("PATCH", one, {"stageId": "review", "priority": "high", "dueDate": "2027-02-01"})
    mia.ok("PATCH", one, {"priority": "high"})
    assert api.patch(one, json={"priority": "low", "stageId": "none"}).status_code == 400
    api.ok("PATCH", one, {"status": "archived"})
    assert changes(api, one) == [
        ("project", "Secret", "Shop", me),
        ("priority", "normal", "high", "mia"),
        ("due", None, "2027-02-01", "mia"),
        ("stage", "Inbox", "Review", "mia"),
        ("status", "idle", "archived", me),
    ]
    assert changes(mia, one)[0] == ("project", "", "Shop", me)

    api.ok("PATCH", one, {"status": "idle"})
    note = mia.ok("POST", f"{one}/history", {"text": " Ask the supplier\nfirst. "})
    assert mia.post(f"{one}/history", json={"text": " \n"}).json()["field"] == "text"
    api.turn(conversation)
    assert "supplier" not in str(provider.calls)
    assert api.ok("GET", f"{one}/history", params={"limit": 1}) == {"entries": [note], "hasMore": True}
    assert note["text"] == "Ask the supplier\nfirst." and api.delete(f"{one}/history/{note['id']}").status_code == 404
    mia.ok("DELETE", f"{one}/history/{note['id']}")
    assert api.ok("GET", f"{one}/history", params={"kind": "note"})["entries"] == []
    mia.close()


def test_activities_are_grouped_by_the_readers_day_and_all_goes_with_the_conversation(api, provider, daemon):
    conversation, other = api.new_conversation(), api.new_conversation()
    one = f"/conversations/{conversation}"

    def groups(today):
        return [one["group"] for one in api.ok("GET", f"{path}?today={today}")["activities"]]

    path = f"{one}/activities"
    last, *_ = [api.ok("POST", path, {"dueDate": f"2027-05-0{day}", "type": "call"}) for day in (3, 1, 2)]
    assert api.post(path, json={"dueDate": "2027-02-30"}).json()["field"] == "dueDate"
    assert groups("2027-05-02") == ["overdue", "today", "planned"]
    assert api.patch(f"/conversations/{other}/activities/{last['id']}", json={"done": True}).status_code == 404
    api.ok("PATCH", f"{path}/{last['id']}", {"done": True})
    assert groups("2027-05-09") == ["overdue", "overdue", "done"]
    assert api.ok("PATCH", f"{path}/{last['id']}", {"done": False}) == last
    api.ok("DELETE", f"{path}/{last['id']}")
    assert groups("2027-04-01") == ["planned", "planned"]

    allow(api, "write_file")
    upload = api.post(f"{one}/attachments", files={"file": ("in.txt", b"given")}).json()
    one_call(api, provider, conversation, write("out.txt", "made"), attachmentIds=[upload["id"]])
    files = api.ok("GET", f"{one}/files")["files"]
    assert [(file["name"], file["size"], file["produced"]) for file in files] == [
        ("out.txt", 4, True),
        ("in.txt", 5, False),
    ]
    with daemon.add_user("mia", "user") as mia:
        assert mia.get(f"{one}/files").status_code == mia.get(path).status_code == 404

    api.ok("POST", f"{one}/history", {"text": "A note"})
    api.ok("DELETE", one)
    for table in ("history", "activities", "compositions", "section_texts"):
        assert daemon.query(f"SELECT * FROM {table}") == []


def test_a_change_whose_entry_cannot_be_written_is_not_made(tmp_path):
    with Daemon(tmp_path) as daemon:
        conversation = daemon.api.new_conversation()
        daemon.query("CREATE TRIGGER refuse BEFORE INSERT ON history BEGIN SELECT RAISE(ABORT, 'refused'); END")
        daemon.api.ok("PATCH", f"/conversations/{conversation}", {"title": "Not tracked"})
        assert not daemon.api.patch(f"/conversations/{conversation}", json={"priority": "low"}).is_success
        assert daemon.query("SELECT title, priority FROM conversations") == [("Not tracked", "normal")]
