"""A pseudo-terminal, from the daemon's side."""

import os
import termios
from contextlib import suppress

import trio


class Pty:
    def __init__(self, columns: int, rows: int) -> None:
        # Both ends are held until the program has ended, so that reading waits for it to open its own.
        master, far_end = os.openpty()
        self._far_end = os.fdopen(far_end, "rb", buffering=0)
        self._stream = trio.lowlevel.FdStream(master)
        self.name = os.ttyname(far_end)
        self.resize(columns, rows)

    def resize(self, columns: int, rows: int) -> None:
        self.size = columns, rows
        if self._stream.fileno() != -1:
            termios.tcsetwinsize(self._stream.fileno(), (rows, columns))

    async def read(self) -> bytes:
        """Nothing once the far end is closed everywhere."""
        with suppress(trio.BrokenResourceError):
            return bytes(await self._stream.receive_some())
        return b""

    async def write(self, data: bytes) -> None:
        with suppress(trio.BrokenResourceError):
            await self._stream.send_all(data)

    def let_go(self) -> None:
        self._far_end.close()

    def close(self) -> None:
        self._far_end.close()
        self._stream.close()
