"""Which notes bear on a message, and in what order."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec import Struct

from eyas.memory.notes import Note
from eyas.memory.terms import query_terms

# A term's notes are counted only this far. One that has more is common.
COMMON = 1000
# How many index entries one search may visit, which bounds its time whatever the message.
VISITS = 3000
# The constant of reciprocal rank fusion, small because the lists are short.
_FUSION = 10


class Match(Struct, frozen=True):
    note: Note
    # The query's terms that the note has, and how many terms it has in all.
    shared: frozenset[str]
    size: int


def weight(notes_with_term: int) -> float:
    return math.log(1 + COMMON / notes_with_term)


def rarest(counts: Mapping[str, int]) -> dict[str, float]:
    """The terms to look up one by one, with their weights."""
    chosen, visits = {}, 0
    for term in sorted(counts, key=counts.__getitem__):
        visits += counts[term]
        if counts[term] >= COMMON or visits > VISITS:
            break
        chosen[term] = weight(counts[term])
    return chosen


def by_words(matches: Sequence[Match], counts: Mapping[str, int], asked: int, *, strict: bool) -> list[Note]:
    """The best first. `asked` is the number of the query's terms. Unless `strict`, one shared term will do."""

    def score(match: Match) -> float:
        # A long note shares words with anything.
        return sum(weight(counts[term]) for term in match.shared) / (1 + math.log1p(match.size / 20))

    kept = [match for match in matches if not strict or _is_no_accident(match, counts, asked)]
    return [match.note for match in sorted(kept, key=lambda m: (score(m), m.note.updated_at), reverse=True)]


def fused(*rankings: Sequence[Note]) -> list[Note]:
    scores: defaultdict[str, float] = defaultdict(float)
    for ranking in rankings:
        for rank, note in enumerate(ranking):
            scores[note.id] += 1 / (_FUSION + rank)
    notes = {note.id: note for ranking in rankings for note in ranking}
    return sorted(notes.values(), key=lambda note: -scores[note.id])


def _is_no_accident(match: Match, counts: Mapping[str, int], asked: int) -> bool:
    """It shares a third of the shorter text, or half its title, or a rare identifier such as `E4711`."""
    words = {term for term in match.shared if not (term.isdigit() and len(term) < 3)}
    if 3 * len(words) >= min(asked, match.size):
        return True
    title = query_terms(match.note.title)
    if title and 2 * len(words.intersection(title)) >= len(title):
        return True
    return any(len(term) > 4 and not term.isalpha() and counts[term] <= 10 for term in words)
