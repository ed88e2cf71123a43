"""Disks that are really read-only or full, for root too."""

import shutil
import subprocess
import sys

import pytest

needs_mounts = pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap makes the mounts")


def run_with(daemon, mounts, *arguments, then="", **environment):
    """An `eyas` command under bubblewrap's options. `then` is a shell command that still sees the mounts."""
    bubblewrap = [shutil.which("bwrap"), "--die-with-parent", "--dev-bind", "/", "/", *map(str, mounts)]
    script = f'"$@"; status=$?; PATH=/usr/bin:/bin; {then or ":"}; exit $status'
    command = [*bubblewrap, "/bin/sh", "-c", script, "sh", *daemon.command, *map(str, arguments)]
    return subprocess.run(command, env=daemon.environment | environment, capture_output=True, text=True, timeout=60)


def read_only(folder):
    return ["--ro-bind", folder, folder]


def small_disk(folder, size):
    folder.mkdir(parents=True, exist_ok=True)
    return ["--size", size, "--tmpfs", folder]


def one_line(result):
    assert result.returncode == 1 and len(result.stderr.splitlines()) == 1, result.stderr
    return result.stderr


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def names(folder):
    return {path.name for path in folder.iterdir()}
