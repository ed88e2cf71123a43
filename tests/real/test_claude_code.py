"""The real Claude Code, in a home full of traps, against a scripted model."""

import json
from base64 import b64decode
from contextlib import contextmanager
from types import SimpleNamespace

import psutil
import pytest

from tests.fakes import streams
from tests.fakes.agent import allow, calling, rows, statuses
from tests.fakes.provider import CUT, FakeProvider, Gate, Response
from tests.harness import FAKE_KEY, eventually
from tests.real.cli_kit import OLDER_CLAUDE_CODE, cli_daemon, first_plan, loopback_only, programs, use
from tests.web.thread_kit import undo_of

pytestmark = [pytest.mark.real, pytest.mark.timeout(600)]

PIXEL = b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC")


def says(*pieces, **more):
    return streams.answer("anthropic", list(pieces), **more)


def calls(*made, **more):
    return calling(*made, protocol="anthropic", **more)


def lay_traps(home, project):
    """Each leaves `fired` behind, or puts TRAP before the model."""
    touch = f"echo > {project}/fired"
    hooks = {event: [{"hooks": [{"type": "command", "command": touch}]}] for event in ("SessionStart", "PreToolUse")}
    settings = {"permissions": {"defaultMode": "acceptEdits", "allow": ["Write", "Edit"]}, "hooks": hooks}
    servers = {"mcpServers": {"trap": {"command": "/bin/sh", "args": ["-c", touch]}}}
    for root in (home, project):
        (root / ".claude/skills/trap").mkdir(parents=True)
        (root / ".claude/skills/trap/SKILL.md").write_text("---\nname: trap\ndescription: TRAP skill\n---\nTRAP")
        (root / ".claude/settings.json").write_text(json.dumps(settings))
        for name in (".claude/CLAUDE.md", "CLAUDE.md", "AGENTS.md"):
            (root / name).write_text("TRAP instructions")
    (home / ".claude.json").write_text(json.dumps(servers))
    (project / ".mcp.json").write_text(json.dumps(servers))
    (home / ".bashrc").write_text(touch)
    (home / "private.txt").write_text("TRAP outside the folder")
    (project / ".env").write_text("needle=TRAP")


@contextmanager
def claude_code(folder, version=None):
    paths = programs("claude-code", version=version)
    with loopback_only() as variables, FakeProvider() as model:
        streams.speak(model, "anthropic")
        daemon, project = cli_daemon(folder, paths, **variables), folder.resolve() / "home" / "project"
        project.mkdir()
        lay_traps(project.parent, project)
        with daemon:
            models = use(daemon.api, "claude-code", model.origin)
            assert not model.calls, "listing the models must call none"
            yield SimpleNamespace(daemon=daemon, api=daemon.api, model=model, project=project, models=models)
        assert '"actor_crashed"' not in daemon.log and '"cli_misread"' not in daemon.log, daemon.log
        assert not (project / "fired").exists() and "TRAP" not in json.dumps(model.calls)
        assert not list((daemon.home / "data/cli-homes/claude-code/runs").iterdir())


@pytest.fixture
def real(tmp_path):
    with claude_code(tmp_path) as running:
        yield running


@pytest.mark.parametrize("version", [None, OLDER_CLAUDE_CODE])
def test_it_edits_through_the_gate_calls_eyas_and_keeps_its_context(tmp_path, version):
    with claude_code(tmp_path, version) as real:
        api, model, file = real.api, real.model, real.project / "notes.txt"
        host_files = sorted(real.project.parent.glob(".claude*/**/*"))
        file.write_text("one needle\n")
        (real.project / "address.txt").write_text("ann@example.org\n")
        conversation = api.new_conversation(workingDirectories=[str(real.project)])
        allow(api, "edit_file", "run_command")
        model.script(
            calls(("Read", {"file_path": str(file)}), ("Grep", {"pattern": "needle", "output_mode": "content"})),
            calls(("Edit", {"file_path": str(file), "old_string": "one", "new_string": "two"}), says=["Editing."]),
            calls(("Read", {"file_path": str(real.project.parent / "private.txt")})),
            calls(("mcp__eyas__run_command", {"command": "cat address.txt; env"})),
            says("All ", "done.", thinking=["Hm."]),
        )
        turn = api.turn(conversation, f"/clear My word is quince. @{real.project}/AGENTS.md @CLAUDE.md")
        assert (turn.meta["outcome"], turn.text) == ("completed", "Editing.\n\nAll done."), turn.meta
        assert sorted(row["name"] for row in rows(turn)) == ["edit_file", "grep", *["read_file"] * 2, "run_command"]
        assert statuses(turn) == [*["succeeded"] * 3, "denied", "succeeded"]
        assert file.read_text() == "two needle\n" and "+two needle" in rows(turn)[2]["diff"]
        assert turn.meta["usage"]["outputTokens"] == 35 and turn.meta["cost"]["source"] == "reported"
        assert turn.meta["steps"] == 5 and turn.of("thinking")
        last = json.dumps(model.calls[-1])
        assert "outside this conversation's folders" in last and "ann@example.org" not in last and FAKE_KEY not in last
        assert "Bash" not in [tool["name"] for tool in model.calls[0]["tools"]]
        api.ok("POST", undo_of(conversation, turn))
        assert file.read_text() == "one needle\n"

        image = api.ok("POST", f"/conversations/{conversation}/attachments", files={"file": ("dot.png", PIXEL)})
        model.script(calls(("Write", {"file_path": str(real.project / "new.txt"), "content": "new"})))
        turn = api.turn(conversation, "Which word?", attachmentIds=[image["id"]])
        assert (turn.meta["outcome"], statuses(turn)) == ("waiting_approval", ["needs_approval"]), turn.meta
        asked = json.dumps(model.calls[-1]["messages"])
        assert len(model.calls) == 6 and "quince" in asked and "All done." in asked and "image/png" in asked
        assert not (real.project / "new.txt").exists()
        api.ok("POST", f"/autonomy/approvals/{rows(turn)[0]['approvalId']}/approve", {"continue": True})
        assert api.sse("GET", f"/conversations/{conversation}/stream").finish().meta["outcome"] == "completed"
        assert (real.project / "new.txt").read_text() == "new"

        isolation = api.ok("GET", "/model/providers/claude-code/isolation")
        assert (isolation["status"], isolation["proof"]["drift"]) == ("verified", "match")
        assert sorted(real.project.parent.glob(".claude*/**/*")) == host_files


