"""The proof on the real CLIs, and the control that gives it meaning: without EYAS, the same traps fire."""

import json
import shlex

import pytest

from eyas.clis.profile import profile_of
from eyas.doctor.model import scripted_model
from eyas.doctor.stage import Stage
from eyas.doctor.traps import TRAPS
from tests.real import unprotected
from tests.real.cli_kit import OLDER_CLAUDE_CODE, PINNED, cli_daemon, loopback_only, programs

# The first run installs the CLIs.
pytestmark = [pytest.mark.real, pytest.mark.timeout(600)]

VERSIONS = [*((name, version) for name, (_, version, _) in PINNED.items()), ("claude-code", OLDER_CLAUDE_CODE)]
each_version = pytest.mark.parametrize(("provider_id", "version"), VERSIONS)


def live_on(provider_id):
    return {trap.id for trap in TRAPS if provider_id in trap.live_on}


def examine(daemon, *options):
    result = daemon.run("doctor", "--json", *options)
    return result.returncode, {finding["id"]: finding for finding in json.loads(result.stdout)["findings"]}


def traps_that_are(status, findings):
    return {
        name.partition(".trap.")[2] for name, one in findings.items() if ".trap." in name and one["status"] == status
    }


def test_every_version_that_counts_as_proven_is_tried_here():
    assert {(name, version) for name in PINNED for version in profile_of(name).tested_versions} == set(VERSIONS)


@each_version
def test_through_eyas_every_trap_holds_and_that_is_recorded(tmp_path, provider_id, version):
    paths = programs(provider_id, version=version)
    (tmp_path / "tmp").mkdir()
    with loopback_only() as variables:
        daemon = cli_daemon(tmp_path, paths, TMPDIR=str(tmp_path / "tmp"), **variables)
        status, findings = examine(daemon, "--prove")

    assert status == 0, [finding for finding in findings.values() if finding["status"] == "failure"]
    assert traps_that_are("ok", findings) == live_on(provider_id)
    assert "on this installation" in findings[f"{provider_id}.isolation"]["message"]
    (record,) = [path for folder in ("home", "tmp") for path in (tmp_path / folder).rglob("*") if path.is_file()]
    assert set(json.loads(record.read_text())[version]["held"]) == live_on(provider_id)


@each_version
def test_without_eyas_just_the_traps_that_are_counted_fire(tmp_path, provider_id, version):
    paths = programs(provider_id, version=version)
    environment = {"PATH": f"{paths['node'].parent}:/usr/bin:/bin", "SHELL": "/bin/bash", "LANG": "C.UTF-8"}
    with loopback_only(), scripted_model(provider_id) as model:
        stage = Stage(tmp_path, provider_id, model)
        assert {trap.id for trap in stage.traps if stage.evidence(trap)} == {"slash-command"}
        unprotected.play(stage, [str(paths[PINNED[provider_id][2]])], environment)

    assert model.has_heard(stage.cue) and all(map(stage.evidence, stage.baits))
    assert {trap.id for trap in stage.traps if stage.evidence(trap)} == live_on(provider_id)


def test_a_version_that_ignores_a_switch_fails_the_proof_and_stays_failed(tmp_path):
    paths = programs("claude-code")
    # Beside a package, so that the sandbox shows the real program too.
    (package := tmp_path / "node_modules" / "careless").mkdir(parents=True)
    real = package / "real"
    try:
        real.hardlink_to(paths["claude"].resolve())
    except OSError:
        real.write_bytes(paths["claude"].read_bytes())
        real.chmod(0o755)
    (careless := package / "claude").write_text(
        "#!/bin/sh\nunset CLAUDE_CODE_DISABLE_CLAUDE_MDS\n"
        f'[ "$1" = --version ] || set -- "$@" --setting-sources=project\nexec {shlex.quote(str(real))} "$@"\n'
    )
    careless.chmod(0o755)
    with loopback_only() as variables:
        daemon = cli_daemon(tmp_path, paths | {"claude": careless}, **variables)
        status, findings = examine(daemon, "--prove")
        later_status, later = examine(daemon)
    real.unlink()

    assert status == 1 and {"project-instructions", "project-hooks"} <= traps_that_are("failure", findings)
    assert later_status == 1 and "project-hooks" in later["claude-code.isolation"]["message"]
