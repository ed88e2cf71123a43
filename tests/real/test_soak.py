"""The short version of `make soak`."""

import subprocess
import sys

import pytest

from tests.harness import ROOT, clean_environment
from tests.mounts import needs_mounts
from tests.soak.stage import confined

pytestmark = [pytest.mark.real, needs_mounts, pytest.mark.timeout(600)]


@pytest.mark.parametrize("part", ["checker", "faults --faults 50"])
def test_soak(tmp_path, part):
    command = confined(tmp_path, sys.executable, "-m", "tests.soak", *part.split(), "--folder", str(tmp_path))
    ran = subprocess.run(command, env=clean_environment(tmp_path), cwd=ROOT, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