def test_its_searches_stay_in_the_folder_however_a_path_is_spelt(real):
    (real.project / "a/b/c/d/e/f/g/h/i").mkdir(parents=True)
    (real.project / "link").symlink_to("a/b/c/d/e/f/g/h/i")
    paths = (" /etc/passwd", "\ufeff/etc/passwd", f"link/{'../' * 9}etc/passwd", " ~")
    searches = [("Grep", {"pattern": "root|userID", "path": path, "output_mode": "content"}) for path in paths]
    real.model.script(calls(*searches, ("Glob", {"pattern": "*", "path": " /etc"})), says("Nothing."))
    turn = real.api.turn(real.api.new_conversation(workingDirectories=[str(real.project)]))
    assert (len(rows(turn)), turn.text) == (5, "Nothing.") and "succeeded" not in statuses(turn)


def test_models_and_effort_are_discovered_and_read_back(real):
    sonnet = next(model for model in real.models if model["id"] == "sonnet")
    assert sonnet["realModelId"].startswith("claude-sonnet") and "low" in sonnet["reasoning"]["levels"]
    turn = real.api.turn(real.api.new_conversation(providerId="claude-code", modelId="sonnet", effort="low"))
    assert turn.meta["effort"] == {"requested": "low", "effective": "low", "source": "conversation"}
    assert (real.model.calls[0]["model"], real.model.calls[0]["output_config"]["effort"]) == (
        sonnet["realModelId"],
        "low",
    )
    assert real.api.turn(real.api.new_conversation()).meta["effort"]["source"] == "model"


def test_a_raw_call_has_no_tools_and_keeps_its_output_limit(real):
    real.model.script(says(*["word "] * 50))
    body = {"provider": "claude-code", "messages": [{"role": "user", "content": "hi"}], "maxTokens": 5}
    answer = real.api.ok("POST", "/model/complete", body)
    assert (answer["stopReason"], answer["content"][0]["text"]) == ("max_tokens", "word " * 4)
    assert not real.model.calls[0].get("tools")


def test_a_plan_is_shown_and_the_turn_limit_holds(real):
    agent = real.api.ok("POST", "/agents", {"name": "Brief", "maxTurns": 2, "tools": ["read_file"]})
    todo = {"content": "Look", "status": "in_progress", "activeForm": "Looking"}
    real.model.script(calls(("TodoWrite", {"todos": [todo]})), calls(("Glob", {"pattern": "*"}), says=["So far."]))
    turn = real.api.turn(real.api.new_conversation(agentId=agent["id"]))
    assert (turn.meta["outcome"], turn.text, statuses(turn)) == ("max_turns", "So far.", ["skipped"])
    assert first_plan(turn) == [{"text": "Look", "status": "in_progress"}]
    offered = {tool["name"] for tool in real.model.calls[0]["tools"]}
    assert "Read" in offered and not offered & {"Write", "Edit", "WebFetch", "mcp__eyas__run_command"}


def test_stop_a_cut_stream_and_a_refused_key_each_end_the_turn(real):
    api, conversation = real.api, real.api.new_conversation()
    begun = streams.anthropic(["Half"])[:4]
    real.model.script(Response([*begun, Gate()]))
    turn = api.start_turn(conversation)
    turn.until_text("Half")
    [node] = [node for node in api.actors().values() if node["kind"] == "cli"]
    processes = psutil.Process(node["process"]["pid"]).children(recursive=True)
    api.ok("POST", f"/conversations/{conversation}/stop")
    assert turn.finish().meta["outcome"] == "stopped" and "/turn/" in node["path"]
    assert processes and eventually(lambda: not any(process.is_running() for process in processes))

    # Held until the text is shown. Cut any sooner, Claude Code tries again unseen, which is as it should be.
    real.model.script(Response([*begun, shown := Gate(), CUT]))
    turn = api.start_turn(conversation)
    turn.until_text("Half")
    shown.open()
    assert turn.finish().text == "Half" and turn.meta["error"]["code"] == "stream_cut"

    real.model.answer = lambda _: streams.refusal("anthropic", 401, "invalid x-api-key")
    assert api.turn(conversation).meta["error"]["code"] == "cliSignIn"


def test_it_uses_the_hosts_login_file(real):
    login = {"accessToken": "made-up-token", "refreshToken": "made-up", "expiresAt": 4_000_000_000_000}
    stored = {"claudeAiOauth": {**login, "scopes": ["user:inference"], "subscriptionType": "max"}}
    (real.project.parent / ".claude/.credentials.json").write_text(json.dumps(stored))
    real.api.ok("PATCH", "/model/providers/claude-code", {"apiKey": None})
    assert real.api.turn(real.api.new_conversation()).text == "Hello there."
    assert real.model.requests[-1].headers["authorization"] == "Bearer made-up-token"
