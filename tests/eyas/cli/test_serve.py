import psutil
import pytest

from tests.harness import Daemon

pytestmark = pytest.mark.fresh_process


def refusal(daemon, **environment):
    result = daemon.run("serve", **environment)
    assert result.returncode == 1 and len(result.stderr.splitlines()) == 1, result.stderr
    return result.stderr


def test_it_listens_on_loopback_alone(daemon):
    listening = [c.laddr.ip for c in psutil.Process(daemon.process.pid).net_connections() if c.status == "LISTEN"]
    assert set(listening) == {"127.0.0.1"}


def test_a_second_daemon_and_a_taken_port_are_refused_in_one_line(daemon, tmp_path):
    assert f"at {daemon.url} (process {daemon.process.pid})" in refusal(daemon, EYAS_PORT="0")
    assert f"Port {daemon.environment['EYAS_PORT']} " in refusal(daemon, EYAS_HOME=str(tmp_path / "other"))
    assert (daemon.home / "data" / "daemon.json").exists() and daemon.api.ok("GET", "/health")


@pytest.mark.parametrize(
    "config, environment, named",
    [
        ("model:\n  cli:\n    idleTimeoutMs: soon\n", {}, "model.cli.idleTimeoutMs"),
        (None, {"EYAS_PORT": "http"}, "EYAS_PORT"),
        (None, {"LM_STUDIO_URL": "ftp://nowhere"}, "LM_STUDIO_URL"),
        (None, {"EYAS_SETUP_PASSWORD": "short"}, "EYAS_SETUP_PASSWORD"),
        (None, {"EYAS_DATA_DIR": "/dev/null/data"}, "data folder"),
    ],
)
def test_a_wrong_value_stops_the_start_and_names_its_key(tmp_path, config, environment, named):
    assert named in refusal(Daemon(tmp_path, config, **environment))


def test_data_that_cannot_be_opened_is_refused_and_left_alone(api, daemon):
    daemon.stop()
    key = daemon.home / "data" / "master.key"
    original = key.read_bytes()
    key.unlink()
    assert "master.key" in refusal(daemon) and not key.exists()
    key.write_bytes(original)

    daemon.query("PRAGMA user_version = 999")
    assert "newer EYAS" in refusal(daemon)

    database = daemon.home / "data" / "sqlite" / "eyas.db"
    database.write_bytes(b"not a database" * 100)
    assert "eyas.db" in refusal(daemon) and database.read_bytes() == b"not a database" * 100
