"""The process owner, with real processes."""

import signal
import subprocess
import sys
import threading
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import psutil
import pytest
import trio

from actors.processes import SpawnFailed, owned_process, resident_bytes
from actors.runtime import BRUTAL_KILL, Address, Cell, ChildSpec, Job, running
from eyas.isolation import keeper
from eyas.providers.wire.framing import Lines
from tests.harness import PATIENCE, clean_environment, eventually

# Each member prints its kind and pid once it is in place. The alarm ends whatever a failing test leaves.
FAMILY = """
import os, signal, sys

def stay(kind):
    signal.alarm(100)
    os.write(1, f"{kind} {os.getpid()}\\n".encode())
    while True:
        signal.pause()

def fork(orphan=False):
    if pid := os.fork():
        if orphan:
            os.waitpid(pid, 0)
        return False
    if orphan:
        parent_alive, held = os.pipe()
        if os.fork():
            os._exit(0)
        os.close(held)
        os.read(parent_alive, 1)
    return True

def untagged(kind):
    os.setsid()
    os.execve(sys.executable, [sys.executable, "-IS", __file__, kind], {})

if sys.argv[1:]:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    stay(sys.argv[1])
if fork():
    stay("child")
if fork(orphan=True):
    stay("orphan")
if fork():
    os.setsid()
    stay("setsid")
if fork():
    untagged("untagged")
if fork(orphan=True):
    untagged("hidden")
if fork():
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    stay("stubborn")
signal.signal(signal.SIGUSR1, lambda *_: os._exit(3))
stay("command")
"""
KINDS = {"command", "child", "orphan", "setsid", "untagged", "hidden", "stubborn"}

