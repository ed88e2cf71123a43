"""A CLI's tools, its isolation, and its ways of going wrong. One daemon serves all, and stays clean."""

import json
import os

import pytest

from tests.fakes.agent import allow, rows, statuses
from tests.fakes.claude_cli import ANSWER, script
from tests.harness import FAKE_KEY
from tests.web.clis.kit import CLI, error_of, nodes, play, processes, runs, with_fake_cli


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with with_fake_cli(tmp_path_factory.mktemp("cli"), XAI_API_KEY="of-another", CLAUDE_CODE_SSE_PORT="1") as daemon:
        daemon.api.ok("POST", f"{CLI}/models/refresh")
        yield daemon


@pytest.fixture
def api(shared):
    yield shared.api
    assert not processes(shared) and not runs(shared)


@pytest.fixture
def project(shared, request):
    folder = shared.folder.resolve() / "home" / request.node.originalname
    folder.mkdir(exist_ok=True)
    return folder


def write(path, content="text"):
    return ["tool", "Write", {"file_path": str(path), "content": content}]


@pytest.mark.parametrize(
    ("steps", "error"),
    [
        (["fork", "exit"], ("incomplete", "cli_exited")),
        ([["raw", "Segmentation fault\n"], "hang"], ("other", "cli_protocol")),
        ([["raw", "x", 2 * 2**20], "hang"], ("other", "cli_protocol")),
        ([["raw", '{"a":', 7 * 2**20], "hang"], ("other", "cli_protocol")),
        ([["line", {"type": "assistant", "message": {}}], "hang"], ("other", "cli_protocol")),
        ([["result", "unasked", "read"], ["say", "more"]], ("isolation", "isolation_violation")),
        ([["tool", "Read", {"file_path": "/etc/passwd"}, False]], ("isolation", "isolation_violation")),
        ([["stray", {"permissionMode": "acceptEdits"}], ["say", "more"]], ("isolation", "isolation_violation")),
    ],
    ids=["exits", "garbage", "2 MB", "endless", "shape", "unasked", "disobeys", "mode"],
)
def test_a_cli_that_goes_wrong_ends_only_its_turn_and_keeps_what_it_said(api, steps, error):
    conversation = api.new_conversation()
    turn = play(api, conversation, ["say", "So far"], *steps)
    assert error_of(turn) == error and not turn.meta["notices"]
    assert api.conversation(conversation)["messages"][-1]["content"] == "So far"


def test_characters_that_come_one_byte_at_a_time_stay_whole(api):
    assert play(api, api.new_conversation(), ["drip", "é猫🙂"]).text == "é猫🙂"


def test_a_long_line_that_is_well_formed_is_read(api):
    assert len(play(api, api.new_conversation(), ["say", "word ", 2**19]).text) == 5 * 2**19


@pytest.mark.parametrize("how", ["stop", "kill"])
def test_one_that_ignores_its_end_is_ended_with_all_it_started(api, shared, how):
    conversation = api.new_conversation()
    turn = api.start_turn(conversation, script("fork", ["say", "Busy"], "hang"))
    turn.until_text("Busy")
    [node], started = nodes(api, "cli"), processes(shared)
    assert f"conversation/{conversation}/turn/" in node["path"] and node["process"]["pid"] in [p.pid for p in started]
    api.ok("POST", *((f"/conversations/{conversation}/stop",) if how == "stop" else ("/admin/actors/kill", node)))
    assert turn.finish().meta["outcome"] == {"stop": "stopped", "kill": "failed"}[how]
    assert not any(process.is_running() for process in started)


