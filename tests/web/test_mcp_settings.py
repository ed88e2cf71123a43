import json

import psutil

from tests.fakes.agent import allow
from tests.fakes.mcp_admin import add, awaited
from tests.fakes.mcp_server import stdio
from tests.harness import Daemon, eventually


def listed(api):
    return api.ok("GET", "/mcp/servers")["servers"]


def test_settings_are_checked_and_load_no_sdk_until_a_server_runs(daemon):
    api = daemon.api
    block = {"a": {"url": "http://127.0.0.1:1/mcp", "headers": {"X-Key": "made-up"}, "disabled": True}}
    (server,) = api.ok("POST", "/mcp/servers/import", {"text": json.dumps({"mcpServers": block})})["servers"]
    assert (server["status"], server["transport"], server["headerNames"]) == ("disabled", "http", ["X-Key"])
    path = f"/mcp/servers/{server['id']}"
    assert api.ok("PUT", path, {"url": "http://127.0.0.1:2/mcp"})["server"]["headerNames"] == []
    assert api.post("/mcp/servers", json={"name": "A", "command": "x"}).json()["code"] == "mcp_name_taken"
    assert api.post("/mcp/servers", json={"name": "b", "command": "x", "args": "'open"}).json()["field"] == "args"

    store = {"transport": "stdio", "command": "npx", "args": "-y @modelcontextprotocol/server-memory"}
    entries = api.ok("GET", "/mcp/registry")["entries"]
    refusals = [
        api.put(path, json=store),
        api.post("/mcp/servers", json=store | {"name": "b"}),
        api.post("/mcp/servers/import", json={"text": json.dumps({"fine": {"command": "x"}, "b": store})}),
        api.post(f"/mcp/registry/{next(one['id'] for one in entries if one['memoryStore'])}/install"),
    ]
    assert {(one.status_code, one.json()["code"]) for one in refusals} == {(409, "memory_store_blocked")}
    own_browser = api.post("/mcp/servers", json=store | {"name": "b", "args": "-y chrome-devtools-mcp --autoConnect"})
    assert (own_browser.status_code, own_browser.json()["code"]) == (400, "unsafe_browser_flag")
    assert [one["transport"] for one in listed(api)] == ["http"]
    assert not any("pydantic" in part.path for part in psutil.Process(daemon.process.pid).memory_maps())

    ready = next(one for one in entries if one["setup"] == "ready" and one["command"] == "npx")
    installed = api.ok("POST", f"/mcp/registry/{ready['id']}/install")["server"]
    assert (installed["catalogId"], installed["args"]) == (ready["id"], ready["args"])


def test_a_rule_survives_a_restart_unless_the_file_names_another_server(tmp_path):
    def restart_with(**commands):
        daemon.stop()
        servers = {name: {"command": command, "enabled": False} for name, command in commands.items()}
        (daemon.home / "config" / "mcp.yaml").write_text(json.dumps(servers))
        return daemon.start().api

    with Daemon(tmp_path, "") as daemon:
        allow(restart_with(same="a", changed="a", gone="a"), "mcp_same_x", "mcp_changed_x", "mcp_gone_x")
        rules = restart_with(same="a", changed="b").ok("GET", "/autonomy/rules")["rules"]
        assert [rule["tool"] for rule in rules] == ["mcp_same_x"]


def test_servers_are_sealed_die_with_the_daemon_and_are_judged_again_at_its_start(tmp_path):
    with Daemon(tmp_path, "") as daemon:
        notes = tmp_path / "notes"
        notes.mkdir()
        kept = add(daemon.api, stdio("kept", forks=True) | {"env": {"TOKEN": "made-up-token"}})
        later = add(daemon.api, stdio("later", str(notes)))
        assert "made-up-token" not in str(daemon.query("SELECT * FROM mcp_servers")) + json.dumps(listed(daemon.api))
        family = psutil.Process(daemon.process.pid).children(recursive=True)
        daemon.kill()
        eventually(lambda: not any(one.is_running() and one.status() != "zombie" for one in family))

        (notes / ".obsidian").mkdir()
        in_file = [
            stdio("mute", mute=True),
            {"name": "store", "command": "mcp-server-qdrant"},
            {"name": "typo", "comand": "x"},
        ]
        (daemon.home / "config" / "mcp.yaml").write_text(json.dumps({"servers": in_file}))
        api = daemon.start().api
        assert awaited(api, kept)["envNames"] == ["TOKEN"]
        assert awaited(api, later, "blocked")["blocked"] == "memory_store"
        assert api.ok("POST", f"/mcp/servers/{later['id']}/test")["code"] == "memory_store_blocked"
        assert api.post(f"/mcp/servers/{later['id']}/refresh").status_code == 409
        assert {one["server"] for one in api.ok("GET", "/tools")["tools"]} == {None, "kept"}

        page = api.ok("GET", "/mcp/servers")
        assert sorted(problem.partition(":")[0] for problem in page["fileProblems"]) == ["store", "typo"]
        assert (page["servers"][-1]["name"], page["servers"][-1]["status"]) == ("mute", "connecting")
        assert api.delete(f"/mcp/servers/{page['servers'][-1]['id']}").json()["code"] == "mcp_server_in_file"
    assert '"mcp_file_entry_skipped"' in daemon.log and '"actor_crashed"' not in daemon.log
