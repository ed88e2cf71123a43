"""Each way of installing, from the last commit, to a real answer in the browser and in the terminal."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.e2e.first_run import first_conversation
from tests.harness import ROOT, TEST_MODEL, Daemon

pytestmark = [pytest.mark.real, pytest.mark.timeout(600)]

# All that a machine needs beside Python. Node is not among them.
TOOLS = ("sh", "git", "make", "find", "touch", "env", "uname", "test", "echo")


def fresh_machine(folder, command):
    """A daemon with an empty home, which can reach the package registries that this machine is set up for."""
    registries = {
        name: value
        for name, value in os.environ.items()
        if name.upper().startswith(("PIP_", "NPM_CONFIG_", "NODE_EXTRA_CA", "HTTPS_PROXY", "NO_PROXY"))
    }
    unset = dict.fromkeys(("PYTHONPATH", "EYAS_SETUP_USERNAME", "EYAS_SETUP_PASSWORD", "HF_HOME"))
    daemon = Daemon(folder, command=[str(command)], EYAS_EMBEDDED_MODEL=TEST_MODEL, **registries, **unset)
    for tool in TOOLS:
        (folder / "bin" / tool).symlink_to(shutil.which(tool))
    (folder / "bin" / "python3").symlink_to(os.path.realpath(sys.executable))
    return daemon


def run(daemon, *command):
    subprocess.run([str(part) for part in command], env=daemon.environment, cwd=daemon.folder, check=True)


def assert_it_answers(daemon):
    try:
        assert "Paris" in first_conversation(daemon.link)
        answer = daemon.run("chat", "What is the capital of France?")
        assert answer.returncode == 0 and "Paris" in answer.stdout
    finally:
        daemon.stop()
    shutil.rmtree(daemon.folder)


def test_make_run_in_a_fresh_clone(tmp_path):
    daemon = fresh_machine(tmp_path, tmp_path / "clone" / ".venv" / "bin" / "eyas")
    run(daemon, "git", "clone", "--quiet", ROOT, "clone")
    assert_it_answers(daemon.start(["make", "run"], cwd=tmp_path / "clone"))


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_pip_install(tmp_path, source):
    daemon = fresh_machine(tmp_path, tmp_path / "venv" / "bin" / "eyas")
    pip, package = [tmp_path / "venv" / "bin" / "pip", "--quiet"], f"git+file://{ROOT}"
    run(daemon, "python3", "-m", "venv", "venv")
    if source == "wheel":
        run(daemon, *pip, "wheel", "--no-deps", package)
        (package,) = tmp_path.glob("eyas-*.whl")
    run(daemon, *pip, "install", package)
    assert_it_answers(daemon.start())
