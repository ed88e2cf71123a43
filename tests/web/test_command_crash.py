import os
import subprocess

from tests.eyas.isolation.host import linux_only
from tests.fakes.agent import allow, calling, run
from tests.harness import eventually


@linux_only
def test_the_next_start_tidies_up_after_a_command_that_a_crash_cut_short(api, provider, daemon, project, working):
    def git(*arguments):
        return subprocess.check_output(["git", *arguments], cwd=project, env={"PATH": os.defpath}, text=True)

    (project / ".env.test").write_text("A=1")
    git("init", "-q")
    git("add", ".env.test")
    before = {path.name for path in project.iterdir()}
    allow(api, "run_command")
    provider.script(calling(run("echo x > .mcp.json; tail -f /dev/null")))
    api.start_turn(working)
    eventually((project / ".mcp.json").exists)
    daemon.kill()
    assert git("ls-files", "-t") == "S .env.test\n"
    daemon.start()
    assert [path.name.partition("-")[0] for path in project.iterdir() if path.name not in before] == [
        ".mcp.json.blocked"
    ]
    assert git("ls-files", "-t") == "H .env.test\n"
