"""Reads and writes files for a CLI: only in the folders, and only the file of a call that the gate has allowed."""

import os
from collections.abc import Iterable
from contextlib import suppress

from eyas.clis.acp.wire import NOT_FOUND, Json, count
from eyas.folders.opening import open_folder, open_in
from eyas.folders.reach import Reach
from eyas.folders.replacing import replace
from eyas.text import split_lines
from eyas.tools.files import explained
from eyas.tools.files_text import MAX_EDIT_BYTES
from eyas.tools.tool import ToolError

READ, WRITE = "fs/read_text_file", "fs/write_text_file"
REFUSED = -32001
_SERVES = {READ: ("read_file", "write_file", "edit_file"), WRITE: ("write_file", "edit_file")}


def serve(method: str, params: Json, allowed: Iterable[tuple[str, Json]], reach: Reach) -> Json:
    """The `result` or the `error` of the response. It blocks."""
    path = str(params.get("path"))
    missing = {"error": {"code": NOT_FOUND, "message": f"Resource not found: {path}"}}
    try:
        real = reach.resolve(path)
        written = (str(call.get("path")) for tool, call in allowed if tool in _SERVES[method])
        if (as_allowed := next((one for one in written if reach.resolve(one) == real), None)) is None:
            # A CLI also looks for instruction files in this way. It is to find none.
            return missing if method == READ else _refusal(f"No write of {path} has been allowed.")
        with explained(path):
            if method == WRITE:
                return _write(reach, as_allowed, params.get("content"))
            with suppress(FileNotFoundError):
                return _read(reach, as_allowed, count(params, "line"), count(params, "limit"))
            return missing
    except ToolError as error:
        return _refusal(str(error))


def _read(reach: Reach, path: str, line: int, limit: int) -> Json:
    with reach.open(path) as file:
        stored = file.read(MAX_EDIT_BYTES + 1)
    if len(stored) > MAX_EDIT_BYTES:
        return _refusal(f"{path} is too large to read whole. Search it, or use a command.")
    try:
        text = stored.decode()
    except UnicodeDecodeError:
        return _refusal(f"{path} is not UTF-8 text.")
    if line or limit:
        text = "".join(split_lines(text)[max(line - 1, 0) :][: limit or None])
    return {"result": {"content": text}}


def _write(reach: Reach, path: str, content: object) -> Json:
    if not isinstance(content, str):
        return _refusal("The content is not text.")
    if reach.is_guarded(path):
        return _refusal(f"{path} is a file that other programs obey.")
    real = reach.resolve_write(path)
    parent, _, name = real.rpartition("/")
    with open_folder(parent, create_below=reach.root_of(real)) as folder:
        was = None
        with suppress(FileNotFoundError), open_in(folder, name) as file:
            was = os.fstat(file.fileno())
            reach.admit_file(real, was, path)
        replace(folder, name, content.encode(), was)
    return {"result": {}}


def _refusal(message: str) -> Json:
    return {"error": {"code": REFUSED, "message": message}}
