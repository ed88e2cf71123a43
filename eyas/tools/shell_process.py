"""Runs a program for a tool, in or out of the sandbox, in bounded time and memory."""

import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import trio
from msgspec import Struct
from msgspec.structs import replace

from eyas.isolation import bubblewrap, sandbox
from eyas.isolation.policy import Policy
from eyas.privacy.clipping import CONTEXT_BYTES, broken_off, head_within, tail, tail_within
from eyas.tools.tool import MAX_OUTPUT_BYTES, ToolContext, ToolDenied, ToolError

MAX_PRINTED_BYTES = 64 * 2**20
# The rest is for the lines that a tool adds.
KEPT_BYTES = MAX_OUTPUT_BYTES - 4096

_STARTED = b"\0"
# The first byte shows that the sandbox stands. The daemon's umask is meant for its own data.
_ENTER = r'cd "$0" && umask 022 && printf "\000" && exec "$@"'


class Ends:
    """The beginning and the end of a stream."""

    def __init__(self, limit: int = KEPT_BYTES) -> None:
        self._half = limit // 2
        # More than is shown, to see what a cut would fall into.
        self._held = self._half + CONTEXT_BYTES
        self._head, self._tail = b"", b""
        self.size = 0

    def feed(self, data: bytes) -> None:
        self.size += len(data)
        room = self._held - len(self._head)
        self._head += data[:room]
        self._tail = (self._tail + data[room:])[-self._held :]

    def whole(self) -> bytes | None:
        return self._head + self._tail if self.size <= 2 * self._held else None

    def text(self, *, stopped: bool = False) -> str:
        # A byte that is no UTF-8 becomes three, so the cut is made after decoding.
        whole = self.whole()
        first, last = (_valid(self._head), _valid(self._tail)) if whole is None else (_valid(whole),) * 2
        fits = whole is not None and len(first.encode()) <= 2 * self._half
        last = broken_off(last) if stopped else last
        if fits:
            return last
        gap = f"\n[… the middle of {self.size:,} bytes is left out …]\n"
        return head_within(first, self._half) + gap + tail_within(last, self._half)


def _valid(data: bytes) -> str:
    return data.decode(errors="replace").replace("\0", "\ufffd")


class Finished(Struct, frozen=True):
    output: Ends
    # The exit status, or why it was stopped.
    ending: int | Literal["timeout", "flood"]


async def has_sandbox(context: ToolContext) -> bool:
    """Raises where the settings require one and there is none."""
    found = await sandbox.status()
    if found.status != "active" and context.config.security.cli_sandbox == "required":
        raise ToolDenied(
            "sandbox_required",
            f"This server's settings require a sandbox for commands, and it has none ({found.reason}). Tell the user.",
        )
    return found.status == "active"


async def run_program(
    context: ToolContext,
    command: Sequence[str],
    environment: Mapping[str, str],
    policy: Policy | None,
    *,
    timeout: float,
    keep: int = KEPT_BYTES,
) -> Finished:
    """With no policy, it runs unconfined. Its stdin is empty, and its stderr goes with its stdout."""
    command = ["/bin/sh", "-c", _ENTER, str(context.reach.folders[0]), *command]
    with _private_folders(policy) as (policy, variables):
        if policy:
            command = sandbox.wrap(policy, command)
        command = ["/bin/sh", "-c", 'exec "$@" </dev/null 2>&1', "sh", *command]
        output, preamble, started = Ends(keep), b"", False
        async with context.process(command, {**environment, **variables}) as process:
            assert process.stdout
            with trio.move_on_after(timeout):
                async for data in process.stdout:
                    if not started:
                        before, mark, data = data.partition(_STARTED)
                        preamble, started = (preamble + before)[-1000 - CONTEXT_BYTES :], bool(mark)
                    output.feed(bytes(data))
                    if output.size > MAX_PRINTED_BYTES:
                        return Finished(output, "flood")
                if not started:
                    what = "The sandbox could not be set up" if policy else "The folder could not be entered"
                    raise ToolError(f"{what}, so nothing was run: {tail(_valid(preamble), 1000).strip()}")
                return Finished(output, await process.wait())
    return Finished(output, "timeout")


@contextmanager
def _private_folders(policy: Policy | None) -> Iterator[tuple[Policy | None, dict[str, str]]]:
    if policy is None:
        yield None, {}
    elif sys.platform == "darwin":
        # Seatbelt mounts nothing, so they are real folders.
        with tempfile.TemporaryDirectory(prefix="eyas-", ignore_cleanup_errors=True) as made:
            scratch = Path(made).resolve()
            variables = {"HOME": tempfile.mkdtemp(dir=scratch), "TMPDIR": tempfile.mkdtemp(dir=scratch)}
            yield replace(policy, writable=(*policy.writable, str(scratch))), variables
    else:
        yield policy, {"HOME": bubblewrap.HOME, "TMPDIR": "/tmp"}
