"""What owners and admins can do with search sources."""

from collections.abc import Mapping

import trio
from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from actors.context import Context
from actors.sources.indexing import refresh
from actors.sources.pinning import repin
from eyas.folders.rules import check_folder
from eyas.record import new_id
from eyas.sources.reading import index_file
from eyas.sources.records import Source
from eyas.sources.registry import find, with_source
from eyas.store import source_index
from eyas.text import one_line


async def register(context: Context, path: str, label: str, version: str) -> Source:
    """Everyone may search it, so no conversation's workspace can be one."""
    folder = await trio.to_thread.run_sync(check_folder, context.places, path, lambda _: False)
    source = Source(new_id(), one_line(label) or folder.name, one_line(version), str(folder))
    await context.sources.registered.change(lambda known: with_source(known, source))
    await refresh(context, source)
    return source


async def rename(context: Context, source_id: str, label: str | UnsetType, version: str | UnsetType) -> Source:
    def apply(known: Mapping[str, Source]) -> Mapping[str, Source]:
        old = find(known, source_id)
        new_label, new_version = old.label if label is UNSET else label, old.version if version is UNSET else version
        return with_source(known, replace(old, label=one_line(new_label), version=one_line(new_version)))

    return (await context.sources.registered.change(apply))[source_id]


async def reindex(context: Context, source_id: str) -> Source:
    source = find(context.sources.registered.value, source_id)
    await refresh(context, source)
    return source


async def remove(context: Context, source_id: str) -> None:
    def apply(known: Mapping[str, Source]) -> Mapping[str, Source]:
        gone = find(known, source_id)
        return {key: source for key, source in known.items() if source is not gone}

    with trio.CancelScope(shield=True):
        await context.sources.registered.change(apply)
        if last := context.sources.passes.pop(source_id, None):
            await last.stop_and_wait()
        await trio.to_thread.run_sync(source_index.remove, index_file(context.home, source_id))
        await repin(context, "source_ids", source_id, None)
