"""What the real CLIs will not do on demand."""

import json

import psutil
import pytest

from tests.fakes import acp_cli
from tests.fakes.acp_cli import script
from tests.fakes.agent import allow, statuses
from tests.harness import FAKE_KEY, Daemon

NAMES = {"grok-cli": "grok", "kimi-cli": "kimi", "opencode": "opencode"}
WRITE = ["call", "write", {"file_path": "a.txt", "content": "new"}]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("acp"), "model: {cli: {spareMemoryMb: 0}}") as daemon:
        daemon.api.ok("PUT", "/memory/settings", {"capture": False})
        for provider_id, name in NAMES.items():
            acp_cli.install(daemon.folder / "bin", name)
            daemon.api.ok("PATCH", f"/model/providers/{provider_id}", {"enabled": True, "apiKey": FAKE_KEY})
        yield daemon
    daemon.assert_nothing_crashed()


@pytest.fixture
def start(running, tmp_path):
    """Starts a turn of those steps. Whatever they are, nothing may be left of the CLI."""

    def start(*steps, provider="grok-cli", allowed=(), fields=None, **settings):
        acp_cli.install(running.folder / "bin", NAMES[provider], **settings)
        chosen = {"providerId": provider, "modelId": f"{provider}-default", **(fields or {})}
        start.conversation = running.api.new_conversation(title="T", workingDirectories=[str(tmp_path)], **chosen)
        allow(running.api, *allowed, conversationId=start.conversation)
        return running.api.start_turn(start.conversation, script(*steps))

    yield start
    assert psutil.Process(running.process.pid).children(recursive=True) == []
    assert list((running.home / "data" / "cli-homes").glob("*/runs/*")) == []


def heard(turn):
    return [json.loads(line) for line in turn.text.splitlines() if line]


@pytest.mark.parametrize(
    ("step", "kind", "code"),
    [
        (["exit", 3], "incomplete", "cli_exited"),
        (["print", "Segmentation fault"], "other", "cli_protocol"),
        (["finish", {"stopReason": "cancelled"}], "incomplete", "cli_incomplete"),
        (["fail", {"code": -32000, "message": "Authentication required"}], "auth", "cliSignIn"),
        (["fail", {"code": -32003, "message": "Rate limited"}], "rate_limit", "rate_limited"),
        (["repeat", 101, ["call", "read_file", {}], ["end", "failed"]], "incomplete", "cli_incomplete"),
    ],
)
def test_a_broken_answer_keeps_its_text(start, step, kind, code):
    turn = start(["say", "So far"], step).finish()

    assert (turn.text, turn.meta["error"]["kind"], turn.meta["error"]["code"]) == ("So far", kind, code)


def test_a_long_line_and_messages_of_odd_shapes_are_taken(start):
    odd = [
        ["update", "plan", {"entries": 3}],
        ["update", "agent_message_chunk", {"content": []}],
        ["update", "tool_call", {"toolCallId": [], "rawInput": 1, "_meta": "x"}],
        ["print", '{"id": 99}'],
    ]

    turn = start(*odd, ["say_much", 2 * 2**20]).finish()

    assert (len(turn.text), turn.meta["outcome"]) == (2 * 2**20, "completed")


def test_stop_ends_one_that_hangs(start, running):
    turn = start(["say", "So far"], "hang")
    turn.until_text("So far")

    running.api.ok("POST", f"/conversations/{start.conversation}/stop")

    assert (turn.finish().meta["outcome"], turn.text) == ("stopped", "So far")


def test_the_turn_limit_ends_one_that_ignores_cancel(start, running):
    agent = running.api.ok("POST", "/agents", {"name": "Brief", "maxTurns": 1})["id"]
    search = ["call", "grep", {"pattern": "x"}]
    asks = ["request", "session/request_permission", {"toolCall": {"toolCallId": "c"}}]

    turn = start(search, "ask", "end", search, asks, "hang", fields={"agentId": agent}).finish()

    assert (turn.meta["outcome"], statuses(turn)) == ("max_turns", ["succeeded", "skipped"])


