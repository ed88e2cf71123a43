"""A terminal's websocket. Binary messages are its input and its output, and text messages are JSON about them."""

from typing import Annotated, Any

import msgspec
import trio
from msgspec import Meta
from quart import websocket

from actors.context import Context
from actors.heartbeat import HEARTBEAT
from actors.terminal import manage
from actors.terminal.screen import Viewer
from actors.terminal.terminal import Reason, Terminal
from eyas.errors import Refusal
from eyas.record import Record
from eyas.terminal.wire import Extent
from web.routes import decode


class Resize(Record, frozen=True, tag="resize"):
    columns: Extent
    rows: Extent


class Shown(Record, frozen=True, tag="shown"):
    """So many more bytes are on the screen."""

    count: Annotated[int, Meta(ge=0)]


class Reset(Record, frozen=True, tag="reset"):
    """Clear the screen. The next `repeated` bytes have been shown before, so their questions need no answer."""

    repeated: int


class Ended(Record, frozen=True, tag="ended"):
    reason: Reason
    status: int | None


class Refused(Record, frozen=True, tag="refused"):
    status: int
    error: dict[str, Any]


class Beat(Record, frozen=True, tag="heartbeat"):
    pass


async def serve(context: Context, token: str | None, conversation_id: str) -> None:
    user = await manage.admitted(context, token, conversation_id)
    await websocket.accept()
    if (terminal := context.clis.terminals.get((conversation_id, user.id))) is None:
        await _refuse(Refusal(409, "terminal_not_open", "No terminal is open in this conversation."))
    else:
        await terminal.started.wait()
        with terminal.screen.viewed() as viewer:
            async with trio.open_nursery() as nursery:
                if not terminal.problem:
                    nursery.start_soon(_listen, context, token, terminal, viewer)
                await _show(context, token, terminal, viewer)
                nursery.cancel_scope.cancel()
    await websocket.close(1000)


async def _show(context: Context, token: str | None, terminal: Terminal, viewer: Viewer) -> None:
    while True:
        has_ended = terminal.ended.is_set()
        # It may be another login than the one that the terminal lasts for.
        if not await _is_admin(context, token):
            return await _tell(Ended("logged_out", None))
        if has_ended:
            viewer.confirm(viewer.unconfirmed)
        if start := viewer.start_over():
            await _tell(Reset(start[1]))
            await websocket.send(start[0])
            if terminal.screen.scrollback.start:
                terminal.redraw()
        if data := viewer.take():
            await websocket.send(data)
        elif has_ended:
            return await _tell(Ended(terminal.reason, terminal.status))
        else:
            with trio.move_on_after(HEARTBEAT) as silence:
                await viewer.changed.wait()
            if silence.cancelled_caught:
                await _tell(Beat())


async def _listen(context: Context, token: str | None, terminal: Terminal, viewer: Viewer) -> None:
    shape: Any = Resize | Shown
    while True:
        data = await websocket.receive() or b""
        if not await _is_admin(context, token):
            return viewer.changed.set()
        try:
            if isinstance(data, bytes):
                terminal.type(data)
            elif isinstance(command := decode(data, shape), Shown):
                viewer.confirm(command.count)
            else:
                terminal.resize(command.columns, command.rows)
        except Refusal as refusal:
            await _refuse(refusal)


async def _is_admin(context: Context, token: str | None) -> bool:
    try:
        return (await context.accounts.authenticate(token)).may("admin")
    except Refusal:
        return False


async def _refuse(refusal: Refusal) -> None:
    await _tell(Refused(refusal.status, refusal.body()))


async def _tell(item: Record) -> None:
    await websocket.send(msgspec.json.encode(item).decode())
