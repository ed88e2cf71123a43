"""The websocket: one per page, for all the conversations that it watches."""

from contextlib import ExitStack
from functools import partial
from typing import Any, assert_never

import msgspec
import trio
from quart import Blueprint, current_app, websocket

from actors import conversations
from actors.context import Context
from actors.heartbeat import HEARTBEAT
from actors.hub import Outbox
from actors.lookout import Lookout
from actors.runtime import Wakeup
from eyas.conversations.announcements import Resync
from eyas.conversations.draft import Draft
from eyas.conversations.frames import Cursor
from eyas.errors import Refusal
from eyas.security.access import Access, Caller
from web.failures import as_refusal
from web.routes import SMALL_BODY, current_context, decode, token_of
from web.socket_messages import (
    AcceptedItem,
    Command,
    FramesItem,
    Item,
    RefusedItem,
    SendCommand,
    StopCommand,
    UnwatchCommand,
    WatchCommand,
)

GOING_AWAY = 1001
LOGGED_OUT = 4401
COMMANDS_AT_ONCE = 512

blueprint = Blueprint("websocket", __name__)


@blueprint.websocket("/ws")
async def connect() -> None:
    context, token = current_context(), token_of(websocket)
    if conversation_id := websocket.args.get("terminal"):
        from web import terminal_socket

        await terminal_socket.serve(context, token, conversation_id)
        return
    caller = await context.accounts.authenticate(token)
    caller.require("read")
    await websocket.accept()
    await Socket(context, token, caller.user.id).run(current_app.extensions["closing"])


