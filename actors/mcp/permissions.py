"""Rules and approvals name a tool, so they must go when its name comes to mean another server."""

import re

from actors.context import Context
from eyas.mcp import names
from eyas.security.vault import Vault
from eyas.store import mcp as table

_DIGEST = re.compile(r"-[0-9a-f]{8}$")


async def drop_stale_permissions(context: Context) -> None:
    """It compares with what is stored, since `config/mcp.yaml` changes while the daemon is down."""
    vault = Vault(context.home.master_key)
    now = {names.prefix(server.name): server.identity for server in context.mcp.servers.value.by_id.values()}
    before = await context.store.read(lambda db: table.identities(db, vault))
    if not (changed := {prefix for prefix, _ in now.items() ^ before.items()}):
        return

    def is_stale(tool: str) -> bool:
        # The longest prefix is its server's, unless the name was given a digest.
        fitting = sorted(filter(tool.startswith, now | before), key=len)
        return not changed.isdisjoint(fitting if _DIGEST.search(tool) else fitting[-1:])

    await context.permissions.change(lambda old: old.without_tools(is_stale))
    await context.store.write(lambda db: table.put_identities(db, vault, now))
