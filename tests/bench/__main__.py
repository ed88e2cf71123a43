"""`make bench`. Exits 1 if a target is missed. The method: docs/performance.md."""

import argparse
import sys
import tempfile
from pathlib import Path

from tests.bench import comparison, features, plot, subjects
from tests.bench.crowd import crowd
from tests.bench.report import missed
from tests.bench.start import start
from tests.bench.wide import wide


def relay(folder, model):
    """Side by side with the peers."""
    figures = comparison.compare(folder, model, all_peers=options.peers == "all")
    if options.plot:
        options.plot.write_text(plot.svg(figures), encoding="utf-8")


PARTS = {part.__name__: part for part in (start, relay, crowd, *features.PARTS, wide)}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(PARTS)}")
parser.add_argument("--peers", choices=["all"], help="add Open WebUI, which takes 3 GB on disk")
parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the relay's figures into this SVG file")
options = parser.parse_args()
if unknown := [name for name in options.parts if name not in PARTS]:
    parser.error(f"there is no part {unknown[0]!r}; choose from {', '.join(PARTS)}")

with tempfile.TemporaryDirectory() as scratch, subjects.model(Path(scratch)) as fake_model:
    for name in options.parts or PARTS:
        print(f"\n{name}: {PARTS[name].__doc__}", flush=True)
        (part_folder := Path(scratch) / name).mkdir()
        PARTS[name](part_folder, fake_model)
sys.exit(f"\nMissed: {'; '.join(missed)}" if missed else 0)
