"""What the daemon knows of its CLIs between turns. It imports none of their code, so an idle daemon holds none."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

from msgspec import Struct

from actors.runtime import Address
from actors.runtime.supervision import SupervisorAddress

if TYPE_CHECKING:
    from actors.clis.bridge import ToolBridge
    from actors.clis.sign_in import DeviceSignIn
    from actors.clis.spares import Spare
    from actors.terminal.terminal import Terminal
    from eyas.clis.profile import Failed
    from eyas.conversations.outcome import TurnError

BRIDGE_PATH = "/internal/cli-mcp"

Status: TypeAlias = Literal["verified", "violation", "unverified", "auth-required", "cannot-start"]


class Standing(Struct, frozen=True):
    """How a CLI's last checks went."""

    status: Status = "unverified"
    failed: "tuple[Failed, ...]" = ()
    checked_at: str | None = None
    start_error: "TurnError | None" = None


@dataclass(slots=True)
class Clis:
    supervisor: SupervisorAddress = field(default_factory=lambda: Address("spares"))
    # The web server sets it.
    bridge_url: str = ""
    standings: dict[str, Standing] = field(default_factory=dict)
    # By a hash of the secret.
    bridges: "dict[bytes, ToolBridge]" = field(default_factory=dict)
    # By conversation, the oldest first.
    spares: "dict[str, Spare]" = field(default_factory=dict)
    # By provider, the last one.
    sign_ins: "dict[str, DeviceSignIn]" = field(default_factory=dict)
    # By conversation and user.
    terminals: "dict[tuple[str, str], Terminal]" = field(default_factory=dict)
    # The HOMEs of running processes.
    runs: set[Path] = field(default_factory=set)
    # By a binary's path and stamp. Asking can take seconds.
    versions: dict[tuple[str, tuple[int, int, int]], str | None] = field(default_factory=dict)

    def standing(self, provider_id: str) -> Standing:
        return self.standings.get(provider_id, Standing())

    def drop_spare(self, conversation_id: str) -> None:
        if spare := self.spares.get(conversation_id):
            spare.drop()

    def forget(self, provider_id: str) -> None:
        """After a change of its sign-in or settings: its checks count no longer, and its spares go."""
        self.standings.pop(provider_id, None)
        for spare in [spare for spare in self.spares.values() if spare.provider_id == provider_id]:
            spare.drop()
