"""What a user can do with their import. They have one at a time, and a restart forgets it: it is safe to repeat."""

import errno
import os
import shutil
from pathlib import Path
from typing import IO

import trio

from actors.context import Context
from actors.imports.job import Import, ImportPass
from actors.jobs import once, start_job, unique
from eyas.conversations.announcements import ImportChanged
from eyas.errors import Refusal, invalid, not_found
from eyas.imports import files, host
from eyas.imports.choosing import choose
from eyas.imports.items import Order
from eyas.record import new_id
from eyas.security.access import Caller

KEPT_FOR = 24 * 3600.0
# An upload leaves this much of the disk to the database.
KEPT_FREE = 256 * 2**20


def find(context: Context, caller: Caller, import_id: str) -> Import:
    found = context.imports.get(caller.user.id)
    if found is None or found.id != import_id:
        raise not_found("import")
    return found


async def begin(context: Context, caller: Caller, path: str | None, project_id: str | None) -> Import:
    """It takes the place of the user's last one."""
    user_id, import_id = caller.user.id, new_id()
    if project_id:
        context.projects.value.joined(user_id, project_id)
    folder = None if path is None else (await _host_folder(context, caller, path))[0]
    if (last := context.imports.get(user_id)) and last.is_busy:
        raise _busy()
    new = Import(import_id, user_id, project_id, folder, context.home.imports / import_id, trio.current_time())
    context.imports[user_id] = new
    context.hub.publish(user_id, ImportChanged())
    await sweep(context)
    return new


async def select(of: Import, names: list[str]) -> list[str]:
    """Those that are worth uploading. The rest will be listed as skipped."""
    async with of.changing:
        _require_open(of)
        if len(names) > files.MAX_FILES:
            raise files.too_much()
        wanted, of.withheld = await trio.to_thread.run_sync(choose, names)
        return wanted


async def receive(to: Import, name: str, offset: int, piece: IO[bytes]) -> None:
    """A piece that is sent again takes the place of the first."""
    async with to.changing:
        _require_open(to)
        number, had = to.uploads.get(name, (len(to.uploads), 0))
        if offset > had:
            raise invalid("offset", f"Only {had} bytes of this file have arrived.")
        size = offset + piece.seek(0, 2)
        if number >= files.MAX_FILES or to.uploaded - had + size > files.MAX_UPLOAD:
            raise files.too_much()
        await trio.to_thread.run_sync(_write, to.scratch / str(number), offset, piece)
        to.uploads[name], to.uploaded, to.touched_at = (number, size), to.uploaded - had + size, trio.current_time()


async def start(context: Context, caller: Caller, of: Import, *, writes: bool, restores: bool = False) -> None:
    """It does not wait for the pass."""
    async with of.changing:
        folder, closed = await _host_folder(context, caller, of.folder) if of.folder else (None, [])
        find(context, caller, of.id)
        if of.is_busy or of.state == "done":
            raise _busy()
        uploads = {name: f"{of.scratch}/{number}" for name, (number, _) in of.uploads.items()}
        stage = f"{of.scratch}/stage" if writes else None
        order = Order(of.user_id, of.project_id, folder, uploads, closed, stage, of.withheld)
        job = ImportPass(context, of, order, may_add_skills=caller.may("admin"), restores=restores)
        of.state, of.last = "running" if writes else "previewing", job
        await start_job(context.jobs, once(unique("import"), job), job.end)
    context.hub.publish(of.user_id, ImportChanged())


async def stop(of: Import) -> None:
    if of.last:
        await of.last.stop_and_wait()


async def discard(context: Context, gone: Import) -> None:
    async with gone.changing:
        await stop(gone)
        if context.imports.get(gone.user_id) is gone:
            del context.imports[gone.user_id]
    context.hub.publish(gone.user_id, ImportChanged())
    await sweep(context)


async def sweep(context: Context) -> None:
    """Forgets the imports that were left lying, and deletes the uploads that belong to none."""
    for one in list(context.imports.values()):
        if not one.is_busy and trio.current_time() > one.touched_at + KEPT_FOR:
            del context.imports[one.user_id]
    for folder in list(context.home.imports.glob("*")):
        if all(one.scratch != folder for one in context.imports.values()):
            await trio.to_thread.run_sync(shutil.rmtree, folder, True)


async def _host_folder(context: Context, caller: Caller, path: str) -> tuple[str, list[str]]:
    caller.require("admin")
    return await trio.to_thread.run_sync(host.checked, context.home, context.places, path)


def _write(file: Path, offset: int, piece: IO[bytes]) -> None:
    piece.seek(0)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(file.parent).free < KEPT_FREE:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        with file.open("ab") as opened:
            opened.truncate(offset)
            shutil.copyfileobj(piece, opened)
    except OSError as error:
        message = f"The upload cannot be kept: {error.strerror}. Make room in the data folder."
        raise Refusal(507, "import_no_room", message, cause=error.strerror) from None


def _require_open(one: Import) -> None:
    if one.folder or one.state != "open":
        raise _busy()


def _busy() -> Refusal:
    return Refusal(409, "import_busy", "This import is under way or over. Wait for it, or begin another.")