OWNER = """
import os, sys, trio
from actors.processes import owned_process
from actors.runtime import Cell

async def main():
    async with owned_process(Cell("owner", None, mailbox=1, shutdown=1), sys.argv[1:], {}) as process:
        os.write(1, f"keeper {process.pid}\\n".encode())
        async for data in process.stdout:
            os.write(1, data)

trio.run(main)
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only a subreaper finds a process that hides")


def python(source):
    return [sys.executable, "-ISc", source]


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Family:
    def __init__(self, folder):
        (folder / "family.py").write_text(FAMILY)
        self.command = [sys.executable, "-IS", str(folder / "family.py")]
        self.members, self._lines = {}, Lines()

    def hear(self, data):
        assert data, "the output ended early"
        for kind, pid in map(bytes.split, self._lines.feed(bytes(data))):
            self.members[kind.decode()] = psutil.Process(int(pid))

    async def gather(self, process):
        while not self.members.keys() >= KINDS:
            self.hear(await process.stdout.receive_some())
        assert self.alive() == KINDS

    def alive(self):
        return {kind for kind, process in self.members.items() if is_alive(process)}


@pytest.fixture
def family(tmp_path):
    family = Family(tmp_path)
    yield family
    for kind in family.alive():
        family.members[kind].kill()


def new_owner():
    return Cell("owner", None, mailbox=1, shutdown=1)


@asynccontextmanager
async def owned(command, environment=None):
    with trio.fail_after(PATIENCE):
        async with owned_process(new_owner(), command, environment or {}) as process:
            yield process


async def output_of(process):
    return b"".join([data async for data in process.stdout])


async def test_none_survives_the_end_of_the_block(family):
    owner = new_owner()
    async with owned_process(owner, family.command, {}) as process:
        await family.gather(process)
        command = family.members["command"]
        assert owner.pid == command.pid
        assert resident_bytes([owner.pid])[owner.pid] > command.memory_info().rss
    assert (family.alive(), owner.pid, process.returncode) == (set(), None, 128 + signal.SIGTERM)
    assert resident_bytes([command.pid]) == {}


async def test_none_survives_a_kill_of_the_actor(family):
    gathered = trio.Event()

    class Owner(Job):
        async def run(self):
            async with owned_process(self.cell, family.command, {}) as process:
                await family.gather(process)
                gathered.set()
                await trio.sleep_forever()

    async with running(ChildSpec(Address("owner"), Owner, shutdown=BRUTAL_KILL)) as cell:
        await gathered.wait()
        cell.kill()
        await cell.exited.wait()
        assert (cell.exit.reason, family.alive()) == ("killed", set())


def test_none_survives_a_sigkill_of_the_owning_process(family, tmp_path):
    command = [sys.executable, "-c", OWNER, *family.command]
    with subprocess.Popen(command, env=clean_environment(tmp_path), stdout=subprocess.PIPE) as owner:
        try:
            while family.alive() != KINDS | {"keeper"}:
                family.hear(owner.stdout.read1())
        finally:
            owner.kill()
    assert eventually(lambda: not family.alive(), timeout=10)


async def test_none_survives_the_commands_own_exit_or_holds_its_output_open(family):
    async with owned(family.command) as process:
        await family.gather(process)
        family.members["command"].send_signal(signal.SIGUSR1)
        assert (await output_of(process), await process.wait(), family.alive()) == (b"", 3, set())


@pytest.mark.parametrize("fate", [signal.SIGTERM, signal.SIGSTOP], ids=lambda fate: fate.name)
async def test_none_survives_a_keeper_that_is_told_to_end_or_hangs(family, monkeypatch, fate):
    if fate == signal.SIGSTOP:
        monkeypatch.setattr("actors.processes.KEEPER_TIMEOUT", 0.05)
    async with owned(family.command) as process:
        await family.gather(process)
        process.send_signal(fate)
        if fate == signal.SIGTERM:
            await process.wait()
            assert family.alive() == set()
    assert family.alive() == set() and process.returncode is not None


async def test_the_daemon_does_the_work_of_a_keeper_that_was_killed(family):
    async with owned(family.command) as process:
        await family.gather(process)
        process.kill()
        await process.wait()
    # With no parent, no tag and no keeper, nothing ties that one to the job.
    assert family.alive() <= {"hidden"}


async def test_none_survives_where_the_keepers_python_does_not_see_the_packages(family, tmp_path, monkeypatch):
    """As after `pip install --user`, whose folder an isolated Python leaves out."""
    bare = tmp_path / "bare"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", bare], check=True, env=clean_environment(tmp_path))
    script = tmp_path / "packages" / "eyas" / "isolation" / "keeper.py"
    script.parent.mkdir(parents=True)
    script.write_text(Path(keeper.__file__).read_text())
    (tmp_path / "packages" / "psutil").symlink_to(Path(psutil.__file__).parent)
    monkeypatch.setattr(sys, "executable", str(bare / "bin" / "python"))
    monkeypatch.setattr(keeper, "__file__", str(script))
    async with owned(family.command) as process:
        await family.gather(process)
    assert family.alive() == set()


async def test_ending_one_job_spares_another(family):
    async with owned(family.command) as process:
        await family.gather(process)
        async with owned(python("input()")):
            pass
        assert family.alive() == KINDS


async def test_a_command_is_asked_before_it_is_killed():
    source = "import os, signal; signal.signal(signal.SIGTERM, {}); print(flush=True); input()"
    for handler, status in (("lambda *_: os._exit(7)", 7), ("signal.SIG_IGN", 128 + signal.SIGKILL)):
        async with owned(python(source.format(handler))) as process:
            await process.stdout.receive_some()
        assert process.returncode == status


async def test_a_cancellation_during_the_spawn_leaves_no_process(monkeypatch):
    keepers, open_process = [], trio.lowlevel.open_process

    async def open_then_cancel(*arguments, **options):
        keepers.append(await open_process(*arguments, **options))
        scope.cancel()
        return keepers[0]

    monkeypatch.setattr(trio.lowlevel, "open_process", open_then_cancel)
    with trio.CancelScope() as scope:
        async with owned(python("input()")):
            pytest.fail("the block ran")
    assert keepers[0].returncode == 128 + signal.SIGTERM


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        (["no-such-program"], "no-such-program: No such file"),
        ([__file__], "Permission denied"),
        (["nul\0byte"], "null byte"),
        ([sys.executable, "x" * 2**21], "too long"),
    ],
    ids=["missing", "not executable", "nul", "too long"],
)
async def test_a_program_that_cannot_start(tmp_path, command, complaint):
    with pytest.raises(SpawnFailed, match=complaint):
        async with owned(command, {"PATH": str(tmp_path)}):
            pass


async def test_a_command_inherits_no_variable_and_no_descriptor(monkeypatch):
    monkeypatch.setenv("DAEMONS_OWN", "1")
    source = "import os; print(*sorted(os.environ)); print(*sorted(os.listdir('/proc/self/fd')))"
    async with owned(python(source), {"GIVEN": "1", "LANG": "C.UTF-8"}) as process:
        # The fourth descriptor is the listing's own.
        assert (await output_of(process)).splitlines() == [b"EYAS_JOB GIVEN LANG", b"0 1 2 3"]


async def test_a_command_dies_of_a_broken_pipe_as_it_would_in_a_terminal():
    async with owned(["/bin/sh", "-c", "kill -PIPE $$"]) as process:
        assert await process.wait() == 128 + signal.SIGPIPE


def test_the_keeper_starts_without_the_slow_modules():
    source = f"import sys; exec(open({keeper.__file__!r}).read(), {{'__name__': 'keeper'}}); print(*sys.modules)"
    loaded = set(subprocess.check_output(python(source), env={}, text=True).split())
    assert "select" in loaded and not loaded & {"site", "enum", "re", "collections", "socket", "threading"}


async def test_characters_written_one_byte_at_a_time_come_through_whole():
    sent, lines, heard = "é猫🙂\n".encode(), Lines(), []
    async with owned(python(f"import os\nfor byte in {sent!r}: os.write(1, bytes([byte])); os.read(0, 1)")) as process:
        for _ in sent:
            data = await process.stdout.receive_some()
            assert len(data) == 1
            heard += lines.feed(bytes(data))
            await process.stdin.send_all(b".")
    assert [line.decode() for line in heard] == ["é猫🙂"]


async def test_a_line_of_two_megabytes_comes_through_whole():
    lines = Lines()
    async with owned(
        python("import sys; sys.stdout.buffer.write('é猫🙂'.encode() * 250_000 + b'\\nend\\n')")
    ) as process:
        heard = [line async for data in process.stdout for line in lines.feed(bytes(data))]
    assert heard == ["é猫🙂".encode() * 250_000, b"end"]


async def test_a_child_outlives_the_thread_that_spawned_it(monkeypatch):
    threads = []

    async def in_a_thread_that_ends(function, **_):
        results = []
        threads.append(threading.Thread(target=lambda: results.append(function())))
        threads[-1].start()
        threads[-1].join()
        return results[0]

    monkeypatch.setattr(trio.to_thread, "run_sync", in_a_thread_that_ends)
    async with owned(python("print(input())")) as process:
        monkeypatch.undo()
        (spawner,) = threads
        eventually(lambda: spawner.native_id not in [thread.id for thread in psutil.Process().threads()])
        await process.stdin.send_all(b"still here\n")
        assert (await output_of(process), await process.wait()) == (b"still here\n", 0)


async def test_no_descriptor_leaks():
    # What is kept here cannot be closed by the collector instead.
    kept, before = [], psutil.Process().num_fds()
    for command in (python("input()"), ["/no/such/program"], ["nul\0byte"]):
        try:
            async with owned(command) as process:
                kept.append(process)
        except SpawnFailed as failure:
            kept.append(failure)
    assert len(kept) == 3 and psutil.Process().num_fds() <= before
