"""What changes in a database when it is restored from a backup."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec

from eyas.json_text import map_strings
from eyas.mcp.servers import Server
from eyas.record import timestamp
from eyas.security.vault import Vault
from eyas.store import mcp
from eyas.store.storage import Db

# The original may have gone on since the backup, or still run, so the copy starts nothing by itself.
STANDSTILL = (
    "UPDATE approvals SET expires_at = :now WHERE status IN ('pending', 'approved') AND used_at IS NULL "
    "AND expires_at > :now",
    # The next start ends a running turn as interrupted, and Resume goes on with it.
    "UPDATE messages SET state = 'running' WHERE state = 'queued'",
    "UPDATE routines SET paused = 1",
    "UPDATE conversations SET run = json_set(run, '$.state', 'stopped', '$.code', 'run_restored', '$.retryAt', NULL) "
    "WHERE id IN (SELECT conversation_id FROM runs WHERE ended_at IS NULL)",
    "UPDATE runs SET state = 'stopped', code = 'run_restored', retry_at = NULL, ended_at = :now WHERE ended_at IS NULL",
)
# A column that is named so holds a path, or JSON with paths in it. What people and models wrote stays as it is.
_HOLDS_PATHS = re.compile(r"(^|_)(folders?|paths?|root)(_|$)")
# A run that was handed over has its caller's folders, also when it is resumed.
_MOVE_LENT_FOLDERS = """
    UPDATE {} SET request = json_set(request, '$.run.folders', json(moved(json_extract(request, '$.run.folders'))))
    WHERE json_type(request, '$.run.folders') = 'array'"""
_COLUMNS = """
    SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c
    WHERE t.type = 'table' AND t.sql NOT LIKE 'CREATE VIRTUAL%'"""


def settle(db: Db, vault: Vault, moved: Callable[[str], str]) -> None:
    def moved_value(stored: Any) -> Any:
        if not isinstance(stored, str):
            return stored
        with suppress(ValueError):
            before = json.loads(stored)
            return stored if (after := map_strings(before, moved)) == before else json.dumps(after, ensure_ascii=False)
        return moved(stored)

    db.create_function("moved", 1, moved_value, deterministic=True)
    db.execute("BEGIN IMMEDIATE")
    for statement in STANDSTILL:
        db.execute(statement, {"now": timestamp()})
    for table, column in db.execute(_COLUMNS).fetchall():
        if _HOLDS_PATHS.search(column):
            table, column = _quoted(table), _quoted(column)
            db.execute(f"UPDATE {table} SET {column} = moved({column}) WHERE {column} != moved({column})")
    for table in ("runs", "messages"):
        db.execute(_MOVE_LENT_FOLDERS.format(table))
    servers = mcp.load(db, vault)
    mcp.save(db, vault, servers, msgspec.convert(map_strings(msgspec.to_builtins(servers), moved), dict[str, Server]))
    # A server that has only moved along keeps its standing rules.
    identities = {prefix: map_strings(json.loads(one), moved) for prefix, one in mcp.identities(db, vault).items()}
    mcp.put_identities(db, vault, {prefix: json.dumps(one) for prefix, one in identities.items()})
    # Their indexes are in no backup, and the next start builds them.
    db.execute("UPDATE search_sources SET indexed_at = NULL")
    db.execute("COMMIT")


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
