"""MCP's Streamable HTTP transport, for any tool host. Each POST gets one JSON answer; there are no sessions or streams.

A route checks who is calling, and returns `await serve(host)`.
"""

import base64

from quart import Response, request

from eyas.errors import Refusal
from eyas.mcp.serving import INVALID_REQUEST, Answer, Routing, RpcError, ToolHost, respond
from web.routes import SMALL_BODY, json_response, read_body


async def serve(host: ToolHost) -> Response:
    if request.method != "POST":
        # This is how a client learns that there is no stream to open and no session to end.
        response = as_response(RpcError(INVALID_REQUEST, "This server takes POST only.", 405).answer())
        response.headers["Allow"] = "POST"
        return response
    try:
        if request.mimetype != "application/json":
            raise RpcError(INVALID_REQUEST, "The Content-Type must be application/json.", 415)
        if request.accept_mimetypes and not request.accept_mimetypes.accept_json:
            raise RpcError(INVALID_REQUEST, "The Accept header must allow application/json.", 406)
        body = await read_message()
    except RpcError as error:
        return as_response(error.answer())
    return await answer(body, host)


async def answer(body: bytes, host: ToolHost) -> Response:
    routing = Routing(_header("MCP-Protocol-Version"), _header("Mcp-Method"), _unwrapped(_header("Mcp-Name")))
    if (answered := await respond(body, host, routing)) is not None:
        return as_response(answered)
    accepted = Response(b"", 202)
    del accepted.headers["Content-Type"]
    return accepted


async def read_message() -> bytes:
    try:
        return await read_body(SMALL_BODY)
    except Refusal as refusal:
        raise RpcError(INVALID_REQUEST, refusal.message, refusal.status) from None


def as_response(answer: Answer) -> Response:
    return json_response(answer.message, answer.status)


def _header(name: str) -> str | None:
    """Copies are joined, so that a repeated header matches nothing."""
    return ",".join(value.strip() for value in request.headers.getlist(name)) or None


def _unwrapped(value: str | None) -> str | None:
    """A value that does not fit in a header comes as `=?base64?...?=`."""
    if value is None or not (value.startswith("=?base64?") and value.endswith("?=")):
        return value
    try:
        return base64.b64decode(value[9:-2], validate=True).decode()
    except ValueError:
        return None
