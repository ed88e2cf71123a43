"""Local means local: what was said only to local models is shown only where it reaches no remote one."""

from collections.abc import Iterable

from actors.context import Context
from actors.scene import Scene
from eyas.conversations.records import Conversation
from eyas.providers.models import ModelRef
from eyas.routing.binding import effective_binding
from eyas.store import answers
from eyas.store.storage import Db


def stays_local(scene: Scene) -> bool:
    """What this turn is told goes to no remote model: not now, not as its history, and not as a child's answer."""
    context, turn = scene.context, scene.turn
    if turn.above is not None and not stays_local(turn.above):
        return False
    if roster := turn.request.roster:
        return _all_local(context, roster.models)
    meta, usual = turn.draft.meta, effective_binding(scene.conversation, context.directory)
    named = [(meta.provider, meta.model), (usual.provider_id, usual.model_id)]
    named += [(one["failedProvider"], one["failedModel"]) for one in meta.notices if one["code"] == "failover"]
    named += [(one["provider"], one["model"]) for one in meta.notices if one["code"] == "model_fallback"]
    return usual.reason != "auto" and _all_local(context, (ModelRef(one or "", model or "") for one, model in named))


def holds_local_work(db: Db, context: Context, conversation: Conversation) -> bool:
    """A local model has answered in it, or has been chosen for it."""
    chosen = [conversation.model] if conversation.model and conversation.picked else []
    return any(map(context.may_be_local, (*chosen, *answers.models_in(db, conversation.id))))


def _all_local(context: Context, models: Iterable[ModelRef]) -> bool:
    return all(one.provider_id in context.directory.entries and context.is_local(one) for one in models)
