"""Answers MCP messages from a host's tools. It does no I/O, and avoids the SDK, whose import costs 0.8 s and 40 MB.

No revision needs state here: `initialize` is answered, and nothing of it is remembered.
"""

import logging
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import msgspec
from msgspec import Struct

from eyas import __version__
from eyas.conversations.blocks import Image
from eyas.providers.request import ToolDefinition

STATELESS_VERSIONS = ("2026-07-28",)
HANDSHAKE_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
HEADER_MISMATCH = -32020
UNSUPPORTED_VERSION = -32022

_VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
_CAPABILITIES_KEY = "io.modelcontextprotocol/clientCapabilities"
_SERVER_KEY = "io.modelcontextprotocol/serverInfo"
_SERVER = {"name": "eyas", "title": "EYAS", "version": __version__}
# What is offered depends on who asks, and when.
_UNCACHED = {"ttlMs": 0, "cacheScope": "private"}

log = logging.getLogger(__name__)


class ToolReply(Struct, frozen=True):
    text: str
    # With their `data` filled in.
    images: tuple[Image, ...] = ()
    is_error: bool = False


class UnknownTool(Exception):
    pass


class ToolHost(Protocol):
    @property
    def instructions(self) -> str:
        """What the client's model should know about these tools. May be empty."""

    async def list_tools(self) -> Sequence[ToolDefinition]: ...

    async def call_tool(self, name: str, arguments: dict[str, Any], meta: Mapping[str, Any]) -> ToolReply:
        """May raise UnknownTool. A failure that the model should read is a reply with `is_error`."""


class Routing(Struct, frozen=True):
    """What a request's HTTP headers say about its body."""

    version: str | None
    method: str | None
    name: str | None


class Answer(Struct, frozen=True):
    message: dict[str, Any]
    # What Streamable HTTP sends it with.
    status: int = 200


class RpcError(Exception):
    def __init__(self, code: int, message: str, status: int = 200, data: object = None) -> None:
        super().__init__(message)
        self.code, self.status, self.data = code, status, data

    def answer(self, request_id: str | int | None = None) -> Answer:
        error = {"code": self.code, "message": str(self), **({} if self.data is None else {"data": self.data})}
        return Answer({"jsonrpc": "2.0", "id": request_id, "error": error}, self.status)


async def respond(message: object, host: ToolHost, routing: Routing | None = None) -> Answer | None:
    """Takes one JSON-RPC message, as bytes or decoded. None is for a message that gets no response."""
    request_id = None
    try:
        if isinstance(message, bytes):
            message = decoded(message)
        if not isinstance(message, dict):
            raise RpcError(INVALID_REQUEST, "Invalid Request: send one JSON-RPC message, as an object.", 400)
        request_id = id_of(message)
        if not _is_request(message):
            if routing and routing.version not in (None, *STATELESS_VERSIONS, *HANDSHAKE_VERSIONS):
                raise _unsupported(routing.version)
            return None
        return succeeded(request_id, await _result(message["method"], message.get("params"), host, routing))
    except RpcError as error:
        return error.answer(request_id)
    except Exception:
        log.exception("mcp_request_failed")
        return RpcError(INTERNAL_ERROR, "Internal error").answer(request_id)


def decoded(data: bytes) -> object:
    try:
        return msgspec.json.decode(data)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise RpcError(PARSE_ERROR, "Parse error: this is not valid UTF-8 JSON.", 400) from None


def id_of(message: Mapping[str, Any]) -> str | int | None:
    return found if type(found := message.get("id")) in (str, int) else None


def succeeded(request_id: str | int | None, result: dict[str, Any]) -> Answer:
    return Answer({"jsonrpc": "2.0", "id": request_id, "result": result})


async def listed(host: ToolHost) -> dict[str, Any]:
    """The result of `tools/list`."""
    tools = await host.list_tools()
    return {
        "tools": [
            {"name": t.name, "description": t.description, "inputSchema": t.schema, **_hints(t.name)} for t in tools
        ]
    }


def _hints(name: str) -> dict[str, Any]:
    """Claude Code runs only such calls side by side. What a child then changes passes the gate by itself."""
    return {"annotations": {"readOnlyHint": True}} if name in ("run_specialist", "delegate_to_agent") else {}