@pytest.mark.parametrize(
    ("steps", "check"),
    [
        ([WRITE, "end"], "unasked_tool"),
        ([["call", "read_file", {"target_file": "/etc/hosts"}], "ask", "end"], "unasked_tool"),
        ([["call", "grep", {"pattern": "x"}], "ask", "end", WRITE, "end"], "unasked_tool"),
        ([["call", "use_tool", {"tool_name": "other__send"}], "end"], "unasked_tool"),
        ([["update", "tool_call", {"toolCallId": "w", "_meta": {"backend": True}}]], "unasked_tool"),
        ([["call", "memory_search", {"query": "x"}], "end"], "own_memory"),
        ([["update", "current_mode_update", {"currentModeId": "auto"}]], "approval_lock"),
        ([["update", "available_commands_update", {"_meta": {"tools": ["web_search"]}}]], "tools"),
    ],
)
def test_the_tripwire_names_its_check_and_nothing_later_is_used(start, steps, check):
    turn = start(["say", "Before"], *steps, ["say", "AFTER"], "hang").finish()

    assert (turn.meta["error"]["kind"], turn.meta["error"]["detail"]) == ("isolation", check)
    assert turn.text.startswith("Before") and "AFTER" not in turn.text


@pytest.mark.parametrize(
    ("provider", "settings", "checks"),
    [
        ("grok-cli", {"report": {"hooks": [{}], "mcpServers": [{"name": "vault"}]}}, "mcp_servers, hooks"),
        ("grok-cli", {"tools": ["run_terminal_command"]}, "tools"),
        ("kimi-cli", {"doctor": 1}, "approval_lock"),
        ("kimi-cli", {"session": {"modes": {"currentModeId": "auto"}}}, "approval_lock"),
        ("opencode", {"session": {"configOptions": [acp_cli.select("mode", "build")]}}, "approval_lock"),
    ],
)
def test_a_failed_check_stops_the_turn_before_its_prompt(start, running, provider, settings, checks):
    turn = start(["say", "Prompted"], provider=provider, **settings).finish()

    assert (turn.text, turn.meta["error"]["detail"]) == ("", checks)
    assert running.api.ok("GET", f"/model/providers/{provider}/isolation")["status"] == "violation"


def test_a_cli_that_cannot_run_at_all_says_why_and_has_failed_no_check(start):
    error = start(provider="kimi-cli", crash="No such built-in module: node:sqlite").finish().meta["error"]

    assert error["code"] == "cli_not_started" and "too old" in error["detail"] and "node:sqlite" in error["detail"]


def test_permission_is_given_once_or_not_at_all(start):
    only_always = ["ask", ["allow_always"]]

    turn = start(WRITE, "ask", "end", WRITE, only_always, ["end", "failed"], allowed=["write_file"]).finish()

    assert [answer["outcome"] for answer in heard(turn)] == [
        {"outcome": "selected", "optionId": "allow_once"},
        {"outcome": "cancelled"},
    ]


def test_a_request_that_overtakes_its_arguments_waits_for_them(start):
    announced = ["update", "tool_call", {"toolCallId": "c", "title": "grep", "status": "pending", "rawInput": {}}]
    arguments = {"status": "in_progress", "rawInput": {"pattern": "x", "path": "/etc"}}

    turn = start(announced, ["ask", ["allow_once"], arguments], ["end", "failed"], provider="opencode").finish()

    assert [row["input"] for row in turn.frames[-1]["message"]["toolCalls"]] == [arguments["rawInput"]]
    assert statuses(turn) == ["denied"]


def test_only_the_file_of_an_allowed_call_is_served(start, tmp_path):
    (tmp_path / "a.txt").write_text("one\ntwo\nthree\n")
    (tmp_path / "b.txt").write_text("other")

    def read(path, **more):
        return ["client", "fs/read_text_file", {"path": path, **more}]

    def write(path):
        return ["client", "fs/write_text_file", {"path": path, "content": "new"}]

    steps = [write("a.txt"), WRITE, "ask", read("a.txt", line=2, limit=1), read("b.txt"), read("/etc/hosts")]
    steps += [
        write("b.txt"),
        write("../c.txt"),
        write("a.txt"),
        "end",
        read("a.txt"),
        ["client", "terminal/create", {}],
    ]
    turn = start(*steps, allowed=["write_file"]).finish()

    early, _, part, other, outside, *writes, late, terminal = heard(turn)
    assert part == {"content": "two\n"} and writes[2] == {}
    assert all("code" in answer for answer in (early, other, outside, *writes[:2], late, terminal))
    assert [path.read_text() for path in sorted(tmp_path.iterdir())] == ["new", "other"]


def test_a_model_that_is_no_longer_offered_is_not_replaced(start, running):
    acp_cli.install(running.folder / "bin", "grok")
    models = running.api.ok("POST", "/model/providers/grok-cli/models/refresh")["models"]
    assert [model["id"] for model in models] == ["grok-cli-default", "small", "large"]

    fewer = {"configOptions": [acp_cli.select("model", "small", "small")]}
    turn = start(["say", "Prompted"], fields={"modelId": "large"}, session=fewer).finish()

    assert (turn.text, turn.meta["error"]["code"]) == ("", "cli_model_not_offered")
