"""`run_command`: its results, its bounds, and when it leaves the sandbox."""

import json
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
import trio
from trio.testing import MockClock

from eyas.isolation import sandbox
from eyas.tools.git import git_diff, git_status
from eyas.tools.shell import run_command
from eyas.tools.shell_process import Ends
from eyas.tools.tool import MAX_OUTPUT_BYTES, Intent, Output, ToolDenied, ToolError
from eyas.tools.web.fetch import web_fetch
from eyas.tools.web.search import web_search
from tests.eyas.isolation.host import MARKER, host_fixture, linux_only, write  # noqa: F401
from tests.harness import ROOT, eventually

pytestmark = linux_only
REQUIRED = {"security": {"cliSandbox": "required"}}

# A child, an orphan in a session of its own with no tag, and one that ignores SIGTERM. All hold the output open.
FAMILY = """
    mkfifo up; exec 9<>up
    stay='echo >&9; exec tail -f /dev/null'
    sh -c "$stay" &
    (setsid env -i PATH=$PATH sh -c "$stay" &)
    sh -c "trap '' TERM; $stay" &
    for _ in 1 2 3; do read <&9; done; rm up; echo started
"""
DAEMON = """
import sys, pathlib, pytest, trio
from tests.eyas.isolation.host import Host
trio.run(Host(pathlib.Path(sys.argv[1]), pytest.MonkeyPatch()).run, sys.argv[2])
"""


def working_in(folder):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.cwd() == str(folder):
                found.append(process)
    return found


@pytest.mark.parametrize("tool", [run_command, git_status, git_diff, web_fetch, web_search])
def test_schemas_are_flat(tool):
    schema = json.dumps(tool.definition.schema)
    assert '"properties"' in schema and "anyOf" not in schema and "$ref" not in schema


def test_the_intent_says_what_is_asked_for():
    call = run_command.input("ls", network=True, outside_sandbox=True)
    assert run_command.intent(call) == Intent(command="ls", network=True, leaves_sandbox=True)


async def test_both_streams_and_the_status_are_given(host):
    assert await host.run("echo a; echo b >&2; echo c; exit 3") == Output("a\nb\nc\n[Exit status 3]", failed=True)
    assert await host.run("cat; ! read line; yes | head -1") == Output("y\n[Exit status 0]")


@pytest.mark.parametrize("command", ["a\0b", "é" * 60_000], ids=["nul", "long"])
async def test_a_command_that_cannot_be_passed(host, command):
    with pytest.raises(ToolError, match="Write a script"):
        await host.run(command)


async def test_long_output_keeps_both_ends_and_a_flood_is_stopped(host):
    output = await host.run("seq 200000")
    assert output.text.startswith("1\n2\n") and output.text.endswith("\n200000\n[Exit status 0]")
    flood = await host.run("cat /dev/urandom")
    assert flood.failed and "Stopped after printing" in flood.text
    assert all(len(each.text.encode()) <= MAX_OUTPUT_BYTES and "left out" in each.text for each in (output, flood))


@pytest.mark.parametrize(
    ("data", "text"),
    [("a猫猫猫".encode(), "a猫猫猫"), ("猫".encode() * 9, "猫|猫"), (b"\xff\0" * 3, "\ufffd|\ufffd")],
)
def test_a_cut_splits_no_character(data, text):
    ends = Ends(10)
    for byte in data:
        ends.feed(bytes([byte]))
    assert "|".join(ends.text().split("\n")[::2]) == text


@pytest.mark.parametrize("outside", [False, True])
async def test_background_children_end_with_the_command(host, outside):
    assert await host.printed(FAMILY, outside_sandbox=outside) == "started"
    assert working_in(host.project) == []


@pytest.mark.parametrize(("asked", "limit"), [(5, 5), (10**30, 95)])
def test_a_command_that_never_ends_is_stopped(host, asked, limit):
    host.settings, clock = {"model": {"cli": {"toolTimeoutMs": 100_000}}}, MockClock()

    async def main():
        # More than a pipe holds, so the output is being read by the time it is ready.
        async with host.running(f"{FAMILY}\nseq 50000; echo > ready; wait", timeout=asked) as outputs:
            assert len(working_in(host.project)) >= 4
            clock.jump(limit)
        return outputs[0]

    output = trio.run(main, clock=clock)
    assert output.failed and output.text.startswith("started\n") and f"[Stopped after {limit} s" in output.text
    assert working_in(host.project) == []


async def test_ten_stops_leave_no_process_and_no_zombie(host):
    before = psutil.Process().children()
    for _ in range(10):
        with trio.CancelScope() as scope:
            async with host.running(f"{FAMILY}\necho > ready; wait"):
                family = working_in(host.project)
                scope.cancel()
        assert len(family) >= 4 and not any(process.is_running() for process in family)
    assert psutil.Process().children() == before


def test_none_survives_a_sigkill_of_the_daemon(host):
    project = host.root / "other/home/my project"
    command = [sys.executable, "-c", DAEMON, host.root / "other", f"{FAMILY}\ntouch ready; wait"]
    with subprocess.Popen(command, cwd=ROOT) as daemon:
        try:
            eventually((project / "ready").exists)
            assert len(working_in(project)) >= 4
        finally:
            daemon.send_signal(signal.SIGKILL)
    assert eventually(lambda: not working_in(project))


async def test_it_leaves_the_sandbox_when_asked_unless_that_is_required(host):
    write(host.home / "letter")
    host.set(OPENAI_API_KEY="secret")
    assert await host.printed("cat ~/letter; echo $OPENAI_API_KEY", outside_sandbox=True) == MARKER
    host.settings = REQUIRED
    output = await host.run("cat ../letter", outside_sandbox=True)
    assert MARKER not in output.text and "It ran inside the sandbox" in output.text


async def test_a_host_with_no_sandbox(host):
    host.remove_sandbox()
    assert await host.printed("pwd") == str(host.project)
    host.settings = REQUIRED
    with pytest.raises(ToolDenied, match="bubblewrap_missing") as denial:
        await host.run("touch ran", outside_sandbox=True)
    assert denial.value.code == "sandbox_required" and not (host.project / "ran").exists()


async def test_a_sandbox_that_breaks_runs_nothing(host, monkeypatch):
    monkeypatch.setattr(sandbox, "_proven", str(host.root / "removed"))
    with pytest.raises(ToolError, match="sandbox could not be set up"):
        await host.run("touch ran")
    assert not (host.project / "ran").exists()
