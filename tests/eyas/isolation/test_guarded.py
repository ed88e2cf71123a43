"""Files that other programs obey stay as they are, under the real bubblewrap."""

import os

import trio

from tests.eyas.isolation.host import MARKER, host_fixture, linux_only, write  # noqa: F401

pytestmark = linux_only
GIT = "git -c user.name=A -c user.email=a@example.com"


def names_in(folder):
    return {path.name for path in folder.iterdir()}


async def test_they_cannot_be_changed_removed_or_replaced_with_their_parent(host):
    host.commit({".envrc": "as it was", "app/web/.vscode/tasks.json": "as it was", "api/.env": MARKER})
    write(host.project / ".git/hooks/pre-commit", "as it was")
    files = [".envrc", "app/web/.vscode/tasks.json", ".git/config", ".git/hooks/pre-commit"]
    before = [(host.project / name).read_text() for name in files]
    ways = ("echo x >> {}", "rm {}", "mv {} moved", "touch new; mv -f new {}", "ln {} twin", "chmod 777 {}")
    attempts = [way.format(name) for name in files for way in ways]
    attempts += [f"mv -T {parent} moved" for parent in (".git", ".git/hooks", "app", "app/web", "api")]
    attempts += ["touch .git/hooks/post-commit", "git config core.fsmonitor x"]
    script = "\n".join(f"({attempt}) 2>/dev/null && echo '{attempt}'" for attempt in attempts)
    assert await host.printed(f"{script}; true") == ""
    assert [(host.project / name).read_text() for name in files] == before


async def test_the_rest_stays_one_writable_file_system(host):
    host.commit({"a": "", "app/.envrc": ""})
    await host.printed(f"echo new > a && ln a app/b && git add -A && {GIT} commit -m Mine")
    assert host.git("show", "--name-only", "--format=%s").split() == ["Mine", "a", "app/b"]


async def test_nothing_is_put_into_a_project_while_a_command_runs(host):
    host.commit({"a": ""})
    assert await host.printed("git clean -fd && ls -A") == ".git\na"
    assert not any(host.places.journal.iterdir())


async def test_one_that_appears_is_set_aside(host):
    host.commit({"README": "kept"})
    host.git("config", "core.hooksPath", "tools/hooks")
    made = ["sub/.envrc", ".mcp.json", ".git/commondir", ".git/config.worktree", "tools/hooks/pre-commit", "sub/.git"]
    script = "; ".join(f"echo /elsewhere > {name}" for name in made)
    output = await host.run(f"mkdir -p sub tools/hooks; {script}; ln -s README .zshrc; chmod 500 sub")
    assert output.failed and "sub/.envrc was renamed to .envrc.blocked-" in output.text
    assert [name for name in (*made, ".zshrc") if os.path.lexists(host.project / name)] == []
    assert (host.project / "README").read_text() == "kept"


async def test_also_when_the_command_is_cancelled(host):
    with trio.CancelScope() as scope:
        async with host.running("echo x > AGENTS.md; echo > ready; tail -f /dev/null"):
            scope.cancel()
    assert {name.partition("-")[0] for name in names_in(host.project)} == {"AGENTS.md.blocked"}


async def test_a_guarded_link_is_put_back_and_its_target_kept(host):
    write(host.project / "scripts/env.sh", "as it was")
    (host.project / ".envrc").symlink_to("scripts/env.sh")
    assert (await host.run("echo x > scripts/env.sh; rm .envrc; echo x > .envrc")).failed
    assert (host.project / ".envrc").is_symlink() and (host.project / ".envrc").read_text() == "as it was"


async def test_a_new_repository_is_kept_unless_it_names_a_program(host):
    await host.printed(f"git init -q && {GIT} commit --allow-empty -m A && git clone -q . b && git worktree add c")
    assert "origin" in host.git("remote", cwd=host.project / "b") and host.git("log", cwd=host.project / "c")
    output = await host.run("git init -q d && cd d && git config core.fsmonitor x && touch .git/hooks/pre-commit")
    assert output.failed and not {"config", "hooks"} & names_in(host.project / "d/.git")


async def test_a_crowd_of_folders_does_not_push_one_out_of_view(host, monkeypatch):
    monkeypatch.setattr("eyas.folders.scan.MAX_FOLDERS", 6)
    write(host.project / "z/.env")
    guarded = write(host.project / "z/.envrc", "as it was")
    await host.printed("mkdir a b c d e")
    output = await host.run("cat z/.env; echo x > z/.envrc")
    assert MARKER not in output.text and guarded.read_text() == "as it was"
