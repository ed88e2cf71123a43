"""Reads the database that OpenCode keeps in the HOME of one process."""

import sqlite3
from contextlib import closing
from pathlib import Path

_TOTALS = """
    SELECT sum(tokens_input), sum(tokens_output), sum(tokens_reasoning), sum(tokens_cache_read), sum(tokens_cache_write)
    FROM session
"""


def totals(path: Path) -> tuple[int, ...] | None:
    """Input, output, reasoning, cache read and cache write. None where it has none, or another layout."""
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=1)) as db:
            row: tuple[int, ...] = db.execute(_TOTALS).fetchone()
    except sqlite3.Error:
        return None
    return row if all(type(value) is int and value >= 0 for value in row) and any(row) else None
