"""Hypercorn's connection, with fewer trips through the scheduler: they were most of a streamed frame's cost."""

import math
import os
from typing import Any

import trio
from hypercorn.events import Event, RawData
from hypercorn.trio.tcp_server import TCPServer


class _IdleDeadline:
    """Takes the place of the task that Hypercorn starts and stops around every request."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.scope = trio.CancelScope()

    async def restart(self, *_: object) -> None:
        self.scope.deadline = trio.current_time() + self.seconds

    async def stop(self) -> None:
        self.scope.deadline = math.inf


class Connection(TCPServer):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._socket = arguments[-1].socket
        self.idle_task = self._idle = _IdleDeadline(self.config.keep_alive_timeout)  # type: ignore[assignment]
        self.scope = trio.CancelScope(shield=True)

    def close_when_idle(self) -> None:
        self._idle.seconds = 0
        if self._idle.scope.deadline != math.inf:
            self._idle.scope.cancel()

    def cut(self) -> None:
        """Hypercorn shields its writes, so only closing the socket frees one that a client does not read."""
        self._socket.close()
        self.scope.cancel()

    async def protocol_send(self, event: Event) -> None:
        if type(event) is RawData and not self.send_lock.locked():
            try:
                event = RawData(event.data[os.write(self._socket.fileno(), event.data) :])
            except OSError:
                pass  # Full or broken: the slow way deals with both.
            else:
                if not event.data:
                    return
        await super().protocol_send(event)

    async def _read_data(self) -> None:
        with self._idle.scope:
            await super()._read_data()
        if self._idle.scope.cancelled_caught:
            await self._initiate_server_close()
