"""The backend of a conversation's turn on an API or local model: routes it, sizes its prompt and asks."""

from msgspec.structs import replace

from actors import background
from actors.backend import Backend
from actors.context import Context
from actors.live import LiveTurn
from actors.model_call import AnswerBroken, call_model, call_with_failover
from actors.prompting import Prompter
from eyas.conversations import compaction
from eyas.conversations.blocks import ToolCall, ToolResult
from eyas.conversations.history import alternating
from eyas.conversations.outcome import StopReason
from eyas.conversations.prompt import system_prompt
from eyas.conversations.records import Conversation
from eyas.conversations.signals import StepStarted
from eyas.conversations.views import message_view
from eyas.providers.failures import ProviderError
from eyas.providers.models import ModelRef
from eyas.providers.request import ModelRequest
from eyas.routing import binding as bindings
from eyas.routing import budget, triage
from eyas.routing.binding import Binding
from eyas.routing.calls import Call, Origin
from eyas.routing.effort import Wish
from eyas.routing.tiers import AUTO_TIERS, TierName
from eyas.store import conversations

TRIAGE_TIMEOUT = 8.0
# Sizes are estimates. When the provider knows better, the prompt is shrunk by this much, this often.
SHRINK_TO = 0.5
MAX_SHRINKS = 2


class ModelLoop(Backend):
    def __init__(self, context: Context, conversation: Conversation, turn: LiveTurn) -> None:
        super().__init__(context, turn)
        self._conversation = conversation

    async def answer(self) -> StopReason:
        context, draft = self.context, self.turn.draft
        binding = bindings.resolve(self._conversation, self.turn.request.model, context.directory)
        if binding.reason == "auto":
            binding = await self._route()
        draft.update(
            provider=binding.model.provider_id, model=binding.model.model_id, binding=binding.reason, tier=binding.tier
        )
        draft.started = True
        if binding.notice:
            draft.note(binding.notice)
        self.turn.changed()

        models, wish = [binding.model], bindings.effort_wish(self._conversation, binding, context.directory)
        stand_in = bindings.stand_in(self._conversation, binding, context.directory)
        if stand_in and (context.is_local(stand_in) or not context.is_local(binding.model)):
            models.append(stand_in)
        self.turn.report(StepStarted())
        stop_reason = await call_with_failover(models, self.recorder, lambda model: self._ask(model, wish))
        # No tools were offered. A call all the same is shown as refused, and the turn ends on the text.
        calls = [block for block in draft.closed_blocks if isinstance(block, ToolCall)]
        draft.add([ToolResult(call.id, call.name, "denied", "No such tool was offered.") for call in calls])
        return stop_reason

    async def _route(self) -> Binding:
        context = self.context
        standing = budget.tightest(context.ledger.standings(context.directory.routing.budget))
        if standing.level in ("downgrade", "stop") and context.directory.tier_models("quick"):
            return replace(
                bindings.through_tier("quick", context.directory), notice=standing.notice("budget_downgrade")
            )
        return bindings.through_tier(await self._triage(), context.directory)

    async def _triage(self) -> TierName:
        context = self.context
        recent = await context.store.read(lambda db: conversations.thread(db, self.turn.parent_id, limit=8))
        text = next((message_view(message).content for message in reversed(recent) if message.role == "user"), "")
        all_local = all(context.is_local(model) for tier in AUTO_TIERS for model in context.directory.tier_models(tier))
        origin = Origin("triage", self._conversation.user_id, self._conversation.id)
        errand = background.Errand(
            origin, triage.INSTRUCTIONS, triage.question(text), triage.MAX_TOKENS, TRIAGE_TIMEOUT
        )
        answer = await background.ask(
            context, errand, "triage", background.models_of(context, "triage", stay_local=all_local)
        )
        return triage.verdict(answer or "") or triage.by_look(text, follows_up=len(recent) > 1)

    async def _ask(self, model: ModelRef, wish: Wish | None) -> StopReason:
        prompter = Prompter(self.context, self._conversation, model, self.recorder)
        await prompter.load(self.turn.parent_id)
        system, window = system_prompt(model.provider_id), prompter.facts.context_window
        room = compaction.room_in(prompter.facts) - round(compaction.text_tokens(system))
        origin = Origin("chat", self._conversation.user_id, self._conversation.id)
        refused: ProviderError | None = None
        last_size = 0
        for _ in range(1 + MAX_SHRINKS):
            digest = await prompter.fit(room)
            sent = compaction.compacted(prompter.messages, digest)
            size = compaction.tokens(sent)
            if refused and size >= last_size:
                break
            if window and size > window * compaction.OVERESTIMATE:
                detail = f"The message takes about {size:,} tokens, and the model's window holds {window:,}."
                raise ProviderError("rejected", "context_overflow", detail)
            unsent = compaction.split(prompter.messages, digest.from_seq)[0] if digest else []
            if digest:
                self.recorder.note(
                    {"code": "context_compacted", "messages": len(unsent), "summarised": digest.summarised}
                )
            request = ModelRequest(model=model.model_id, system=system, messages=alternating(sent))
            try:
                return await call_model(
                    self.context, Call(origin, model.provider_id, request, wish, tuple(unsent)), self.recorder
                )
            except ProviderError as error:
                if error.code != "context_overflow" or isinstance(error, AnswerBroken):
                    raise
                refused, last_size, room = error, size, int(size * SHRINK_TO)
        assert refused is not None
        raise refused
