"""What comes before a turn's work and may end it on a card: a skill that matches, and then a plan."""

import logging
from collections.abc import Collection

import trio

from actors.context import Context
from actors.listeners import Recorder
from actors.live import LiveTurn
from actors.model_call import call_model
from actors.prompting import Material, Prompter, sections_for
from eyas.conversations import compaction, plans
from eyas.conversations.blocks import Text
from eyas.conversations.cards import Card, PlanCard, SkillCard
from eyas.conversations.outcome import Cost, Usage
from eyas.providers.events import Event
from eyas.providers.failures import ProviderError
from eyas.providers.models import ModelRef
from eyas.providers.request import ModelRequest, PromptMessage
from eyas.routing.calls import Call, Origin
from eyas.routing.effort import Wish

log = logging.getLogger(__name__)


async def card_before_work(
    context: Context, turn: LiveTurn, material: Material, model: ModelRef, wish: Wish | None, tools: Collection[str]
) -> Card | None:
    if card := await _skill_card(context, turn, material):
        return card
    if plans.is_wanted(turn.request, material.thread):
        return await _plan_card(context, turn, material, model, wish, tools)
    return None


async def _skill_card(context: Context, turn: LiveTurn, material: Material) -> SkillCard | None:
    """Only for a fresh message with a person behind it, and no other message waiting."""
    request, conversation = turn.request, material.conversation
    is_fresh = material.thread[-1].role == "user" and conversation.head_id == turn.id
    is_watched = request.attended and request.propose_skills and not conversation.lineage
    if not (is_fresh and is_watched and context.home.skills.is_dir()):
        return None
    from eyas.skills import choices, library, matching

    def best() -> SkillCard | None:
        skills = library.scan(context.home.skills).switched_on
        return matching.best(turn.question or "", skills, choices.settled(conversation, material.thread))

    return await trio.to_thread.run_sync(best)


class _PlanRecorder(Recorder):
    """The turn pays for the call, and shows none of its text."""

    def __init__(self, turn: LiveTurn) -> None:
        super().__init__(turn)
        self.pieces = []

    def emit(self, events: list[Event]) -> None:
        self.pieces += [event.text for event in events if type(event) is Text]
        super().emit([event for event in events if type(event) in (Usage, Cost)])


async def _plan_card(
    context: Context, turn: LiveTurn, material: Material, model: ModelRef, wish: Wish | None, tools: Collection[str]
) -> PlanCard | None:
    """None, with a notice, where the call fails or its answer is no plan. No other model steps in."""
    conversation, recorder = material.conversation, _PlanRecorder(turn)
    recorder.progress({"code": "planning"})
    sections = sections_for(context, conversation, material.briefing, model, (), ())
    request = ModelRequest(
        model=model.model_id,
        system=plans.instructions(tools, [section.text for section in sections if not section.generated]),
        messages=[await _as_one_message(Prompter(context, material, model, recorder), material)],
    )
    origin = Origin("plan", material.user.id, conversation.id)
    try:
        await call_model(context, Call(origin, model.provider_id, request, wish), recorder)
    except ProviderError as error:
        if error.kind == "isolation":
            raise
        log.info("plan_call_failed", extra={"turn": turn.id, "code": error.code})
        recorder.note({"code": "plan_failed", "kind": error.kind})
        return None
    if (card := await trio.to_thread.run_sync(plans.read, "".join(recorder.pieces))) is None:
        recorder.note({"code": "plan_unreadable"})
    return card


async def _as_one_message(prompter: Prompter, material: Material) -> PromptMessage:
    """The history is quoted, so that the model plans instead of carrying on with it."""
    assert material.question is not None
    await prompter.load_attachments()
    earlier, (question, *_) = compaction.split(prompter.messages, material.question.seq)
    room = min(plans.HISTORY_TOKENS, compaction.room_in(prompter.facts) // 3)
    quoted = await trio.to_thread.run_sync(compaction.excerpts, earlier, room)
    history = [Text(f"<earlier>\n{quoted}\n</earlier>")] if quoted else []
    return PromptMessage("user", [*history, *question.blocks])
