"""The state of each server, beside its actor, so that turns and routes read it without waiting."""

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import trio

from actors.runtime import Address, Reply
from actors.runtime.supervision import SupervisorAddress
from actors.shared import Shared
from eyas.mcp.servers import Server, Servers
from eyas.tools.tool import Tool

if TYPE_CHECKING:
    from mcp.client.oauth import Challenge

    from actors.mcp.connection import Connection
    from eyas.mcp.forms import McpAnswer, McpQuestion
    from eyas.mcp.inventory import Inventory, McpFailure
    from eyas.mcp.memory_stores import Blocked

McpStatus: TypeAlias = Literal["connecting", "connected", "error", "needs_sign_in", "blocked", "disabled"]


class Link:
    """It lasts as long as the server's settings do."""

    def __init__(self, server: Server, on_change: Callable[[], None]) -> None:
        self.server, self._on_change = server, on_change
        self.status: McpStatus = "connecting" if server.enabled else "disabled"
        self.failure: McpFailure | None = None
        self.blocked: Blocked | None = None
        self.connection: Connection | None = None
        # It stays through the first attempt to connect again, so that a short break costs a turn no tools.
        self.inventory: Inventory | None = None
        # How the server last asked for a sign-in.
        self.challenge: Challenge | None = None
        # The latest of its sign-in, for `hide`.
        self.tokens: deque[str] = deque(maxlen=16)
        self._changed, self._poked, self._next_round = trio.Event(), trio.Event(), trio.Event()

    def set(self, status: McpStatus, failure: "McpFailure | None" = None) -> None:
        self.status, self.failure = status, failure
        self._changed.set()
        self._changed = trio.Event()
        self._on_change()

    def hide(self, said: str, *, failed: bool = True) -> str:
        from eyas.mcp.secrets import without_secrets

        return without_secrets(self.server, said, failed=failed, tokens=self.tokens)

    async def until(self, holds: Callable[[], bool]) -> None:
        while not holds():
            await self._changed.wait()

    async def settled(self) -> None:
        await self.until(lambda: self.status != "connecting")

    def poke(self) -> None:
        """Have the actor connect, or list again, now."""
        self._poked.set()

    async def poked(self) -> None:
        await self._poked.wait()

    def begin_round(self) -> trio.Event:
        """For the actor, which sets the event when this attempt has an outcome."""
        this, self._next_round, self._poked = self._next_round, trio.Event(), trio.Event()
        return this

    async def recheck(self) -> None:
        """Waits for an attempt that begins after now."""
        self.poke()
        await self._next_round.wait()


class McpTable:
    def __init__(self) -> None:
        self.servers: Shared[Servers] = Shared("mcp")
        self.supervisor: SupervisorAddress = Address("mcp")
        self.links: dict[str, Link] = {}
        # Held from a change of settings until the actors match them.
        self.changing = trio.Lock()
        # Made on demand, and dropped at each change.
        self.tools: dict[str, Tool[Any]] | None = None
        # By conversation and id.
        self.questions: dict[tuple[str, str], tuple[McpQuestion, Reply[McpAnswer]]] = {}
        # By OAuth state: where the sign-in's job awaits the address that the browser came back to.
        self.sign_ins: dict[str, SignIn] = {}


class SignIn:
    def __init__(self, user_id: str) -> None:
        self.user_id = user_id
        self.came_back: Reply[str] = Reply()
        # The server's id.
        self.done: Reply[str] = Reply()
