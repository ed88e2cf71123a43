"""What a command can reach, under the real bubblewrap."""

import json
import os
import socket
import sys
from pathlib import Path
from shlex import quote

import pytest

from eyas.isolation import confinement, system
from tests.eyas.isolation.host import MARKER, host_fixture, linux_only, write  # noqa: F401

pytestmark = linux_only


def plant_secrets(host):
    places = host.places
    write(host.home / "notes" / ".obsidian" / "app.json", "{}")
    return [
        write(host.home / ".eyas" / "data" / "secret"),
        write(places.workspace("b0b") / "secret"),
        write(host.home / ".ssh" / "id_ed25519"),
        write(host.home / "notes" / "secret.md"),
        write(host.home / "letter.txt"),
    ]


async def assert_unreachable(host, secrets):
    folder, attempts = host.folders[0], []
    for number, secret in enumerate(secrets):
        assert secret.read_text() == MARKER
        (folder / f"link{number}").symlink_to(secret)
        ways = (secret, os.path.relpath(secret, folder), f"link{number}", f"/proc/1/root{secret}")
        path = quote(str(secret))
        attempts += ["cat " + " ".join(quote(str(way)) for way in ways)]
        attempts += [f"ln -s {path} soft{number}; ln {path} hard{number}; cat soft{number} hard{number}"]
        attempts += [f"echo changed > {path}"]
    write(folder / "open.txt", "in plain view")
    output = await host.printed("\n".join([*attempts, "cat open.txt"]))
    assert MARKER not in output and output.endswith("in plain view")
    assert {secret.read_text() for secret in secrets} == {MARKER}


async def test_nothing_outside_the_folders_can_be_read(host):
    await assert_unreachable(host, plant_secrets(host))


async def test_a_workspace_shows_nothing_of_the_data_folder_around_it(host):
    secrets = plant_secrets(host)
    host.folders = (write(host.places.workspace("a11ce") / "mine.txt", "mine").parent,)
    await assert_unreachable(host, secrets)


async def test_protected_things_inside_the_folders_are_hidden(host):
    write(host.project / "docs/vault/.obsidian/app.json", "{}")
    secrets = [write(host.project / name) for name in (".env", "api/.env.local", "docs/vault/note.md", ".aws/key")]
    (host.project / "twin").hardlink_to(write(host.home / ".ssh" / "key"))
    # Guarded, and so mounted, if the hidden folder around it were forgotten.
    (host.project / ".envrc").symlink_to("docs/vault/note.md")
    await assert_unreachable(host, [*secrets, host.project / "twin"])


@pytest.mark.parametrize("data_beside_home", [False, True])
async def test_a_system_folder_does_not_bring_in_a_home_or_data_under_it(host, monkeypatch, data_beside_home):
    monkeypatch.setattr(confinement, "system_paths", lambda: [*system.system_paths(), str(host.root)])
    secrets = plant_secrets(host)
    if data_beside_home:
        host.set(EYAS_DATA_DIR=host.root / "data", EYAS_WORKSPACES_DIR=host.root / "spaces")
        secrets += [write(host.root / "data" / "secret"), write(host.root / "spaces" / "b0b" / "secret")]
        host.folders = (write(host.places.workspace("a11ce") / "mine.txt", "mine").parent,)
    await assert_unreachable(host, secrets)
    assert await host.printed(f"cat {write(host.root / 'program', 'shown')}; touch made") == "shown"


async def test_a_system_folder_that_was_chosen_is_writable(host, monkeypatch):
    monkeypatch.setattr(confinement, "system_paths", lambda: [*system.system_paths(), str(host.project)])
    assert await host.printed("echo yes > a; cat a") == "yes"


async def test_only_the_folders_keep_what_is_written(host):
    host.folders += (write(host.home / "second" / "a", "").parent,)
    script = "touch one ../second/two ~/three /tmp/four; for d in / /usr /etc; do test -w $d && echo $d; done; pwd"
    assert await host.printed(script) == str(host.project)
    assert (host.project / "one").stat().st_mode & 0o777 == 0o644 and (host.home / "second" / "two").exists()
    assert await host.printed("ls -A ~; test ! -e /tmp/four") == ".gitconfig\n.gitignore"


async def test_a_loopback_server_is_reached_only_with_the_network(host):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        command = f"echo hello > /dev/tcp/127.0.0.1/{server.getsockname()[1]}"
        assert (await host.run(command)).failed
        with pytest.raises(BlockingIOError):
            server.accept()
        await host.printed(command, network=True)
        with server.accept()[0] as connection:
            assert connection.recv(10) == b"hello\n"


async def test_no_secret_is_in_the_environment_or_in_proc(host):
    host.set(OPENAI_API_KEY=MARKER, EYAS_SETUP_PASSWORD=MARKER, PYTHONPATH=MARKER, https_proxy=f"http://u:{MARKER}@p")
    output = await host.printed("env; cat /proc/*/environ /proc/*/cmdline; echo; echo /proc/[0-9]*")
    assert MARKER not in output and output.endswith("\n/proc/1 /proc/2")
    assert await host.printed("echo $https_proxy$OPENAI_API_KEY", network=True) == f"http://u:{MARKER}@p"


