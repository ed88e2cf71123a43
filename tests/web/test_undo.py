import sqlite3
from contextlib import closing

import pytest

from eyas.conversations.edits import FileEdit
from eyas.errors import Refusal
from eyas.folders import undoing
from eyas.store import edits
from eyas.store.migrations import MIGRATIONS
from tests.expiring import delete_expired
from tests.eyas.folders.kit import World
from tests.fakes.agent import allow, calling, statuses, write
from tests.fakes.crew import Crew, children, specialist
from tests.fakes.provider import Gate
from tests.web.clis.kit import play, with_fake_cli
from tests.web.thread_kit import ids, on, refusal, undo_of

ORIGINAL = b"\xef\xbb\xbfone\r\ntwo\r\n"


def edit(path, old, new):
    return "edit_file", {"path": path, "old_string": old, "new_string": new}


def states(api, undo):
    return {file["path"]: file["state"] for file in api.ok("GET", undo)["files"]}


def test_undo_restores_bytes_and_modes_removes_new_files_and_tells_the_model(daemon, api, provider, project, working):
    script = project / "run.sh"
    script.write_bytes(ORIGINAL)
    script.chmod(0o751)
    allow(api, "write_file", "edit_file")
    changes = [edit("run.sh", "one", "1"), edit("run.sh", "absent", "x"), edit("run.sh", "two", "2")]
    provider.script(calling(*changes, write("new/deep/a.txt"), write("new/b.txt"), edit("none.txt", "a", "b")))
    undo = undo_of(working, api.turn(working))
    assert states(api, undo) == {"new/b.txt": "ready", "new/deep/a.txt": "ready", "run.sh": "ready"}

    provider.say(gate := Gate())
    running = api.start_turn(working, "second")
    assert refusal(api.post(undo)) == (409, "conversation_busy")
    gate.open()
    running.finish()

    api.ok("POST", undo)
    assert (script.read_bytes(), script.stat().st_mode & 0o777) == (ORIGINAL, 0o751)
    assert list(project.iterdir()) == [script] and refusal(api.post(undo)) == (409, "nothing_to_undo")
    assert len(api.conversation(working)["outline"]["undone"]) == 1
    api.turn(working, "third")
    fork = api.ok("POST", f"/conversations/{working}/fork")["id"]
    api.turn(fork, "fourth")
    for call in provider.calls[-2:]:
        (told,) = [str(message) for message in call["messages"] if "has undone" in str(message)]
        assert "third" in told and "run.sh" in told and "removed" in told

    provider.script(calling(write("run.sh")))
    api.turn(working)
    assert daemon.query("select content from file_copies") == [(ORIGINAL,)]
    api.ok("DELETE", f"/conversations/{working}")
    assert daemon.query("select * from file_copies") == []


def test_undo_names_what_has_changed_and_follows_no_link(daemon, api, provider, project, working):
    outside = daemon.folder / "outside"
    outside.mkdir()
    (project / "sub").mkdir()
    for name in ("changed", "linked", "between", "fine", "sub/inner"):
        (project / name).write_text("old")
    allow(api, "write_file")
    second = calling(write("between", "newer"))
    second.steps.insert(0, gate := Gate())
    provider.script(calling(*(write(name) for name in ("changed", "linked", "between", "fine", "sub/inner"))), second)
    turn = api.start_turn(working)
    gate.wait_until_reached()
    (project / "between").write_text("the user's")
    gate.open()
    undo = undo_of(working, turn.finish())

    (project / "changed").write_text("the user's")
    for name in ("linked", "sub"):
        (project / name).rename(outside / name)
        (project / name).symlink_to(outside / name)
    refused = api.post(undo)
    assert refusal(refused) == (409, "undo_conflict") and (project / "fine").read_text() == "text"
    assert [file["path"] for file in refused.json()["files"]] == ["between", "changed", "linked", "sub/inner"]

    api.ok("PATCH", f"/conversations/{working}", {"workingDirectories": [str(outside)]})
    assert set(states(api, undo).values()) == {"out_of_reach"}
    api.ok("PATCH", f"/conversations/{working}", {"workingDirectories": [str(project)]})
    api.ok("POST", undo, {"skipConflicts": True})
    names = ("fine", "changed", "between", "linked", "sub/inner")
    assert [(project / name).read_text() for name in names] == ["old", "the user's", "newer", "text", "text"]


