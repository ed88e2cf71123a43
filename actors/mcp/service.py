"""What the tree starts of MCP. With no server set, the rest of the client is never imported."""

from actors.context import Context
from actors.mcp.permissions import drop_stale_permissions
from actors.runtime import ChildSpec
from actors.shared import Custodian
from eyas.mcp.servers import Servers
from eyas.security.vault import Vault
from eyas.store import mcp as table
from eyas.store.storage import Db


async def first_servers(context: Context) -> list[ChildSpec]:
    await drop_stale_permissions(context)
    if not (servers := context.mcp.servers.value.by_id.values()):
        return []
    from actors.mcp.server import new_link, server_spec

    links = [context.mcp.links.get(server.id) or new_link(context, server) for server in servers]
    return [server_spec(context, link) for link in links if link.server.enabled]


def mcp_service(context: Context) -> Custodian[Servers]:
    """`config/mcp.yaml` is read once: after a restart of the service, its servers still run as they were."""
    vault, shared = Vault(context.home.master_key), context.mcp.servers

    def load(db: Db) -> Servers:
        stored = table.load(db, vault)
        if hasattr(shared, "value"):
            in_file = {key: server for key, server in shared.value.by_id.items() if server.in_file}
            return Servers(stored | in_file, shared.value.file_problems)
        if not context.home.mcp_file.exists():
            return Servers(stored)
        from actors.mcp.server import with_file

        return with_file(context, Servers(stored))

    return Custodian(shared, context.store, load, lambda db, old, new: table.save(db, vault, old.by_id, new.by_id))