def test_a_failed_check_is_named_and_never_failed_over(api, provider):
    api.use(provider)
    leaky, other = {"providerId": "claude-code", "modelId": "leaky"}, {"providerId": "vllm", "modelId": "fake-small"}
    api.ok("PUT", "/routing/tiers/standard", {"model": leaky, "fallback": other})
    turn = api.turn(api.new_conversation())
    api.ok("PUT", "/routing/tiers/standard", {"model": None, "fallback": None})
    api.ok("PATCH", "/model/providers/vllm", {"enabled": False})
    assert (turn.meta["error"]["kind"], turn.meta["error"]["detail"], provider.calls) == (
        "isolation",
        "mcp_servers",
        [],
    )
    view = api.ok("GET", f"{CLI}/isolation")
    assert (view["status"], view["checks"]) == ("violation", [{"check": "mcp_servers", "detail": "host-vault"}])


def test_a_new_built_in_plugin_is_switched_off_and_a_failed_start_says_why(api):
    assert api.turn(api.new_conversation(providerId="claude-code", modelId="newer")).text == ANSWER
    turn = api.turn(api.new_conversation(providerId="claude-code", modelId="dying"))
    assert "status 1. No room to start." in turn.meta["error"]["detail"]
    turn = api.turn(api.new_conversation(providerId="claude-code", modelId="old"))
    assert error_of(turn) == ("other", "cli_too_old") and "or newer" in turn.meta["error"]["detail"]


def test_a_models_full_name_stands_for_the_alias_that_runs_it(api):
    asked = {"provider": "claude-code", "messages": [{"role": "user", "content": "hi"}]}
    assert api.ok("POST", "/model/complete", asked | {"model": "claude-newer-1"})["model"] == "newer"
    assert api.post("/model/complete", json=asked | {"model": "claude-newer-2"}).status_code == 400


def test_it_sees_only_its_folders_and_its_own_variables(api, shared, project, working):
    for file in (project / "open.txt", project / ".env", project.parent / "beside.txt"):
        file.write_text("seen")
    paths = [project / "open.txt", project / ".env", project.parent / "beside.txt", shared.home / "data" / "master.key"]
    assert play(api, working, *(["read", str(path)] for path in paths)).text == "seen" + "unreadable" * 3
    variables = json.loads(play(api, working, ["write", "~/transcript", "x"], ["tell", "environment"]).text)
    assert variables["ANTHROPIC_API_KEY"] == FAKE_KEY and "/cli-homes/claude-code/runs/" in variables["HOME"]
    assert not variables.keys() & {"XAI_API_KEY", "CLAUDE_CODE_SSE_PORT", "EYAS_SETUP_PASSWORD", "PYTHONPATH"}


def test_its_own_write_waits_for_approval_and_is_then_allowed_once(api, project, working):
    file = project / "a.txt"
    turn = play(api, working, write(file), ["say", "never"])
    assert (turn.meta["outcome"], statuses(turn), turn.text) == ("waiting_approval", ["needs_approval"], "")
    assert turn.meta["usage"]["outputTokens"] == 9 and not file.exists()
    api.ok("POST", f"/autonomy/approvals/{rows(turn)[0]['approvalId']}/approve")
    turn = play(api, working, write(file), write(file))
    assert statuses(turn) == ["succeeded", "needs_approval"] and file.read_text() == "text"
    assert (rows(turn)[0]["name"], rows(turn)[0]["input"]) == ("write_file", {"path": str(file), "content": "text"})
    assert "+text" in rows(turn)[0]["diff"] and file.stat().st_mode & 0o044


def test_eyas_writes_what_the_cli_cannot_a_guarded_file_or_a_masked_value(api, project, working):
    (project / ".envrc").write_text("old")
    allow(api, "write_file", conversationId=working)
    asked = play(api, working, write(project / ".envrc", "new"))
    api.ok("POST", f"/autonomy/approvals/{rows(asked)[0]['approvalId']}/approve")
    assert "carried out this call itself" in play(api, working, write(project / ".envrc", "new")).text
    assert (project / ".envrc").read_text() == "new"

    (project / "from.txt").write_text("ann@example.org")
    allow(api, "run_command", conversationId=working)
    placeholder = play(api, working, ["bridged", "run_command", {"command": "cat from.txt"}]).text.split()[0]
    assert "example.org" not in placeholder
    assert statuses(play(api, working, write(project / "to.txt", placeholder))) == ["succeeded"]
    assert (project / "to.txt").read_text() == "ann@example.org"


