import os
import sqlite3
from contextlib import closing

from tests.fakes.exports import chatgpt, ended, fates, node, upload, zipped
from tests.harness import eventually

SKILL = "---\ndescription: Fills in forms.\n---\nUse the script."
PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(20)


def notes(api):
    return {note["title"]: note for note in api.ok("GET", "/memory/notes")["notes"]}


def test_a_folder_is_copied_once_and_edits_stay(daemon, api):
    vault = daemon.folder / "home" / "vault"
    files = {"CLAUDE.md": "Use tabs.", "Bees.md": "Two hives.", "Cats.md": "One cat.", "Dogs.md": "No dog."}
    files |= {"blank.md": "\n", "a.png": "", ".obsidian/app.md": "x", ".ssh/keys.md": "x", "bad/SKILL.md": "x"}
    files |= {f".claude/skills/pdf/{name}": SKILL for name in ("SKILL.md", "scripts/fill.py", ".env", "token.json")}
    for name, text in files.items():
        (vault / name).parent.mkdir(parents=True, exist_ok=True)
        (vault / name).write_text(text)
    (outside := daemon.folder / "outside.md").write_text("Not for import.")
    (vault / "link.md").symlink_to(outside)
    os.mkfifo(vault / "pipe.md")

    def begin():
        return f"/imports/{api.ok('POST', '/imports', {'path': ' ~/vault/ '})['id']}"

    assert daemon.add_user("ada", "user").post("/imports", json={"path": str(vault)}).status_code == 403
    for path, code in [("~", "home"), (daemon.home / "data", "eyasData"), (vault / ".ssh", "sensitive")]:
        assert api.post("/imports", json={"path": str(path)}).json()["code"] == code
    skill = ".claude/skills/pdf"
    expected = dict.fromkeys(("CLAUDE.md", "Bees.md", "Cats.md", "Dogs.md", f"{skill}/SKILL.md"), "new")
    expected |= dict.fromkeys((".ssh", f"{skill}/.env", f"{skill}/token.json"), "credentials")
    expected |= {"blank.md": "empty", "a.png": "other_type", ".obsidian": "left_out", "link.md": "link"}
    expected |= {"pipe.md": "unreadable", "bad/SKILL.md": "broken_skill"}
    expected = {f"vault/{name}": fate for name, fate in expected.items()}
    assert fates(api, route := begin(), "preview") == expected
    assert not notes(api) and not api.ok("GET", "/skills")["skills"]
    assert fates(api, route) == expected
    assert api.ok("GET", "/skills/pdf")["files"] == ["scripts/fill.py"]
    first = notes(api)
    assert first.keys() == {"vault/CLAUDE.md", "Bees", "Cats", "Dogs"}
    assert fates(api, begin()) == {name: fate.replace("new", "present") for name, fate in expected.items()}
    assert notes(api) == first

    api.ok("PATCH", f"/memory/notes/{first['Cats']['id']}", {"text": "Mine."})
    api.ok("DELETE", f"/memory/notes/{first['Dogs']['id']}")
    api.ok("PUT", "/skills/pdf", {"source": SKILL + " Mine."})
    (vault / "Bees.md").write_text("Three hives.")
    later = fates(api, begin())
    names = ("Bees.md", "Cats.md", "Dogs.md", f"{skill}/SKILL.md")
    assert [later[f"vault/{name}"] for name in names] == ["updated", "edited", "deleted", "edited"]
    (vault / "Cats.md").write_text("Two cats.")
    fates(api, begin(), restoreDeleted=True)
    texts = sorted(note["text"] for note in api.ok("GET", "/memory/notes")["notes"])
    assert texts == ["Mine.", "No dog.", "Three hives.", "Two cats.", "Use tabs."]
    assert api.ok("GET", "/skills/pdf")["source"].endswith("Mine.")


