import sqlite3
from contextlib import closing

from eyas.agents.projects import Folder
from eyas.backup.sealing import SIGNATURE
from eyas.conversations.records import TurnRequest
from eyas.folders import last_workspaces
from eyas.home import Home
from eyas.store.rows import to_json
from eyas.unattended.terms import Terms
from tests.harness import Daemon, eventually
from tests.mounts import names

PASSPHRASE = {"EYAS_BACKUP_PASSPHRASE": "right"}
SKILL = "---\ndescription: Fills in forms.\n---\nUse the script."


def test_what_lies_aside_comes_along_and_goes_on_working(tmp_path):
    for folder in ("old", "new", "handbook", "checkout/pdf", "work/one"):
        (tmp_path / folder).mkdir(parents=True)
    for name in ("handbook/a.md", "checkout/pdf/SKILL.md", "work/one/result.txt"):
        (tmp_path / name).write_text(SKILL)
    with Daemon(tmp_path / "old", EYAS_WORKSPACES_DIR=str(tmp_path / "work")) as old:
        old.api.ok("POST", "/search-sources", {"path": str(tmp_path / "handbook")})
        server = {"name": "own", "transport": "stdio", "command": f"{old.home}/data/mcp-servers/own", "enabled": False}
        old.api.ok("POST", "/mcp/servers", server)
        eventually(lambda: old.query("SELECT 1 FROM search_sources WHERE indexed_at IS NOT NULL"))
    with closing(sqlite3.connect(old.home / "data" / "sqlite" / "eyas.db")) as db, db:
        db.execute("INSERT INTO rules VALUES ('r', 'u', 'mcp_own_read', NULL, NULL, '2027-01-01T00:00:00Z')")
        lent = Terms(run_id="h", agent_id="a", origin_id="o", folders=(Folder(str(tmp_path / "work" / "one")),))
        db.execute(
            "INSERT INTO runs (id, kind, user_id, origin_id, task, is_typed, request, state, retries, resumes, "
            "created_at) VALUES ('h', 'handoff', 'u', 'o', '', 0, ?, 'running', 0, 0, '')",
            (to_json(TurnRequest(run=lent)),),
        )
    (old.home / "skills").mkdir(exist_ok=True)
    (old.home / "skills" / "pdf").symlink_to(tmp_path / "checkout" / "pdf")
    (old.home / "data" / "monday.backup").write_bytes(SIGNATURE + b"an earlier backup")

    # As from cron, which lacks the service's variables.
    del old.environment["EYAS_WORKSPACES_DIR"]
    saved = old.run("backup", file := str(tmp_path / "eyas.backup"), **PASSPHRASE)
    assert saved.returncode == 0, saved.stderr
    users_home = tmp_path / "new" / "home"
    new = Daemon(tmp_path / "new", EYAS_HOME=str(users_home), EYAS_DATA_DIR=str(data := users_home / ".eyas" / "data"))
    restored = new.run("restore", file, **PASSPHRASE)

    assert (restored.returncode, restored.stderr) == (0, "")
    assert names(data / "workspaces" / "one") == {"result.txt"} and "monday.backup" not in names(data)
    with new:
        assert [one["id"] for one in new.api.ok("GET", "/skills")["skills"]] == ["pdf"]
        assert new.query("SELECT id FROM rules") == [("r",)]
        lent_now = new.query("SELECT state, json_extract(request, '$.run.folders[0].path') FROM runs")
        assert lent_now == [("stopped", str(data / "workspaces" / "one"))]
        eventually(lambda: list(data.glob("sources/*.db")))


def test_workspaces_that_are_left_behind_are_named_once(tmp_path, caplog):
    home = Home({"EYAS_HOME": str(tmp_path)})
    (old := home.data / "workspaces").joinpath("one").mkdir(parents=True)
    for folder in (old, old, tmp_path / "new", tmp_path / "new"):
        last_workspaces.note(home, folder)
    assert [(one.old, one.new) for one in caplog.records] == [(str(old), str(tmp_path / "new"))]
