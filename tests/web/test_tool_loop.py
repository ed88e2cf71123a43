import json
from pathlib import Path

import pytest

from tests.fakes import streams
from tests.fakes.agent import allow, calling, read, results_in, rows, run, statuses, write
from tests.fakes.provider import CUT, DONE, Gate, Response, delta, json_response, usage
from tests.fakes.strict import CHECKS, Strict
from tests.harness import eventually


def test_the_model_reads_edits_and_answers(api, provider, project, working):
    (project / "a.txt").write_bytes(b"one\r\ntwo\r\n")
    allow(api, "edit_file")
    edit = ("edit_file", {"path": "a.txt", "old_string": "two", "new_string": "three"})
    provider.script(calling(read("a.txt"), ("glob", {"pattern": "*.txt"}), says=["Looking."]), calling(edit))
    turn = api.turn(working)

    assert (turn.meta["outcome"], turn.meta["steps"], statuses(turn)) == ("completed", 3, ["succeeded"] * 3)
    assert turn.text == turn.frames[-1]["message"]["content"] == "Looking.\n\nHello there."
    assert (project / "a.txt").read_bytes() == b"one\r\nthree\r\n"
    assert "+three" in rows(turn)[2]["diff"] and rows(turn)[2]["durationMs"] >= 0 and rows(turn)[2]["textOffset"] == 8
    assert [frame["status"] for frame in turn.of("tool") if frame["name"] == "edit_file"] == ["running", "succeeded"]
    assert (turn.meta["usage"]["inputTokens"], turn.meta["usage"]["outputTokens"]) == (33, 21)
    assert "two" in results_in(provider.calls[1])[0] and "a.txt" in results_in(provider.calls[1])[1]
    assert len({call["messages"][0]["content"] for call in provider.calls}) == 1
    assert str(project) in provider.calls[0]["messages"][0]["content"]


@pytest.mark.parametrize("protocol", streams.PROTOCOLS)
def test_a_loop_with_an_approval_in_it_is_accepted_on_every_protocol(daemon, provider, project, protocol):
    api, strict = daemon.api, Strict(provider, protocol)
    api.use(provider, streams.PROVIDER_IDS[protocol], strict.url)
    (project / "a.txt").write_text("marker")
    for name, arguments in (read("a.txt"), write("b.txt")):
        strict.answers.append({"thinking": ["Hm."], "calls": [streams.Call("call_0", name, json.dumps(arguments))]})
    conversation = api.new_conversation(workingDirectories=[str(project)])
    approval = rows(api.turn(conversation))[-1]["approvalId"]
    api.ok("POST", f"/autonomy/approvals/{approval}/approve", {"continue": True})
    turn = api.sse("GET", f"/conversations/{conversation}/stream").finish()
    assert (turn.meta["outcome"], statuses(turn)) == ("completed", ["succeeded"]), turn.meta
    assert "marker" in str(provider.calls[-1]) and strict.refusals == []


def test_a_bad_call_gives_the_model_a_clear_result_and_the_turn_goes_on(api, provider, project, working):
    (project / "blob").write_bytes(bytes(range(256)))
    allow(api, "write_file")
    cut_off = ("write_file", '{"path": "a", "content": "x')
    provider.script(calling(("read_file", {"path": 5}), ("teleport", {}), read("absent"), read("blob"), cut_off))
    turn = api.turn(working)
    assert (turn.meta["outcome"], statuses(turn)) == ("completed", ["failed", "denied", "failed", "failed", "failed"])
    told = results_in(provider.calls[1])
    assert "path" in told[0] and "binary" in told[3] and "JSON" in told[4] and not (project / "a").exists()


def test_calls_as_sloppy_servers_send_them_run_once_each(api, provider, project, working):
    def whole(call_id, name, arguments):
        return delta(tool_calls=[{"index": 0, "id": call_id, "function": {"name": name, "arguments": arguments}}])

    (project / "a").write_text("A")
    reused = [whole("x", "read_file", '{"path": "a"}'), whole("y", "git_status", "")]
    provider.script(
        *[
            Response([*steps, delta("stop"), DONE])
            for steps in (reused, reused[:1], [whole("", "read_file", '{"path": "a"}')])
        ]
    )
    turn = api.turn(working)
    assert [(row["name"], row["input"]) for row in rows(turn)][:2] == [("read_file", {"path": "a"}), ("git_status", {})]
    assert [row["status"] for row in rows(turn) if row["name"] == "read_file"] == ["succeeded"] * 3
    ids, history = [row["id"] for row in rows(turn)], provider.calls[-1]["messages"]
    assert len(set(ids)) == 4 and all(ids)
    assert [call["id"] for message in history for call in message.get("tool_calls", ())] == ids
    assert [message["tool_call_id"] for message in history if message["role"] == "tool"] == ids