def test_an_export_opens_is_found_goes_on_and_grows(daemon, api, provider):
    ada = daemon.add_user("ada", "user")
    picture = {"content_type": "image_asset_pointer", "asset_pointer": "file-service://file-Ab1"}
    nodes = {
        "q": node("root", "user", "Name a fish", at=1),
        "a": node("q", "assistant", "Sturgeon", at=2),
        "b": node("q", "assistant", "Pike", at=3),
    }
    photo = chatgpt("p", "Photo", q=node("root", "user", picture))
    files = {"conversations-000.json": [chatgpt("f", "Fish", "a", **nodes)], "conversations-001.json": [photo]}
    files |= {"file-Ab1-cat.png": PICTURE, "user.json": {}, "pdf/SKILL.md": SKILL, "../Notes.md": "A note."}
    project = ada.ok("POST", "/projects", {"name": "Pond"})["id"]
    assert api.post("/imports", json={"projectId": project}).status_code == 404
    route = upload(ada, {"x.zip": zipped(files)}, piece=500, projectId=project)
    assert api.get(f"{route}/entries").status_code == 404
    expected = dict.fromkeys(("Fish", "Photo", "x.zip/Notes.md"), "new")
    expected |= {"x.zip/user.json": "other_type", "x.zip/pdf/SKILL.md": "not_allowed"}
    assert fates(ada, route, "preview") == fates(ada, route) == expected
    assert notes(ada)["Notes"]["projectId"] == project
    assert not notes(api) and not api.ok("GET", "/conversations")["conversations"]
    assert not any((daemon.home / "data/cache/imports").iterdir())

    ids = {one["title"]: one["id"] for one in ada.ok("GET", "/conversations")["conversations"]}
    (attached,) = ada.conversation(ids["Photo"])["messages"][0]["attachments"]
    assert ada.get(f"/conversations/{ids['Photo']}/attachments/{attached['id']}").content == PICTURE
    assert [hit["conversation"]["id"] for hit in ada.ok("GET", "/search?q=sturgeon")["results"]] == [ids["Fish"]]

    def shown():
        return [message["content"] for message in ada.conversation(ids["Fish"])["messages"]]

    def newer(current):
        return fates(ada, upload(ada, {"conversations.json": [chatgpt("f", "Renamed", current, **nodes), photo]}))

    assert shown() == ["Name a fish", "Sturgeon"]
    assert newer("a") == {"Renamed": "present", "Photo": "present"}
    nodes |= {"q2": node("a", "user", "Another", at=4), "a2": node("q2", "assistant", "Carp", at=5)}
    ada.ok("DELETE", f"/conversations/{ids['Photo']}")
    assert newer("a2") == {"Renamed": "updated", "Photo": "deleted"}
    assert shown() == ["Name a fish", "Sturgeon", "Another", "Carp"]

    ada.ok("PUT", "/memory/settings", {"capture": False})
    assert ada.turn(ids["Fish"], "Go on").meta["outcome"] == "completed"
    sent = [message["content"] for message in provider.calls[-1]["messages"] if message["role"] == "assistant"]
    assert sent == ["Sturgeon", "Carp"]
    continued = shown()
    nodes["q3"] = node("a2", "user", "Elsewhere", at=6)
    assert newer("q3")["Renamed"] == "updated"
    assert shown() == continued
    assert daemon.query("SELECT title, last_seq FROM conversations") == [("Fish", 8)]


def test_a_killed_import_is_simply_run_again(daemon, api):
    export = [chatgpt(str(number), "T", q=node("root", "user", "Hello")) for number in range(250)]
    route = upload(api, {"conversations.json": export[:120]})
    fates(api, route)
    route = upload(api, {"conversations.json": export})
    # While the database is locked, the job cannot end.
    with closing(sqlite3.connect(daemon.home / "data/sqlite/eyas.db")) as db:
        db.execute("BEGIN IMMEDIATE")
        api.ok("POST", f"{route}/run", {})
        assert api.post("/imports", json={}).json()["code"] == "import_busy"
        assert any("import-" in path for path in api.actors())
        daemon.kill()
    daemon.start()
    api = daemon.api
    assert api.ok("GET", "/imports") == {"current": None}
    route = upload(api, {"conversations.json": export})
    api.ok("POST", f"{route}/preview")
    assert api.ok("POST", f"{route}/stop")["state"] in ("stopped", "previewed")
    fates(api, route)
    assert {one["fate"]: one["count"] for one in ended(api)["counts"]} == {"present": 120, "new": 130}
    assert daemon.query("SELECT count(*) FROM messages") == [(250,)]
    eventually(lambda: not any((daemon.home / "data/cache/imports").iterdir()))


def test_what_trips_a_parser_costs_only_its_own_file(api):
    def with_canvas(name, text):
        canvas = node("q", "assistant", text, recipient="canmore.create_textdoc")
        return [chatgpt(name, name, q=node("root", "user", "Draw"), a=canvas)]

    files = {
        "half.json": with_canvas("half", '{"content": "\\ud83d"}'),
        "deep.json": with_canvas("deep", "[" * 5000),
        "digits.json": f'[{{"mapping": {{}}, "create_time": {"9" * 5000}}}]',
        "power.json": f'[{{"mapping": {{}}, "create_time": 1e{"9" * 30}}}]',
        "a.zip": zipped({"a.md": "x"}).replace(b"a.md", b"\xff.md", 1),
        "s/SKILL.md": SKILL,
        "s/a\0b": "x",
    }
    expected = {"digits.json #1": "empty", "power.json": "damaged", "a.zip/a.md": "damaged"}
    assert fates(api, upload(api, files)) == expected | dict.fromkeys(("half", "deep", "s/SKILL.md"), "new")