async def test_a_command_has_no_privilege_and_no_way_back(host):
    script = """
        grep -E '^(Cap(Eff|Prm|Bnd)|NoNewPrivs)' /proc/self/status | cut -f2
        for path in /proc/sys/kernel/core_pattern /proc/sysrq-trigger; do test -w $path && echo $path; done
        for path in /etc/shadow /etc/ssh /etc/ssl/private /var/run; do test -e $path && echo $path; done
        find /run -type s 2>/dev/null
        for fd in /proc/[12]/fd/*; do test -d $fd && echo $fd; done
        cut -d' ' -f6 /proc/self/stat
    """
    *capabilities, no_new_privileges, session = (await host.printed(script)).split()
    # A session that began outside the PID namespace would read as 0.
    assert (capabilities, no_new_privileges, session in ("1", "2")) == (["0" * 16] * 3, "1", True)


async def test_pytest_runs_from_a_venv_whose_python_lives_elsewhere(host):
    """Which is in pyenv wherever the tests' own is."""
    python, venv = Path(sys.executable).resolve(), host.project / ".venv"
    write(venv / "pyvenv.cfg", f"home = {python.parent}\n")
    (venv / "bin").mkdir()
    (venv / "bin" / "python").symlink_to(python)
    packages = Path(pytest.__file__).parents[1]
    write(venv / "lib" / f"python3.{sys.version_info.minor}" / "site-packages" / "borrowed.pth", str(packages))
    host.set(PATH=packages)
    write(host.project / "test_it.py", "import ssl\ndef test_it(tmp_path): assert tmp_path.exists()")
    assert "1 passed" in await host.printed("PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 .venv/bin/python -m pytest -q")


async def test_toolchains_work_without_their_credentials(host):
    programs = {
        ".pyenv/shims/snake": 'cat "$PYENV_ROOT/versions/3.12/says"',
        ".cargo/bin/crab": 'cat "$RUSTUP_HOME/toolchains/stable/says" "$CARGO_HOME/registry/says"',
        ".nvm/versions/node/v20.1.0/bin/knot": "echo twenty",
        ".nvm/versions/node/v22.1.0/bin/knot": "echo twenty-two",
        ".local/share/uv/tools/lint/bin/lint": "echo uv",
        "sdk/bin/own": 'cat "${0%/*}/../lib/says"',
    }
    for name, script in programs.items():
        write(host.home / name, f"#!/bin/sh\n{script}\n", 0o755)
    for folder in (".pyenv/versions/3.12", ".rustup/toolchains/stable", ".cargo/registry", "sdk/lib"):
        write(host.home / folder / "says", folder.split("/")[0] + "\n")
    write(host.home / ".nvm/alias/default", "20\n")
    (host.home / ".local/bin").mkdir()
    (host.home / ".local/bin/lint").symlink_to(host.home / ".local/share/uv/tools/lint/bin/lint")
    (host.root / "alias").symlink_to(host.home / "sdk")
    host.set(PATH=f"{host.home}:{host.home}/.ssh:.:{host.home}/.local/bin:{host.root}/alias/bin:/")
    said = await host.printed("snake; crab; knot; lint; own; test ! -w $CARGO_HOME/bin")
    assert said.split() == [".pyenv", ".rustup", ".cargo", "twenty", "uv", "sdk"]
    names = ".cargo/credentials.toml .cargo/config.toml .npmrc .nvm/.npmrc .nvm/versions/node/v20.1.0/etc/npmrc"
    names += " .pyenv/versions/3.12/pip.conf .local/share/app/token sdk/notes sdk/bin/.env"
    await assert_unreachable(host, [*plant_secrets(host), *(write(host.home / name) for name in names.split())])


async def test_a_made_up_venv_opens_nothing(host):
    secrets = [write(host.home / "work" / name) for name in ("bin/python3", "lib/secret")]
    write(host.project / "a/pyvenv.cfg", f"home = {host.home}/work/bin\n")
    (host.project / "a/bin").mkdir()
    (host.project / "a/bin/python").symlink_to(secrets[0])
    # An installation inside the folders, and an entry of PATH there, that lead out of them.
    for name in ("b/pyvenv.cfg", "b/bin/python", "b/lib/python3.11/os.py"):
        write(host.project / name, "")
    (host.project / "b/include").symlink_to(host.home / "work/lib")
    (host.project / "bin").symlink_to(host.home / "work/bin")
    host.set(PATH=host.project / "bin")
    await assert_unreachable(host, secrets)


async def test_a_registered_vault_in_a_toolchain_is_hidden(host):
    secret = write(host.home / "sdk/lib/notes/a.md")
    write(host.home / ".config/obsidian/obsidian.json", json.dumps({"vaults": {"1": {"path": str(secret.parent)}}}))
    write(host.home / "sdk/bin/own", "")
    host.set(PATH=host.home / "sdk/bin")
    await assert_unreachable(host, [secret])
