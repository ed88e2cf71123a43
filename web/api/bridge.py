"""EYAS's tools for a CLI that EYAS has started, as an MCP server on this host."""

from quart import Response, request

from actors.clis.table import BRIDGE_PATH
from actors.context import Context
from eyas.addresses import is_loopback
from eyas.errors import Refusal
from web.routes import LARGE_BODY, Area, json_response, read_body

area = Area()

_PROXIED = ("Forwarded", "X-Forwarded-For", "X-Real-IP", "Via")


@area.route("POST", BRIDGE_PATH, "public", answers="application/json")
async def cli_bridge(context: Context) -> Response:
    """One JSON-RPC message. It takes the secret of a running CLI session as its bearer token, and no login."""
    from actors.clis import bridge
    from eyas.mcp import serving

    require_own_host()
    found = bridge.find(context.clis, request.headers.get("Authorization", "").removeprefix("Bearer "))
    if found is None:
        raise Refusal(401, "bridge_secret", "This is not the secret of a running CLI session.")
    routing = serving.Routing(*map(request.headers.get, ("MCP-Protocol-Version", "Mcp-Method", "Mcp-Name")))
    answer = await serving.respond(await read_body(LARGE_BODY), found, routing)
    return json_response(answer.message, answer.status) if answer else Response(b"", 202)


def require_own_host() -> None:
    # Where the daemon listens on one outer address only, its own children come from that.
    peer, own = ((side or ("", 0))[0] for side in (request.scope["client"], request.scope["server"]))
    if any(name in request.headers for name in _PROXIED) or not (peer == own or is_loopback(peer)):
        raise Refusal(403, "bridge_is_local", "The bridge serves only this host, and not through a proxy.")
