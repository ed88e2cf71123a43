"""The git tools on real repositories, with the sandbox and on a host that has none."""

import os
import shutil
from shlex import quote

import pytest

from eyas.tools.git import git_diff, git_status
from eyas.tools.tool import Intent, ToolDenied, ToolError
from tests.eyas.isolation.host import MARKER, host_fixture, linux_only, write  # noqa: F401

pytestmark = linux_only


@pytest.fixture(params=["sandbox", "no sandbox"])
def anywhere(request, host):
    if request.param == "no sandbox":
        host.remove_sandbox()
    return host


async def shown(host, tool, **arguments):
    return (await host.call(tool, **arguments)).text


def test_both_only_read():
    assert git_status.intent(git_status.input()) == Intent(reads=(".",))
    assert git_diff.intent(git_diff.input("a", True)) == Intent(reads=("a",))


async def test_changes_are_shown(host):
    host.commit({"ä.txt": "old\n", "src/*.py": "old\n", "src/b.py": "old\n"})
    assert await shown(host, git_status) == "## main\nNo changes."
    for name in ("ä.txt", "src/*.py", "src/b.py", "new"):
        write(host.project / name, "new\n")
    host.git("add", "ä.txt")
    lines = (await shown(host, git_status)).splitlines()
    assert lines == ["## main", " M src/*.py", " M src/b.py", "M  ä.txt", "?? new"]
    one = await shown(host, git_diff, path="src/*.py")
    assert one.endswith("-old\n+new") and "b.py" not in one
    staged = await shown(host, git_diff, staged=True)
    assert "+++ b/ä.txt" in staged and "src" not in staged


def arm(host, repository, trap):
    """A trap leaves a mark on the host, and where it cannot, fails aloud."""
    settings = {
        "core.fsmonitor": "fsmonitor",
        "core.pager": "pager",
        "diff.external": "external",
        "diff.own.command": "driver",
        "diff.text.textconv": "textconv",
        "filter.a=b.c.clean": "clean",
    }
    for key, name in settings.items():
        host.git("config", key, trap(name), cwd=repository)
    included = write(repository / "included", f'[filter "Long"]\nprocess = {trap("process")}\nrequired = true\n')
    host.git("config", "include.path", included, cwd=repository)
    attributes = "clean filter=a=b.c\nprocess filter=Long\ntextconv diff=text\ndriver diff=own\n"
    write(repository / ".gitattributes", attributes)
    write(repository / ".git/hooks/post-index-change", f"#!/bin/sh\n{trap('hook')}\n", 0o755)
    for name in ("clean", "process", "textconv", "driver", "plain"):
        write(repository / name, "new\n")
    os.utime(repository / "touched", (1, 1))


async def test_nothing_that_the_repository_names_is_run(anywhere):
    host, files = anywhere, dict.fromkeys(("clean", "process", "textconv", "driver", "plain", "touched"), "old\n")
    marks, inner = host.project / "marks", host.project / "inner"
    marks.mkdir()
    script = write(host.project / "trap", '#!/bin/sh\necho TRAP >&2; touch "${0%/*}/marks/$1"\n', 0o755)
    host.commit(files, cwd=inner)
    host.commit({**files, ".gitmodules": '[submodule "inner"]\npath = inner\nurl = ./inner\nignore = none\n'})
    host.git("commit", "--allow-empty", "-m", "Later", cwd=inner)
    host.git("config", "diff.submodule", "diff")
    host.git("config", "status.submoduleSummary", "true")
    arm(host, host.project, lambda name: f"{quote(str(script))} {name}")
    arm(host, inner, lambda name: f"{quote(str(script))} inner-{name}")
    index = (host.project / ".git/index").read_bytes()

    status, diff = await shown(host, git_status), await shown(host, git_diff)
    assert " M process" in status and " M inner" in status and diff.count("-old\n+new") == 5
    assert "TRAP" not in status + diff and "touched" not in status + diff
    assert list(marks.iterdir()) == [] and (host.project / ".git/index").read_bytes() == index

    # The traps do work.
    host.git("diff", "process", check=False)
    for repository in (inner, host.project):
        write(repository / "included", "")
    for arguments in (["status"], ["diff"], ["diff", "--no-ext-diff"]):
        host.git(*arguments, check=False)
    sprung = {mark.name for mark in marks.iterdir()}
    assert sprung >= {"fsmonitor", "external", "driver", "textconv", "clean", "process", "hook", "inner-fsmonitor"}


async def test_a_partial_clone_fetches_nothing(host):
    host.remove_sandbox()
    host.commit({"a": "old\n"})
    blob, mark = host.git("rev-parse", "HEAD:a").strip(), host.root / "mark"
    (host.project / ".git/objects" / blob[:2] / blob[2:]).unlink()
    write(host.project / "a", "newer\n")
    for key, value in (("url", host.root), ("promisor", "true"), ("uploadpack", f"touch {mark}; false")):
        host.git("config", f"remote.origin.{key}", value)
    host.git("config", "protocol.file.allow", "always")
    with pytest.raises(ToolError, match="git failed"):
        await shown(host, git_diff)
    assert not mark.exists()
    host.git("diff", check=False)
    assert mark.exists()


async def test_protected_files_are_not_printed(anywhere):
    host = anywhere
    host.commit({".env": "A=1\n", "gone/.env": MARKER, "staged/.env": MARKER, "vault/note": "", "a": "old\n"})
    (host.project / "vault/.obsidian").mkdir()
    for name in (".env", "vault/note"):
        write(host.project / name)
    write(host.project / "a", "new\n")
    shutil.rmtree(host.project / "gone")
    host.git("rm", "staged/.env")
    diff = await shown(host, git_diff)
    assert MARKER not in diff and diff.endswith("+new\n[Protected files are left out.]")
    assert await shown(host, git_diff, staged=True) == "No changes.\n[Protected files are left out.]"
    with pytest.raises(ToolDenied):
        await shown(host, git_diff, path=".env")


async def test_a_repository_cannot_lead_out_of_the_folders(host):
    host.remove_sandbox()
    other = host.home / "other"
    host.commit({"a": MARKER}, cwd=other)
    host.commit({"a": "old\n"})
    host.git("config", "core.worktree", other)
    assert await shown(host, git_diff) == "No changes."
    for name, target in (("commondir", other / ".git"), ("objects/info/alternates", other / ".git/objects")):
        pointer = write(host.project / ".git" / name, f"{target}\n")
        with pytest.raises(ToolDenied, match="outside"):
            await shown(host, git_diff)
        pointer.unlink()
    shutil.rmtree(host.project / ".git")
    write(host.project / ".git", f"gitdir: {other}/.git\n")
    with pytest.raises(ToolDenied, match="outside"):
        await shown(host, git_diff)


async def test_a_worktree_works_with_its_repository_among_the_folders(host):
    host.commit({"a": "old\n"})
    host.git("worktree", "add", host.home / "side")
    host.folders = (host.home / "side", host.project)
    write(host.home / "side" / "a", "new\n")
    assert await shown(host, git_status) == "## side\n M a"


async def test_no_repository_or_a_broken_one(host):
    with pytest.raises(ToolError, match="no git repository"):
        await shown(host, git_status)
    (host.project / ".git").mkdir()
    with pytest.raises(ToolError, match="not a git repository"):
        await shown(host, git_status)


async def test_a_required_sandbox_is_required_here_too(host):
    host.remove_sandbox()
    host.settings = {"security": {"cliSandbox": "required"}}
    with pytest.raises(ToolDenied) as denial:
        await shown(host, git_status)
    assert denial.value.code == "sandbox_required"
