"""Searches sources, and reads around a hit. What a model sees comes from the file as it is now. It blocks."""

import re
import sqlite3
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from eyas.folders.reach import Reach
from eyas.privacy.clipping import clipped
from eyas.sources import terms
from eyas.sources.reading import PASSAGE_LINES, lines_of
from eyas.store import source_index as index
from eyas.tools.files_text import PAGE_BYTES
from eyas.tools.tool import ToolError

MAX_HITS = 12
HITS_PER_FILE = 2
LINES_PER_HIT = 3
CANDIDATES = 40
LONGEST_LINE = 2000
# In bytes, of which a character takes up to four.
_ROOM_FOR_A_LINE = 4 * LONGEST_LINE + 200
# Of a word, for picking the lines to show. The index stems properly.
_STEM = 5


class Shelf(Struct, frozen=True):
    """A source that is ready to be searched."""

    name: str
    reach: Reach
    index: Path


class _Hit(Struct, frozen=True):
    score: float
    source: str
    path: str
    lines: list[tuple[int, str]]


def search(shelves: Sequence[Shelf], query: str, part_of_path: str) -> str:
    if not (words := terms.words_of(query)):
        raise ToolError("The query holds no word. Search for words or identifiers.")
    for operator, heading in [("AND", ""), ("OR", "No passage has all the words. These have some:")][: len(words)]:
        hits = [hit for shelf in shelves for hit in _hits(shelf, words, operator, part_of_path)]
        if shown := _best(hits):
            return "\n\n".join(filter(None, [heading, *map(_written, shown)]))
    return f"Nothing in {', '.join(shelf.name for shelf in shelves)} matches. Try other words, or a part of the name."


def read(shelves: Sequence[Shelf], path: str, first: int, count: int) -> str:
    """Only what is indexed, so that an ignored file stays out of reach."""
    path = path.removeprefix("./")
    holders = [shelf for shelf in shelves if _has(shelf, path)]
    if len(holders) > 1:
        raise ToolError(f"{path} is in {' and in '.join(shelf.name for shelf in holders)}. Name one as `source`.")
    if not holders or (lines := lines_of(holders[0].reach, path)) is None:
        raise ToolError(f"{path} is not in the index. Give a path as source_search shows it.")
    if first > len(lines):
        raise ToolError(f"{path} has {len(lines)} lines.")
    shown, room = [], PAGE_BYTES
    for number, line in enumerate(lines[first - 1 : first - 1 + count], first):
        shown.append(f"{number}: {clipped(line, LONGEST_LINE)}")
        if (room := room - len(shown[-1].encode())) < _ROOM_FOR_A_LINE:
            break
    return "\n".join([f"[{holders[0].name}] {path}, lines {first}-{first + len(shown) - 1} of {len(lines)}", *shown])


def _has(shelf: Shelf, path: str) -> bool:
    with suppress(sqlite3.DatabaseError), index.opened(shelf.index) as db:
        return index.has(db, path)
    return False


def _hits(shelf: Shelf, words: list[str], operator: str, part_of_path: str) -> list[_Hit]:
    found: list[tuple[str, int, float]] = []
    with suppress(sqlite3.DatabaseError), index.opened(shelf.index) as db:  # It is yet to be made, or to be rebuilt.
        found = index.search(db, terms.expression(words, operator), part_of_path, CANDIDATES)
    hits, files = [], {path: lines_of(shelf.reach, path) for path in {path for path, _, _ in found}}
    exact = re.compile(rf"\b(?:{'|'.join(words)})\b")
    for path, number, score in found:
        start = number * PASSAGE_LINES
        if passage := (files[path] or [])[start : start + PASSAGE_LINES]:
            # The index takes `getUser` for `get_user`. The very spelling counts for more, and its definition most.
            text = "\n".join(passage)
            spelt, defined = set(exact.findall(text)), set(terms.defined_in(text)).intersection(words)
            weight = 1 + (len(spelt) + len(defined)) / len(words)
            hits.append(_Hit(score * weight, shelf.name, path, _telling_lines(passage, start + 1, words)))
    return hits


def _telling_lines(passage: list[str], first: int, words: list[str]) -> list[tuple[int, str]]:
    wholes = [terms.joined(word) for word in words]
    stems = [part[:_STEM] for word in words for part in terms.in_parts(word).lower().replace("_", " ").split()]

    def worth(line: str) -> int:
        plain = terms.joined(line)
        defines = any(terms.joined(name) in wholes for name in terms.defined_in(line))
        return 8 * defines + 4 * sum(whole in plain for whole in wholes) + sum(stem in plain for stem in stems)

    rated = sorted((-worth(line), number, line) for number, line in enumerate(passage, first) if line.strip())
    # Where no line tells, the path has matched.
    kept = [one for one in rated[:LINES_PER_HIT] if 2 * one[0] < rated[0][0]] or rated[:1]
    return sorted((number, line) for _, number, line in kept)


def _best(hits: list[_Hit]) -> list[_Hit]:
    seen: Counter[tuple[str, str]] = Counter()
    kept = []
    for hit in sorted(hits, key=lambda hit: -hit.score):
        seen[hit.source, hit.path] += 1
        if seen[hit.source, hit.path] <= HITS_PER_FILE:
            kept.append(hit)
    return kept[:MAX_HITS]


def _written(hit: _Hit) -> str:
    lines = (f"{number}: {clipped(line.strip(), 240)}" for number, line in hit.lines)
    return "\n".join([f"[{hit.source}] {hit.path}", *lines])
