"""Finding a CLI, its sign-in, its spares, and what is left of it after a crash."""

import json
import sys

import pytest

from tests.fakes.agent import calling, rows, statuses
from tests.fakes.claude_cli import ANSWER, script
from tests.fakes.provider import FakeProvider
from tests.harness import Api, eventually
from tests.web.clis.kit import CLI, NO_SPARES, error_of, nodes, play, processes, runs, with_fake_cli

WITHOUT_SANDBOX = (
    "import sys, eyas.isolation.sandbox as s, eyas.cli.main as m; s.find_program = lambda _: None; sys.exit(m.main())"
)


def spare_pids(api):
    return [node["process"]["pid"] for node in nodes(api, "spare") if node["process"]]


def pid_of_a_turn(api, conversation, *steps):
    turn = api.start_turn(conversation, script(*steps, ["say", "."], "hang"))
    turn.until_text(".")
    [node] = nodes(api, "cli")
    api.ok("POST", f"/conversations/{conversation}/stop")
    return node["process"]["pid"], turn.finish().text


def test_clis_are_listed_without_a_binary_and_a_bad_override_has_no_fallback(tmp_path):
    with with_fake_cli(tmp_path, EYAS_CLAUDE_CODE_BIN="claude") as daemon:
        api = daemon.api
        clis = [one for one in api.ok("GET", "/model/providers")["providers"] if one["kind"] == "cli"]
        assert [one["id"] for one in clis] == ["claude-code", "grok-cli", "kimi-cli", "opencode"]
        assert (clis[0]["name"], clis[0]["modelsListed"]) == ("Claude Code CLI", False)
        assert api.ok("GET", "/model/providers/grok-cli")["models"][0]["contextWindow"] == 500_000
        assert all(one["maxConcurrent"] == 8 and one["fileSandbox"]["mode"] == "auto" for one in clis)
        assert [model["id"] for model in api.ok("GET", CLI)["models"]] == ["claude-code-default"]
        assert api.ok("GET", f"{CLI}/isolation")["runtime"]["error"] == "override-invalid"
        assert api.ok("GET", "/model/providers/grok-cli/isolation")["runtime"]["error"] == "not-found"
        assert api.get("/model/providers/openai/isolation").status_code == 404
        assert api.post("/model/providers/grok-cli/isolation/verify").json()["code"] == "verifyUnavailable"
        assert error_of(api.turn(api.new_conversation())) == ("other", "cli_override_invalid")


def test_nothing_starts_without_a_sign_in_and_a_renewed_login_reaches_the_host(tmp_path):
    with with_fake_cli(tmp_path, key=None) as daemon:
        api, file = daemon.api, tmp_path / "home" / ".claude" / ".credentials.json"
        assert error_of(api.turn(api.new_conversation())) == ("auth", "cliSignIn")
        assert not (daemon.home / "data" / "cli-homes").exists()
        view = api.ok("GET", f"{CLI}/isolation")
        assert (view["status"], view["signedIn"], view["runtime"]["version"]) == ("auth-required", False, "9.9.9")
        assert daemon.add_user("ann", "user").ok("GET", f"{CLI}/isolation")["runtime"]["path"] is None

        old, new = (json.dumps({"claudeAiOauth": {"accessToken": token}}) for token in ("old", "new"))
        file.parent.mkdir()
        file.write_text(old)
        own = "~/.claude/.credentials.json"
        assert play(api, api.new_conversation(), ["read", own], ["write", own, new]).text == old
        assert file.read_text() == new


@pytest.mark.parametrize("in_file", [False, True])
def test_an_error_does_not_quote_the_hosts_login(tmp_path, in_file):
    token = "made-up-token-of-the-host"
    with with_fake_cli(tmp_path, key=None, ANTHROPIC_API_KEY="" if in_file else token) as daemon:
        (folder := tmp_path / "home" / ".claude").mkdir()
        (folder / ".credentials.json").write_text(json.dumps({"claudeAiOauth": {"accessToken": token}}))
        refusal = {"type": "result", "is_error": True, "api_error_status": 400, "result": f"bad key {token}"}
        detail = play(daemon.api, daemon.api.new_conversation(), ["line", refusal]).meta["error"]["detail"]
        assert detail.endswith("bad key [key]")


def test_silence_ends_a_turn_before_or_after_the_session_opens(tmp_path):
    with with_fake_cli(tmp_path, f"{NO_SPARES}model.cli.idleTimeoutMs: 500") as daemon:
        turn = daemon.api.turn(daemon.api.new_conversation(providerId="claude-code", modelId="mute"))
        assert error_of(turn) == ("timeout", "idle_timeout")
        assert error_of(play(daemon.api, daemon.api.new_conversation(), "hang")) == ("timeout", "idle_timeout")
        assert not processes(daemon)


def test_without_a_sandbox_auto_says_so_once_and_required_refuses_tools(tmp_path):
    command = (sys.executable, "-P", "-c", WITHOUT_SANDBOX)
    with with_fake_cli(tmp_path / "auto", command=command) as daemon:
        conversation = daemon.api.new_conversation()
        turn = play(daemon.api, conversation, ["tool", "Grep", {"pattern": "x"}], "fork")
        assert [notice["code"] for notice in turn.meta["notices"]] == ["cli_no_sandbox"]
        assert statuses(turn) == ["succeeded"] and "carried out this call itself" in turn.text
        assert not play(daemon.api, conversation, ["say", "again"]).meta["notices"] and not processes(daemon)
    with with_fake_cli(tmp_path / "required", "security.cliSandbox: required", command=command) as daemon:
        assert error_of(daemon.api.turn(daemon.api.new_conversation())) == ("isolation", "cli_sandbox_required")
        body = {"provider": "claude-code", "messages": [{"role": "user", "content": "hi"}]}
        assert daemon.api.ok("POST", "/model/complete", body)["content"][0]["text"] == ANSWER


