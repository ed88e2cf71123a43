"""A card's place in its column is a string of hex digits, so that there is always room between two cards."""

import time

_WIDTH = 14


def top() -> str:
    """Before every place given so far, because it counts down with the clock."""
    return f"{16**_WIDTH - time.time_ns() // 1000:0{_WIDTH}x}"


def between(above: str, below: str | None) -> str:
    """Places read as fractions. With nothing below, the gap is kept small, to leave room for many more."""
    width = max(len(above), len(below or ""), _WIDTH) + 1
    low = int(above.ljust(width, "0"), 16)
    high = int(below.ljust(width, "0"), 16) if below else low + 2 * 16 ** (width - _WIDTH)
    return f"{(low + high) // 2:0{width}x}".rstrip("0").ljust(_WIDTH, "0")
