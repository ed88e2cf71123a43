"""The short version of `make fuzz`."""

import platform
import subprocess
import sys

import pytest

from tests.harness import ROOT, clean_environment
from tests.mounts import needs_mounts

pytestmark = [pytest.mark.real, needs_mounts, pytest.mark.timeout(600)]

needs_atheris = pytest.mark.skipif(platform.machine() != "x86_64", reason="atheris has wheels for x86-64 only")


@pytest.mark.parametrize("part", [pytest.param("parsers", marks=needs_atheris), "api", "limits"])
def test_fuzz(tmp_path, part):
    command = [sys.executable, "-m", "tests.fuzz", part, "--scale", "0.02"]
    environment = clean_environment(tmp_path, PATH="/usr/bin:/bin", TMPDIR=str(tmp_path))
    ran = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