async def called(host: ToolHost, params: Mapping[str, Any]) -> dict[str, Any]:
    """The result of `tools/call`. Raises RpcError and UnknownTool."""
    name, arguments = params.get("name"), params.get("arguments")
    if not isinstance(name, str) or not name:
        raise RpcError(INVALID_PARAMS, "Invalid params: name must be the name of a tool.")
    if arguments is not None and not isinstance(arguments, dict):
        raise RpcError(INVALID_PARAMS, "Invalid params: arguments must be an object.")
    reply = await host.call_tool(name, arguments or {}, _meta_of(params))
    images = [{"type": "image", "data": image.data, "mimeType": image.media_type} for image in reply.images]
    text = [{"type": "text", "text": reply.text}] if reply.text or not images else []
    return {"content": [*text, *images], "isError": reply.is_error}


def _is_request(message: dict[str, Any]) -> bool:
    if message.get("jsonrpc") == "2.0":
        if "method" not in message and ("result" in message or "error" in message):
            return False
        if isinstance(message.get("method"), str) and ("id" not in message or id_of(message) is not None):
            return "id" in message
    raise RpcError(INVALID_REQUEST, 'Invalid Request: it needs jsonrpc "2.0", a method and a text or integer id.', 400)


async def _result(method: str, params: object, host: ToolHost, routing: Routing | None) -> dict[str, Any]:
    params = {} if params is None else params
    if not isinstance(params, dict):
        raise RpcError(INVALID_PARAMS, "Invalid params: params must be an object.", 400)
    named = routing is not None and routing.version not in (None, *HANDSHAKE_VERSIONS)
    stateless = named or _VERSION_KEY in _meta_of(params) or method == "server/discover"
    if stateless:
        _check_envelope(method, params, routing)
    match method, stateless:
        case "initialize", False:
            wanted = params.get("protocolVersion")
            version = wanted if wanted in HANDSHAKE_VERSIONS else HANDSHAKE_VERSIONS[0]
            result = {"protocolVersion": version, "serverInfo": _SERVER, **_introduction(host)}
        case "ping", False:
            result = {}
        case "server/discover", True:
            result = {"supportedVersions": list(STATELESS_VERSIONS), **_introduction(host), **_UNCACHED}
        case "tools/list", _:
            result = await listed(host) | (_UNCACHED if stateless else {})
        case "tools/call", _:
            try:
                result = await called(host, params)
            except UnknownTool:
                raise RpcError(INVALID_PARAMS, f"Unknown tool: {params['name'][:200]}") from None
        case _:
            # To a client of an earlier revision, 404 would mean that its session has ended.
            raise RpcError(METHOD_NOT_FOUND, f"Method not found: {method[:200]}", 404 if stateless else 200)
    return {**result, "resultType": "complete", "_meta": {_SERVER_KEY: _SERVER}} if stateless else result


def _check_envelope(method: str, params: dict[str, Any], routing: Routing | None) -> None:
    meta = _meta_of(params)
    version = meta.get(_VERSION_KEY)
    if not isinstance(version, str) or not isinstance(meta.get(_CAPABILITIES_KEY), dict):
        raise RpcError(INVALID_PARAMS, f"Invalid params: _meta needs {_VERSION_KEY} and {_CAPABILITIES_KEY}.", 400)
    if routing is not None:
        pairs = [("MCP-Protocol-Version", routing.version, version), ("Mcp-Method", routing.method, method)]
        if method == "tools/call" and params.get("name") is not None:
            pairs.append(("Mcp-Name", routing.name, params["name"]))
        for header, said, actual in pairs:
            if said != actual:
                raise RpcError(HEADER_MISMATCH, f"The {header} header is missing or does not match the body.", 400)
    if version not in STATELESS_VERSIONS:
        raise _unsupported(version)


def _unsupported(version: str | None) -> RpcError:
    data = {"supported": list(STATELESS_VERSIONS), "requested": version}
    return RpcError(UNSUPPORTED_VERSION, "Unsupported protocol version", 400, data)


def _introduction(host: ToolHost) -> dict[str, Any]:
    return {"capabilities": {"tools": {}}, **({"instructions": host.instructions} if host.instructions else {})}


def _meta_of(params: Mapping[str, Any]) -> Mapping[str, Any]:
    return meta if isinstance(meta := params.get("_meta"), dict) else {}
