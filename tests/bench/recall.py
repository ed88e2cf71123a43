"""How long recall takes over 50,000 notes: `python -m tests.bench.recall`.

The notes are made-up words in Zipf's distribution among common English ones, and their vectors are random. The message
is embedded by the real model, in its own process.
"""

import itertools
import random
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import trio

from actors.memory import recall
from eyas.config import Memory
from eyas.memory.notes import NewNote, created
from eyas.memory.vectors import packed
from eyas.store import notes
from tests.actors.memory_kit import ADA, new_home, running_tree, until

NOTES = 50_000
ROUNDS = 60
COMMON = "project server database meeting team release customer report budget review design test deploy file plan"
FILLER = "the a of to and in is for with that on it we our"
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]


class Writer:
    def __init__(self):
        self.random = random.Random(1)
        made_up = ("".join(self.random.choices(SYLLABLES, k=self.random.randint(2, 4))) for _ in range(40_000))
        self.words = list(dict.fromkeys([*FILLER.split(), *COMMON.split(), *made_up]))
        self._weights = list(itertools.accumulate(1 / rank for rank in range(1, len(self.words) + 1)))

    def text(self, length):
        return " ".join(self.random.choices(self.words, cum_weights=self._weights, k=length))

    def common_text(self, length):
        return " ".join(self.random.choices(self.words[:200], k=length))


def fill(database, writer):
    vectors = np.random.default_rng(1).standard_normal((NOTES, 384), dtype=np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    with closing(sqlite3.connect(database)) as db, db:
        notes.use_embedding_model(db, Memory().embedding_model)
        for index, vector in enumerate(vectors):
            text, project = writer.text(writer.random.randint(8, 70)), (None, None, "shop", "blog")[index % 4]
            notes.insert(db, note := created(ADA, NewNote(text, writer.text(4), project, pinned=index < 3)))
            notes.save_vectors(db, [(note.id, note.updated_at, packed(vector))])


async def time_recalls(home, writer, mode):
    figures = {}
    kinds = {
        "short message": lambda: writer.text(10),
        "long message": lambda: writer.text(2000),
        "long message of common words": lambda: writer.common_text(2000),
    }
    async with running_tree(home, Memory() if mode == "fused" else Memory("none")) as context:
        if mode == "fused":
            context.embeddings.warm_up(ADA)
            await until(lambda: context.embeddings.status.state == "ready", patience=300)
        for kind, message in kinds.items():
            times = []
            for text in [message() for _ in range(ROUNDS)]:
                start = time.perf_counter()
                assert await recall(context, ADA, "shop", text, 200_000, can_search=True)
                times.append((time.perf_counter() - start) * 1000)
            figures[f"{mode}, {kind}, median"] = statistics.median(times)
            figures[f"{mode}, {kind}, p95"] = statistics.quantiles(times, n=20)[-1]
    return figures


def measure(folder: Path) -> dict[str, float]:
    home, writer = new_home(folder), Writer()
    fill(home.database, writer)
    return trio.run(time_recalls, home, writer, "text alone") | trio.run(time_recalls, home, writer, "fused")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        for name, milliseconds in measure(Path(temporary)).items():
            print(f"{name}: {milliseconds:.1f} ms")
