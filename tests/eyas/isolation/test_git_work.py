"""Ordinary git work in the real sandbox."""

import pytest

from tests.eyas.isolation.host import MARKER, host_fixture, linux_only, write  # noqa: F401

pytestmark = linux_only
USER = '[user]\nname = "Zoë \\"Z\\" O\'Neil"\nemail = zoe@example.com\nsigningKey = private\n'


@pytest.fixture(autouse=True)
def user(host):
    write(host.home / ".gitconfig", USER)


def skipped(host):
    return [line[2:] for line in host.git("ls-files", "-t").splitlines() if line[0] == "S"]


async def test_a_commit_has_the_users_identity_and_no_other_setting(host):
    host.commit({"a": ""})
    commit = "git commit -q --allow-empty -m A && git log -1 --format='%an %ae'"
    assert await host.printed(commit) == 'Zoë "Z" O\'Neil zoe@example.com'
    assert "private" not in await host.printed("git config --list")
    write(host.home / ".gitconfig", f'{USER}[includeIf "gitdir:~/my project/"]\npath = work\n')
    write(host.home / "work", "[user]\nemail = work@example.com\n")
    host.git("config", "user.name", "Local")
    assert await host.printed(commit) == "Local work@example.com"


@pytest.mark.parametrize("name", [".env.test", "api/.aws/config"])
async def test_a_tracked_hidden_file_stays_as_it_is_and_breaks_nothing(host, name):
    host.commit({name: "committed", "a": "1"})
    secrets = [write(host.project / each) for each in (name, "b [1]/.env")]
    script = "echo 2 > a; git diff --stat; git stash -u; git stash pop; git commit -am A; echo 3 > c; git add -A"
    printed = await host.printed(
        f"set -e; {script}; git commit -m B; git reset --hard; git clean -fd; ! grep -rs hidden-marker ."
    )
    assert MARKER not in printed and [secret.read_text() for secret in secrets] == [MARKER] * 2
    assert host.git("diff", "--name-only", "HEAD~2", "HEAD").split() == ["a", "c"]
    assert host.git("diff", "--name-only").split() == [name] and skipped(host) == []


async def test_files_are_skipped_until_the_last_command_ends_and_the_users_own_for_good(host):
    host.commit({".env.test": "", ".env.mine": ""})
    host.git("update-index", "--skip-worktree", ".env.mine")
    async with host.running("mkfifo go; echo > ready; read < go"):
        await host.printed("true")
        during = skipped(host)
        await host.printed("echo > go")
    assert (during, skipped(host)) == ([".env.mine", ".env.test"], [".env.mine"])


async def test_a_locked_index_is_restored_by_the_next_command(host):
    host.commit({".env.test": ""})
    assert "index.lock" in (await host.run("touch .git/index.lock")).text
    await host.printed("rm .git/index.lock")
    assert skipped(host) == []


@pytest.mark.parametrize("name", [".github/ci.yml", "AGENTS.md"])
@pytest.mark.parametrize(("on_main", "on_dev"), [(True, True), (True, False), (False, True)])
async def test_a_checkout_that_leaves_a_guarded_file_behind_fails(host, name, on_main, on_dev):
    host.commit({"a": "main", **({name: "main"} if on_main else {})})
    host.git("checkout", "-b", "dev")
    (host.project / name).unlink(missing_ok=True)
    host.commit({"a": "dev", **({name: "dev"} if on_dev else {})})
    output = await host.run("git checkout main >/dev/null 2>&1; true")
    assert output.failed and all(words in output.text for words in ("half switched", name, "`outside_sandbox`"))
    assert (host.project / "a").read_text() == "main"


async def test_so_does_a_restore(host):
    host.commit({"AGENTS.md": "old"})
    write(host.project / "AGENTS.md", "new")
    output = await host.run("git restore .; true")
    assert output.failed and "guards them: AGENTS.md." in output.text and "`outside_sandbox`" in output.text


async def test_moves_that_need_not_touch_a_guarded_file_succeed(host):
    host.commit({"AGENTS.md": "old", "a": "1"})
    host.git("branch", "dev")
    host.commit({"a": "2"})
    write(host.project / "AGENTS.md", "new")
    script = "git checkout -q dev && git commit -qam A && git reset -q HEAD~ && git status --short"
    assert await host.printed(script) == " M AGENTS.md"
