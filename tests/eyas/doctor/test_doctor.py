import json

import pytest

from eyas.clis import proofs
from eyas.clis.profile import profile_of
from eyas.doctor import basics
from eyas.doctor.findings import Installation
from eyas.home import Home
from eyas.isolation.sandbox import SandboxStatus
from tests.harness import Daemon

TESTED_GROK = profile_of("grok-cli").tested_versions[0]


def examine(daemon, *options, **environment):
    result = daemon.run("doctor", "--json", *options, **environment)
    report = json.loads(result.stdout)
    faults = [finding for finding in report["findings"] if finding["status"] in ("warning", "failure")]
    assert all(finding["remedy"] for finding in faults)
    assert report["ok"] == all(finding["status"] != "failure" for finding in faults)
    assert (result.returncode, result.stderr) == (0 if report["ok"] else 1, "")
    return {finding["id"]: finding for finding in report["findings"]}


def failures(findings):
    return {name for name, finding in findings.items() if finding["status"] == "failure"}


def program(path, version, otherwise=""):
    path.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo "{version}" && exit\n{otherwise}\n')
    path.chmod(0o755)
    return path


def test_a_bare_machine_is_well_and_stays_untouched(tmp_path):
    daemon = Daemon(tmp_path, TMPDIR=str(tmp_path))
    before = set(tmp_path.rglob("*"))

    result = daemon.run("doctor", "--prove")

    assert result.returncode == 0 and set(tmp_path.rglob("*")) == before
    (grok,) = [line for line in result.stdout.splitlines() if "Grok CLI:" in line]
    assert grok.startswith("ok") and all(word in grok for word in ("EYAS_GROK_BIN", str(tmp_path / "bin"), "npm"))
    assert "nothing to prove" in result.stdout


def test_each_fault_has_one_line_of_its_own(tmp_path):
    daemon = Daemon(tmp_path, "log.level: loud\n", EYAS_KIMI_BIN="kimi\n\udcff")
    program(tmp_path / "bin" / "kimi", "2.11.1")
    homes = daemon.home / "data" / "cli-homes"
    (homes / "opencode").mkdir(parents=True)
    (homes / "grok-cli").symlink_to(tmp_path)
    (homes / "claude-code").touch()
    for folder in (homes.parent, homes / "opencode"):
        folder.chmod(0o750)

    findings = examine(daemon)

    assert failures(findings) == {"config", "kimi-cli.binary", "grok-cli.home", "claude-code.home"}
    assert "log.level" in findings["config"]["message"] and "kimi-cli.isolation" not in findings
    assert findings["data"]["remedy"] == f"Run `chmod 700 {homes.parent}`."
    assert findings["opencode.home"]["status"] == "warning"
    assert len(daemon.run("doctor").stdout.splitlines()) == len(findings)


def test_a_file_in_the_place_of_the_data_folder_is_a_failure(tmp_path):
    (tmp_path / "taken").touch()
    assert failures(examine(Daemon(tmp_path, EYAS_DATA_DIR=str(tmp_path / "taken" / "data")))) == {"data"}


@pytest.mark.parametrize(("mode", "status"), [("auto", "warning"), ("required", "failure")])
def test_no_sandbox_is_a_failure_only_where_one_is_required(tmp_path, mode, status):
    installation = Installation({"EYAS_HOME": str(Daemon(tmp_path, f"security.cliSandbox: {mode}\n").home)})
    installation.sandbox = SandboxStatus("unavailable", "bubblewrap_missing")

    (finding,) = basics.kernel_sandbox(installation)

    assert finding.status == status and "bubblewrap" in finding.remedy


def test_a_cli_is_only_asked_its_version_and_gets_nothing_of_the_user(tmp_path):
    daemon, calls = Daemon(tmp_path, XAI_API_KEY="made-up"), tmp_path / "calls"
    spy = f'{TESTED_GROK} $(echo "$*|$HOME|$XAI_API_KEY" >> {calls})'
    chosen = program(tmp_path / "chosen", spy, f"echo other >> {calls}")
    program(tmp_path / "bin" / "grok", f"$(echo hidden >> {calls})")
    program(tmp_path / "bin" / "claude", "99.0.1 (Claude Code)")
    program(tmp_path / "bin" / "kimi", "no longer maintained")

    findings = examine(daemon, EYAS_GROK_BIN=str(chosen))

    arguments, home, key = calls.read_text().strip().split("|")
    assert (arguments, key) == ("--version", "") and not home.startswith(str(tmp_path))
    assert all(word in findings["grok-cli.binary"]["message"] for word in (TESTED_GROK, str(chosen), "is not used"))
    proven = [findings[f"{name}.isolation"]["status"] for name in ("grok-cli", "claude-code", "kimi-cli")]
    assert proven == ["ok", "warning", "warning"] and "--prove" in findings["claude-code.isolation"]["remedy"]


def test_a_proof_counts_for_its_version_here_and_in_the_running_daemon(daemon):
    def shown():
        proof = daemon.api.ok("GET", "/model/providers/grok-cli/isolation")["proof"]
        return examine(daemon)["grok-cli.isolation"]["status"], proof["drift"], proof["verifiedAt"]

    home, at = Home({"EYAS_HOME": str(daemon.home)}), "2027-01-02T10:00:00.000000Z"
    proofs.record(home, "grok-cli", "7.0.0", proofs.Trial(at, ("write",), ()))
    program(daemon.folder / "bin" / "grok", "7.0.0")
    assert shown() == ("ok", "match", at)

    program(daemon.folder / "bin" / "grok", "7.0.10")
    assert shown() == ("warning", "drift", at)

    (home.data / "cli-proofs" / "grok-cli.json").write_bytes(b"\xff{")
    assert shown() == ("warning", "drift", None)


def test_a_cli_that_never_reaches_the_model_proves_nothing(tmp_path):
    daemon = Daemon(tmp_path)
    program(tmp_path / "bin" / "grok", "7.0.0", "exit 3")

    findings = examine(daemon, "--prove")

    assert failures(findings) == {"grok-cli.proof"} and not any(".trap." in name for name in findings)
    assert findings["grok-cli.isolation"]["status"] == "warning" and not daemon.home.exists()


def test_a_trap_that_fired_outweighs_the_tests_of_the_release(tmp_path):
    daemon = Daemon(tmp_path)
    program(tmp_path / "bin" / "grok", TESTED_GROK)
    proofs.record(Home({"EYAS_HOME": str(daemon.home)}), "grok-cli", TESTED_GROK, proofs.Trial("2027", (), ("vault",)))

    findings = examine(daemon)

    assert failures(findings) == {"grok-cli.isolation"} and "vault" in findings["grok-cli.isolation"]["message"]
