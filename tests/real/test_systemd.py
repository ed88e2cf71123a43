"""What systemd's own tools say of the units. No service is installed or started."""

import os
import re
import shutil
import subprocess

import pytest

from eyas.service import definitions
from tests.harness import ROOT, Daemon
from tests.real.debian import unpacked

pytestmark = [pytest.mark.real, pytest.mark.timeout(300)]

SHIPPED = (ROOT / "deploy" / "eyas.service").read_text()
BUBBLEWRAP_CALLS = "clone clone3 unshare setns mount umount2 pivot_root capset prctl seccomp open_tree move_mount"


@pytest.fixture
def analyze(tmp_path):
    root = unpacked("systemd", "libsystemd-shared", "libip4tc2", "libkmod2", "libapparmor1", "libseccomp2")
    environment = {
        "LD_LIBRARY_PATH": ":".join({str(library.parent) for library in root.rglob("lib*.so*")}),
        "HOME": str(tmp_path),
        "XDG_RUNTIME_DIR": str(tmp_path),
    }

    def run(*arguments):
        units = next(root.glob(f"**/lib/systemd/{'user' if '--user' in arguments else 'system'}"))
        command = [root / "usr/bin/systemd-analyze", *arguments]
        result = subprocess.run(command, env=environment | {"SYSTEMD_UNIT_PATH": str(units)}, capture_output=True)
        # It reports a setting that it does not know, and still succeeds.
        return result.returncode, result.stdout.decode(), result.stderr.decode()

    return run


def test_systemd_accepts_the_shipped_unit_and_the_installed_one(analyze, tmp_path):
    assert analyze("verify", "--man=no", ROOT / "deploy" / "eyas.service") == (0, "", "")
    (tmp_path / "wrong.service").write_text(SHIPPED.replace("WatchdogSec", "WatchdogSecs"))
    assert "WatchdogSecs" in analyze("verify", "--man=no", tmp_path / "wrong.service")[2]

    shell = Daemon(tmp_path / "shell", EYAS_HOME=f'{tmp_path}/100% "my" home')
    assert shell.run("service", "install").returncode == 0
    assert analyze("verify", "--man=no", "--user", definitions.own_file(shell.environment)) == (0, "", "")


def test_the_call_filter_leaves_bubblewrap_what_it_needs(analyze):
    groups = re.search(r"^SystemCallFilter=~(.+)", SHIPPED, re.MULTILINE)[1].split()
    refused = set(analyze("syscall-filter", *groups)[1].split())
    assert "reboot" in refused and not refused & set(BUBBLEWRAP_CALLS.split())


def test_bubblewrap_works_without_privileges_as_the_unit_has_it():
    unprivileged = ["--reuid=65534", "--regid=65534", "--clear-groups", "--bounding-set=-all"] * (os.getuid() == 0)
    sandbox = [shutil.which("bwrap"), "--unshare-all", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"]
    subprocess.run(["setpriv", "--no-new-privs", *unprivileged, *sandbox, "/bin/true"], check=True, cwd="/")
