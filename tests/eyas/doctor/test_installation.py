import socket
from types import SimpleNamespace

import pytest

from eyas.doctor import data, providers, serving
from eyas.doctor.findings import Installation
from tests.harness import clean_environment


def examine(environment, *checks):
    findings = [finding for check in checks for finding in check(Installation(environment))]
    assert all(finding.remedy for finding in findings if finding.status in ("warning", "failure"))
    return {finding.id: finding.status for finding in findings}


def test_a_running_installation_is_well_until_its_key_and_then_its_database_are_spoilt(api, daemon):
    checks = (data.database, data.workspaces, serving.daemon, serving.page, providers.providers)
    well = dict.fromkeys(("database", "key", "owner", "workspaces", "daemon", "page", "providers"), "ok")
    assert examine(daemon.environment, *checks) == well
    api.ok("PATCH", "/model/providers/openai", {"enabled": True})
    assert examine(daemon.environment, providers.providers) == {"providers": "warning"}

    daemon.stop()
    (daemon.home / "data" / "master.key").write_text("00" * 32)
    with socket.create_server(("127.0.0.1", 0)) as other:
        found = examine(daemon.environment | {"EYAS_PORT": str(other.getsockname()[1])}, *checks)
    assert found == well | {"key": "failure", "daemon": "warning", "providers": "skipped"}
    (daemon.home / "data" / "sqlite" / "eyas.db").write_bytes(b"no database" * 999)
    assert examine(daemon.environment, data.database) == {"database": "failure"}


@pytest.mark.parametrize(
    "server, status",
    [
        ("{}", "ok"),
        ("{host: 0.0.0.0}", "warning"),
        ("{publicUrl: 'http://example.com', trustedProxies: ['::1']}", "warning"),
        ("{publicUrl: 'https://example.com'}", "warning"),
        ("{publicUrl: 'https://example.com', trustedProxies: ['::1']}", "ok"),
    ],
)
def test_access_without_tls_or_through_an_unknown_proxy_is_a_warning(tmp_path, server, status):
    (tmp_path / "config").mkdir()
    (tmp_path / "config" / "local.yaml").write_text(f"server: {server}")
    assert examine({"EYAS_HOME": str(tmp_path)}, serving.access) == {"access": status}


@pytest.mark.parametrize("free, status", [(0, "failure"), (2**28, "warning"), (2**33, "ok")])
def test_a_disk_that_fills_up_is_a_warning_and_then_a_failure(tmp_path, monkeypatch, free, status):
    monkeypatch.setattr(data.shutil, "disk_usage", lambda _: SimpleNamespace(free=free))
    assert examine(clean_environment(tmp_path), data.disk) == {"disk": status}
