"""After a turn, a background call picks out what is worth remembering."""

import logging

import trio

from actors.background import Errand, ask_when_free, heartbeat_models
from actors.context import Context
from actors.jobs import once
from actors.memory_search import SEARCHED, find
from actors.placeholders import restore
from actors.runtime import ChildSpec, Job
from actors.shared import Custodian
from eyas.memory import capture
from eyas.memory.capture import Fact
from eyas.memory.notes import Scope
from eyas.memory.terms import ends_of, query_terms
from eyas.providers.models import ModelRef
from eyas.record import new_id
from eyas.routing.calls import Origin
from eyas.store import conversations, notes, settings
from eyas.store.storage import Db, StoreUnavailable

CAPTURE_TIMEOUT = 120.0
CAPTURE_PATIENCE = 600.0

log = logging.getLogger(__name__)


class Capture(Job):
    def __init__(
        self, context: Context, scope: Scope, conversation_id: str, question: str, answer: str, models: list[ModelRef]
    ) -> None:
        self._context, self._scope, self._conversation_id = context, scope, conversation_id
        self._question, self._answer, self._models = question, answer, models

    async def run(self) -> None:
        context, user_id = self._context, self._scope.user_id
        facts = [
            Fact(await self._unmasked(fact.title), await self._unmasked(fact.text), fact.replaces)
            for fact in await self._extract()
        ]
        facts = [fact for fact in facts if not capture.holds_placeholder(fact)]
        if not facts or user_id in context.capture_off.value:
            return
        try:
            if await context.store.write(lambda db: self._save(db, facts)):
                context.embeddings.note_written(user_id)
        except StoreUnavailable as error:
            log.warning("notes_not_saved", extra={"cause": error.values["cause"]})

    async def _unmasked(self, text: str) -> str:
        return await restore(self._context, self._conversation_id, text)

    async def _extract(self) -> list[Fact]:
        known = (await find(self._context, self._scope, self._question, strict=False))[: capture.NOTES_SHOWN]
        if self._context.projects.value.is_shared(self._scope.project_id):
            # A masked value would get one of the conversation's placeholders, which any member can have turned back.
            findings = self._context.privacy.value.findings
            known = await trio.to_thread.run_sync(
                lambda: [note for note in known if not findings(f"{note.title}\n{note.text}")]
            )
        origin = Origin("memory", self._scope.user_id, self._conversation_id)
        question = capture.question(self._question, self._answer, known)
        errand = Errand(origin, capture.INSTRUCTIONS, question, capture.MAX_TOKENS, CAPTURE_TIMEOUT)
        with trio.move_on_after(CAPTURE_PATIENCE):
            for model in self._models:
                if answer := await ask_when_free(self._context, errand, model):
                    return capture.facts_in(answer, known)
        return []

    def _save(self, db: Db, facts: list[Fact]) -> bool:
        """It decides within the write, so that it sees any edit made while the model was answering."""
        scope, written = self._scope, set[str]()
        if scope.project_id is not None and not notes.is_in_project(db, scope.user_id, scope.project_id):
            return False
        source = self._conversation_id if conversations.get(db, self._conversation_id) else None
        for fact in facts:
            similar = notes.visible(db, scope, [fact.replaces] if fact.replaces else [])
            similar += notes.search(db, scope, query_terms(f"{fact.title}\n{fact.text}"), strict=False)
            if change := capture.merged(fact, similar, scope, source, keep=written):
                old, new = change
                if old:
                    notes.update(db, old, new)
                else:
                    notes.insert(db, new)
                written.add(new.id)
        return bool(written)


def capture_switches(context: Context) -> Custodian[frozenset[str]]:
    return Custodian(
        context.capture_off,
        context.store,
        lambda db: settings.get(db, "capture_off", frozenset[str]) or frozenset(),
        lambda db, _, new: settings.put(db, "capture_off", new),
    )


def capture_spec(
    context: Context,
    user_id: str,
    project_id: str | None,
    conversation_id: str,
    question: str,
    answer: str,
    answered_by: ModelRef,
) -> ChildSpec | None:
    """None where the user has switched capture off, no Heartbeat model may see the turn, or it was only a thank-you."""
    if user_id in context.capture_off.value or not (models := heartbeat_models(context, answered_by)):
        return None
    if not query_terms(ends_of(question, SEARCHED)):
        return None
    scope = Scope(user_id, project_id, is_local=context.may_be_local(answered_by))
    job = Capture(context, scope, conversation_id, question, answer, models)
    return once(f"memory/{new_id()[-6:]}", job)
