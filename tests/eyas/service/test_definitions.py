import plistlib
import sys
from pathlib import Path

import pytest

from eyas.doctor import programs
from eyas.doctor.findings import Installation
from eyas.errors import StartError
from eyas.service import definitions, installed
from scripts import deploy
from tests.harness import Daemon


def test_the_files_in_deploy_are_what_the_command_writes():
    for name, text in deploy.examples().items():
        assert (deploy.FOLDER / name).read_text() == text, "run python -m scripts.deploy"
    plist = plistlib.loads((deploy.FOLDER / "local.eyas.plist").read_bytes())
    assert plist["ProgramArguments"][1:] == ["serve"] and plist["KeepAlive"] == {"SuccessfulExit": False}


@pytest.mark.parametrize("name", ["eyas.service", "eyas.plist"])
def test_odd_paths_survive_and_secrets_stay_out(tmp_path, name):
    home = f'{tmp_path}/100% <my> "Büro" $x\\\''
    secrets = {"EYAS_SETUP_PASSWORD": "hush", "HF_TOKEN": "hush", "https_proxy": "http://me:hush@proxy:3128"}
    shell = {"HOME": str(tmp_path), "EYAS_HOME": home, "PATH": f".::{home}/bin", "EYAS_PORT": "4000", **secrets}
    service = definitions.service_for(shell)
    text = definitions.plist(service) if name.endswith("plist") else definitions.unit(service, None)
    (tmp_path / name).write_text(text)

    program, variables = installed.read(tmp_path / name)

    assert (program, variables["EYAS_HOME"], variables["EYAS_PORT"]) == (sys.executable, home, "4000")
    first, *others = variables["PATH"].split(":")
    assert first == f"{home}/bin" and "/usr/bin" in others and all(one.startswith("/") for one in others)
    assert "hush" not in text
    with pytest.raises(StartError, match="EYAS_HOST"):
        definitions.service_for(shell | {"EYAS_HOST": "a\nExecStartPre=/bin/true"})


def test_the_doctor_names_what_a_services_path_lacks_until_it_is_installed_again(tmp_path):
    def install(path):
        assert shell.run("service", "install", PATH=path).returncode == 0
        return next(programs.service(Installation(shell.environment)))

    shell = Daemon(tmp_path)
    for name in ("made-up-server", "claude"):
        (tmp_path / "bin" / name).touch(0o755)
    (shell.home / "config").mkdir(parents=True)
    (shell.home / "config" / "mcp.yaml").write_text("mcpServers: {own: {command: made-up-server}}")

    bare = install("/usr/bin:/bin")
    assert bare.status == "failure" and "(/usr/bin:/bin" in bare.message and "service install" in bare.remedy
    assert all(f"`{name}` ({tmp_path}/bin/{name})" in bare.message for name in ("made-up-server", "claude"))
    (lacking,) = programs.mcp_servers(Installation(shell.environment | {"PATH": "/usr/bin:/bin"}))
    assert lacking.status == "failure" and "`made-up-server` is not on PATH (/usr/bin:/bin)" in lacking.message

    assert install(shell.environment["PATH"]).status == "ok"
    assert Path(f"{definitions.own_file(shell.environment)}.previous").exists()
