"""The smallest cases of what the fault campaign has found."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import SimpleNamespace

import psutil
import pytest
import trio
from msgspec.structs import replace

from actors.clis.session import Session
from actors.store import open_store_client
from eyas.conversations.blocks import Text
from eyas.conversations.draft import Draft
from eyas.conversations.frames import Cursor, ResetFrame, TextFrame
from eyas.conversations.outcome import Ending
from eyas.store.storage import StoreUnavailable
from tests.fakes import mcp_admin, mcp_server
from tests.fakes.agent import allow, calling, run
from tests.fakes.crew import specialist
from tests.fakes.provider import Gate
from tests.fakes.wire import REPLY
from tests.harness import eventually


def test_a_stopped_childs_reply_is_stored_once_there_is_room_again(api, provider, daemon, working):
    provider.script(calling(specialist("Look")))
    provider.say("Found it", gate := Gate())
    turn = api.start_turn(working)
    gate.wait_until_reached()
    with daemon.without_room():
        api.ok("POST", f"/conversations/{working}/stop")
        turn.finish()
    eventually(lambda: daemon.query("SELECT DISTINCT state FROM messages") == [("done",)])


def test_a_call_does_not_run_unless_its_decision_is_stored(api, provider, daemon, project, working):
    api.ok("PUT", "/routing/tiers/heartbeat", {"model": {"providerId": "vllm", "modelId": "fake-large"}})
    provider.script(calling(run("/bin/mkdir made")))
    provider.say(judging := Gate(), "ALLOW")
    turn = api.start_turn(working)
    judging.wait_until_reached()
    with daemon.without_room():
        judging.open()
        turn.finish()
    assert (turn.meta["error"]["code"], turn.of("tool")[-1]["status"]) == ("store_unavailable", "skipped")
    assert not (project / "made").exists()


def test_a_message_that_cannot_be_made_to_steer_is_not_stored(api, provider, daemon):
    provider.say(gate := Gate())
    conversation = api.new_conversation()
    running = api.start_turn(conversation, "one")
    daemon.query("CREATE TRIGGER failing BEFORE UPDATE OF seq ON messages BEGIN SELECT zeroblob(0) LIMIT 'x'; END")
    refused = api.build_request("POST", f"/conversations/{conversation}/messages", json={"content": "2", "steer": True})
    assert api.send(refused, stream=True).status_code == 503
    gate.open()
    running.finish()
    assert len(api.conversation(conversation)["messages"]) == 2


async def test_a_read_sees_one_moment(daemon):
    def job(db):
        before = db.execute("SELECT count(*) FROM settings").fetchone()
        daemon.query("INSERT INTO settings VALUES ('meanwhile', '1')")
        return before, db.execute("SELECT count(*) FROM settings").fetchone()

    async with open_store_client(daemon.home / "data" / "sqlite" / "eyas.db") as store:
        before, after = await store.read(job)
        assert before == after != await store.read(lambda db: db.execute("SELECT count(*) FROM settings").fetchone())


def test_a_watcher_starts_over_when_a_queued_reply_does():
    def attempt(text):
        draft = Draft(replace(REPLY, state="queued"))
        draft.started = True
        draft.add([Text(text)])
        return draft

    def frames(draft):
        return [frame for _, frame in Cursor(draft, left_at).read()]

    first, second = attempt("Yes"), attempt("No, never")
    left_at, _ = Cursor(first).read()[-1]
    first.add([Text(", do")])
    assert frames(first) == [TextFrame(", do")]
    second.end(Ending("completed"))
    for draft in (second, Draft(second.message())):
        assert frames(draft)[::2] == [ResetFrame(), TextFrame("No, never")]


async def test_a_failure_that_meets_the_kill_of_its_session_is_no_crash():
    async def fail():
        raise StoreUnavailable("the disk is full")

    session = Session(None, SimpleNamespace(provider_id="claude-code"))
    with trio.CancelScope() as killed, pytest.raises(StoreUnavailable), session.watched():
        killed.cancel()
        async with trio.open_nursery() as tasks:
            tasks.start_soon(fail)
            await trio.sleep_forever()


def test_a_change_outlasts_the_kill_of_the_service_that_was_storing_it(api, daemon):
    with ThreadPoolExecutor(1) as pool, daemon.database() as db:
        db.execute("BEGIN IMMEDIATE")
        adding = pool.submit(allow, api, "write_file")
        eventually(lambda: api.actors()["root/services/approvals"]["handling"])
        api.ok("POST", "/admin/actors/kill", {"path": "root/services/approvals"})
        eventually(lambda: api.actors().get("root/services/approvals", {}).get("restarts"))
        db.execute("ROLLBACK")
        assert adding.result() == api.ok("GET", "/autonomy/rules")["rules"]


def test_a_watcher_that_saw_more_of_a_finished_text_than_was_saved_starts_over():
    draft = Draft(REPLY)
    draft.started = True
    draft.add([Text("Saved")])
    saved = draft.message()
    draft.add([Text(", and lost")])
    draft.end(Ending("completed"))
    left_at, _ = Cursor(draft).read()[-1]
    assert Cursor(draft, left_at).read() == []
    (restored := Draft(saved)).end(Ending("interrupted"))
    assert [frame for _, frame in Cursor(restored, left_at).read()][::2] == [ResetFrame(), TextFrame("Saved")]


def test_a_turn_whose_start_was_never_stored_does_not_run_again_behind_later_ones(api, provider, daemon):
    conversation = api.new_conversation()
    for text in ("one", "two"):
        api.turn(conversation, text)
    daemon.kill()
    daemon.query("UPDATE messages SET state = 'queued', meta = NULL, blocks = '[]' WHERE seq = 2")
    api = daemon.start().api
    eventually(lambda: daemon.query("SELECT DISTINCT state FROM messages") == [("done",)])
    replies = api.conversation(conversation)["messages"][1::2]
    assert [reply["turnMeta"]["outcome"] for reply in replies] == ["interrupted", "completed"]


def test_a_process_that_lost_both_its_keeper_and_the_daemon_is_ended_at_the_next_start(daemon):
    mcp_admin.add(daemon.api, mcp_server.stdio(forks=True))
    (keeper,) = psutil.Process(daemon.process.pid).children()
    _, stray = keeper.children(recursive=True)
    keeper.suspend()
    daemon.kill()
    keeper.kill()
    assert stray.status() != psutil.STATUS_ZOMBIE
    daemon.start()
    with suppress(psutil.NoSuchProcess):
        assert stray.status() == psutil.STATUS_ZOMBIE


def test_a_stream_ends_with_its_login(daemon, api, provider):
    provider.say("Before ", gate := Gate(), "after")
    with daemon.login("owner") as session:
        stream = session.start_turn(conversation := api.new_conversation(), "Hello")
        stream.until("text")
        session.ok("POST", "/auth/logout")
        gate.open()
        with pytest.raises(StopIteration):
            stream.until("done")
    assert stream.text == "Before "
    eventually(lambda: api.conversation(conversation)["messages"][-1]["content"] == "Before after")


def test_the_limit_of_a_list_of_approvals_counts_only_those_with_the_status(daemon, api, provider, project):
    def listed(status):
        found = api.ok("GET", "/autonomy/approvals", params={"status": status, "limit": 1})["approvals"]
        return [one["input"]["command"] for one in found]

    provider.script(calling(run("./first"), run("./second"), run("./third")))
    api.turn(api.new_conversation(workingDirectories=[str(project)]))
    ids = {one["input"]["command"]: one["id"] for one in api.ok("GET", "/autonomy/approvals")["approvals"]}
    api.ok("POST", f"/autonomy/approvals/{ids['./first']}/reject")
    daemon.query("UPDATE approvals SET expires_at = '2020' WHERE id = ?", ids["./second"])
    statuses = ("rejected", "expired", "pending", "approved")
    assert [listed(status) for status in statuses] == [["./first"], ["./second"], ["./third"], []]
