import json

import psutil
import pytest
from trio_websocket import ConnectionRejected

from actors.terminal.screen import WINDOW
from eyas.terminal.scrollback import LIMIT
from tests.fakes import terminal_program
from tests.fakes.provider import json_response
from tests.harness import FAKE_KEY, Api, eventually
from tests.mounts import needs_mounts
from tests.web.clis.kit import nodes, processes, runs
from tests.web.terminal_kit import viewing

pytestmark = needs_mounts


def with_program(daemon, provider):
    terminal_program.install(daemon.folder / "bin")
    daemon.api.ok("PATCH", "/model/providers/opencode", {"enabled": True, "baseUrl": provider.url, "apiKey": FAKE_KEY})


def alive(family):
    def runs_on(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(runs_on, family))


async def test_a_terminal_runs_in_the_sandbox_without_the_key(daemon, api, provider, project, working):
    route = f"/conversations/{working}/terminal"
    assert api.post(route).json()["code"] == "cli_not_installed"
    terminal_program.install(daemon.folder / "bin")
    assert api.post(route).json()["code"] == "terminal_needs_key"
    with_program(daemon, provider)
    user = daemon.add_user("ada", "user")
    theirs = user.new_conversation()
    assert user.post(f"/conversations/{theirs}/terminal").status_code == 403
    assert api.post(f"/conversations/{theirs}/terminal").status_code == 404
    with pytest.raises(ConnectionRejected):
        async with viewing(daemon, theirs, user):
            pass

    for _ in range(2):
        assert api.ok("POST", route, {"columns": 100, "rows": 30}) == {"isRunning": True, "isSandboxed": True}
    (node,) = nodes(api, "terminal")
    assert f"conversation/{working}/terminal/" in node["path"] and node["process"]
    async with viewing(daemon, working) as viewer:
        await viewer.until(f"ready in {project}")
        await viewer.type("size")
        await viewer.until("size 100x30")
        await viewer.tell(type="resize", columns=0, rows=40)
        assert (await viewer.word("refused"))["error"]["field"] == "columns"
        await viewer.tell(type="resize", columns=120, rows=40)
        await viewer.until("size 120x40")
        await viewer.type(f"sees {daemon.home / 'data' / 'master.key'}")
        await viewer.until("sees: False")

        await viewer.type("settings")
        shown = await viewer.until(" settings shown")
        options, environment = json.loads(shown[shown.index("[") :].removesuffix(" settings shown"))
        assert FAKE_KEY not in shown and "EYAS_SETUP_PASSWORD" not in environment and "NO_COLOR" not in environment
        provider.say("Relayed.")
        await viewer.type("call chat/completions")
        assert "Relayed." in await viewer.until("status 200")
        assert provider.requests[-1].headers["authorization"] == f"Bearer {FAKE_KEY}"
        provider.script(json_response({"error": {"message": f"Wrong key {FAKE_KEY}"}}, 401))
        await viewer.type("call chat/completions")
        assert "Wrong key [key]" in await viewer.until("status 400")
        await viewer.type("call keys")
        await viewer.until("status 404")

    async with viewing(daemon, working) as again:
        assert (await again.word("reset"))["repeated"] >= len(viewer.output)
        await again.until("size 120x40")
        await again.type("leave 3")
        assert await again.word("ended") == {"type": "ended", "reason": "exited", "status": 3}
        assert b"goodbye" in again.output
    assert not api.ok("GET", route)["isRunning"] and not runs(daemon)
    stale = Api(daemon.url, options["apiKey"]).post("/internal/terminal-models/chat/completions", json={})
    assert stale.status_code == 401


async def test_a_flood_waits_for_its_viewer_and_only_its_end_is_kept(daemon, api, provider, project, working):
    with_program(daemon, provider)
    api.ok("POST", f"/conversations/{working}/terminal")
    async with viewing(daemon, working) as viewer:
        await viewer.until("ready")
        await viewer.type("flood 2 over")
        while len(viewer.output) < WINDOW:
            await viewer.receive(confirms=False)
        # The answer to a bad command comes behind all that has been sent.
        await viewer.tell(type="unknown")
        await viewer.word("refused")
        assert len(viewer.output) < WINDOW + 1000 and not (project / "over").exists()
        await viewer.tell(type="shown", count=WINDOW)
        assert (await viewer.until("flooded")).count("x" * 1024) == 2 * 1024
    async with viewing(daemon, working) as late:
        replayed = await late.until("flooded")
        assert replayed.startswith("\x1b[?2004hxxx") and LIMIT - 1000 < len(replayed) < LIMIT + 1000
        await late.until("size 80x24")


async def test_its_processes_end_however_the_terminal_does(daemon, api, provider):
    with_program(daemon, provider)
    admin = daemon.add_user("ada", "admin")
    endings = [
        (api, "closed", lambda one: api.ok("DELETE", f"/conversations/{one}/terminal")),
        (api, "stopped", lambda one: api.ok("DELETE", f"/conversations/{one}")),
        (admin, "logged_out", lambda _: admin.ok("POST", "/auth/logout")),
        (api, None, lambda _: daemon.stop()),
        (None, None, lambda _: daemon.kill()),
    ]
    for client, reason, end in endings:
        client = client or daemon.start().api
        conversation = client.new_conversation()
        client.ok("POST", f"/conversations/{conversation}/terminal")
        async with viewing(daemon, conversation, client) as viewer:
            await viewer.until("ready")
            await viewer.type("detach")
            await viewer.until("detached")
            family = processes(daemon)
            assert "sleep" in [process.name() for process in family]
            if reason:
                end(conversation)
                assert (await viewer.word("ended"))["reason"] == reason
        if not reason:
            end(conversation)
        eventually(lambda family=family: not alive(family))