def test_a_call_that_was_half_received_at_stop_is_dropped(api, provider, working):
    half = {"index": 0, "id": "c", "function": {"name": "read_file", "arguments": '{"path": "a'}}
    provider.script(Response([delta(tool_calls=[half]), delta(content="So"), Gate()]))
    turn = api.start_turn(working)
    turn.until_text("So")
    api.ok("POST", f"/conversations/{working}/stop")
    assert rows(turn.finish()) == [] and api.turn(working).meta["outcome"] == "completed"
    assert provider.calls[-1]["messages"][2] == {"role": "assistant", "content": "So"}


@pytest.mark.parametrize("ending, outcome", [([delta("length"), DONE], "max_tokens"), ([CUT], "failed")])
def test_a_call_from_an_answer_that_was_cut_off_never_runs(api, provider, project, working, ending, outcome):
    allow(api, "write_file")
    call = {"index": 0, "id": "c", "function": {"name": "write_file", "arguments": '{"path": "a", "content": "x"}'}}
    provider.script(Response([delta(content="So"), delta(tool_calls=[call]), *ending]))
    turn = api.turn(working)
    assert (turn.meta["outcome"], rows(turn), list(project.iterdir())) == (outcome, [], [])


def test_the_step_limit_and_the_tool_budget_keep_the_answer(api, provider, project):
    provider.answer = lambda request: calling(("glob", {"pattern": "*"}), says=["On."])
    endless = api.turn(api.new_conversation())
    assert (endless.meta["outcome"], len(provider.calls), endless.text.count("On.")) == ("max_turns", 25, 25)
    agent = api.ok("POST", "/agents", {"name": "Brief", "maxTurns": 2})
    assert statuses(api.turn(api.new_conversation(agentId=agent["id"]))) == ["succeeded", "skipped"]

    provider.script(calling(*[("glob", {"pattern": "*"})] * 102))
    greedy = api.turn(api.new_conversation())
    assert (greedy.meta["outcome"], statuses(greedy)) == ("tool_budget", ["succeeded"] * 100 + ["skipped"] * 2)


def test_output_is_cut_at_64_kib_and_further_to_fit_the_window(api, provider, project, working):
    api.ok("PATCH", "/model/providers/vllm/models/fake-small", {"contextWindow": 32_000})
    (project / "big.txt").write_text("a line of some length\n" * 100_000)
    allow(api, "run_command")
    provider.script(*[calling(run("cat big.txt")) for _ in range(4)])
    turn = api.turn(working)
    assert turn.meta["outcome"] == "completed" and all(
        60_000 < len(row["output"].encode()) <= 65_536 for row in rows(turn)
    )
    assert len(str(provider.calls[-1])) < 32_000 * 3.5 and turn.meta["notices"] == [{"code": "tool_results_shortened"}]


def test_a_running_call_is_a_node_that_stop_and_an_admin_can_end(api, provider, project, working):
    allow(api, "run_command")

    def start():
        provider.script(calling(run("touch started; sleep 1000")))
        turn = api.start_turn(working)
        eventually((project / "started").exists)
        (project / "started").unlink()
        return turn, next(node for node in api.actors().values() if node["kind"] == "tool")

    turn, node = start()
    api.ok("POST", "/admin/actors/kill", {"path": node["path"]})
    assert (turn.finish().meta["outcome"], statuses(turn)) == ("completed", ["unknown"])
    turn, node = start()
    api.ok("POST", f"/conversations/{working}/stop")
    assert (turn.finish().meta["outcome"], statuses(turn)) == ("stopped", ["unknown"])
    assert not Path(f"/proc/{node['process']['pid']}").exists()
    assert api.turn(working).meta["outcome"] == "completed" and len(results_in(provider.calls[-1])) == 2


