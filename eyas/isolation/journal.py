"""Notes of what is to be done when a command ends, so that the next start can do it after a crash. It blocks."""

import json
import secrets
from pathlib import Path
from typing import Any

from eyas.folders.reach import Reach
from eyas.whole_files import write_whole


def note(reach: Reach, kind: str, **facts: Any) -> Path:
    folder = reach.places.journal
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / f"{secrets.token_hex(8)}.{kind}"
    # Not msgspec, which refuses a file name that is no UTF-8.
    write_whole(path, json.dumps({"folders": list(map(str, reach.folders)), **facts}).encode())
    return path
