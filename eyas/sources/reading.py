"""Reads a source's file under the folder rules, alike for the index and for a model. It blocks."""

import os
from pathlib import Path

from eyas.folders.encodings import decode, is_binary
from eyas.folders.opening import open_regular
from eyas.folders.reach import Reach, is_shared
from eyas.home import Home
from eyas.tools.tool import ToolDenied

MAX_FILE_BYTES = 2 * 2**20
PASSAGE_LINES = 40


def index_file(home: Home, source_id: str) -> Path:
    return home.data / "sources" / f"{source_id}.db"


def lines_of(reach: Reach, path: str) -> list[str] | None:
    """None for a file that is gone, protected, a link, binary or too large."""
    real = os.path.normpath(f"{reach.folders[0]}/{path}")
    try:
        reach.admit(real, path)
        with open_regular(real) as file:
            status = os.fstat(file.fileno())
            if status.st_size > MAX_FILE_BYTES or is_shared(real, status):
                return None
            data = file.read(MAX_FILE_BYTES)
    except (OSError, ToolDenied):
        return None
    if is_binary(data):
        return None
    return decode(data, "replace").replace("\r\n", "\n").removesuffix("\n").split("\n")
