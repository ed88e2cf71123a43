"""One round with the prompt coach, as a supervised job. The page holds the exchange, and nothing of it is stored."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

import trio
from msgspec import Meta

from actors import background, conversations
from actors.attachments import extract_text
from actors.context import Context
from actors.jobs import run_job
from actors.listeners import Listener
from actors.model_call import call_model, call_with_failover
from actors.runtime.cell import current_cell
from eyas.coach import advice
from eyas.coach.advice import Family, Suggestion
from eyas.coach.quality import Subject
from eyas.conversations import attachments
from eyas.conversations.attachments import file_name
from eyas.conversations.blocks import Block, File, Text
from eyas.conversations.history import alternating
from eyas.conversations.outcome import Notice, StopReason
from eyas.errors import Refusal, invalid
from eyas.privacy.outbound import Masking
from eyas.providers.failures import ProviderError
from eyas.providers.models import ModelRef
from eyas.providers.raw import refusal_for
from eyas.providers.request import ModelRequest, PromptMessage
from eyas.record import Record
from eyas.routing.binding import require_default, resolve
from eyas.routing.calls import Call, Origin
from eyas.routing.effort import Wish

TIMEOUT = 300.0

PromptText = Annotated[str, Meta(max_length=100_000)]


class CoachTarget(Record, frozen=True, kw_only=True):
    """Who will read the prompt: this model, else that conversation's, else the default one."""

    model: ModelRef | None = None
    conversation_id: str | None = None


class CoachLine(Record, frozen=True):
    role: Literal["user", "assistant"]
    content: PromptText


class CoachFile(Record, frozen=True):
    name: str
    # Base64.
    data: bytes


class CoachRound(CoachTarget, frozen=True, kw_only=True):
    subject: Subject = "general"
    messages: Annotated[list[CoachLine], Meta(min_length=1, max_length=200)]
    # In place of the target's own.
    family: Family | None = None
    alternatives: bool = False
    files: Annotated[tuple[CoachFile, ...], Meta(max_length=20)] = ()


class CoachAnswer(Record, frozen=True):
    # The whole answer, to send back as the assistant's message in the next round.
    content: str
    remarks: str
    suggestions: list[Suggestion]
    model: ModelRef
    notices: list[Notice]


class _Noting(Listener):
    def __init__(self) -> None:
        super().__init__()
        self.notices: list[Notice] = []

    def note(self, notice: Notice) -> None:
        if notice not in self.notices:
            self.notices.append(notice)


async def target_of(context: Context, user_id: str, wanted: CoachTarget) -> ModelRef:
    if wanted.model is not None:
        context.directory.require(wanted.model)
        return wanted.model
    if wanted.conversation_id is None:
        return require_default(context.directory)
    return resolve(await conversations.seen_by(context, user_id, wanted.conversation_id), None, context.directory).model


def coaches_for(context: Context, target: ModelRef) -> list[ModelRef]:
    """The tier's models that may see the draft, or else the model that it is meant for anyway."""
    return background.models_of(context, "prompt_enhancer", stay_local=context.is_local(target)) or [target]


async def advise(context: Context, user_id: str, wanted: CoachRound) -> CoachAnswer:
    if any(line.role != "user" or not line.content.strip() for line in (wanted.messages[0], wanted.messages[-1])):
        raise invalid("messages", "Begin and end with a user's message that has text.")
    target = await target_of(context, user_id, wanted)

    async def work() -> CoachAnswer:
        with TemporaryDirectory(prefix="eyas-coach-") as folder, trio.move_on_after(TIMEOUT):
            try:
                return await _Round(context, user_id, wanted, target, Path(folder)).answer()
            except ProviderError as error:
                raise refusal_for(error.kind, error.code, error.detail) from None
        raise _no_answer()

    return await run_job(context.jobs, "coach", work)


def _no_answer() -> Refusal:
    return Refusal(502, "coach_no_answer", "The model gave no answer. Try again, or set the Prompt enhancer tier.")


class _Round:
    _model: ModelRef
    _request: ModelRequest

    def __init__(self, context: Context, user_id: str, wanted: CoachRound, target: ModelRef, folder: Path) -> None:
        self._context, self._wanted, self._target, self._folder = context, wanted, target, folder
        self._origin, self._listener = Origin("enhancer", user_id), _Noting()
        self._files: list[Block] = []

    async def answer(self) -> CoachAnswer:
        self._files = [await self._kept(file) for file in self._wanted.files]
        stop_reason = await call_with_failover(coaches_for(self._context, self._target), self._listener, self._ask)
        if stop_reason == "max_tokens":
            self._listener.note({"code": "coach_cut_off"})
        if not (content := await trio.to_thread.run_sync(self._unmasked, "".join(self._listener.pieces).strip())):
            raise _no_answer()
        remarks, suggestions = await trio.to_thread.run_sync(advice.read, content, self._wanted.subject)
        return CoachAnswer(content, remarks, suggestions, self._model, self._listener.notices)

    async def _kept(self, file: CoachFile) -> Block:
        content, owner = io.BytesIO(file.data), current_cell.get()
        saved = await trio.to_thread.run_sync(attachments.save, self._folder, "", file_name(file.name), content)
        if isinstance(block := attachments.as_block(saved), File):
            assert owner is not None
            await extract_text(owner, self._folder / saved.id)
        return block

    async def _ask(self, model: ModelRef) -> StopReason:
        context, wanted = self._context, self._wanted
        messages = [PromptMessage(line.role, [Text(line.content)]) for line in wanted.messages if line.content.strip()]
        messages[0].blocks[:0] = self._files
        sees = context.directory.facts(model).supports_images is not False
        for notice in await trio.to_thread.run_sync(lambda: attachments.load(self._folder, messages, sees_images=sees)):
            self._listener.note(notice)
        family = wanted.family or advice.family_of(self._target)
        system = advice.instructions(wanted.subject, family, alternatives=wanted.alternatives)
        self._model = model
        self._request = ModelRequest(model=model.model_id, system=system, messages=alternating(messages))
        wish = Wish(context.directory.routing.tier("prompt_enhancer").effort or "low", "tier")
        return await call_model(context, Call(self._origin, model.provider_id, self._request, wish), self._listener)

    def _unmasked(self, answer: str) -> str:
        """The prompt goes back to its author, so it gets its values back. Masking again numbers them the same way."""
        scanner = self._context.privacy.value
        if not scanner.policy.enabled or self._context.is_local(self._model):
            return answer
        masking = Masking(scanner, {}, quotes_tools=True)
        masking.apply(self._request)
        return masking.placeholders.restore(answer)
