"""How fast personal data is looked for, in megabytes of UTF-8 a second."""

import random
import sysconfig
import time
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from pydoc_data.topics import topics
from string import ascii_lowercase

from eyas.privacy.policy import Policy
from eyas.privacy.scan import scan

SIZE = 2_000_000
# About as long as a large message or tool result.
PIECE = 20_000


def measure() -> dict[str, float]:
    return {name: _speed(text) for name, text in _corpora().items()}


def _corpora() -> dict[str, str]:
    prose = "\n".join(topics.values())
    numpy = Path(find_spec("numpy").origin).parent
    # No machine is sure to have prose in other languages. These have its characters, though not its words.
    accented = prose.translate(str.maketrans("eu'", "éü’")).replace(": ", "\u202f: ")
    cyrillic = prose.lower().translate(str.maketrans(ascii_lowercase, "абцдефгхийклмнопярстувшжыз"))
    return {
        "English prose": prose,
        "accented prose": accented,
        "Cyrillic prose": cyrillic,
        "code": _read(Path(sysconfig.get_path("stdlib")).glob("*.py")),
        "numeric code": _read(numpy.glob("random/tests/*.py")),
        "numeric CSV": _read(numpy.glob("_core/tests/data/*.csv")),
        "log": _log(),
    }


def _read(paths: Iterable[Path]) -> str:
    return "".join(path.read_text(encoding="utf-8", errors="replace") for path in sorted(paths))[:SIZE]


def _log() -> str:
    number = random.Random(0).randrange
    return "".join(
        f"2027-01-{number(1, 29):02} {number(24):02}:{number(60):02}:{number(60):02}.{number(1000):03} INFO "
        f"10.{number(256)}.{number(256)}.{number(256)} GET /items/{number(10**9)} 200 {number(10**5)} "
        f"trace={number(2**128):032x} at={number(10**12, 2 * 10**12)}\n"
        for _ in range(SIZE // 130)
    )


def _speed(text: str) -> float:
    pieces, policy, times = [text[at : at + PIECE] for at in range(0, len(text), PIECE)], Policy(), []
    for _ in range(3):
        started = time.perf_counter()
        for piece in pieces:
            scan(piece, policy)
        times.append(time.perf_counter() - started)
    return round(len(text.encode()) / min(times) / 1e6, 1)
