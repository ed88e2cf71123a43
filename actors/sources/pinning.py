"""The sources and designs of conversations, projects and project types."""

from collections.abc import Callable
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


async def repin(
    context: Context,
    field: PinField,
    pinned: str,
    instead: str | None,
    applies: Callable[[Conversation | Project | ProjectType], bool] = lambda _: True,
) -> None:
    """With nothing instead, it is taken off. A deleted one's id that a crash leaves behind stands for nothing."""
    from actors import conversations

    def changed(holder: Holder) -> Holder:
        if pinned not in (ids := getattr(holder, field)) or not applies(holder):
            return holder
        return replace(holder, **{field: tuple(filter(None, (instead if one == pinned else one for one in ids)))})

    async def save(actor: "ConversationActor") -> None:
        await actor.save(changed(actor.record))

    projects = await context.projects.change(
        lambda old: replace(
            old,
            all={key: changed(one) for key, one in old.all.items()},
            types={key: changed(one) for key, one in old.types.items()},
        )
    )
    context.hub.publish(None, ProjectsChanged())
    holders = await context.store.write(lambda db: sources.repin(db, field, pinned, changed))
    # A conversation in use would write its record back.
    for holder in holders:
        if context.actor_of(holder.id):
            with suppress(Refusal):
                await conversations.ask(context, projects.people(holder)[0], holder.id, save)
