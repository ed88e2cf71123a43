"""Designs."""

from pathlib import PurePosixPath
from typing import Annotated
from urllib.parse import parse_qs

import trio
from msgspec import UNSET, Meta, UnsetType
from quart import Response
from quart.datastructures import FileStorage

from actors import designs
from actors.context import Context
from eyas.conversations.attachments import file_name
from eyas.designs import frame
from eyas.designs.markup import MAX_BYTES
from eyas.designs.records import Design, DesignKind
from eyas.designs.uploads import text_of
from eyas.record import Record
from eyas.security.access import Caller
from eyas.store import designs as table
from web.routes import LARGE_BODY, Area, Done, read_body

area = Area()

_Name = Annotated[str, Meta(max_length=200)]


class NewDesign(Record, frozen=True):
    name: _Name
    markup: str


class DesignChange(Record, frozen=True):
    name: _Name | UnsetType = UNSET
    markup: str | UnsetType = UNSET
    # The `updatedAt` that the change starts from. If the design has a later one, nothing is saved.
    based_on: str | UnsetType = UNSET


class DesignView(Record, frozen=True):
    id: str
    name: str
    kind: DesignKind
    size: int
    is_own: bool
    updated_at: str


class DesignWithMarkup(Record, frozen=True):
    design: DesignView
    markup: str


class DesignList(Record, frozen=True):
    designs: list[DesignView]


@area.route("GET", "/designs", "read")
async def list_designs(context: Context, caller: Caller) -> DesignList:
    """One's own, and those attached to a project or a conversation that one may see."""
    found = await context.store.read(lambda db: table.visible(db, caller.user.id))
    return DesignList([_view(caller, design) for design in found])


@area.route("POST", "/designs", "chat", status=201, body_limit=LARGE_BODY)
async def create_design(context: Context, caller: Caller, body: NewDesign) -> DesignView:
    """Whether it is HTML or SVG follows from its markup."""
    return _view(caller, await designs.create(context, caller.user.id, body.name, body.markup))


@area.route("POST", "/designs/upload", "chat", status=201)
async def upload_design(context: Context, caller: Caller, upload: FileStorage) -> DesignView:
    """Make a design of an HTML or SVG file, under that file's name."""
    name, markup = PurePosixPath(file_name(upload.filename)).stem, text_of(upload.read(MAX_BYTES + 1))
    return _view(caller, await designs.create(context, caller.user.id, name, markup))


@area.route("POST", "/designs/preview", "chat", answers="text/html")
async def preview_design() -> Response:
    """The form field `markup` as a page for a sandboxed frame. Nothing is stored."""
    form = (await read_body(3 * MAX_BYTES + 100)).decode(errors="replace")
    return await _framed((await trio.to_thread.run_sync(parse_qs, form)).get("markup", [""])[0])


@area.route("GET", "/designs/<design_id>", "read")
async def get_design(context: Context, caller: Caller, design_id: str) -> DesignWithMarkup:
    """A design, with its markup as it was saved."""
    design, markup = await designs.with_markup(context, caller.user.id, design_id)
    return DesignWithMarkup(_view(caller, design), markup)


@area.route("GET", "/designs/<design_id>/frame", "read", answers="text/html")
async def frame_design(context: Context, caller: Caller, design_id: str) -> Response:
    """A design as a page for a sandboxed frame: it runs no script and loads nothing."""
    return await _framed((await designs.with_markup(context, caller.user.id, design_id))[1])


@area.route("PATCH", "/designs/<design_id>", "chat", body_limit=LARGE_BODY)
async def change_design(context: Context, caller: Caller, design_id: str, body: DesignChange) -> DesignView:
    """Change one's own design. Conversations that it is attached to get the new one with their next turn."""
    return _view(
        caller, await designs.change(context, caller.user.id, design_id, body.name, body.markup, body.based_on)
    )


@area.route("DELETE", "/designs/<design_id>", "chat")
async def delete_design(context: Context, caller: Caller, design_id: str) -> Done:
    """Delete one's own design, wherever it is attached."""
    await designs.delete(context, caller.user.id, design_id)
    return Done()


async def _framed(markup: str) -> Response:
    headers = {"Content-Security-Policy": frame.POLICY, "Cache-Control": "no-store", "X-DNS-Prefetch-Control": "off"}
    return Response(await trio.to_thread.run_sync(frame.page, markup), headers=headers, mimetype="text/html")


def _view(caller: Caller, design: Design) -> DesignView:
    is_own = design.user_id == caller.user.id
    return DesignView(design.id, design.name, design.kind, design.size, is_own, design.updated_at)
