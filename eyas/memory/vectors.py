"""The stored vectors, held in memory for exact search. Only the embedding model's process imports this."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from eyas.memory.notes import Scope
from eyas.store import notes
from eyas.store.storage import Db

NEAREST = 12
# Beside a close note, one that is much further off is noise.
_OF_THE_BEST = 0.7
_STORED = np.dtype("<f2")


def packed(vector: NDArray[np.float32]) -> bytes:
    return vector.astype(_STORED).tobytes()


class _Shelf:
    """The vectors of one scope."""

    def __init__(self) -> None:
        self.seqs: list[int] = []
        self.rows: NDArray[np.float32] = np.empty((0, 0), np.float32)

    def extend(self, seqs: list[int], vectors: list[bytes]) -> None:
        new = np.frombuffer(b"".join(vectors), _STORED).reshape(len(seqs), -1)
        start, end = len(self.seqs), len(self.seqs) + len(seqs)
        if end > len(self.rows):
            # The spare rows cost nothing until they are written.
            old, self.rows = self.rows, np.empty((2 * end, new.shape[1]), np.float32)
            if start:
                self.rows[:start] = old[:start]
        self.rows[start:end] = new
        self.seqs += seqs


class VectorIndex:
    def __init__(self, db: Db) -> None:
        self._db = db
        self._shelves: defaultdict[Scope, _Shelf] = defaultdict(_Shelf)
        self._seen = 0

    def refresh(self) -> None:
        for batch in notes.vectors_after(self._db, self._seen):
            by_scope: defaultdict[Scope, dict[int, bytes]] = defaultdict(dict)
            for seq, user_id, project_id, vector in batch:
                by_scope[Scope(user_id, project_id)][seq] = vector
            for scope, vectors in by_scope.items():
                self._shelves[scope].extend(list(vectors), list(vectors.values()))
            self._seen = batch[-1][0]

    def nearest(self, scope: Scope, vector: NDArray[np.float32], at_least: float) -> list[str]:
        self.refresh()
        found: list[tuple[float, str]] = []
        for seen in {scope, Scope(scope.user_id, None)} & self._shelves.keys():
            found += self._nearest_on(self._shelves[seen], vector, at_least)
        found.sort(reverse=True)
        return [note_id for cosine, note_id in found[:NEAREST] if cosine >= found[0][0] * _OF_THE_BEST]

    def _nearest_on(self, shelf: _Shelf, vector: NDArray[np.float32], at_least: float) -> list[tuple[float, str]]:
        cosines = shelf.rows[: len(shelf.seqs)] @ vector
        close = np.flatnonzero(cosines >= at_least)
        found = []
        for row in close[np.argsort(-cosines[close])]:
            if note_id := notes.note_of_vector(self._db, shelf.seqs[row]):
                found.append((float(cosines[row]), note_id))
            else:
                # Its note was edited or deleted.
                shelf.rows[row] = 0
            if len(found) == NEAREST:
                break
        return found
