"""EYAS's tools for a CLI that EYAS has started, as an MCP server on this host."""

from quart import Response, request

from actors.clis.table import BRIDGE_PATH
from actors.context import Context
from eyas.errors import Refusal
from web.proxy import require_own_host
from web.routes import LARGE_BODY, Area, read_body

area = Area()


@area.route("POST", BRIDGE_PATH, "public", answers="application/json")
async def cli_bridge(context: Context) -> Response:
    """One JSON-RPC message. It takes the secret of a running CLI session as its bearer token, and no login."""
    from actors.clis import bridge
    from web import mcp_http

    require_own_host()
    found = bridge.find(context.clis, request.headers.get("Authorization", "").removeprefix("Bearer "))
    if found is None:
        raise Refusal(401, "bridge_secret", "This is not the secret of a running CLI session.")
    return await mcp_http.answer(await read_body(LARGE_BODY), found)
