"""Lines of JSON to and from a CLI's process."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec
import trio

from eyas.json_text import without_half_pairs
from eyas.providers.failures import ProviderError
from eyas.providers.wire.framing import MAX_PAYLOAD_BYTES, Lines, PayloadTooLarge

# How long the exit status may trail the end of the output.
EXIT_TIMEOUT = 1.0


class LinePipe:
    def __init__(self, name: str, process: trio.Process, last_words: Callable[[], str]) -> None:
        assert process.stdin and process.stdout
        self._name, self._process, self._last_words = name, process, last_words
        self._stdin, self._stdout = process.stdin, process.stdout
        self._sending = trio.StrictFIFOLock()
        self._lines = Lines()
        self._unread: deque[bytes] = deque()
        self._at_line_start = True
        self._failure: ProviderError | None = None
        self.on_output: Callable[[], None] = lambda: None

    async def send(self, message: dict[str, Any]) -> None:
        async with self._sending:
            with suppress(trio.BrokenResourceError, trio.ClosedResourceError):
                await self._stdin.send_all(msgspec.json.encode(message) + b"\n")

    async def receive(self) -> dict[str, Any]:
        while not self._unread:
            if self._failure:
                raise self._failure
            await self._read()
        try:
            return msgspec.json.decode(without_half_pairs(self._unread.popleft()), type=dict[str, Any])
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise self._garbled("a line that is no JSON object") from None

    async def _read(self) -> None:
        if not (data := bytes(await self._stdout.receive_some())):
            with trio.move_on_after(EXIT_TIMEOUT):
                await self._process.wait()
            detail = f"{self._name} ended with status {self._process.returncode}. {self._last_words()}"
            raise ProviderError("incomplete", "cli_exited", detail.strip())
        self.on_output()
        try:
            self._unread += self._lines.feed(data)
        except PayloadTooLarge:
            raise self._garbled(f"a line of over {MAX_PAYLOAD_BYTES >> 20} MiB") from None
        # Garbage need not end its line, and the turn should not wait for that.
        _, newline, begun = data.rpartition(b"\n")
        if newline or self._at_line_start:
            self._at_line_start = not begun.strip()
            if begun.lstrip()[:1] not in (b"", b"{"):
                self._failure = self._garbled("a line that is no JSON object")

    def _garbled(self, what: str) -> ProviderError:
        return ProviderError("other", "cli_protocol", f"{self._name} printed {what}.")
