"""A local server's process, as a transport for the SDK."""

import os
import re
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import anyio
import trio
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream
from mcp import types
from mcp.shared.message import SessionMessage

from actors.mcp.failures import MAX_MESSAGE_BYTES, TOO_LARGE, TOO_LARGE_CODE, Lose
from actors.processes import SpawnFailed, owned_process
from actors.runtime import Cell
from eyas.folders.places import Places
from eyas.isolation.environment import NETWORK, allowed_environment
from eyas.json_text import without_half_pairs
from eyas.mcp.inventory import McpFailure
from eyas.mcp.secrets import without_secrets
from eyas.mcp.servers import Server
from eyas.mcp.working_folder import prepared_folder

# A line is skipped up to here. Beyond it, the server is taken to be running wild.
MAX_SKIPPED_BYTES = 16 * MAX_MESSAGE_BYTES
KEPT_OUTPUT = 2000
_EDGE = 200
_ID_FIRST = re.compile(
    rb'\{\s*(?:"jsonrpc":\s*"2.0",\s*)?"id":\s*(\d+),\s*(?:"jsonrpc":\s*"2.0",\s*)?"(?:result|error)"'
)
_ID_LAST = re.compile(rb'(?:"jsonrpc":\s*"2.0",\s*"id":\s*(\d+)|"id":\s*(\d+),\s*"jsonrpc":\s*"2.0")\s*\}\s*$')
_ID_ALONE = re.compile(rb'\},\s*"id":\s*(\d+)\s*\}\s*$')

Incoming = MemoryObjectSendStream[SessionMessage | Exception]
# The latest messages to the server, by which its log of them is known.
Sent = deque[types.JSONRPCMessage]


@asynccontextmanager
async def stdio(places: Places, server: Server, owner: Cell, lose: Lose) -> AsyncIterator[tuple[Any, Any]]:
    try:
        folder = await trio.to_thread.run_sync(prepared_folder, places, server)
    except OSError as error:
        raise McpFailure("mcp_not_started", f"Its working folder could not be made: {error}") from None
    words = [server.command or "", *server.args]
    command = [os.path.expanduser(word) if word.startswith("~") else word for word in words]  # noqa: PTH111, ASYNC240
    environment = allowed_environment(*NETWORK, "NODE_EXTRA_CA_CERTS") | server.env
    incoming, read = anyio.create_memory_object_stream[SessionMessage | Exception](0)
    # With room, so that telling a stuck server of a cancellation holds nobody up.
    write, outgoing = anyio.create_memory_object_stream[SessionMessage](256)
    said, sent = bytearray(), Sent(maxlen=256)

    async def listen(process: trio.Process, silent: trio.Event) -> None:
        assert process.stderr is not None
        async for data in process.stderr:
            _keep(said, data)
        silent.set()

    async def receive(process: trio.Process, silent: trio.Event) -> None:
        if await _read_lines(process, incoming, said, sent):
            return lose(McpFailure("mcp_too_large", TOO_LARGE, may_have_run=True))
        with trio.move_on_after(1):
            await process.wait()
            await silent.wait()
        how = "closed its output" if process.returncode is None else f"ended with status {process.returncode}"
        output = without_secrets(server, said.decode(errors="replace")).strip()
        return lose(McpFailure("mcp_exited", f"The server's process {how}.", output=output, may_have_run=True))

    try:
        with incoming, read, write, outgoing:
            async with (
                owned_process(owner, command, environment, stderr=True, cwd=folder) as process,
                trio.open_nursery() as tasks,
            ):
                tasks.start_soon(listen, process, silent := trio.Event())
                tasks.start_soon(receive, process, silent)
                tasks.start_soon(_write_lines, process, outgoing, sent)
                yield read, write
                tasks.cancel_scope.cancel()
    except SpawnFailed as error:
        raise _not_started(command[0], f"It could not be started: {error}") from None


def _not_started(program: str, detail: str) -> McpFailure:
    """The usual runners come in packages of other names."""
    if program in ("uvx", "uv"):
        return McpFailure("mcp_needs_uv", detail)
    if program in ("npx", "node"):
        return McpFailure("mcp_needs_node", detail)
    return McpFailure("mcp_not_started", detail)


async def _write_lines(process: trio.Process, outgoing: MemoryObjectReceiveStream[SessionMessage], sent: Sent) -> None:
    assert process.stdin is not None
    async for one in outgoing:
        sent.append(one.message)
        with suppress(trio.BrokenResourceError):  # The reader says why.
            await process.stdin.send_all(
                one.message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n"
            )


async def _read_lines(process: trio.Process, incoming: Incoming, said: bytearray, sent: Sent) -> bool:
    """Until the output ends, or with True until a line is too long to tell whose answer it is."""
    assert process.stdout is not None
    line, size = bytearray(), 0
    async for data in process.stdout:
        for piece in bytes(data).splitlines(keepends=True):
            line += piece
            size += len(piece)
            if size > MAX_MESSAGE_BYTES:
                del line[_EDGE:-_EDGE]
            if size > MAX_SKIPPED_BYTES:
                return True
            if not piece.endswith(b"\n"):
                continue
            message = _failing(line, TOO_LARGE_CODE, TOO_LARGE) if size > MAX_MESSAGE_BYTES else _message(line)
            if message is not None and message not in sent:
                with suppress(anyio.BrokenResourceError):
                    await incoming.send(SessionMessage(message))
            elif size > MAX_MESSAGE_BYTES:
                return True
            else:
                _keep(said, line)
            line, size = bytearray(), 0
    return False


def _message(line: bytearray) -> types.JSONRPCMessage | None:
    """None for a log line. One without a line end runs into the message after it."""
    if (start := line.find(b"{")) < 0 or b'"jsonrpc"' not in line:
        return None
    text = without_half_pairs(bytes(line[start:])).decode(errors="replace")
    try:
        return types.jsonrpc_message_adapter.validate_json(text, by_name=False)
    except ValueError:
        return _failing(line, types.PARSE_ERROR, "The server's answer is not valid JSON-RPC.") if start == 0 else None


def _failing(line: bytearray, code: int, why: str) -> types.JSONRPCError | None:
    """An answer that cannot be read fails the request that it names, at its beginning or its end."""
    end = line[-_EDGE:]
    if found := _ID_FIRST.match(line) or _ID_LAST.search(end) or _ID_ALONE.search(end):
        request_id = int(next(filter(None, found.groups())))
        return types.JSONRPCError(jsonrpc="2.0", id=request_id, error=types.ErrorData(code=code, message=why))
    return None


def _keep(said: bytearray, data: bytes | bytearray) -> None:
    said += data[-KEPT_OUTPUT:]
    del said[:-KEPT_OUTPUT]
