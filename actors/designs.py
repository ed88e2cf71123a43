"""What users can do with their designs."""

from collections.abc import Collection
from functools import partial

import trio
from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from actors.context import Context
from actors.sources.pinning import repin
from eyas.agents.projects import Project
from eyas.conversations.announcements import DesignsChanged
from eyas.conversations.records import Conversation
from eyas.designs import markup as markups
from eyas.designs import parting
from eyas.designs.records import Design
from eyas.errors import Refusal, invalid, not_found, too_large
from eyas.record import new_id, timestamp
from eyas.store import designs as table
from eyas.store.storage import Db
from eyas.text import one_line


async def create(context: Context, user_id: str, name: str, markup: str) -> Design:
    design = await _drawn(Design(new_id(), user_id, _name(name), "html", 0, "", timestamp()), markup)
    await context.store.write(lambda db: table.insert(db, design, markup))
    context.hub.publish(user_id, DesignsChanged())
    return design


async def change(
    context: Context,
    user_id: str,
    design_id: str,
    name: str | UnsetType,
    markup: str | UnsetType,
    based_on: str | UnsetType,
) -> Design:
    old = await context.store.read(lambda db: _own(db, user_id, design_id))
    design = replace(old, name=old.name if name is UNSET else _name(name), updated_at=timestamp())
    design = design if markup is UNSET else await _drawn(design, markup)

    def job(db: Db) -> None:
        if _own(db, user_id, design_id).updated_at != (based_on or old.updated_at):
            raise Refusal(409, "design_changed", "The design was changed elsewhere since it was opened here.")
        table.update(db, design, None if markup is UNSET else markup)

    await context.store.write(job)
    context.hub.publish(None, DesignsChanged())
    return design


async def delete(context: Context, user_id: str, design_id: str) -> None:
    await context.store.write(lambda db: table.delete(db, _own(db, user_id, design_id).id))
    await repin(context, "design_ids", design_id, None)
    context.hub.publish(None, DesignsChanged())


async def copy_at_parting(context: Context, project: Project, removed: Collection[str]) -> None:
    """Each side keeps the other's attached designs as they are now. No later edit is seen, or reaches a prompt."""
    known = context.projects.value
    heir = partial(parting.heir, known, project, removed)

    def wanted(db: Db) -> set[tuple[Design, str]]:
        holders: list[Conversation | Project] = [*known.all.values(), *table.holders(db)]
        attached = {one.id: one for one in table.among(db, [one for holder in holders for one in holder.design_ids])}
        pairs = ((holder, attached[one]) for holder in holders for one in holder.design_ids if one in attached)
        return {(design, user_id) for holder, design in pairs if (user_id := heir(holder, design))}

    async def copy_for(design: Design, user_id: str) -> None:
        copy = replace(design, id=new_id(), user_id=user_id)
        await context.store.write(lambda db: table.insert(db, copy, table.markup(db, design.id)))
        await repin(context, "design_ids", design.id, copy.id, lambda holder: heir(holder, design) == user_id)
        context.hub.publish(None, DesignsChanged())

    for design, user_id in await context.store.read(wanted):
        await copy_for(design, user_id)


async def with_markup(context: Context, user_id: str, design_id: str) -> tuple[Design, str]:
    return await context.store.read(lambda db: (_visible(db, user_id, design_id), table.markup(db, design_id)))


def _visible(db: Db, user_id: str, design_id: str) -> Design:
    if (design := table.find(db, user_id, design_id)) is None:
        raise not_found("design")
    return design


def _own(db: Db, user_id: str, design_id: str) -> Design:
    if (design := _visible(db, user_id, design_id)).user_id != user_id:
        raise Refusal(403, "design_not_yours", "Only its author can change a design. Save a copy instead.")
    return design


def _name(typed: str) -> str:
    if not (name := one_line(typed)):
        raise invalid("name", "A design needs a name.")
    return name


async def _drawn(design: Design, markup: str) -> Design:
    if (size := len(markup.encode())) > markups.MAX_BYTES:
        raise too_large("markup", markups.MAX_BYTES)
    kind, brief = await trio.to_thread.run_sync(lambda: (markups.kind_of(markup), markups.brief(markup)))
    return replace(design, kind=kind, size=size, brief=brief)