def test_undo_takes_back_what_the_turns_specialists_wrote(api, provider, project, working):
    (project / "a").write_text("one")
    allow(api, "write_file", "edit_file")
    crew = Crew(
        provider,
        boss=[calling(edit("a", "one", "two")), calling(specialist("lead"))],
        lead=[calling(specialist("hand"))],
        hand=[calling(edit("a", "two", "three"), write("new/b"))],
    )
    undo = undo_of(working, turn := api.turn(working, "boss"))
    assert states(api, undo) == {"a": "ready", "new/b": "ready"} and {"code": "child_edited"} in turn.meta["notices"]
    api.ok("POST", undo)
    assert (project / "a").read_text() == "one" and not (project / "new").exists()
    hand = children(api, working)[-1]["conversationId"]
    for one in (undo, f"{on(hand, ids(api, hand)[-1])}/undo"):
        assert states(api, one) == {"a": "undone", "new/b": "undone"}
    api.turn(working, "boss")
    told = str(crew.requests["boss"][-1]["messages"][-1])
    assert (told.count("restored"), told.count("removed")) == (1, 1)


def test_a_clis_own_write_is_undone_too(tmp_path):
    with with_fake_cli(tmp_path) as daemon:
        api, project = daemon.api, (tmp_path / "home" / "project").resolve()
        project.mkdir()
        (project / "a.txt").write_bytes(ORIGINAL)
        chat = api.new_conversation(
            workingDirectories=[str(project)], providerId="claude-code", modelId="claude-code-default"
        )
        allow(api, "write_file")
        calls = [["tool", "Write", {"file_path": str(project / name), "content": "new"}] for name in ("a.txt", "b")]
        turn = play(api, chat, *calls)
        assert statuses(turn) == ["succeeded"] * 2 and (project / "a.txt").read_text() == "new"
        api.ok("POST", undo_of(chat, turn))
        assert [file.read_bytes() for file in project.iterdir()] == [ORIGINAL]


def file_edit(path, **fields):
    known = {"id": str(path), "conversation_id": "c", "turn_id": "t", "before": "b", "created_at": "2000"}
    return FileEdit(path=str(path), **known | fields)


def test_a_failure_halfway_puts_the_earlier_files_back(tmp_path):
    reach = World(tmp_path).reach()
    first, second = reach.folders[0] / "first", reach.folders[0] / "second"
    first.write_text("old")
    before = undoing.look(reach, str(first))
    for file in (first, second):
        file.write_text("new")
    ready = file_edit(first, before=before.version, after=undoing.look(reach, str(first)).version, mode=before.mode)
    with pytest.raises(Refusal, match="second could not be put back"):
        undoing.undo(reach, [(ready, b"old"), (file_edit(second, after="another"), b"old")])
    assert first.read_text() == second.read_text() == "new"
    assert undoing.state_of(reach, file_edit(second), b"old") == "unfinished"
    assert undoing.state_of(reach, ready, None) == "not_kept"


def test_the_oldest_copies_go_first_and_all_of_them_in_time(monkeypatch):
    monkeypatch.setattr(edits, "KEPT_BYTES", 10)
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(MIGRATIONS[0])
        for name in "abc":
            edits.begin(db, file_edit(name, created_at="3000" if name == "c" else "2000"), b"1234")
        assert [content for _, content in edits.of_turn(db, "c", "t")] == [None, b"1234", b"1234"]
        delete_expired(db)
        assert [content for _, content in edits.of_turn(db, "c", "t")] == [None, None, b"1234"]
