"""The grep tool's time over a tree of 20,000 files, as a multiple of the time of the system's ripgrep."""

import random
import shutil
import statistics
import subprocess
import sysconfig
import time
from functools import partial
from pathlib import Path

import trio

from actors.processes import owned_process
from actors.runtime import Cell
from eyas.config import Config
from eyas.folders.places import Places
from eyas.folders.reach import Reach
from eyas.home import Home
from eyas.tools.search import Grep, grep
from eyas.tools.search_ripgrep import program
from eyas.tools.tool import ToolContext

FILES = 20_000
MARKED = 40
ROUNDS = 9
# None has more matches than the tool shows, since stopping early would flatter it.
PATTERNS = {
    "literal": ("needle_marker", False, MARKED),
    "ignoring case": ("NEEDLE_marker", True, MARKED),
    "regular expression": (r"def \w+_marker_\d+\(", False, MARKED),
    "no match": ("absent_everywhere", False, 0),
}


def measure(folder: Path) -> dict[str, float]:
    return {name: ours / theirs for name, (ours, theirs) in trio.run(timings, folder.resolve()).items()}


async def timings(folder: Path) -> dict[str, tuple[float, float]]:
    """Median seconds of the tool and of ripgrep, which take turns."""
    tree = build(folder / "tree")
    environment = {"HOME": str(folder / "home"), "EYAS_HOME": str(folder / "home" / ".eyas")}
    reach = Reach(Places(Home(environment), environment, []), (tree,))
    context = ToolContext(reach, Config(), partial(owned_process, Cell("bench", None, mailbox=1, shutdown=1)), None)
    reference = shutil.which("rg", path="/usr/bin:/usr/local/bin:/opt/homebrew/bin") or program()
    results = {}
    for name, (pattern, ignore_case, expected) in PATTERNS.items():
        command = [reference, "--line-number", *(["--ignore-case"] if ignore_case else []), pattern, "."]
        ours, theirs = [], []
        for _ in range(ROUNDS):
            start = time.perf_counter()
            output = await grep.run(context, Grep(pattern, ignore_case=ignore_case))
            middle = time.perf_counter()
            printed = subprocess.run(command, cwd=tree, env=environment, capture_output=True).stdout
            ours.append(middle - start)
            theirs.append(time.perf_counter() - middle)
            assert output.text.count("needle_marker") == printed.count(b"needle_marker") == expected
        results[name] = statistics.median(ours), statistics.median(theirs)
    return results


def build(tree: Path) -> Path:
    """Slices of the standard library's source, 8 kB on average."""
    source = b"".join(file.read_bytes() for file in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")))
    chance = random.Random(0)
    (tree / ".git").mkdir(parents=True, exist_ok=True)
    (tree / ".gitignore").write_text("build/\n*.pyc\n")
    for index in range(FILES):
        file = tree / f"package{index // 400}" / f"part{index // 20 % 20}" / f"module{index}.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        start = chance.randrange(len(source) - 16_000)
        mark = f"\ndef needle_marker_{index}():\n" if index % (FILES // MARKED) == 0 else ""
        file.write_bytes(source[start : start + chance.randrange(16_000)] + mark.encode())
    return tree
