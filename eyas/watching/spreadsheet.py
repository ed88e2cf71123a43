"""CSV that a spreadsheet opens as it was meant: as UTF-8, and with text that it neither runs nor converts."""

import csv
import io
import re
from collections.abc import Iterable
from functools import lru_cache

BYTE_ORDER_MARK = "\ufeff".encode()

# Where the list separator is a semicolon or a tab, a cell also begins after one.
_FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[ \t\r\n"]{0,100}[=+\-@＝＋－＠])|^(?=\s)""")
_CONVERTED = re.compile(r"[$€£(.]?\d[\d .,:/e+%)-]*|true|false", re.IGNORECASE)


@lru_cache(256)
def as_text(text: str) -> str:
    """A leading apostrophe is the spreadsheets' own mark for text."""
    return ("'" if _CONVERTED.fullmatch(text) else "") + _FORMULA.sub("'", text)


def lines(rows: Iterable[Iterable[str | float | None]]) -> bytes:
    """None is an empty cell."""
    out = io.StringIO()
    cells = ([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(cells)
    return out.getvalue().encode()
