"""MCP servers and their sign-ins. A row is sealed whole, since an address or an argument may hold a key too."""

import time
from collections.abc import Mapping

import msgspec

from eyas.mcp.servers import Server
from eyas.security.vault import Vault
from eyas.store import settings
from eyas.store.rows import to_json
from eyas.store.storage import Db


def load(db: Db, vault: Vault) -> dict[str, Server]:
    rows = db.execute("SELECT id, sealed FROM mcp_servers ORDER BY id").fetchall()
    return {key: msgspec.json.decode(vault.unseal(f"mcp/{key}", sealed), type=Server) for key, sealed in rows}


def save(db: Db, vault: Vault, old: Mapping[str, Server], new: Mapping[str, Server]) -> None:
    for key, before in old.items():
        if key not in new:
            db.execute("DELETE FROM mcp_servers WHERE id = ?", (key,))
        if key not in new or (before.url, before.oauth_client) != (new[key].url, new[key].oauth_client):
            forget_sign_in(db, key)
    for key, server in new.items():
        if server is not old.get(key) and not server.in_file:
            row = (key, vault.seal(f"mcp/{key}", to_json(server)))
            db.execute("INSERT OR REPLACE INTO mcp_servers VALUES (?, ?)", row)


def identities(db: Db, vault: Vault) -> dict[str, str]:
    """By the prefix of its tools, each server that the rules and approvals are meant for."""
    sealed = settings.get(db, "mcpIdentities", bytes)
    return msgspec.json.decode(vault.unseal("mcp/identities", sealed), type=dict[str, str]) if sealed else {}


def put_identities(db: Db, vault: Vault, by_prefix: Mapping[str, str]) -> None:
    settings.put(db, "mcpIdentities", vault.seal("mcp/identities", to_json(by_prefix)) if by_prefix else None)


def oauth_value(db: Db, vault: Vault, server_id: str, key: str) -> str | None:
    sql = "SELECT sealed FROM mcp_oauth WHERE server_id = ? AND key = ? AND (expires IS NULL OR expires > ?)"
    row = db.execute(sql, (server_id, key, time.time())).fetchone()
    return None if row is None else vault.unseal(f"mcp/{server_id}/{key}", row[0])


def put_oauth_value(db: Db, vault: Vault, server_id: str, key: str, value: str | None, ttl: int | None) -> None:
    now = time.time()
    db.execute("DELETE FROM mcp_oauth WHERE (server_id = ? AND key = ?) OR expires <= ?", (server_id, key, now))
    if value is not None:
        row = (server_id, key, vault.seal(f"mcp/{server_id}/{key}", value), None if ttl is None else now + ttl)
        db.execute("INSERT INTO mcp_oauth VALUES (?, ?, ?, ?)", row)


def forget_sign_in(db: Db, server_id: str) -> None:
    db.execute("DELETE FROM mcp_oauth WHERE server_id = ?", (server_id,))


def with_sign_in(db: Db) -> set[str]:
    return {server_id for (server_id,) in db.execute("SELECT DISTINCT server_id FROM mcp_oauth")}
