"""What users can do with their designs."""

import trio
from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from actors.context import Context
from actors.sources.pinning import unpin_everywhere
from eyas.conversations.announcements import DesignsChanged
from eyas.conversations.titles import one_line
from eyas.designs import markup as markups
from eyas.designs.records import Design
from eyas.errors import Refusal, invalid, not_found, too_large
from eyas.folders.encodings import encoding_of, is_binary
from eyas.record import new_id, timestamp
from eyas.store import designs as table
from eyas.store.storage import Db


def text_of(file: bytes) -> str:
    if len(file) > markups.MAX_BYTES:
        raise too_large("file", markups.MAX_BYTES)
    mark, codec = encoding_of(file)
    if is_binary(file):
        raise Refusal(400, "design_not_markup", "A design is an HTML or SVG file, and this one is no text.")
    try:
        return file[len(mark) :].decode(codec)
    except UnicodeError:
        # As a browser reads a page that is no UTF-8.
        return file.decode("windows-1252", "replace")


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
    await unpin_everywhere(context, "design_ids", design_id)
    context.hub.publish(None, DesignsChanged())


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
