"""The turn that a tool is called in, for a tool that needs actors."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from actors.context import Context
from actors.live import LiveTurn
from eyas.conversations.blocks import Text
from eyas.conversations.records import Conversation, Message, last_question
from eyas.errors import Refusal
from eyas.folders.reach import Reach
from eyas.providers.models import ModelRef
from eyas.racing.roster import TREES
from eyas.security.access import User
from eyas.tools.tool import ToolContext, ToolDenied, ToolError


@dataclass(frozen=True, slots=True)
class Scene:
    context: Context
    turn: LiveTurn
    conversation: Conversation
    user: User
    thread: list[Message]
    reach: Reach
    call_id: str | None = None

    @property
    def model(self) -> ModelRef:
        return self.turn.draft.meta.answered_by

    @property
    def question(self) -> Message:
        question = last_question(self.thread)
        assert question is not None, "a turn answers one"
        return question

    def requests(self) -> list[str]:
        """What the sender typed, here and above. An attachment may be anybody's words, and a task is a model's."""
        task_id = self.conversation.lineage.task_id if self.conversation.lineage else None
        questions = [message for message in self.thread if message.role == "user" and message.id != task_id]
        questions = [message for message in questions if message.author_id in (None, self.conversation.user_id)]
        typed = [block.text for message in questions for block in message.blocks if isinstance(block, Text)]
        typed = [*(run.asked if (run := self.turn.request.run) else ()), *typed]
        return [*(self.turn.above.requests() if self.turn.above else ()), *typed]

    def is_in_race_copies(self) -> bool:
        """It works for a running race, as a racer or below one, and reaches nothing but that racer's copies."""
        if (above := self.turn.above) is None:
            return False
        if above.turn.request.roster is None:
            return above.is_in_race_copies() and all(above.reach.root_of(str(one)) for one in self.reach.folders)
        trees = self.context.places.workspace(self.conversation.id) / TREES
        return all(folder.is_relative_to(trees) for folder in self.reach.folders)


def scene_of(context: ToolContext) -> Scene:
    assert isinstance(context.scene, Scene), "such a tool is offered only in a turn"
    return context.scene


class DeniedElsewhere(Refusal):
    """Carries a denial back from another conversation's actor, which anything but a Refusal would crash."""

    def __init__(self, denial: ToolDenied) -> None:
        super().__init__(409, denial.code, str(denial))


@contextmanager
def as_tool_errors() -> Iterator[None]:
    try:
        yield
    except DeniedElsewhere as denied:
        raise ToolDenied(denied.code, denied.message) from None
    except Refusal as refusal:
        raise ToolError(refusal.message) from None
