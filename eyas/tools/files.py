"""The tools that read and change one file."""

import errno
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

import trio
from msgspec import Meta, Struct

from eyas.folders.opening import open_folder, open_in
from eyas.folders.reach import Reach
from eyas.folders.replacing import replace
from eyas.tools.diffs import unified_diff
from eyas.tools.files_text import MAX_EDIT_BYTES, TextFile, read_page, require_editable_size
from eyas.tools.tool import Intent, Output, ToolContext, ToolError, tool

FilePath = Annotated[str, Meta(min_length=1, description="Absolute, or relative to the working directory")]

# Two changes to one file take turns, so that neither is lost.
_LOCKS = tuple(threading.Lock() for _ in range(16))


class ReadFile(Struct, frozen=True):
    path: FilePath
    offset: Annotated[int, Meta(ge=0, description="The first line to read, counted from 1")] = 1
    limit: Annotated[int, Meta(ge=1, description="The most lines to read")] = 2000


class WriteFile(Struct, frozen=True):
    path: FilePath
    content: Annotated[str, Meta(description="The whole new text")]


class EditFile(Struct, frozen=True):
    path: FilePath
    old_string: Annotated[str, Meta(description="The exact text to replace, with enough around it to be unique")]
    new_string: Annotated[str, Meta(description="The text to put in its place")]
    replace_all: Annotated[bool, Meta(description="Replace every occurrence")] = False


def _reads(call: ReadFile) -> Intent:
    return Intent(reads=(call.path,))


def _writes(call: WriteFile) -> Intent:
    return Intent(writes=(call.path,))


def _edits(call: EditFile) -> Intent:
    return Intent(writes=(call.path,))


@tool("files", _reads)
async def read_file(context: ToolContext, call: ReadFile) -> Output:
    """Read a text file. A long one comes in parts."""

    def read() -> Output:
        with explained(call.path), context.reach.open(call.path) as file:
            return Output(read_page(file, call.path, max(call.offset, 1), min(call.limit, 2**20)))

    return await trio.to_thread.run_sync(read, abandon_on_cancel=True)


@tool("files", _writes)
async def write_file(context: ToolContext, call: WriteFile) -> Output:
    """Create a text file, with its folders, or replace all of its text. To change a part, use edit_file."""
    if call.path.endswith("/"):
        raise ToolError(f"{call.path} names a folder. Give the path of a file.")
    return await trio.to_thread.run_sync(
        lambda: _change(context.reach, call.path, lambda file: file.rewritten(call.content), create=True)
    )


@tool("files", _edits)
async def edit_file(context: ToolContext, call: EditFile) -> Output:
    """Replace one exact piece of text in a file."""
    if not call.old_string:
        raise ToolError("old_string is empty. Give the text to replace, or use write_file for a new file.")
    if call.old_string == call.new_string:
        raise ToolError("old_string and new_string are the same, so nothing would change.")

    def edit(file: TextFile) -> tuple[str, bytes]:
        return file.edited(call.old_string, call.new_string, everywhere=call.replace_all)

    return await trio.to_thread.run_sync(lambda: _change(context.reach, call.path, edit, create=False))


@contextmanager
def explained(path: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise ToolError(f"{path} does not exist. Use glob to find the right path.") from None
    except IsADirectoryError:
        raise ToolError(f"{path} is a folder. Use glob to list its files.") from None
    except OSError as error:
        problem = "A part of the path is not a folder" if error.errno == errno.ENOTDIR else error.strerror
        raise ToolError(f"Cannot use {path}: {problem}.") from None


def _change(reach: Reach, path: str, change: Callable[[TextFile], tuple[str, bytes]], *, create: bool) -> Output:
    real = reach.resolve_write(path)
    parent, _, name = real.rpartition("/")
    with (
        _LOCKS[hash(real) % len(_LOCKS)],
        explained(path),
        open_folder(parent, create_below=reach.root_of(real) if create else None) as folder,
    ):
        try:
            with open_in(folder, name) as file:
                status = os.fstat(file.fileno())
                reach.admit_file(real, status, path)
                require_editable_size(path, status.st_size, 0)
                was, stored = status, file.read(MAX_EDIT_BYTES + 1)
        except FileNotFoundError:
            if not create:
                raise
            was, stored = None, b""
        before = TextFile(path, stored)
        text, content = change(before)
        if was and content == stored:
            return Output(f"{path} already has this text.")
        replace(folder, name, content, was)
    diff = unified_diff(reach.shown(real), before.text if was else None, text)
    return Output(f"{'Changed' if was else 'Created'} {path}.", diff)
