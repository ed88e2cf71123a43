"""EYAS as an MCP server: `/mcp` for standard clients, and a plain route for scripts."""

from typing import Any

from quart import Response, request

from actors.context import Context
from actors.mcp_outside import OutsideHost
from eyas.errors import Refusal
from eyas.mcp import serving
from eyas.mcp.serving import INVALID_PARAMS, INVALID_REQUEST, METHOD_NOT_FOUND, RpcError, UnknownTool
from eyas.security.access import Caller
from web import mcp_http
from web.routes import Area, current_context, json_response, token_of

area = Area()


async def standard() -> Response:
    context = current_context()
    try:
        # No browser has business here, so its cookie does not count.
        is_bearer = request.headers.get("Authorization", "").lower().startswith("bearer ")
        caller = await context.accounts.authenticate(token_of(request) if is_bearer else None)
        caller.require("mcp")
    except Refusal as refusal:
        response = json_response(refusal.body(), refusal.status)
        if refusal.status == 401:
            response.headers["WWW-Authenticate"] = 'Bearer realm="eyas"'
        return response
    return await mcp_http.serve(OutsideHost(context, caller))


@area.route("POST", "/mcp/tools/call", "mcp", answers=dict[str, Any])
async def call_own_tool(context: Context, caller: Caller) -> Response:
    """Call one of EYAS's tools with `{name, arguments}`, bare or as JSON-RPC `params`. The answer is JSON-RPC."""
    request_id = None
    try:
        message = _as_object(await mcp_http.read_message())
        request_id, params = serving.id_of(message), message.get("params", message)
        if message.get("method", "tools/call") != "tools/call":
            raise RpcError(METHOD_NOT_FOUND, "Method not found: this route takes only tools/call.", 404)
        if not isinstance(params, dict):
            raise RpcError(INVALID_PARAMS, "Invalid params: params must be an object.")
        answer = serving.succeeded(request_id, await serving.called(OutsideHost(context, caller), params))
    except UnknownTool:
        answer = RpcError(METHOD_NOT_FOUND, f"Unknown tool: {params['name'][:200]}", 404).answer(request_id)
    except RpcError as error:
        error.status = max(error.status, 400)
        answer = error.answer(request_id)
    return mcp_http.as_response(answer)


def _as_object(body: bytes) -> dict[str, Any]:
    try:
        message = serving.decoded(body)
    except RpcError:
        message = None
    if not isinstance(message, dict):
        raise RpcError(INVALID_REQUEST, "Invalid Request: the body must be a JSON object.")
    return message