def test_a_spare_serves_one_turn_and_only_as_a_cold_start_would(tmp_path):
    with with_fake_cli(tmp_path, None) as daemon:
        api, project = daemon.api, tmp_path.resolve() / "home" / "project"
        project.mkdir()
        conversation = api.new_conversation(workingDirectories=[str(project)])
        [spare] = eventually(lambda: spare_pids(api))
        assert pid_of_a_turn(api, conversation)[0] == spare
        api.conversation(conversation)
        assert not nodes(api, "spare") and not processes(daemon)

        play(api, conversation, ["say", "done"])
        [spare] = eventually(lambda: spare_pids(api))
        (project / ".env").write_text("secret")
        pid, said = pid_of_a_turn(api, conversation, ["read", str(project / ".env")])
        assert pid != spare and said == "unreadable."

        play(api, conversation, ["say", "done"])
        before = eventually(lambda: spare_pids(api))
        api.ok("PATCH", f"/conversations/{conversation}", {"effort": "low"})
        eventually(lambda: (now := spare_pids(api)) and before[0] not in now)
        assert json.loads(play(api, conversation, ["tell", "options"]).text)["effort"] == "low"
        eventually(lambda: spare_pids(api))
        api.ok("PATCH", CLI, {"enabled": False})
        eventually(lambda: not processes(daemon) and not runs(daemon))


def test_spares_go_when_unused_or_over_their_memory(tmp_path):
    for name, limit in (("spareIdleMs", 50), ("spareMemoryMb", 1)):
        with with_fake_cli(tmp_path / name, f"model.cli.{name}: {limit}") as daemon:
            daemon.api.new_conversation()
            # Its start and its exit. The spare itself may be gone by the first look.
            eventually(lambda: daemon.api.actors()["root/backends/spares"]["handled"] == 2)
            assert not processes(daemon)


def test_a_crash_leaves_nothing_and_the_next_start_checks_the_cli_and_the_bridge(tmp_path):
    with with_fake_cli(tmp_path) as daemon:
        turn = daemon.api.start_turn(daemon.api.new_conversation(), script("fork", ["say", "Busy"], "hang"))
        turn.until_text("Busy")
        started, left = processes(daemon), runs(daemon)
        daemon.kill()
        eventually(lambda: not any(one.is_running() and one.status() != "zombie" for one in started))
        api = daemon.start().api
        eventually(lambda: left and not any(path.exists() for path in left))
        eventually(lambda: "cli_bridge_self_test_passed" in daemon.log)
        eventually(lambda: api.ok("GET", f"{CLI}/isolation")["status"] == "verified")

        listing = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
        assert [client.post("/internal/cli-mcp", json=listing).status_code for client in (api, Api(daemon.url))] == [
            401
        ] * 2
        assert api.post("/internal/cli-mcp", json=listing, headers={"X-Forwarded-For": "127.0.0.1"}).status_code == 403


def test_a_cli_does_background_work_only_while_verified(tmp_path):
    with with_fake_cli(tmp_path, f"{NO_SPARES}privacy.loopbackIsLocal: false") as daemon:
        api = daemon.api
        api.ok("PATCH", CLI, {"maxConcurrent": 1})
        api.ok("PUT", "/routing/tiers/heartbeat", {"model": {"providerId": "claude-code", "modelId": "leaky"}})
        write = ["tool", "Write", {"file_path": "a", "content": "b"}]
        turn = play(api, api.new_conversation(title="Given"), write)
        assert [approval["reason"] for approval in api.ok("GET", "/autonomy/approvals")["approvals"]] == [
            "judge_unsure"
        ]
        assert turn.meta["outcome"] == "waiting_approval" and api.ok("GET", f"{CLI}/isolation")["status"] == "violation"

        with FakeProvider() as provider:
            api.use(provider)
            provider.script(calling(("write_file", {"path": "a", "content": "b"})))
            provider_turn = api.turn(api.new_conversation(title="Given"))
        assert rows(provider_turn)[0]["code"] == "no_judge"
        assert not any(tier["answering"] for tier in api.ok("GET", "/routing")["tiers"])


def test_the_budget_stops_a_cli_between_its_round_trips(tmp_path):
    with with_fake_cli(
        tmp_path, f"{NO_SPARES}model.pricing: {{claude-code-default: {{input: 1, output: 1}}}}"
    ) as daemon:
        api, search = daemon.api, ["bridged", "memory_search", {"query": "x"}]
        api.ok("PUT", "/routing/budget", {"daily": 1})
        costly = {"type": "stream_event", "event": {"type": "message_delta", "usage": {"input_tokens": 2_000_000}}}
        turn = play(api, api.new_conversation(), search, ["line", costly], search, search)
        assert (error_of(turn), statuses(turn)) == (("rejected", "budget_exceeded"), ["succeeded"] * 2)
