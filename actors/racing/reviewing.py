"""One racer's review of the others: a call of its own, with no tools and no history."""

import logging
from collections.abc import Mapping

import trio
from msgspec.structs import replace

from actors import placeholders
from actors.listeners import Listener
from actors.model_call import call_model
from actors.scene import Scene
from eyas.conversations import compaction
from eyas.conversations.blocks import Text
from eyas.conversations.outcome import Cost, Usage
from eyas.providers.events import Event
from eyas.providers.failures import ProviderError
from eyas.providers.request import ModelRequest, PromptMessage
from eyas.racing import review
from eyas.racing.records import Racer, RaceReview
from eyas.routing.binding import Binding, effort_wish
from eyas.routing.calls import Call, Origin

TIMEOUT = 600.0

log = logging.getLogger(__name__)


class Reviewer(Listener):
    usage: Usage | None = None
    cost: Cost | None = None

    def emit(self, events: list[Event]) -> None:
        super().emit(events)
        for event in events:
            if isinstance(event, Usage):
                self.usage = event
            elif isinstance(event, Cost):
                self.cost = event

    async def review(self, scene: Scene, racer: Racer, works: Mapping[str, tuple[str, str]]) -> RaceReview:
        context, conversation, model = scene.context, scene.conversation, racer.model
        with trio.move_on_after(TIMEOUT):
            try:
                # In bytes, and code takes about two to a token.
                room = 2 * compaction.room_in(context.directory.facts(model))
                question = Text(review.question(scene.turn.question or "", works, racer.id, room))
                messages = [PromptMessage("user", [question])]
                request = ModelRequest(model=model.model_id, system=review.INSTRUCTIONS, messages=messages)
                wish = effort_wish(conversation, Binding(model, "pinned"), context.directory)
                origin = Origin("review", scene.user.id, conversation.id)
                await call_model(context, Call(origin, model.provider_id, request, wish), self)
            except ProviderError as error:
                log.info("review_failed", extra={"turn": scene.turn.id, "code": error.code})
            else:
                read = await trio.to_thread.run_sync(review.read, "".join(self.pieces), list(works), racer.id)
                restore = (await placeholders.stored(context, conversation.id)).restore
                insights, risks = tuple(map(restore, read.insights)), tuple(map(restore, read.risks))
                return replace(read, comment=restore(read.comment), insights=insights, risks=risks)
        return RaceReview(flaw="call_failed")
