import json
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress

import psutil

from tests.fakes.agent import allow, calling, run
from tests.fakes.provider import Gate
from tests.harness import OWNER, PATIENCE, Api, Daemon, clean_environment, eventually
from tests.mounts import one_line


def test_systemd_hears_of_the_start_the_heartbeat_and_the_stop(tmp_path):
    # A socket's path has to be short.
    with tempfile.TemporaryDirectory() as short, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"{short}/notify")
        systemd.settimeout(PATIENCE)

        def hear():
            return systemd.recv(4096).split(b"\n")[0]

        with Daemon(tmp_path, NOTIFY_SOCKET=f"{short}/notify", WATCHDOG_USEC="900000") as daemon:
            assert [hear(), hear(), hear()] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
            assert "root/watchdog" in daemon.api.actors()
            daemon.process.send_signal(signal.SIGTERM)
            assert set(iter(hear, b"STOPPING=1")) <= {b"WATCHDOG=1"}
            assert daemon.process.wait(PATIENCE) == 0


def test_status_and_a_new_password_work_with_the_daemon_and_after_its_crash(api, provider, daemon):
    def log_in(password):
        with Api(daemon.url) as anonymous:
            return anonymous.post("/auth/login", json=OWNER | {"password": password}).status_code

    provider.say(gate := Gate())
    turn = api.start_turn(api.new_conversation())
    gate.wait_until_reached()
    status = json.loads(daemon.run("status", "--json").stdout)
    assert (status["pid"], status["url"], status["turns"]) == (daemon.process.pid, daemon.url, 1)
    gate.open()
    turn.finish()

    session = daemon.login("owner")
    eventually(lambda: log_in("forgotten") == 429)
    assert daemon.run("user", "reset-password", input="a second one\r\n").returncode == 0
    assert (log_in("a second one"), session.get("/auth/me").status_code) == (200, 401)

    session = daemon.login("owner", "a second one")
    daemon.kill()
    assert daemon.run("status").returncode == 3
    assert "There are: owner" in one_line(daemon.run("user", "reset-password", "nobody"))
    assert "8 characters" in one_line(daemon.run("user", "reset-password", input="short\n"))
    assert daemon.run("user", "reset-password", "OWNER", input="and a third").returncode == 0
    daemon.start()
    assert (log_in("and a third"), daemon.api.get("/auth/me", headers=session.headers).status_code) == (200, 401)


def test_sigterm_ends_a_running_command_and_leaves_no_child(api, provider, daemon, project, working):
    def is_alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    allow(api, "run_command")
    provider.script(calling(run("trap '' TERM; tail -f /dev/null & touch began; wait")))
    turn = api.start_turn(working)
    eventually((project / "began").exists)
    children = psutil.Process(daemon.process.pid).children(recursive=True)

    assert daemon.stop() == 0

    assert turn.finish().meta["outcome"] == "interrupted" and len(children) >= 2
    eventually(lambda: not any(map(is_alive, children)))


def test_the_help_imports_no_command(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "eyas", "--help"]
    result = subprocess.run(command, env=clean_environment(tmp_path), capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "eyas.cli.main" in imported and not imported & {"trio", "msgspec", "eyas.home", "eyas.config"}
