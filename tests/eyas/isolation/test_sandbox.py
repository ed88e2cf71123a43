"""The probe, and policies as command lines."""

import subprocess

import pytest
from msgspec.structs import replace

from eyas.isolation import bubblewrap, sandbox, seatbelt
from eyas.isolation.policy import Policy, layers
from eyas.isolation.sandbox import SandboxStatus
from eyas.isolation.system import system_paths, with_links
from tests.eyas.isolation.host import MARKER, host_fixture, linux_only, write  # noqa: F401

POLICY = Policy(
    working_directory="/opt/data/w",
    writable=("/opt/data/w",),
    read_only=("/opt/data/w/.git/config", "/opt", "/opt/tool", "/opt/data/w/.env"),
    hidden_folders=("/opt/data", "/opt/data/keys", "/never/shown"),
    hidden_files=("/opt/data/w/.env", "/opt/data/key"),
)


def test_the_nearest_and_then_the_strictest_rule_counts():
    assert list(layers(POLICY).items()) == [
        ("/opt", "read"),
        ("/opt/data", "hidden_folder"),
        ("/opt/data/w", "write"),
        ("/opt/data/w/.env", "hidden_file"),
        ("/opt/data/w/.git/config", "read"),
    ]


def test_the_seatbelt_profile():
    lines = seatbelt.profile(POLICY).splitlines()
    assert lines[:2] == ["(version 1)", "(deny default)"]
    assert lines[-9:] == [
        '(allow file-read* file-read-data file-read-xattr (subpath "/opt"))',
        '(deny file-write* (subpath "/opt"))',
        '(deny file-read-data file-read-xattr file-write* (subpath "/opt/data"))',
        '(allow file-read* file-read-data file-read-xattr file-write* (subpath "/opt/data/w"))',
        '(deny file-read-data file-read-xattr file-write* (subpath "/opt/data/w/.env"))',
        '(allow file-read* file-read-data file-read-xattr (subpath "/opt/data/w/.git/config"))',
        '(deny file-write* (subpath "/opt/data/w/.git/config"))',
        '(deny file-write-unlink (literal "/opt/data/w"))',
        '(deny file-write-unlink (literal "/opt/data/w/.git"))',
    ]


def test_the_network_is_off_unless_granted():
    granted = replace(POLICY, network=True)
    assert "network" not in seatbelt.profile(POLICY) and "(allow network-outbound" in seatbelt.profile(granted)
    assert ["--share-net" in bubblewrap.wrap("bwrap", policy, ["x"]) for policy in (POLICY, granted)] == [False, True]


def test_a_path_cannot_add_to_a_seatbelt_profile():
    policy = Policy(working_directory="/", read_only=('/a\\")) (allow default)\n',))
    command = seatbelt.wrap(seatbelt.PROGRAM, policy, ["ls", "-l"])
    assert command[-5:] == [seatbelt.PROGRAM, "-p", seatbelt.profile(policy), "ls", "-l"]
    assert command[-3].endswith(r'(subpath "/a\\\")) (allow default)\n"))')


@linux_only
async def test_only_a_good_result_is_kept(host, monkeypatch):
    monkeypatch.setattr(sandbox, "_proven", None)
    with monkeypatch.context() as patch:
        patch.setattr(sandbox, "find_program", lambda name: None)
        assert await sandbox.status() == SandboxStatus("unavailable", "bubblewrap_missing")
    assert await sandbox.status() == SandboxStatus("active")
    monkeypatch.setattr(sandbox, "find_program", lambda name: None)
    assert await sandbox.status() == SandboxStatus("active")


@linux_only
@pytest.mark.parametrize(
    ("complaint", "reason"),
    [("No permissions to create new namespace", "cannot_create"), ("Unknown option --bind-fd", "bubblewrap_too_old")],
)
async def test_a_bubblewrap_that_does_not_work(host, monkeypatch, complaint, reason):
    host.remove_sandbox()
    fake = write(host.root / "bwrap", f"#!/bin/sh\necho 'bwrap: {complaint}' >&2; exit 1\n", 0o755)
    monkeypatch.setattr(sandbox, "find_program", lambda name: str(fake))
    assert await sandbox.status() == SandboxStatus("unavailable", reason)


async def test_another_operating_system(host, monkeypatch):
    host.remove_sandbox()
    monkeypatch.setattr("sys.platform", "freebsd14")
    assert await sandbox.status() == SandboxStatus("unavailable", "unsupported_os")


@linux_only
async def test_a_path_that_became_a_link_is_not_mounted(host):
    await sandbox.status()
    read_only, links = with_links(system_paths())
    policy = Policy(working_directory="/", read_only=read_only, links=links, writable=(str(host.project),))
    command = sandbox.wrap(policy, ["/bin/cat", f"{host.project}/key"])
    host.project.rmdir()
    host.project.symlink_to(write(host.home / ".ssh/key").parent)
    result = subprocess.run(command, capture_output=True, text=True, env={})
    assert (result.returncode, result.stdout) == (1, "") and "has become a link" in result.stderr
