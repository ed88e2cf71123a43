"""The reader's process: takes an Order on standard input, and writes Batches, each led by its length.

Parsing here keeps it off the daemon's event loop, and a file that exhausts memory ends only this process.
"""

import resource
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

import msgspec

from eyas.errors import Refusal
from eyas.imports import markdown
from eyas.imports.exports import Exports
from eyas.imports.files import SourceFile, is_export, is_main_file, listed
from eyas.imports.items import Batch, Found, FoundNotes, FoundSkill, FoundThread, ImportEntry, Order, Skip, id_from
from eyas.skills import document, library, uploads

MAX_MEMORY = 2 * 2**30
# A batch is one write, which chats wait behind.
BATCH_BYTES = 128 * 2**10
BATCH_ITEMS = 100


def read(order: Order) -> Iterator[tuple[Found | ImportEntry, float]]:
    """Everything in the source, each with the share of it that has been read."""
    files = listed(order)
    skills = {file.path.parent for file in files if is_main_file(file.path) and len(file.path.parts) > 1}
    beside: defaultdict[PurePosixPath, list[SourceFile]] = defaultdict(list)
    own: list[SourceFile] = []
    for file in files:
        folder = next((one for one in file.path.parents if one in skills), None) if skills else None
        is_beside = folder and not is_main_file(file.path) and not isinstance(file.opener, str)
        (beside[folder] if folder and is_beside else own).append(file)
    exports = Exports(order, own)
    exported = {file.path for file in own if is_export(file.path, is_upload=not order.folder)}
    weights = {file.path: file.size if file.path in exported else 4096 for file in own}
    done, total = 0, sum(weights.values()) + 1
    # Exports come first, as they tell which other files are attachments.
    for file in sorted(own, key=lambda file: file.path not in exported):
        try:
            if file.path in exported:
                yield from ((found, (done + min(at, file.size)) / total) for found, at in exports.read(file))
            elif file.path not in exports.named:
                yield _single(order, file, beside[file.path.parent]), done / total
            elif skip := exports.named[file.path]:
                raise skip
        except Skip as skip:
            yield skip.entry(str(file.path)), done / total
        done += weights[file.path]


def batches(order: Order) -> Iterator[Batch]:
    found: list[Found] = []
    skipped: list[ImportEntry] = []
    size = 0
    for item, progress in read(order):
        if isinstance(item, ImportEntry):
            skipped.append(item)
        else:
            found.append(item)
        size += len(msgspec.msgpack.encode(item))
        size += sum(one.size for one in item.attachments) // 100 if isinstance(item, FoundThread) else 0
        if size >= BATCH_BYTES or len(found) >= BATCH_ITEMS:
            yield Batch(found, skipped, progress)
            found, skipped, size = [], [], 0
    yield Batch(found, skipped, 1.0)


def _single(order: Order, file: SourceFile, beside: list[SourceFile]) -> Found:
    path = file.path
    if isinstance(file.opener, str):
        raise Skip(file.opener)
    if is_main_file(file.path):
        return _skill(file, path.parent.name.removesuffix(".zip"), beside)
    if reason := markdown.why_no_note(path):
        raise Skip(reason)
    origin = file.host_path and id_from(order.project_id, file.host_path)
    return FoundNotes(str(path), origin, markdown.parts(order, path, file.read(markdown.MAX_BYTES)))


def _skill(main: SourceFile, default_name: str, beside: list[SourceFile]) -> FoundSkill:
    if len(beside) > uploads.MAX_FILES or sum(file.size for file in beside) > uploads.MAX_BYTES:
        raise Skip("too_large")
    content = main.read(document.MAX_BYTES)
    try:
        skill_id = library.id_for(content, default_name)
    except Refusal as refusal:
        raise Skip("broken_skill", refusal) from None
    files = {str(file.path.relative_to(main.path.parent)): file.read(uploads.MAX_BYTES) for file in beside}
    return FoundSkill(str(main.path), skill_id, default_name, content, files)


def _send(batch: Batch) -> None:
    encoded = msgspec.msgpack.encode(batch)
    sys.stdout.buffer.write(len(encoded).to_bytes(4) + encoded)
    sys.stdout.buffer.flush()


def main() -> None:
    # The JSON parser crashes on a number that Python refuses for its length.
    sys.set_int_max_str_digits(0)
    if sys.platform == "linux":
        with suppress(ValueError):  # A lower limit is in force already.
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    try:
        for batch in batches(msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Order)):
            _send(batch)
    except Refusal as refusal:
        _send(Batch([], [], 0.0, refusal.code))


if __name__ == "__main__":
    main()
