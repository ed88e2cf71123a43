"""What a turn's supervisor runs. It writes into the draft, and says how it ended."""

from abc import ABC, abstractmethod

from actors.context import Context
from actors.listeners import Recorder
from actors.live import LiveTurn
from actors.runtime import Exit, Job
from eyas.conversations.outcome import Ending, TurnError
from eyas.conversations.signals import Finished
from eyas.errors import Refusal
from eyas.providers.failures import ProviderError


class Backend(Job, ABC):
    def __init__(self, context: Context, turn: LiveTurn) -> None:
        self.context, self.turn, self.recorder = context, turn, Recorder(turn)

    @abstractmethod
    async def answer(self) -> Ending: ...

    async def run(self) -> None:
        try:
            ending = await self.answer()
        except ProviderError as error:
            ending = Ending.failed(error.as_turn_error())
        except Refusal as refusal:
            ending = Ending.failed(TurnError("rejected", refusal.code, refusal.message))
        self.turn.report(Finished(ending))


def ending_for(exit: Exit) -> Ending:
    """For a turn, or its backend, that went without saying how it ended."""
    if exit.reason == "crashed":
        return Ending.failed(TurnError("other", "internal_error", f"{type(exit.error).__name__}; see the log."))
    return Ending("interrupted")
