"""The backend of a turn on an API or local model: builds the request, and writes the answer into the draft."""

import trio

from actors.context import Context
from actors.live import LiveTurn
from actors.model_call import call_model
from actors.runtime import Job
from eyas.conversations import attachments
from eyas.conversations.blocks import ToolCall, ToolResult
from eyas.conversations.history import repair
from eyas.conversations.outcome import Ending, Notice, TurnError
from eyas.conversations.prompt import system_prompt
from eyas.conversations.records import Conversation
from eyas.conversations.signals import Finished, StepStarted, Waiting
from eyas.errors import Refusal
from eyas.providers.events import Event
from eyas.providers.failures import ProviderError
from eyas.providers.models import ModelRef
from eyas.providers.request import ModelRequest
from eyas.routing.binding import resolve
from eyas.store import conversations


class Recorder:
    """Writes what a backend reports straight into the draft. Only what may end the turn goes by mail."""

    def __init__(self, turn: LiveTurn) -> None:
        self._turn, self._draft = turn, turn.draft

    @property
    def has_output(self) -> bool:
        return not self._draft.is_empty

    def emit(self, events: list[Event]) -> None:
        self._turn.heard_at = trio.current_time()
        if events:
            self._draft.add(events)
            self._turn.changed()

    def note(self, notice: Notice) -> None:
        self._draft.note(notice)
        self._turn.changed()

    def progress(self, notice: Notice) -> None:
        self._turn.heard_at = trio.current_time()
        self._draft.progress = notice
        self._turn.changed()

    def waiting(self, waiting: bool) -> None:
        self._turn.address.signal(Waiting(waiting))


class ModelLoop(Job):
    def __init__(self, context: Context, conversation: Conversation, turn: LiveTurn) -> None:
        self._context, self._conversation, self._turn = context, conversation, turn
        self._recorder = Recorder(turn)

    async def run(self) -> None:
        try:
            ending = await self._answer()
        except ProviderError as error:
            ending = Ending.failed(error.as_turn_error())
        except Refusal as refusal:
            ending = Ending.failed(TurnError("rejected", refusal.code, refusal.message))
        self._turn.address.signal(Finished(ending))

    async def _answer(self) -> Ending:
        draft = self._turn.draft
        binding = resolve(self._conversation, self._turn.request.model, self._context.providers.directory)
        draft.update(provider=binding.model.provider_id, model=binding.model.model_id, binding=binding.reason)
        draft.started = True
        if binding.notice:
            draft.note(binding.notice)
        self._turn.changed()
        request = await self._request(binding.model)
        self._turn.address.signal(StepStarted())
        stop_reason = await call_model(self._context, binding.model.provider_id, request, self._recorder)
        # No tools were offered. A call all the same is shown as refused, and the turn ends on the text.
        calls = [block for block in draft.closed_blocks if isinstance(block, ToolCall)]
        draft.add([ToolResult(call.id, call.name, "denied", "No such tool was offered.") for call in calls])
        return Ending.after(stop_reason)

    async def _request(self, model: ModelRef) -> ModelRequest:
        context, turn = self._context, self._turn
        prompt = await context.store.read(
            lambda db: repair(conversations.thread(db, turn.parent_id), model.provider_id)
        )
        if attachments.has_attachments(prompt):
            folder = context.home.attachments(turn.conversation_id)
            sees_images = context.providers.directory.facts(model).supports_images is not False
            for notice in await trio.to_thread.run_sync(
                lambda: attachments.load(folder, prompt, sees_images=sees_images)
            ):
                self._recorder.note(notice)
        return ModelRequest(model=model.model_id, system=system_prompt(model.provider_id), messages=prompt)