def test_after_sigkill_resume_repeats_no_finished_call_and_asks_about_the_unknown_one(
    api, provider, daemon, project, working
):
    allow(api, "run_command")
    first, second = run("echo one >> log"), run("echo two >> log; test -e go || sleep 1000")
    provider.script(calling(first, second))
    watcher = api.start_turn(working)
    eventually(lambda: (project / "log").exists() and "two" in (project / "log").read_text())
    daemon.kill()
    watcher.close()
    api = daemon.start().api
    reply = api.conversation(working)["messages"][-1]
    assert (reply["turnMeta"]["outcome"], [row["status"] for row in reply["toolCalls"]]) == (
        "interrupted",
        ["succeeded", "unknown"],
    )

    (project / "go").touch()
    provider.script(calling(first, second))
    resumed = api.sse("POST", f"/conversations/{working}/resume").finish()
    assert (resumed.meta["outcome"], statuses(resumed)) == ("waiting_approval", ["skipped", "needs_approval"])
    assert (project / "log").read_text() == "one\ntwo\n"

    provider.script(calling(first))
    api.ok("POST", f"/autonomy/approvals/{rows(resumed)[1]['approvalId']}/approve", {"continue": True})
    assert api.sse("GET", f"/conversations/{working}/stream").finish().meta["outcome"] == "completed"
    assert (project / "log").read_text() == "one\ntwo\ntwo\none\n", "a finished call stands in for one repeat only"
    for request in provider.calls:
        CHECKS["chat"](request, "fake-small")


def test_a_server_that_takes_no_tools_still_chats(api, provider):
    refusal = json_response({"message": '"auto" tool choice requires --enable-auto-tool-choice'}, 400)
    provider.script(refusal)
    turn = api.turn(api.new_conversation())
    assert (turn.text, turn.meta["notices"][0]["code"]) == ("Hello there.", "tools_unsupported")
    assert ["tools" in call for call in provider.calls] == [True, False]


def test_what_the_model_writes_in_its_workspace_becomes_a_download(api, provider, daemon):
    allow(api, "write_file", "run_command")
    conversation = api.new_conversation()
    workspace = Path(api.conversation(conversation)["workingDirectories"][0]["path"])
    assert workspace.is_dir()
    provider.script(
        calling(write("report.html", "<script>alert(1)</script>"), run(f"ln -s {daemon.home}/data/daemon.json link"))
    )
    (made,) = api.turn(conversation).frames[-1]["message"]["attachments"]
    download = api.get(f"/conversations/{conversation}/attachments/{made['id']}")
    assert (made["name"], download.text) == ("report.html", "<script>alert(1)</script>")
    assert (
        download.headers["content-disposition"].startswith("attachment")
        and "html" not in download.headers["content-type"]
    )
    assert api.turn(conversation).meta["outcome"] == "completed"
    api.ok("DELETE", f"/conversations/{conversation}")
    assert not workspace.exists()


def test_the_budget_stops_a_turn_between_its_steps(api, provider, working):
    api.use(provider, "groq")
    api.ok("PUT", "/routing/budget", {"daily": 1})
    call = {"index": 0, "id": "c", "function": {"name": "glob", "arguments": '{"pattern": "*"}'}}
    provider.answer = lambda request: Response([delta("tool_calls", tool_calls=[call]), usage(cost=0.5), DONE])
    meta = api.turn(working).meta
    assert (meta["error"]["code"], meta["cost"]["usd"], len(provider.calls)) == ("budget_exceeded", 1.5, 3)


def test_a_turn_queued_behind_a_crash_does_not_repeat_the_unknown_call_unasked(api, provider, daemon, project, working):
    allow(api, "run_command")
    provider.script(*[calling(run("echo ran >> log; sleep 1000"))] * 2)
    watchers = [api.start_turn(working)]
    eventually(lambda: (project / "log").exists() and (project / "log").read_text())
    watchers.append(api.start_turn(working, "Any news?"))
    daemon.kill()
    queued = daemon.start().api.sse("GET", f"/conversations/{working}/stream").finish()
    assert (rows(queued)[0]["code"], (project / "log").read_text()) == ("repeats_unknown", "ran\n")


def test_what_a_failed_turn_wrote_is_attached_when_it_is_resumed(api, provider):
    allow(api, "write_file")
    provider.script(calling(write("report.txt")), json_response({"error": "no"}, 400))
    conversation = api.new_conversation()
    assert api.turn(conversation).meta["outcome"] == "failed"
    resumed = api.sse("POST", f"/conversations/{conversation}/resume").finish()
    assert [file["name"] for file in resumed.frames[-1]["message"]["attachments"]] == ["report.txt"]


def test_absurdly_many_or_deep_calls_end_cleanly(api, provider, working):
    provider.script(calling(*[("glob", '{"pattern": ' + "[" * depth + "]" * depth + "}") for depth in (600, 5000)]))
    assert statuses(api.turn(working)) == ["failed"] * 2
    provider.script(calling(*[("teleport", {})] * 1000))
    flood = api.turn(working)
    assert (flood.meta["outcome"], len(rows(flood))) == ("tool_budget", 128)
