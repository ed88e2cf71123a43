import signal
import subprocess

from tests.fakes.agent import calling, write
from tests.fakes.provider import CUT, Gate, Response, delta
from tests.harness import PATIENCE, Daemon


def start_chat(daemon, text):
    return subprocess.Popen(
        [*daemon.command, "chat", text], env=daemon.environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )


def test_one_message_prints_only_the_answer(api, daemon, provider):
    provider.say(delta(reasoning="Hm"), "é猫", "🙂")
    result = daemon.run("chat", "-m", "fake-large", "-", input="from\nstdin")
    assert (result.returncode, result.stdout) == (0, "é猫🙂\n")
    assert (provider.calls[0]["model"], provider.calls[0]["messages"][-1]["content"]) == ("fake-large", "from\nstdin")


def test_it_exits_1_unless_the_turn_completed(api, daemon, provider):
    provider.script(Response([delta(content="Hel"), CUT]))
    cut = daemon.run("chat", "hi")
    assert (cut.returncode, cut.stdout) == (1, "Hel\n") and "network" in cut.stderr
    refused = daemon.run("chat", "-m", "vllm/absent", "hi")
    assert refused.returncode == 1 and "not available" in refused.stderr and "vllm/fake-small" in refused.stderr
    assert len(api.ok("GET", "/conversations")["conversations"]) == 1

    provider.script(calling(write("notes.md")))
    paused = daemon.run("chat", "-m", "vllm/fake-small", "Take notes")
    (approval,) = api.ok("GET", "/autonomy/approvals")["approvals"]
    assert paused.returncode == 1
    assert paused.stderr.endswith(f"approval at {daemon.url}/conversations/{approval['conversationId']}\n")


def test_without_text_it_holds_a_conversation(api, daemon, provider):
    result = daemon.run("chat", input="one\n\ntwo\n/new\nthree\n")
    assert (result.returncode, result.stdout) == (0, "Hello there.\n" * 3)
    assert [len(call["messages"]) for call in provider.calls] == [2, 4, 2]


def test_ctrl_c_stops_the_turn(api, daemon, provider):
    provider.say("So", gate := Gate())
    with start_chat(daemon, "hi") as chat:
        assert chat.stdout.read(2) == b"So"
        chat.send_signal(signal.SIGINT)
        assert b"stopped" in chat.communicate(timeout=PATIENCE)[1] and chat.returncode == 1
    gate.wait_for_hang_up()


def test_it_rejoins_the_turn_when_the_connection_breaks(api, daemon, provider):
    provider.say("one ", gate := Gate(), "two")
    with start_chat(daemon, "hi") as chat:
        assert chat.stdout.read(4) == b"one "
        api.ok("POST", "/admin/actors/kill", {"path": "web"})
        gate.open()
        assert (chat.communicate(timeout=PATIENCE)[0], chat.returncode) == (b"two\n", 0)


def test_without_a_daemon_it_says_how_to_start_one(tmp_path):
    result = Daemon(tmp_path).run("chat", "hi")
    assert result.returncode == 1 and "eyas serve" in result.stderr and len(result.stderr.splitlines()) == 1
