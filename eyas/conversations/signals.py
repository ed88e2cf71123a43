"""What a turn's supervisor is told, by its backend, by the user and by the clock."""

from typing import TypeAlias

from msgspec import Struct

from eyas.conversations.outcome import Ending


class Heard(Struct, frozen=True):
    """The backend was alive at that time."""

    at: float


class Waiting(Struct, frozen=True):
    """The turn stands in line for a provider, or has stopped doing so. That silence is nobody's fault."""

    waiting: bool


class Delegating(Struct, frozen=True):
    """One more child run is waited for, or one fewer. Each has timeouts of its own."""

    change: int


class StepStarted(Struct, frozen=True):
    """One more round trip to the model."""


class ToolStarted(Struct, frozen=True):
    call_id: str


class ToolEnded(Struct, frozen=True):
    call_id: str


class Violation(Struct, frozen=True):
    """The backend broke its isolation."""

    checks: tuple[str, ...]


class Stop(Struct, frozen=True):
    pass


class Tick(Struct, frozen=True):
    pass


class Finished(Struct, frozen=True):
    ending: Ending


Signal: TypeAlias = (
    Heard | Waiting | Delegating | StepStarted | ToolStarted | ToolEnded | Violation | Stop | Tick | Finished
)
