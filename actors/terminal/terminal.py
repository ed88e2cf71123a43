"""One user's terminal in one conversation: a child of that conversation, and the owner of OpenCode's process tree."""

import secrets
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Literal, TypeAlias

import trio

from actors.clis.session import is_confined, prepared, site_of
from actors.context import Context
from actors.heartbeat import HEARTBEAT
from actors.hub import Outbox
from actors.jobs import StoppableJob
from actors.processes import SpawnFailed, owned_process
from actors.runtime import Exit, Wakeup
from actors.terminal.pty import Pty
from actors.terminal.screen import Screen
from eyas.clis.blueprint import WRITING, Blueprint
from eyas.clis.opencode import PROFILE
from eyas.clis.profile import IsolationError, Plan
from eyas.conversations.announcements import Resync
from eyas.errors import Refusal, too_large
from eyas.providers.failures import ProviderError
from eyas.terminal import opencode
from eyas.terminal.wire import RELAY_PATH

Reason: TypeAlias = Literal["exited", "closed", "logged_out", "abandoned", "stopped"]

MAX_TYPED_AHEAD = 2**20
# A flood that nobody watches must not take the daemon's CPU either.
BYTES_PER_SECOND = 4 * 2**20
ABANDONED_AFTER = 3600.0
# A program takes two changes of size in less time than this for none.
REDRAW_PAUSE = 0.3


class Terminal(StoppableJob):
    kind = "terminal"
    _pty: Pty

    def __init__(
        self,
        context: Context,
        key: tuple[str, str],
        folders: tuple[Path, ...],
        size: tuple[int, int],
        check_login: Callable[[], Awaitable[object]],
    ) -> None:
        """`key` is the conversation's id and the user's."""
        super().__init__()
        self._context, self._key, self._first_size, self._check_login = context, key, size, check_login
        self._plan = Plan(provider_id=PROFILE.id, folders=folders, native=WRITING)
        self._typed, self._has_typed, self._redraw = bytearray(), Wakeup(), Wakeup()
        self._used_at = trio.current_time()
        self.screen = Screen()
        self.relay_secret = secrets.token_urlsafe(32)
        self.is_sandboxed = False
        # It is set at its end too.
        self.started = trio.Event()
        self.problem: Refusal | None = None
        self.reason: Reason = "stopped"
        self.status: int | None = None

    def type(self, data: bytes) -> None:
        if len(self._typed) + len(data) > MAX_TYPED_AHEAD:
            raise too_large("input", MAX_TYPED_AHEAD)
        self._typed += data
        self._has_typed.set()

    def resize(self, columns: int, rows: int) -> None:
        self._pty.resize(columns, rows)

    def redraw(self) -> None:
        """For a viewer that has missed the beginning: a full-screen program sends only what changes."""
        self._redraw.set()

    def end(self, reason: Reason) -> None:
        if not self.life.cancel_called:
            self.reason = reason
            self.life.cancel()

    async def run(self) -> None:
        async with AsyncExitStack() as held:
            try:
                drawn = await self._prepare(held)
                self._pty = Pty(*self._first_size)
                held.callback(self._pty.close)
                command = opencode.command(drawn, self._pty.name)
                environment = {name: value for name, value in drawn.environment.items() if value}
                process = await held.enter_async_context(owned_process(self.cell, command, environment))
            except (ProviderError, SpawnFailed, OSError) as error:
                self.problem = _refusal(error)
                return
            self.started.set()
            await self._serve(process)

    async def close(self, exit: Exit) -> None:
        if self._context.clis.terminals.get(self._key) is self:
            del self._context.clis.terminals[self._key]
        if not self.started.is_set() and self.problem is None:
            self.problem = Refusal(409, "terminal_not_open", "The terminal was ended as it started.")
        self.started.set()
        self.ended.set()
        for viewer in self.screen.viewers:
            viewer.changed.set()

    async def _prepare(self, held: AsyncExitStack) -> Blueprint:
        context, plan = self._context, self._plan
        site = await site_of(context, PROFILE)
        if not (site.api_key and context.directory.entry(PROFILE.id).enabled):
            raise ProviderError("auth", "terminal_needs_key", "Enable OpenCode and give it a key, under Providers.")
        self.is_sandboxed = await is_confined(context, plan)
        if not self.is_sandboxed and (failed := await trio.to_thread.run_sync(PROFILE.unhidden, plan)):
            raise IsolationError(*failed)
        relay_url = context.clis.bridge_url.partition("/internal/")[0] + RELAY_PATH
        setup = await trio.to_thread.run_sync(opencode.setup, site, plan, relay_url, self.relay_secret)
        return await held.enter_async_context(prepared(context, site, plan, setup, confined=self.is_sandboxed))

    async def _serve(self, process: trio.Process) -> None:
        async with trio.open_nursery() as nursery:
            for task in (self._pass_input, self._redraw_on_demand, self._keep_watch):
                nursery.start_soon(task)
            async with trio.open_nursery() as output:
                output.start_soon(self._pass_output)
                self.status = await process.wait()
                self._pty.let_go()
            self.end("exited")

    async def _pass_output(self) -> None:
        while data := await self._pty.read():
            self.screen.show(data)
            self._used_at = trio.current_time()
            await trio.sleep(len(data) / BYTES_PER_SECOND)
            await self.screen.wait_for_room()

    async def _pass_input(self) -> None:
        while True:
            await self._has_typed.wait()
            data = bytes(self._typed)
            await self._pty.write(data)
            del self._typed[: len(data)]

    async def _redraw_on_demand(self) -> None:
        while True:
            await self._redraw.wait()
            columns, rows = self._pty.size
            self._pty.resize(columns - 1, rows)
            await trio.sleep(REDRAW_PAUSE)
            if self._pty.size == (columns - 1, rows):
                self._pty.resize(columns, rows)

    async def _keep_watch(self) -> None:
        """A log-out or a change of role comes as a Resync. A login that expires is noticed at the next round."""
        heard = Wakeup()
        outbox = Outbox(self._key[1], heard.set)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._context.hub.stay_subscribed, outbox)
            while True:
                with trio.move_on_after(HEARTBEAT):
                    while Resync() not in outbox.take():
                        await heard.wait()
                try:
                    await self._check_login()
                except Refusal as refusal:
                    if refusal.status < 500:
                        self.end("stopped" if refusal.status == 404 else "logged_out")
                if self.screen.viewers:
                    self._used_at = trio.current_time()
                elif trio.current_time() > self._used_at + ABANDONED_AFTER:
                    self.end("abandoned")


def _refusal(error: ProviderError | SpawnFailed | OSError) -> Refusal:
    if not isinstance(error, ProviderError):
        error = ProviderError("other", "cli_not_started", f"OpenCode could not be started: {error}")
    return Refusal(409, error.code, error.detail, detail=error.detail, kind=error.kind, provider=PROFILE.id)
