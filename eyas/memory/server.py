"""A child process that embeds notes and finds the nearest: `python -m … DATABASE MODELS_FOLDER SOURCE`.

It only reads the database. New vectors go to the daemon, whose store is the one writer.
"""

import os
import queue
import sqlite3
import sys
import threading
from pathlib import Path

import msgspec

from eyas.memory.encoder import Encoder, fetch
from eyas.memory.protocol import Answer, Nearest, Query, Ready, Vectors, decode_request
from eyas.memory.vectors import VectorIndex, packed
from eyas.providers.embedded.choice import model_id
from eyas.providers.embedded.reports import Failed, Progress
from eyas.store import notes

BATCH = 32

_output = threading.Lock()


def main(database: str, models: str, source: str) -> None:
    try:
        files = fetch(Path(models), source)
        _say(Progress("load", model_id(source)))
        encoder = Encoder(*files)
        encoder.note("The first run is slow.")
    except Exception as error:  # The Hub client and the runtime each have failures of their own.
        return _say(Failed(f"{source}: {str(error).strip() or type(error).__name__}"))
    index = VectorIndex(_open(database))
    index.refresh()
    # In a thread, so that a query never waits behind a batch.
    wanted: queue.SimpleQueue[None] = queue.SimpleQueue()
    threading.Thread(target=_embed_notes, args=(database, encoder, wanted), daemon=True).start()
    _say(Ready())
    for line in sys.stdin.buffer:
        if isinstance(request := decode_request(line), Query):
            asked = encoder.query(request.text)
            _say(Nearest(index.nearest(request.scope, *asked) if asked else []))
        else:
            wanted.put(None)
    return None


def _embed_notes(database: str, encoder: Encoder, wanted: queue.SimpleQueue[None]) -> None:
    try:
        db = _open(database)
        while True:
            wanted.get()
            batch = notes.unembedded(db, BATCH)
            _say(Vectors([(n.id, n.updated_at, packed(encoder.note(f"{n.title}\n{n.text}"))) for n in batch]))
    finally:
        # Without this thread the process is of no use, and its supervisor starts another.
        os._exit(1)


def _open(database: str) -> sqlite3.Connection:
    return sqlite3.connect(f"{Path(database).as_uri()}?mode=ro", uri=True, isolation_level=None)


def _say(answer: Answer) -> None:
    with _output:
        sys.stdout.buffer.write(msgspec.json.encode(answer) + b"\n")
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
