"""A raw model call: the same turn as any other, under `jobs`, with nothing stored but its cost."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from actors.backend import Backend, ending_for
from actors.context import Context
from actors.jobs import start_job
from actors.live import LiveTurn
from actors.model_call import call_model
from actors.runtime import Exit
from eyas.conversations import attachments
from eyas.conversations.outcome import Ending
from eyas.conversations.records import Message
from eyas.conversations.signals import Stop
from eyas.providers.call import list_models
from eyas.providers.failures import ProviderError
from eyas.providers.models import ModelRef
from eyas.providers.raw import RawRequest
from eyas.record import new_id
from eyas.routing import effort
from eyas.routing.calls import Call, Origin


class RawBackend(Backend):
    def __init__(self, context: Context, turn: LiveTurn, call: Call) -> None:
        super().__init__(context, turn)
        self._call = call

    async def answer(self) -> Ending:
        self.turn.draft.started = True
        if self.context.directory.facts(self._call.model).supports_images is False:
            for notice in attachments.omit_images(self._call.request.messages):
                self.recorder.note(notice)
        return Ending.after(await call_model(self.context, self._call, self.recorder))


async def raw_call(context: Context, user_id: str, request: RawRequest) -> Call:
    model = request.target(context.directory)
    if not request.model and request.provider:
        model = await _loaded_model(context, model.provider_id) or model
    wish = effort.first_wish((effort.stored(request.effort), "request"))
    return Call(Origin("raw", user_id), model.provider_id, request.as_model_request(model), wish)


async def _loaded_model(context: Context, provider_id: str) -> ModelRef | None:
    """Asking LM Studio for any other would make it load that one."""
    if (entry := context.directory.entry(provider_id)).provider.quirks.is_lm_studio:
        with suppress(ProviderError):
            for model_id, facts in (await list_models(context.http, entry.endpoint)).items():
                # Only a model that is loaded is listed with a window.
                if facts.context_window and context.directory.usable(ref := ModelRef(provider_id, model_id)):
                    return ref
    return None


async def start(context: Context, call: Call) -> LiveTurn:
    """Its watchers know it by its own id, in place of a conversation's."""
    turn_id = new_id()
    reply = Message(
        id=turn_id, conversation_id=turn_id, parent_id=None, seq=0, role="assistant", state="running", created_at=""
    )
    turn = context.live.unstored(reply)

    def on_exit(exit: Exit) -> None:
        turn.draft.end(ending_for(exit))
        turn.settle()

    await start_job(context.jobs, context.turn_spec(context, turn, lambda: RawBackend(context, turn, call)))
    turn.address.monitor(on_exit)
    return turn


@contextmanager
def stopped_on_error(turn: LiveTurn) -> Iterator[None]:
    """Nobody can come back to a raw call, so one whose client has gone would only cost money."""
    try:
        yield
    except BaseException:
        turn.address.signal(Stop())
        raise
