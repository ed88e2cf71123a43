"""Why an actor ended, and the ways in which reaching one can fail."""

from typing import Literal, TypeAlias

from msgspec import Struct

Reason: TypeAlias = Literal["normal", "shutdown", "ignore", "restarted", "killed", "crashed", "start_timeout", "noproc"]


class Exit(Struct, frozen=True):
    reason: Reason
    error: BaseException | None = None

    @property
    def clean(self) -> bool:
        return self.reason in ("normal", "shutdown", "ignore")


NORMAL = Exit("normal")
SHUTDOWN = Exit("shutdown")
# Asked to stop, but so that its supervisor starts it again.
RESTARTED = Exit("restarted")
KILLED = Exit("killed")
CRASHED = Exit("crashed")
NOPROC = Exit("noproc")


class Ignore(Exception):
    """Raised by `init` to say that there is nothing to run. It is no failure."""


class ActorError(Exception):
    """An actor could not be reached, or did not answer."""


class ActorDown(ActorError):
    def __init__(self, name: str, exit: Exit, *, unread: bool) -> None:
        super().__init__(f"{name} is down ({exit.reason})")
        self.exit = exit
        # The actor never took the request, so sending it again cannot repeat its effect.
        self.unread = unread


class CallTimeout(ActorError):
    """No answer in time. The request is not withdrawn, and its late reply is dropped."""


class CallCycle(ActorError):
    """The callee is the caller, or waits for it."""


class MailboxFull(ActorError):
    pass


class StartFailed(ActorError):
    def __init__(self, name: str, exit: Exit) -> None:
        super().__init__(f"{name} did not start ({exit.reason})")
        self.exit = exit
        self.__cause__ = exit.error
