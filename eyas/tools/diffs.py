"""Compares texts by line, in bounded time."""

from collections import Counter
from collections.abc import Iterator
from difflib import Match, SequenceMatcher

from eyas.text import split_lines
from eyas.tools.tool import MAX_OUTPUT_BYTES

CONTEXT = 3
MAX_LINE_LENGTH = 2000
# Comparisons of two lines. After that many, what is left counts as replaced.
EFFORT = 1_000_000
CUT = "[the rest of the diff is left out]\n"


class Matcher(SequenceMatcher[str]):
    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__(None, old, new)
        self._effort_left = EFFORT
        # In a long text, difflib skips the lines that make up over a hundredth of it.
        counts, most = Counter(new), len(new) // 100 + 1 if len(new) >= 200 else len(new)
        self._costs = [1 + (counts[line] if counts[line] <= most else 0) for line in old]

    def find_longest_match(self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None) -> Match:
        if self._effort_left > 0:
            self._effort_left -= sum(self._costs[alo:ahi])
        return super().find_longest_match(alo, ahi, blo, bhi) if self._effort_left > 0 else Match(alo, blo, 0)


def common_ends(old: list[str], new: list[str]) -> tuple[int, int]:
    """How many lines are the same at the start, and how many more at the end."""
    most = min(len(old), len(new))
    head = next((index for index in range(most) if old[index] != new[index]), most)
    return head, next((index for index in range(most - head) if old[~index] != new[~index]), most - head)


def unified_diff(name: str, old: str | None, new: str) -> str:
    """`old` is None for a new file."""
    if old == new:
        return ""
    shown = [f"--- {'/dev/null' if old is None else 'a/' + name.lstrip('/')}\n+++ b/{name.lstrip('/')}\n"]
    room = MAX_OUTPUT_BYTES - len(CUT) - len(shown[0].encode(errors="replace"))
    for line in _hunks(split_lines(old or ""), split_lines(new)):
        if len(line) > MAX_LINE_LENGTH:
            line = line[:MAX_LINE_LENGTH] + "…\n"
        elif not line.endswith("\n"):
            line += "\n\\ No newline at end of file\n"
        room -= len(line.encode(errors="replace"))
        if room < 0:
            shown.append(CUT)
            break
        shown.append(line)
    # Bytes that were not text are held as surrogates, which JSON cannot carry.
    return "".join(shown).encode(errors="replace").decode()


def _hunks(old: list[str], new: list[str]) -> Iterator[str]:
    head, tail = common_ends(old, new)
    old_end, new_end = len(old) - tail, len(new) - tail
    # Each change as the lines that go and the lines that come, and those close together in one hunk.
    hunks: list[list[tuple[int, int, int, int]]] = []
    for tag, i, i_end, j, j_end in Matcher(old[head:old_end], new[head:new_end]).get_opcodes():
        if tag != "equal":
            if not hunks or head + i - hunks[-1][-1][1] > 2 * CONTEXT:
                hunks.append([])
            hunks[-1].append((head + i, head + i_end, head + j, head + j_end))
    for changes in hunks:
        (first, _, new_first, _), (_, last, _, new_last) = changes[0], changes[-1]
        before, after = min(CONTEXT, first), min(CONTEXT, len(old) - last)
        yield f"@@ -{_span(first - before, last + after)} +{_span(new_first - before, new_last + after)} @@\n"
        position = first - before
        for i, i_end, j, j_end in changes:
            yield from (" " + line for line in old[position:i])
            yield from ("-" + line for line in old[i:i_end])
            yield from ("+" + line for line in new[j:j_end])
            position = i_end
        yield from (" " + line for line in old[last : last + after])


def _span(start: int, end: int) -> str:
    return f"{start + 1 if end > start else start},{end - start}"
