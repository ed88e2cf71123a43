"""The sources and designs of conversations, projects and project types."""

from contextlib import suppress
from typing import TYPE_CHECKING, Protocol, TypeVar

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from actors.context import Context
from eyas.agents.projects import Project, ProjectType
from eyas.conversations.announcements import ProjectsChanged
from eyas.conversations.records import Conversation
from eyas.errors import Refusal, not_found
from eyas.sources.records import PinField
from eyas.store import designs, sources

if TYPE_CHECKING:
    from actors.conversation import Conversation as ConversationActor

Holder = TypeVar("Holder", Conversation, Project, ProjectType)


class Wanted(Protocol):
    @property
    def source_ids(self) -> list[str] | UnsetType: ...
    @property
    def design_ids(self) -> list[str] | UnsetType: ...


async def checked(context: Context, user_id: str, wanted: Wanted) -> dict[str, tuple[str, ...]]:
    """By the names of the fields that a request sets."""
    if not context.sources.registered.value.keys() >= set(wanted.source_ids or ()):
        raise not_found("source")
    if wanted.design_ids:
        visible = await context.store.read(lambda db: designs.visible(db, user_id))
        if not {design.id for design in visible} >= set(wanted.design_ids):
            raise not_found("design")
    named = {"source_ids": wanted.source_ids, "design_ids": wanted.design_ids}
    return {field: tuple(dict.fromkeys(ids)) for field, ids in named.items() if ids is not UNSET}


async def unpin_everywhere(context: Context, field: PinField, gone: str) -> None:
    """An id that a crash leaves behind here stands for nothing."""
    from actors import conversations

    def without(holder: Holder) -> Holder:
        ids = getattr(holder, field)
        return replace(holder, **{field: tuple(one for one in ids if one != gone)}) if gone in ids else holder

    async def unpin(actor: "ConversationActor") -> None:
        await actor.save(without(actor.record))

    projects = await context.projects.change(
        lambda old: replace(
            old,
            all={key: without(one) for key, one in old.all.items()},
            types={key: without(one) for key, one in old.types.items()},
        )
    )
    context.hub.publish(None, ProjectsChanged())
    holders = await context.store.write(lambda db: sources.unpin(db, field, gone))
    # A conversation in use would write its record back.
    for holder in holders:
        if context.conversations.child(f"conversation/{holder.id}").cell:
            with suppress(Refusal):
                await conversations.ask(context, projects.people(holder)[0], holder.id, unpin)
