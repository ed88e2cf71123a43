import os
import threading
from concurrent.futures import ThreadPoolExecutor

from tests.fakes.agent import calling, run
from tests.fakes.provider import Gate
from tests.harness import FAKE_KEY, OWNER, Api, Daemon, eventually
from tests.mounts import names

PASSPHRASE = {"EYAS_BACKUP_PASSPHRASE": "sieben Brücken"}


def test_a_backup_taken_under_load_restores_into_another_home(api, provider, daemon, tmp_path):
    data, file = daemon.home / "data", tmp_path / "eyas.backup"
    first = api.new_conversation()
    upload = api.ok("POST", f"/conversations/{first}/attachments", files={"file": ("a.txt", b"attached words")})
    api.turn(first, "remember the heron", attachmentIds=[upload["id"]])
    workspace = data / "workspaces" / first
    (workspace / "bin").mkdir(parents=True)
    (workspace / "bin" / "run").write_text("#!/bin/sh\n")
    (workspace / "bin" / "run").chmod(0o755)
    (workspace / os.fsdecode(b"caf\xe9\n")).write_text("an odd name")
    (workspace / "inner").symlink_to(workspace / "bin")
    (workspace / "login").symlink_to(data / "cli-homes" / "grok-cli" / "auth.json")
    os.mkfifo(workspace / "pipe")
    for name in ("cli-homes/grok-cli/auth.json", "models/big.gguf", "future/feature.txt", "../config/local.yaml"):
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        (data / name).write_text(f"security.foreignMemoryPaths: [{daemon.home}/vault, {daemon.home}-other]\n")
    (daemon.home / "shared").mkdir()
    project = api.ok("POST", "/projects", {"name": "P", "workingDirectories": [str(daemon.home / "shared")]})
    server = {"name": "own", "transport": "stdio", "command": f"{data}/mcp-servers/own", "enabled": False}
    api.ok("POST", "/mcp/servers", server)
    key = api.ok("POST", "/api-keys", {"name": "k", "scopes": ["chat"]})["key"]
    provider.script(calling(run("true", network=True)))
    assert api.turn(asking := api.new_conversation()).meta["outcome"] == "waiting_approval"
    provider.say("Half an ans", gate := Gate())
    busy = api.new_conversation()
    turns = [api.start_turn(busy, "running"), api.start_turn(busy, "queued")]
    gate.wait_until_reached()

    finished, done = [], threading.Event()

    def chat():
        with Api(daemon.url, daemon.token) as own:
            while not done.is_set():
                own.turn(conversation := own.new_conversation())
                finished.append(conversation)

    with ThreadPoolExecutor() as pool:
        load = [pool.submit(chat) for _ in range(2)]
        try:
            before = eventually(lambda: list(finished))
            saved = daemon.run("backup", str(file), **PASSPHRASE)
        finally:
            done.set()
    gate.open()
    assert [turn.finish().meta["outcome"] for turn in turns] == ["completed"] * 2
    assert [one.result() for one in load] == [None] * 2 and len(finished) > len(before)
    assert saved.returncode == 0, saved.stderr
    assert file.stat().st_mode & 0o077 == 0 and b"SQLite" not in file.read_bytes()

    (tmp_path / "new").mkdir()
    new = Daemon(tmp_path / "new", EYAS_WORKSPACES_DIR=str(tmp_path / "new" / "work"))
    restored = new.run("restore", str(file), input="sieben Bru\u0308cken\r\n")
    assert (restored.returncode, restored.stderr) == (0, "")
    assert names(new.home / "data") >= {"future", "attachments", "master.key"}
    assert not {"cli-homes", "models", "workspaces", "daemon.json"} & names(new.home / "data")
    assert f"[{new.home}/vault, {daemon.home}-other]" in (new.home / "config" / "local.yaml").read_text()
    moved = tmp_path / "new" / "work" / first
    assert names(moved) == names(workspace) - {"pipe"}
    assert os.access(moved / "inner" / "run", os.X_OK) and (moved / "inner").readlink() == moved / "bin"
    assert (moved / "login").is_symlink() and not (moved / "login").exists()

    calls = len(provider.calls)
    with new:
        owner = new.login(OWNER["username"])
        ids = [one for (one,) in new.query("SELECT id FROM conversations")]
        assert {first, busy, *before} <= set(ids)
        eventually(lambda: not new.query("SELECT 1 FROM messages WHERE state != 'done'"))
        threads = {one: owner.conversation(one) for one in ids}
        assert all(threads[one]["messages"][1]["content"] == "Hello there." for one in before)
        assert [reply["turnMeta"]["outcome"] for reply in threads[busy]["messages"][1::2]] == ["interrupted"] * 2
        assert len(provider.calls) == calls
        assert [one["status"] for one in owner.ok("GET", "/autonomy/approvals")["approvals"]] == ["expired"]
        assert threads[asking]["status"] == "idle"
        assert owner.get(f"/conversations/{first}/attachments/{upload['id']}").content == b"attached words"
        (folders,) = new.query("SELECT folders FROM projects WHERE id = ?", project["id"])[0]
        assert str(new.home / "shared") in folders and (new.home / "shared").is_dir()
        assert owner.ok("GET", "/mcp/servers")["servers"][0]["command"] == f"{new.home}/data/mcp-servers/own"
        assert Api(new.url, key).turn(first).meta["outcome"] == "completed"
        assert provider.requests[-1].headers["authorization"] == f"Bearer {FAKE_KEY}"