def test_a_path_that_the_cli_would_trim_is_searched_by_eyas(api, working):
    turn = play(api, working, ["tool", "Grep", {"pattern": "Token", "path": " ~/.claude"}])
    assert statuses(turn) == ["failed"] and "allowed" not in turn.text


def test_the_marks_in_a_prompt_reach_no_file_and_no_answer(api, project, working):
    allow(api, "write_file", conversationId=working)
    turn = play(api, working, ["say", '"$@" a@'], ["say", "\u2060b"], write(project / "run.sh", 'echo "$@"'))
    assert turn.text.startswith('"$@" a@b') and (project / "run.sh").read_text() == 'echo "$@"'
    assert "carried out this call itself" in turn.text


def test_half_an_emoji_does_not_end_the_turn(api):
    turn = play(api, api.new_conversation(), ["say", "a\ud83d"])
    assert (turn.meta["outcome"], turn.text) == ("completed", "a\ufffd")


def test_an_agents_list_limits_both_kinds_of_tool_and_its_turn_limit_holds(api, project):
    agent = api.ok("POST", "/agents", {"name": "Reader", "tools": ["web_search"], "maxTurns": 2})
    conversation = api.new_conversation(agentId=agent["id"], workingDirectories=[str(project)])
    offered = json.loads(play(api, conversation, ["tell", "options"]).text)["tools"]
    assert offered == "Read,Grep,Glob,WebSearch,TodoWrite"
    shell, search = {"command": "true"}, ["tool", "WebSearch", {"query": "x"}]
    steps = [write("a"), ["tool", "Bash", shell], ["bridged", "run_command", shell], search, "step", search]
    turn = play(api, conversation, *steps)
    assert (turn.meta["outcome"], statuses(turn)) == ("max_turns", [*["denied"] * 3, "succeeded", "skipped"])


def test_resume_repeats_no_finished_side_effect(api, project, working):
    allow(api, "run_command", conversationId=working)
    steps = [["bridged", "run_command", {"command": "echo x >> log"}], "exit"]
    assert statuses(play(api, working, *steps)) == ["succeeded"]
    turn = api.sse("POST", f"/conversations/{working}/resume").finish()
    assert statuses(turn) == ["skipped"] and (project / "log").read_text() == "x\n"


def test_history_and_notices_pass(api):
    conversation = api.new_conversation()
    api.turn(conversation, "/clear, and mail ann@example.org")
    compacted = {"type": "system", "subtype": "compact_boundary"}
    turn = play(api, conversation, ["line", compacted], ["tell", "prompt"])
    assert "/clear" in turn.text and ANSWER in turn.text and "ann@example.org" not in turn.text
    assert {"code": "cli_compacted"} in turn.meta["notices"]


def test_a_call_without_tools_ends_at_its_limit_or_its_first_tool(api):
    def complete(content, **more):
        body = {"provider": "claude-code", "messages": [{"role": "user", "content": content}], **more}
        answer = api.ok("POST", "/model/complete", body)
        return answer["stopReason"], answer["content"][0]["text"]

    assert complete("hi", maxTokens=2) == ("max_tokens", ANSWER[:8])
    assert complete("hi", stopSequences=[" from"]) == ("stop_sequence", "A plain answer")
    assert complete(script(["say", "Only"], write(os.devnull), ["say", "more"])) == ("end_turn", "Only")


def test_a_row_keeps_the_clis_own_name_for_the_tool(api, project):
    conversation = api.new_conversation(workingDirectories=[str(project)])
    turn = play(api, conversation, write(project / ".envrc"))
    assert [(row["name"], row["nativeName"]) for row in rows(turn)] == [("write_file", "Write")]
    assert turn.meta["approvals"] == 1