class Socket:
    """One task reads and one writes. Everyone else only leaves a mark and wakes the writer."""

    def __init__(self, context: Context, token: str | None, user_id: str) -> None:
        self._context, self._token, self._user_id = context, token, user_id
        self._wakeup = Wakeup()
        self._outbox = Outbox(user_id, self._wakeup.set)
        self._lookout = Lookout(context, user_id, token)
        self._answers: list[tuple[Item, trio.Event]] = []
        self._watches: dict[str, ExitStack] = {}
        self._cursors: dict[str, dict[str, Cursor]] = {}
        self._changed: dict[str, None] = {}
        self._heartbeat_is_due = False

    async def run(self, closing: trio.Event) -> None:
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._context.hub.stay_subscribed, self._outbox)
                nursery.start_soon(self._read, nursery)
                nursery.start_soon(self._keep_time, closing)
                code = await self._write(closing)
                nursery.cancel_scope.cancel()
            await websocket.close(code)
        finally:
            for conversation_id in list(self._watches):
                self._unwatch(conversation_id)

    async def _keep_time(self, closing: trio.Event) -> None:
        while not closing.is_set():
            with trio.move_on_after(HEARTBEAT):
                await closing.wait()
            self._heartbeat_is_due = True
            self._wakeup.set()

    async def _write(self, closing: trio.Event) -> int:
        send = websocket.send
        while True:
            await self._wakeup.wait()
            is_last, announcements = closing.is_set(), self._outbox.take()
            if self._heartbeat_is_due or Resync() in announcements:
                try:
                    await self._caller("read")
                except Refusal:
                    return LOGGED_OUT
            while self._lookout.is_due and self._watches:
                for lost in await self._lookout.lost(self._watches):
                    self._unwatch(lost)
            answers, self._answers = self._answers, []
            items = [*(item for item, _ in answers), *announcements, *self._new_frames()]
            if items or self._heartbeat_is_due:
                self._heartbeat_is_due = False
                await send(msgspec.json.encode(items).decode())
            for _, sent in answers:
                sent.set()
            if is_last:
                return GOING_AWAY

    def _new_frames(self) -> list[FramesItem]:
        items = []
        changed, self._changed = self._changed, {}
        for conversation_id in changed:
            cursors = self._cursors.get(conversation_id, {})
            for turn_id, cursor in list(cursors.items()):
                if read := cursor.read():
                    frames = [frame for _, frame in read]
                    items.append(FramesItem(conversation_id, turn_id, cursor.draft.seq, read[-1][0], frames))
                if cursor.finished:
                    del cursors[turn_id]
        return items

    async def _read(self, nursery: trio.Nursery) -> None:
        # Further commands of a client that sends without reading wait in its inbox, which has a limit.
        for_small = trio.Semaphore(COMMANDS_AT_ONCE)
        # Hundreds of these at once would take gigabytes.
        for_large = trio.Semaphore(1)
        while True:
            data = await websocket.receive() or ""
            room = for_large if len(data) > SMALL_BODY else for_small
            await room.acquire()
            await nursery.start(self._obey, data, room)

    async def _obey(self, data: bytes | str, room: trio.Semaphore, task_status: trio.TaskStatus[None]) -> None:
        command: Any = None
        answer: Item | None = None
        try:
            shape: Any = Command
            command = decode(data, shape)
            if isinstance(command, SendCommand):
                # It waits for the disk, and Stop must not wait for it. The others keep their order.
                task_status.started()
            answer = await self._carry_out(command)
        except Exception as error:
            refusal = as_refusal(error)
            about = (getattr(command, name, None) for name in ("request_id", "conversation_id"))
            answer = RefusedItem(*about, refusal.status, refusal.body())  # type: ignore[call-arg, arg-type]
        if not isinstance(command, SendCommand):
            task_status.started()
        if answer is not None:
            self._answers.append((answer, sent := trio.Event()))
            self._wakeup.set()
            await sent.wait()
        room.release()

    async def _carry_out(self, command: Command) -> Item | None:
        context, user_id, narrowings = self._context, self._user_id, self._lookout.narrowings
        caller = await self._caller("chat" if isinstance(command, SendCommand | StopCommand) else "read")
        match command:
            case WatchCommand(conversation_id, last_event_id):
                draft = await conversations.draft_to_follow(context, user_id, conversation_id, last_event_id)
                self._unwatch(conversation_id)
                self._watch(conversation_id, draft, last_event_id)
                self._lookout.recheck_since(narrowings)
                context.embeddings.warm_up(user_id)
            case UnwatchCommand(conversation_id):
                self._unwatch(conversation_id)
            case StopCommand(conversation_id):
                await conversations.stop(context, user_id, conversation_id)
            case SendCommand(message, known_id, request_id):
                if known_id is None:
                    turn = await conversations.begin(context, caller.user, message)
                else:
                    turn = await conversations.send(context, user_id, known_id, message)
                self._watch(turn.conversation_id, turn.draft)
                self._lookout.recheck_since(narrowings)
                return AcceptedItem(request_id, turn.conversation_id, turn.id)
            case _:
                assert_never(command)
        return None

    async def _caller(self, access: Access) -> Caller:
        caller = await self._context.accounts.authenticate(self._token)
        caller.require(access)
        return caller

    def _watch(self, conversation_id: str, draft: Draft | None, last_event_id: str | None = None) -> None:
        if conversation_id not in self._watches:
            self._cursors[conversation_id] = {}
            watch = self._watches[conversation_id] = ExitStack()
            watch.enter_context(self._context.live.watching(conversation_id, partial(self._mark, conversation_id)))
        if draft is not None:
            self._mark(conversation_id, draft, last_event_id)
        if running := self._context.live.current(conversation_id):
            self._mark(conversation_id, running.draft)

    def _unwatch(self, conversation_id: str) -> None:
        if watch := self._watches.pop(conversation_id, None):
            watch.close()
            del self._cursors[conversation_id]

    def _mark(self, conversation_id: str, draft: Draft, last_event_id: str | None = None) -> None:
        cursors = self._cursors[conversation_id]
        if draft.id not in cursors:
            cursors[draft.id] = Cursor(draft, last_event_id)
        self._changed[conversation_id] = None
        self._wakeup.set()
