"""All that is encrypted with the master key, taken together."""

from eyas.security.vault import Vault
from eyas.store import mcp, settings
from eyas.store.storage import Db

_TABLES = ("secrets", "mcp_servers", "mcp_oauth")


def exists(db: Db) -> bool:
    in_tables = any(db.execute(f"SELECT 1 FROM {table}").fetchone() for table in _TABLES)
    return in_tables or settings.get(db, "mcpIdentities", bytes) is not None


def require_readable(db: Db, vault: Vault) -> None:
    for name, sealed in settings.secrets(db).items():
        vault.unseal(name, sealed)
    for server_id, key, sealed in db.execute("SELECT server_id, key, sealed FROM mcp_oauth").fetchall():
        vault.unseal(f"mcp/{server_id}/{key}", sealed)
    mcp.load(db, vault)
    mcp.identities(db, vault)


def forget(db: Db) -> None:
    for table in _TABLES:
        db.execute(f"DELETE FROM {table}")
    settings.put(db, "mcpIdentities", None)
